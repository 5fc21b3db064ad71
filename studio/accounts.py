"""What a finished run comes to: its result, and its rows in the ledger."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from playproof.contracts.batch import Failure, Outcome
from playproof.contracts.run import RunResult, RunState
from playproof.contracts.trace import Call, Usage
from playproof.contracts.verdict import Verdict
from playproof.studio.ladder import gated_findings
from playproof.studio.ledger import Rows


def result_of(state: RunState, calls: list[Call] | None, dump: Path | None) -> RunResult:
    """Without the calls, the cost is left open."""
    # A call that gave no reply counts only if the provider said what it used.
    usages = [usage for call in calls or [] if (usage := call.usage) and (call.reply or usage.cost)]
    costs = [usage.cost for usage in usages if usage.cost is not None]
    hits = [usage.cached_tokens for usage in usages if usage.cached_tokens is not None]
    request, source = state.request, state.draft.source or state.base
    game = state.draft.design or (source and source.game)
    profile, base_version = game.profile if game else state.profile, request.change and request.change.base_version
    is_stored = (
        base_version
        or request.kind == "safety"
        or (state.status == "succeeded" and request.kind not in ("draft", "talk"))
    )
    return RunResult(
        run_id=state.run_id,
        kind=request.kind,
        brief=request.brief[:500],
        game_id=state.game_id if is_stored else None,
        base_version=base_version,
        changes=state.changes if state.status == "succeeded" else [],
        design=state.draft.design if request.kind == "draft" else None,
        metadata=request.metadata,
        version=None,
        status=state.status,
        reason=state.reason,
        error_code=state.error_code,
        title=game.game_definition.title if game else None,
        archetype=profile.archetype if profile else None,
        unmet=state.unmet,
        warnings=state.warnings,
        model=state.model,
        model_tier=state.tier,
        fail_count=len(state.attempts),
        escalation_events=state.escalations,
        giveup_dump_path=str(dump) if dump else None,
        cache_hit=sum(hits) if hits else None,
        cost=sum(costs) if calls is not None and len(costs) == len(usages) else None,
        seconds=round(state.seconds, 2),
        verdict=state.verdict,
        batch=request.batch,
        reply=(turn.reply or (turn.pause.text if turn.pause else "")) if (turn := state.turn) else None,
        file_refs=turn.file_refs if turn else [],
        pending=state.pending,
        simulations=turn.simulations if turn else [],
    )


def _verdicts(state: RunState) -> list[Verdict | None]:
    return [attempt.verdict for attempt in state.attempts] + ([state.verdict] if state.status == "succeeded" else [])


def _total(counts: list[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def outcome_of(state: RunState, result: RunResult, calls: list[Call]) -> Outcome:
    usages = [call.reply.usage for call in calls if call.reply]
    waits: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for call in calls:  # a key is a place in the run, and a role
        waits[call.key.partition("-")[0]][call.key] += call.seconds
    played = [verdict for verdict in _verdicts(state) if verdict and verdict.source_hash]
    failures = {
        (gate, finding.signature): Failure(gate=gate, signature=finding.signature, message=finding.message[:400])
        for attempt in state.attempts
        for gate, finding in gated_findings(attempt)
    }
    return Outcome(
        **result.model_dump(by_alias=False, include=Outcome.model_fields.keys() - {"archetype"}),
        archetype=state.profile and state.profile.archetype,
        tick_model=state.profile and state.profile.tick_model,
        escalated=bool(state.escalations),
        calls=len(calls),
        input_tokens=_total([usage.input_tokens for usage in usages]),
        output_tokens=_total([usage.output_tokens for usage in usages]),
        cached_tokens=result.cache_hit,
        model_seconds=round(sum(max(roles.values()) for roles in waits.values()), 3),
        gate_seconds=round(sum(verdict.seconds for verdict in played), 3),
        source_hash=state.verdict and state.verdict.source_hash,
        first_gates={name: gate.passed for each in played[:1] for name, gate in each.gates.items() if not gate.skipped},
        failures=list(failures.values()),
        dump_path=result.giveup_dump_path,
    )


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)


def rows_of(state: RunState, result: RunResult, calls: list[Call]) -> Rows:
    run, batch = state.run_id, state.request.batch
    return {
        "runs": [
            {
                "id": run,
                **result.model_dump(
                    by_alias=False,
                    include={"game_id", "status", "error_code", "archetype", "fail_count", "cost", "seconds"},
                ),
                **state.request.model_dump(by_alias=False, include={"kind", "brief", "seed", "model"}),
                "finished_at": _utc(datetime.now(UTC)),
                "tier": state.tier,
                "escalations": len(state.escalations),
                "unmet": len(result.unmet),
                "prompt_version": calls[-1].prompt_version if calls else None,
                "cached_tokens": result.cache_hit,
                "dump_path": result.giveup_dump_path,
                **(batch.model_dump(by_alias=False, include={"batch_id", "variant", "repeat"}) if batch else {}),
            }
        ],
        "spans": [
            {"id": f"{run}/{span.seq}", **span.model_dump(by_alias=False), "started_at": _utc(span.started_at)}
            for span in state.spans
        ],
        "llm_calls": [
            {
                "id": f"{run}/{index}",
                **call.model_dump(by_alias=False, exclude={"key", "messages", "reply", "wasted"}),
                **(call.usage or Usage()).model_dump(by_alias=False),
                "started_at": _utc(call.started_at),
            }
            for index, call in enumerate(calls)
        ],
        "gate_results": [
            {
                "id": f"{run}/{attempt}/{name}",
                "run_id": run,
                "attempt": attempt,
                "gate": name,
                **gate.model_dump(by_alias=False, exclude={"findings"}),
                "message": (error := next((each for each in gate.findings if each.severity == "error"), None))
                and error.message,
                "signature": error and error.signature,
            }
            for attempt, verdict in enumerate(_verdicts(state), 1)
            for name, gate in (verdict.gates if verdict else {}).items()
        ],
    }
