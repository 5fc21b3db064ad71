"""The one interface that every model has."""

import re
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.trace import Message, Reply, Usage

FOLDER = "folder:"
REPLAY = "replay:"
RUN_ID = re.compile(r"run-[0-9a-f]{12}")


class Price(Contract):
    """USD per million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cached: float | None = Field(None, ge=0, allow_inf_nan=False)
    """For input that the provider's cache served. Without it, that costs the same as other input."""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    provider: str = "plain"
    timeout: float = 180
    max_output_tokens: int = 16_000
    stream: bool = False
    concurrency: int = 64
    price: Price | None = None
    others: dict[str, "Endpoint"] = field(default_factory=dict)
    """By model: those that are served elsewhere, or have a price of their own."""
    images: "Endpoint | None" = None
    """Where pictures are made, if not here."""

    def of(self, model: str) -> "Endpoint":
        return self.others.get(model, self)


@dataclass(frozen=True)
class Question:
    key: str
    role: str
    messages: list[Message]
    wants_json: bool = False
    thinks: bool = False
    tools: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Quote:
    """The most that a call can use."""

    input_tokens: int = 0
    output_tokens: int = 0
    input_cost: float | None = None
    """None if the price is unknown."""
    output_rate: float = 0
    """USD a token."""

    def cost(self, output_tokens: int) -> float | None:
        return None if self.input_cost is None else self.input_cost + output_tokens * self.output_rate


class ProviderTrouble(Exception):
    """A time-out, a 429 or a 5xx: worth trying again, and never the game's fault."""

    def __init__(self, message: str, retry_after: float | None = None, wasted: Usage | None = None) -> None:
        super().__init__(message)
        self.retry_after, self.wasted = retry_after, wasted


class OptionRefused(Exception):
    """The server does not take an option that the request can do without. It is not sent again."""


class Model(Protocol):
    def quote(self, question: Question) -> Quote: ...

    async def answer(self, question: Question, output_cap: int) -> Reply: ...
