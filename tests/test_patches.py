import json
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof.contracts.verdict import Invalid
from playproof.runtime.recipe import recipe, recipe_names
from playproof.runtime.script import read_script
from playproof.studio.replies.patches import merged, patched
from playproof.studio.replies.reading import code_blocks

GAME = "src/behaviors/game.js"
BASE = """const A = 1, B = 2; // sizes

// Doubles.
function twice(x) {
  return x * B;
}

export function start(rt) {
  rt.state.n = twice(A);
}

export function update(rt) {}
"""
VALUES = st.recursive(
    st.integers() | st.text("ab"), lambda inner: st.dictionaries(st.text("ab", max_size=2), inner), max_leaves=8
)


def read(block, heading=GAME):
    return code_blocks(f"{heading}\n```js\n{block}\n```", [GAME], {GAME: BASE})[0][GAME]


@given(VALUES, VALUES)
def test_a_json_patch_wins_and_applies_once(base, patch):
    before = json.dumps(base)
    result = merged(base, patch)
    assert merged(result, patch) == result == merged(patch, result)
    assert json.dumps(base) == before


def test_null_deletes_a_key_but_is_a_value_for_a_new_one():
    assert merged({"a": 1, "b": {"c": 2, "d": None}}, {"a": None, "b": {"e": None}}) == {
        "b": {"c": 2, "d": None, "e": None}
    }


@pytest.mark.parametrize("name", recipe_names())
def test_a_recipe_patched_with_nothing_or_itself_is_the_same(name):
    for code in recipe(name).source.files.values():
        assert patched(code, "").split() == patched(code, code).split() == code.split()


@given(*[st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 99))] * 2, st.booleans())
def test_each_function_comes_from_the_patch_or_else_the_base(base, patch, as_constants):
    def line(name, value):
        return (
            f'export const {name} = "é{value}";'
            if as_constants
            else f'export function {name}() {{ return "é{value}"; }}'
        )

    result = patched(*("\n".join(line(*each) for each in part.items()) for part in (base, patch)))
    assert sorted(filter(None, result.split("\n"))) == sorted(line(*each) for each in (base | patch).items())


def test_one_constant_of_a_line_is_replaced():
    result = read("const B = 5;", f"patch {GAME}")
    assert ("B = 2" in result, "const B = 5;" in result, "const A = 1;" in result) == (False, True, True)


def test_a_constant_comes_after_those_that_it_needs():
    result = read("const A = half();\nfunction half() { return LATE / 2; }\nconst LATE = 8;", f"patch {GAME}")
    assert result.index("const LATE") < result.index("const A")


def test_what_is_removed_or_left_unused_goes():
    result = read("// remove update\nexport function start(rt) { rt.state.n = A; }", f"**Patch** `{GAME}`")
    assert read_script(result).declared == {"A", "B", "start"}
    assert "Doubles" not in result


def test_a_replaced_hook_is_still_exported():
    assert read_script(read("function update(rt) { rt.state.n++; }", f"patch {GAME}")).exports.keys() == {
        "start",
        "update",
    }


@pytest.mark.parametrize("comment", ["// ... rest unchanged", "/* the rest is the same */", "// 其余代码不变"])
def test_rest_unchanged_between_functions_is_a_patch(comment):
    result = read(f"export function update(rt) {{ rt.state.n++; }}\n{comment}")
    assert result == BASE.replace("update(rt) {}", "update(rt) { rt.state.n++; }")


@pytest.mark.parametrize("heading", [GAME, f"patch {GAME}"])
@pytest.mark.parametrize(
    "block",
    ["export function start(rt) {\n  // ... existing code ...\n  rt.win();\n}", "// ... rest unchanged\nfunction f( {"],
)
def test_a_patch_that_lost_code_is_never_taken(block, heading):
    with pytest.raises(Invalid):
        read(block, heading)


def test_a_file_that_is_only_a_comment_is_never_taken():
    with pytest.raises(Invalid, match="only a comment"):
        read("// ... rest of the file unchanged")


@pytest.mark.parametrize("loose", ["rt.state.n = 5;", "if (rt.time > 1) rt.win();"])
def test_lines_from_inside_a_function_are_no_patch(loose):
    with pytest.raises(Invalid, match="whole"):
        read(loose, f"patch {GAME}")


@pytest.mark.parametrize(
    ("base", "patch", "expected"),
    [
        (
            BASE,
            "// Remove shots that leave the start area\nconst C = 1;",
            BASE.replace("sizes\n", "sizes\nconst C = 1;\n"),
        ),
        (
            "export const A = 1; export const C = 2;",
            "export const A = 4; // four",
            "export const A = 4; // four\nexport const C = 2;",
        ),
        (
            'import { a, b } from "./x.js";\nf(a, b);',
            'import { a, c } from "./x.js";',
            'import { a, c } from "./x.js";\nimport { b } from "./x.js";\nf(a, b);',
        ),
        (
            "const { abs, min } = Math;\nf(abs, min);",
            "const min = 1;",
            "const min = 1;\nconst { abs } = Math;\nf(abs, min);",
        ),
        ("let A = 1, C;\nf(A, C);", "let A = 2;", "let A = 2;\nlet C;\nf(A, C);"),
        ("export function shared() {}", "function shared() { go(); }", "export function shared() { go(); }"),
        (
            "function a() {}\nexport default { a };",
            "function b() {}\nexport default { a, b };",
            "function a() {}\nexport default { a, b };\nfunction b() {}",
        ),
        (
            "const T = [];\nfunction f() {}\nT.push(f());",
            "const M = T.length;",
            "const T = [];\nfunction f() {}\nT.push(f());\nconst M = T.length;",
        ),
    ],
    ids=range(8),
)
def test_a_patch_loses_nothing_that_it_does_not_name(base, patch, expected):
    assert [line for line in patched(base, patch).split("\n") if line] == [
        line for line in expected.split("\n") if line
    ]


NEW = "export function update(rt) { rt.state.n = twice(3); }"


@pytest.mark.parametrize(
    "reply",
    [
        f"### {GAME} (patch)\nThis fixes it:\n```js\n{NEW}\n```",
        f"patch {GAME}\n```js\nconst B = 2;\n```\nand also\n```js\n{NEW}\n```",
        f"patch {GAME}\n```js\n{NEW}\n```\nThe key line of game.js:\n```js\ntwice(3);\n```",
        f"{GAME}\n```js\n{NEW}\n```",
        f"{GAME}\n```js\n// ... existing functions ...\n{NEW}\n```",
    ],
    ids=range(5),
)
def test_a_part_of_a_file_never_takes_its_place(reply):
    code = code_blocks(reply, [GAME], {GAME: BASE}, mending=True)[0][GAME]
    assert (NEW in code, read_script(code).declared) == (True, read_script(BASE).declared)


@pytest.mark.parametrize(
    ("comment", "is_lost"),
    [
        ("// ...", True),
        ("// ... (previous code)", True),
        ("/* ... existing logic ... */", True),
        ("// the rest of the row stays the same", False),
        ("// ...and it bounces", False),
    ],
)
def test_only_a_comment_that_stands_for_code_is_an_elision(comment, is_lost):
    with pytest.raises(Invalid) if is_lost else nullcontext():
        assert comment in read(f"export function update(rt) {{\n  {comment}\n}}", f"patch {GAME}")
