"""Changes that need no model. Each is done as asked, or left alone entirely."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from served import CAT

from playproof.contracts.verdict import Invalid
from playproof.runtime.recipe import example
from playproof.studio.changes import apply_edits, with_edits
from playproof.studio.composer.composition import compose
from playproof.studio.composer.plain_requests import plainly_done
from playproof.studio.edits import edited

ZH = "小猫接住掉落的鱼，躲开炸弹"


def game(brief=CAT):
    return compose(brief, 1)[0].source


def differences(before, after):
    values = {
        key: each.value
        for key, each in after.game.config.items()
        if each.value != getattr(before.game.config.get(key), "value", None)
    }
    emoji = {
        name: spec.emoji
        for name, spec in after.game.assets.items()
        if hasattr(spec, "emoji") and spec != before.game.assets.get(name)
    }
    return values | emoji


@pytest.mark.parametrize(
    ("brief", "request_", "expected"),
    [
        (CAT, "give me 5 lives", {"lives": 5}),
        (CAT, "Change lives from 3 to seven.", {"lives": 7}),
        (CAT, "2 more lives", {"lives": 5}),
        (CAT, "I want to add 2 lives to the game", {"lives": 5}),
        (CAT, "I would like to remove 1 life", {"lives": 2}),
        (CAT, "change lives to 5 from 3", {"lives": 5}),
        (CAT, "increase lives to 200%", {"lives": 6}),
        (CAT, "increase lives by 2 from 3", {"lives": 5}),
        (CAT, "add a life", {"lives": 4}),
        (CAT, "double the lives", {"lives": 6}),
        (CAT, "set playerSpeed to 900", {"playerSpeed": 900}),
        (CAT, "make the cat faster", {"playerSpeed": 575}),
        (CAT, "increase player speed by 10%", {"playerSpeed": 506}),
        (CAT, "make the fish fall slower", {"fallSpeed": 160}),
        (CAT, "more bombs", {"hazardEvery": 1.36}),
        (CAT, "make the cat a dog", {"player": "🐕"}),
        (CAT, "replace the fish with pizza", {"item": "🍕"}),
        (CAT, "use a panda instead of the cat", {"player": "🐼"}),
        (CAT, "play as 🦊 and give me 9 lives", {"player": "🦊", "lives": 9}),
        (CAT, "add a 90 second time limit", {"timeLimit": 90}),
        (ZH, "把生命改成5条命", {"lives": 5}),
        (ZH, "把猫换成狗", {"player": "🐕"}),
        ("breakout", "make the ball slower", {"ballSpeed": 304}),
        ("breakout", "a wider paddle", {"paddleWidth": 155}),
        ("flappy bird", "bigger gaps", {"gap": 288}),
        ("snake", "make it faster", {"speed": 6}),
    ],
    ids=lambda value: value if isinstance(value, str) and value not in (CAT, ZH) else "",
)
def test_a_plain_request_changes_just_what_it_names(brief, request_, expected):
    after, said = plainly_done(request_, game(brief))
    assert (differences(game(brief), after), after.files, len(said)) == (expected, game(brief).files, len(expected))


@pytest.mark.parametrize(
    "request_",
    [
        "5 lives and a double jump",
        "5 lives, and show the score in red",
        "do not give me 5 lives",
        "make it faster",
        "make the bombs faster on each level",
        "give the cat a hat",
        "add a dog",
        "make the cat and the dog",
        "lose 2 lives",
        "-2 lives",
        "5 lives or 7",
        "the cat shrinks",
        "please",
        "...",
    ],
)
def test_a_request_that_is_not_understood_in_full_is_left(request_):
    assert plainly_done(request_, game()) is None


def test_what_players_read_and_the_claims_keep_up():
    after = plainly_done(
        "make the cat a dog, 25 catches, 5 lives", edited(game(), {"/gameDefinition/rules/goal": "Catch 15, not 150."})
    )[0].game
    shown = f"{after.game_definition.title} {after.game_definition.rules.goal} {after.game_definition.how_to_play}"
    assert ("Dog" in shown, "Catch 25, not 150." in shown, "cat " in shown.lower()) == (True, True, False)
    assert [each.check[2] for each in after.claims if each.kind == "value" and "lives" in each.check[0]] == [5]
    assert {getattr(each, "emoji", None) for each in after.claims} & {"🐈", "🐕"} == {"🐕"}


def test_the_title_the_backdrop_and_the_difficulty():
    assert plainly_done('call it "Fish and Chips"', game())[0].game.game_definition.title == "Fish and Chips"
    renamed = plainly_done("call it Moon Cat. Give me 5 lives", game())[0].game
    assert (renamed.game_definition.title, renamed.config["lives"].value) == ("Moon Cat", 5)
    assert plainly_done("use a space background", game())[0].game.assets["day"].layers[0].shape == "stars"
    assert plainly_done("make it a bit easier", game())[0].game.config["fallSpeed"].value < 200


WORDS = (
    "make the cat dog fish faster more lives 5 0 2.5 to by % and with add timer background snow double no 把 猫 换成 命"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text(max_size=20))
def test_any_request_is_done_with_a_sentence_or_left(request_):
    try:
        done = plainly_done(request_, game())
    except Invalid as invalid:
        assert invalid.findings
    else:
        assert done is None or all(done[1])


@given(st.sets(st.integers(0, 4)), st.integers(0, 2))
def test_edits_delete_by_the_places_as_they_were(doomed, added):
    claims = (data := example().source.game.model_dump(mode="json"))["claims"][:]
    apply_edits(data, {f"/claims/{index}": None for index in doomed} | {"/claims/-": [{}] * added})
    assert data["claims"] == [each for index, each in enumerate(claims) if index not in doomed] + [{}] * added


def test_each_pointer_that_a_user_sets_means_a_place_in_the_base():
    edits = {
        "/assets/bee": "🦋",
        "/gameDefinition/behaviors/0": None,
        "/gameDefinition/behaviors/1": None,
        "/claims/1": None,
        "/gameDefinition/hud": None,
    }
    after = with_edits(example().source, edits)[0]
    assert [each["id"] for each in after["gameDefinition"]["behaviors"]] == ["hunt", "bites", "game"]
    assert after["claims"][0]["says"] == "A flower gives nectar"
