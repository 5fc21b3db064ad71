"""What follows a failure."""

from playproof.contracts.run import Attempt, Draft, Escalation, Mend
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid, unusable
from playproof.studio.assembly import level_edits
from playproof.studio.edits import edited, require_unweakened, revised, within
from playproof.studio.feedback import findings_turn
from playproof.studio.ladder import REPEATED, best_of_draft, disputed, gated_findings, has_failed, owner, repeats
from playproof.studio.roles.asset import Asset
from playproof.studio.roles.config import Config
from playproof.studio.roles.design import Redesign
from playproof.studio.roles.logic import Logic, Repair
from playproof.studio.run import Run
from playproof.studio.workshop import Workshop


async def ladder(run: Run) -> None:
    state = run.state
    attempt = Attempt(tier=state.tier, node=state.failed_node, findings=state.findings)
    if attempt.node in ("validate", "build", "play", "tune") or (attempt.node == "review" and state.draft.reviewed):
        attempt.source = state.draft.source
    if attempt.source or attempt.node == "design":
        attempt.verdict = state.verdict
    state.attempts.append(attempt)


async def escalate(run: Run) -> None:
    state, before = run.state, run.state.model
    state.tier = "stage2"
    state.escalations.append(Escalation(fail_count=len(state.attempts), from_model=before, to_model=state.model))
    if state.request.redraft:
        state.draft = Draft(design=state.given_design, first_attempt=len(state.attempts))
    for turn in (turn for turns in state.draft.turns.values() for turn in turns):
        turn.extras = {}  # one provider's fields mean nothing to another
    stronger = state.model if state.model != before else "the stronger models"
    how = "starting a fresh draft" if state.request.redraft else f"moving to {stronger}"
    run.say("note", f"Attempt {len(state.attempts)} failed; {how}.")


async def redesign(run: Run) -> None:
    state, best, pointers = run.state, best_of_draft(run.state), disputed(run.state)
    assert best.source
    try:
        edits = await run.ask(Redesign(), findings_turn("design", best, best, pointers=pointers), best.source)
        state.draft.source, changes, dropped = revised(best.source, within(best.source, edits, pointers))
    except Invalid:
        state.redesigned = True
        raise
    state.redesigned, state.draft.first_attempt = True, len(state.attempts)
    state.unmet += dropped
    for change in changes:
        run.warn(change)


def _accept(run: Run, before: Source, after: Source) -> None:
    """What has failed once is not played again."""
    if has_failed(run.state, after):
        raise unusable(REPEATED)
    run.state.draft.source = require_unweakened(before, after)


async def rewrite(run: Run) -> None:
    """A model that sees its own wrong fixes tends to make them again, so it is shown none."""
    state, best = run.state, best_of_draft(run.state)
    assert best.source
    state.draft.turns.pop(Logic.pool, None)
    try:
        files = await run.ask(Logic(), findings_turn("logic", best, best, afresh=True))
        _accept(run, best.source, edited(best.source.model_copy(update={"files": {}}), {}, files))
    except Invalid:
        state.draft.rewritten = True
        raise
    state.draft.rewritten = True


async def _by_the_coder(run: Run, best: Attempt) -> Source:
    state, source = run.state, best.source
    assert source
    steps = state.request.tool_steps if state.request.repair_mode == "tools" else None
    skills = await run.home.skills_for(gated_findings(best), state.request.pinned_skills)
    turn = findings_turn(
        "repair", best, state.attempts[-1], run.turns(Repair()), skills=skills, steps=steps, circling=repeats(state) > 0
    )
    return await Workshop(run, source).loop(turn, steps) if steps else await run.ask(Repair(), turn, source)


async def repair(run: Run) -> None:
    state, best, role = run.state, best_of_draft(run.state), owner(run.state)
    source, latest = best.source, state.attempts[-1]
    assert source
    try:
        if role == "config":
            fixed = edited(source, level_edits(await run.ask(Config(), findings_turn(role, best, latest), source)))
        elif role == "asset":
            art = await run.ask(Asset(), findings_turn(role, best, latest), source)
            fixed = edited(source, {"/assets": art.brief_json()["assets"]})
        else:
            fixed = await _by_the_coder(run, best)
        _accept(run, source, fixed)
    except Invalid:
        state.draft.last_owner = role
        raise
    state.draft.last_owner = role
    state.mends.append(Mend(before=source.hash, after=fixed.hash))
