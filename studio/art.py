"""Where pictures come from when they are not built in: the user's files, then an images endpoint."""

import asyncio
import base64
import re
from collections.abc import Iterable, Mapping

from playproof.contracts.assets import Backdrop, ImageFile, Picture
from playproof.contracts.design import Art, Assets, Design
from playproof.contracts.errors import BadInput
from playproof.runtime.images import BACKDROP, SPRITE, fitted
from playproof.runtime.suggest import no_such
from playproof.studio.models.line import Line

MOST_PAINTED_SPRITES = 8
_STYLES = {
    "sprite": "A single game sprite, centred, facing left, flat colours, on a transparent background, no text",
    "scene": "A calm, low-contrast backdrop for a 2D game, with no characters and no text",
}


def targets(name: str, design: Design) -> list[str]:
    """The assets that a user's `--asset NAME=FILE` means: by id, by role, or by a word of what they show."""
    drawn = {key: each for key, each in design.assets.items() if each.kind not in ("effect", "music")}
    definition = design.game_definition
    player = definition.entities[definition.player].render.asset if definition.player else None
    ways = (
        [key for key in drawn if key.lower() == name.lower()],
        [key for key, each in drawn.items() if each.kind == "scene" and name.lower() in ("background", "backdrop")],
        [key for key in drawn if key == player and name.lower() == "player"],
        [key for key, each in drawn.items() if re.search(rf"(?i)\b{re.escape(name)}(e?s)?\b", each.about)][:1],
    )
    return next(filter(None, ways), [])


def unplaced(names: Iterable[str], design: Design) -> list[str]:
    """A sentence for each of the user's pictures that the design has no place for."""
    known = [key for key, each in design.assets.items() if each.kind not in ("effect", "music", "scene")]
    return [no_such("asset", name, [*known, "background"]) for name in names if not targets(name, design)]


def _place(art: Art, image: ImageFile, names: list[str]) -> None:
    path = f"assets/{names[0]}.{image.suffix}"
    art.media[path] = image.data
    for name in names:
        spec = art.assets[name]
        if isinstance(spec, Picture | Backdrop):
            if isinstance(spec, Backdrop):  # a board must not hide the picture
                clear = {"surface": f"{spec.palette.surface[:7]}66", "cell": f"{spec.palette.cell[:7]}66"}
                colors = {key: color for key, color in clear.items() if re.fullmatch("#[0-9a-fA-F]{8}", color)}
                spec = spec.model_copy(update={"palette": spec.palette.model_copy(update=colors)})
            art.assets[name] = spec.model_copy(update={"file": path} | ({"layers": []} if spec.kind == "scene" else {}))


def painting_prompt(shows: str, is_sprite: bool) -> str:
    return f"{_STYLES['sprite' if is_sprite else 'scene']}. It shows: {shows}"


async def _paint(art: Art, names: list[str], use: str, design: Design, line: Line) -> None:
    prompt = painting_prompt(
        f"{design.assets[names[0]].about}. The game: {design.game_definition.title}.", use == "sprite"
    )
    if encoded := await line.paint(names[0], prompt, is_sprite=use == "sprite"):
        _place(art, ImageFile(suffix="webp", data=base64.b64decode(encoded)), names)
    else:
        art.warnings.append(f'The images endpoint gave no picture for "{names[0]}", so the built-in one is used.')


def place_uploads(art: Art, uploads: Mapping[str, ImageFile], design: Design) -> list[str]:
    """Returns the assets that now have one."""
    placed = []
    for name, image in uploads.items():
        if not (names := targets(name, design)):
            raise BadInput("unknown_asset", unplaced([name], design)[0])
        _place(art, fitted(image.data, name, BACKDROP if design.assets[names[0]].kind == "scene" else SPRITE), names)
        placed += names
    return placed


async def provided(specs: Assets, design: Design, line: Line) -> Art:
    art = Art(assets=specs.assets)
    place_uploads(art, line.request.assets, design)
    if line.request.image_model:
        bare = {name: spec for name in design.assets if not getattr(spec := art.assets[name], "file", True)}
        sprites = [[name] for name, spec in bare.items() if isinstance(spec, Picture) and not spec.pixels]
        scenes = [name for name, spec in bare.items() if spec.kind == "scene"]
        jobs = [(names, "sprite") for names in sprites[:MOST_PAINTED_SPRITES]] + ([(scenes, "scene")] if scenes else [])
        for outcome in await asyncio.gather(*(_paint(art, *job, design, line) for job in jobs), return_exceptions=True):
            if outcome:
                raise outcome
    art.media = dict(sorted(art.media.items()))
    return art
