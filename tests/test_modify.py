"""A game's life: changes, versions, going back and export."""

import json
import sqlite3
import subprocess
import zipfile
from pathlib import Path

import pytest
from browsing import with_browser
from PIL import Image
from scripted import BRIEF, BROKEN, CODE, GAME_JS, code, edits
from served import CAT

from playproof import BadInput, Studio
from playproof.runtime import toolchain
from playproof.runtime.project import read_project, write_source
from playproof.runtime.recipe import example
from playproof.studio.database import MIGRATIONS

FURTHER = f"patch {GAME_JS}\n```js\nconst PUFF_RANGE = 260;\n```"
QUICK = {"says": "It recharges in 2 s", "kind": "value", "check": ["$config.puffRecharge", "==", 2]}


@pytest.fixture
def bee(studio, scripted):
    return studio.make(BRIEF, seed=1, **scripted().settings).game_id


def test_changes_stack_as_previews_and_any_version_can_be_current(studio, scripted, tmp_path):
    server, game = scripted(), studio.make(CAT, seed=1).game_id
    second = studio.modify(game, "give me 5 lives", **server.settings)
    third = studio.modify(game, set={"/assets/player": "🐶", "fallSpeed": 220}, out=tmp_path, **server.settings)
    assert [(each.status, each.base_version, each.version) for each in (second, third)] == [
        ("succeeded", 1, 2),
        ("succeeded", 2, 3),
    ]
    assert (server.requests, second.changes, second.cost) == ([], ["lives is now 5, and was 3."], 0)
    made = read_project(tmp_path).game
    assert (made.config["lives"].value, made.config["fallSpeed"].value, made.assets["player"].emoji) == (5, 220, "🐶")
    assert (studio.game(game).version, studio.accept(game).version, studio.accept(game, 1).version) == (1, 3, 1)
    assert '+    "lives": {"value": 5' in studio.diff(game, 2)
    assert ['+    "lives"' in each for each in (studio.diff(game), studio.diff(game, base=1))] == [False, True]
    branch = studio.modify(
        game,
        patch={"baseVersion": 1, "target": {"kind": "config", "id": "catches"}, "mode": "deterministic", "value": 9},
    )
    assert (branch.base_version, branch.version, '+    "lives"' in studio.diff(game, 4, 1)) == (1, 4, False)
    assert [each.note for each in studio.game(game).versions][1:] == [
        "give me 5 lives",
        '/assets/player = "🐶"; fallSpeed = 220',
        "catches = 9",
    ]


def test_a_change_that_fails_or_is_refused_changes_nothing(studio, bee, tmp_path):
    before = studio.game(bee)
    outcomes = {
        "gave_up": {"set": {"beeSpeed": 0}},
        "needs_model": {"request": "5 lives and a sword"},
        "no_change": {"request": "3 lives"},
        "bad_value": {"set": {"lives": "many"}},
        "bad_change": {"set": {"/gameDefinition/nothing/here": 1}},
    }
    for error_code, change in outcomes.items():
        result = studio.modify(bee, out=tmp_path / "out", **change)
        assert (result.error_code, result.version, result.game_id) == (error_code, None, bee)
    for says, change in {
        "nearest is": {"set": {"livs": 1}},
        "Say what": {},
        "no 7": {"request": "x", "base": 7},
        "needs a value": {
            "patch": {"baseVersion": 1, "target": {"kind": "level", "id": "level1"}, "mode": "deterministic"}
        },
    }.items():
        with pytest.raises(BadInput, match=says):
            studio.modify(bee, **change)
    assert (studio.game(bee), (tmp_path / "out").exists()) == (before, False)


def test_a_patch_can_replace_a_level_a_behaviours_params_or_its_code(studio, bee):
    scene = example().source.game.game_definition.scenes[1].brief_json() | {"name": "Dusk"}
    params = {"entity": "spider", "target": "bee", "speed": 60}
    for kind, name, value, shown in [
        ("level", "level2", scene, "Dusk"),
        ("behavior", "hunt", params, '"speed": 60'),
        ("behavior", "game", CODE + "// mine\n", "+// mine"),
    ]:
        result = studio.modify(
            bee, patch={"baseVersion": 1, "target": {"kind": kind, "id": name}, "mode": "deterministic", "value": value}
        )
        assert (result.reason, shown in studio.diff(bee)) == (None, True)


def test_a_picture_replaces_a_sprite(studio, bee, tmp_path):
    Image.new("RGB", (64, 64), "red").save(tmp_path / "me.png")
    result = studio.modify(bee, assets={"player": tmp_path / "me.png"}, out=tmp_path / "out")
    assert (result.reason, list(read_project(tmp_path / "out").media)) == (None, ["assets/bee.webp"])
    assert studio.modify(bee, set={"/assets/bee": "🦋"}, out=tmp_path / "back").status == "succeeded"
    assert not (tmp_path / "back/assets").exists()


def test_regenerating_a_module_changes_only_that_file(studio, scripted, bee):
    server = scripted(modify=[FURTHER + "\n" + edits({"/config/beeSpeed/value": 300}), BROKEN, code("= 200", "= 260")])
    patch = {
        "baseVersion": 1,
        "target": {"kind": "behavior", "id": "game"},
        "mode": "regenerate-module",
        "request": "puff further",
    }
    result = studio.modify(bee, patch=patch, **server.settings)
    assert (result.status, result.fail_count, {each.role for each in server.requests}) == ("succeeded", 2, {"modify"})
    changed = [line for line in studio.diff(bee).splitlines() if line[0] in "+-"]
    assert changed == [f"--- a/{GAME_JS}", f"+++ b/{GAME_JS}", "-const PUFF_RANGE = 200;", "+const PUFF_RANGE = 260;"]


def test_earlier_claims_still_hold_and_a_repair_cannot_drop_them(studio, scripted, bee):
    breaks = (
        code("spider.x += Math.cos(angle) * 220;", "")
        + "\n"
        + edits({"/config/puffRecharge/value": 2, "/claims/-": [QUICK]})
    )
    server = scripted(modify=[breaks, edits({"/claims/4": None}), code()])
    result = studio.modify(bee, "let the puff come back sooner", **server.settings)
    assert (result.status, result.fail_count, result.warnings) == ("succeeded", 2, [])
    assert '"A puff blows a spider away" does not hold' in server.requests[1].messages[-1]["content"]
    assert "earlier claims must still hold" in server.requests[2].messages[-1]["content"]


def test_a_claim_that_the_request_contradicts_is_reported(studio, scripted, bee):
    gone = {"/claims/3": None, "/gameDefinition/behaviors/3": None, "/gameDefinition/rules/lose": None}
    server = scripted(modify=[edits(gone)])
    assert studio.modify(bee, "harmless spiders", **server.settings).warnings == [
        'The change rewrote or dropped the claim "A spider costs a life".'
    ]
    assert (
        "removes nothing" in studio.extend(bee, "harmless spiders", base=1, give_up_after=1, **server.settings).reason
    )


def test_a_model_may_decline_but_not_ignore(studio, scripted, bee):
    declined = studio.modify(bee, "play online", **scripted(modify=["cannot: a game has no network"]).settings)
    assert (declined.status, declined.reason) == ("refused", "The model declined: a game has no network")
    only_a_claim = edits({"/claims/-": [QUICK | {"check": ["$config.puffRecharge", "==", 4]}]})
    assert (
        studio.modify(bee, "add a sword", give_up_after=2, **scripted(modify=[code(), only_a_claim]).settings).status
        == "failed"
    )


def test_extend_adds_a_level_or_with_no_model_a_recipes_option(studio, scripted, bee):
    level = {"name": "Night", "backdrop": "garden", "data": {"target": 5, "spiders": 2}}
    assert (
        studio.extend(
            bee, "a night level", **scripted(modify=[edits({"/gameDefinition/scenes/-": level})]).settings
        ).version
        == 2
    )
    assert "Night" in studio.diff(bee)
    cat = studio.make(CAT, seed=1).game_id
    assert (studio.extend(cat, "add power-ups").version, '"use": "powerups"' in studio.diff(cat)) == (2, True)
    assert studio.extend(cat, "add power-ups").status == "refused"


def test_a_draft_can_be_edited_and_then_generated(studio, scripted, cli):
    server = scripted()
    draft = studio.draft(BRIEF, **server.settings)
    assert (draft.status, draft.game_id, len(server.requests)) == ("succeeded", None, 2)
    assert cli("show", draft.run_id).stdout.startswith("succeeded: a draft run")
    draft.design.game_definition.title = "My Bee"
    assert studio.generate(draft.run_id, draft.design, **server.settings).title == "My Bee"
    draft.design.game_definition.player = "wasp"
    with pytest.raises(BadInput, match="wasp"):
        studio.generate(draft.run_id, draft.design, **server.settings)
    assert studio.generate(studio.draft(CAT).run_id).version == 1


def test_the_commands_change_a_folder_into_another_and_show_its_history(studio, cli, tmp_path):
    game = studio.make(CAT, seed=1, out=tmp_path / "cat").game_id
    before = read_project(tmp_path / "cat")
    done = json.loads(
        cli("modify", "cat", "make the cat a dog", "--set", "/config/lives/value=4", "--out", "dog", "--json").stdout
    )
    assert (done["gameId"], done["version"], read_project(tmp_path / "cat")) == (game, 2, before)
    assert read_project(tmp_path / "dog").game.config["lives"].value == 4
    assert "🐕" in cli("diff", game).stdout
    assert "Version 2 is current" in cli("accept", game).stdout
    assert "make the cat a dog" in cli("show", game, COLUMNS="200").stdout
    assert (game, "Dog Catch") in [(each["gameId"], each["title"]) for each in json.loads(cli("list", "--json").stdout)]
    assert [
        cli("delete", game, "--yes").returncode,
        cli("show", game).returncode,
        cli("show", done["runId"]).returncode,
    ] == [0, 2, 2]


def test_a_folder_of_ones_own_becomes_a_game(studio, tmp_path):
    write_source(tmp_path, example().source.model_copy(update={"files": {GAME_JS: CODE + "// mine\n"}}))
    result = studio.modify(tmp_path, "5 lives")
    assert (result.version, result.base_version, studio.game(result.game_id).title) == (1, None, "Honey Run")


def test_an_export_builds_with_npm_alone_and_plays_the_same(studio, tmp_path):
    result = studio.make(CAT, seed=1, out=tmp_path / "cat")
    folder = studio.export(result.game_id, tmp_path / "npm")
    assert read_project(folder).hash == result.verdict.source_hash
    assert all(
        (toolchain.packages() / name).exists()
        for name in json.loads((folder / "package.json").read_text())["dependencies"]
    )
    (folder / "node_modules").symlink_to(toolchain.packages())  # in place of `npm install`
    subprocess.run(["npm", "run", "build"], cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(studio.export(result.game_id, tmp_path / "cat.ZIP")) as packed:
        assert packed.read("index.html") == (tmp_path / "cat/dist/index.html").read_bytes()
    for taken in (folder, tmp_path / "cat.ZIP"):
        with pytest.raises(BadInput, match="choose"):
            studio.export(result.game_id, taken)

    replay = """async ({seed, luck, inputs}) => { const {app} = __GameBundle; await app.ready; app.sim.start(seed, luck);
        for (const [ticks, input] of inputs) for (let i = 0; i < ticks; i++) app.sim.step(i ? {hold: input.hold, pointer: input.pointer} : input);
        return JSON.stringify(app.sim.world); }"""
    trace = json.loads((tmp_path / "cat/proof/trace.json").read_text())

    def world_after_the_proof(page, project):
        page.goto((project / "dist/index.html").as_uri())
        return json.loads(page.evaluate(replay, trace))

    worlds = with_browser(
        lambda browser: [world_after_the_proof(browser.new_page(), each) for each in (folder, tmp_path / "cat")]
    )
    assert (worlds[0], worlds[0]["status"]) == (worlds[1], "won")


def test_a_home_in_the_first_format_opens_whole(studio, home, tmp_path):
    result = studio.make(CAT, seed=1)
    old = sqlite3.connect(tmp_path / "store.sqlite", isolation_level=None)
    old.executescript((MIGRATIONS / "001_start.sql").read_text() + "PRAGMA user_version = 1;")
    old.execute("ATTACH ? AS new", [str(Path(home, "store.sqlite"))])
    for table in ("runs", "checkpoints", "games", "sources", "packages", "versions"):
        columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
        old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
    old.close()
    opened = Studio(home=tmp_path)
    assert [(each.title, each.note) for each in opened.game(result.game_id).versions] == [("Cat Catch", CAT)]
    assert opened.export(result.game_id, tmp_path / "cat.zip").exists()
