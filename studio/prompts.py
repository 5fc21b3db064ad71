"""Prompts in three parts: a frozen prefix, a shared middle (recipe, design) and a variable end (request, findings)."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import get_args

from jinja2 import Environment, FunctionLoader, StrictUndefined

from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.assets import LayerShape, SoundName
from playproof.contracts.base import Contract
from playproof.contracts.profile import Profile
from playproof.contracts.trace import Message
from playproof.studio.views import in_full

VERSION = "v2"


def compact(value: object) -> str:
    data = (
        value.model_dump()
        if isinstance(value, Profile)
        else value.brief_json()
        if isinstance(value, Contract)
        else value
    )
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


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
_TEMPLATES.filters |= {"json": compact, "fenced": fenced}


@cache
def prefix(role: str) -> Message:
    """The same bytes for every game, so that providers can cache it."""
    # The gates bring Playwright with them, which an actor that serves the composer never needs.
    from playproof.runtime.gates import GATES
    from playproof.runtime.recipe import example, recipe
    from playproof.runtime.reference import api_reference, standard_behaviors

    text = _TEMPLATES.get_template(f"{role}.md").render(
        archetypes=ARCHETYPES,
        behaviors=standard_behaviors().values(),
        api=api_reference(),
        gates=GATES,
        recipe=recipe,
        example=example(),
        example_design=in_full(example().design()),
        sounds=get_args(SoundName),
        layers=get_args(LayerShape),
    )
    return Message(role="system", content=text)


def user_turn(template: str, **values: object) -> Message:
    return Message(role="user", content=_TEMPLATES.get_template(template).render(values))


def conversation(role: str, sections: Mapping[str, object], brief: str, turns: list[Message]) -> list[Message]:
    messages = [prefix(role), user_turn("request.md", brief=brief, **sections)]
    for turn in turns:
        if turn.role == messages[-1].role == "user":  # some chat templates insist that the two sides take turns
            turn = turn.model_copy(update={"content": f"{messages.pop().content}\n\n{turn.content}"})
        messages.append(turn)
    return messages


def transcript(messages: list[Message], tools: Sequence[object] = ()) -> str:
    """A conversation as one text, for a person to read or paste."""
    shown = [*messages, *([user_turn("tools.md", tools=tools)] if tools else [])]
    return "\n\n".join(f"===== {message.role.upper()} =====\n\n{message.content}" for message in shown) + "\n"
