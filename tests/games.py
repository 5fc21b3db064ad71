"""Small changes to known games."""

from playproof.runtime.recipe import example, recipe
from playproof.studio.edits import edited

GAME_JS = "src/behaviors/game.js"


def changed(base="example", old="", new="", append="", edits=None):
    source = (example() if base == "example" else recipe(base)).source
    path = next(iter(source.files))
    assert old in source.files[path]
    text = source.files[path].replace(old, new, 1) if old else source.files[path]
    return edited(source, edits or {}, {path: text + append})


def in_update(statement):
    """The example, with a statement at the top of update()."""
    hook = "export function update(rt, dt) {\n"
    return changed(old=hook, new=f"{hook}  {statement}\n")


def line_of(source, text):
    code = source.files[GAME_JS]
    return code[: code.index(text)].count("\n") + 1


def rejecting(verdict):
    return [name for name, gate in verdict.gates.items() if not gate.passed and not gate.skipped]
