"""What a batch's runs come to. Every interval is at 95%."""

from playproof.contracts.base import Contract
from playproof.contracts.batch import BatchInfo, Failure

Interval = tuple[float, float]


class Rate(Contract):
    count: int
    of: int
    rate: float | None
    interval: Interval | None

    def __str__(self) -> str:
        if not self.interval:
            return "none"
        return f"{self.rate:.1%} ({self.interval[0]:.1%} to {self.interval[1]:.1%}), {self.count:,} of {self.of:,}"


class Amount(Contract):
    """Over the finished runs for which it is known."""

    runs: int
    total: float
    mean: float
    interval: Interval | None
    median: float
    p95: float


class Signature(Failure):
    runs: int
    mended: int
    """Those of its runs that succeeded in the end."""


class VariantSummary(Contract):
    """Rates are over finished runs: those that succeeded, failed or were refused. Blocked runs are in none."""

    name: str
    model: str
    succeeded: int
    failed: int
    refused: int
    blocked: int
    unfinished: int
    first_try: Rate
    final: Rate
    nothing_unmet: Rate
    by_archetype: dict[str, Rate]
    by_tier: dict[str, Rate]
    by_language: dict[str, Rate]
    by_gate: dict[str, Rate]
    """How often the first game to be played passed it."""
    classification: dict[str, Rate]
    cost: Amount | None
    cost_per_success: float | None
    input_tokens: Amount | None
    output_tokens: Amount | None
    cache_hit_rate: float | None
    working_seconds: Amount | None
    """In model calls and gates, without the waits that come of being in a batch."""
    signatures: list[Signature]


class Difference(Contract):
    difference: float
    interval: Interval | None
    p_value: float | None = None
    """For rates. It is adjusted for the number of variants."""


class Comparison(Contract):
    """A variant less the baseline, over the runs that both finished."""

    variant: str
    baseline: str
    briefs: int
    better: int
    worse: int
    """Briefs at which it succeeded less often."""
    first_try: Difference
    final: Difference
    nothing_unmet: Difference
    cost: Difference | None
    working_seconds: Difference | None
    is_real: bool
    """Chance alone would give such a difference in the final rate less than one time in twenty."""


class Projection(Contract):
    """For the whole batch, from its pilot."""

    runs: int
    cost: float | None
    cost_interval: Interval | None
    seconds: float


class Summary(BatchInfo):
    succeeded: int
    blocked: int
    success_rate: float | None
    interval: Interval | None
    variants: list[VariantSummary]
    comparisons: list[Comparison]
    projection: Projection | None
