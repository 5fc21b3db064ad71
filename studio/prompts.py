"""Prompts in three parts: a frozen prefix, a shared middle (recipe, design) and a variable end (request, findings)."""

import json
import re
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import get_args

from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader, StrictUndefined, TemplateError

from playproof import contracts
from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.assets import LayerShape, SoundName
from playproof.contracts.base import Contract
from playproof.contracts.errors import BadInput
from playproof.contracts.profile import Profile
from playproof.contracts.run import PROMPT_VERSION, Prompts
from playproof.contracts.trace import Message
from playproof.runtime.suggest import no_such
from playproof.studio.views import in_full

VERSIONS = Path(contracts.__file__).parent / "prompts"
MAX_TEMPLATE_BYTES = 200_000
IN_USE: ContextVar[Prompts | None] = ContextVar("prompts", default=None)
"""Each run, and each role at work, is a task with prompts of its own."""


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


@lru_cache(maxsize=64)
def _environment(version: str, own: tuple[tuple[str, str], ...]) -> Environment:
    loader = ChoiceLoader([DictLoader(dict(own)), FileSystemLoader(VERSIONS / version)])
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, auto_reload=False)
    templates.filters |= {"json": compact, "fenced": fenced}
    return templates


def _templates(prompts: Prompts | None = None) -> Environment:
    prompts = prompts or IN_USE.get() or Prompts()
    return _environment(prompts.version, tuple(prompts.own.items()))


def versions() -> list[str]:
    return sorted(path.parent.name for path in VERSIONS.glob("*/prefixes.json"))


def load(name: str) -> Prompts:
    """A built-in version, or a folder of templates. These travel with the run, so later edits do not change it."""
    if name in versions():
        return Prompts(version=name)
    folder, built_in, own = Path(name), VERSIONS / PROMPT_VERSION, {}
    known = sorted(path.name for path in built_in.glob("*.md"))
    if not (paths := sorted(path for path in folder.glob("*.md") if path.name != "README.md")):
        choices = f"a version ({', '.join(versions())}), or a folder with changed copies of files from {built_in}"
        raise BadInput("bad_prompts", f'There are no prompts at "{name}". Name {choices}.')
    roles = json.loads((built_in / "prefixes.json").read_bytes())
    try:
        for path in paths:
            if path.name not in known:
                raise BadInput("bad_prompts", f"{folder}: {no_such('prompt', path.name, known)}")
            if path.stat().st_size > MAX_TEMPLATE_BYTES:
                raise BadInput("bad_prompts", f"{path} is over the limit of {MAX_TEMPLATE_BYTES:,} bytes.")
            if (text := path.read_text("utf-8-sig")) != (built_in / path.name).read_text("utf-8"):
                own[path.name] = text
        for path in paths:  # a mistake is found before anything is paid for
            _templates(Prompts(own=own)).get_template(path.name)
            if path.stem in roles:
                _prefix(path.stem, _templates(Prompts(own=own)))
    except (TemplateError, UnicodeDecodeError) as error:
        raise BadInput("bad_prompts", f"{path} is not a usable Jinja template in UTF-8: {error}.") from None
    return Prompts(own=own)


def prefix(role: str) -> Message:
    """The same bytes for every game, so that providers can cache it."""
    return _prefix(role, _templates())


@lru_cache(maxsize=256)
def _prefix(role: str, templates: Environment) -> Message:
    # The gates bring Playwright with them, which an actor that serves the composer never needs.
    from playproof.runtime.gates import GATES
    from playproof.runtime.recipe import example, recipe
    from playproof.runtime.reference import api_reference, standard_behaviors

    text = templates.get_template(f"{role}.md").render(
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
    return Message(role="user", content=_templates().get_template(template).render(values))


def conversation(role: str, sections: Mapping[str, object], brief: str, turns: list[Message]) -> list[Message]:
    return alternating([prefix(role), user_turn("request.md", brief=brief, **sections), *turns])


def alternating(turns: list[Message]) -> list[Message]:
    """Some chat templates insist that the two sides take turns."""
    messages = turns[:1]
    for turn in turns[1:]:
        if turn.role == messages[-1].role == "user":
            turn = turn.model_copy(update={"content": f"{messages.pop().content}\n\n{turn.content}"})
        messages.append(turn)
    return messages


def transcript(messages: list[Message], tools: Sequence[object] = ()) -> str:
    """A conversation as one text, for a person to read or paste."""
    shown = [*messages, *([user_turn("tools.md", tools=tools)] if tools else [])]
    return "\n\n".join(f"===== {message.role.upper()} =====\n\n{message.content}" for message in shown) + "\n"
