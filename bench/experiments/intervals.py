"""95% intervals and tests. The brief is the unit: repeats of one brief are not independent evidence."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm, sqrt
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)
_MOST_EXACT_STEPS = 20_000


def wilson(rate: float, size: float) -> Interval:
    middle, scale = rate + _Z**2 / (2 * size), 1 + _Z**2 / size
    reach = _Z * sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2))
    return 0.0 if rate == 0 else (middle - reach) / scale, 1.0 if rate == 1 else (middle + reach) / scale


def effective_size(clusters: Iterable[Sequence[float]]) -> float:
    """How many independent runs would give the same variance: between the number of briefs and the number of runs."""
    sums, sizes = np.array([(sum(each), len(each)) for each in clusters]).T
    briefs, runs, rate = len(sizes), sizes.sum(), sums.sum() / sizes.sum()
    if briefs == 1 or rate in (0, 1):  # nothing shows that the repeats were independent
        return briefs
    variance = briefs / (briefs - 1) * ((sums - rate * sizes) ** 2).sum() / runs**2
    return float(np.clip(rate * (1 - rate) / variance, briefs, runs) if variance else runs)


def rate(clusters: Iterable[Sequence[float]]) -> tuple[float, Interval]:
    """Wilson's interval at the effective size, which with no repeats is the plain one."""
    clusters = list(clusters)
    share = sum(map(sum, clusters)) / sum(map(len, clusters))
    return share, wilson(share, effective_size(clusters))


def _means(clusters: Iterable[Sequence[float]]) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
    return np.array([sum(each) / len(each) for each in clusters])


def rate_difference(first: list[Sequence[float]], second: list[Sequence[float]]) -> tuple[float, Interval]:
    """The second less the first, on the same briefs, by Newcombe's method for paired proportions."""
    (before, (low1, high1)), (after, (low2, high2)) = rate(first), rate(second)
    one, other = _means(first), _means(second)
    link = 0.0
    if spread := one.std() * other.std():
        covariance = float(np.cov(one, other, bias=True)[0, 1])
        # His continuity correction, without which two variants that always agreed would seem known to be equal.
        link = (max(0, covariance - 0.5 / len(one)) if covariance > 0 else covariance) / spread

    def reach(a: float, b: float) -> float:
        return sqrt(max(0, a * a - 2 * link * a * b + b * b))

    change = after - before
    return change, (change - reach(after - low2, high1 - before), change + reach(high2 - after, before - low1))


def p_value(first: list[Sequence[float]], second: list[Sequence[float]]) -> float:
    """Two-sided, from every way to swap the variants within briefs. With no repeats it is McNemar's exact test."""
    gaps = [Fraction(int(sum(b)) - int(sum(a)), len(a)) for a, b in zip(first, second, strict=True)]
    unit = lcm(*{gap.denominator for gap in gaps})
    steps = [int(gap * unit) for gap in gaps if gap]
    seen, width = abs(sum(steps)), sum(map(abs, steps))
    if not seen:
        return 1.0
    if width > _MOST_EXACT_STEPS:
        return 2 * NormalDist().cdf(-seen / sqrt(sum(step**2 for step in steps)))
    chances = np.zeros(width + 1)  # of each total of the steps that come out positive
    chances[0] = 1
    for step in steps:
        chances = (chances + np.roll(chances, abs(step))) / 2
    return min(1.0, float(chances[abs(2 * np.arange(width + 1) - width) >= seen].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for there being several comparisons."""
    adjusted, least = [0.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = least = max(least, min(1, p_values[at] * (len(p_values) - rank)))
    return adjusted


def mean(values: Sequence[float]) -> tuple[float, Interval | None]:
    """With Student's interval, given one value for each brief."""
    from scipy.special import stdtrit

    middle, count = float(np.mean(values)), len(values)
    if count < 2:
        return middle, None
    reach = float(stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / sqrt(count))
    return middle, (middle - reach, middle + reach)
