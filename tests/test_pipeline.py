"""Whole runs through Ray, against a scripted server."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import ray
from scripted import (
    BRIEF,
    BROKEN,
    CODE,
    CRASH,
    GAME_JS,
    HOOK,
    NONSENSE,
    ROLES,
    Raw,
    code,
    completion,
    design,
    edits,
    good_replies,
    rows,
)

from playproof import BadInput
from playproof.runtime.recipe import example


def test_a_good_reply_passes(studio, scripted, tmp_path):
    server, events = scripted(), []
    result = studio.make(BRIEF, out=tmp_path / "bee", on_event=events.append, **server.settings)
    assert (result.status, result.version, result.fail_count, result.model_tier) == ("succeeded", 1, 0, "stage1")
    assert sorted(request.role for request in server.requests) == sorted(ROLES)
    assert (result.cache_hit, result.cost) == (5 * 600, None)
    assert (tmp_path / "bee" / GAME_JS).read_text() == CODE
    nodes = [event.node for event in events if event.kind == "finished"]
    assert nodes == ["classify", "design", "fill", "validate", "build", "play", "emit"]
    mine = f"WHERE run_id = '{result.run_id}'"
    assert rows(studio, f"SELECT count(*) n, sum(cached_tokens)::INT hits, sum(cost) usd FROM llm_calls {mine}") == [
        {"n": 5, "hits": 3000, "usd": None}
    ]
    assert rows(studio, f"SELECT count(*) n FROM gate_results {mine} AND passed") == [{"n": 9}]
    assert [row["node"] for row in rows(studio, f"SELECT node FROM spans {mine} ORDER BY seq")] == nodes


def test_logic_config_and_asset_are_asked_at_once(studio, scripted):
    slow = {role: [Raw(body=completion(good_replies()[role]), delay=1)] for role in ROLES[2:]}
    result = studio.make(BRIEF, **scripted(**slow).settings)
    overlap = "max(started_at) < min(started_at + to_seconds(seconds)) AS overlap"
    assert rows(
        studio, f"SELECT {overlap} FROM llm_calls WHERE run_id = '{result.run_id}' AND role IN {ROLES[2:]}"
    ) == [{"overlap": True}]


def test_a_broken_reply_and_then_a_fix_passes(studio, scripted):
    server = scripted(logic=[BROKEN, code()])
    result = studio.make(BRIEF, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 1)
    first, repair = server.asked("logic")
    assert repair.messages[:2] == first.messages
    prompt, line = repair.messages[-1]["content"], CODE[: CODE.index(HOOK)].count("\n") + 2
    assert CODE.replace(HOOK, f"{HOOK}  {CRASH}\n").strip() in prompt
    assert f"[B_stable] {GAME_JS}:{line}: Cannot read properties of undefined (reading 'flap')" in prompt
    assert f"Line {line} is: {CRASH}" in prompt
    assert any("flap" in row["example"] for row in rows(studio, "FROM failure_signatures WHERE gate = 'B_stable'"))


def test_nonsense_climbs_the_whole_ladder(studio, scripted, tmp_path):
    server = scripted(**NONSENSE)
    result = studio.make(BRIEF, out=tmp_path / "none", strong_model="strong", **server.settings)
    assert (result.status, result.error_code, result.fail_count, result.model_tier) == (
        "failed",
        "gave_up",
        8,
        "stage2",
    )
    assert [request.model for request in server.asked("design")] == ["cheap"] * 5 + ["strong"] * 3
    assert [(each.fail_count, each.from_model, each.to_model) for each in result.escalation_events] == [
        (5, "cheap", "strong")
    ]
    assert (result.version, result.game_id, (tmp_path / "none").exists()) == (None, None, False)
    dump = Path(result.giveup_dump_path)
    calls = [json.loads(line) for line in (dump / "calls.jsonl").read_text().splitlines()]
    assert [[{"role": each["role"], "content": each["content"]} for each in call["messages"]] for call in calls] == [
        request.messages for request in server.requests
    ]
    assert [path.read_text() for path in dump.glob("calls/*.reply.md")] == NONSENSE["design"] * 9
    assert len(list(dump.glob("calls/*.prompt.md"))) == 9
    assert len(list(dump.glob("attempts/*/attempt.json"))) == 8
    recorded = rows(studio, f"SELECT tier, escalations, dump_path FROM runs WHERE id = '{result.run_id}'")
    assert recorded == [{"tier": "stage2", "escalations": 1, "dump_path": str(dump)}]


def test_repair_resumes_from_the_best_attempt_and_the_dump_can_play_it(studio, scripted):
    weak = code("spider.x += Math.cos(angle) * 220;", "")
    server = scripted(logic=[weak, code("export function start(rt) {", "export function start(rt) {{"), "I cannot."])
    result = studio.make(BRIEF, give_up_after=3, **server.settings)
    prompt = server.asked("logic")[2].messages[-1]["content"]
    assert "made things worse" in prompt
    assert "start(rt) {{" not in prompt.split("# As it stands")[1]
    dump = Path(result.giveup_dump_path)
    assert "Math.cos" not in (dump / "best" / GAME_JS).read_text()
    assert (dump / "best/dist/index.html").exists()
    assert json.loads((dump / "attempts/1/attempt.json").read_text())["verdict"]["gates"]["E_brief"]["pass"] is False
    assert "{{" in (dump / "attempts/2" / GAME_JS).read_text()


def test_with_one_model_escalation_is_a_fresh_draft(studio, scripted):
    server = scripted(logic=["No.", "No.", code()])
    result = studio.make(BRIEF, escalate_after=2, **server.settings)
    assert (result.status, result.fail_count, len(server.asked("design"))) == ("succeeded", 2, 2)
    assert len(server.asked("config")) == 2  # once for each design, and not again for the coder's retry
    assert len(server.asked("logic")[-1].messages) == 2


@pytest.mark.parametrize(
    "cheat",
    [
        {"/claims": []},
        {"/gameDefinition/rules/lose": None},
        {"/config/spiderSpeed/min": 0},
        {"/gameDefinition/scenes": [{}]},
    ],
    ids=str,
)
def test_repair_cannot_weaken_the_design(cheat, studio, scripted):
    server = scripted(logic=[code("const PUFF", "window.x; const PUFF"), code() + "\n" + edits(cheat), code()])
    result = studio.make(BRIEF, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 2)
    assert "This is frozen" in server.asked("logic")[-1].messages[-1]["content"]


def test_a_finding_about_a_level_goes_to_config(studio, scripted):
    good = good_replies()["config"]
    server = scripted(config=[good.replace('"backdrop":"garden"', '"backdrop":"gardn"', 1), good])
    result = studio.make(BRIEF, **server.settings)
    assert (result.status, result.fail_count, len(server.asked("logic"))) == ("succeeded", 1, 1)
    assert 'The nearest is "garden"' in server.asked("config")[1].messages[-1]["content"]


def test_an_ill_formed_claim_goes_back_to_design_and_is_reported(studio, scripted):
    claims = [claim.brief_json() for claim in example().source.game.claims]
    odd = {"says": "Level ten is hard", "kind": "scenario", "given": {"level": 9}, "then": [["$state.lives", "falls"]]}
    server = scripted(design=[design(claims=[*claims, odd]), json.dumps({"/claims/5": None, "/claims/0": None})])
    result = studio.make(BRIEF, **server.settings)
    assert (result.status, result.unmet) == ("succeeded", ["Level ten is hard"])
    assert result.warnings == ['The design dropped the claim "Level ten is hard".']


def test_the_designer_may_correct_a_part_of_a_claim(studio, scripted):
    claims = [claim.brief_json() for claim in example().source.game.claims]
    claims[3] |= {"given": claims[3]["given"] | {"level": 9}}
    server = scripted(design=[design(claims=claims), json.dumps({"/claims/3/given/level": 1, "/claims/0/emoji": "🦋"})])
    assert studio.make(BRIEF, **server.settings).warnings == ['The design rewrote the claim "A spider costs a life".']


def test_a_seed_that_is_not_proven_is_not_shipped(studio, scripted, tmp_path):
    start = "export function start(rt) {\n"
    sometimes = code(start, f"{start}  rt.state.doomed = rt.level.index === 0 && rt.random() < 0.25;\n")
    sometimes = sometimes.replace(HOOK, f"{HOOK}  if (rt.state.doomed && rt.time > 0.5) rt.state.lives = 0;\n")
    result = studio.make(BRIEF, seed=1, out=tmp_path, **scripted(logic=[sometimes]).settings)
    assert (result.status, result.fail_count) == ("succeeded", 0)
    assert set(json.loads((tmp_path / "game.json").read_text())["gameDefinition"]["seeds"]) < {1, 2, 3, 4}


def test_an_unknown_archetype_becomes_generic(studio, scripted):
    result = studio.make(BRIEF, **scripted(classify=['{"tickModel": "realtime", "archetype": "apiary"}']).settings)
    assert (result.status, result.archetype) == ("succeeded", "generic")
    assert "apiary" in result.warnings[0]


def test_a_cut_reply_is_never_used(studio, scripted):
    result = studio.make(BRIEF, **scripted(logic=[Raw(body=completion(code(), finish="length")), code()]).settings)
    assert (result.status, result.fail_count) == ("succeeded", 1)


@pytest.mark.parametrize(
    ("response", "error_code"),
    [
        (Raw(401, {"error": {"message": "Incorrect API key provided: sk-secret"}}), "bad_key"),
        (Raw(402, "{}"), "no_money"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "no_money"),
        (Raw(200, {"base_resp": {"status_code": 1008}}), "no_money"),
        (Raw(404, {"error": {"code": "model_not_found"}}), "unknown_model"),
        (Raw(400, {"error": {"code": "context_length_exceeded"}}), "context_too_small"),
        (Raw(200, "<!doctype html>"), "not_an_api"),
        (Raw(400, {"error": "sk-secret is odd"}), "request_rejected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_provider_that_says_no_blocks_at_once(response, error_code, studio, scripted, home):
    server = scripted(classify=[response])
    result = studio.make(BRIEF, api_key="sk-secret", **server.settings)
    assert (result.status, result.error_code, result.fail_count, len(server.requests)) == ("blocked", error_code, 0, 1)
    assert server.requests[0].key == "sk-secret"
    assert "sk-secret" not in result.model_dump_json()
    assert not [path for path in home.rglob("*") if path.is_file() and b"sk-secret" in path.read_bytes()]


def test_nothing_listening_blocks(studio, scripted):
    server = scripted()
    server.close()
    assert studio.make(BRIEF, **server.settings).error_code == "no_server"


def test_provider_trouble_is_retried_and_is_no_failure(studio, scripted):
    now = {"retry-after": "0"}
    server = scripted(design=[Raw(429, "{}", now), Raw(503, "{}", now), Raw(delay=3), design()])
    result = studio.make(BRIEF, timeout=1.5, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 0)
    assert rows(studio, f"SELECT count(error) n FROM llm_calls WHERE run_id = '{result.run_id}'") == [{"n": 3}]


def test_a_blocked_run_resumes_and_repeats_no_call(studio, scripted, tmp_path):
    server = scripted(asset=[Raw(500, "{}", {"retry-after": "0"})] * 4 + [good_replies()["asset"]])
    blocked = studio.make(BRIEF, out=tmp_path / "bee", **server.settings)
    assert (blocked.status, blocked.error_code) == ("blocked", "provider_down")
    result = studio.resume(blocked.run_id, base_url=server.url)
    assert (result.status, result.run_id, result.path) == ("succeeded", blocked.run_id, str(tmp_path / "bee"))
    assert [len(server.asked(role)) for role in ROLES] == [1, 1, 1, 1, 5]
    assert studio.resume(blocked.run_id).version == 1
    assert rows(studio, f"SELECT status FROM runs WHERE id = '{result.run_id}'") == [{"status": "succeeded"}]


def test_a_run_in_progress_cannot_be_resumed(studio, scripted):
    refusals = []

    def meddle(event):
        if (event.node, event.kind) == ("design", "started"):
            with pytest.raises(BadInput) as raised:
                studio.resume(event.run_id)
            refusals.append(raised.value.code)

    server = scripted(design=[Raw(body=completion(design()), delay=1)])
    assert studio.make(BRIEF, on_event=meddle, **server.settings).status == "succeeded"
    assert refusals == ["run_in_progress"]


def test_a_run_stops_before_it_could_pass_its_budget(studio, scripted):
    server = scripted(**NONSENSE)
    result = studio.make(BRIEF, max_tokens=35_000, max_output_tokens=1000, **server.settings)
    assert (result.status, result.error_code) == ("failed", "over_budget")
    assert 1 < len(server.requests) < 9
    assert Path(result.giveup_dump_path, "run.json").exists()


@pytest.mark.parametrize(("pool", "node"), [("design", "design"), ("gate", "play")])
def test_an_actor_that_dies_costs_no_attempt(pool, node, studio, scripted):
    def kill(event):
        if (event.node, event.kind) == (node, "started"):
            ray.kill(studio._office.company().pools[pool].actors[0], no_restart=False)

    server = scripted(design=[Raw(body=completion(design()), delay=0.5)])
    result = studio.make(BRIEF, on_event=kill, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 0)


def test_the_folder_model_waits_for_reply_files(studio, tmp_path):
    with ThreadPoolExecutor() as threads:
        run = threads.submit(studio.make, BRIEF, model=f"folder:{os.path.relpath(tmp_path)}")
        while not run.done():
            for prompt in tmp_path.glob("*.prompt.md"):
                reply = prompt.with_name(prompt.name.replace("prompt", "reply"))
                if not reply.exists():  # as Notepad saves it
                    reply.write_text(good_replies()[prompt.name.split("-")[1]], encoding="utf-8-sig", newline="\r\n")
            time.sleep(0.05)
    assert run.result().status == "succeeded"
    assert all(BRIEF in prompt.read_text() for prompt in tmp_path.glob("*.prompt.md"))
