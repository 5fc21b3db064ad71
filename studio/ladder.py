"""What follows a failure: who repairs it, from which attempt, and when to escalate or give up."""

import math
import re

from playproof.contracts.run import COMPOSER, Attempt, RunState
from playproof.contracts.source import GAME_JSON
from playproof.contracts.verdict import Finding
from playproof.runtime.tuner import direction, knobs

_FROZEN = re.compile(r"/claims/\d+|/gameDefinition/rules")
_OWNERS = {"config": ("/gameDefinition/scenes", "/config"), "asset": ("/assets",)}
_REPAIRS_BEFORE_REDESIGN = 2
_MOST_DROPPED_SEEDS = 2


def is_exhausted(state: RunState) -> bool:
    # The composer cannot repair. It has one bold draft and one cautious one.
    return len(state.attempts) >= min(state.request.give_up_after, 2 if state.model == COMPOSER else math.inf)


def must_escalate(state: RunState) -> bool:
    due = len(state.attempts) >= state.request.escalate_after or state.model == COMPOSER
    return state.tier == "stage1" and due


def lacks_design(state: RunState) -> bool:
    return state.draft.design is None


def lacks_source(state: RunState) -> bool:
    return state.draft.source is None


def has_spare_seeds(state: RunState) -> bool:
    """A game that is proven on most seeds ships without the others, which costs no attempt."""
    if not state.draft.source or not state.unproven_seeds:
        return False
    seeds, unproven = state.draft.source.game.game_definition.seeds, state.unproven_seeds
    return seeds[0] not in unproven and len(unproven) <= min(_MOST_DROPPED_SEEDS, len(seeds) / 2)


def wants_tuning(state: RunState) -> bool:
    """Numbers are tried before a model is asked, and that costs no attempt either."""
    source, verdict = state.draft.source, state.verdict
    if not source or not verdict or source.hash in state.draft.tuned or not knobs(source):
        return False
    return bool(state.request.difficulty if verdict.passed else direction(verdict))


def _rank(attempt: Attempt) -> tuple[bool, ...] | tuple[bool, bool, int]:
    if not attempt.verdict:
        return (False,)
    # A proof comes before the count, since some gates have nothing to judge without one.
    gates = attempt.verdict.gates
    return True, gates["G_outcome"].passed, sum(gate.passed for gate in gates.values())


def best(attempts: list[Attempt]) -> Attempt | None:
    """Of those that have a source. Between equals, the later."""
    return max((each for each in reversed(attempts) if each.source), key=_rank, default=None)


def best_of_draft(state: RunState) -> Attempt:
    attempt = best(state.attempts[state.draft.first_attempt :])
    assert attempt
    return attempt


def _frozen(findings: list[Finding]) -> set[str]:
    return {match[0] for finding in findings if (match := _FROZEN.match(finding.pointer or ""))}


def disputed(state: RunState) -> list[str]:
    """The frozen parts that go back to design: ill-formed, or still failing after two repairs."""
    played = [each for each in state.attempts[state.draft.first_attempt :] if each.verdict]
    findings = best_of_draft(state).findings
    ill_formed = _frozen([finding for finding in findings if finding.ill_formed])
    stubborn = {
        pointer
        for pointer in _frozen(findings)
        if sum(pointer in _frozen(each.findings) for each in played) > _REPAIRS_BEFORE_REDESIGN
    }
    return sorted(ill_formed | stubborn)


def blames_design(state: RunState) -> bool:
    return not state.redesigned and bool(disputed(state))


def owner(state: RunState) -> str:
    """Findings about levels alone, or assets alone, go to that role once. The coder gets all others."""
    findings = best_of_draft(state).findings
    for role, pointers in _OWNERS.items():
        owned = all(each.file == GAME_JSON and (each.pointer or "").startswith(pointers) for each in findings)
        if owned and state.draft.last_owner != role:
            return role
    return "repair"
