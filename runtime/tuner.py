"""The tuner moves `config` within its ranges, with bots and no model."""

import re
from collections.abc import Collection, Iterator
from typing import Protocol

from playproof.contracts.source import Source, Tunable
from playproof.contracts.verdict import BANDS, Difficulty, Level, Proof, Verdict
from playproof.runtime.references import strings_in

_HALVINGS = 7
_CANDIDATES = 3


class Bots(Protocol):
    async def prove(self, source: Source) -> Proof: ...
    async def estimate(self, source: Source) -> Difficulty | None: ...


def knobs(source: Source) -> dict[str, Tunable]:
    """What may move: not what the brief fixed, and not the goal."""
    rules = source.game.game_definition.rules
    goal = {text for _, text in strings_in([rules.win, rules.milestone])}
    config = source.game.config.items()
    return {
        key: each
        for key, each in config
        if each.harder and not each.fixed and each.min < each.max and f"$config.{key}" not in goal
    }


def shifted(source: Source, share: float, only: Collection[str] = ()) -> Source:
    """Every knob, or `only` some, moved a share of the way to its hardest value; if negative, its easiest."""
    config = dict(source.game.config)
    for key, knob in knobs(source).items():
        if only and key not in only:
            continue
        end = knob.max if (knob.harder == "higher") == (share > 0) else knob.min
        # By ratio where it can be, since halfway from 1 life to 99 is 10 and not 50.
        value = (
            knob.value * (end / knob.value) ** abs(share)
            if knob.min > 0
            else knob.value + (end - knob.value) * abs(share)
        )
        whole = all(float(each).is_integer() for each in (knob.value, knob.min, knob.max))
        config[key] = knob.model_copy(
            update={"value": min(max(round(value, None if whole else 3), knob.min), knob.max)}
        )
    return source.model_copy(update={"game": source.game.model_copy(update={"config": config})})


def direction(verdict: Verdict) -> int:
    """-1 if easing the game might mend it, 1 if hardening might, and 0 if numbers are not the trouble."""
    ways = {finding.tune for _, finding in verdict.errors()}
    return -1 if ways == {"easier"} else 1 if ways == {"harder"} else 0


def _miss(ease: float, level: Level) -> float:
    low, high = BANDS[level]
    return max(low - ease, ease - high, 0)


async def _toward(source: Source, level: Level, bots: Bots) -> list[float]:
    """Shares to try, the nearest to the asked difficulty first."""
    if not (start := await bots.estimate(source)):
        return []
    misses, hardening = {0.0: _miss(start.ease, level)}, start.ease > BANDS[level][1]
    near, far = 0.0, 1.0 if hardening else -1.0
    for step in range(_HALVINGS):
        # If two halvings have not overshot, the far end shows whether there is anything to find.
        share = far if step == 2 and far not in misses else (near + far) / 2
        if not min(misses.values()) or near == far or not (found := await bots.estimate(shifted(source, share))):
            break
        misses[share] = _miss(found.ease, level)
        near, far = (share, far) if (found.ease > BANDS[level][1]) == hardening else (near, share)
    return sorted(misses, key=lambda share: (misses[share], abs(share)))[:_CANDIDATES]


def _deciding_a_loss(source: Source, verdict: Verdict) -> list[str]:
    """If the only fault is that no bot could lose: the knobs that the losing rule reads, such as the lives."""
    if [each.pointer for _, each in verdict.errors()] != ["/gameDefinition/rules/lose"]:
        return []
    finding = verdict.errors()[0][1]
    definition, line = source.game.game_definition, finding.line or 0
    rule = f"{definition.rules.lose} {source.files.get(finding.file or '', '').splitlines()[max(0, line - 3) : line]}"
    starts = [str(start) for key, start in definition.state.items() if re.search(rf"\.{re.escape(key)}\b", rule)]
    return [key for key in knobs(source) if re.search(rf"\.{key}\b", " ".join([rule, *starts]))]


def _distinct(candidates: list[Source]) -> Iterator[Source]:
    yield from {each.hash: each for each in candidates}.values()


async def tune(source: Source, verdict: Verdict, level: Level | None, bots: Bots) -> Source | None:
    """A source that passes the gates, as near to `level` as its ranges allow; or None if no setting tried passes."""
    way = direction(verdict)
    shares = await _toward(source, level, bots) if level else []
    few = [] if level else _deciding_a_loss(source, verdict)
    shares += [*([way / 8, way / 4] if level else []), way / 2, way]
    for candidate in _distinct([shifted(source, share, only) for only in (few, ()) for share in shares]):
        if verdict.passed if candidate == source else (await bots.prove(candidate)).verdict.passed:
            return candidate
    return source if verdict.passed else None
