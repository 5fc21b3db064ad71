"""Prompts in three parts: a frozen prefix, a shared middle (recipe, design) and a variable end (request, findings)."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import get_args

from jinja2 import Environment, FunctionLoader, StrictUndefined

from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.assets import LayerShape, SoundName
from playproof.contracts.base import Contract
from playproof.contracts.design import Design
from playproof.contracts.profile import Profile
from playproof.contracts.trace import Message

VERSION = "v1"


def _json(value: object) -> str:
    if isinstance(value, Design):
        # Defaults are left out, except those that a reader would otherwise have to guess.
        full, value = value.model_dump(mode="json"), value.brief_json()
        settled = {key: full["gameDefinition"][key] for key in ("title", "language", "screen", "tileSize")}
        value["gameDefinition"] = settled | value["gameDefinition"]
        value["gameDefinition"]["rules"]["progress"] = full["gameDefinition"]["rules"]["progress"]
        value |= {"profile": full["profile"], "unmet": full["unmet"]}
    elif isinstance(value, Profile):
        value = value.model_dump()
    return json.dumps(
        value.brief_json() if isinstance(value, Contract) else value, ensure_ascii=False, separators=(",", ":")
    )


def fenced(named: dict[str, str]) -> str:
    """Each file as its path and a fenced block. The fence outgrows any backticks inside."""
    blocks = []
    for path, text in named.items():
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        blocks.append(f"{path}\n{fence}{path.rpartition('.')[2]}\n{text.rstrip()}\n{fence}")
    return "\n\n".join(blocks)


_TEMPLATES = Environment(
    loader=FunctionLoader(lambda name: (files("playproof.contracts") / "prompts" / VERSION / name).read_text("utf-8")),
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.filters |= {"json": _json, "fenced": fenced}


@cache
def prefix(role: str) -> Message:
    """The same bytes for every game, so that providers can cache it."""
    # The gates bring Playwright with them, which an actor that serves the composer never needs.
    from playproof.runtime.gates import GATES
    from playproof.runtime.recipe import example
    from playproof.runtime.reference import api_reference, standard_behaviors

    text = _TEMPLATES.get_template(f"{role}.md").render(
        archetypes=ARCHETYPES,
        behaviors=standard_behaviors().values(),
        api=api_reference(),
        gates=GATES,
        example=example(),
        sounds=get_args(SoundName),
        layers=get_args(LayerShape),
    )
    return Message(role="system", content=text)


def user_turn(template: str, **values: object) -> Message:
    return Message(role="user", content=_TEMPLATES.get_template(template).render(values))


def transcript(messages: list[Message]) -> str:
    """A conversation as one text, for a person to read or paste."""
    return "\n\n".join(f"===== {message.role.upper()} =====\n\n{message.content}" for message in messages) + "\n"
