"""The user's own recipes: games that passed, kept beside the skills as starting points."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from pydantic import ValidationError

from playproof.contracts.archetypes import GENERIC
from playproof.contracts.design import Design
from playproof.contracts.errors import BadInput
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid
from playproof.runtime.project import pretty_json, write_source
from playproof.runtime.recipe import RECIPE_JSON, Notes, Recipe, read_recipe
from playproof.runtime.sprites import names, plain
from playproof.studio.edits import edited
from playproof.studio.prompts import compact

MOST_RECIPES = 100
_LONGEST_ABOUT = 200
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


def notes_for(source: Source, design: Design | None, about: str | None) -> Notes:
    """A folder that a person wrote has no design, so its claims and its first level stand in."""
    game, definition = source.game, source.game.game_definition
    about = " ".join((about or f"{definition.title}: {definition.rules.goal}").split())[:_LONGEST_ABOUT]
    emoji = {name: plain(getattr(spec, "emoji", None) or "") for name, spec in game.assets.items()}
    shown = {name: f"{names().get(each, name).replace('-', ' ')} {each}".strip() for name, each in emoji.items()}
    if design:
        shown |= {name: each.about for name, each in design.assets.items()}
        return Notes(about=about, mechanics=design.mechanics, level_format=design.level_format, assets=shown)
    return Notes(
        about=about,
        mechanics=[definition.how_to_play or definition.rules.goal, *(claim.says for claim in game.claims)],
        level_format=f"{len(definition.scenes)} scenes, such as {compact(definition.scenes[0])[:1500]}",
        assets=shown,
    )


class Cookbook:
    def __init__(self, skills_folder: Path) -> None:
        self.folder = skills_folder / "recipes"
        self._read: dict[Path, tuple[object, Recipe]] = {}

    def recipes(self) -> list[Recipe]:
        folders = sorted(path.parent for path in self.folder.glob(f"*/{RECIPE_JSON}"))
        return [self._recipe(folder) for folder in folders if _NAME.fullmatch(folder.name)]

    def _recipe(self, folder: Path) -> Recipe:
        stamp = [(path, path.stat().st_mtime_ns) for path in [*folder.glob("*.json"), *folder.glob("src/**/*.js")]]
        if folder not in self._read or self._read[folder][0] != stamp:
            try:
                found = read_recipe(folder)
                named = edited(found.source.model_copy(update={"media": {}}), {"/profile/archetype": folder.name})
                recipe = replace(found, source=named)
                Design.model_validate(dict(recipe.design()))
            except (BadInput, Invalid, ValidationError, UnicodeDecodeError) as error:
                cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
                raise BadInput(
                    "bad_recipe", f"The recipe {folder} cannot be read: mend it or delete it. {cause}"
                ) from None
            self._read[folder] = stamp, recipe
        return self._read[folder][1]

    def place_for(self, name: str) -> Path:
        if not _NAME.fullmatch(name) or len(name) > 40 or name == GENERIC:
            raise BadInput(
                "bad_name", "A recipe's name is up to 40 small letters, digits and hyphens, such as crab-race."
            )
        if (self.folder / name).exists():
            raise BadInput("recipe_exists", f"{self.folder / name} exists: choose another name, or delete it first.")
        if len(self.recipes()) >= MOST_RECIPES:
            raise BadInput("too_many_recipes", f"There may be {MOST_RECIPES} recipes of your own: delete one first.")
        return self.folder / name

    def add(self, name: str, source: Source, notes: Notes) -> Path:
        place = self.place_for(name)
        if not source.game.claims:
            raise BadInput("no_claims", "A recipe needs at least one claim in its game.json.")
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix=".", dir=self.folder))  # a run may be reading
        try:
            write_source(draft / name, edited(source, {"/profile/archetype": name}))
            (draft / name / RECIPE_JSON).write_text(pretty_json(notes.brief_json()) + "\n", encoding="utf-8")
            return (draft / name).rename(place)
        finally:
            shutil.rmtree(draft)
