from typing import Any

from playproof.contracts.design import Design
from playproof.contracts.verdict import Finding, Invalid
from playproof.runtime.recipe import recipe
from playproof.runtime.references import Names, blueprint_faults
from playproof.studio.art import unplaced
from playproof.studio.replies import json_object, shaped
from playproof.studio.roles.role import Role, Task


def _context(task: Task) -> dict[str, object]:
    assert task.profile
    return {"recipe": recipe(task.profile.archetype), "profile": task.profile, "uploads": task.uploads}


class Designer(Role[Design]):
    """Writes the design document, which lets logic, config and asset work at once."""

    name = pool = "design"

    def context(self, task: Task) -> dict[str, object]:
        return _context(task)

    def read(self, text: str, task: Task) -> Design:
        assert task.profile
        design = shaped(Design, {"profile": task.profile.model_dump()} | json_object(text))
        names = Names.of(design.game_definition, design.config, design.assets)
        if faults := list(blueprint_faults(design.game_definition, design.profile, design.claims, names)):
            raise Invalid([Finding(message=message, pointer=pointer) for pointer, message in faults])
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
