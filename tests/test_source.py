"""Reading, hashing, validating and editing a source."""

import json
import subprocess

import pytest
from games import GAME_JS, changed, in_update, line_of
from hypothesis import given
from hypothesis import strategies as st

from playproof import BadInput
from playproof.contracts.build import BuildRequest
from playproof.contracts.source import Source
from playproof.contracts.verdict import Invalid
from playproof.runtime.build import build
from playproof.runtime.gates.f_wiring import unresolved
from playproof.runtime.project import pretty_json, read_project, write_source
from playproof.runtime.recipe import example
from playproof.runtime.script import read_script
from playproof.runtime.sprites import emoji_in
from playproof.runtime.validation import validate
from playproof.studio.edits import edited

SOURCE = example().source
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**53), 2**53)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("map"), inner),
    max_leaves=12,
)


@given(json_values)
def test_pretty_json_reads_back(value):
    assert json.loads(pretty_json(value)) == value


@given(value=json_values)
def test_the_hash_survives_a_folder_and_the_store(value, tmp_path_factory):
    source, folder = edited(SOURCE, {"/gameDefinition/state/extra": value}), tmp_path_factory.mktemp("source")
    write_source(folder, source)
    assert (
        read_project(folder).hash
        == Source.model_validate_json(source.model_dump_json()).hash
        == source.hash
        != SOURCE.hash
    )


def test_how_a_number_is_spelt_changes_nothing():
    respelt = edited(SOURCE, {"/gameDefinition/entities/bee/width": 52.0, "/gameDefinition/state/score": 0.0})
    assert build(BuildRequest(source=respelt)).summary == build(BuildRequest(source=SOURCE)).summary


@given(st.text(min_size=1))
def test_any_change_to_a_file_changes_the_hash(text):
    assert changed(append=text).hash != SOURCE.hash


@given(
    st.sampled_from(
        ["/config/lives", "/gameDefinition/entities/bee", "/gameDefinition/scenes/9", "/claims/0/kind", "/x/y", "x", ""]
    ),
    json_values,
)
def test_an_edit_gives_a_valid_source_or_findings_and_leaves_the_original(pointer, value):
    before = SOURCE.hash
    try:
        assert Source.model_validate(edited(SOURCE, {pointer: value}).model_dump())
    except Invalid as invalid:
        assert invalid.findings
    assert SOURCE.hash == before


@pytest.mark.parametrize(
    "statement",
    [
        "window.close();",
        "eval('1');",
        "new Function('return 1');",
        "setTimeout(() => {}, 9);",
        "import('./x.js');",
        "require('fs');",
        "__GameBundle.app;",
        "w\\u0069ndow;",
        "undeclared = 1;",
        "({ document } = {});",
        "const all = { globalThis };",
        "{ let fetch; } fetch('/');",
        "(function (a = self) { var self; })();",
        "({ [location](location) {} });",
        "(function top() {}); top;",
        "try {} catch (parent) {} parent;",
        "const { a = origin } = {};",
        "const = 1;",
    ],
)
def test_code_cannot_name_the_page(statement):
    source = in_update(statement)
    assert [(each.file, each.line) for each in validate(source)] == [(GAME_JS, line_of(source, statement))]


def test_ordinary_javascript_is_accepted():
    code = """
    class Top { static #n = 1; name = 2; get length() { return Top.#n; } go({ a: [name, ...rest], b = name }, ...more) { return [rest, b, more, arguments]; } }
    function hoisted() { if (later) { var status = 1; } outer: for (const [top, { x }] of []) { continue outer; } return status; }
    const later = (event) => function self() { return self ?? event?.window; }, short = screen => screen;
    for (let i = 0; i < 1; i++) switch (i) { case 0: let close = `${i}`; close += Date.now(); console.log(close); }
    export { hoisted as document };
    """
    assert validate(changed(append=code)) == []


@pytest.mark.parametrize(
    "name", ["fs", "/etc/passwd", "../../game.json", "../main.js", "playproof", "https://example.com/x.js", "./none.js"]
)
def test_imports_stay_inside_src(name):
    assert "cannot be imported" in validate(changed(append=f'export * from "{name}";'))[0].message


def test_a_game_may_import_its_own_files():
    source = edited(
        changed(append='import { n } from "../lib/n.js"; export const hint = () => n;'),
        {},
        {"src/lib/n.js": "export const n = 987654;"},
    )
    assert "987654" in build(BuildRequest(source=source)).package.engine_bundle


def test_lowering_keeps_the_value_of_powers():
    cases = [
        "2**3**2",
        "(-2)**2*3",
        "[2**-1][0]**2",
        "(()=>{let a=3;a**=1+1;return(a)**2})()",
        "1+2\n**\n3",
        "'**'.length**2",
    ]
    lowered = [read_script(case).lowered for case in cases]
    assert [text.count("\n") for text in lowered] == [case.count("\n") for case in cases]
    assert "**" not in "".join(lowered).replace("'**'", "")
    values = [subprocess.check_output(["node", "-p", f"[{','.join(each)}]"]) for each in (cases, lowered)]
    assert values[0] == values[1]


@given(st.text(alphabet="abc(){}[]=>*;,.`$'\"/\\\n 猫"))
def test_reading_a_script_never_fails(text):
    assert read_script(text).lowered.count("\n") >= text.count("\n")


@pytest.mark.parametrize(
    ("pointer", "value", "says"),
    [
        ("/gameDefinition/player", "be", 'The nearest is "bee"'),
        ("/gameDefinition/hud/0/value", "$state.scor", 'The nearest is "score"'),
        ("/gameDefinition/entities/bee/render/asset", "garden", "no picture asset"),
        ("/gameDefinition/behaviors/0/params/speed", "fast", "does not match"),
        ("/gameDefinition/behaviors/0/params/left", "west", 'no "key" control'),
        ("/gameDefinition/behaviors/1/params/add", {"honey": 1}, "no state key"),
        ("/gameDefinition/behaviors/3/params/hazards", ["wasp"], "no entity type"),
        ("/gameDefinition/scenes/1/data", {"spiders": 1}, 'has no "target"'),
        ("/claims/4/when", [{"button": "go"}], "no control has that kind"),
    ],
)
def test_a_broken_reference_has_a_pointer(pointer, value, says):
    (finding,) = unresolved(edited(SOURCE, {pointer: value}))
    assert (finding.pointer, says in finding.message) == (pointer, True)


def test_an_oversized_bundle_is_not_packaged():
    noise = "".join(f"{(n * 2654435761) ** 3 % 2**64:x}" for n in range(60_000))
    with pytest.raises(Invalid, match="gzipped; the limits are"):
        build(BuildRequest(source=changed(append=f'export const hint = () => "{noise}";')))


def test_an_oversized_source_is_refused(tmp_path):
    write_source(tmp_path, SOURCE)
    (tmp_path / "src/big.js").write_text("/" * 2_000_001)
    with pytest.raises(BadInput, match="200 files and 2 MB"):
        read_project(tmp_path)


def test_only_the_art_in_use_is_inlined_and_missing_art_is_a_warning():
    built = build(BuildRequest(source=edited(SOURCE, {"/assets/flower/emoji": "flower"})))
    assert [asset.id for asset in built.package.assets] == ["red-heart", "honeybee", "spider"]
    assert built.summary.log == ['Asset "flower" has no picture, so it is drawn as a disc.']
    assert emoji_in("猫🐈‍⬛🐈 x❤️") == ["🐈‍⬛", "🐈", "❤"]
