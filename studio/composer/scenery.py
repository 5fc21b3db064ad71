"""Backdrops from a theme, and levels from a seed."""

from random import Random
from typing import Any

from playproof.studio.composer.guide import Guide, Stitch, Theme, themes
from playproof.studio.composer.reading import Reading

_LIGHTS = {"stars": "#ffffff", "clouds": "#ffffff", "bubbles": "#ffffff", "grid": "#ffffff", "sun": "#fff1c1"}


def _mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _backdrop(theme: Theme, view: str | None, index: int, grounded: bool) -> dict[str, Any]:
    sky = theme.skies[index % len(theme.skies)]
    shapes = [*(theme.side if view == "side" else theme.flat), *(["ground"] if grounded else [])]
    # Distant land fades into the sky, which keeps the game in front of it clear.
    shares = {shape: 0.95 if shape == "ground" else 0.12 + 0.16 * depth for depth, shape in enumerate(shapes)}
    layers = [
        {"shape": shape, "color": _LIGHTS.get(shape) or _mix(sky[-1], theme.land, shares[shape])} for shape in shapes
    ]
    return {"kind": "scene", "sky": sky, "layers": layers, "palette": theme.palette.model_dump()}


def choose_theme(reading: Reading, guide: Guide, dice: Random) -> Theme | None:
    if not guide.view:
        return None
    found = [(span.start, name) for name, theme in themes().items() for span in reading.find(theme.words)]
    # In "space invaders in the snow", space is only part of the genre's name.
    named = [(reading.words[start].used, start, name) for start, name in found]
    theme = themes()[min(named)[-1] if named else dice.choice(guide.themes or list(themes()))]
    reading.use(*reading.find(theme.words))
    return theme


def dress(game: dict[str, Any], theme: Theme, guide: Guide) -> None:
    for name in guide.terrain:
        game["assets"][name]["palette"] |= theme.terrain
    backdrops = [name for name, asset in game["assets"].items() if asset["kind"] == "scene"]
    for index, name in enumerate(backdrops):
        grounded = any(layer["shape"] == "ground" for layer in game["assets"][name]["layers"])
        game["assets"][name] = _backdrop(theme, guide.view, index, grounded)


def stitched(stitch: Stitch, level: int, levels: int, dice: Random) -> list[str]:
    """Later levels are longer, and draw on harder pieces."""
    count = stitch.length + level
    known = stitch.pieces[: max(count, len(stitch.pieces) * (level + 2) // (levels + 1))]
    pieces = [stitch.first, *(dice.sample(known, len(known)) * count)[:count], stitch.last]
    return ["".join(rows) for rows in zip(*pieces, strict=True)]
