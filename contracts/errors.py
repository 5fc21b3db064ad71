"""The ways a request can stop, each with a code and one sentence for the user."""

from typing import ClassVar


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


class Blocked(PlayproofError):
    """Something outside the game is missing or down. No attempt is spent, and the run can be resumed."""

    exit_code = 3


class OverBudget(PlayproofError):
    """The next model call could take the run past its budget."""
