"""The estimators, against SciPy and NumPy."""

import operator

import numpy as np
import pytest
from helpers import is_a_little_wider, quick_run, table
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from manpan.stats.controls import controlled_ratio, in_folds
from manpan.stats.counts import frequency, paired_share, share
from manpan.stats.decisions import ConfidenceSequence, after_a_first_look, holm, trials_to_lead, units_to_tell
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import FEW_UNITS, Statistic, change, change_in_count, ratio
from manpan.stats.student import both_tails, critical_value
from manpan.store.upgrade import upgrade_total

DICE = np.random.default_rng(1)
SKEWED = (DICE.pareto(3, 500) * 100).astype(np.int64)
ONES = np.ones(500, np.int64)


@pytest.mark.parametrize("units", [2, 3, 5, 6, 10, 30, 1000])
@pytest.mark.parametrize("z", [1.96, 3.6])
def test_students_t(units, z):
    assert critical_value(units, z) == pytest.approx(stats.t.isf(stats.norm.sf(z), units - 1), rel=1e-3)


def test_a_mean_has_the_textbook_error_and_reaches_further_towards_its_tail():
    fit = ratio(Moments.of((SKEWED, ONES), skew=True))
    assert (fit.error, *fit.skews) == pytest.approx((stats.sem(SKEWED), 0, stats.skew(SKEWED) / 500**0.5))
    found = fit.estimate()
    assert is_a_little_wider(found.to_json(), stats.ttest_1samp(SKEWED, 0).confidence_interval())
    assert found.high - found.value > 1.2 * (found.value - found.low)


def test_a_change_is_paired():
    other = SKEWED + np.random.default_rng(2).integers(-9, 11, 500)
    fit = change(Moments.of((other, ONES, SKEWED, ONES), skew=True))
    assert is_a_little_wider(fit.estimate().to_json(), stats.ttest_rel(other, SKEWED).confidence_interval())


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 10, 40, 150, 1000])
@pytest.mark.parametrize("rate", [1, 0.03])
def test_a_heavy_tailed_mean_is_covered_at_any_size(size, rate):
    """The textbook interval covers as little as two thirds of these."""
    dice = np.random.default_rng(size)
    samples = np.rint(1000 * dice.lognormal(0, 1.2, (400, size)) * (dice.random((400, size)) < rate)).astype(np.int64)
    found = [ratio(Moments.of((each, np.ones(size, np.int64)), skew=True)).estimate().ends for each in samples]
    assert np.mean([low <= 1000 * rate * np.exp(0.72) <= high for low, high in found]) >= 0.93


@pytest.mark.slow
def test_a_few_dozen_wins_of_go_stop_cover_their_mean():
    """Its wins have the longest tail of any game's."""
    quick_run("out", game="gostop", players="heuristic", rounds=60_000, events="none")
    points = table("out", "rounds").drop_nulls("winner")["points"].to_numpy()
    samples = np.random.default_rng(1).choice(points, (3000, 33))
    ends = [ratio(Moments.of((each, np.ones_like(each)), skew=True)).estimate().ends for each in samples]
    assert np.mean([low <= points.mean() <= high for low, high in ends]) >= 0.94


def test_an_amount_that_few_units_bear_on_has_no_interval_and_says_what_it_needs():
    few = SKEWED + 7 * (np.arange(500) < 9)
    found = change(Moments.of((few, ONES, SKEWED, ONES), skew=True))
    assert (found.estimate(), found.p_value) == (Estimate(7 * 9 / 500, None, None, 500), 1)
    assert found.estimate().needs * 9 > FEW_UNITS
    assert change(Moments.of((SKEWED, ONES, SKEWED, ONES))).estimate() == Estimate(0, None, None, 500)


def coverage_of_counts(size, rate, interval):
    """Exact, over all that a binomial sample can be."""
    ends = (
        interval((np.arange(size) < seen).astype(np.int64), np.ones(size, np.int64)).ends for seen in range(size + 1)
    )
    covers = np.array([(low <= rate) & (rate <= high) for low, high in ends])
    return (stats.binom.pmf(np.arange(size + 1)[:, None], size, rate) * covers).sum(axis=0).min()


@pytest.mark.parametrize("size", [1, 2, 3, 5, 12, 40, 200])
@pytest.mark.parametrize(
    "interval",
    [
        lambda y, x: share(Moments.of((y, x))),
        lambda y, x: frequency(Moments.of((y, x))),
        lambda y, x: change_in_count(Moments.of((y, x, 0 * y, x)), len(x)).estimate(),
    ],
)
def test_counts_are_covered_at_any_size_and_rate(size, interval):
    assert coverage_of_counts(size, np.geomspace(1e-4, 0.999, 500), interval) >= 0.94


@pytest.mark.parametrize("successes", [1, 40, 250])
def test_independent_trials_get_wilsons_interval(successes):
    found = share(Moments.of(((np.arange(500) < successes).astype(np.int64), ONES)))
    assert found.ends == pytest.approx(stats.binomtest(successes, 500).proportion_ci(method="wilsoncc"), abs=5e-4)


def test_a_total_without_its_skew_still_adds_up_and_is_cautious():
    stored = Moments.of((SKEWED, ONES)).to_json()
    del stored["nonzero"]
    upgrade_total({"parts": [("key", "Moments", stored)]})
    both = Moments.of((SKEWED, ONES), skew=True) + Moments.from_json(stored)
    whole = Moments.of((np.tile(SKEWED, 2), np.tile(ONES, 2)), skew=True)
    (low, high), (least, most) = (ratio(each).estimate().ends for each in (both, whole))
    assert ratio(both).error == ratio(whole).error and low < least < most < high


def test_trials_that_move_together_count_as_one():
    wins = (np.arange(500) < 100).astype(np.int64)
    alone, in_tens = share(Moments.of((wins, ONES))), share(Moments.of((10 * wins, 10 * ONES)))
    assert (in_tens.low, in_tens.high) == pytest.approx((alone.low, alone.high))


def test_nothing_is_ever_zero_plus_or_minus_zero():
    never = Moments.of((0 * ONES, ONES))
    assert share(never).high > 0 and frequency(never).high > 0
    assert ratio(never).estimate() == Estimate(0, None, None, 500)
    assert share(Moments.of((0 * ONES, 0 * ONES))) == Estimate(None, None, None, 500)


def test_a_ratios_interval_covers_the_truth():
    dice, covered = np.random.default_rng(3), 0
    for _ in range(1000):
        trials = dice.integers(1, 30, 200)
        found = share(Moments.of((dice.binomial(trials, dice.beta(2, 6, 200)), trials)))
        covered += found.low <= 0.25 <= found.high
    assert 935 <= covered <= 975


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
    later = after_a_first_look(100)
    assert (z[:, 1:] > [later.width(int(units)) for units in looks[1:]]).any(axis=1).mean() <= 0.01


@pytest.mark.parametrize("sequence", [None, ConfidenceSequence(1000), after_a_first_look(100)])
@pytest.mark.parametrize("allowing", [{"skews": (0.1, 0.3)}, {"grain": 0.5}])
def test_a_verdict_is_clear_exactly_when_the_interval_leaves_zero_out(sequence, allowing):
    width = sequence.width(700) if sequence else stats.norm.ppf(0.975)
    for end in Statistic(0.0, 1.0, 700, 60, **allowing).estimate(width).ends:
        touching = Statistic(-end, 1.0, 700, 60, **allowing)
        assert (sequence.p_value(touching) if sequence else touching.p_value) == pytest.approx(0.05, rel=0.01)


def test_how_much_more_play():
    assert units_to_tell(Statistic(1.0, 1.0, 1000, 1000)) == pytest.approx(1000 * (2.8016**2 - 1), rel=1e-3)
    assert trials_to_lead(1, 100) == pytest.approx(100 * 1.6449**2, rel=1e-3)


@given(st.floats(0.001, 60), st.integers(2, 100) | st.integers(2, 10**11))
@example(8.0, 10**7 + 2)
def test_p_values_are_students_far_into_the_tail(t, units):
    expected = 2 * stats.t.sf(t, units - 1)
    assert both_tails(t, units) == pytest.approx(expected, rel=1e-4, abs=1e-30)


@pytest.mark.slow
def test_holm_over_many_small_samples_keeps_its_promise():
    samples = np.random.default_rng(5).normal(size=(1000, 45, 30))
    studies = np.abs(samples.mean(axis=2)) / stats.sem(samples, axis=2)
    assert np.mean([min(holm([Statistic(t, 1.0, 30, 30).p_value for t in study])) < 0.05 for study in studies]) <= 0.05


def test_a_paired_share_gains_from_pairing_and_covers_when_few_deals_differ():
    def paired(wins):
        return Moments.of((wins, 2 * ONES))

    dice = np.random.default_rng(6)
    wins = dice.choice([0, 1, 2], 500, p=[0.04, 0.9, 0.06])
    found = paired_share(paired(wins))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(wins / 2, 0).confidence_interval(), abs=1e-3)
    for rate in (0.002, 0.005, 0.02):
        repeats = [paired_share(paired(1 + dice.binomial(1, rate, 500))) for _ in range(500)]
        assert np.mean([each.low <= 0.5 + rate / 2 <= each.high for each in repeats]) >= 0.93


@pytest.mark.slow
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
    assert 0.93 < np.mean([fit.estimate().low < 50 < fit.estimate().high for fit in fits]) < 0.995
    assert np.mean([fit.error for fit in fits]) == pytest.approx(100 / 200**0.5, rel=0.05)
