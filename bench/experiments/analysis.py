"""From a batch's trials to its summary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from playproof.bench.experiments import intervals
from playproof.contracts.batch import BatchInfo, Outcome, Trial
from playproof.contracts.run import FINAL
from playproof.contracts.summary import (
    Amount,
    Comparison,
    Difference,
    Projection,
    Rate,
    Signature,
    Summary,
    VariantSummary,
)
from playproof.contracts.verdict import GATE_NAMES

Measure = Callable[[Outcome], float | None]
RATES: dict[str, Measure] = {
    "first_try": lambda run: run.status == "succeeded" and not run.fail_count,
    "final": lambda run: run.status == "succeeded",
    "nothing_unmet": lambda run: run.status == "succeeded" and not run.unmet,
}
_AMOUNTS: dict[str, Measure] = {
    "cost": lambda run: run.cost,
    "working_seconds": lambda run: run.model_seconds + run.gate_seconds,
    "input_tokens": lambda run: run.input_tokens,
    "output_tokens": lambda run: run.output_tokens,
}
_MOST_SIGNATURES = 50
_CORE_SECONDS_FOR_ONE_IN_THE_GATES = 1.3  # builds, roles and Ray share the cores with the browsers


@dataclass(frozen=True)
class Capacity:
    runs: int
    calls: int
    browsers: float


def _by_brief(values: Iterable[tuple[Trial, float | None]]) -> list[Sequence[float]]:
    """A brief that stands in the file twice is one brief."""
    found: defaultdict[str, list[float]] = defaultdict(list)
    for trial, value in values:
        if value is not None:
            found[trial.brief.brief].append(value)
    return list(found.values())


def _share(values: Iterable[tuple[Trial, float | None]]) -> Rate:
    share, interval = intervals.rate(clusters) if (clusters := _by_brief(values)) else (None, None)
    return Rate(count=int(sum(map(sum, clusters))), of=sum(map(len, clusters)), rate=share, interval=interval)


def _rate(trials: list[Trial], name: str) -> Rate:
    return _share((trial, RATES[name](trial.outcome)) for trial in trials)


def _amount(trials: list[Trial], measure: Measure) -> Amount | None:
    if not (clusters := _by_brief((trial, measure(trial.outcome)) for trial in trials)):
        return None
    values = np.concatenate(clusters)
    median, p95 = np.percentile(values, [50, 95])
    # Each brief weighs as much as it has runs, so that the interval is about the mean of all the runs.
    mean, weight = values.mean(), len(values) / len(clusters)
    interval = intervals.mean([mean + (sum(each) - mean * len(each)) / weight for each in clusters])[1]
    interval = interval and (max(0, interval[0]), interval[1])
    return Amount(runs=len(values), total=values.sum(), mean=mean, interval=interval, median=median, p95=p95)


def _grouped(trials: list[Trial], label: Callable[[Trial], str | None]) -> dict[str, Rate]:
    groups: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        if name := label(trial):
            groups[name].append(trial)
    return {name: _rate(group, "final") for name, group in groups.items()}


def _archetype(trial: Trial) -> str:
    """By the label where there is one, so that every variant has the same briefs in a group."""
    return (trial.brief.archetype or trial.outcome.archetype or "unclassified").split("|")[0]


def _is_right(trial: Trial, field: str) -> bool | None:
    label, answer = getattr(trial.brief, field), getattr(trial.outcome, field)
    return answer in label.split("|") if label and answer else None


def _signatures(trials: list[Trial]) -> list[Signature]:
    found: dict[tuple[str, str], Signature] = {}
    for run in (trial.outcome for trial in trials):
        for failure in run.failures:
            if (key := (failure.gate, failure.signature)) not in found:
                found[key] = Signature(**dict(failure), runs=0, mended=0)
            found[key].runs += 1
            found[key].mended += run.status == "succeeded"
    return sorted(found.values(), key=lambda each: (each.mended - each.runs, -each.runs))[:_MOST_SIGNATURES]


def _variant(name: str, model: str, wanted: int, begun: list[Trial]) -> VariantSummary:
    counts, trials = Counter(trial.outcome.status for trial in begun), _finished(begun)
    amounts = {field: _amount(trials, measure) for field, measure in _AMOUNTS.items()}
    cached = [(run.cached_tokens, run.input_tokens) for run in (trial.outcome for trial in trials)]
    hits = [(hit, sent) for hit, sent in cached if hit is not None and sent]
    gates = {gate: _share((each, each.outcome.first_gates.get(gate)) for each in trials) for gate in GATE_NAMES}
    labels = {"archetype": "archetype", "tickModel": "tick_model"}
    accuracy = {shown: _share((each, _is_right(each, field)) for each in trials) for shown, field in labels.items()}
    cost, wins = amounts["cost"], counts["succeeded"]
    return VariantSummary.model_validate(
        {
            "name": name,
            "model": model,
            **{status: counts[status] for status in (*FINAL, "blocked")},
            "unfinished": wanted - len(trials) - counts["blocked"],
            **{field: _rate(trials, field) for field in RATES},
            "by_archetype": dict(sorted(_grouped(trials, _archetype).items())),
            "by_tier": _grouped(trials, lambda trial: trial.brief.tier),
            "by_language": _grouped(trials, lambda trial: trial.brief.language),
            "by_gate": {gate: rate for gate, rate in gates.items() if rate.of},
            "classification": {field: rate for field, rate in accuracy.items() if rate.of},
            **amounts,
            "cost_per_success": cost.total / wins if cost and wins and cost.runs == len(trials) else None,
            "cache_hit_rate": sum(hit for hit, _ in hits) / sum(sent for _, sent in hits) if hits else None,
            "signatures": _signatures(trials),
        }
    )


def _finished(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.outcome.status in FINAL]


def _paired(pairs: list[tuple[Trial, Trial]], measure: Measure) -> list[list[Sequence[float]]]:
    known = [pair for pair in pairs if all(measure(trial.outcome) is not None for trial in pair)]
    return [_by_brief((pair[side], measure(pair[side].outcome)) for pair in known) for side in (0, 1)]


def _compared(baseline: list[Trial], other: list[Trial]) -> Comparison | None:
    before = {(trial.row, trial.repeat): trial for trial in _finished(baseline)}
    pairs = [(before[at], trial) for trial in _finished(other) if (at := (trial.row, trial.repeat)) in before]
    if not pairs:
        return None
    fields: dict[str, object] = {"variant": other[0].variant, "baseline": baseline[0].variant, "is_real": False}
    for name, measure in RATES.items():
        change, interval = intervals.rate_difference(*(sides := _paired(pairs, measure)))
        fields[name] = Difference(difference=change, interval=interval, p_value=intervals.p_value(*sides))
    for name in ("cost", "working_seconds"):
        gaps = [float(np.mean(b) - np.mean(a)) for a, b in zip(*_paired(pairs, _AMOUNTS[name]), strict=True)]
        fields[name] = dict(zip(("difference", "interval"), intervals.mean(gaps), strict=True)) if gaps else None
    wins = [sum(b) - sum(a) for a, b in zip(*_paired(pairs, RATES["final"]), strict=True)]
    counts = {"briefs": len(wins), "better": sum(gap > 0 for gap in wins), "worse": sum(gap < 0 for gap in wins)}
    return Comparison.model_validate(fields | counts)


def _comparisons(groups: list[list[Trial]]) -> list[Comparison]:
    found = [each for other in groups[1:] if (each := _compared(groups[0], other))]
    for name in RATES:
        differences: list[Difference] = [getattr(each, name) for each in found]
        for difference, adjusted in zip(
            differences, intervals.holm([each.p_value or 0 for each in differences]), strict=True
        ):
            difference.p_value = adjusted
    for each in found:
        each.is_real = (each.final.p_value or 0) < 0.05
    return found


def _projection(info: BatchInfo, trials: list[Trial], capacity: Capacity) -> Projection | None:
    """The time is that of the narrowest of three: the runs, the calls and the browsers that may work at once."""
    if not trials:
        return None
    runs, cost = info.manifest.briefs * len(info.manifest.variants) * info.repeats, _amount(trials, _AMOUNTS["cost"])
    model, gates = np.mean([(trial.outcome.model_seconds, trial.outcome.gate_seconds) for trial in trials], axis=0)
    busy = gates * _CORE_SECONDS_FOR_ONE_IN_THE_GATES
    each = max((model + gates) / capacity.runs, model / capacity.calls, busy / capacity.browsers)
    cost = cost if cost and cost.runs == len(trials) else None
    return Projection(
        runs=runs,
        cost=cost and cost.mean * runs,
        cost_interval=cost and cost.interval and (cost.interval[0] * runs, cost.interval[1] * runs),
        seconds=round(each * runs + model + gates),
    )


def summary(info: BatchInfo, trials: list[Trial], capacity: Capacity) -> Summary:
    groups: dict[str, list[Trial]] = {name: [] for name in info.manifest.variants}
    for trial in trials:
        groups[trial.variant].append(trial)
    overall, wanted = _rate(_finished(trials), "final"), info.total // len(groups)
    return Summary(
        **dict(info),
        succeeded=overall.count,
        blocked=info.counts.get("blocked", 0),
        success_rate=overall.rate,
        interval=overall.interval,
        variants=[_variant(name, info.manifest.variants[name]["model"], wanted, own) for name, own in groups.items()],
        comparisons=_comparisons(list(groups.values())),
        projection=_projection(info, _finished(trials), capacity) if info.pilot else None,
    )
