"""The game package: build output and nothing else."""

from typing import Literal

from playproof.contracts.base import Contract, Sha256


class PackagedAsset(Contract):
    id: str
    size: int


class GamePackage(Contract):
    schema_version: Literal[1] = 1
    engine_bundle: str
    assets: list[PackagedAsset]
    """The pictures inlined in the bundle."""
    checksum: Sha256
    size: int
