"""The estimators, against SciPy and NumPy."""

import operator

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from manpan.stats.controls import controlled_ratio, in_folds
from manpan.stats.decisions import ConfidenceSequence, holm, trials_to_lead, units_to_tell
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import Fit, change, frequency, mean, paired_share, ratio, share
from manpan.stats.student import critical_value

DICE = np.random.default_rng(1)
SKEWED = (DICE.pareto(3, 500) * 100).astype(np.int64)
ONES = np.ones(500, np.int64)


@pytest.mark.parametrize("units", [2, 3, 5, 6, 10, 30, 1000])
def test_students_t(units):
    assert critical_value(units) == pytest.approx(stats.t.ppf(0.975, units - 1), rel=1e-3)


def test_a_mean_has_the_textbook_interval_and_skew():
    fit = ratio(Moments.of((SKEWED, ONES), skew=True))
    assert (fit.estimate().low, fit.estimate().high) == pytest.approx(
        stats.ttest_1samp(SKEWED, 0).confidence_interval()
    )
    assert fit.skew == pytest.approx(stats.skew(SKEWED))
    assert Fit(1, 1, 500, 500, skew=5).too_skewed and not Fit(1, 1, 500, 500, skew=4).too_skewed


def test_a_change_is_the_paired_t_test():
    other = SKEWED + np.random.default_rng(2).integers(-9, 11, 500)
    fit, oracle = change(Moments.of((other, ONES, SKEWED, ONES))), stats.ttest_rel(other, SKEWED)
    assert (fit.estimate().low, fit.estimate().high) == pytest.approx(oracle.confidence_interval())
    assert fit.p_value == pytest.approx(oracle.pvalue)
    assert change(Moments.of((SKEWED, ONES, SKEWED, ONES))).estimate() == Estimate(0, 0, 0, 500)


@pytest.mark.parametrize("successes", [0, 1, 40, 500])
def test_independent_trials_get_wilsons_interval(successes):
    found = share(Moments.of(((np.arange(500) < successes).astype(np.int64), ONES)))
    assert (found.low, found.high) == pytest.approx(
        stats.binomtest(successes, 500).proportion_ci(method="wilson"), abs=5e-4
    )


def test_trials_that_move_together_count_as_one():
    wins = (np.arange(500) < 100).astype(np.int64)
    alone, in_tens = share(Moments.of((wins, ONES))), share(Moments.of((10 * wins, 10 * ONES)))
    assert (in_tens.low, in_tens.high) == pytest.approx((alone.low, alone.high))


def test_nothing_is_ever_zero_plus_or_minus_zero():
    never = Moments.of((0 * ONES, ONES))
    assert share(never).high > 0 and frequency(never).high > 0
    assert mean(never) == Estimate(0, None, None, 500)
    assert share(Moments.of((0 * ONES, 0 * ONES))) == Estimate(None, None, None, 500)


def test_a_ratios_interval_covers_the_truth():
    dice, covered = np.random.default_rng(3), 0
    for _ in range(1000):
        trials = dice.integers(1, 30, 200)
        found = share(Moments.of((dice.binomial(trials, dice.beta(2, 6, 200)), trials)))
        covered += found.low <= 0.25 <= found.high
    assert 930 <= covered <= 970


@given(st.lists(st.integers(-(2**62), 2**62), min_size=2, max_size=30), st.integers(1, 29))
def test_sums_are_exact_however_large_and_however_split(values, cut):
    column = np.array(values, np.int64)
    both = Moments.of((column[:cut], ONES[: len(column[:cut])])) + Moments.of((column[cut:], ONES[: len(column[cut:])]))
    assert (both.sums[(0,)], both.sums[0, 0]) == (sum(values), sum(value**2 for value in values))


@pytest.mark.parametrize("level", [0.1, 0.5, 0.99, 0.999])
def test_quantiles_are_exact(level):
    histogram = Histogram.of(SKEWED)
    assert histogram.quantile(level) == np.quantile(SKEWED, level, method="inverted_cdf")
    found = histogram.estimate(level, Moments.of(((histogram.quantile(level) < SKEWED).astype(np.int64), ONES)))
    assert found.low <= found.value and (found.high is None if level == 0.999 else found.value <= found.high)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_confidence_sequence_survives_looks_that_break_the_usual_interval():
    looks = np.arange(1, 101) * 100
    z = np.abs(np.random.default_rng(4).normal(size=(2000, 100)).cumsum(axis=1)) / np.sqrt(looks / 100)
    sequence = ConfidenceSequence(1000)
    assert (z > 1.96).any(axis=1).mean() > 0.3
    assert (z > [sequence.width(int(units)) for units in looks]).any(axis=1).mean() <= 0.05
    assert sequence.p_value(Fit(sequence.width(700), 1.0, 700, 700)) == pytest.approx(0.05)


def test_how_much_more_play():
    assert units_to_tell(Fit(1.0, 1.0, 1000, 1000)) == pytest.approx(1000 * (2.8016**2 - 1), rel=1e-3)
    assert trials_to_lead(1, 100) == pytest.approx(100 * 1.6449**2, rel=1e-3)


@given(st.floats(0.001, 60), st.integers(2, 100) | st.integers(2, 10**11))
@example(8.0, 10**7 + 2)
def test_p_values_are_students_far_into_the_tail(t, units):
    expected = 2 * stats.t.sf(t, units - 1)
    assert Fit(t, 1.0, units, units).p_value == pytest.approx(expected, rel=1e-4, abs=1e-30)


def test_holm_over_many_small_samples_keeps_its_promise():
    samples = np.random.default_rng(5).normal(size=(1000, 45, 10))
    studies = np.abs(samples.mean(axis=2)) / stats.sem(samples, axis=2)
    assert np.mean([min(holm([Fit(t, 1.0, 10, 10).p_value for t in study])) < 0.05 for study in studies]) < 0.065


def test_a_paired_share_gains_from_pairing_and_covers_when_few_deals_differ():
    def paired(wins):
        return Moments.of((wins, 2 * ONES))

    dice = np.random.default_rng(6)
    wins = dice.choice([0, 1, 2], 500, p=[0.04, 0.9, 0.06])
    found = paired_share(paired(wins))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(wins / 2, 0).confidence_interval(), abs=5e-4)
    for rate in (0.002, 0.005, 0.02):
        repeats = [paired_share(paired(1 + dice.binomial(1, rate, 500))) for _ in range(500)]
        assert np.mean([each.low <= 0.5 + rate / 2 <= each.high for each in repeats]) > 0.92


def test_controls_narrow_an_interval_that_still_covers():
    dice, fits = np.random.default_rng(1), []
    for _ in range(400):
        useful, useless, noise = np.rint(dice.normal(0, 1000, (3, 200))).astype(np.int64)
        y, x = 500 + 2 * useful + noise, np.full(200, 10)
        halves = (
            in_folds(start, y[part], x[part], [useful[part], useless[part]])
            for start, part in ((0, slice(77)), (77, slice(77, None)))
        )
        folds = list(map(operator.add, *halves))
        assert folds == in_folds(0, y, x, [useful, useless])
        fits.append(controlled_ratio(folds))
    assert 0.92 < np.mean([fit.estimate().low < 50 < fit.estimate().high for fit in fits]) < 0.98
    assert np.mean([fit.error for fit in fits]) == pytest.approx(100 / 200**0.5, rel=0.05)
