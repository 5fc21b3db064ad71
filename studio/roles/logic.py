from typing import Any

from playproof.contracts.source import Source
from playproof.contracts.verdict import unusable
from playproof.runtime.script import read_script
from playproof.runtime.validation import imported
from playproof.studio.edits import edited, require_unweakened
from playproof.studio.replies.reading import code_blocks
from playproof.studio.roles.role import Output, Role, Task
from playproof.studio.tools import TOOLS, schemas
from playproof.studio.views import for_code


def _reached(paths: list[str], files: dict[str, str]) -> dict[str, str]:
    """The files at `paths`, and all that those import."""
    found, pending = {}, list(paths)
    while pending:
        if (path := pending.pop(0)) in files and path not in found:
            found[path] = files[path]
            pending += [imported(path, name) for name, _ in read_script(files[path]).imports]
    return found


class _Coder(Role[Output]):
    pool = "logic"
    answers_in_json = False

    def context(self, task: Task) -> dict[str, object]:
        assert task.design
        return {"recipe_code": task.recipe, "design": for_code(task.design)}


class Logic(_Coder[dict[str, str]]):
    """Writes the game's own behaviours, whole or as patches to the recipe's."""

    name = "logic"

    def settled(self, task: Task) -> dict[str, str] | None:
        assert task.design
        return {} if all(each.use for each in task.design.game_definition.behaviors) else None

    def read(self, text: str, task: Task) -> dict[str, str]:
        assert task.design
        needed = [each.path for each in task.design.game_definition.behaviors if not each.use]
        base = task.recipe.source.files if task.recipe else {}
        files = code_blocks(text, needed, base)[0]
        if task.design.extends:
            files = {path: base[path] for path in needed if path in base} | files
        if missing := [path for path in needed if path not in files]:
            raise unusable(f"The reply lacks {', '.join(missing)}. Send every file.")
        return _reached(needed, base | files)


def repaired(source: Source, reply: str) -> Source:
    files, edits = code_blocks(reply, list(source.files), source.files, mending=True)
    return require_unweakened(source, edited(source, edits, files))


class Repair(_Coder[Source]):
    """The same coder, shown the source and the findings."""

    name = "repair"

    def read(self, text: str, task: Task) -> Source:
        assert task.source
        return repaired(task.source, text)


class RepairStep(_Coder[str]):
    """One turn of the coder in the tool loop, which acts on the reply itself."""

    name = "repair"

    def tools(self) -> list[dict[str, Any]]:
        return schemas(TOOLS)

    def read(self, text: str, task: Task) -> str:
        return text
