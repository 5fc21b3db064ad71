"""Claims: the brief's concrete demands, in a vocabulary that the gates can test."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from playproof.contracts.base import Contract, Id, Number, Ref

Operand = bool | Number | str | None
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Condition = tuple[Ref, Comparison, Operand]
Change = tuple[Ref, Literal["rises", "falls", "same", "changes"]] | tuple[Ref, Literal["changesBy"], Number | Ref]


class Point(Contract):
    x: Number
    y: Number


class Pointer(Point):
    down: bool = False


class Drag(Point):
    to_x: Number
    to_y: Number


class Step(Contract):
    """One input, then `seconds` of play."""

    hold: Id | list[Id] | None = None
    press: Id | list[Id] | None = None
    tap: Point | Id | None = None
    """A point, or the first entity of a type."""
    drag: Drag | None = None
    pointer: Pointer | None = None
    button: str | None = None
    text: str | None = None
    type: str | None = None
    seconds: Number = Field(0.25, gt=0, le=300)


class Given(Contract):
    """A state injected into a fresh level, applied in the order of these fields."""

    level: int = Field(0, ge=0)
    clear: list[Id] = Field(default_factory=list)
    spawn: list[dict[str, JsonValue]] = Field(default_factory=list)
    set: dict[Ref, JsonValue] = Field(default_factory=dict)
    touch: tuple[Id, Id] | None = None
    """Puts a new entity of the second type on top of the first entity of the first."""


class _Claim(Contract):
    says: str


class ValueClaim(_Claim):
    kind: Literal["value"]
    check: Condition


class PresenceClaim(_Claim):
    kind: Literal["presence"]
    entity: Id | None = None
    emoji: str | None = None
    text: str | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.entity or self.emoji or self.text):
            raise ValueError("a presence claim needs an entity, an emoji or a text")
        return self


class ScenarioClaim(_Claim):
    kind: Literal["scenario"]
    given: Given = Field(default_factory=Given)
    when: list[Step] = Field(default_factory=list, max_length=40)
    then: list[Condition | Change] = Field(min_length=1)


class InvariantClaim(_Claim):
    kind: Literal["invariant"]
    check: Condition


Claim = Annotated[ValueClaim | PresenceClaim | ScenarioClaim | InvariantClaim, Field(discriminator="kind")]
