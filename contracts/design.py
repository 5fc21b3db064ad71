"""The design document, and the parts that the three roles after it return."""

from pydantic import Field

from playproof.contracts.assets import AssetKind, AssetSpec, ImagePath
from playproof.contracts.base import Contract, Id, Number
from playproof.contracts.claims import Claim
from playproof.contracts.definition import Blueprint, Scene
from playproof.contracts.profile import Profile
from playproof.contracts.source import Tunable


class AssetBrief(Contract):
    kind: AssetKind
    about: str


class Design(Contract):
    profile: Profile
    mechanics: list[str] = Field(min_length=1)
    level_format: str
    game_definition: Blueprint
    config: dict[Id, Tunable] = Field(default_factory=dict)
    assets: dict[Id, AssetBrief] = Field(default_factory=dict)
    claims: list[Claim] = Field(min_length=1)
    unmet: list[str] = Field(default_factory=list)
    extends: bool = False
    """It was written as changes to its archetype's recipe."""
    keeps_levels: bool = False
    """The recipe's levels serve as they are."""


class Levels(Contract):
    config: dict[Id, Number] = Field(default_factory=dict)
    scenes: list[Scene] = Field(min_length=1, max_length=50)


class Assets(Contract):
    assets: dict[Id, AssetSpec]


class Art(Assets):
    """The specs, with the files of those that a user or an images endpoint supplied."""

    media: dict[ImagePath, bytes] = Field(default_factory=dict)
    warnings: list[str] = Field(default_factory=list)
