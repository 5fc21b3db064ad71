"""Seeing one run through from the command line."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import typer

from playproof.contracts.errors import BadInput, Blocked

if TYPE_CHECKING:
    from playproof.actors.office import Listener
    from playproof.client import Studio
    from playproof.contracts.run import RunResult

EXIT_CODES = {"succeeded": 0, "refused": BadInput.exit_code, "blocked": Blocked.exit_code}


def run(work: "Callable[[Studio, Listener], RunResult]", as_json: bool, **settings: Any) -> None:
    from playproof import terminal
    from playproof.client import Studio

    with Studio(**settings) as studio:
        with terminal.progress() as listener:
            result = work(studio, listener)
        if as_json:
            terminal.print_json(result.model_dump(mode="json"))
        if not as_json or result.status != "succeeded":
            terminal.show_result(result)
    raise typer.Exit(EXIT_CODES.get(result.status, 1))
