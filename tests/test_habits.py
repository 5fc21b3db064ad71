"""Models' habits that are mended for free: each reply must mean exactly what the tidy one does."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonpointer import resolve_pointer, set_pointer
from scripted import BRIEF, CODE, GAME_JS, code, design, good_replies

from playproof.contracts.verdict import Invalid
from playproof.runtime.recipe import example
from playproof.runtime.references import strings_in
from playproof.studio.prompts import fenced
from playproof.studio.roles.asset import Asset
from playproof.studio.roles.classify import Classify
from playproof.studio.roles.config import Config
from playproof.studio.roles.design import Designer
from playproof.studio.roles.role import Task

TASK = Task(BRIEF, example().source.game.profile, example().design())
TIDY = {Designer: design(), Config: good_replies()["config"], Asset: good_replies()["asset"]}
G = "/gameDefinition"


def with_edits(role, edits):
    reply = json.loads(TIDY[role])
    for pointer, value in edits.items():
        set_pointer(reply, pointer, value(resolve_pointer(reply, pointer)) if callable(value) else value)
    return json.dumps(reply)


def listed(table):
    return [{"id": name, **entry} for name, entry in table.items()]


HABITS = [
    (
        Designer,
        {
            f"{G}/controls/left/keys": ["Left", "a"],
            f"{G}/controls/puff": {"type": "keyboard", "label": "Puff", "key": " "},
        },
    ),
    (Designer, {f"{G}/rules/lose": "state.lives <= 0", f"{G}/rules/win": [["$state.nectar", ">=", "level.target"]]}),
    (Designer, {f"{G}/entities": listed, "/assets": listed, "/config": listed}),
    (Designer, {f"{G}/behaviors/4": "game", f"{G}/scenes": [{"name": "One"}], f"{G}/legend": None}),
    (Designer, {f"{G}/hud/0/value": "state.score", f"{G}/entities/bee/description": "The hero", "/notes": "Enjoy"}),
    (Designer, {"/claims/1/check": "$state.lives === 3", "/claims/2/then": ["state.nectar", "increases"]}),
    (Designer, {"/claims/4/when": {"press": "puff"}, "/assets/garden/kind": "Background", "/unmet": ""}),
    (Designer, {"/config/lives": {"value": 3, "fixed": True}, "/profile": {"tickModel": "realtime"}}),
    (Config, {"/scenes/0": lambda scene: {"name": scene["name"], **scene["data"]}}),
    (Config, {"/config/beeSpeed": {"value": 280, "min": 1}}),
    (Asset, {"/assets/tune/melody": lambda notes: notes.replace(" ", " | ", 3), "/assets/tune/bass": str.split}),
    (Asset, {"/assets/garden/layers/-": {"shape": "volcano", "color": "red"}, "/assets/bee": {"emoji": "🐝"}}),
    (Asset, {"/assets": listed}),
]


@pytest.mark.parametrize(("role", "edits"), HABITS, ids=range(len(HABITS)))
def test_a_habit_means_what_the_tidy_reply_does(role, edits):
    assert role().read(with_edits(role, edits), TASK) == role().read(TIDY[role], TASK)


def test_fields_at_the_wrong_depth_are_moved():
    flat = json.loads(design())
    flat |= flat.pop("gameDefinition")
    deep = json.loads(design())
    deep["gameDefinition"] |= {key: deep.pop(key) for key in ("claims", "config")}
    for reply in ({"design": flat}, deep):
        assert Designer().read(json.dumps(reply), TASK) == example().design()


def test_a_bare_list_is_the_levels():
    scenes = json.loads(TIDY[Config])["scenes"]
    assert (
        Config().read(f"```json\n{json.dumps(scenes)}\n```", TASK).scenes
        == example().source.game.game_definition.scenes
    )


def test_a_profile_may_be_spelt_loosely():
    profile = Classify().read('{"tickModel": "Turn Based", "archetype": "Card_Battle"}', TASK)
    assert (profile.tick_model, profile.archetype) == ("turn-based", "card-battle")


@pytest.mark.parametrize("edits", [{"/claims/2/given/state": {"nectar": 1}}, {f"{G}/entities/bee/speed": 5}], ids=str)
def test_an_unknown_key_that_means_something_is_never_dropped(edits):
    with pytest.raises(Invalid, match="Extra inputs"):
        Designer().read(with_edits(Designer, edits), TASK)


ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a$ ", max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "kind", "value", "keys", "shape"]), inner)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("role", TIDY)
@given(data=st.data())
def test_any_value_anywhere_is_read_or_found_unusable(role, data):
    leaves = [pointer.split("/") for pointer, _ in strings_in(json.loads(TIDY[role])) if pointer]
    place = data.draw(st.sampled_from(leaves))
    reply = with_edits(role, {"/".join(place[: data.draw(st.integers(2, len(place)))]): data.draw(ODD)})
    try:
        assert role().read(reply, TASK)
    except Invalid as invalid:
        assert invalid.findings


@pytest.mark.parametrize(
    "text",
    [
        CODE.replace("export ", ""),
        CODE.replace("export ", "") + "module.exports = { start, update, onPress, overlay, autoplay };\n",
        'import type { Rt } from "../runtime";\n' + CODE.replace("(rt) {", "(rt: Rt): any {"),
        'import { rt } from "playproof";\n' + CODE,
    ],
    ids=["unexported", "commonjs", "typescript", "imports rt"],
)
def test_a_habit_in_code_costs_no_attempt(text, studio, scripted):
    assert fenced({GAME_JS: text}) != code()
    result = studio.make(BRIEF, give_up_after=1, **scripted(logic=[fenced({GAME_JS: text})]).settings)
    assert (result.status, result.reason) == ("succeeded", None)
