"""The data that drives the composer: each recipe's `composer` notes, and vocabulary.json."""

from functools import cache
from pathlib import Path

from pydantic import Field

from playproof.contracts.base import Contract, Number


class Slot(Contract):
    """An asset that can be recast as something that the brief names."""

    entity: str | None = None
    subject: bool = False
    """It is the player."""
    after: list[str] = Field(default_factory=list)
    """Verbs whose object it is."""
    name: dict[str, str] = Field(default_factory=dict)
    """What the recipe's own is called, by language."""


class Dial(Contract):
    """A config value that a brief can set."""

    units: list[str] = Field(default_factory=list)
    counts: str | None = None
    """A slot: the number before its noun sets this."""
    phrases: dict[str, Number] = Field(default_factory=dict)
    levels: int | None = None
    """Setting it keeps only this many levels, since the brief's number is for the whole game."""


class Guide(Contract):
    genre: list[str]
    """Any one of these names the genre."""
    cues: list[str] = Field(default_factory=list)
    """Two of these do."""
    has: list[str] = Field(default_factory=list)
    """Demands that the recipe meets as it is."""
    cast: dict[str, Slot] = Field(default_factory=dict)
    numbers: dict[str, Dial] = Field(default_factory=dict)
    text: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By language: a string of the recipe, and what replaces it. {slot} is a cast name."""


class Vocabulary(Contract):
    filler: list[str]
    """Words that demand nothing, or that every game satisfies."""
    negations: list[str]
    player_markers: list[str]
    numerals: dict[str, int]
    nouns: dict[str, str]
    """Emoji for words that the emoji names miss or get wrong."""
    text: dict[str, dict[str, str]]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate_json((Path(__file__).parent / "vocabulary.json").read_bytes())
