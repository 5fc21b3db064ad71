"""What follows a failure: who repairs it, from which attempt, and when to escalate or give up."""

import math
import re

from playproof.contracts.run import Attempt, RunState
from playproof.contracts.source import GAME_JSON, Source
from playproof.contracts.verdict import Finding
from playproof.runtime.tuner import direction, knobs

_FROZEN = re.compile(r"/claims/\d+|/gameDefinition/rules")
_OWNERS = {"config": ("/gameDefinition/scenes", "/config"), "asset": ("/assets",)}
_REPAIRS_BEFORE_REDESIGN = 2
_REPEATS_BEFORE_REWRITE = 2
_MOST_DROPPED_SEEDS = 2
REPEATED = "The reply gives a game that has already failed. Change something else."


def is_exhausted(state: RunState) -> bool:
    # Only a model can repair. The composer has one bold draft and one cautious one.
    most = 1 if is_change(state) and not state.asks_model else 2 if state.is_composed else math.inf
    return len(state.attempts) >= min(state.request.give_up_after, most)


def is_change(state: RunState) -> bool:
    return state.request.change is not None


def is_draft(state: RunState) -> bool:
    return state.request.kind == "draft"


def has_failed(state: RunState, source: Source) -> bool:
    return any(each.source and each.source.hash == source.hash for each in state.attempts[state.draft.first_attempt :])


def must_escalate(state: RunState) -> bool:
    due = len(state.attempts) >= state.request.escalate_after or state.is_composed
    return state.tier == "stage1" and due


def lacks_design(state: RunState) -> bool:
    return state.draft.design is None


def lacks_source(state: RunState) -> bool:
    return state.draft.source is None


def needs_review(state: RunState) -> bool:
    source = state.draft.source
    is_written = state.asks_model if is_change(state) else not state.is_composed
    return bool(source and source.game.profile.progress_model == "narrative" and is_written)


def lacks_review(state: RunState) -> bool:
    """The last failure was the reviewer's own, so the game needs no repair."""
    last = state.attempts[-1] if state.attempts else None
    return bool(last and last.node == "review" and not state.draft.reviewed and state.draft.source)


def wants_polish(state: RunState) -> bool:
    return state.request.advisor != "off" and not state.is_composed and not is_change(state)


def has_spare_seeds(state: RunState) -> bool:
    """A game that is proven on most seeds ships without the others, which costs no attempt."""
    if not state.draft.source or not state.unproven_seeds or (state.request.change and state.request.change.module):
        return False
    seeds, unproven = state.draft.source.game.game_definition.seeds, state.unproven_seeds
    return seeds[0] not in unproven and len(unproven) <= min(_MOST_DROPPED_SEEDS, len(seeds) / 2)


def wants_tuning(state: RunState) -> bool:
    """Numbers are tried before a model is asked, and that costs no attempt either."""
    source, verdict = state.draft.source, state.verdict
    if not source or not verdict or is_change(state) or source.hash in state.draft.tuned or not knobs(source):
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


def gated_findings(attempt: Attempt) -> list[tuple[str, Finding]]:
    """Each finding with the gate that it fails. What cannot be built does not boot."""
    if attempt.verdict and not attempt.verdict.passed:
        return attempt.verdict.errors()
    return [("A_boot" if attempt.node in ("validate", "build") else attempt.node, each) for each in attempt.findings]


def repeats(state: RunState) -> int:
    """How many of the latest attempts in a row gave a source, or a set of findings, that this draft has had before."""
    seen, run = set(), 0
    for attempt in state.attempts[state.draft.first_attempt :]:
        marks = frozenset((gate, each.signature, each.pointer) for gate, each in gated_findings(attempt))
        run = run + 1 if attempt.findings[0].message == REPEATED or (attempt.source and marks in seen) else 0
        seen.add(marks)
    return run


def is_circling(state: RunState) -> bool:
    best = best_of_draft(state)
    is_the_code = bool(best.source and best.source.files) and best.node != "review" and owner(state) == "repair"
    return is_the_code and not state.draft.rewritten and repeats(state) >= _REPEATS_BEFORE_REWRITE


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
        if owned and (state.draft.last_owner != role or best_of_draft(state).node == "review"):
            return role
    return "repair"
