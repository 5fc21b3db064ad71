"""Passing is not publishing. That takes static checks, a review of the content, and a person's request."""

from collections.abc import Callable

from playproof.contracts.errors import BadInput
from playproof.contracts.library import FeedItem
from playproof.contracts.source import Source
from playproof.studio import safety
from playproof.studio.library import Library

ModelReview = Callable[[Source], tuple[str, list[str]]]
"""Gives the model's name and its objections."""


def publish(
    library: Library, game_id: str, version: int | None, reviewed_by: str | None, by_model: ModelReview | None
) -> FeedItem:
    number = library.number(game_id, version)
    source, person = library.source(game_id, number), " ".join((reviewed_by or "").split())[:100]

    def require(objections: list[str]) -> None:
        if objections:
            raise BadInput("unsafe", f"Version {number} cannot be published. {' '.join(objections)}")

    def record(reviewer: str, objections: list[str]) -> None:
        library.add_review(game_id, number, reviewer, objections)
        require(objections)

    # A model's refusal stands, or asking often enough would get anything through.
    by_models = [
        each for each in library.game(game_id).reviews if each.version == number and each.reviewer.startswith("model")
    ]
    require([objection for each in by_models for objection in each.objections])
    record("static checks", safety.objections(source, library.proof(game_id, number).texts))
    if not person and (source.media or not (by_model or by_models)):
        why = "A model does not see its image files" if by_model else "No model is set to review its content"
        raise BadInput(
            "review_needed", f"{why}, so a person must. Play it, and give your name as its reviewer (--reviewed-by)."
        )
    if by_model and not by_models:
        name, objections = by_model(source)
        record(f"model: {name}", objections)
    if person:
        record(f"person: {person}", [])
    library.show(game_id, number)
    return library.in_feed(game_id)
