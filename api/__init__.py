"""Playproof: one sentence in; a browser game, its source project and a recorded win out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playproof.batch import Batch
    from playproof.client import Studio
    from playproof.contracts.errors import BadInput, Blocked, PlayproofError
    from playproof.contracts.run import RunResult
    from playproof.contracts.trace import Event
    from playproof.contracts.verdict import Verdict

__all__ = ["BadInput", "Batch", "Blocked", "Event", "PlayproofError", "RunResult", "Studio", "Verdict"]
_MODULES = {
    "Studio": "client",
    "Batch": "batch",
    "RunResult": "contracts.run",
    "Event": "contracts.trace",
    "Verdict": "contracts.verdict",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `playproof --help` imports almost nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'playproof' has no attribute {name!r}")
    return getattr(import_module(f"playproof.{_MODULES.get(name, 'contracts.errors')}"), name)
