"""From a finished game to a changed one."""

import asyncio
from collections import Counter

from playproof.contracts.design import Art
from playproof.contracts.errors import BadInput
from playproof.contracts.run import Change, RunState
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid, unusable
from playproof.runtime.recipe import Recipe
from playproof.studio import ladder
from playproof.studio.art import place_uploads
from playproof.studio.changes import drop_claims_on, rebuilt, with_edits
from playproof.studio.composer.plain_requests import plainly_done
from playproof.studio.cookbook import notes_for
from playproof.studio.edits import removals
from playproof.studio.feedback import findings_turn
from playproof.studio.roles.modify import Modifier
from playproof.studio.run import Run

_FAILURES_BEFORE_A_CLAIM_MAY_CHANGE = 2


def _with_values(state: RunState, change: Change) -> tuple[Source, list[str]]:
    """The base with all that was given outright: values, code and pictures."""
    base, uploads = state.base, state.request.assets
    assert base
    (game, said), media = with_edits(base, change.edits), {}
    said += [f"{path} is replaced." for path in change.files]
    if uploads:
        design = Recipe("", base, notes_for(base, None, None)).design()
        art = Art(assets=rebuilt(base, game, {}).game.assets)
        for name in place_uploads(art, uploads, design):
            drop_claims_on(game, name)
            game["assets"][name] = art.assets[name].model_dump(mode="json")
            said.append(f"{name} is now your picture.")
        media = art.media
    return rebuilt(base, game, change.files, media), said


def _without_a_model(state: RunState, change: Change) -> tuple[Source, list[str], bool]:
    """Also says whether the request in words is still to be done."""
    try:
        source, said = _with_values(state, change)
        if not change.request or change.module:
            return source, said, bool(change.request)
        done = plainly_done(change.request, source)
    except Invalid as invalid:
        raise BadInput("bad_change", f"That change does not fit this game. {invalid}") from None
    return (done[0], said + done[1], False) if done else (source, said, True)


def _require_within_bounds(state: RunState, change: Change, base: Source, before: Source, after: Source) -> None:
    """A first answer may change what the request contradicts. A repair may not water that answer down."""
    changed = {path for path, text in after.files.items() if base.files.get(path) != text}
    if change.module and (after.game != base.game or changed - {change.module}):
        raise unusable(f"Only {change.module} may change. Send that file, and no edits.")
    if state.request.kind == "extend" and (gone := list(removals(base.game, after.game))):
        raise unusable(f"An extension removes nothing, but this takes something from {', '.join(gone)}.")
    if not _differs_in_play(base, after):
        raise unusable('The reply changes nothing. If there is nothing to do, answer "cannot: " and why.')
    if before is base:
        return
    attempts = state.attempts[state.draft.first_attempt :]
    failures = Counter(pointer for each in attempts for pointer in {finding.pointer for finding in each.findings})
    for index, claim in enumerate(before.game.claims):
        is_settled = claim in base.game.claims and failures[f"/claims/{index}"] < _FAILURES_BEFORE_A_CLAIM_MAY_CHANGE
        if len(after.game.claims) < len(before.game.claims) or (is_settled and claim not in after.game.claims):
            raise unusable("The game's earlier claims must still hold, and no claim may be dropped now. Mend the game.")


async def _by_a_model(run: Run, change: Change, base: Source) -> Source:
    state, role = run.state, Modifier(base, change.module, run.state.request.kind == "extend")
    best = ladder.best(state.attempts[state.draft.first_attempt :])
    before = best.source if best and best.source else base
    turn = None
    if best:
        skills = await run.home.skills_for(ladder.gated_findings(best), run.state.request.pinned_skills)
        circling = ladder.repeats(state) > 0
        turn = findings_turn("repair", best, state.attempts[-1], run.turns(role), skills=skills, circling=circling)
    after = await run.ask(role, turn, before)
    try:
        _require_within_bounds(state, change, base, before, after)
    except Invalid as invalid:
        raise invalid if best else run.rejected(role, invalid) from None
    if ladder.has_failed(state, after):
        raise unusable(ladder.REPEATED)
    return after


def _differs_in_play(before: Source, after: Source) -> bool:
    def played(source: Source) -> object:
        config = {key: each.value for key, each in source.game.config.items()}
        return source.game.model_dump(exclude={"config", "claims"}), config, source.files, source.media

    return played(before) != played(after)


async def modify(run: Run) -> None:
    state, change = run.state, run.state.request.change
    assert change and state.base
    source, state.changes, needs_model = await asyncio.to_thread(_without_a_model, state, change)
    if needs_model and state.is_composed:
        raise BadInput(
            "needs_model",
            "With no model, a request can change a number, a sprite, the backdrop or the title, and this asks for "
            f"more: set a model. This game's numbers are {', '.join(source.game.config) or 'none'}.",
        )
    if needs_model:
        state.asks_model = True
        await run.crew.ready()  # no money is spent on a game that could not be checked
        source = await _by_a_model(run, change, source)
    elif source == state.base or (change.request and not _differs_in_play(state.base, source)):
        raise BadInput("no_change", "The game is already as that asks.")
    state.draft.source = source
