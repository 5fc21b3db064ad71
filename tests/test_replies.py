import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof.contracts.verdict import Invalid
from playproof.studio.prompts import fenced
from playproof.studio.replies import code_blocks, json_object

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
        ]
    ),
)
def test_an_object_is_found_however_it_is_wrapped(value, wrapping):
    assert json_object(wrapping.format(json.dumps(value))) == value


@given(st.dictionaries(st.from_regex(r"src/behaviors/[a-z]{1,8}\.js", fullmatch=True), st.text("ab`\n;= "), min_size=1))
def test_files_survive_being_fenced(files):
    files = {path: f"export {text}".rstrip() + "\n" for path, text in files.items()}
    assert code_blocks(fenced(files), []) == (files, {})


@given(st.text() | st.text('{}[]":,`\n jsonexport.'))
def test_any_text_is_read_or_found_unusable(text):
    for read in (json_object, lambda reply: code_blocks(reply, [GAME])):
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
    ],
)
def test_a_file_is_named_in_any_usual_way(reply):
    assert code_blocks(reply, [GAME])[0] == {GAME: CODE}


@pytest.mark.parametrize("reply", [f"{GAME}\n```js\n{CODE}", f"{GAME}\n```js\n{CODE}// ... rest unchanged\n```", "No."])
def test_incomplete_code_is_never_taken(reply):
    with pytest.raises(Invalid):
        code_blocks(reply, [GAME])


@pytest.mark.parametrize("reply", ['{"a": {"b": 1}', '{"a": NaN}', '{"a": "\\ud800"}', '{"a":' * 100_000], ids=range(4))
def test_broken_json_is_never_taken(reply):
    with pytest.raises(Invalid):
        json_object(reply)
