"""Each balance kernel, against a closed form."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from playproof import BadInput, Studio

STARTERS = json.loads((Path(__file__).parent.parent / "serve/web/starters.json").read_text())
EXAMPLES = {each["content"]["kernel"]: each["content"] for each in STARTERS.values() if "kernel" in each["content"]}


@pytest.fixture
def simulate(tmp_path):
    project, names = Studio(home=tmp_path).project("p"), iter(range(100))

    def run(kernel, params, **more):
        made = project.write(f"balance/{next(names)}", {"title": "t", "kernel": kernel, "params": params, **more})
        return project.simulate(made.id)

    return run


def test_combat_is_a_race_of_two_negative_binomials(simulate):
    player, enemy = {"hp": 20, "damage": 7, "hitChance": 0.6}, {"hp": 30, "damage": 6, "armor": 1, "hitChance": 0.5}
    found = simulate("combat", {"player": player, "enemy": enemy})
    blows = np.arange(5, 300)  # the player needs 5 hits, and the enemy 4
    wins = stats.nbinom.pmf(blows - 5, 5, 0.6) * stats.binom.cdf(3, blows - 1, 0.5)
    assert (found.trials, found.figures["winRate"]) == (100_000, pytest.approx(wins.sum(), abs=0.005))


def test_combat_with_no_luck_is_arithmetic(simulate):
    player = {"hp": 20, "damage": 5, "critChance": 1, "interval": 0.5}
    found = simulate("combat", {"player": player, "enemy": {"hp": 45, "damage": 3}, "enemies": 3, "heal": 1})
    assert (found.figures["secondsMean"], found.figures["hpLeftMean"]) == (7.5, 20 - 3 * 6 + 2)


def test_drops_are_geometric_and_a_coupon_collection(simulate):
    found = simulate("drops", {"table": dict.fromkeys("abcde", 0.1), "rolls": 10}).figures
    assert found["shareWithinRolls"] == pytest.approx(1 - 0.9**10, abs=0.005)
    assert found["rollsForAllMean"] == pytest.approx(10 * sum(1 / n for n in range(1, 6)), rel=0.01)
    uneven = simulate("drops", {"table": {"a": 0.5, "b": 0.05}, "pity": 20, "copies": 2}).figures
    assert uneven["rollsForAllMean"] == pytest.approx(1 / 0.5 + 1 / 0.05 - 1 / 0.55, rel=0.01)
    assert uneven["rollsForTargetMean"] == pytest.approx(2 * (1 - 0.95**20) / 0.05, rel=0.01)


def test_an_economy_is_a_random_walk(simulate):
    params = {
        "steps": 40,
        "start": 3,
        "sources": {"win": {"amount": 2, "chance": 0.5}},
        "sinks": {"fee": {"amount": 1}},
    }
    found, walk = simulate("economy", params).figures, stats.binom(40, 0.5)
    assert found["balanceMean"] == pytest.approx(3, abs=0.08)
    assert found["brokeShare"] == pytest.approx(walk.cdf(18) + walk.cdf(17), abs=0.005)  # by reflection at -4


def test_an_economy_with_no_luck_is_arithmetic(simulate):
    upgrades = {"mill": {"cost": 20, "income": 5, "costGrowth": 2, "most": 2}}
    found = simulate("economy", {"steps": 10, "sources": {"pay": {"amount": 10}}, "upgrades": upgrades, "goal": 60})
    assert (found.figures["balanceMean"], found.figures["stepsToGoalMean"], found.figures["millBoughtMean"]) == (
        105,
        8,
        2,
    )


def test_progression_is_a_geometric_series_of_tries(simulate):
    found = simulate(
        "progression", {"levels": 6, "xp": 100, "xpGrowth": 2, "reward": 7, "successChance": 0.4, "seconds": 3}
    )
    assert found.figures["secondsMean"] == pytest.approx(100 * (2**6 - 1) / 7 / 0.4 * 3, rel=0.001)
    assert "times as long" in found.problems[0]


@pytest.mark.parametrize("kernel", ["combat", "drops", "economy", "progression"])
def test_a_seed_repeats_exactly_and_the_chart_is_svg(kernel, simulate):
    first, again, other = (simulate(kernel, EXAMPLES[kernel]["params"], seed=seed, trials=5000) for seed in (1, 1, 2))
    assert (first.figures, first.svg) == (again.figures, again.svg)
    assert first.figures != other.figures
    assert len(ElementTree.fromstring(first.svg)) > 8


@pytest.mark.parametrize(
    ("kernel", "params", "says"),
    [
        ("fight", {}, 'no kernel "fight"'),
        ("drops", {"table": {"a": 0.7, "b": 0.7}}, "add up to 1.4"),
        ("drops", {"table": {"a": "__import__('os')"}}, "table.a is wrong"),
        ("drops", {"table": {"a": "$mechanics/none.x"}}, 'no object "mechanics/none"'),
        ("combat", {"player": {"hp": 1e9, "damage": 1}, "enemy": {"hp": 1e9, "damage": 1}}, "too long"),
    ],
)
def test_bad_params_are_named(kernel, params, says, simulate):
    with pytest.raises(BadInput, match=says):
        simulate(kernel, params)


@pytest.mark.parametrize(
    ("kernel", "params"),
    [
        ("economy", {"steps": 1}),
        ("economy", {"steps": 2000, "sinks": {"a": {"amount": 1e12, "growth": 2}}}),
        ("progression", {"levels": 200, "xp": 1e12, "reward": 1e-6, "xpGrowth": 10, "successChance": 0.001}),
        ("progression", {"levels": 1, "xp": 1, "reward": 1e12}),
        ("drops", {"table": {"<b>": 1}}),
        ("drops", {"table": {"a": 1e-9}, "copies": 1000}),
    ],
)
def test_extreme_params_give_finite_figures_and_a_chart(kernel, params, simulate):
    found = simulate(kernel, params, trials=50)
    assert np.isfinite(list(found.figures.values())).all()
    assert ElementTree.fromstring(found.svg).find(".//{*}b") is None
