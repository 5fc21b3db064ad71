import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof import BadInput
from playproof.runtime.recipe import recipe_names
from playproof.studio.composer.composition import _from_built_in, compose
from playproof.studio.composer.retrieval import guides


def composed(brief):
    recipe, unmet = compose(brief, 1)
    return recipe.name, recipe.source.game, unmet


@pytest.mark.parametrize(
    ("brief", "language"),
    [
        ("a cat catches falling fish and dodges bombs, 3 lives", "en"),
        ("一只猫接住掉落的鱼并躲避炸弹，3条命", "zh"),
        ("小猫接落下的鱼，躲开炸弹，有三条命", "zh"),
    ],
)
def test_the_cat_brief(brief, language, studio, tmp_path):
    result = studio.make(brief, out=tmp_path)
    assert (result.status, result.model, result.unmet, result.cost) == ("succeeded", "composer", [], 0)
    game = json.loads((tmp_path / "game.json").read_text(encoding="utf-8"))
    assert [game["assets"][name]["emoji"] for name in ("player", "item", "hazard")] == ["🐈", "🐟", "💣"]
    assert game["gameDefinition"].get("language", "en") == language
    assert ["$state.lives", "==", 3] in [claim.get("check") for claim in game["claims"]]


@pytest.mark.parametrize(
    ("words", "lives"),
    [("7 lives", 7), ("twenty five lives", 25), ("lives: 9", 9), ("二十五条命", 25), ("１２条命", 12)],
)
def test_numbers_are_read_as_people_write_them(words, lives):
    _, game, unmet = composed(f"catch falling stars, {words}")
    assert (game.config["lives"].value, unmet) == (lives, [])


@pytest.mark.parametrize(("word", "emoji"), [("bees", "🐝"), ("foxes", "🦊"), ("cherries", "🍒"), ("leaves", "🍃")])
def test_plurals_name_their_thing(word, emoji):
    assert composed(f"dodge falling {word}")[1].assets["hazard"].emoji == emoji


def test_the_player_may_be_named_last():
    _, game, _ = composed("dodge falling bricks and catch donuts with a unicorn")
    assert [game.assets[name].emoji for name in ("player", "item", "hazard")] == ["🦄", "🍩", "🧱"]


@pytest.mark.parametrize("demand", ["online multiplayer", "5000 lives", "no bombs", "written in pygame"])
def test_what_was_not_done_is_reported(demand):
    _, game, unmet = composed(f"a dog catches falling bones, {demand}")
    assert len(unmet) == 1
    assert demand in unmet[0]
    assert (game.config["lives"].value, game.assets["hazard"].emoji) == (3, "🪨")


@pytest.mark.parametrize(
    ("brief", "name"),
    [
        ("a card battle in which you answer trivia questions", "card-battle"),
        ("a snake catches falling eggs", "dodge"),
        ("a cat catches falling fish and dodges bombs. " + "A crow heckles from the fence. " * 30, "dodge"),
        ("a bubble shooter", "bubble"),
        ("横版无尽跑酷", "runner"),
        ("a roguelike deckbuilder", "card-battle"),
        ("a stealth game in a maze", None),
        ("a game about a dragon", None),
    ],
)
def test_the_genre_is_what_the_brief_first_calls_itself(brief, name):
    if name:
        assert composed(brief)[0] == name
    else:
        with pytest.raises(BadInput):
            composed(brief)


@pytest.mark.parametrize("demand", ["color chains", "lap timer", "moving food"])
def test_a_feature_made_of_known_words_is_still_reported(demand):
    for genre in ("bubble shooter", "racing game", "snake game"):
        assert any(demand in each for each in composed(f"a {genre} with {demand}")[2])


def test_counts_and_names_of_several_words():
    name, game, unmet = composed("a penguin catches 12 falling ice creams, 45 seconds")
    assert (name, game.config["catches"].value, unmet) == ("dodge", 12, [])
    assert "Catch the ice creams" in game.game_definition.rules.goal
    assert "45 seconds" in game.game_definition.how_to_play
    assert composed("a cat catches fish")[0] == "dodge"
    assert len(composed("mini golf with 5 holes")[1].game_definition.scenes) == 5


def test_a_near_relative_is_made_and_reported():
    name, _, unmet = composed("air hockey")
    assert (name, unmet) == ("pong", ["air hockey"])


def test_a_seed_gives_its_own_levels_and_the_same_ones_again():
    maps = [
        _from_built_in.__wrapped__("a platformer with 7 levels", seed, False)[0].source.game.game_definition.scenes
        for seed in (1, 1, 2)
    ]
    assert maps[0] == maps[1] != maps[2]
    assert len(maps[0]) == 7


def test_added_behaviours_are_proven(studio):
    result = studio.make(
        "a penguin catches falling fish in the snow with power-ups, chased by a bear, 60 seconds", seed=1
    )
    assert (result.status, result.unmet, result.fail_count) == ("succeeded", [], 0)


def test_numbers_that_cannot_be_won_are_dropped_and_reported(studio):
    result = studio.make("catch 150 falling apples, 10 seconds", seed=1)
    assert result.status == "succeeded"
    assert "10" in " ".join(result.unmet)
    assert "150" in " ".join(result.unmet)


def test_a_brief_that_fits_no_recipe_is_refused(studio):
    result = studio.make("A spreadsheet for my taxes")
    assert (result.status, result.error_code, result.fail_count) == ("refused", "needs_model", 0)


@pytest.mark.parametrize("name", recipe_names())
def test_every_recipe_is_found_by_name_and_speaks_chinese(name):
    english, chinese = (
        next(word for word in guides()[name].genre if word.isascii() == wanted) for wanted in (True, False)
    )
    assert composed(english)[0] == name
    found, game, _ = composed(f"做一个{chinese}游戏，好玩一点的那种，谢谢")
    definition = game.game_definition
    shown = [definition.title, definition.how_to_play, definition.rules.goal, *definition.rules.endings.values()]
    shown += [each.label for each in [*definition.hud, *definition.controls.values()]] + [
        each.name for each in definition.scenes
    ]
    assert (found, [text for text in shown if text.isascii() and len(text) > 1 and not text.isdigit()]) == (name, [])


@given(
    st.lists(
        st.sampled_from(
            ["catch falling", "cat", "3", "1.5", "lives", "no", ",", "{item}", '"', "\\", "接", "十", "with a"]
        )
        | st.text(max_size=6)
    )
)
def test_any_brief_is_composed_or_refused(words):
    try:
        assert compose(" ".join(words), 1)[0].design()
    except BadInput as refusal:
        assert refusal.code == "needs_model"
