"""Arguments and options that several commands take."""

import json
from pathlib import Path
from typing import Annotated

import typer

from playproof.contracts.errors import BadInput

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Project = Annotated[Path, typer.Argument(metavar="DIR", help="A game's source project.")]
Game = Annotated[str, typer.Argument(metavar="DIR|GAME", help="A source project, or a game's id.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible endpoint. Its key is PLAYPROOF_API_KEY.")]
Model = Annotated[str | None, typer.Option(help="A model's name, folder:DIR, replay:RUN or composer.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, as `list` shows it.")]
Number = Annotated[int | None, typer.Option("--version", metavar="N", help="The current one, unless given.")]
Base = Annotated[int | None, typer.Option(metavar="N", help="The version to start from. The latest, unless given.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="A new or empty folder for the project.")]
Assets = Annotated[list[str] | None, typer.Option(metavar="ID=FILE", help="Your own picture, such as player=me.jpg.")]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", help="The run's budget. Default: 1.")]
StrongModel = Annotated[str | None, typer.Option(help="Takes over after five failed attempts.")]
RayAddress = Annotated[
    str | None, typer.Option(metavar="auto|HOST:PORT", help="A Ray cluster that this machine is in.")
]


def pairs(given: list[str] | None, error: BadInput) -> dict[str, str]:
    found = dict(each.partition("=")[::2] for each in given or [])
    if len(found) < len(given or []) or not all([*found, *found.values()]):
        raise error
    return found


def json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text
