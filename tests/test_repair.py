"""Repair: patches, circles, the tool loop and skills."""

import json
from itertools import pairwise

import pytest
from scripted import (
    BRIEF,
    BROKEN,
    CODE,
    CRASH,
    GAME_JS,
    HOOK,
    Raw,
    calling,
    code,
    completion,
    edits,
    good_replies,
    rows,
)

from playproof.studio.prompts import transcript
from playproof.studio.skills import Skills
from playproof.studio.store import Store

UPDATE = CODE[CODE.index(HOOK) : CODE.index("export function onPress")]
PATCH = f"patch {GAME_JS}\n```js\n{UPDATE}```"
FIX = ("write", {"path": GAME_JS, "content": UPDATE, "patch": True})
PLAY = ("play", {})


def crashing(name):
    return code(HOOK, f"{HOOK}  {CRASH.replace('flap', name)}\n")


def last_turn(request):
    return request.messages[-1]["content"]


def test_a_patch_mends_one_function_and_each_prompt_extends_the_last(studio, scripted, tmp_path):
    server = scripted(logic=[BROKEN, "No.", crashing("beat"), PATCH])
    result = studio.make(BRIEF, out=tmp_path, **server.settings)
    assert (result.status, result.fail_count, (tmp_path / GAME_JS).read_text()) == ("succeeded", 3, CODE)
    asked = server.asked("logic")
    assert all(later.messages[: len(each.messages)] == each.messages for each, later in pairwise(asked))
    assert ["game.json\n```" in last_turn(each) for each in asked[1:]] == [True, False, False]


def test_a_prefix_is_the_same_bytes_in_every_game(studio, scripted):
    server = scripted(classify=['{"archetype": "dodge"}', '{"archetype": "snake"}'])
    for brief in (BRIEF, "a bee gathers nectar"):
        assert studio.make(brief, **server.settings).status == "succeeded"
    assert len({(each.role, each.messages[0]["content"]) for each in server.requests}) == 5
    assert len({each.messages[1]["content"] for each in server.requests}) == 10


def test_the_same_wrong_fix_is_not_played_again_and_leads_to_a_rewrite(studio, scripted):
    server, events = scripted(logic=[BROKEN, BROKEN, BROKEN, code()]), []
    result = studio.make(BRIEF, on_event=events.append, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 3)
    nodes = [event.node for event in events if event.kind == "started" and event.node in ("play", "repair", "rewrite")]
    assert nodes == ["play", "repair", "repair", "rewrite", "play"]
    first, _, warned, afresh = server.asked("logic")
    assert "already failed" in last_turn(warned)
    assert "look for another cause" in last_turn(warned)
    assert [each["role"] for each in afresh.messages] == ["system", "user"]
    assert last_turn(afresh).startswith(last_turn(first))
    assert "(reading 'flap')" in last_turn(afresh)


def test_other_code_with_the_same_finding_is_a_circle_too(studio, scripted):
    server = scripted(logic=[crashing("a"), crashing("b"), crashing("c"), code()])
    assert studio.make(BRIEF, **server.settings).fail_count == 3
    assert [len(each.messages) for each in server.asked("logic")] == [2, 4, 6, 2]


def test_a_conversation_that_outgrows_the_context_starts_again(studio, scripted):
    too_long = Raw(400, {"error": {"code": "context_length_exceeded"}})
    server = scripted(logic=[BROKEN, too_long, PATCH])
    result = studio.make(BRIEF, **server.settings)
    assert (result.status, result.fail_count, len(server.asked("logic")[-1].messages)) == ("succeeded", 1, 2)
    assert CRASH in last_turn(server.asked("logic")[-1])


def test_thinking_that_uses_the_whole_cap_is_one_failure(studio, scripted):
    server = scripted(design=[Raw(body=completion("", "length")), good_replies()["design"]])
    assert studio.make(BRIEF, **server.settings).fail_count == 1
    assert "Thinking used all of it" in last_turn(server.asked("design")[1])


def test_a_server_that_ignores_json_mode_is_still_checked(studio, scripted):
    server = scripted(config=['{"scenes": "three nice ones"}', good_replies()["config"]])
    result = studio.make(BRIEF, provider="vllm", **server.settings)
    first, second = server.asked("config")
    assert (result.fail_count, first.body["response_format"]) == (1, {"type": "json_object"})
    assert '{"scenes": [{"name"' in first.messages[0]["content"]
    assert "/scenes: Input should be a valid list" in last_turn(second)
    assert all(
        "json" in each.messages[0]["content"].lower() for each in server.requests if "response_format" in each.body
    )


def test_the_tool_loop_sends_each_message_back_as_it_came(studio, scripted, tmp_path):
    looking = calling(
        ("read", {"path": "game.js"}), PLAY, ("fly", {}), ("write", {"path": 1}), reasoning_content="Hmm."
    )
    tuning = [
        ("set_config", {"key": "beeSpeed", "value": 300}),
        ("set_asset", {"id": "flower", "spec": {"kind": "sprite", "emoji": "🌻"}}),
    ]
    server = scripted(logic=[BROKEN, looking, calling(FIX, *tuning, ("build", {})), calling(PLAY), "never asked"])
    result = studio.make(BRIEF, out=tmp_path, repair_mode="tools", provider="deepseek", **server.settings)
    assert (result.status, result.fail_count, len(server.asked("logic"))) == ("succeeded", 1, 4)
    body = server.asked("logic")[-1].body
    assert [tool["function"]["name"] for tool in body["tools"]] == [
        "read",
        "write",
        "build",
        "play",
        "set_config",
        "set_asset",
    ]
    assert "tool_choice" not in body
    assert looking.body["choices"][0]["message"] in body["messages"]
    told = [each["content"] for each in body["messages"] if each["role"] == "tool" and each["tool_call_id"]]
    for text, part in zip(
        told,
        [f"10   {CRASH}", "[B_stable]", 'no tool "fly"', "arguments are wrong", *["Done."] * 3, "It builds."],
        strict=True,
    ):
        assert part in text
    game = json.loads((tmp_path / "game.json").read_text())
    assert (game["config"]["beeSpeed"]["value"], game["assets"]["flower"]["emoji"]) == (300, "🌻")


def test_the_tool_loop_is_bounded_and_cannot_weaken_or_pass_a_game(studio, scripted):
    cheat = calling(("set_config", {"key": "lives", "value": 99}), ("write", {"path": "../../evil.js", "content": "1"}))
    server = scripted(logic=[BROKEN, cheat, cheat, cheat, edits({"/claims": []}), "All gates pass now."])
    result = studio.make(BRIEF, repair_mode="tools", tool_steps=3, give_up_after=3, **server.settings)
    assert (result.status, result.fail_count, len(server.asked("logic"))) == ("failed", 3, 6)
    assert "outside its range" in server.asked("logic")[2].messages[-2]["content"]
    assert "should match pattern" in last_turn(server.asked("logic")[2])
    assert "This is frozen" in last_turn(server.asked("logic")[5])


def test_tool_calls_written_as_text_work_too(studio, scripted):
    leaked = "".join(
        f"<tool_call>{json.dumps({'name': name, 'arguments': given})}</tool_call>" for name, given in (FIX, PLAY)
    )
    result = studio.make(BRIEF, repair_mode="tools", **scripted(logic=[BROKEN, leaked]).settings)
    assert (result.status, result.fail_count) == ("succeeded", 1)
    assert "<tool_call>" in transcript([], [{"function": {"name": "play"}}])


def test_a_blocked_tool_loop_resumes_and_repeats_no_call(studio, scripted):
    server = scripted(logic=[BROKEN, calling(FIX), Raw(402, "{}"), calling(PLAY)])
    blocked = studio.make(BRIEF, repair_mode="tools", **server.settings)
    assert studio.resume(blocked.run_id, base_url=server.url).status == "succeeded"
    assert len(server.asked("logic")) == 4
    assert rows(studio, f"SELECT count(*) n FROM llm_calls WHERE run_id = '{blocked.run_id}' AND role = 'repair'") == [
        {"n": 3}
    ]


@pytest.fixture
def no_skills_left(home):
    yield
    for path in home.glob("skills/*.json"):
        path.unlink()


def test_only_a_fix_that_turned_the_gate_green_becomes_a_skill(studio, scripted, home, tmp_path):
    def learnt(*replies):
        result = studio.make(BRIEF, give_up_after=2, **scripted(logic=list(replies)).settings)
        return Skills(tmp_path).curate([Store(home).state(result.run_id)])

    assert learnt(BROKEN, crashing("beat")) == []
    assert learnt(BROKEN, code("const PUFF", "null.x; const PUFF")) == []  # the gate was not reached
    (skill,) = learnt(BROKEN, PATCH)
    assert (skill.gate, [line for line in skill.fix if line[0] in "+-"][2:]) == ("B_stable", [f"-  {CRASH}"])
    assert learnt(BROKEN, PATCH) == []
    assert [len(each.runs) for each in Skills(tmp_path).all()] == [2]


def test_matching_skills_join_the_repair_prompt(studio, scripted, cli, home, no_skills_left):
    studio.make(BRIEF, **scripted(logic=[BROKEN, PATCH]).settings)
    assert "B_stable" in [each["gate"] for each in json.loads(cli("skills", "curate", "--json").stdout)]
    assert "B_stable" in cli("skills").stdout
    files = {path: path.read_bytes() for path in home.glob("skills/*.json")}
    alike, other = (
        scripted(logic=[crashing("buzz"), PATCH]),
        scripted(logic=[code(HOOK, f"{HOOK}  rt.state.nectar = NaN;\n"), PATCH]),
    )
    for server in (alike, other):
        assert studio.make(BRIEF, **server.settings).status == "succeeded"
    assert ["mended like findings" in last_turn(each.asked("logic")[1]) for each in (alike, other)] == [True, False]
    assert {path: path.read_bytes() for path in home.glob("skills/*.json")} == files

    for path in files:
        path.write_text("{")
    result = studio.make(BRIEF, **scripted(logic=[BROKEN, PATCH]).settings)
    assert (result.status, result.error_code) == ("blocked", "bad_skill")
