"""The one interface that every model has."""

from dataclasses import dataclass, field
from typing import Protocol

from playproof.contracts.trace import Message, Reply

FOLDER = "folder:"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 180
    max_output_tokens: int = 16_000
    images: "Endpoint | None" = None
    """Where pictures are made, if not here."""


@dataclass(frozen=True)
class Question:
    key: str
    messages: list[Message]
    wants_json: bool


class ProviderTrouble(Exception):
    """A time-out, a 429 or a 5xx: worth trying again, and never the game's fault."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Model(Protocol):
    async def answer(self, question: Question) -> Reply: ...

    def most_it_can_cost(self, question: Question) -> tuple[int, float | None]:
        """In tokens, and in USD if the price is known."""
