"""The data that drives the composer: each recipe's `composer` notes, vocabulary.json and themes.json."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue, TypeAdapter

from playproof.contracts.assets import Palette
from playproof.contracts.base import Contract, Number


class Slot(Contract):
    """An asset that can be recast as something that the brief names."""

    entity: str | None = None
    subject: bool = False
    """It is the player."""
    after: list[str] = Field(default_factory=list)
    """Verbs whose object it is."""
    before: list[str] = Field(default_factory=list)
    """Verbs whose subject it is."""
    name: dict[str, str] = Field(default_factory=dict)
    """What the recipe's own is called, by language."""


class Dial(Contract):
    """A config value that a brief can set."""

    units: list[str] = Field(default_factory=list)
    larger_units: dict[str, Number] = Field(default_factory=dict)
    counts: str | None = None
    """A slot: the number before its noun sets this."""
    phrases: dict[str, Number] = Field(default_factory=dict)
    levels: int | None = None
    """Setting it keeps only this many levels, since the brief's number is for the whole game."""


class Option(Contract):
    """A change that a brief can ask for by a word, or by giving one of its numbers."""

    words: list[str] = Field(default_factory=list)
    says: dict[str, str] = Field(default_factory=dict)
    """By language: a sentence for the title card."""
    edits: dict[str, JsonValue]
    """JSON pointer → value. The string "PLAYER" stands for the player's entity type."""
    cast: dict[str, Slot] = Field(default_factory=dict)
    numbers: dict[str, Dial] = Field(default_factory=dict)


class Stitch(Contract):
    """Pieces of map, all of one height, that can follow each other in any order."""

    first: list[str]
    pieces: list[list[str]]
    """From easy to hard."""
    last: list[str]
    length: int
    """Pieces in the first level. Each later one has one more."""


class Guide(Contract):
    genre: list[str]
    """Any one of these names the genre."""
    kin: list[str] = Field(default_factory=list)
    """Games that it is only close to. These select it too, but are reported as unmet."""
    cues: list[str] = Field(default_factory=list)
    """Two of these do, or more in a longer brief."""
    hints: list[str] = Field(default_factory=list)
    """One of these does, in a short brief that fits nothing else."""
    has: list[str] = Field(default_factory=list)
    """Demands that the recipe meets as it is."""
    cast: dict[str, Slot] = Field(default_factory=dict)
    numbers: dict[str, Dial] = Field(default_factory=dict)
    options: dict[str, Option] = Field(default_factory=dict)
    addons: list[str] = Field(default_factory=list)
    """The vocabulary's options that suit this recipe."""
    view: Literal["side", "flat"] | None = None
    """Whether a theme's backdrop may have a horizon. None keeps the recipe's own backdrops."""
    themes: list[str] = Field(default_factory=list)
    """For a brief that names none. Empty is all."""
    level_words: list[str] = Field(default_factory=list)
    terrain: list[str] = Field(default_factory=list)
    stitch: Stitch | None = None
    text: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By language: a string of the recipe, and what replaces it. {slot} is a cast name."""


class Theme(Contract):
    words: list[str]
    skies: list[list[str]]
    land: str
    terrain: dict[str, str]
    side: list[str]
    flat: list[str]
    palette: Palette


class Vocabulary(Contract):
    filler: list[str]
    """Words that demand nothing, or that every game satisfies."""
    negations: list[str]
    player_markers: list[str]
    numerals: dict[str, int]
    nouns: dict[str, str]
    """Emoji for words that the emoji names miss or get wrong."""
    sets: dict[str, list[str]]
    """Words for a whole set of things, by the set's emoji."""
    control_words: dict[str, list[str]]
    """Demands that a control of these kinds meets."""
    level_words: list[str]
    other_genres: list[str]
    """Kinds of game that no recipe is."""
    loose_genres: list[str]
    """Such as "roguelike", which may also describe a recipe that is named beside it."""
    addons: dict[str, Option]
    text: dict[str, dict[str, str]]


@cache
def themes() -> dict[str, Theme]:
    return TypeAdapter(dict[str, Theme]).validate_json((Path(__file__).parent / "themes.json").read_bytes())


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate_json((Path(__file__).parent / "vocabulary.json").read_bytes())
