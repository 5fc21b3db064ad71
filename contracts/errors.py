"""The ways a request can stop, each with a code and one sentence for the user."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self


class PlayproofError(Exception):
    exit_code: ClassVar[int] = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class BadInput(PlayproofError):
    """The request is wrong or is refused; sending it again will not help."""

    exit_code = 2

    @classmethod
    def of(cls, problems: Sequence[Mapping[str, Any]]) -> Self:
        """From pydantic's errors."""
        place = [str(part) for part in problems[0]["loc"] if part != "body"]
        cause = problems[0]["msg"].removeprefix("Value error, ")
        return cls(
            "bad_request", f"{'.'.join(place)[:200] or 'The request'} is wrong: {cause[0].lower()}{cause[1:300]}."
        )


class Blocked(PlayproofError):
    """Something outside the game is missing or down. No attempt is spent, and the run can be resumed."""

    exit_code = 3


class OverBudget(PlayproofError):
    """The next model call could take the run past its budget."""
