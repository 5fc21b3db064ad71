"""How a source and a version are kept in a home."""

from typing import Literal

from playproof.contracts.base import Contract, Sha256
from playproof.contracts.source import Source


class StoredSource(Contract):
    """Unique by game and hash. An orphan is a source whose build failed."""

    game_id: str
    source_hash: Sha256
    status: Literal["draft", "built", "orphan", "published"]
    source: Source
