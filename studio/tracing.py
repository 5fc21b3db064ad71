"""OpenTelemetry: a trace for each run that stops, with a span for each node. It holds no brief and no code."""

from playproof.contracts.run import RunResult, RunState

_FLUSH_MILLISECONDS = 2000


class Tracing:
    def __init__(self, endpoint: str) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        exporter = OTLPSpanExporter(f"{endpoint.rstrip('/').removesuffix('/v1/traces')}/v1/traces")
        self._provider = TracerProvider(resource=Resource({"service.name": "playproof"}))
        self._provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=500))

    def send(self, state: RunState, result: RunResult) -> None:
        from opentelemetry.trace import StatusCode, set_span_in_context

        if not state.spans:
            return
        tracer = self._provider.get_tracer("playproof")
        starts = [int(span.started_at.timestamp() * 1e9) for span in state.spans]
        ends = [start + int(span.seconds * 1e9) for start, span in zip(starts, state.spans, strict=True)]
        about = result.model_dump(include={"run_id", "status", "model", "fail_count", "cost"}, exclude_none=True)
        attributes = {f"playproof.{name}": value for name, value in about.items()}
        root = tracer.start_span(state.request.kind, start_time=starts[0], attributes=attributes)
        root.set_status(StatusCode.OK if result.status == "succeeded" else StatusCode.ERROR)
        for span, start, end in zip(state.spans, starts, ends, strict=True):
            attributes = {"playproof.tier": span.tier, "playproof.seq": span.seq}
            node = tracer.start_span(span.node, set_span_in_context(root), start_time=start, attributes=attributes)
            node.set_status(StatusCode.OK if span.ok else StatusCode.ERROR)
            node.end(end)
        root.end(ends[-1])

    def flush(self) -> None:
        self._provider.force_flush(_FLUSH_MILLISECONDS)
