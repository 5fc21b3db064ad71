"""The build's request and result."""

from typing import Literal

from playproof.contracts.base import Contract, Sha256
from playproof.contracts.package import GamePackage
from playproof.contracts.source import Source

MAX_BUNDLE_BYTES = 1_500_000
MAX_GZIP_BYTES = 350_000
Adapter = Literal["littlejs"]


class BuildRequest(Contract):
    source: Source
    adapter: Adapter = "littlejs"


class BuildSummary(Contract):
    source_hash: Sha256
    build_input_hash: Sha256
    checksum: Sha256
    bundle_size: int
    gzip_size: int
    log: list[str]


class BuildResult(Contract):
    summary: BuildSummary
    package: GamePackage
    html: str
    source_map: str
