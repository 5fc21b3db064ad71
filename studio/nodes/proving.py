"""From a source to a verdict, and the fixes that cost no attempt."""

import asyncio

from playproof.contracts.verdict import GateResult, Invalid
from playproof.runtime import validation
from playproof.studio.edits import edited
from playproof.studio.originality import GATE, copied_code
from playproof.studio.run import Run


async def validate(run: Run) -> None:
    run.state.verdict = None
    if findings := await asyncio.to_thread(validation.validate, run.source):
        await run.home.keep_source(run.state.game_id, run.source, "draft")
        raise Invalid(findings)


async def build(run: Run) -> None:
    run.state.verdict = None
    try:
        await run.built(run.source)
    except Invalid:
        await run.home.keep_source(run.state.game_id, run.source, "orphan")
        raise


async def play(run: Run) -> None:
    state, proof = run.state, await run.proof(run.source)
    state.verdict, state.unproven_seeds = proof.verdict.model_copy(deep=True), proof.unproven_seeds
    gates, design = state.verdict.gates, None if state.verdict.passed else state.draft.design
    if design and (copied := await asyncio.to_thread(copied_code, run.source, design, run.own_recipes)):
        gates[GATE] = GateResult.of([copied, *gates[GATE].findings], gates[GATE].seconds)
    for name, gate in gates.items():
        run.say("gate", "skipped" if gate.skipped else "pass" if gate.passed else "fail", gate.seconds, name)
    if not state.verdict.passed:
        raise Invalid([finding for _, finding in state.verdict.errors()])


async def tune(run: Run) -> None:
    state, before = run.state, run.source
    assert state.verdict
    tuned = await run.crew.tune(before, state.verdict, state.request.difficulty)
    state.draft.tuned += [before.hash, (tuned or before).hash]
    if not tuned:
        raise Invalid(state.findings)
    state.draft.source = tuned
    changes = [f"{key} to {each.value:g}" for key, each in tuned.game.config.items() if each != before.game.config[key]]
    if changes:
        run.say("note", f"The tuner moved {', '.join(changes)}.")


async def drop_seeds(run: Run) -> None:
    seeds = [seed for seed in run.source.game.game_definition.seeds if seed not in run.state.unproven_seeds]
    run.state.draft.source = edited(run.source, {"/gameDefinition/seeds": seeds})
