"""What a user can ask for. Python, the command line and HTTP all send these."""

from typing import Annotated, Self

from pydantic import Field, JsonValue, model_validator

from playproof.contracts.base import Contract
from playproof.contracts.design import Design
from playproof.contracts.patch import ModifyPatch, VersionNumber
from playproof.contracts.source import Source
from playproof.contracts.verdict import Level

MAX_UPLOADS = 12
MAX_METADATA = 4000
Name = Annotated[str, Field(min_length=1, max_length=100)]


class _Order(Contract):
    max_cost: float | None = Field(None, gt=0, allow_inf_nan=False)
    """This run's budget in USD."""
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    """Yours. It comes back in the result."""

    @model_validator(mode="after")
    def _can_be_stored(self) -> Self:
        try:
            self.model_dump_json()
        except ValueError:
            raise ValueError("it holds text that is not valid UTF-8") from None
        if len(self.model_dump_json(include={"metadata"})) > MAX_METADATA:
            raise ValueError(f"metadata may have {MAX_METADATA:,} characters")
        return self


class _WithPictures(_Order):
    assets: dict[Name, Name] = Field(default_factory=dict, max_length=MAX_UPLOADS)
    """An asset's id, or "player" or "background", and the id of an upload."""


class _NewGame(_WithPictures):
    seed: int | None = Field(None, ge=0, lt=2**32)
    difficulty: Level | None = None


class Create(_NewGame):
    brief: str


class DraftOrder(_NewGame):
    """Stops after the design."""

    brief: str


class Generate(_NewGame):
    draft_id: Name
    """The run that made the design."""
    design: Design | None = None
    """The draft's design with your changes."""


class Modify(_WithPictures):
    """Give a request, `set`, `assets` or a patch."""

    game_id: Name | None = None
    source: Source | None = None
    """In place of a stored game."""
    base_version: VersionNumber | None = None
    """The latest, unless given."""
    request: str | None = None
    module: Name | None = None
    """A behaviour: the request may change its file and nothing else."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """New values in game.json, by JSON pointer or config key."""
    patch: ModifyPatch | None = None


class Extend(_Order):
    game_id: Name | None = None
    source: Source | None = None
    base_version: VersionNumber | None = None
    request: str


class Say(_Order):
    """A turn in a conversation with the designer. While it waits for you, a message is the answer."""

    project: Name
    message: str = ""
    plan: bool | None = None
    """Turns plan mode on or off. In it, nothing changes until you accept a plan."""
    accept: bool = False
    """Accepts the plan that is waiting."""
    build: bool = False
    """In place of a message: build the document."""
    paint: Name | None = None
    """In place of a message: make this art object's picture."""


Order = Create | DraftOrder | Generate | Modify | Extend | Say
