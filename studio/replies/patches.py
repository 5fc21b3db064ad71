"""Changes that name only what differs: to JSON by key, and to a module by top-level declaration."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from tree_sitter import Node

from playproof.runtime.script import bound, declared_by, exported_by, parse

REMOVAL = re.compile(r"^//\s*remove:?\s+([\w$]+(?:[ ,]+[\w$]+)*)[ \t]*$\n?", re.M | re.I)
_WORD = re.compile(r"[\w$]+")
_BINDERS = ("variable_declarator", "import_specifier", "pair_pattern", "shorthand_property_identifier_pattern")


def merged(base: Any, patch: Any) -> Any:
    """As a JSON merge patch, except that a null for a new key is a value."""
    if not isinstance(base, dict) or not isinstance(patch, dict):
        return patch
    both = base | {key: merged(base.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in both.items() if not (value is None and base.get(key) is not None)}


@dataclass(eq=False)
class _Statement:
    above: str
    """Blank lines and comments."""
    code: str
    names: set[str]
    """What it declares, or for a bare export, "export NAME"."""
    uses: Counter[str]
    hoisted: bool

    @property
    def exported(self) -> bool:
        return self.code.startswith("export")


def _statements(code: str) -> list[_Statement]:
    data, start = code.encode(), 0
    statements: list[_Statement] = []
    for node in parse(code).named_children:
        above, text = data[start : node.start_byte].decode(), (node.text or b"").decode()
        if node.type != "comment":
            names = declared_by(node) or {f"export {name}" for name in exported_by(node)}
            is_function = (node.child_by_field_name("declaration") or node).type.endswith("function_declaration")
            above = above if "\n" in above else f"\n{above.lstrip()}"  # a comment may come to end the line before
            statements.append(_Statement(above, text, names, Counter(_WORD.findall(text)), is_function))
        elif statements and "\n" not in above:
            statements[-1].code += above + text
        else:
            continue
        start = node.end_byte
    return statements


def _ordered(statements: list[_Statement]) -> list[_Statement]:
    """Each constant comes after those that it is computed from, also through a function."""
    owners = {name: each for each in statements for name in each.names}
    placed: dict[_Statement, None] = {}
    seen: set[_Statement] = set()

    def needs(statement: _Statement, visited: set[_Statement]) -> list[_Statement]:
        used = [owners[name] for name in statement.uses if name in owners and owners[name] not in visited]
        visited.update(used)
        return [found for each in used for found in (needs(each, visited) if each.hoisted else [each])]

    def place(statement: _Statement) -> None:
        if statement not in seen:
            seen.add(statement)
            for each in [] if statement.hoisted else needs(statement, {statement}):
                place(each)
            placed[statement] = None

    for statement in statements:
        place(statement)
    return list(placed)


def _without_orphans(statements: list[_Statement], may_go: set[_Statement]) -> list[_Statement]:
    while orphans := {
        each
        for each in may_go.intersection(statements)
        if not any(other.uses.keys() & each.names for other in statements if other is not each)
    }:
        statements = [each for each in statements if each not in orphans]
    return statements


def _binders(node: Node, names: set[str]) -> list[Node]:
    """The outermost parts of a declaration that bind nothing but these names."""
    if node.type in _BINDERS:
        target = node.child_by_field_name("name") if node.type == "variable_declarator" else node
        if set(bound(target)) <= names:
            return [node]
        return _binders(target, names) if target and target != node else []
    return [found for child in node.named_children for found in _binders(child, names)]


def _without(statement: _Statement, names: set[str]) -> list[_Statement]:
    """One statement may declare several names, of which a patch replaces some."""
    if not statement.names & names:
        return [statement]
    if statement.names <= names or any(" " in name for name in statement.names):
        return []
    data = statement.code.encode()
    for node in reversed(_binders(parse(statement.code), names)):
        before, after = data[: node.start_byte], data[node.end_byte :]
        rest = re.sub(rb"^\s*,\s*", b"", after)
        data = before + rest if rest != after else re.sub(rb",\s*$", b"", before) + after
    return _statements(statement.above + data.decode())


def patched(base: str, patch: str) -> str:
    """A declaration replaces its namesake or is added. `// remove NAME` deletes one, and so does being left unused."""
    old = _statements(f"\n{base}")
    declared = {name for each in old for name in each.names}
    # "// Remove shots that leave the start area" is only a comment.
    listed = (set(_WORD.findall(match[1])) for match in REMOVAL.finditer(patch))
    removed = {name for names in listed if names <= declared for name in names}
    result = [rest for each in old for rest in _without(each, removed)]
    for statement in _statements("\n\n" + REMOVAL.sub("", patch).lstrip("\n")):
        if namesake := next((each for each in result if each.names & statement.names), None):
            index = result.index(namesake)
            if namesake.exported and not statement.exported and not statement.code.startswith("import"):
                statement = replace(statement, code=f"export {statement.code}")
        else:  # a constant goes after the last thing that runs as the module loads
            loading = (index + 1 for index, each in enumerate(result) if not each.hoisted)
            index = len(result) if statement.hoisted else max(loading, default=0)
        result[index:] = [statement, *(rest for each in result[index:] for rest in _without(each, statement.names))]
    unexported = {each for each in old if each.names and not each.exported}
    return "".join(each.above + each.code for each in _ordered(_without_orphans(result, unexported))).strip("\n") + "\n"
