"""Conversations with the designer, on a scripted server."""

import base64
import io
import json
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from designing import BALANCE, FIGHT, VISION, designer, is_whole, results, speaker, write
from PIL import Image
from scripted import Raw, calling, completion, design, rows
from served import CAT, until

from playproof import BadInput, Studio
from playproof.studio.designer import history

ASK = [("ask_user", {"question": "Who is it for?"})]


@pytest.fixture
def project(studio):
    return studio.project(uuid.uuid4().hex)


def talker(studio, project, server, **settings):
    return lambda message="", **more: studio.design(message, project=project.name, **server.settings | settings | more)


def test_an_idea_becomes_a_document_a_decision_and_a_game(studio, scripted, project):
    hand_offs = [
        ("delegate", {"capability": each, "task": "bees"})
        for each in ("vision.pitch", "mechanics.design", "balance.test")
    ]
    decide = (
        "decide",
        {"question": "The bee nearly always loses. Which cure?", "options": ["More hp", "Weaker spiders"]},
    )
    tune = write("mechanics/fight", numbers={"playerHp": None, "spiderHp": None, "spiderSpeed": 75, "hives": 2})
    server = designer(
        scripted,
        supervisor=[hand_offs, [decide, write("notes/early", title="x")], [("read", {"ids": ["mechanics/fight"]})], [tune, ("build_game", {})], "It is built.", "Fine."],
        specialist=[
            [write("vision/game", **VISION), write("mechanics/fight", **FIGHT)], "Pitched.",
            [write("mechanics/fight", **FIGHT)], "Ruled.",
            [write("balance/fight", **BALANCE), ("simulate", {"id": "balance/fight"})], "It is too hard.",
        ],
    )  # fmt: skip
    full = json.loads(design())
    claims = [*full["claims"], {"says": "Fast", "kind": "value", "check": ["$config.spiderSpeed", "==", 99]}]
    fast = full["config"] | {"spiderSpeed": {"value": 99, "min": 90, "max": 200}}
    server.replies["design"] = [design(claims=claims), design(claims=claims, config=fast | {"hives": fast["lives"]})]
    server.replies["config"] = [json.dumps(json.loads(server.replies["config"][0]) | {"config": {"spiderSpeed": 150}})]
    say, events = talker(studio, project, server), []
    first = say("a bee game", on_event=events.append)
    assert [ref.id for ref in first.file_refs] == ["vision/game", "mechanics/fight", "balance/fight"]
    assert (first.pending.kind, first.reply, "should be at least 0.5" in first.simulations[0].problems[0]) == (
        "decision",
        first.pending.text,
        True,
    )
    steps = {each.step: each for each in events if each.kind == "step"}
    assert [(each.name, each.parent and steps[each.parent].message) for each in steps.values()][-3:] == [
        ("delegate", ""), ("write", "balance.test: bees"), ("simulate", "balance.test: bees")
    ]  # fmt: skip
    assert "only vision" in project.turns()[0].steps[0].steps[1].result

    second = say("2")
    asked = [each for each in server.requests if each.role == "other" and speaker(each) == "supervisor"]
    assert results(asked[2]) == [
        "The user chose: Weaker spiders",
        "Not run: it came after a pause, or after 20 calls in a message.",
    ]
    assert asked[2].messages[2]["reasoning_content"] == "hm"
    assert (second.reply, second.pending, second.game_id) == ("It is built.", None, None)
    (build,) = project.info().builds
    assert "passed all nine gates at try 2" in build.report == results(asked[4])[1]
    assert "Not done: the document's hives, which the game never reads" in build.report
    assert "Bots with human reactions" in build.report
    game = studio._office.library.source(build.game_id).game
    assert (game.game_definition.title, game.config["spiderSpeed"].value, game.config["hives"].value) == (
        "Hive Run",
        75,
        2,
    )
    assert game.config["spiderSpeed"].fixed
    assert not studio.game(build.game_id).stale

    project.write("notes/later", {"title": "Not in the game"})
    assert not studio.game(build.game_id).stale
    project.write("vision/game", {"text": "Wasps."}, project.read("vision/game").revision)
    assert (studio.game(build.game_id).stale, project.info().builds[0].stale) == (True, True)
    say("and now?")
    assert "The document has changed since." in server.requests[-1].messages[-1]["content"]
    roles = rows(studio, f"SELECT DISTINCT role FROM llm_calls WHERE run_id = '{first.run_id}' ORDER BY 1")
    assert [each["role"] for each in roles] == [
        f"designer.{who}" for who in ("balance", "mechanics", "supervisor", "vision")
    ]


def test_with_no_model_it_builds_and_paints_from_the_document(studio, project):
    with pytest.raises(BadInput, match="needs a model"):
        studio.design("hello", project=project.name)
    project.write("art/player", {"title": "A fox"})
    assert project.build().error_code == "empty_document"
    assert project.paint("art/player").file_refs[0].id == "art/player"
    project.write("vision/game", {"title": "Fish Fall", "text": CAT})
    project.write("mechanics/life", {"title": "Lives", "numbers": {"lives": 6, "gravityWells": 2}})
    result = studio.design("Build it!", project=project.name)
    game = studio._office.library.source(project.info().builds[0].game_id).game
    assert (result.status, "Not done: gravityWells = 2" in result.reply) == ("succeeded", True)
    assert (game.game_definition.title, game.config["lives"].value) == ("Fish Fall", 6)
    assert "🦊" in {getattr(each, "emoji", None) for each in game.assets.values()}


def test_art_is_painted_only_on_request_and_a_pause_outlasts_that(studio, scripted, project):
    Image.new("RGB", (64, 64), "red").save(png := io.BytesIO(), "PNG")
    server = designer(scripted, supervisor=[[write("art/player", title="A bee"), *ASK], "Good."])
    server.replies["image"] = [Raw(body={"data": [{"b64_json": base64.b64encode(png.getvalue()).decode()}]})]
    say = talker(studio, project, server, image_model="painter")
    say("a bee")
    assert (server.asked("image"), "data:image" in project.markdown()) == ([], False)
    assert project.paint("art/player", image_model="painter", **server.settings).pending.kind == "question"
    assert "data:image/webp" in project.markdown()
    assert say("children").reply == "Good."


def test_plan_mode_writes_nothing_until_a_plan_is_accepted(studio, scripted, project):
    early = [write("notes/a", title="a"), ("build_game", {}), ("delegate", {"capability": "vision.pitch", "task": "t"})]
    plan = [("propose_plan", {"goal": "A note", "steps": ["Write it"]})]
    server = designer(
        scripted,
        supervisor=[early, plan, early[:1], plan, early[:1], "Done."],
        specialist=[[write("vision/game", **VISION)], "No."],
    )
    say = talker(studio, project, server)
    with pytest.raises(BadInput, match="No plan"):
        say(accept=True)
    assert say("make a note", plan=True).pending.options == ["Write it"]
    assert say("yes, but shorter").pending.kind == "plan"
    assert (project.info().objects, project.info().builds, project.info().planning) == ([], [], True)
    assert [ref.id for ref in say(accept=True).file_refs] == ["notes/a"]
    assert not project.info().planning


def test_the_model_cannot_overwrite_an_edit_that_it_has_not_seen(studio, scripted, project):
    def after_the_user(_):
        project.write(read.id, {"text": "The user's."}, read.revision)
        return [write(read.id, text="The model's."), write(read.id, text="Again.")]

    read = project.write("mechanics/fight", FIGHT)
    server = designer(
        scripted,
        supervisor=[[("read", {"ids": read.id})], after_the_user, [write(read.id, numbers={"playerHp": 1})], "Done."],
    )
    talker(studio, project, server)("change it")
    assert all("Nothing was written" in each and "The user's." in each for each in results(server.requests[2]))
    assert project.read(read.id).content == FIGHT | {"text": "The user's.", "numbers": {"playerHp": 1, "spiderHp": 30}}


def test_bad_calls_are_told_to_the_model_and_a_loop_is_bounded(studio, scripted, project):
    bad = [
        ("explode", {}),
        ("delegate", {"capability": "vision.pich", "task": "t"}),
        write("../x", title="x"),
        ("decide", {"question": "?", "options": ["one"]}),
    ]
    leaked = '<tool_call>{"name": "write", "arguments": {"id": "notes/a", "patch": "{title: \'a\'}"}}</tool_call>'
    cut = Raw(body=completion(leaked.replace("notes/a", "notes/cut"), "length"))
    replies = [bad, leaked, cut]
    server = designer(scripted, supervisor=lambda _: replies.pop(0) if replies else [("recall", {"words": "zebra"})])
    result = talker(studio, project, server)("a zebra")
    said = results(server.requests[1])
    assert ["no tool" in said[0], '"vision.pitch"' in said[1], "KIND/NAME" in said[2], "at least 2" in said[3]] == [
        True
    ] * 4
    assert ([ref.id for ref in result.file_refs], len(server.requests)) == (["notes/a"], 12)
    assert (results(server.requests[-1]), "I stopped after 12 steps" in result.reply) == (['"a zebra"'], True)


def test_no_message_in_the_log_can_spoil_later_turns(studio, scripted, project):
    broken = calling(("read", {}))
    broken.body["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] = '{"ids": ['
    project.write("notes/long", {"title": "Long", "text": "word " * 500})
    server = designer(scripted, supervisor=[broken, [("read", {"ids": ["notes/long"]})] * 15, "Read.", "Hello."])
    say = talker(studio, project, server, context_tokens=8000)
    assert (say("read it").reply, say("hello", model="another").reply) == ("Read.", "Hello.")
    assert "tool_calls" not in server.requests[1].messages[2]
    assert "not valid JSON" in results(server.requests[1])[0]
    assert sum("Not run" in each for each in results(server.requests[2])) == 12
    assert ["reasoning_content" in each.messages[4] for each in server.requests[2:]] == [True, False]


def test_a_specialist_is_only_a_folder(studio, scripted, project):
    (folder := studio.settings.skills_folder / "specialists/sound/skills").mkdir(parents=True)
    (folder / "beeps.md").write_text("Prefer square waves.")
    (folder.parent / "prompt.md").write_text("You make sounds.")
    declared = 'writes = ["sound"]\ntools = ["write"]\n[capabilities.score]\nabout = "Music."\nskills = ["beeps"]'
    (declaration := folder.parent / "specialist.toml").write_text(declared)
    server = designer(
        scripted,
        supervisor=[[("delegate", {"capability": "sound.score", "task": "t"})], "Done."],
        specialist=[[write("sound/tune", title="Tune")], "Ok."],
    )
    try:
        assert talker(studio, project, server)("music").file_refs[0].id == "sound/tune"
        declaration.write_text(declared.replace("beeps", "boops"))
        assert "boops.md" in talker(studio, project, server)("more").reason
    finally:
        declaration.unlink()
    assert "sound.score: Music." in server.requests[0].messages[0]["content"]
    assert "Prefer square waves." in server.requests[1].messages[0]["content"]
    assert [each["function"]["name"] for each in server.requests[1].body["tools"]] == ["write"]


def test_a_turn_that_is_blocked_or_killed_goes_on_where_it_stood(studio, scripted, project):
    import ray

    go = threading.Event()
    hand_off = [write("notes/a", title="a"), ("delegate", {"capability": "vision.pitch", "task": "t"})]
    server = designer(
        scripted,
        supervisor=[hand_off, lambda _: go.wait(60) and "Done."],
        specialist=[Raw(401), [write("vision/game", **VISION)], "Ok."],
    )
    blocked = talker(studio, project, server)("go")
    assert (blocked.status, project.turns()[0].status) == ("blocked", "blocked")
    with ThreadPoolExecutor() as threads:
        resumed = threads.submit(studio.resume, blocked.run_id, base_url=server.url)
        until(lambda: len(server.requests) == 5)
        with pytest.raises(BadInput, match="still at work"):
            talker(studio, project, server)("hello?")
        ray.kill(studio._office.company().coordinator, no_restart=False)
        go.set()
    assert ([ref.id for ref in resumed.result().file_refs], len(server.requests)) == (["notes/a", "vision/game"], 5)


def test_a_new_message_closes_a_turn_that_was_left_half_done(studio, scripted, project):
    server = designer(
        scripted,
        supervisor=[[("delegate", {"capability": "vision.pitch", "task": "t"})], "Hello."],
        specialist=[Raw(401)],
    )
    blocked = (say := talker(studio, project, server))("go")
    assert say("never mind").reply == "Hello."
    assert studio.resume(blocked.run_id, base_url=server.url).error_code == "turn_overtaken"


def test_200_turns_stay_in_a_small_window_and_keep_the_first_decision(studio, scripted, project):
    def supervise(request):
        last = request.messages[-1]
        number = len(sent)
        if last["role"] == "tool":
            return Raw(body=completion(f"Noted. {'So it goes. ' * 12}", prompt_tokens=0))
        if number % 25 == 1:
            return [("decide", {"question": f"Choice {number}?", "options": [f"blue {number}", "red"]})]
        return [write(f"notes/{number % 9}", title=f"Note {number}", text="words " * 40), ("recall", {"words": "none"})]

    server, sent = designer(scripted, supervisor=supervise, summary=lambda _: "They talked."), []
    say = talker(studio, project, server, context_tokens=6000)
    for number in range(200):
        sent.append("1" if number % 25 == 1 else f"Turn {number}. 请再想一想。")
        assert say(sent[-1]).status == "succeeded"
    asked = [each for each in server.requests if speaker(each) == "supervisor"]
    assert max(history.tokens(json.dumps(each.body, ensure_ascii=False)) for each in server.requests) < 6000
    assert all(is_whole(each.messages) for each in asked)
    assert "Choice 1? -> The user chose: blue 1\n" in asked[-1].messages[1]["content"]
    assert "Turn 2." not in json.dumps(asked[-1].messages)
    assert server.requests.index(next(each for each in server.requests if speaker(each) == "summary")) > 8
    assert [turn.message for turn in project.turns()] == sent
    usage = project.info().usage
    assert (usage.estimated.calls, usage.reported.calls) == (192, len(server.requests) - 192)
    assert usage.reported.input == 1000 * usage.reported.calls


def test_a_window_smaller_than_the_setting_is_found_out(studio, scripted, project):
    def supervise(request):
        return Raw(400, "maximum context length") if len(json.dumps(request.body)) > 30_000 else "Yes. " * 600

    server = designer(scripted, supervisor=supervise, summary=lambda _: "They talked.")
    assert {talker(studio, project, server)(f"Turn {number}").status for number in range(12)} == {"succeeded"}
    assert any(speaker(each) == "summary" for each in server.requests)


MCP_SERVER = """
import os
from mcp.server import MCPServer
server = MCPServer("lore")

@server.tool()
def look_up(name: str) -> str:
    '''Finds a creature.'''
    return f"{name} has {os.environ['LEGS']} legs"

@server.tool()
def crash() -> str:
    os._exit(1)

server.run()
"""


def test_mcp_tools_come_from_a_real_server_and_none_from_one_that_is_down(scripted, tmp_path):
    servers = {"lore": {"command": sys.executable, "args": ["-c", MCP_SERVER], "env": {"LEGS": "8"}}}
    servers |= {"down": {"url": "http://127.0.0.1:1/mcp?key=secret"}, "gone": {"command": str(tmp_path / "none")}}
    calls = [("lore__look_up", {"name": "spider"}), ("lore__look_up", {}), ("lore__crash", {})]
    server = designer(scripted, supervisor=[calls, "Eight."])
    with Studio(home=tmp_path, mcp_servers=servers, **server.settings) as studio:
        result = studio.design("how many legs?", project="p")
    offered = [each["function"]["name"] for each in server.requests[0].body["tools"]]
    assert [name for name in offered if "__" in name] == ["lore__look_up", "lore__crash"]
    found, wrong, crashed = results(server.requests[1])
    assert (found, "name" in wrong, "server failed" in crashed, result.reply) == (
        "spider has 8 legs",
        True,
        True,
        "Eight.",
    )
    assert [each.split('"')[1] for each in result.warnings] == ["down", "gone"]
    assert "secret" not in result.model_dump_json()


def test_a_restart_while_a_question_is_pending_loses_nothing(studio, scripted, project, cli):
    server = designer(scripted, supervisor=[[write("vision/game", **VISION), *ASK], "For children, then."])
    asked = cli(
        "design", "a bee game", "--project", project.name, "--model", "cheap", "--base-url", server.url, "--json"
    )
    assert json.loads(asked.stdout)["fileRefs"] == [
        {"id": "vision/game", "file": "vision/game.json", "change": "created"}
    ]
    assert json.loads(asked.stdout)["pending"]["text"] == project.info().pending.text == "Who is it for?"
    answered = talker(studio, project, server)("children")  # the process that asked, with its actors, has gone
    assert (answered.reply, answered.pending) == ("For children, then.", None)
    assert [each["role"] for each in server.requests[1].messages] == ["system", "user", "assistant", "tool", "tool"]
    assert results(server.requests[1]) == ["Done.", "children"]
