"""What Go-Stop adds to Matgo. Its cases, and all that every game must do, are tested with the others'."""

import re

import polars as pl
import pytest
from helpers import cli, cli_json, quick_run, table
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan.games.registry import find_game

FIVE = "1g 3g 8g 1p1 1p2 2p1 2p2 3p1 3p2 4p1 4p2 5p1 11d"
POOR, SAFE = "6p1 6p2 7p1 7p2 8p1", "11g 9p1 9p2 10p1 10p2 12d"
PAIRS = "match", "round"


def score(winner=FIVE, loser=(POOR, SAFE), **more):
    return manpan.score("gostop", winner=winner, loser=list(loser), **more).figures


@pytest.mark.parametrize(
    ("more", "payments"),
    [
        ({}, [20, 5]),
        ({"went": "2"}, [0, 25]),
        ({"went": "2,1"}, [25, 0]),
        ({"went": [1, 2], "go": 1}, [0, 30]),
        ({"went": "2", "rules": {"dokbak": False}}, [20, 5]),
        ({"went": "2", "rules": {"dokbak": False, "gobak_multiplier": 3}}, [20, 15]),
        ({"went": "2", "rules": {"gobak_multiplier": 3}}, [0, 35]),
        ({"counter_go": True, "rules": {"counter_go_multiplier": 2}}, [40, 10]),
        ({"carry": 2, "went": "1", "rules": {"points_limit": 30}}, [40, 0]),
    ],
)
def test_each_loser_pays_for_their_own_baks_unless_one_called_go(more, payments):
    found = score(**more)
    assert (found["score"], found["payments"], found["points"]) == (5, payments, sum(payments))


def test_the_winner_reads_gukjin_by_the_sum_before_the_limit():
    # As an animal: 6 from each. As pi: 6 from one, and 12 for the other's pi-bak.
    winner = "2a 4a 8a 5a 9a 1p1 1p2 2p1 2p2 3p1 3p2 4p1 4p2"
    assert [score(winner, rules={"points_limit": limit})["gukjin"] for limit in (0, 6)] == ["pi", "pi"]
    assert score(winner, rules={"pibak_multiplier": 1})["gukjin"] == "animal"


@pytest.mark.slow
@given(
    owners=st.lists(st.integers(0, 3) | st.just(0), min_size=51, max_size=51),
    gukjin=st.sampled_from(["animal", "pi"]),
    go=st.integers(0, 6),
    limit=st.sampled_from([0, 40]),
)
def test_a_share_is_what_matgo_would_charge_that_loser(owners, gukjin, go, limit):
    game = find_game("gostop")
    winner, *losers = (
        [card for card, owner in zip(game.pack.names, owners, strict=True) if owner == seat] for seat in range(3)
    )
    baks = [{"name": "ribbons", "kind": "ribbons", "winner": 4, "loser": 1, "multiplier": 3}]
    rules = {
        "gukjin": gukjin,
        "points_limit": limit,
        "baks": baks,
        "target_score": 3,
        "pibak_limit": 5,
        "double_jokers": 2,
    }
    alone = [manpan.score("matgo", winner=winner, loser=each, go=go, rules=rules).figures["points"] for each in losers]
    assert score(winner, losers, go=go, rules=rules)["payments"] == alone


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("score", "gostop", "--winner", FIVE, "--loser", POOR), "--loser twice"),
        (("score", "gostop", "--winner", FIVE, "--loser", POOR, "--loser", POOR), "Two players hold"),
        (("score", "gostop", "--winner", FIVE, "--loser", "", "--loser", "", "--went", "3"), "from 1 to 2"),
        (("score", "gostop", "--winner", FIVE, "--loser", "", "--loser", "", "--went", "1,1"), "twice"),
        (("run", "--game", "고스톱", "--rule", "push=pot"), "belongs to matgo"),
        (("run", "--rule", "dokbak=false"), "belongs to gostop"),
        (("stop-chart", "--game", "gostop"), "go-chart"),
        (("advise", "gostop", "--hand", "1g", "--opponent-captured", "2a"), "twice"),
    ],
)
def test_refusals(words, said):
    assert said in cli(*words, code=2).stderr


@pytest.mark.slow
def test_the_tables_add_up_and_the_report_follows_from_them(without_charts):
    baks = [{"name": "bare", "kind": "ribbons", "winner": 3, "loser": 0, "multiplier": 3}]
    rules = {"bankroll": 10**9, "gobak_multiplier": 2, "points_limit": 200, "baks": baks}
    quick_run("out", game="gostop", players="greedy:goes=1", rules=rules, matches=200, match_rounds=10)
    rounds, seats = table("out", "rounds"), table("out", "seats")
    owed = seats.group_by(PAIRS, maintain_order=True).agg(
        pl.col("owed").sum(), kinds=pl.col("owed").sort().diff().last()
    )
    assert (
        owed["owed"].to_list()
        == rounds["points"].to_list()
        == (rounds["next_points"] + rounds["last_points"]).to_list()
    )
    stops = rounds.with_columns(owed["kinds"]).filter(outcome="stop")
    went = seats.join(stops, on=PAIRS).filter(pl.col("goes") > 0, pl.col("seat") != pl.col("winner"))
    struck = stops.drop_nulls("dokbak")
    assert set(went.select(PAIRS).rows()) == set(struck.select(PAIRS).rows()) and len(struck) > 100
    last = seats.join(rounds, on=PAIRS).filter(pl.col("seat") == (pl.col("dealer") + 2) % 3)
    unbakked = sum(min(without_pibak(row, side), 200) for row in stops.to_dicts() for side in ("next", "last"))
    expected = {
        "dokbak_rate": len(struck) / len(stops),
        "dokbak_payment": struck["points"].mean(),
        "uneven_rate": (stops["kinds"] > 0).mean(),
        "last_seat_net": last["net"].mean(),
        "pibak_contribution": (stops["points"].sum() - unbakked) / rounds["points"].sum(),
    }
    found = cli_json("report", "out")
    figures = found["metrics"] | found["details"]
    assert {name: figures[name]["value"] for name in expected} == pytest.approx(expected)
    assert 0 < figures["dokbak_cost"]["value"] < figures["dokbak_payment"]["value"]


def without_pibak(row, side):
    """A loser's share before the limit, without its pi-bak."""
    points = (row["score"] + row["go_bonus"]) * row["carry"] * 3 ** row[f"{side}_baks"]
    for name in ("go", "shake", "bomb", "meongbak", f"{side}_gwangbak", f"{side}_gobak"):
        points *= row[f"{name}_multiplier"]
    return points


@pytest.mark.slow
@pytest.mark.parametrize("player", ["heuristic", "expert"])
def test_the_players_call_go_less_when_it_risks_dokbak(player):
    safe, risky = (
        quick_run(
            str(dokbak), game="gostop", players=player, rules={"dokbak": dokbak}, rounds=20_000, events="none"
        ).metrics
        for dokbak in (False, True)
    )
    assert risky["go_rate"].high < safe["go_rate"].low and safe["dokbak_rate"].value == 0


@pytest.mark.parametrize(
    ("game", "rule", "said"),
    [
        ("고스톱", "인원=4", "three seats.*Four or more players are not modelled"),
        ("matgo", "players=3", "--game gostop"),
    ],
)
def test_another_number_of_players_does_not_lead_to_hoola(game, rule, said):
    errors = " ".join(cli("run", "--game", game, "--rule", rule, code=2).stderr.split())
    assert re.search(said, errors) and "hoola" not in errors.lower()
