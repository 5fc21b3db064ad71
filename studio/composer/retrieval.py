"""Finding the recipe that a brief asks for."""

import json
from functools import cache
from itertools import pairwise

from playproof.contracts.errors import BadInput
from playproof.runtime.recipe import RECIPE_JSON, RECIPES, Recipe, recipe_names
from playproof.studio.composer.guide import Guide, vocabulary
from playproof.studio.composer.reading import Reading, words_of

# A long brief says what it is early on, and mentions a little of everything later.
OPENING_WORDS = 80
# In "roguelike card battle", all the words are part of one name.
_ONE_NAME = 4
_WORDS_FOR_EACH_CUE = 25
_FIRST_SENTENCE_WORDS = 15


@cache
def guides() -> dict[str, Guide]:
    notes = {name: json.loads((RECIPES / name / RECIPE_JSON).read_bytes()) for name in recipe_names()}
    return {name: Guide.model_validate(each["composer"]) for name, each in notes.items()}


def own_guide(own: Recipe) -> Guide:
    """A recipe of the user's own answers to its name, and meets what its `about` says."""
    name = own.name.replace("-", " ")
    return Guide.model_validate({"genre": [name, own.name], "has": words_of(own.notes.about), **own.notes.composer})


def _early(reading: Reading, phrases: list[str]) -> list[range]:
    return [span for span in reading.find(phrases) if span.start < OPENING_WORDS]


def _cues(reading: Reading, guide: Guide) -> int:
    return len({reading.words[span.start].forms[-1] for span in _early(reading, guide.cues)})


def _named(reading: Reading) -> tuple[range, str] | None:
    """The genre that is named first. Of several in one name, the one that the rest of the brief bears out."""
    named = [(span, name) for name, guide in guides().items() for span in _early(reading, [*guide.genre, *guide.kin])]
    whole = [
        (span, name)
        for span, name in named
        if not any(span.start in other and len(other) > len(span) for other, _ in named)
    ]
    first = min((span.stop for span, _ in whole), default=0)
    rivals = [(span, name) for span, name in whole if span.start <= first]
    return max(rivals, key=lambda each: (_cues(reading, guides()[each[1]]), len(each[0])), default=None)


def nearest(reading: Reading) -> str:
    other, loose = (_early(reading, words) for words in (vocabulary().other_genres, vocabulary().loose_genres))
    # Between equals, the recipe whose cue comes first, since that is usually the main verb.
    starts = {
        name: min((span.start for span in _early(reading, guide.cues)), default=0) for name, guide in guides().items()
    }
    most, _, implied = max((_cues(reading, guide), -starts[name], name) for name, guide in guides().items())
    # A longer brief needs more cues, unless three open it, or two stand together as in "jump over obstacles".
    cues = _early(reading, guides()[implied].cues)
    together = any(first.stop == second.start and len(first) > 1 for first, second in pairwise(cues))
    up_front = len({reading.words[span.start].forms[-1] for span in cues if span.start < _FIRST_SENTENCE_WORDS}) > 2
    is_implied = together or up_front or most >= 2 + min(len(reading.words), OPENING_WORDS) // _WORDS_FOR_EACH_CUE
    hinted = [(spans[0].start, name) for name, guide in guides().items() if (spans := reading.find(guide.hints))]
    if named := _named(reading):
        span, name = named
        # A brief that first calls itself something else only borrows from the recipe.
        borrowed = any(each.start <= span.stop for each in other) or any(
            each.stop + _ONE_NAME < span.start for each in loose
        )
        # In "a snake catches falling eggs", the snake is the player and not the genre.
        if (
            is_implied
            and len(span) == 1
            and not _cues(reading, guides()[name])
            and span.start < starts[implied] <= span.stop
        ):
            name = implied
        if not borrowed:
            return name
    elif is_implied and not other and not loose:
        return implied
    elif hinted and not other and not loose and len(reading.words) < _WORDS_FOR_EACH_CUE:
        return min(hinted)[1]
    cure = "name a genre such as snake, platformer or match-3, or pass --model for any game"
    raise BadInput("needs_model", f"No built-in recipe fits this brief: {cure}.")
