"""From a brief to a first source."""

import asyncio
from typing import Any

from playproof.contracts.archetypes import ARCHETYPES, GENERIC
from playproof.contracts.errors import BadInput
from playproof.contracts.profile import Profile
from playproof.contracts.verdict import GateResult, Invalid, Verdict
from playproof.runtime.recipe import recipe
from playproof.studio.assembly import assemble
from playproof.studio.designer import binding
from playproof.studio.originality import GATE, copied_claims
from playproof.studio.roles.asset import Asset
from playproof.studio.roles.classify import Classify
from playproof.studio.roles.config import Config
from playproof.studio.roles.design import Designer
from playproof.studio.roles.logic import Logic
from playproof.studio.roles.role import Role
from playproof.studio.run import Run


def _in_table(run: Run, profile: Profile) -> Profile:
    if profile.archetype == GENERIC or recipe(profile.archetype, run.own_recipes):
        return profile
    run.warn(f'"{profile.archetype[:60]}" is not an archetype, so the game is treated as generic.')
    return profile.model_copy(update={"archetype": GENERIC})


async def classify(run: Run) -> None:
    if run.state.is_composed:
        run.say("note", "No model is set, so the composer is varying a recipe. For any game, pass --model.")
    try:
        run.state.profile = _in_table(run, await run.ask(Classify()))
    except Invalid as invalid:
        run.warn(f"The request could not be classified, so it is treated as generic. {invalid}")
        run.state.profile = ARCHETYPES[GENERIC]


async def design(run: Run) -> None:
    state, composing = run.state, run.state.is_composed
    state.verdict = None
    try:
        made = await run.ask(Designer())
    except Invalid as invalid:
        if composing:  # its designs are sound, so it is the user's --asset that does not fit
            raise BadInput("unknown_asset", invalid.findings[0].message) from None
        raise
    # This part of the gate needs no game, so it is judged before three more calls are paid for.
    if not composing and (copied := await asyncio.to_thread(copied_claims, made, state.request.brief, run.own_recipes)):
        state.verdict = Verdict.of({GATE: GateResult.of([copied])})
        raise run.rejected(Designer(), Invalid([copied]))
    if document := state.request.document:
        try:
            binding.bind(made, document, composing)
        except Invalid as invalid:
            raise run.rejected(Designer(), invalid) from None
    made.profile = _in_table(run, made.profile)
    state.draft.design, state.unmet = made, list(made.unmet)


async def fill(run: Run) -> None:
    draft = run.state.draft
    roles: dict[str, Role[Any]] = {"files": Logic(), "levels": Config(), "assets": Asset()}
    empty = [slot for slot in roles if getattr(draft, slot) is None]
    turns = dict(draft.turns)
    try:
        answers = await asyncio.gather(*(run.ask(roles[slot]) for slot in empty), return_exceptions=True)
        for error in answers:
            if isinstance(error, BaseException) and not isinstance(error, Invalid):
                raise error
    except BaseException:
        draft.turns = turns  # a resumed run asks all of them the same again
        raise
    for slot, answer in zip(empty, answers, strict=True):
        setattr(draft, slot, None if isinstance(answer, Invalid) else answer)
    if findings := [finding for each in answers if isinstance(each, Invalid) for finding in each.findings]:
        raise Invalid(findings)
    assert draft.design and draft.levels and draft.assets and draft.files is not None
    if run.state.request.document:
        binding.cast(draft.assets, draft.design, run.state.request.document)
    try:
        draft.source = assemble(draft.design, draft.files, draft.levels, draft.assets, run.state.request.seed)
    except Invalid as invalid:  # the other parts were checked as they came, so it is a file's name or size
        draft.files = None
        raise run.rejected(Logic(), invalid) from None
