"""A summary's figures in words, alike in the terminal, the report and a notebook."""

from collections.abc import Callable

from playproof.contracts.run import COMPOSER
from playproof.contracts.summary import Amount, Comparison, Difference, Summary, VariantSummary


def usd(amount: float | None) -> str:
    return "unknown" if amount is None else f"{'-' * (amount < 0)}${abs(amount):,.{2 if abs(amount) >= 1 else 4}f}"


def duration(seconds: float) -> str:
    if abs(seconds) < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if abs(seconds) < 7200 else f"{seconds / 3600:.1f} h"


def _count(amount: float) -> str:
    return f"{amount:,.0f}"


def _typical(amount: Amount | None, unit: Callable[[float], str]) -> str:
    return f"{unit(amount.median)} (p95 {unit(amount.p95)})" if amount else "unknown"


def change(difference: Difference, unit: Callable[[float], str] = lambda share: f"{share * 100:+.1f}") -> str:
    low, high = difference.interval or (None, None)
    return unit(difference.difference) + ("" if low is None or high is None else f" ({unit(low)} to {unit(high)})")


def counts(variant: VariantSummary) -> str:
    kinds = ("succeeded", "failed", "refused", "blocked", "unfinished")
    return ", ".join(f"{getattr(variant, kind):,} {kind}" for kind in kinds if getattr(variant, kind))


def usage(variant: VariantSummary) -> dict[str, str]:
    cost = variant.cost
    partly = f" for {cost.runs:,} of {variant.final.of:,} runs" if cost and cost.runs < variant.final.of else ""
    spent = {
        "Cost": usd(cost.total if cost else None) + partly,
        "Cost of a game that passes": usd(variant.cost_per_success) if variant.succeeded else "none passed",
        "Input tokens, median": _typical(variant.input_tokens, _count),
        "Output tokens, median": _typical(variant.output_tokens, _count),
        "Cache hits": "unknown" if variant.cache_hit_rate is None else f"{variant.cache_hit_rate:.0%} of input",
    }
    if variant.model == COMPOSER:
        spent = dict.fromkeys(spent, "no model")
    return spent | {"Time in models and gates, median": _typical(variant.working_seconds, duration)}


def finding(compared: Comparison) -> str:
    final, names = compared.final, f"{compared.variant} against {compared.baseline}"
    test = "p < 0.001" if (final.p_value or 0) < 0.001 else f"p = {final.p_value:.2g}"
    verdict = "The difference is real" if compared.is_real else "That could be chance"
    others = [(compared.cost, usd), (compared.working_seconds, duration)]
    each_run = (
        " and ".join(change(difference, unit) for difference, unit in others if difference and difference.difference)
        or "nothing"
    )
    return (
        f"{names}: {change(final)} points of final success, better on {compared.better:,} and worse on "
        f"{compared.worse:,} of {compared.briefs:,} briefs. {verdict} ({test}). The change for a run is {each_run}."
    )


def notes(summary: Summary) -> list[str]:
    said = []
    if summary.status != "finished":
        said.append(f"The batch is {summary.status}, so these figures are partial. {summary.reason or ''}".strip())
    if any(each.model == COMPOSER for each in summary.variants):
        said.append("The composer varies recipes and asks no model, so its figures say nothing about one.")
    if summary.max_cost and any(each.final.of and not each.cost for each in summary.variants):
        said.append("A model has no known price, so the budget does not count it.")
    if ahead := summary.projection:
        span = f" ({usd(ahead.cost_interval[0])} to {usd(ahead.cost_interval[1])})" if ahead.cost_interval else ""
        cost = "at an unknown cost" if ahead.cost is None else f"and cost about {usd(ahead.cost)}{span}"
        cost = "and cost nothing" if ahead.cost == 0 else cost
        said.append(f"By this pilot, all {ahead.runs:,} runs would take roughly {duration(ahead.seconds)} {cost}.")
    return said
