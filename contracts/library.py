"""Games and their versions, as a home lists them."""

from pydantic import computed_field

from playproof.contracts.base import Contract
from playproof.contracts.build import BuildResult
from playproof.contracts.source import Source
from playproof.contracts.verdict import Proof


def version_url(game_id: str, version: int, part: str) -> str:
    """A path at the service. What it serves never changes."""
    return f"/games/{game_id}/versions/{version}/{part}"


class Version(Contract):
    source: Source
    build: BuildResult
    proof: Proof


class Checked(Contract):
    build: BuildResult | None
    proof: Proof


class _Linked(Contract, extra="ignore"):
    game_id: str
    version: int
    title: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def url(self) -> str:
        return version_url(self.game_id, self.version, "play")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def thumbnail_url(self) -> str:
        return version_url(self.game_id, self.version, "thumbnail")


class VersionInfo(_Linked):
    base_version: int | None
    note: str
    """The brief, or the change that was asked for."""
    run_id: str
    created_at: str


class GameInfo(_Linked):
    """`version` is the current one. Those after it are previews."""

    latest_version: int
    published_version: int | None
    updated_at: str


class Review(Contract):
    version: int
    passed: bool
    reviewer: str
    """"static checks", "model: NAME" or "person: NAME"."""
    objections: list[str]
    created_at: str


class GameHistory(GameInfo):
    versions: list[VersionInfo]
    reviews: list[Review]
    project: str | None = None
    """The designer's project that it was built from."""
    stale: bool = False
    """That project's document has changed since."""

    def base_of(self, version: int) -> int:
        """A first version has nothing before it but itself."""
        return self.versions[version - 1].base_version or version


class FeedItem(_Linked):
    goal: str
    plays: int
    completions: int
    published_at: str
