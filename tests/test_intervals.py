"""The statistics, against scipy and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from playproof.bench.experiments import intervals


def singles(*groups):
    return [[value] for value, count in groups for _ in range(count)]


@given(st.integers(1, 400).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size))))
def test_with_no_repeats_it_is_scipys_wilson_interval(counts):
    wins, size = counts
    share, interval = intervals.rate(singles((1, wins), (0, size - wins)))
    assert share == wins / size
    assert interval == pytest.approx(tuple(stats.binomtest(wins, size).proportion_ci(method="wilson")))


def test_repeats_count_by_the_standard_error_of_the_briefs_means():
    dice = np.random.default_rng(1)
    runs = dice.random((60, 5)) < dice.beta(2, 1, (60, 1))
    share, size = runs.mean(), intervals.effective_size(runs.tolist())
    assert np.sqrt(share * (1 - share) / size) == pytest.approx(stats.sem(runs.mean(axis=1)))
    assert 60 < size < 300


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_repeats_that_always_agree_add_nothing(wins):
    repeated = [each * 10 for each in singles((1, wins), (0, 20 - wins))]
    assert intervals.rate(repeated)[1] == pytest.approx(tuple(stats.binomtest(wins, 20).proportion_ci(method="wilson")))


@given(st.integers(0, 60), st.integers(0, 60), st.integers(1, 50))
def test_with_no_repeats_the_test_is_mcnemars(better, worse, same):
    first, second = singles((0, better), (1, worse), (1, same)), singles((1, better), (0, worse), (1, same))
    expected = stats.binomtest(better, better + worse).pvalue if better + worse else 1
    assert intervals.p_value(first, second) == pytest.approx(expected)


def test_with_uneven_repeats_the_test_is_scipys_permutation_test():
    dice = np.random.default_rng(2)
    sizes = dice.integers(1, 5, 12)
    first, second = ([(dice.random(size) < chance).tolist() for size in sizes] for chance in (0.4, 0.8))
    means = [[np.mean(each) for each in side] for side in (first, second)]
    expected = stats.permutation_test(means, lambda a, b, axis: np.mean(a - b, axis), permutation_type="samples")
    assert intervals.p_value(first, second) == pytest.approx(expected.pvalue)


def test_a_very_large_comparison_agrees_with_the_exact_test():
    first, second = singles((0, 10_200), (1, 10_000)), singles((1, 10_200), (0, 10_000))
    assert intervals.p_value(first, second) == pytest.approx(stats.binomtest(10_200, 20_200).pvalue, abs=0.003)


def test_a_mean_has_students_interval():
    values = np.random.default_rng(3).lognormal(size=9).tolist()
    assert intervals.mean(values)[1] == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
    assert intervals.mean([2.0]) == (2, None)


def test_holm():
    assert intervals.holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize(("briefs", "repeats"), [(40, 1), (40, 5), (120, 3)])
def test_intervals_hold_the_truth_about_95_times_in_100(briefs, repeats):
    dice, rates, differences = np.random.default_rng(4), [], []
    for _ in range(1500):
        ease = dice.beta(1.6, 0.4, (briefs, 1))  # most briefs are easy and a few are hopeless, with a mean of 0.8
        first, second = ((dice.random((briefs, repeats)) < ease * scale).tolist() for scale in (1, 0.875))
        low, high = intervals.rate(first)[1]
        rates.append(low <= 0.8 <= high)
        low, high = intervals.rate_difference(first, second)[1]
        differences.append(low <= -0.1 <= high)
    assert 0.91 <= np.mean(rates) <= 0.98
    assert 0.92 <= np.mean(differences) <= 0.995


def test_variants_that_always_agreed_are_not_known_to_be_equal():
    same = singles((1, 15), (0, 5))
    change, (low, high) = intervals.rate_difference(same, same)
    assert change == 0
    assert low < -0.05 < 0.05 < high
