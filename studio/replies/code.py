"""From a block of code to the file that it means."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from playproof.contracts.verdict import unusable
from playproof.runtime.reference import members
from playproof.runtime.script import declared_by, parse, read_script
from playproof.runtime.toolchain import esbuild
from playproof.runtime.validation import syntax_findings
from playproof.studio.replies.patches import REMOVAL, patched

_ELISION = re.compile(
    r"^[/*\s]*(\.\.\.|…)\W*($|\b(existing|previous|rest|remaining|other|same|unchanged|keep)\b)"
    r"|\b(unchanged|same as before|existing code)\b.*(\.\.\.|…)|(\.\.\.|…).*\b(unchanged|same as before)\b"
    r"|^\W*(the )?(rest|remainder|everything else|other functions)( of (the |this )?(code|file|function|logic)s?)?"
    r"( (is|are|remains?|stays?))? (unchanged|the same|as before)\W*$"
    r"|^\W*(其余|其他|其它|以下).{0,12}(不变|同上|省略)",
    re.I,
)
_RUNTIME_IMPORT = re.compile(
    r"""^import\s+(type\s+)?\{?(\s*(rt|g|Rt|Graphics|Hooks|Entity)\b\s*,?)+\s*\}?\s*from\s*["'][^"']+["'];?[ \t]*$""",
    re.M,
)
_COMMON_JS = re.compile(r"^module\.exports\s*=", re.M)


def _elisions(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "comment" and _ELISION.search((node.text or b"").decode()):
            yield node
        pending += node.named_children


def _as_javascript(code: str) -> str:
    """Types are stripped, and an import of what each hook is handed anyway is dropped."""
    if (
        read_script(code).broken_at
        and not (stripped := esbuild("--loader=ts", "--charset=utf8", stdin=code)).returncode
    ):
        code = "\n".join(
            [stripped.stdout, *(match[0] for match in REMOVAL.finditer(code))]
        )  # comments are stripped too
    return _COMMON_JS.sub("export default", _RUNTIME_IMPORT.sub("", code))


def _with_hooks_exported(code: str) -> str:
    """A function with a hook's name that nothing calls was meant as that hook."""
    data, exports = code.encode(), read_script(code).exports
    for statement in reversed(parse(code).named_children):
        hooks = declared_by(statement).intersection(members("Hooks")) - exports.keys()
        if any(len(re.findall(rf"(?<![\w.]){name}\b", _bare(code))) == 1 for name in hooks):
            data = data[: statement.start_byte] + b"export " + data[statement.start_byte :]
    return data.decode()


def _bare(code: str) -> str:
    return re.sub(r'//.*|/\*[\s\S]*?\*/|"[^"\n]*"', "", code)


def is_declarations(block: str) -> bool:
    statements = [node for node in parse(block).named_children if node.type != "comment"]
    return bool(statements) and all(declared_by(node) or node.type == "export_statement" for node in statements)


def is_a_part_of(block: str, base: str) -> bool:
    """Asked to mend a file, a model often sends just the functions that change, without saying so."""
    part, whole = read_script(block), read_script(base)
    leans_on_it = any(name in whole.declared for name, _ in part.free)
    is_much_less = len(part.exports) * 2 < len(whole.exports) and len(part.declared) * 2 < len(whole.declared)
    return is_declarations(block) and not whole.broken_at and (leans_on_it or is_much_less)


def _require_declarations(patch: str, path: str) -> None:
    if read_script(patch).broken_at:
        problem = syntax_findings(patch, path)[0]
        line = patch.split("\n")[(problem.line or 1) - 1].strip()[:200]
        raise unusable(f"The patch is not whole declarations: {problem.message}, at: {line}")
    for node in parse(patch).named_children:
        if not declared_by(node) and node.type not in ("comment", "empty_statement", "export_statement"):
            raise unusable(f"A patch holds whole functions and constants, not: {(node.text or b'').decode()[:100]}")


def written(path: str, block: str, base: str | None, is_patch: bool) -> str:
    """A block that says "the rest is unchanged" between its functions is a patch. Inside one, it has lost code."""
    elisions = list(_elisions(parse(block)))
    if any(each.parent and each.parent.parent for each in elisions) or (elisions and base is None):
        raise unusable(f"{path} leaves out code with a comment. Send every line of each function.")
    if is_patch and base is None:
        raise unusable(f"There is no {path} to patch. Send the whole file.")
    data = block.encode()
    for each in sorted(elisions, key=lambda node: -node.start_byte):
        data = data[: each.start_byte] + data[each.end_byte :]
    code = _as_javascript(data.decode())
    if base is not None and (is_patch or elisions):
        if elisions and not is_patch and not _bare(code).strip():
            raise unusable(f"{path} holds only a comment. Send the code.")
        _require_declarations(code, path)
        if read_script(base).broken_at:
            raise unusable(f"{path} has a syntax error, so it cannot be patched. Send the whole file.")
        code = patched(base, code)
    return _with_hooks_exported(code) if path.startswith("src/behaviors/") else code
