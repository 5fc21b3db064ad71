"""Recipes: one finished game for an archetype, in the ordinary source format, with notes beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import Field, JsonValue

from playproof.contracts.base import Contract
from playproof.contracts.design import AssetBrief, Design
from playproof.contracts.source import Source
from playproof.runtime.project import read_project
from playproof.runtime.toolchain import RUNTIME

RECIPES = RUNTIME / "recipes"
RECIPE_JSON = "recipe.json"


class Notes(Contract):
    """recipe.json: what a design document says that game.json does not, and what the composer may vary."""

    about: str
    """Its core loop in a line, by which it is chosen."""
    mechanics: list[str]
    level_format: str
    assets: dict[str, str]
    """What each asset is for."""
    composer: dict[str, JsonValue] = Field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    name: str
    source: Source
    notes: Notes

    def design(self, unmet: list[str] | None = None) -> Design:
        game = self.source.game
        return Design.model_construct(  # its parts are valid already, and a person's own game may have no claims
            profile=game.profile,
            mechanics=self.notes.mechanics,
            level_format=self.notes.level_format,
            game_definition=game.game_definition.blueprint(),
            config=game.config,
            assets={
                name: AssetBrief(kind=spec.kind, about=self.notes.assets.get(name, name))
                for name, spec in game.assets.items()
            },
            claims=game.claims,
            unmet=unmet or [],
        )


def read_recipe(folder: Path) -> Recipe:
    notes = Notes.model_validate_json((folder / RECIPE_JSON).read_text(encoding="utf-8-sig"))
    return Recipe(folder.name, read_project(folder), notes)


_load = cache(read_recipe)


@cache
def recipe_names() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in RECIPES.glob(f"*/{RECIPE_JSON}")))


def recipe(archetype: str, own: Sequence[Recipe] = ()) -> Recipe | None:
    """The user's `own` recipes come before those that are built in."""
    if found := next((each for each in own if each.name == archetype), None):
        return found
    return _load(RECIPES / archetype) if archetype in recipe_names() else None


def example() -> Recipe:
    """The small game that the prompts show. It is no archetype's recipe."""
    return _load(RUNTIME / "example")
