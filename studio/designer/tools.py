"""The designer's tools, as the model sees them."""

import json
from contextlib import suppress
from typing import Annotated, Any

import pyjson5
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from playproof.contracts.designer import Pending, ToolCall
from playproof.contracts.errors import BadInput
from playproof.studio.tools import by_name


def _unquoted(value: object) -> object:
    """Some servers give every argument as a string."""
    with suppress(pyjson5.Json5Exception):
        return pyjson5.decode(value) if isinstance(value, str) and value.lstrip()[:1] in ("[", "{") else value
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value := _unquoted(value), str) else value


_Texts = Annotated[list[str], BeforeValidator(_listed)]
_Object = Annotated[dict[str, Any], BeforeValidator(_unquoted)]


class Delegate(BaseModel):
    """Hand work to a specialist. It sees the document and this task, and not the conversation."""

    capability: str
    task: str = Field(min_length=1)


class Read(BaseModel):
    """Show objects, by id."""

    ids: _Texts = Field(min_length=1, max_length=30)


class Write(BaseModel):
    """Create an object, or patch one that you have read. Give only what changes; null removes a field."""

    id: str
    patch: _Object


class Remove(BaseModel):
    """Remove an object that you have read."""

    id: str


class Simulate(BaseModel):
    """Run a balance object. `what_if` is a patch to its params for this run only."""

    id: str
    what_if: _Object = Field(default_factory=dict)


class Recall(BaseModel):
    """Search the whole stored conversation for words."""

    words: str = Field(min_length=1)


class AskUser(BaseModel):
    """Ask one clarifying question, and wait for the answer."""

    question: str = Field(min_length=1)


class Decide(BaseModel):
    """Put a choice to the user, and wait. Each option says its consequence; the one that you advise is first."""

    question: str = Field(min_length=1)
    options: _Texts = Field(min_length=2, max_length=6)


class ProposePlan(BaseModel):
    """Show a plan, and wait for the user to accept it or say what to change."""

    goal: str = Field(min_length=1)
    steps: _Texts = Field(min_length=1, max_length=20)


class BuildGame(BaseModel):
    """Build the document into a game and have bots play it. Only when the user asks."""


class Paint(BaseModel):
    """Make the picture for an art object. Only when the user asks."""

    id: str


FOR_SPECIALISTS = by_name(Read, Write, Remove, Simulate)
ALL = by_name(Delegate, *FOR_SPECIALISTS.values(), Recall, AskUser, Decide, ProposePlan, BuildGame, Paint)
CHANGING = (Write, Remove, BuildGame, Paint)


def arguments_of(call: ToolCall) -> dict[str, Any]:
    try:
        # NaN and half a surrogate pair cannot be stored.
        given = json.loads(call.arguments or "{}", strict=False)
        json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise BadInput("bad_call", f"The arguments are not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise BadInput("bad_call", "The arguments are not a JSON object.")
    return given


def is_well_formed(call: ToolCall) -> bool:
    with suppress(BadInput):
        return arguments_of(call) is not None and call.id != "None"
    return False


def parsed(call: ToolCall) -> BaseModel:
    try:
        return ALL[call.name].model_validate(arguments_of(call))
    except ValidationError as error:
        raise BadInput.of(error.errors()) from None


def pause_of(call: ToolCall) -> Pending | None:
    with suppress(BadInput):
        match parsed(call) if call.name in ("ask_user", "decide", "propose_plan") else None:
            case AskUser(question=text):
                return Pending(kind="question", text=text)
            case Decide(question=text, options=options):
                return Pending(kind="decision", text=text, options=options)
            case ProposePlan(goal=text, steps=options):
                return Pending(kind="plan", text=text, options=options)
    return None


def about(call: ToolCall) -> str:
    """A step in a line."""
    with suppress(BadInput):
        given = [value for name, value in arguments_of(call).items() if name not in ("patch", "options", "steps")]
        return ": ".join(each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in given)[
            :400
        ]
    return ""
