"""Commands about batches."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playproof.contracts.errors import BadInput, Blocked
from playproof.options import BaseUrl, Json, Model, RayAddress, StrongModel, json_or_text, pairs

if TYPE_CHECKING:
    from playproof.batch import Batch, Watcher
    from playproof.client import Studio

app = typer.Typer()


def _variants(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadInput("bad_variant", f"{path} is not valid TOML in UTF-8: {error}.") from None
    if not tables or not all(isinstance(each, dict) for each in tables.values()):
        raise BadInput("bad_variant", f"{path} needs a [table] for each variant, with the settings that it changes.")
    return tables


def _axes(given: list[str] | None) -> dict[str, list[object]]:
    axes = pairs(given, BadInput("bad_variant", "Give each --vary as SETTING=A,B, once for a setting."))
    return {
        name: [None if each == "none" else json_or_text(each) for each in map(str.strip, values.split(","))]
        for name, values in axes.items()
    }


def see_through(
    work: "Callable[[Studio, Watcher], Batch]", out: Path | None, least: float | None, as_json: bool, **settings: Any
) -> None:
    from playproof import batch_terminal, terminal
    from playproof.batch import require_usable
    from playproof.client import Studio

    if out:
        require_usable(out.expanduser())
    with Studio(**settings) as studio:
        with batch_terminal.progress() as watcher:
            batch = work(studio, watcher)
        summary = batch.summary()
    report = batch.save(out or studio.settings.home / "batches" / batch.id)
    if as_json:
        runs = [json.loads(each.model_dump_json()) for each in batch.runs()]
        terminal.print_json(summary.model_dump(mode="json") | {"report": report, "runs": runs})
    else:
        batch_terminal.show_summary(summary)
        terminal.out.print(f"Report: {report}")
    if summary.status != "finished":
        terminal.err.print(terminal.plain(f"{summary.status}: {summary.reason}"), style="red")
        terminal.err.print(f"To go on, run the same command again, or: playproof resume {batch.id}", style="dim")
        raise typer.Exit(Blocked.exit_code)
    short = [each for each in summary.variants if (each.final.rate or 0) < (least or 0)]
    for each in short:
        said = f"{each.name} succeeded in {each.final.count} of {each.final.of} runs, below the rate of {least:g}."
        terminal.err.print(terminal.plain(said), style="red")
    raise typer.Exit(bool(short))


@app.command()
def bench(
    file: Annotated[str, typer.Argument(help='Briefs as .txt, .csv, .tsv, .jsonl or .parquet, or "suite".')],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder for the report and the tables.")] = None,
    repeats: Annotated[int, typer.Option(metavar="N", help="Runs of each brief, with other seeds.")] = 1,
    min_success_rate: Annotated[
        float | None, typer.Option(metavar="R", help="From 0 to 1. Exit 1 if any variant is below it.")
    ] = None,
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="The whole batch's budget. A paid model needs one.")
    ] = None,
    pilot: Annotated[int | None, typer.Option(metavar="N", help="Run N briefs, and project the cost and time.")] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="SETTING=A,B", help="Compare values, such as repair_mode=reply,tools.")
    ] = None,
    variants: Annotated[Path | None, typer.Option(metavar="FILE", help="TOML: a table for each variant.")] = None,
    seed: Annotated[int, typer.Option(help="Sets the order of the briefs, and each run's seed.")] = 0,
    name: Annotated[str, typer.Option(help="Another name makes the same experiment afresh.")] = "",
    model: Model = None,
    strong_model: StrongModel = None,
    base_url: BaseUrl = None,
    ray_address: RayAddress = None,
    as_json: Json = False,
) -> None:
    """Make a game of each brief in a file, and report success rates. The same command again resumes."""
    if min_success_rate is not None and not 0 <= min_success_rate <= 1:
        raise BadInput("bad_request", "--min-success-rate is from 0 to 1, such as 0.95.")
    order: dict[str, Any] = {"repeats": repeats, "max_cost": max_cost, "pilot": pilot, "seed": seed, "name": name}
    order |= {"vary": _axes(vary), "variants": variants and _variants(variants)}
    settings = {"model": model, "strong_model": strong_model, "base_url": base_url, "ray_address": ray_address}
    see_through(
        lambda studio, watcher: studio.make_many(file, on_progress=watcher, **order),
        out,
        min_success_rate,
        as_json,
        **settings,
    )


@app.command()
def batches(as_json: Json = False) -> None:
    """List the batches in this home."""
    from playproof import batch_terminal
    from playproof.game_commands import perform

    perform(lambda studio: studio.batches(), as_json, batch_terminal.show_batches)
