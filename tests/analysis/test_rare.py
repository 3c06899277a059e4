"""Rare events, streaks, and what the rules make impossible."""

from itertools import groupby

import pytest
from helpers import EVERY_GAME, rule_sets, sized, table
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.analysis.runs import measuring_everything
from manpan.analysis.summary import Key
from manpan.engine.metrics.measures import Unit
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.report.numbers import Odds
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.simulate.workers import Workers

pytestmark = pytest.mark.usefixtures("without_charts")


@pytest.mark.slow
def test_streaks_and_comebacks_are_those_of_the_tables():
    rare = manpan.run(
        players="heuristic", matches=500, match_rounds=60, rules={"bankroll": 30_000}, seed=1, out="out"
    ).data["rare_events"]
    rows = table("out", "seats").join(table("out", "rounds"), ["match", "round"]).sort("match", "seat", "round")
    streaks, comebacks = [], []
    for (_, seat), own in rows.group_by("match", "seat"):
        lost = [winner != seat for winner in own["winner"].drop_nulls()]
        streaks.append(any(losing and len(list(run)) >= 10 for losing, run in groupby(lost)))
        balances = own["balance"].to_list()
        comebacks.append(any(0 < won <= 3000 and max(balances[at:]) >= 30_000 for at, won in enumerate(balances)))
    assert rare["ten_losses"]["value"] == sum(streaks) / 1000 > 0
    assert rare["comeback"]["value"] == sum(comebacks) / 1000 > 0


def test_an_unseen_round_is_bounded_by_the_rounds_played():
    data = manpan.run(players="greedy", matches=50, seed=1, out="out").data
    found = data["rare_events"]["seven_goes"]
    assert found["value"] == 0 and found["high"] == pytest.approx(3.84 / data["rounds_played"], rel=0.01)


def test_odds_turn_the_interval_round():
    assert str(Odds(manpan.Estimate(0.001, 0.0005, 0.002, 9), Unit.SHARE)) == "1 in 1,000 (500 to 2,000)"
    assert str(Odds(manpan.Estimate(0.5, 0.0, 1.0, 1), Unit.SHARE)) == "1 in 2 (1 to ?)"
    assert str(Odds(manpan.Estimate(0.0, 0.0, 0.0001, 9), Unit.SHARE)) == "not seen (rarer than 1 in 10,000)"


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
@settings(max_examples=sized(4, soak=10))
@given(data=st.data(), match_rounds=st.sampled_from([1, 6]))
def test_what_is_declared_off_never_happens(game, data, match_rounds):
    asked = {"game": game, "rules": data.draw(rule_sets(game)), "match_rounds": match_rounds, "seed": 1, "events": 0}
    plan = plan_for(Request.of(manpan.run, asked | {"players": "random"}), 600 // match_rounds)
    with Workers(1) as workers:
        (shard,) = Runner(workers).play(Work([plan], measuring_everything(plan)))
    off = [name for name, measure in plan.catalogue.scalars.items() if measure.off]
    assert [name for name in off if shard.result.moments(Key(name)).sums[(0, 0)]] == []
