from playproof.contracts.source import Source
from playproof.runtime.recipe import recipe
from playproof.studio.edits import edited, require_unweakened
from playproof.studio.replies import code_blocks, unusable
from playproof.studio.roles.role import Role, Task


def _context(task: Task) -> dict[str, object]:
    assert task.design
    return {"recipe": recipe(task.design.profile.archetype), "design": task.design}


class Logic(Role[dict[str, str]]):
    """Writes the game's own behaviours."""

    name = pool = "logic"
    answers_in_json = False

    def context(self, task: Task) -> dict[str, object]:
        return _context(task)

    def read(self, text: str, task: Task) -> dict[str, str]:
        assert task.design
        needed = [each.path for each in task.design.game_definition.behaviors if not each.use]
        files = code_blocks(text, needed)[0] if needed else {}
        if missing := [path for path in needed if path not in files]:
            raise unusable(f"The reply lacks {', '.join(missing)}. Send every file.")
        return files


class Repair(Role[Source]):
    """The same coder, shown the source and the findings."""

    name, pool = "repair", "logic"
    answers_in_json = False

    def context(self, task: Task) -> dict[str, object]:
        return _context(task)

    def read(self, text: str, task: Task) -> Source:
        assert task.source
        files, edits = code_blocks(text, list(task.source.files))
        source = require_unweakened(task.source, edited(task.source, edits, files))
        if source == task.source:
            raise unusable("The reply changes nothing.")
        return source
