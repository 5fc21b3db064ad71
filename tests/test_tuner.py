import json
import re

from games import changed
from hypothesis import given
from hypothesis import strategies as st
from scripted import BRIEF, design

from playproof.runtime.project import write_source
from playproof.runtime.recipe import example, recipe
from playproof.runtime.tuner import shifted

CAT = "a cat catches falling fish and dodges bombs, 3 lives"


@given(st.floats(-1, 1))
def test_shifting_keeps_ranges_whole_numbers_and_the_goal(share):
    source = changed("dodge", edits={"/config/playerSpeed/fixed": True})
    before, after = source.game.config, shifted(source, share).game.config
    assert all(each.min <= each.value <= each.max for each in after.values())
    assert (after["catches"], after["playerSpeed"]) == (before["catches"], before["playerSpeed"])
    assert isinstance(after["lives"].value, int)
    assert (after["fallSpeed"].value - before["fallSpeed"].value) * share >= 0
    assert (after["lives"].value - before["lives"].value) * share <= 0


def test_a_game_is_tuned_to_the_asked_difficulty(studio, tmp_path):
    result = studio.make(CAT, difficulty="hard", seed=1, out=tmp_path)
    assert (result.status, result.unmet, result.verdict.difficulty.level) == ("succeeded", [], "hard")
    config = json.loads((tmp_path / "game.json").read_text())["config"]
    assert config["lives"]["value"] == 3
    assert config["hazardEvery"]["value"] < recipe("dodge").source.game.config["hazardEvery"].value
    assert studio.check(tmp_path).difficulty == result.verdict.difficulty


def test_a_difficulty_that_cannot_be_met_is_reported(studio):
    assert studio.make("a branching story", difficulty="hard").unmet == [
        "hard difficulty (its difficulty cannot be estimated)"
    ]


def test_impossible_numbers_are_mended_with_no_model_call(studio, scripted):
    config = {key: each.brief_json() for key, each in example().source.game.config.items()}
    config["beeSpeed"] = {"value": 1, "min": 1, "max": 500, "harder": "lower"}
    claims = [claim.brief_json() for claim in example().source.game.claims[:4]]
    server = scripted(design=[design(config=config, claims=claims)])
    server.replies["config"] = [server.replies["config"][0].replace('"beeSpeed":280', '"beeSpeed":1')]
    events = []
    result = studio.make(BRIEF, on_event=events.append, **server.settings)
    assert (result.status, result.fail_count, len(server.requests)) == ("succeeded", 0, 5)
    assert any("The tuner moved beeSpeed" in event.message for event in events)


def test_a_game_that_cannot_be_lost_loses_lives_and_nothing_else(studio, scripted):
    config = {key: each.brief_json() for key, each in example().source.game.config.items()}
    config["lives"] = {"value": 9999, "min": 3, "max": 9999, "harder": "lower"}
    claims = [claim.brief_json() for claim in example().source.game.claims[2:]]
    server, events = scripted(design=[design(config=config, claims=claims)]), []
    server.replies["config"] = [server.replies["config"][0].replace('"lives":3', '"lives":9999')]
    assert studio.make(BRIEF, on_event=events.append, **server.settings).fail_count == 0
    assert [re.sub(r"\d+", "N", event.message) for event in events if event.kind == "note"] == [
        "The tuner moved lives to N."
    ]


def test_the_report_shows_the_evidence_as_text(studio, tmp_path):
    write_source(tmp_path, changed(edits={"/gameDefinition/title": "<script>x</script>"}))
    assert studio.check(tmp_path).passed
    page = (tmp_path / "proof/index.html").read_text()
    assert "<script>" not in page
    assert (page.count("<img"), page.count('<div class="gate">')) == (8, 9)
    assert all(f'<polyline class="{bot}"' in page for bot in ("proof", "random", "idle"))
