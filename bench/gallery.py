"""Plays every recipe and writes the gallery: `python -m playproof.bench.gallery docs`."""

import asyncio
import io
import sys
from pathlib import Path

from PIL import Image, ImageOps

from playproof.contracts.build import BuildRequest
from playproof.runtime.build import build
from playproof.runtime.inspector import Inspector
from playproof.runtime.recipe import recipe, recipe_names
from playproof.studio.settings import Settings

HEIGHT = 360
GAP = 6
# For the README: twelve phones side by side, in two rows.
SHOWN = "dodge shooter match3 bubble tower-defense card-battle falling-blocks golf maze rhythm idle narrative"
_INTRO = """# Gallery

Each recipe in mid-play, on a desktop and a phone, as its gates saw it. `python -m playproof.bench.gallery docs`
rewrites this page. Play one with `playproof play runtime/recipes/NAME`.
"""


def _sheet(rows: list[list[bytes]], path: Path) -> None:
    fitted = [[ImageOps.contain(Image.open(io.BytesIO(shot)), (4 * HEIGHT, HEIGHT)) for shot in row] for row in rows]
    width = max(sum(image.width + GAP for image in row) for row in fitted) - GAP
    sheet = Image.new("RGB", (width, len(rows) * (HEIGHT + GAP) - GAP), "white")
    for index, row in enumerate(fitted):
        left = 0
        for image in row:
            sheet.paste(image, (left, index * (HEIGHT + GAP)))
            left += image.width + GAP
    sheet.save(path, quality=80)


async def write_gallery(docs: Path) -> None:
    (docs / "gallery").mkdir(exist_ok=True)
    sections, phones = [_INTRO], {}
    async with Inspector(Settings.load().browser) as inspector:
        for name in recipe_names():
            found = recipe(name)
            assert found
            proof = await inspector.check(found.source, build(BuildRequest(source=found.source)))
            if not proof.verdict.passed:
                raise SystemExit(f"{name} does not pass: {proof.verdict.errors()[0][1]}")
            phones[name] = proof.screenshots["phone.jpg"]
            _sheet([[proof.screenshots["desktop.jpg"], phones[name]]], docs / f"gallery/{name}.webp")
            game = found.source.game.game_definition
            sections.append(
                f"## {name}\n\n**{game.title}.** {game.rules.goal}\n\n![{game.title}](gallery/{name}.webp)\n"
            )
    shown = [phones[name] for name in SHOWN.split()]
    _sheet([shown[:6], shown[6:]], docs / "gallery/all.webp")
    (docs / "gallery.md").write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(write_gallery(Path(sys.argv[1])))
