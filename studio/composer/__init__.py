"""The composer: the default when no model is set. It answers each role by varying the nearest recipe."""

from collections.abc import Sequence

from playproof.runtime.recipe import Recipe
from playproof.studio.assembly import parts
from playproof.studio.composer.composition import compose
from playproof.studio.prompts import fenced


def composed_reply(role: str, brief: str, seed: int, cautious: bool, own: Sequence[Recipe] = ()) -> str:
    """What a model would have written for this role, so that it passes through the same checks."""
    recipe, unmet = compose(brief, seed, cautious, own)
    if role == "logic":
        return fenced(recipe.source.files)
    levels, assets = parts(recipe.source)
    answers = {
        "classify": recipe.source.game.profile,
        "design": recipe.design(unmet),
        "config": levels,
        "asset": assets,
    }
    return answers[role].model_dump_json()
