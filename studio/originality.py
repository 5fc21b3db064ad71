"""The part of E_brief that knows the brief: a game that the model was shown is no answer to another request."""

from collections.abc import Iterable, Sequence
from functools import cache

from playproof.contracts.claims import Claim
from playproof.contracts.design import Design
from playproof.contracts.errors import BadInput
from playproof.contracts.source import Source
from playproof.contracts.verdict import Finding
from playproof.runtime.recipe import Recipe, example, recipe, recipe_names
from playproof.studio.composer.composition import compose
from playproof.studio.composer.reading import Reading
from playproof.studio.prompts import compact

GATE = "E_brief"
_SHARE_OF_WORDS = 0.75


def _stock(own: Sequence[Recipe]) -> list[Recipe]:
    return [example(), *own, *filter(None, map(recipe, recipe_names()))]


def _called(stock: Recipe) -> str:
    return "the example" if stock == example() else f'the "{stock.name}" recipe'


def _tests(claims: Iterable[Claim]) -> set[str]:
    return {compact(claim.model_copy(update={"says": ""})) for claim in claims}


@cache
def _built_in_tests() -> list[tuple[Recipe, set[str]]]:
    return [(each, _tests(each.source.game.claims)) for each in _stock(())]


def _is_asked_for(stock: Recipe, design: Design, brief: str, own: Sequence[Recipe]) -> bool:
    """Whether the brief wants nothing that the stock game lacks, as far as the composer can read it."""
    if stock == example():
        told = Reading(f"{stock.notes.about} {stock.source.game.game_definition.how_to_play}").words
        known = {form for word in told for form in word.forms}
        words = [word for word in Reading(brief).words if not word.filler]
        return bool(words) and sum(bool(known.intersection(word.forms)) for word in words) >= _SHARE_OF_WORDS * len(
            words
        )
    try:
        composed, unmet = compose(brief, 0, own=own)
    except BadInput:
        return False
    game = composed.source.game
    return (
        (composed.name, game.game_definition.language) == (stock.name, design.game_definition.language[:2])
        and _tests(game.claims) <= _tests(design.claims)
        and (not unmet or bool(design.unmet))
    )


def copied_claims(design: Design, brief: str, own: Sequence[Recipe]) -> Finding | None:
    claims = _tests(design.claims)
    known = [*_built_in_tests(), *((each, _tests(each.source.game.claims)) for each in own)]
    sources = [each for each, tests in known if claims <= tests]
    if not sources or any(_is_asked_for(each, design, brief, own) for each in sources):
        return None
    return Finding(
        message=f"Every claim is one of {_called(sources[0])}, so none tests this request. "
        "Design the game that was asked for, with a claim for each of its own demands.",
        pointer="/claims",
    )


def _code(source: Source) -> str:
    return "".join("".join(source.files.values()).split())


def copied_code(failed: Source, design: Design, own: Sequence[Recipe]) -> Finding | None:
    """Another game's code usually crashes before any claim can be played, which hides the real cause."""
    entities = failed.game.game_definition.entities.keys()
    for stock in _stock(own) if failed.files and not design.extends else []:
        if _code(stock.source) == _code(failed) and stock.source.game.game_definition.entities.keys() != entities:
            message = f"This is the code of {_called(stock)}, unchanged. Write the code for this design."
            return Finding(message=message, file=next(iter(failed.files)))
    return None
