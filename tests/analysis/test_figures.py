"""A report's figures, against the same worked out directly from the tables."""

import re
import shlex
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, same_rows, sized, strict_json, table

import manpan

pytestmark = pytest.mark.usefixtures("without_charts")


def estimates(value):
    if isinstance(value, dict) and value.keys() == {"value", "low", "high", "n"}:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from estimates(each)


def assert_sound(figures):
    found = list(estimates(figures))
    assert len(found) > 40
    for each in found:
        ends = [end for end in (each["low"], each["value"], each["high"]) if end is not None]
        assert ends == sorted(ends)


@pytest.mark.slow
def test_matgo_figures():
    found = quick_run(
        "out", players=["heuristic", "random"], matches=300, match_rounds=30, events="none", no_report=False
    ).data
    rounds, seats, decisions = (table("out", name) for name in ("rounds", "seats", "decisions"))
    wins, stops, goes = rounds.drop_nulls("winner"), rounds.filter(outcome="stop"), decisions.filter(question="go")
    points = np.sort(wins["points"].to_numpy())[::-1]
    top = len(points) / 100
    went = goes.filter(answer="go").join(rounds, on=["match", "round"])
    expected = {
        "dealer_win_rate": (wins["winner"] == wins["dealer"]).mean(),
        "mean_points": points.mean(),
        "money_per_round": seats["net"].clip(0).sum() / len(rounds),
        "bust_rate": seats.filter(balance=0)["match"].n_unique() / 300,
        "go_rate": (goes["answer"] == "go").mean(),
        "pibak_rate": (stops["pibak_multiplier"] > 1).mean(),
        "nagari_rate": (rounds["outcome"] == "nagari").mean(),
        "ppeok_per_round": seats["ppeoks"].sum() / len(rounds),
        "godori_rate": (stops["godori_points"] > 0).mean(),
        "go_win_rate": (went["winner"] == went["seat"]).sum() / len(went),
        "carry_contribution": (wins["points"] - wins["points"] / wins["carry"]).sum() / points.sum(),
        "top_1_percent_share": (points[: int(top)].sum() + top % 1 * points[int(top)]) / points.sum(),
    }
    assert {name: (found["metrics"] | found["details"])[name]["value"] for name in expected} == pytest.approx(expected)
    assert found["points"]["quantiles"]["0.99"]["value"] == np.quantile(points, 0.99, method="inverted_cdf")
    assert sum(each["value"] for each in found["points"]["histogram"].values()) == pytest.approx(1)
    assert found["breakdowns"]["go_by_turns_left"]["3"]["go_rate"]["value"] == pytest.approx(
        (goes.filter(turns_left=3)["answer"] == "go").mean()
    )
    assert found["breakdowns"]["go_by_score"].keys() == {str(score) for score in range(7, 18)} | {"18+"}
    assert found["over_time"]["30"]["survival"]["value"] == pytest.approx(1 - expected["bust_rate"])
    final = seats.filter(pl.col("round") == pl.col("round").max().over("match"))["balance"]
    assert found["over_time"]["30"]["balance_quantiles"]["0.25"]["value"] == np.quantile(
        final, 0.25, method="inverted_cdf"
    )

    own = goes.join(seats, on=["match", "round", "seat"]).filter(strategy="random")
    assert found["by_strategy"]["random"]["metrics"]["go_rate"]["value"] == pytest.approx(
        (own["answer"] == "go").mean()
    )
    assert found["by_strategy"]["random"]["metrics"]["ppeok_per_round"]["value"] == pytest.approx(
        seats.filter(strategy="random")["ppeoks"].mean()
    )
    assert "bust_rate" not in found["by_strategy"]["random"]["metrics"]  # A match's bust belongs to no one dealer.
    assert_sound(found)


def test_the_interval_counts_matches_not_rounds():
    found = quick_run("out", players="heuristic", matches=400, match_rounds=50).metrics["mean_points"]
    units = table("out", "rounds").group_by("match").agg(y=pl.col("points").sum(), x=pl.col("winner").count())
    error = (units["y"] - found.value * units["x"]).std() / np.sqrt(400) / units["x"].mean()
    assert (found.n, found.value - found.low) == (
        400,
        pytest.approx((1.966 + 6 / 400**0.5 + (45 / 400) ** 2) * error, rel=1e-3),
    )


@pytest.mark.slow
def test_with_refills_a_report_leads_with_the_risk_of_reaching_zero():
    room = {"rules": {"refills": 3, "bankroll": 20_000}, "matches": 200, "match_rounds": 30}
    found = quick_run("out", players=["heuristic", "random"], no_report=False, **room)
    reached = table("out", "seats").group_by("match", "strategy").agg(zero=(pl.col("balance") == 0).any())
    beginner = found.data["by_strategy"]["random"]["details"]
    assert found.data["details"]["zero_rate"]["value"] == reached["zero"].mean()
    assert beginner["zero_rate"]["value"] == reached.filter(strategy="random")["zero"].mean()
    assert beginner["zero_rate"]["low"] > beginner["own_bust_rate"]["high"]
    assert found.findings[0].startswith("random reaches 0 in")
    assert (
        quick_run("brief", players=["heuristic", "random"], **room).metrics["zero_rate"].value == reached["zero"].mean()
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_fee_does_not_turn_the_dealers_advantage_into_a_loss(game):
    found = quick_run("out", game=game, rules={"fee_percent": 40}, rounds=3000, events="none", no_report=False).data
    rows = table("out", "seats").join(table("out", "rounds"), ["match", "round"])
    own, details = rows.filter(pl.col("seat") == pl.col("dealer"))["net"].mean(), found["details"]
    assert details["dealer_net"]["value"] == pytest.approx(own - rows["net"].mean())
    assert details["dealer_net_after_fees"]["value"] == pytest.approx(own) and own < 0 < details["dealer_net"]["value"]


@pytest.mark.slow
def test_hoola_figures():
    found = quick_run(
        "out",
        game="hoola",
        preset="battle",
        players=["heuristic", "greedy", "greedy", "random"],
        matches=100,
        no_report=False,
    ).data
    joined = table("out", "seats").join(table("out", "rounds"), on=["match", "round"])
    losers, rounds = joined.filter(pl.col("seat") != pl.col("winner")), table("out", "rounds")
    expected = {
        "hoola_rate": (rounds["outcome"] == "hoola").mean(),
        "points_per_loser": losers["penalty"].mean(),
        "unregistered_rate": (losers["registered_turn"] == 0).mean(),
        "stop_success_rate": (rounds["outcome"] == "stop").sum() / rounds["outcome"].str.starts_with("stop").sum(),
        "claim_rate": joined["claims"].sum() / (joined["claims"] + joined["passes"]).sum(),
        "turns_lost_per_round": joined["turns_lost"].sum() / len(rounds),
    }
    assert {name: (found["metrics"] | found["details"])[name]["value"] for name in expected} == pytest.approx(expected)
    last = joined.filter((pl.col("seat") + 1) % 4 == pl.col("dealer"))
    assert found["breakdowns"]["players_by_position"]["3"]["net_per_round"]["value"] == pytest.approx(
        last["net"].mean()
    )
    assert_sound(found)


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_commands_in_a_report_do_what_they_say(game):
    found = cli_json(
        "run",
        "--game",
        game,
        "--player",
        "heuristic",
        "--rule",
        "bankroll=9000",
        "--matches",
        20,
        "--match-rounds",
        9,
        "--events",
        3,
        "--out",
        "my run",
    )
    assert (
        cli_json("report", "my run")["metrics"]
        == found["metrics"]
        == strict_json(Path("my run/report/report.json").read_text())["metrics"]
    )
    cli(
        *shlex.split(Path("my run/report/report.md").read_text(encoding="utf-8").split("```")[-2])[1:],
        "--out",
        "again",
        "--no-report",
    )
    assert same_rows("my run", "again")
    _, points, command = pl.read_csv("my run/report/tables/notable_rounds.csv").row(0)
    assert (
        cli_json(*shlex.split(command)[1:])["rounds"][0]["points"]
        == points
        == table("my run", "rounds")["points"].max()
    )


@pytest.mark.slow
def test_no_sum_overflows():
    rules = {
        name: each["high"]
        for name, each in manpan.rules("matgo")["settings"].items()
        if name.endswith(("_multiplier", "_points"))
    }
    rules |= {
        "point_value": 10**6,
        "bankroll": 10**12,
        "go_double_from": 1,
        "target_score": 1,
        "push": "pot",
        "carry_limit": 1024,
    }
    found = quick_run(
        "out", rules=rules, players="random", matches=sized(300, soak=3000), no_report=False, events="none"
    ).data
    unpaid = table("out", "rounds")["unpaid"].to_list()
    assert found["details"]["unpaid_per_round"]["value"] == sum(unpaid) / len(unpaid) and max(unpaid) ** 2 > 2**63
    assert_sound(found)


@pytest.mark.slow
def test_a_sentence_gives_the_interval_of_a_figure_that_is_hardly_known():
    small, large = (quick_run(None, rounds=rounds, no_report=False).findings for rounds in (60, 20_000))
    assert [bool(re.search(r"The dealer wins [\d.]+% \(", " ".join(each))) for each in (small, large)] == [True, False]
