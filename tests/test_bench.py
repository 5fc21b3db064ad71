"""The benchmarks' own games stay what they claim to be."""

import pytest

from playproof.bench.checking import recipes
from playproof.bench.mutations import MUTATIONS
from playproof.bench.variants import good_games
from playproof.runtime.gates.f_wiring import unresolved
from playproof.runtime.validation import validate


@pytest.mark.parametrize("kind", MUTATIONS)
def test_every_mutation_changes_some_recipe(kind):
    source, mutant = next((source, mutant) for source in recipes().values() if (mutant := MUTATIONS[kind][1](source)))
    assert mutant.source.hash != source.hash or any(mutant.page_edit)


def test_every_good_game_is_sound_and_unlike_its_recipe():
    games = dict(good_games(each=4, seed=1))
    assert {name: faults for name, source in games.items() if (faults := validate(source) + unresolved(source))} == {}
    assert len({source.hash for source in [*games.values(), *recipes().values()]}) == len(games) + len(recipes())
