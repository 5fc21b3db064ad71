"""Extending a recipe, copies, the reviewer, the advisor, a model for each role, replays and own recipes."""

import base64
import json
import shutil
from pathlib import Path

import pytest
from scripted import BRIEF, BROKEN, CODE, GAME_JS, NONSENSE, Raw, code, design, rows

from playproof import BadInput
from playproof.runtime.project import read_project
from playproof.runtime.recipe import example, recipe, recipe_names
from playproof.studio.assembly import parts
from playproof.studio.composer.retrieval import guides
from playproof.studio.originality import copied_claims
from playproof.studio.prompts import fenced
from playproof.studio.roles.logic import Logic
from playproof.studio.roles.role import Task

OTHER = "a submarine maps a trench by sonar"
STORY = "a branching story"
NEEDS_REPAIR = '{"problems": [{"where": "levels", "says": "The door opens twice."}], "verdict": "Needs repair"}'
PASS = '{"verdict": "pass"}'
ADVICE = ['{"advice": ["Puff further."]}']
FURTHER = f"patch {GAME_JS}\n```js\nconst PUFF_RANGE = 260;\n```"


def untouched(name):
    stock = recipe(name)
    levels, assets = parts(stock.source)
    return {
        "classify": [stock.source.game.profile.model_dump_json()],
        "design": [stock.design().model_dump_json()],
        "logic": [fenced(stock.source.files)],
        "config": [levels.model_dump_json()],
        "asset": [assets.model_dump_json()],
    }


def extension(**changes):
    return json.dumps(
        {"extends": True, "claims": [{"says": "A penguin", "kind": "presence", "emoji": "🐧"}], **changes}
    )


def test_a_design_can_extend_its_recipe_and_keep_its_levels_and_art(studio, scripted, tmp_path):
    base = recipe("platformer").source
    hero = base.game.game_definition.entities[base.game.game_definition.player].render.asset
    changes = extension(gameDefinition={"title": "Floe"}, assets={hero: {"about": "🐧"}}, mechanics=["It is cold."])
    server = scripted(
        classify=['{"archetype": "platformer"}'], design=[changes], logic=[f"patch {GAME_JS}\n```js\n```"]
    )
    result = studio.make("a penguin platformer", out=tmp_path, **server.settings)
    assert (result.status, result.title) == ("succeeded", "Floe")
    assert [each.role for each in server.requests] == ["classify", "design", "logic"]
    assert "Changed: It is cold." in server.asked("logic")[0].messages[1]["content"]
    made = read_project(tmp_path)
    assert (made.files, made.game.assets[hero].emoji) == (base.files, "🐧")
    assert [scene.map for scene in made.game.game_definition.scenes] == [
        scene.map for scene in base.game.game_definition.scenes
    ]


def test_a_patch_keeps_the_modules_that_it_still_imports():
    base = recipe("quiz")
    task = Task("a quiz", base.source.game.profile, base.design().model_copy(update={"extends": True}))
    assert Logic().read(f"patch {GAME_JS}\n```js\n```", task).keys() == base.source.files.keys() > {GAME_JS}
    assert Logic().read(code(), task).keys() == {GAME_JS}


@pytest.mark.parametrize("name", ["typing", "narrative"])
def test_a_recipes_words_or_story_are_never_kept(name, studio, scripted):
    server = scripted(classify=[json.dumps({"archetype": name})], design=[extension()], config=["No."])
    studio.make("all about penguins", give_up_after=1, **server.settings)
    assert server.asked("config")


@pytest.mark.parametrize(
    ("replies", "brief"),
    [
        ({}, OTHER),
        ({"design": [design(mechanics=["Sonar pings."], claims=json.loads(design())["claims"][1:3])]}, OTHER),
        (untouched("snake"), OTHER),
        (untouched("snake"), "snake with portals and a rival"),
        ({"classify": ['{"archetype": "dodge"}'], "design": ['{"extends": true}']}, "a cat catches falling fish"),
    ],
    ids=["example", "part of the example", "recipe", "recipe of the same genre", "empty extension"],
)
def test_a_stock_game_for_another_brief_fails_e_brief(replies, brief, studio, scripted):
    server = scripted(**replies)
    result = studio.make(brief, give_up_after=2, **server.settings)
    assert (result.status, [gate for gate, _ in result.verdict.errors()]) == ("failed", ["E_brief"])
    assert "none tests this request" in server.asked("design")[1].messages[-1]["content"]
    failed = f"SELECT gate FROM gate_results WHERE run_id = '{result.run_id}' AND NOT passed AND NOT skipped"
    assert rows(studio, failed) == [{"gate": "E_brief"}] * 2


@pytest.mark.parametrize("name", recipe_names())
def test_a_recipe_is_the_answer_to_its_own_name_alone(name):
    assert not copied_claims(recipe(name).design(), guides()[name].genre[0], [])
    assert copied_claims(recipe(name).design(), OTHER, [])
    assert copied_claims(example().design(), guides()[name].genre[0], [])


def test_the_examples_code_for_another_design_fails_e_brief(studio, scripted):
    result = studio.make("snake", give_up_after=1, **scripted(**untouched("snake") | {"logic": [code()]}).settings)
    assert "the code of the example, unchanged" in result.verdict.gates["E_brief"].findings[0].message


def test_a_story_is_reviewed_and_its_author_mends_it(studio, scripted):
    replies = untouched("narrative")
    mended = json.loads(replies["config"][0])
    mended["scenes"][0]["name"] = "Mended"
    server = scripted(
        **replies | {"config": [*replies["config"], json.dumps(mended)]}, review=["Lovely!", NEEDS_REPAIR, PASS]
    )
    result = studio.make(STORY, **server.settings)
    assert (result.status, result.fail_count) == ("succeeded", 2)
    assert [each.role for each in server.requests[-4:]] == ["review", "review", "config", "review"]
    assert "The door opens twice." in server.asked("config")[1].messages[-1]["content"]
    assert "Mended" in server.asked("review")[2].messages[1]["content"]


def test_a_story_that_the_reviewer_never_passes_fails(studio, scripted):
    result = studio.make(STORY, give_up_after=2, **scripted(**untouched("narrative"), review=[NEEDS_REPAIR]).settings)
    assert (result.status, result.version) == ("failed", None)
    assert "The door opens twice." in result.reason


def test_a_run_that_is_blocked_at_the_review_resumes_there(studio, scripted):
    server = scripted(**untouched("narrative"), review=[Raw(402, "{}"), PASS])
    result = studio.resume(studio.make(STORY, **server.settings).run_id, base_url=server.url)
    assert (result.status, result.fail_count, len(server.asked("design"))) == ("succeeded", 0, 1)


@pytest.mark.parametrize("advisor", ["text", "vision"])
def test_a_polish_that_passes_is_kept(advisor, studio, scripted, tmp_path):
    server = scripted(player=ADVICE, logic=[code(), FURTHER])
    result = studio.make(BRIEF, out=tmp_path, advisor=advisor, **server.settings)
    assert (result.status, result.fail_count, result.warnings) == ("succeeded", 0, [])
    assert (tmp_path / GAME_JS).read_text() == CODE.replace("PUFF_RANGE = 200", "PUFF_RANGE = 260")
    assert result.verdict.source_hash == read_project(tmp_path).hash
    content = server.asked("player")[0].messages[-1]["content"]
    text, *pictures = content if advisor == "vision" else [{"text": content}]
    assert "- random: [[" in text["text"]
    starts = [base64.b64decode(each["image_url"]["url"].partition(",")[2])[:2] for each in pictures]
    assert starts == [b"\xff\xd8"] * (2 if advisor == "vision" else 0)


@pytest.mark.parametrize(
    "replies",
    [
        {"player": ADVICE, "logic": [code(), BROKEN]},
        {"player": ["Fun!"]},
        {"player": [Raw(400, {"error": "no images"})]},
    ],
    ids=["breaks the game", "unusable", "refused"],
)
def test_a_polish_that_goes_wrong_loses_nothing(replies, studio, scripted, tmp_path):
    result = studio.make(BRIEF, out=tmp_path, advisor="vision", **scripted(**replies).settings)
    assert (result.status, result.fail_count, (tmp_path / GAME_JS).read_text()) == ("succeeded", 0, CODE)
    assert json.loads((tmp_path / "proof/verdict.json").read_text())["pass"]
    assert result.warnings[0].startswith("The polish round was not kept.")


def test_each_role_and_tier_has_its_model_and_each_endpoint_its_key(studio, scripted):
    near, far = scripted(logic=[BROKEN]), scripted()
    chosen = {"role_models": {"classify": "tiny", "logic": "coder"}, "strong_role_models": {"repair": "big"}}
    result = studio.make(
        BRIEF, escalate_after=2, api_key="sk-near", models={"big": {"base_url": far.url}}, **chosen, **near.settings
    )
    assert result.status == "succeeded"
    assert [(each.model, each.key) for each in far.requests] == [("big", "none")]
    assert sorted((each.role, each.model) for each in near.requests) == [
        ("asset", "cheap"),
        ("classify", "tiny"),
        ("config", "cheap"),
        ("design", "cheap"),
        ("logic", "coder"),
        ("logic", "coder"),
    ]


def test_a_run_is_replayed_from_its_id(studio, scripted):
    first = studio.make(BRIEF, **scripted(logic=[BROKEN, code()]).settings)
    again = studio.make(BRIEF, model=f"replay:{first.run_id}")
    assert (again.status, again.fail_count, again.cost) == ("succeeded", 1, 0)
    assert again.verdict.source_hash == first.verdict.source_hash
    with pytest.raises(BadInput, match="another brief"):
        studio.make(OTHER, model=f"replay:{first.run_id}")


def test_a_dump_is_replayed_and_holds_no_key(studio, scripted, home):
    key = "sk-never-to-be-seen"
    server = scripted(**NONSENSE | {"design": [f"Your key is {key}", design()], "logic": [BROKEN]})
    first = studio.make(BRIEF, api_key=key, strong_model="big", escalate_after=2, give_up_after=3, **server.settings)
    again = studio.make(BRIEF, model=f"replay:{first.giveup_dump_path}")
    assert (again.status, again.fail_count, again.reason) == ("failed", 3, first.reason)
    studio.sql("FROM runs")
    assert not [path for path in home.rglob("*") if path.is_file() and key.encode() in path.read_bytes()]


def test_a_recording_that_is_short_or_missing_says_so(studio, tmp_path):
    for path in (tmp_path, tmp_path / "none"):
        with pytest.raises(BadInput, match=r"no reply|not a run's id"):
            studio.make(BRIEF, model=f"replay:{path}")
    (tmp_path / "00-classify.reply.md").write_text("{}")
    assert studio.make(BRIEF, model=f"replay:{tmp_path}").error_code == "replay_ended"


@pytest.mark.parametrize("trial", sorted(Path(__file__).parent.glob("trials/*/")), ids=lambda path: path.name)
def test_a_blind_trial_still_passes(trial, studio):
    expected = json.loads((trial / "trial.json").read_bytes())
    result = studio.make(expected["brief"], seed=expected["seed"], model=f"replay:{trial}")
    assert (result.status, result.fail_count) == ("succeeded", expected["failCount"])


@pytest.fixture
def no_recipes_left(home):
    yield
    shutil.rmtree(home / "skills/recipes", ignore_errors=True)


def test_a_promoted_game_is_a_recipe_for_models_and_the_composer(studio, scripted, cli, no_recipes_left):
    game = studio.make(BRIEF, **scripted().settings).game_id
    assert cli("skills", "promote", game, "honey-run", "--about", "gather nectar").returncode == 0
    assert json.loads(cli("skills", "--json").stdout)["recipes"] == [{"name": "honey-run", "about": "gather nectar"}]
    for name, says in [("honey-run", "exists"), ("../up", "small letters"), ("generic", "small letters")]:
        with pytest.raises(BadInput, match=says):
            studio.promote(game, name)

    composed = studio.make("honey run with lasers")
    assert (composed.status, composed.archetype, len(composed.unmet)) == ("succeeded", "honey-run", 1)
    changes = extension(assets={"spider": {"about": "🐧"}})
    server = scripted(classify=['{"archetype": "honey-run"}'], design=[changes], logic=[FURTHER])
    result = studio.make("a bee flees penguins", **server.settings)
    assert (result.status, result.archetype, result.warnings) == ("succeeded", "honey-run", [])
    assert '- honey-run (realtime): "gather nectar"' in server.asked("classify")[0].messages[1]["content"]


def test_a_folder_is_promoted_only_if_it_passes(studio, tmp_path, no_recipes_left):
    studio.make("pong", out=tmp_path)
    assert (studio.promote(tmp_path, "my-pong") / "recipe.json").exists()
    assert studio.make("my pong").archetype == "my-pong"
    (tmp_path / GAME_JS).write_text("export function update(rt) { rt.win(); }")
    with pytest.raises(BadInput, match="Only a game that passes"):
        studio.promote(tmp_path, "broken")


def test_doctor_tries_each_model_with_one_small_call(scripted, cli):
    server = scripted(other=['{"ok": true}', Raw(401, {"error": "bad key sk-doctor"})])
    done = cli(
        "doctor",
        "--model",
        "cheap",
        "--base-url",
        server.url,
        PLAYPROOF_STRONG_MODEL="big",
        PLAYPROOF_API_KEY="sk-doctor",
    )
    assert [(each.model, each.body["max_tokens"]) for each in server.requests] == [("cheap", 32), ("big", 32)]
    assert (done.returncode, "sk-doctor" in done.stdout + done.stderr) == (3, False)
    assert "✓ model   cheap answered in" in done.stdout
    assert "rejected the API key" in done.stdout
