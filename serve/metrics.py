"""Prometheus metrics. Counters start with the service; the runs by status are the home's."""

from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from playproof.contracts.run import Status
from playproof.contracts.trace import Event
from playproof.studio.store import Store

_SLOW = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300)


class Metrics:
    def __init__(self, store: Store) -> None:
        self._store, self._registry = store, CollectorRegistry()
        own = self._registry
        self.requests = Histogram("playproof_request_seconds", "Time to answer.", ["route", "status"], registry=own)
        self._runs = Gauge("playproof_runs", "Runs in the home.", ["status"], registry=own)
        self._nodes = Histogram("playproof_node_seconds", "Time in a node.", ["node"], registry=own, buckets=_SLOW)
        self._stops = Histogram("playproof_run_seconds", "Time in a run.", ["status"], registry=own, buckets=_SLOW)
        self._gates = Counter("playproof_gate_results", "Gates' verdicts.", ["gate", "result"], registry=own)
        self._cost = Counter("playproof_cost_usd", "Cost of finished runs, where it is known.", registry=own)
        self._cached = Counter("playproof_cached_tokens", "Cache hits of finished runs.", registry=own)

    def count(self, event: Event) -> None:
        if event.kind in ("finished", "failure"):
            self._nodes.labels(event.node).observe(event.seconds or 0)
        elif event.kind == "gate":
            self._gates.labels(event.name, event.message).inc()
        elif event.kind == "stopped":
            self._stops.labels(event.message).observe(event.seconds or 0)
            if event.message in ("succeeded", "failed") and (result := self._store.result(event.run_id)):
                self._cost.inc(result.cost or 0)
                self._cached.inc(result.cache_hit or 0)

    def text(self) -> bytes:
        tally = self._store.tally()
        for status in get_args(Status):
            self._runs.labels(status).set(tally.get(status, 0))
        return generate_latest(self._registry)
