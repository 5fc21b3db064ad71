from typing import Any

from playproof.contracts.design import Design
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime.recipe import Recipe, recipe
from playproof.runtime.references import design_findings, strings_in
from playproof.studio.art import unplaced
from playproof.studio.replies.habits import design_as_meant, with_ranges
from playproof.studio.replies.patches import merged
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task
from playproof.studio.views import in_full


def _base(task: Task) -> Recipe | None:
    assert task.profile
    return recipe(task.profile.archetype, task.own_recipes)


def _context(task: Task) -> dict[str, object]:
    assert task.profile
    base = _base(task)
    return {"recipe_design": base and in_full(base.design()), "profile": task.profile, "uploads": task.uploads}


def _has_writing(base: Recipe) -> bool:
    """Questions, words or a story are about the recipe's subject, so such levels are never kept."""
    definition = base.source.game.game_definition
    data = [scene.data for scene in definition.scenes]
    return any(
        pointer.rpartition("/")[2] in ("words", "text", "label", "name") or (" " in text and text[0].isalpha())
        for pointer, text in strings_in(data)
    )


def _extended(base: Recipe, changes: dict[str, Any]) -> dict[str, Any]:
    design = merged(in_full(base.design()), changes)
    if isinstance(added := changes.get("mechanics"), list):
        design["mechanics"] = [*base.notes.mechanics, *(f"Changed: {each}" for each in added)]
    return dict(design, keepsLevels="levelFormat" not in changes and not _has_writing(base))


class Designer(Role[Design]):
    """Writes the design document, which lets logic, config and asset work at once."""

    name = pool = "design"

    def context(self, task: Task) -> dict[str, object]:
        return _context(task)

    def read(self, text: str, task: Task) -> Design:
        assert task.profile
        answer, base = design_as_meant(json_object(text)), _base(task)
        if base and answer.get("extends") is True:
            answer = _extended(base, answer)
        else:
            answer = merged({"profile": task.profile.model_dump()}, answer) | {"extends": False, "keepsLevels": False}
        design = shaped(Design, with_ranges(answer))
        if findings := design_findings(design):
            raise Invalid(findings)
        if missing := unplaced(task.uploads, design):
            raise Invalid(
                [
                    Finding(message=f"A picture was supplied, but has no place. {each}", pointer="/assets")
                    for each in missing
                ]
            )
        return design


class Redesign(Role[dict[str, Any]]):
    """Corrects frozen claims or rules that no repair could meet. It returns edits by JSON pointer."""

    name, pool = "redesign", "design"

    def context(self, task: Task) -> dict[str, object]:
        return _context(task)

    def read(self, text: str, task: Task) -> dict[str, Any]:
        return json_object(text)
