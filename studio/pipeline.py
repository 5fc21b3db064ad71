"""Takes one run through the graph, with a checkpoint after every node."""

import asyncio
import time
from contextlib import AbstractAsyncContextManager, suppress
from datetime import UTC, datetime

from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.contracts.run import Status
from playproof.contracts.trace import Span
from playproof.contracts.verdict import Invalid, Proof
from playproof.studio import graph, ladder, prompts
from playproof.studio.nodes import NODES
from playproof.studio.run import Run


async def _perform(run: Run) -> None:
    state = run.state
    try:
        await NODES[state.node](run)
    except Blocked as blocked:
        if blocked.code != "context_too_small" or not state.attempts or not state.draft.turns:
            raise
        run.say("note", "The conversation has outgrown the model's context, so it starts again from the first prompt.")
        state.draft.turns = {}
        await NODES[state.node](run)


async def _step(run: Run) -> None:
    state, started = run.state, datetime.now(UTC)
    if state.seq >= graph.step_limit(state):
        raise PlayproofError("step_limit", f"The run did not finish within {state.seq} steps.")
    run.say("started")
    try:
        await _perform(run)
        state.findings = []
    except Invalid as invalid:
        state.findings, state.failed_node = invalid.findings, state.node
    seconds = (datetime.now(UTC) - started).total_seconds()
    run.say("failure" if state.findings else "finished", str(state.findings[0]) if state.findings else "", seconds)
    where = {"run_id": state.run_id, "seq": state.seq, "node": state.node, "tier": state.tier}
    where["machine"] = run.machine if state.node == "play" else None
    state.spans.append(
        Span.model_validate({**where, "ok": not state.findings, "started_at": started, "seconds": seconds})
    )
    state.node, state.seq = graph.next_node(state), state.seq + 1
    if state.node != graph.END:
        await run.home.checkpoint(state)


async def _outcome(run: Run) -> tuple[BuildResult | None, Proof | None]:
    """The game that passed, or for the dump the best attempt, which is playable if it builds."""
    state = run.state
    if state.status == "succeeded" and state.draft.source:
        return await run.built(run.source), await run.proof(run.source)
    if state.status == "failed" and (best := ladder.best(state.attempts)) and best.source and best.verdict:
        state.verdict = best.verdict
        with suppress(Blocked):
            # A batch's report shows a picture of it.
            return await run.built(best.source), await run.proof(best.source) if state.request.batch else None
    return None, None


async def _record(run: Run) -> None:
    await run.told()
    await run.home.finish(run.state, *await _outcome(run))


async def see_through(run: Run, slots: AbstractAsyncContextManager[None]) -> None:
    """Waits its turn for one of the slots. However the run ends, its result is recorded."""
    state, began = run.state, time.monotonic()
    prompts.IN_USE.set(state.request.wording)
    try:
        async with slots:
            state.status, began = "running", time.monotonic()
            await run.home.checkpoint(state)
            if state.request.kind == "make" and (not state.is_composed or state.request.image_model):
                await run.crew.ready()  # no money is spent on a game that could not be checked
            run.own_recipes = await run.home.own_recipes(state.request.pinned_skills)
            while state.node != graph.END:
                await _step(run)
    except asyncio.CancelledError:
        run.stop("cancelled", "cancelled", "The run was cancelled.")
    except PlayproofError as error:
        status: Status = (
            "blocked" if isinstance(error, Blocked) else "refused" if isinstance(error, BadInput) else "failed"
        )
        run.stop(status, error.code, error.message)
    except Exception as error:  # a fault of ours is no verdict on the game, so the run stays resumable
        run.stop("blocked", "internal_error", f"Playproof failed in {state.node}: {type(error).__name__}: {error}")
    state.seconds += time.monotonic() - began
    recording = asyncio.create_task(_record(run))
    while not recording.done():
        with suppress(asyncio.CancelledError):  # it is too late to cancel
            await asyncio.shield(recording)
    recording.result()
