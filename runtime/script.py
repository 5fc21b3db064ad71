"""Reading one JavaScript module: what it imports, exports, names and assigns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_BLOCKS = {"program", "statement_block", "for_statement", "for_in_statement", "switch_body"}
_NAMED_IN_BLOCK = {"function_declaration", "generator_function_declaration", "class_declaration"}
_NAMED_WITHIN = {"function_expression", "generator_function", "class"}
_FUNCTIONS = {*_NAMED_IN_BLOCK, *_NAMED_WITHIN, "arrow_function", "method_definition", "class_static_block"}
_NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
_MUTATORS = {"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "set", "add", "delete", "clear"}

Located = tuple[str, int]


@dataclass
class Script:
    """Each list pairs a name with its line."""

    broken_at: int | None = None
    imports: list[Located] = field(default_factory=list)
    exports: dict[str, int] = field(default_factory=dict)
    free: list[Located] = field(default_factory=list)
    """Names that the module uses and never declares."""
    declared: set[str] = field(default_factory=set)
    """Its top-level names."""
    changed: list[Located] = field(default_factory=list)
    """Top-level variables that a function changes."""
    members: list[Located] = field(default_factory=list)
    """Dotted paths such as rt.config.speed."""
    calls: list[tuple[str, list[str], int]] = field(default_factory=list)
    """A callee, and its leading string arguments."""
    strings: set[str] = field(default_factory=set)
    lowered: str = ""
    """The text with each ** as Math.pow, on the same lines."""


@dataclass
class _Scope:
    parent: "_Scope | None"
    names: set[str] = field(default_factory=set)
    holds_vars: bool = False

    def owner(self, name: str) -> "_Scope | None":
        scope: _Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope

    def for_vars(self) -> "_Scope":
        scope = self
        while scope.parent and not scope.holds_vars:
            scope = scope.parent
        return scope


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def bound(pattern: Node | None) -> Iterator[str]:
    pending = [pattern]
    while pending:
        if (node := pending.pop()) is None:
            continue
        if node.type in _NAMES:
            yield _text(node)
        elif node.type == "import_specifier":
            pending.append(node.child_by_field_name("alias") or node.child_by_field_name("name"))
        elif inner := node.child_by_field_name("left") or node.child_by_field_name("value"):
            pending.append(inner)  # not a default value or a computed key, which are uses
        else:
            pending += node.named_children


def _scoped(root: Node, top: _Scope) -> list[tuple[Node, _Scope]]:
    """Every node with the scope that it is in. The scopes' names are complete on return."""
    nodes, pending = [], [(child, top, False) for child in root.named_children]
    while pending:
        node, scope, is_body = pending.pop()
        nodes.append((node, scope))
        kind, part = node.type, node.child_by_field_name
        if kind in _NAMED_IN_BLOCK:
            scope.names.add(_text(part("name")))
        if kind in _BLOCKS or kind in _NAMED_WITHIN or kind == "catch_clause":
            scope = _Scope(scope, holds_vars=is_body)
        if kind in _NAMED_WITHIN or kind == "catch_clause":
            scope.names.update(bound(part("name") or part("parameter")))
        elif kind in ("lexical_declaration", "variable_declaration"):
            home = scope if kind == "lexical_declaration" else scope.for_vars()
            home.names.update(name for each in node.named_children for name in bound(each.child_by_field_name("name")))
        elif kind == "for_in_statement" and part("kind"):
            (scope.for_vars() if _text(part("kind")) == "var" else scope).names.update(bound(part("left")))
        elif kind == "import_clause":
            top.names.update(bound(node))
            continue
        inside = scope
        if kind in _FUNCTIONS:
            inside = _Scope(scope, set(bound(part("parameters") or part("parameter"))))
        for child in node.named_children:
            # A method's computed name is outside its parameters' scope.
            outside = child.type == "computed_property_name"
            if not (kind == "export_specifier" and child == part("alias")):
                pending.append((child, scope if outside else inside, kind in _FUNCTIONS and child == part("body")))
    return nodes


def _changed_root(node: Node) -> Node | None:
    """The variable at the root of whatever this node assigns to or mutates."""
    target = None
    if node.type in ("assignment_expression", "augmented_assignment_expression", "update_expression"):
        target = node.child_by_field_name("left") or node.child_by_field_name("argument")
    elif node.type == "call_expression":
        callee = node.child_by_field_name("function")
        target = callee if callee and _text(callee.child_by_field_name("property")) in _MUTATORS else None
    while target and target.type in ("member_expression", "subscript_expression"):
        target = target.child_by_field_name("object")
    return target if target and target.type == "identifier" else None


def _lowered(data: bytes, powers: list[Node]) -> str:
    edits: list[tuple[int, int, bytes]] = []
    for node in powers:
        left, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        assert left and operator
        if operator.type == "**":
            edits += [(node.start_byte, node.start_byte, b" Math.pow("), (operator.start_byte, operator.end_byte, b",")]
        else:
            edits.append((operator.start_byte, operator.end_byte, b"= Math.pow(%s," % (left.text or b"")))
        edits.append((node.end_byte, node.end_byte, b")"))
    pieces, position = [], 0
    for start, end, text in sorted(edits):
        pieces += [data[position:start], text]
        position = end
    return b"".join([*pieces, data[position:]]).decode()


def exported_by(statement: Node) -> Iterator[str]:
    if statement.type != "export_statement":
        return
    declaration = statement.child_by_field_name("declaration")
    if any(child.type == "default" for child in statement.children):
        yield "default"
    elif declaration:
        for each in [declaration, *declaration.named_children]:
            yield from bound(each.child_by_field_name("name"))
    else:
        for each in (spec for clause in statement.named_children for spec in clause.named_children):
            if each.type == "export_specifier":
                yield _text(each.child_by_field_name("alias") or each.child_by_field_name("name"))


def parse(text: str) -> Node:
    return Parser(_JAVASCRIPT).parse(text.encode()).root_node


def literals(text: str) -> Iterator[Located]:
    """The text of each string and template. Those that + joins are read as one."""
    pending = [parse(text)]
    while pending:
        node = pending.pop()
        pieces = [_text(each)[1:-1] for each in _operands(node) if each.type in ("string", "template_string")]
        if pieces:
            yield re.sub(r"\$\{[^}]*\}", " ", "".join(pieces)), node.start_point[0] + 1
        pending += [child for each in _operands(node) for child in each.named_children]


def _operands(node: Node) -> list[Node]:
    found, pending = [], [node]
    while pending:
        if _text((each := pending.pop()).child_by_field_name("operator")) == "+":
            pending += reversed(each.named_children)
        else:
            found.append(each)
    return found


def declared_by(statement: Node) -> set[str]:
    """The names that a top-level statement declares."""
    node = statement.child_by_field_name("declaration") or statement
    if node.type == "import_statement":
        return {name for each in node.named_children if each.type == "import_clause" for name in bound(each)}
    parts = (
        [node] if node.type in _NAMED_IN_BLOCK else node.named_children if node.type.endswith("_declaration") else []
    )
    return {name for each in parts for name in bound(each.child_by_field_name("name"))}


@lru_cache(maxsize=256)
def read_script(text: str) -> Script:
    data = text.encode()
    root, top = parse(text), _Scope(None)
    script, powers = Script(broken_at=1 if root.has_error else None), []
    for node, scope in sorted(_scoped(root, top), key=lambda pair: pair[0].start_byte):
        kind, part, line = node.type, node.child_by_field_name, node.start_point[0] + 1
        if node.is_error:
            script.broken_at = line
        elif kind in _NAMES and not scope.owner(_text(node)):
            script.free.append((_text(node), line))
        elif kind in ("import", "meta_property", "await_expression"):
            script.free.append(("await" if kind == "await_expression" else "import()", line))
        elif kind == "string":
            script.strings.add(_text(node)[1:-1])
        elif kind == "member_expression" and node.end_byte - node.start_byte < 100:
            script.members.append((_text(node), line))
        elif kind == "call_expression" and (given := part("arguments")) and given.type == "arguments":
            first = given.named_children[:2]
            literals = [_text(each)[1:-1] for each in first if each.type == first[0].type == "string"]
            script.calls += [(_text(part("function")), literals, line)] if literals else []
        elif _text(part("operator")) in ("**", "**="):
            powers.append(node)
        if kind in ("import_statement", "export_statement") and part("source"):
            script.imports.append((_text(part("source"))[1:-1], line))
        script.exports.update(dict.fromkeys(exported_by(node), line))
        if (name := _text(_changed_root(node))) and scope.for_vars() is not top and scope.owner(name) is top:
            script.changed.append((name, line))
    script.declared, script.lowered = top.names, _lowered(data, powers)
    return script
