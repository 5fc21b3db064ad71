"""What follows a pass, and the two ends of a run."""

from playproof.contracts.errors import PlayproofError
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid, Proof, unusable
from playproof.runtime.project import source_texts
from playproof.studio import ladder
from playproof.studio.designer.binding import unused
from playproof.studio.feedback import advice_turn, play_log, rejection
from playproof.studio.roles.logic import Repair
from playproof.studio.roles.player import Player
from playproof.studio.roles.review import Reviewer
from playproof.studio.roles.role import Answer, Output
from playproof.studio.roles.safety import Safety
from playproof.studio.run import Run


def _value(answer: Answer[Output]) -> Output:
    if answer.value is None:
        raise Invalid(answer.findings)
    return answer.value


async def review(run: Run) -> None:
    """Each review starts from the story alone, so that an earlier opinion does not sway it."""
    state = run.state
    again = [rejection(state.attempts[-1].findings)] if ladder.lacks_review(state) else []
    answer = await run.answer(Reviewer(), again, run.source)
    state.draft.reviewed = answer.value is not None
    if problems := _value(answer):
        raise Invalid(problems)


async def _polished(run: Run, proof: Proof) -> tuple[Source, list[str]]:
    log = play_log(proof, with_screenshots=run.state.request.advisor == "vision")
    if not (advice := _value(await run.answer(Player(), [log], run.source))):
        return run.source, []
    turn = advice_turn(run.source, advice, run.turns(Repair()))
    source = _value(await run.answer(Repair(), [*run.turns(Repair()), turn], run.source))
    if source == run.source:
        raise unusable("The coder changed nothing.")
    verdict = (await run.proof(source)).verdict
    if not verdict.passed:
        raise Invalid([verdict.errors()[0][1]])
    if run.state.request.difficulty and (verdict.difficulty and verdict.difficulty.level) != (
        proof.verdict.difficulty and proof.verdict.difficulty.level
    ):
        raise unusable("It changed the difficulty that was asked for.")
    if ladder.needs_review(run.state) and (problems := _value(await run.answer(Reviewer(), [], source))):
        raise Invalid(problems[:1])
    return source, advice


async def polish(run: Run) -> None:
    """One round on a player's advice. Whatever goes wrong, the game that passed is kept."""
    proof = await run.proof(run.source)
    try:
        source, advice = await _polished(run, proof)
    except (Invalid, PlayproofError) as error:
        run.warn(f"The polish round was not kept. {error}")
        return
    run.state.draft.source, run.state.verdict = source, (await run.proof(source)).verdict
    run.say("note", f"Polished on a player's advice: {' '.join(advice)}" if advice else "The player had no advice.")


async def safety(run: Run) -> None:
    """A review that cannot be read is asked for once more, and passes nothing."""
    answer = await run.answer(Safety(), [], run.state.base)
    if answer.value is None:
        answer = await run.answer(Safety(), [rejection(answer.findings)], run.state.base, step=1)
    if answer.value is None:
        raise PlayproofError("review_unusable", f"The model's safety review could not be read. {answer.findings[0]}")
    run.state.objections = answer.value


def _report_changes(run: Run, base: Source) -> None:
    before, after = source_texts(base), source_texts(run.source)
    changed = ", ".join(path for path, text in after.items() if before.get(path) != text)
    shown = [claim.says for claim in run.source.game.claims if claim not in base.game.claims]
    run.state.changes += [f"The model changed {changed}.", *(f"Checked in play: {each.rstrip('.')}." for each in shown)]
    for claim in base.game.claims:
        if claim not in run.source.game.claims:
            run.warn(f'The change rewrote or dropped the claim "{claim.says}".')


async def emit(run: Run) -> None:
    state = run.state
    if not state.draft.source:  # a draft or a safety review
        state.status = "succeeded"
        return
    built = await run.built(run.source)
    await run.proof(run.source)  # a resumed run may fail to get it, and must then not count as finished
    for warning in [*(state.draft.assets.warnings if state.draft.assets else []), *built.summary.log]:
        run.warn(warning)
    if state.base and state.asks_model:
        _report_changes(run, state.base)
    state.unmet += unused(run.source, state.request.document) if state.request.document else []
    asked, found = state.request.difficulty, state.verdict and state.verdict.difficulty
    if asked and (not found or found.level != asked):
        why = f"the nearest within its ranges is {found.level}" if found else "its difficulty cannot be estimated"
        state.unmet.append(f"{asked} difficulty ({why})")
    state.status = "succeeded"


async def give_up(run: Run) -> None:
    attempts = run.state.attempts
    finding = (ladder.best(attempts) or attempts[-1]).findings[0]
    tries = f"{len(attempts)} attempt{'s' * (len(attempts) > 1)}"
    what = "The changed game does not pass, so nothing was changed" if run.state.base else f"No game passed in {tries}"
    run.stop("failed", "gave_up", f"{what}. {finding}")
