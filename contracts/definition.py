"""The game's domain model: entities, behaviours, controls, rules and scenes. It names no engine."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from playproof.contracts.base import Color, Contract, Id, Number, Ref
from playproof.contracts.claims import Condition, Given

Amount = Number | Ref
KeyCode = Annotated[
    str,
    Field(
        pattern=r"^(Key[A-Z]|Digit\d|Numpad\d|Arrow(Left|Right|Up|Down)|(Shift|Control)(Left|Right)|Bracket(Left|Right)"
        r"|Space|Enter|Tab|Escape|Backspace|Delete|Comma|Period|Slash|Semicolon|Quote|Minus|Equal)$"
    ),
]


class Transform(Contract):
    x: Amount
    y: Amount
    z: Amount = 0


class Render(Contract):
    asset: str | None = None
    """An asset id or an emoji. Without one, the shape is drawn."""
    shape: Literal["box", "circle", "none"] = "box"
    color: Color = "#8ecae6"
    layer: int = 0
    ease: bool = False
    """The picture glides to the entity's position, for pieces that jump between cells."""


class Collider(Contract):
    shape: Literal["box", "circle"] = "box"
    scale: Number = Field(1, gt=0)
    solid: bool = False
    one_way: bool = False


class Body(Contract):
    gravity: Amount = 0
    drag: Amount = 0
    bounce: Amount = 0
    edges: Literal["none", "stop", "bounce", "wrap", "remove"] = "none"


class EntityType(Contract):
    width: Amount = 40
    height: Amount = 40
    transform: Transform | None = None
    """If present, one is placed here when a level starts."""
    render: Render = Field(default_factory=Render)
    collider: Collider = Field(default_factory=Collider)
    body: Body | None = None
    data: dict[str, JsonValue] = Field(default_factory=dict)


class Behavior(Contract):
    """The standard behaviour named by `use`, or else the game's own src/behaviors/ID.js."""

    id: Id
    use: Id | None = None
    params: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"src/behaviors/{self.id}.js"


class Control(Contract):
    kind: Literal["key", "tap", "drag", "pointer", "button", "text", "type"]
    label: str
    keys: list[KeyCode] = Field(default_factory=list)
    seat: Literal[1, 2] = 1

    @model_validator(mode="after")
    def _keys_match_kind(self) -> Self:
        if bool(self.keys) != (self.kind == "key"):
            raise ValueError('a control of kind "key" needs keys, and no other kind takes them')
        return self


class Readout(Contract):
    label: str
    value: Ref
    of: Amount | None = None
    icon: str | None = None
    """An emoji. For lives, it is repeated."""


class Rules(Contract):
    goal: str
    progress: Ref = "$state.score"
    win: Condition | Literal["code"] | None = None
    lose: Condition | Literal["code"] | None = None
    endings: dict[Id, str] = Field(default_factory=dict)
    milestone: Condition | None = None
    """For an endless or long game: what a bot must reach from the start."""
    endgame: Given | None = None
    """For a long game: the state from which a bot must win."""


class Scene(Contract):
    name: str = ""
    backdrop: Id | None = None
    music: Id | None = None
    map: list[Annotated[str, Field(max_length=400)]] = Field(default_factory=list, max_length=400)
    data: dict[str, JsonValue] = Field(default_factory=dict)


class Screen(Contract):
    width: int = Field(800, ge=320, le=1280)
    height: int = Field(600, ge=240, le=1280)


class Blueprint(Contract):
    """The part of a definition that is designed before any level exists."""

    title: str = Field(min_length=1, max_length=120)
    language: str = Field("en", pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$")
    how_to_play: str = Field("", max_length=1000)
    screen: Screen = Field(default_factory=Screen)
    player: Id | None = None
    state: dict[str, JsonValue] = Field(default_factory=dict)
    carry: list[str] = ["score", "lives"]  # noqa: RUF012 (pydantic copies it)
    """The keys of the state that pass from one level to the next."""
    entities: dict[Id, EntityType] = Field(default_factory=dict)
    tile_size: Number = Field(40, ge=4)
    legend: dict[Annotated[str, Field(min_length=1, max_length=1)], Id | list[Id]] = Field(default_factory=dict)
    behaviors: list[Behavior] = Field(min_length=1)
    controls: dict[Id, Control] = Field(min_length=1)
    hud: list[Readout] = Field(default_factory=list, max_length=8)
    rules: Rules

    @model_validator(mode="after")
    def _behavior_ids_differ(self) -> Self:
        if len({behavior.id for behavior in self.behaviors}) < len(self.behaviors):
            raise ValueError("two behaviors have the same id")
        return self


class Definition(Blueprint):
    scenes: list[Scene] = Field(min_length=1, max_length=50)
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field([1], min_length=1, max_length=32)
    """Levels are laid out from one of these, and the gates prove each."""

    def blueprint(self) -> Blueprint:
        return Blueprint.model_validate(self.model_dump(exclude={"scenes", "seeds"}))
