"""Changes that name only what differs: to JSON by key, and to a module by top-level declaration."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from playproof.runtime.script import declared_by, parse

_REMOVAL = re.compile(r"^//\s*remove:?\s+([\w$]+(?:[ ,]+[\w$]+)*)[ \t]*$\n?", re.M | re.I)
_WORD = re.compile(r"[\w$]+")


def merged(base: Any, patch: Any) -> Any:
    """As a JSON merge patch, except that a null for a new key is a value."""
    if not isinstance(base, dict) or not isinstance(patch, dict):
        return patch
    both = base | {key: merged(base.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in both.items() if not (value is None and base.get(key) is not None)}


@dataclass(eq=False)
class _Statement:
    text: str
    """With the comments above it."""
    names: set[str]
    uses: Counter[str]
    exported: bool
    hoisted: bool


def _statements(code: str) -> list[_Statement]:
    data, start = code.encode(), 0
    statements: list[_Statement] = []
    for node in parse(code).named_children:
        text = data[start : node.end_byte].decode()
        if node.type != "comment":
            inner = node.child_by_field_name("declaration") or node
            uses = Counter(_WORD.findall((node.text or b"").decode()))
            is_function = inner.type.endswith("function_declaration")
            statements.append(_Statement(text, declared_by(node), uses, node.type == "export_statement", is_function))
        elif statements and "\n" not in data[start : node.start_byte].decode():
            statements[-1].text += text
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


def patched(base: str, patch: str) -> str:
    """A declaration replaces its namesake or is added. `// remove NAME` deletes one, and so does being left unused."""
    removed = {name for match in _REMOVAL.finditer(patch) for name in _WORD.findall(match[1])}
    old, new = _statements(f"\n{base}"), _statements("\n\n" + _REMOVAL.sub("", patch).lstrip("\n"))
    result = [each for each in old if not each.names & removed]
    for statement in new:
        namesakes = [each for each in result if each.names & statement.names and each not in new]
        if namesakes:
            index = result.index(namesakes[0])
        else:  # constants go above the functions
            first_function = (index for index, each in enumerate(result) if each.hoisted and not statement.hoisted)
            index = next(first_function, len(result))
        # One line may declare several constants, of which the patch replaces one.
        for each in namesakes:
            if left := _rest_of(each, statement.names):
                result[result.index(each)] = left
            else:
                result.remove(each)
        result.insert(index, statement)
    unexported = {each for each in old if each.names and not each.exported}
    return "".join(each.text for each in _ordered(_without_orphans(result, unexported))).strip("\n") + "\n"


def _rest_of(statement: _Statement, replaced: set[str]) -> _Statement | None:
    node = next(each for each in parse(statement.text).named_children if each.type != "comment")
    inner = node.child_by_field_name("declaration") or node
    declarators = [(each.text or b"").decode() for each in inner.named_children if each.type == "variable_declarator"]
    kept = [text for text in declarators if not replaced & _statements(f"const {text};")[0].names]
    return _statements(f"\n{'export ' * statement.exported}const {', '.join(kept)};")[0] if kept else None
