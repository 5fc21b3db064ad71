"""Commands about stored games: their versions, exports and publication."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playproof.options import BaseUrl, Game, GameId, Json, Model, Number

if TYPE_CHECKING:
    from playproof.client import Studio

app = typer.Typer()
Latest = Annotated[int | None, typer.Argument(metavar="[VERSION]", help="The latest, unless given.")]


def perform(work: "Callable[[Studio], Any]", as_json: bool, show: Callable[[Any], object], **settings: Any) -> None:
    """`show` prints the outcome, or gives a sentence to print."""
    from pydantic_core import to_jsonable_python

    from playproof import terminal
    from playproof.client import Studio

    with Studio(**settings) as studio:
        outcome = work(studio)
    if as_json:
        terminal.print_json(to_jsonable_python(outcome))
    elif sentence := show(outcome):
        terminal.out.print(terminal.plain(sentence))


@app.command("list")
def list_games(as_json: Json = False) -> None:
    """List the games in this home."""
    from playproof import terminal

    def show(games: list[Any]) -> str | None:
        rows = [
            {"game": each.game_id, "title": each.title, "current": each.version, "latest": each.latest_version}
            | {"published": each.published_version or ""}
            for each in games
        ]
        if not rows:
            return "There are no games yet: playproof make BRIEF"
        terminal.show_rows(list(rows[0]), rows)
        return None

    perform(lambda studio: studio.games(), as_json, show)


@app.command()
def show(name: Annotated[str, typer.Argument(metavar="GAME|RUN|BATCH")], as_json: Json = False) -> None:
    """Show a game's versions and reviews, or how a run or a batch went."""
    from playproof import terminal

    if name.startswith("run-"):
        perform(lambda studio: studio.result(name), as_json, terminal.show_result)
    elif name.startswith("batch-"):
        from playproof.batch_terminal import show_summary

        perform(lambda studio: studio.batch(name).summary(), as_json, show_summary)
    else:
        perform(lambda studio: studio.game(name), as_json, terminal.show_game)


@app.command()
def diff(
    game: GameId,
    version: Latest = None,
    base: Annotated[int | None, typer.Option(metavar="N", help="The one that it was made from, unless given.")] = None,
    as_json: Json = False,
) -> None:
    """Show what a version changed."""
    from playproof import terminal

    perform(lambda studio: studio.diff(game, version, base), as_json, terminal.show_diff)


@app.command()
def accept(game: GameId, version: Latest = None, as_json: Json = False) -> None:
    """Make a version current: a preview, or an earlier one to go back."""

    def show(now: Any) -> str:
        later = f" A change starts from the latest, so to build on this one pass --base {now.version}."
        return f"Version {now.version} is current.{later * (now.version < now.latest_version)}"

    perform(lambda studio: studio.accept(game, version), as_json, show)


@app.command()
def export(
    game: Game,
    out: Annotated[Path, typer.Option(metavar="DIR|FILE.zip", help="A new folder, or a zip for a game portal.")],
    version: Number = None,
    as_json: Json = False,
) -> None:
    """Write a game as a project that builds with npm alone, or as a zip."""
    how = "" if out.suffix.lower() == ".zip" else " To build it there: npm install && npm run build"
    perform(
        lambda studio: {"path": studio.export(game, out, version)}, as_json, lambda done: f"Wrote {done['path']}.{how}"
    )


@app.command()
def publish(
    game: GameId,
    version: Number = None,
    reviewed_by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who has reviewed its content. Needed with no model.")
    ] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    as_json: Json = False,
) -> None:
    """Review a game for safety, and put it in the feed."""
    perform(
        lambda studio: studio.publish(game, version, reviewed_by=reviewed_by),
        as_json,
        lambda item: f"Version {item.version} of {item.title} is in the feed of `playproof serve`.",
        model=model,
        base_url=base_url,
    )


@app.command()
def unpublish(game: GameId, as_json: Json = False) -> None:
    """Take a game out of the feed."""
    perform(lambda studio: studio.unpublish(game), as_json, lambda _: "It is out of the feed.")


@app.command()
def delete(
    name: Annotated[str, typer.Argument(metavar="GAME|BATCH")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a game with all of its versions, or a batch with its games."""
    is_batch = name.startswith("batch-")
    if not yes:
        typer.confirm(f"Delete {name} with all of its {'games' if is_batch else 'versions'}?", abort=True, err=True)
    perform(
        lambda studio: studio.batch(name).delete() if is_batch else studio.delete(name),
        as_json,
        lambda _: "It is deleted.",
    )
