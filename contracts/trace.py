"""Trace and cost: live events, and the rows of the ledger."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from playproof.contracts.base import Contract

Tier = Literal["stage1", "stage2"]


EventKind = Literal[
    "started",
    "finished",
    "note",
    "warning",
    "failure",
    "asked",
    "answered",
    "gate",
    "stopped",
    "step",
    "step_done",
    "step_failed",
    "build",
]


class Event(Contract):
    run_id: str
    kind: EventKind
    node: str
    name: str = ""
    """The role that was asked or answered, or the gate."""
    message: str = ""
    seconds: float | None = None
    step: str = ""
    parent: str = ""
    """The designer's steps make a tree: a specialist's have the hand-off as their parent."""


class Message(Contract):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    images: list[bytes] = Field(default_factory=list)
    """JPEG screenshots."""
    extras: dict[str, JsonValue] = Field(default_factory=dict)
    """Fields that a tool loop must send back as they came, such as tool_calls and reasoning_content."""


class Usage(Contract):
    """None means that the provider did not report it, which is not zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cost: float | None = None


class Reply(Contract):
    text: str = ""
    truncated: bool = False
    extras: dict[str, JsonValue] = Field(default_factory=dict)
    usage: Usage = Field(default_factory=Usage)


class Call(Contract):
    """One request to a model, with its reply or the provider's error."""

    run_id: str
    key: str
    """The call's place in its run. A resumed run asks for the same key and gets the recorded reply."""
    role: str
    model: str
    tier: Tier
    prompt_version: str
    messages: list[Message]
    reply: Reply | None = None
    error: str | None = None
    wasted: Usage | None = None
    """Set if a call that gave no reply may be billed all the same, as after a time-out."""
    started_at: datetime
    seconds: float = 0

    @property
    def usage(self) -> Usage | None:
        return self.reply.usage if self.reply else self.wasted


class Span(Contract):
    run_id: str
    seq: int
    node: str
    tier: Tier
    ok: bool
    started_at: datetime
    seconds: float
    machine: str | None = None
    """The Ray node whose browser played the game."""


class Trace(Contract):
    spans: list[Span]
    calls: list[Call]
