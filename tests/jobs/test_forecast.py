"""How long a study says that it will take."""

from types import SimpleNamespace

import pytest
from helpers import cli

import manpan
from manpan.jobs import forecast
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for

pytestmark = pytest.mark.usefixtures("without_charts")


def test_a_forecast_counts_the_slow_pairs_that_come_last(monkeypatch):
    said = []
    monkeypatch.setattr(forecast, "_time_a_round", lambda _, plan, seconds: (1.0 if "greedy" in plan.labels else 0, 1))
    monkeypatch.setattr(forecast, "forecast_in_words", lambda seconds, size: said.append(seconds))
    cli("compare", "random", "random:dice=1", "greedy", "--rounds", 100, "--jobs", 2)
    assert said == [pytest.approx((4 + 1) * 100 / 2, abs=10)]  # Four arms with greedy, and its yardstick.


def test_one_pause_does_not_pass_for_slow_players():
    pauses = iter([0.3])

    def play(work):
        rounds = work.arms[0].rounds
        return [SimpleNamespace(rounds=rounds, seconds=rounds * 1e-6 + next(pauses, 0))]

    plan = plan_for(Request.of(manpan.run, {"rounds": 200}), 1)
    assert forecast._time_a_round(SimpleNamespace(play=play), plan, 0.25) == (pytest.approx(1e-6), 1)
