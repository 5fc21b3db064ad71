"""The document as Markdown, for a reader and for a build."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from playproof.contracts.designer import Binding, DesignObject
from playproof.contracts.errors import BadInput
from playproof.studio.designer import kernels, pictures
from playproof.studio.designer.workspace import NOT_IN_THE_GAME, Workspace, game_hash, kind_of

_PREAMBLE = (
    "Build the game of this design document, following each of its rules. Every named number is a config key, with "
    "that name and value, which the game uses. An object under art/ is an asset with its name as the id."
)
_SHOWN_APART = ("title", "text", "numbers", "picture")


def title_of(objects: list[DesignObject]) -> str | None:
    visions = sorted((each for each in objects if kind_of(each) == "vision"), key=lambda each: each.id != "vision/game")
    return str(visions[0].content["title"]) if visions else None


def _flat(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _bullets(value: Any, depth: int = 0) -> Iterator[str]:
    for key, each in value.items() if isinstance(value, dict) else ((None, each) for each in value):
        label, is_nested = f"{_flat(key)}: " if key else "", bool(each) and isinstance(each, dict | list) and key
        yield f"{'  ' * depth}- {label}{'' if is_nested else _flat(each)}".rstrip()
        yield from _bullets(each, depth + 1) if is_nested else ()


def _body(item: DesignObject, numbers: dict[str, Any]) -> str:
    fields = numbers | {key: value for key, value in item.content.items() if key not in _SHOWN_APART}
    return "\n\n".join(filter(None, [item.content.get("text"), "\n".join(_bullets(fields))]))


def _inert(text: str) -> str:
    """So that no viewer runs or fetches what a model or a user wrote."""
    return re.sub(r"([\\<\[])", r"\\\1", text)


def _image(data: bytes, kind: str) -> str:
    return f"![](data:{kind};base64,{base64.b64encode(data).decode()})"


def _evidence(workspace: Workspace, item: DesignObject) -> list[str]:
    if kind_of(item) == "art":
        return [_image(*picture)] if (picture := pictures.picture_of(workspace, item)) else []
    if "kernel" not in item.content:
        return []
    try:
        found = kernels.simulate(workspace, item.id)
    except BadInput as error:
        return [_inert(f"It cannot be simulated. {error}")]
    figures = ", ".join(f"{name} {value:g}" for name, value in found.figures.items())
    said = [f"In {found.trials:,} trials: {figures}.", *(f"**Problem:** {each}" for each in found.problems)]
    return [*map(_inert, said), _image(found.svg.encode(), "image/svg+xml")]


def markdown(workspace: Workspace, decisions: list[str]) -> str:
    objects = workspace.objects()
    parts = [_inert(f"# {_flat(title_of(objects) or workspace.name)}")]
    for kind, group in groupby(objects, kind_of):
        parts.append(f"## {kind.capitalize()}")
        for item in group:
            parts += map(_inert, [f"### {_flat(item.content['title'])}", _body(item, item.content.get("numbers", {}))])
            parts += _evidence(workspace, item)
    parts += ["## Decisions", _inert("\n".join(_bullets(decisions)))] * bool(decisions)
    return "\n\n".join(filter(None, parts)) + "\n"


def _numbers(objects: list[DesignObject]) -> dict[str, dict[str, Any]]:
    """By object. A name that two of them give different values gets its object's place as a suffix."""
    given = {each.id: each.content.get("numbers", {}) for each in objects}
    uses = Counter(name for name, _ in {pair for numbers in given.values() for pair in numbers.items()})
    return {
        key: {f"{name[:56]}_{at}" if uses[name] > 1 else name: value for name, value in numbers.items()}
        for at, (key, numbers) in enumerate(given.items(), 1)
    }


def for_a_build(workspace: Workspace, objects: list[DesignObject], as_prose: bool) -> tuple[str, Binding]:
    """The brief, and what the game is held to. The composer reads only prose."""
    parts = [each for each in objects if kind_of(each) not in NOT_IN_THE_GAME]
    if not any(each.content.get("text") for each in parts):
        raise BadInput("empty_document", "There is nothing to build yet: describe the game in vision/game first.")
    numbers, title = _numbers(parts), title_of(parts)
    sections = [f"## {each.id}: {each.content['title']}\n\n{_body(each, numbers[each.id])}" for each in parts]
    prose = [each.content.get("text", "") for each in parts if kind_of(each) != "art"]
    binding = Binding(
        project=workspace.name,
        hash=game_hash(objects),
        title=title,
        emoji={
            name: emoji for each in parts if (name := pictures.asset_id(each)) and (emoji := pictures.emoji_of(each))
        },
        numbers={name: value for own in numbers.values() for name, value in own.items()},
    )
    return "\n\n".join(filter(None, prose if as_prose else [_PREAMBLE, *sections])), binding
