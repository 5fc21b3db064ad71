"""The source project: game.json and the game's own files."""

import hashlib
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from playproof.contracts.assets import AssetSpec, ImagePath
from playproof.contracts.base import Contract, Id, Number, digest
from playproof.contracts.claims import Claim
from playproof.contracts.definition import Definition
from playproof.contracts.profile import Profile

MAX_FILES = 200
MAX_BYTES = 2_000_000
GAME_JSON = "game.json"
MAIN_JS = "src/main.js"
SOURCE_PATH = r"^src/([A-Za-z0-9_-]{1,64}/){0,8}[A-Za-z0-9_-]{1,64}\.js$"


class Tunable(Contract):
    value: Number
    min: Number
    max: Number
    harder: Literal["higher", "lower"] | None = None
    fixed: bool = False
    """The brief gave this value, so nothing may move it."""

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        if not self.min <= self.value <= self.max:
            raise ValueError(f"value {self.value} is outside its range, {self.min} to {self.max}")
        return self


class Game(Contract):
    """game.json."""

    schema_version: Literal[1]
    profile: Profile
    game_definition: Definition
    assets: dict[Id, AssetSpec] = Field(default_factory=dict)
    config: dict[Id, Tunable] = Field(default_factory=dict)
    claims: list[Claim] = Field(default_factory=list)

    def image_files(self) -> dict[str, str]:
        """The path of each asset that is a file, by the asset's id."""
        return {name: path for name, spec in self.assets.items() if (path := getattr(spec, "file", None))}


class Source(Contract):
    game: Game
    files: dict[Annotated[str, Field(pattern=SOURCE_PATH)], str] = Field(default_factory=dict)
    """Every module but src/main.js, which follows from the definition."""
    media: dict[ImagePath, bytes] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if MAIN_JS in self.files:
            raise ValueError(f"{MAIN_JS} is generated; put logic in src/behaviors/")
        size = len(self.game.model_dump_json(exclude_defaults=True)) + sum(len(t.encode()) for t in self.files.values())
        if len(self.files) + len(self.media) > MAX_FILES or size + sum(map(len, self.media.values())) > MAX_BYTES:
            raise ValueError(f"a source may hold at most {MAX_FILES} files and {MAX_BYTES // 10**6} MB")
        return self

    @property
    def hash(self) -> str:
        media = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in self.media.items())
        return digest([self.game.brief_json(), sorted(self.files.items()), media])
