"""The command line. Each command imports what it needs, so that --help is quick."""

import signal
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from playproof import batch_commands, design_commands, game_commands, skill_commands
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.options import (
    Assets,
    Base,
    BaseUrl,
    Game,
    Json,
    MaxCost,
    Model,
    Number,
    Out,
    Project,
    RayAddress,
    StrongModel,
    json_or_text,
    pairs,
)
from playproof.running import EXIT_CODES, run

app = typer.Typer(
    help="One sentence in; a browser game, its source project and a recorded win out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _assets(given: list[str] | None) -> dict[str, str]:
    return pairs(given, BadInput("bad_asset", "Give each --asset as ID=FILE, with an id of its own."))


@app.command()
def make(
    brief: Annotated[str, typer.Argument(help="The game, in a sentence or a few pages.")],
    out: Out = None,
    seed: Annotated[int | None, typer.Option(help="Lays out the levels. Random unless given.")] = None,
    difficulty: Annotated[
        str | None, typer.Option(metavar="easy|normal|hard", help="Bots tune the numbers to this.")
    ] = None,
    asset: Assets = None,
    model: Model = None,
    strong_model: StrongModel = None,
    role_model: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=MODEL", help="Another model for one role, such as logic.")
    ] = None,
    repair_mode: Annotated[
        str | None, typer.Option(metavar="reply|tools", help="With tools, the coder tests its own repairs.")
    ] = None,
    advisor: Annotated[
        str | None, typer.Option(metavar="off|text|vision", help="One round of polish on a model's advice.")
    ] = None,
    image_model: Annotated[str | None, typer.Option(help="Paints the sprites and the backdrop.")] = None,
    base_url: BaseUrl = None,
    max_cost: MaxCost = None,
    prompts: Annotated[str | None, typer.Option(metavar="VERSION|DIR", help="Other prompts than the current.")] = None,
    ray_address: RayAddress = None,
    as_json: Json = False,
) -> None:
    """Make a game from a brief, and prove that it can be played."""
    assets = _assets(asset)
    roles = pairs(role_model, BadInput("bad_setting", "Give each --role-model as ROLE=MODEL, once for a role."))
    settings = {"model": model, "strong_model": strong_model, "base_url": base_url, "max_cost": max_cost}
    settings |= {"repair_mode": repair_mode, "advisor": advisor, "prompts": prompts, "ray_address": ray_address}
    run(
        lambda studio, listener: studio.make(
            brief, out=out, seed=seed, difficulty=difficulty, assets=assets, on_event=listener
        ),
        as_json,
        image_model=image_model,
        role_models=roles or None,
        **settings,
    )


@app.command()
def modify(
    game: Game,
    request: Annotated[str | None, typer.Argument(help="The change, in plain words.")] = None,
    values: Annotated[
        list[str] | None, typer.Option("--set", metavar="POINTER=VALUE", help="Such as lives=5 or /assets/player=🐶.")
    ] = None,
    asset: Assets = None,
    module: Annotated[
        str | None, typer.Option(metavar="ID", help="Let the request change only this behaviour.")
    ] = None,
    patch: Annotated[Path | None, typer.Option(metavar="FILE", help="A modifyPatch, as JSON.")] = None,
    base: Base = None,
    out: Out = None,
    model: Model = None,
    base_url: BaseUrl = None,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Change a game. A success is a new preview version, and a failure changes nothing."""
    given = pairs(values, BadInput("bad_request", "Give each --set as POINTER=VALUE, with a pointer of its own."))
    fields: dict[str, Any] = {
        "set": {name: json_or_text(text) for name, text in given.items()},
        "assets": _assets(asset),
    }
    fields |= {"module": module, "patch": patch and json_or_text(patch.read_text("utf-8-sig", "replace"))}
    run(
        lambda studio, listener: studio.modify(game, request, base=base, out=out, on_event=listener, **fields),
        as_json,
        model=model,
        base_url=base_url,
        max_cost=max_cost,
    )


@app.command()
def extend(
    game: Game,
    request: Annotated[str, typer.Argument(help="The mechanic or level to add.")],
    base: Base = None,
    out: Out = None,
    model: Model = None,
    base_url: BaseUrl = None,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Add to a game, and remove nothing."""
    run(
        lambda studio, listener: studio.extend(game, request, base=base, out=out, on_event=listener),
        as_json,
        model=model,
        base_url=base_url,
        max_cost=max_cost,
    )


@app.command()
def resume(
    name: Annotated[str, typer.Argument(metavar="RUN|BATCH")],
    base_url: BaseUrl = None,
    max_cost: Annotated[float | None, typer.Option(metavar="USD", help="A new budget for a batch.")] = None,
    ray_address: RayAddress = None,
    as_json: Json = False,
) -> None:
    """Go on with a run or a batch that was blocked, cancelled or killed."""
    if name.startswith("batch-"):
        batch_commands.see_through(
            lambda studio, watcher: studio.batch(name).resume(max_cost, on_progress=watcher),
            None,
            None,
            as_json,
            base_url=base_url,
            ray_address=ray_address,
        )
    own: dict[str, Any] = {"base_url": base_url} | ({"max_cost": max_cost} if max_cost else {})
    run(lambda studio, listener: studio.resume(name, on_event=listener, **own), as_json, ray_address=ray_address)


@app.command()
def build(folder: Project, as_json: Json = False) -> None:
    """Build a source project into DIR/dist/index.html."""
    from playproof import terminal
    from playproof.runtime.project import INDEX_HTML, build_project

    summary = build_project(folder).summary
    for warning in summary.log:
        terminal.err.print(terminal.plain(warning), style="yellow")
    if as_json:
        terminal.print_json(summary.model_dump())
    else:
        terminal.out.print(f"Built {folder / INDEX_HTML}: {summary.gzip_size / 1000:.0f} KB gzipped.")


@app.command()
def check(folder: Project, as_json: Json = False) -> None:
    """Build a source project and run the nine gates on it."""
    from playproof import terminal
    from playproof.runtime.inspector import check_once
    from playproof.runtime.project import REPORT_HTML, check_project
    from playproof.studio.settings import Settings

    browser = Settings.load().browser
    with terminal.err.status("Playing through the nine gates"):
        verdict = check_project(folder, lambda source: check_once(source, browser))
    if as_json:
        terminal.print_json(verdict.model_dump(mode="json"))
    else:
        terminal.show_verdict(verdict)
        terminal.out.print(f"The evidence is in {folder / REPORT_HTML}")
    raise typer.Exit(0 if verdict.passed else 1)


@app.command()
def play(
    game: Game,
    proof: Annotated[bool, typer.Option("--proof", help="Watch the recorded win.")] = False,
    version: Number = None,
) -> None:
    """Open a game in your browser."""
    import webbrowser

    from playproof.pages import page_for

    page = page_for(game, proof, version)
    address = page.absolute().as_uri()
    print(address, flush=True)
    if not webbrowser.open(address):
        print("No browser could be opened here, so open that address yourself.", file=sys.stderr)


@app.command()
def sql(query: str, as_json: Json = False) -> None:
    """Query the ledger of runs, spans, model calls and gate results."""
    from playproof import terminal
    from playproof.client import Studio

    table = Studio().sql(query)
    if as_json:
        terminal.print_json(table.to_pylist())
    else:
        terminal.show_rows(table.column_names, table.to_pylist())


app.add_typer(batch_commands.app)
app.add_typer(game_commands.app)
app.add_typer(design_commands.app)
app.add_typer(design_commands.project, name="project")
app.add_typer(skill_commands.skills, name="skills")


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="127.0.0.1 unless given. Any other needs PLAYPROOF_TOKEN.")] = None,
    port: Annotated[int | None, typer.Option(help="8000 unless given. 0 is any free one.")] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    ray_address: RayAddress = None,
) -> None:
    """Serve the HTTP API and the web studio."""
    from playproof.serve.launch import serving

    with serving({"host": host, "port": port, "model": model, "base_url": base_url, "ray_address": ray_address}) as url:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ray has set one that prints a stack
        print(f"Playproof is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        while True:
            time.sleep(3600)


@app.command()
def setup() -> None:
    """Install the game engine and Chromium, if they are missing."""
    from playproof.doctor import set_up
    from playproof.studio.settings import Settings

    print(f"Ready: {set_up(Settings.load())}.", file=sys.stderr)


@app.command()
def doctor(model: Model = None, base_url: BaseUrl = None, as_json: Json = False) -> None:
    """Check everything that Playproof needs, and try each model with one small call."""
    from playproof import terminal
    from playproof.doctor import examine
    from playproof.studio.settings import Settings

    checks = examine(Settings.load({"model": model, "base_url": base_url}))
    if as_json:
        terminal.print_json([vars(each) for each in checks])
    for each in [] if as_json else checks:
        terminal.out.print(
            f"{'✓' if each.ok else '✗'} {each.name:<8}{terminal.plain(each.detail)}", style=None if each.ok else "red"
        )
    raise typer.Exit(0 if all(each.ok for each in checks) else Blocked.exit_code)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # being told to stop cleans up as Ctrl-C does
    try:
        app()
    except (PlayproofError, OSError) as raised:
        from playproof import terminal

        error = raised if isinstance(raised, PlayproofError) else BadInput("file_error", f"{raised}.")
        terminal.err.print(terminal.plain(error), style="red")
        if "--json" in sys.argv:
            status = next((name for name, code in EXIT_CODES.items() if code == error.exit_code), "failed")
            said: dict[str, Any] = (
                {"reply": error.message, "fileRefs": [], "pending": None} if sys.argv[1] == "design" else {}
            )
            terminal.print_json({"status": status, "errorCode": error.code, "reason": error.message, **said})
        sys.exit(error.exit_code)
