"""What a notebook shows: a game to play, and a batch's progress."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from importlib import import_module

from playproof.contracts.batch import BatchInfo


def is_here() -> bool:
    return "ipykernel" in sys.modules


@dataclass(frozen=True, repr=False)
class Playable:
    html: str
    """The whole game."""
    caption: str = ""

    def _repr_html_(self) -> str:
        """The sandbox keeps the game's code away from the notebook and its kernel."""
        style = "width: 100%; max-width: 854px; height: 480px; border: 0; border-radius: 8px"
        return (
            f'<iframe title="The game" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'
            f'<p class="tex2jax_ignore mathjax_ignore">{escape(self.caption)}</p>'
        )


def progress_bar() -> Callable[[BatchInfo], None]:
    if not is_here():
        return lambda _: None
    display = import_module("IPython.display")
    handle = display.display(display.HTML(""), display_id=True)

    def show(info: BatchInfo) -> None:
        bar = f'<progress value="{info.done}" max="{info.total}"></progress>'
        if handle:
            handle.update(display.HTML(f"{bar} {info.batch_id}: {info.done:,} of {info.total:,} runs, {info.status}"))

    return show
