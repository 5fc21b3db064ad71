"""Asset specs: six kinds, each a description that the runtime turns into a picture or a sound."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from playproof.contracts.base import Color, Contract, Number

AssetKind = Literal["sprite", "character", "effect", "scene", "ui", "music"]
SoundName = Literal["coin", "hit", "jump", "shoot", "explode", "click", "powerup", "wrong", "win", "lose"]
LayerShape = Literal[
    "stars", "clouds", "sun", "mountains", "hills", "city", "trees", "waves", "bubbles", "grid", "ground"
]
IMAGE_PATH = r"^assets/[A-Za-z0-9_-]{1,64}\.(png|jpg|jpeg|webp|svg)$"
ImagePath = Annotated[str, Field(pattern=IMAGE_PATH)]
_NOTE = r"([A-G][#b]?[1-7]|[-.])"
Notes = Annotated[str, Field(pattern=rf"^{_NOTE}( +{_NOTE})*$", max_length=2000)]


class ImageFile(Contract):
    suffix: Literal["webp", "svg"]
    data: bytes


class Picture(Contract):
    """An image file, else a grid of pixels, else an emoji. With none, it is drawn as a disc of its colour."""

    kind: Literal["sprite", "character", "ui"]
    file: ImagePath | None = None
    emoji: str | None = Field(None, max_length=32)
    pixels: list[Annotated[str, Field(min_length=1, max_length=64)]] | None = Field(None, min_length=1, max_length=64)
    palette: dict[str, Color] = Field(default_factory=dict)
    """A colour for each character of `pixels`; "." and " " are clear."""
    color: Color = "#f4b942"

    @model_validator(mode="after")
    def _pixels_have_colors(self) -> Self:
        if missing := set("".join(self.pixels or [])) - {".", " ", *self.palette}:
            raise ValueError(f"palette has no colour for {', '.join(sorted(missing))}")
        return self


class Effect(Contract):
    kind: Literal["effect"]
    sound: SoundName
    color: Color = "#ffd166"


class Layer(Contract):
    shape: LayerShape
    color: Color


class Palette(Contract):
    """What a game draws with, so that it suits its backdrop."""

    surface: Color = "#141a38"
    cell: Color = "#2a3563"
    ink: Color = "#ffffff"
    accents: list[Color] = Field(["#ff6b6b", "#ffd166", "#4cd4a0", "#54b8ff", "#b28dff", "#ff9f5a"], min_length=6)


class Backdrop(Contract):
    kind: Literal["scene"]
    file: ImagePath | None = None
    """An image, between the sky and the layers."""
    palette: Palette = Field(default_factory=Palette)
    sky: list[Color] = Field(min_length=1, max_length=4)
    layers: list[Layer] = Field(default_factory=list, max_length=8)


class Music(Contract):
    """A loop of eighth notes such as "C4 E4 G4 - .", where "-" holds and "." rests."""

    kind: Literal["music"]
    tempo: Number = Field(110, ge=40, le=240)
    melody: Notes
    bass: Notes | None = None


AssetSpec = Annotated[Picture | Effect | Backdrop | Music, Field(discriminator="kind")]
