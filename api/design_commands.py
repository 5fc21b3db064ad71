"""Commands for the designer: the conversation, and all that can be done to a project without one."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playproof.contracts.errors import BadInput
from playproof.game_commands import perform
from playproof.options import BaseUrl, Json, MaxCost, Model, json_or_text, pairs
from playproof.running import run

if TYPE_CHECKING:
    from playproof.client import Studio
    from playproof.contracts.designer import DesignObject, Project

app = typer.Typer()
project = typer.Typer(help="Read, edit, simulate, build and export the designer's projects.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="PROJECT")]
ObjectId = Annotated[str, typer.Argument(metavar="KIND/NAME", help="Such as mechanics/jump.")]
Fields = Annotated[list[str] | None, typer.Argument(metavar="FIELD=VALUE...", help="Such as numbers.lives=3.")]


@app.command()
def design(
    name: Annotated[str, typer.Option("--project", metavar="NAME", help="A new name starts a project.")],
    message: Annotated[str, typer.Argument(help="An idea, a request, or the answer that it is waiting for.")] = "",
    plan: Annotated[bool | None, typer.Option(help="In plan mode, nothing changes until you accept a plan.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Accept the plan that is waiting.")] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Talk a game's design through. It grows a document, tests its numbers and builds it."""
    run(
        lambda studio, listener: studio.design(message, project=name, plan=plan, accept=accept, on_event=listener),
        as_json,
        model=model,
        base_url=base_url,
        max_cost=max_cost,
    )


def _patch(given: list[str] | None) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    for path, text in pairs(given, BadInput("bad_request", "Give each field as FIELD=VALUE, once.")).items():
        (*parents, last), place = path.split("."), patch
        for key in parents:
            if not isinstance(place := place.setdefault(key, {}), dict):
                raise BadInput("bad_request", f"{key} is given a value, and fields too.")
        place[last] = text if path in ("title", "text") else json_or_text(text)
    return patch


@project.command("list")
def list_projects(as_json: Json = False) -> None:
    """List the projects."""
    from playproof import terminal

    def show(found: list[Any]) -> str | None:
        if not found:
            return 'There are no projects yet: playproof design "your idea" --project NAME'
        terminal.show_rows(["name", "title", "label"], list(map(dict, found)))
        return None

    perform(lambda studio: studio.projects(), as_json, show)


def _show(found: "Project") -> None:
    from playproof import terminal

    terminal.out.print(terminal.plain(f"{found.title} {f'[{found.label}]' * bool(found.label)}"), style="bold")
    lines = [f"{each.id}: {each.content['title']}" for each in found.objects]
    lines += [*found.unreadable.values(), *(f"{'Stale: ' * each.stale}{each.report}" for each in found.builds[:1])]
    for kind, used in (("reported", found.usage.reported), ("estimated", found.usage.estimated)):
        lines += [f"Tokens, {kind}: {used.input:,} in and {used.output:,} out, in {used.calls} calls."] * bool(
            used.calls
        )
    terminal.show_lines("\n".join(map(terminal.plain, lines)))
    if found.pending:
        terminal.show_pending(found.pending)


@project.command()
def show(
    name: Name, item: Annotated[str | None, typer.Argument(metavar="[KIND/NAME]")] = None, as_json: Json = False
) -> None:
    """Show a project, or one of its objects."""
    if item:
        perform(lambda studio: studio.project(name).read(item), True, str)
    else:
        perform(lambda studio: studio.project(name).info(), as_json, _show)


@project.command("set")
def set_fields(name: Name, item: ObjectId, fields: Fields = None, as_json: Json = False) -> None:
    """Create an object, or change some of its fields. null removes one."""

    def write(studio: "Studio") -> "DesignObject":
        revision = None
        with suppress(BadInput):  # it is new, or the write will say what is wrong
            revision = studio.project(name).read(item).revision
        return studio.project(name).write(item, _patch(fields), revision)

    perform(write, as_json, lambda written: f"{written.id} is at revision {written.revision}.")


@project.command()
def remove(name: Name, item: ObjectId, as_json: Json = False) -> None:
    """Remove an object."""
    perform(
        lambda studio: (own := studio.project(name)).remove(item, own.read(item).revision),
        as_json,
        lambda _: "It is removed.",
    )


@project.command()
def simulate(name: Name, item: ObjectId, what_if: Fields = None, as_json: Json = False) -> None:
    """Run a balance object. Any fields change its params for this run alone."""
    from playproof import terminal

    perform(lambda studio: studio.project(name).simulate(item, _patch(what_if)), as_json, terminal.show_simulation)


@project.command()
def paint(name: Name, item: ObjectId, as_json: Json = False) -> None:
    """Make an art object's picture: with image_model, or else from the built-in sprites."""
    run(lambda studio, listener: studio.project(name).paint(item, on_event=listener), as_json)


@project.command()
def build(name: Name, model: Model = None, base_url: BaseUrl = None, as_json: Json = False) -> None:
    """Build the document into a game."""
    run(lambda studio, listener: studio.project(name).build(on_event=listener), as_json, model=model, base_url=base_url)


@project.command()
def export(
    name: Name, out: Annotated[Path, typer.Option(metavar="FILE.md", help="A new file.")], as_json: Json = False
) -> None:
    """Write the document as Markdown, with its charts and pictures."""

    def write(studio: "Studio") -> dict[str, Path]:
        text = studio.project(name).markdown()
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
        return {"path": out}

    perform(write, as_json, lambda _: f"Wrote {out}.")


@project.command()
def label(
    name: Name, label: Annotated[str, typer.Argument(help="Such as idea or shelved.")], as_json: Json = False
) -> None:
    """Set a project's status."""
    perform(lambda studio: studio.project(name).label(label), as_json, _show)


@project.command()
def delete(
    name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False, as_json: Json = False
) -> None:
    """Delete a project's document and conversation. Its games stay."""
    if not yes:
        typer.confirm(f"Delete {name}, with its document and its conversation?", abort=True, err=True)
    perform(lambda studio: studio.project(name).delete(), as_json, lambda _: "It is deleted.")
