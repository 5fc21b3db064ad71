import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof.contracts.verdict import Invalid
from playproof.studio.prompts import fenced
from playproof.studio.replies.markup import leaked_calls
from playproof.studio.replies.reading import code_blocks, json_object

GAME = "src/behaviors/game.js"
CODE = "export function start() {}\n"


@given(
    st.dictionaries(st.text(), st.text() | st.integers()),
    st.sampled_from(
        [
            "{}",
            "Sure {{name}}!\n```json\n{}\n```\nDone.",
            "It is {}. Bye.",
            '<think>{{"a": 1}}</think>{}',
            "```\r\n{}\r\n```",
            '<minimax:tool_call><invoke name="x">{{"a": 1}}</invoke></minimax:tool_call>{}',
        ]
    ),
)
def test_an_object_is_found_however_it_is_wrapped(value, wrapping):
    assert json_object(wrapping.format(json.dumps(value))) == value


@given(st.dictionaries(st.from_regex(r"src/behaviors/[a-z]{1,8}\.js", fullmatch=True), st.text("ab`\n;= "), min_size=1))
def test_files_survive_being_fenced(files):
    files = {path: f"export {text}".rstrip() + "\n" for path, text in files.items()}
    assert code_blocks(fenced(files), [], {}) == (files, {})


@given(st.text() | st.text('{}[]":,`\n jsonexport.'))
def test_any_text_is_read_or_found_unusable(text):
    for read in (json_object, lambda reply: code_blocks(reply, [GAME], {})):
        try:
            assert read(text) is not None
        except Invalid as invalid:
            assert invalid.findings


@pytest.mark.parametrize(
    "reply",
    [
        f"### `{GAME}`\n\n```javascript\n{CODE}```",
        f"```js {GAME}\n{CODE}```",
        f"**game.js**:\n```\n{CODE}```",
        f"Here:\n```js\n{CODE}```",
        f"game.ts\n```ts\n{CODE}```",
        f"I should write other.js first.</think>\n```js\n{CODE}```",
        f'<tool_call>{{"name": "think"}}</tool_call>\n{GAME}\n```js\n{CODE}```',
        CODE.rstrip(),
    ],
)
def test_a_file_is_named_in_any_usual_way(reply):
    assert code_blocks(reply, [GAME], {})[0] == {GAME: CODE}


@pytest.mark.parametrize("reply", [f"{GAME}\n```js\n{CODE}", f"{GAME}\n```js\n{CODE}// ... rest unchanged\n```", "No."])
def test_incomplete_code_is_never_taken(reply):
    with pytest.raises(Invalid):
        code_blocks(reply, [GAME], {})


@pytest.mark.parametrize("reply", ['{"a": {"b": 1}', '{"a": NaN}', '{"a": "\\ud800"}', '{"a":' * 100_000], ids=range(4))
def test_broken_json_is_never_taken(reply):
    with pytest.raises(Invalid):
        json_object(reply)


@pytest.mark.parametrize(
    "reply", ['{"a": [1, 2,],}', '{\n// why\n"a": [1, /* and */ 2]}', "{a: [1, 2]}", "Here: {'a': [1, 2]} Done."]
)
def test_loose_json_is_read(reply):
    assert json_object(reply) == {"a": [1, 2]}


@given(st.dictionaries(st.text("ab"), st.lists(st.text("ab}") | st.integers()), min_size=1), st.data())
def test_json_that_is_cut_anywhere_is_never_taken(value, data):
    text = json.dumps(value)
    with pytest.raises(Invalid):
        json_object(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    "markup",
    [
        '<tool_call>\n{"name": "read", "arguments": {"path": "a.js"}}\n</tool_call>',
        '<minimax:tool_call>\n<invoke name="read">\n<parameter name="path">a.js</parameter>\n</invoke>\n</minimax:tool_call>',
        '<｜DSML｜function_calls><｜DSML｜invoke name="read"><｜DSML｜parameter name="path" string="true">a.js</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>',
        "<tool_call>\n<function=read>\n<parameter=path>\na.js\n</parameter>\n</function>\n</tool_call>",
    ],
    ids=range(4),
)
def test_a_tool_call_leaked_into_the_content_is_a_call_and_no_answer(markup):
    assert leaked_calls(f"Let me look.\n{markup}") == [("read", '{"path": "a.js"}')]
    with pytest.raises(Invalid, match="no JSON object"):
        json_object(markup)


@pytest.mark.parametrize(
    "unit", ["{ ", "<tool_call>", "```\n", "<think>", "// ...", "a", "a/", " ", '<invoke name="a">']
)
def test_a_reply_that_stutters_is_dealt_with(unit):
    text = unit * (60_000 // len(unit))
    for reply in (text, f"{text}\n```js\n{text}\n```", f"<tool_call>{text}"):
        assert len(leaked_calls(reply)) < 2
        for read in (json_object, lambda reply: code_blocks(reply, [GAME], {})):
            with pytest.raises(Invalid):
                read(reply)


def test_the_answer_is_the_longest_object_and_never_half_of_one():
    assert json_object('Using {"extends": true} as asked: {"extends": true, "a": [1, 2]} or {"b"') == {
        "extends": True,
        "a": [1, 2],
    }
    assert json_object('Here they are:\n[{"a": 1}, {"a": 2}]', "scenes") == {"scenes": [{"a": 1}, {"a": 2}]}
    assert code_blocks('```json\n// edits\n{"/a": 1}\n```', [GAME], {})[1] == {"/a": 1}
    for reply in ('{"verdict": "safe"}, "objections": ["x"]}', 'With {"a": 1}: {"a": 1, "claims": [{"says": "cut'):
        with pytest.raises(Invalid):
            json_object(reply)
