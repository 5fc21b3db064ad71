"""What the command line shows of a batch."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from playproof.batch import Watcher
from playproof.bench.experiments import words
from playproof.contracts.batch import BatchInfo
from playproof.contracts.summary import Summary, VariantSummary
from playproof.terminal import err, out, plain, show_rows

_SIGNATURES_SHOWN = 3


def _so_far(info: BatchInfo) -> str:
    ended = [f"{count:,} {status}" for status, count in sorted(info.counts.items(), reverse=True)]
    return ", ".join([f"{info.done:,} of {info.total:,}", *ended, *[words.usd(info.spent)] * (info.spent > 0)])


@contextmanager
def progress() -> Iterator[Watcher]:
    """A log gets a line for each twentieth, in place of the bar."""
    columns = BarColumn(24), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=err, transient=True, speed_estimate_period=300, disable=not err.is_terminal)
    shown: list[int] = []

    def show(info: BatchInfo) -> None:
        part = 20 * info.done // info.total
        if not shown:
            finished = sum(info.counts.get(status, 0) for status in ("succeeded", "failed", "refused"))
            how = f"{finished:,} of {info.total:,} runs are done already" if info.counts else f"{info.total:,} runs"
            err.print(f"{info.batch_id}: {how}.", style="dim")
            bar.add_task("", total=info.total, completed=info.done)
        elif part != shown[-1] and not err.is_terminal:
            err.print(_so_far(info))
        shown[:] = [part]
        bar.update(bar.task_ids[0], completed=info.done, description=_so_far(info))

    with bar:
        yield show


def _figures(variant: VariantSummary) -> dict[str, str]:
    rates = {"First try": variant.first_try, "In the end": variant.final, "With nothing unmet": variant.nothing_unmet}
    rates |= {f"Right {field}": rate for field, rate in variant.classification.items()}
    known = {name: said for name, said in words.usage(variant).items() if said != "no model"}
    return {name: str(rate) for name, rate in rates.items()} | known


def show_summary(summary: Summary) -> None:
    for variant in summary.variants:
        out.print(plain(f"{variant.name}: {words.counts(variant)}"), style="bold")
        for name, said in _figures(variant).items() if variant.final.of else []:
            out.print(f"  {name:<34}{said}")
        for each in variant.signatures[:_SIGNATURES_SHOWN]:
            said = f"  {each.runs:,} runs failed {each.gate}, and {each.mended:,} were mended: {each.message[:120]}"
            out.print(plain(said), style="dim")
    for compared in summary.comparisons:
        out.print(plain(words.finding(compared)))
    for note in words.notes(summary):
        out.print(plain(note), style="yellow")
    out.print(f"{summary.done:,} runs in {words.duration(summary.seconds)}. Intervals are at 95%.")


def show_batches(batches: list[BatchInfo]) -> str | None:
    rows: list[dict[str, object]] = [
        {"batch": each.batch_id, "name": each.manifest.name, "status": each.status, "runs": _so_far(each)}
        | {"variants": ", ".join(each.manifest.variants), "begun (UTC)": each.created_at[:16].replace("T", " ")}
        for each in batches
    ]
    if not rows:
        return "There are no batches yet: playproof bench suite"
    show_rows(list(rows[0]), rows)
    return None
