"""Finding the recipe that a brief asks for."""

import json
from functools import cache

from playproof.contracts.errors import BadInput
from playproof.runtime.recipe import RECIPES, recipe_names
from playproof.studio.composer.guide import Guide, vocabulary
from playproof.studio.composer.reading import Reading

_GENRE, _ENOUGH = 3, 2
# A long brief says what it is early on, and mentions a little of everything later.
_OPENING_WORDS = 80
# In "roguelike card game", both words are part of one name.
_ONE_NAME = 3


@cache
def guides() -> dict[str, Guide]:
    notes = {name: json.loads((RECIPES / name / "recipe.json").read_bytes()) for name in recipe_names()}
    return {name: Guide.model_validate(each["composer"]) for name, each in notes.items()}


def _score(reading: Reading, guide: Guide) -> float:
    def early(phrases: list[str]) -> list[range]:
        return [span for span in reading.find(phrases) if span.start < _OPENING_WORDS]

    named = early(guide.genre)
    cues = {reading.quote(span).lower() for span in {span.start: span for span in early(guide.cues)}.values()}
    return len(cues) + (_GENRE + 1 / (1 + named[0].start) if named else 0)


def nearest(reading: Reading) -> str:
    score, name = max((_score(reading, guide), name) for name, guide in guides().items())
    # A brief that first calls itself something else only borrows from the recipe.
    other, own = reading.find(vocabulary().other_genres), reading.find(guides()[name].genre)
    is_other = other and other[0].start < _OPENING_WORDS and (not own or other[0].start + _ONE_NAME < own[0].start)
    if score < _ENOUGH or is_other:
        raise BadInput("needs_model", "No built-in recipe fits this brief, so it needs a model: pass --model.")
    return name
