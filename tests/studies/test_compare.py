import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, each_once, is_a_little_wider, sized, some_games, table
from scipy import stats

import manpan

pytestmark = pytest.mark.usefixtures("without_charts", "few_replays")


def pairs(*players, **options):
    return manpan.compare(players, **{"seed": 1, "rounds": 2000, **options}).data["pairs"]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "spec"), each_once(EVERY_GAME, ["search:rollouts=4", "heuristic", "random"]))
def test_a_strategy_against_itself_has_an_edge_of_exactly_zero(game, spec):
    for pair in pairs(spec, spec, game=game, rounds=None, matches=12, match_rounds=10):
        assert (pair["edge"], pair["winner"]) == ({"value": 0, "low": 0, "high": 0, "n": 12}, None)
        assert pair["win_rate"]["value"] == 1 / {"matgo": 2, "gostop": 3, "hoola": 4}[game]
        assert "no difference in 12 matches" in pair["verdict"]


def test_swapping_flips_the_sign_exactly():
    (one,), (other,) = pairs("greedy", "random"), pairs("random", "greedy")
    assert (one["edge"]["value"], one["edge"]["low"]) == (-other["edge"]["value"], -other["edge"]["high"])
    assert one["winner"] == other["winner"] == "greedy"


@pytest.mark.slow
def test_the_edge_is_that_of_the_kept_runs_and_its_parts_add_up():
    (pair,) = pairs("heuristic", "greedy", out="out")
    nets = (
        sum(table(f"out/arms/0-vs-1-seat-{seat}", "seats").filter(seat=seat)["net"].to_numpy() for seat in (0, 1)) / 200
    )
    assert is_a_little_wider(pair["edge"], stats.ttest_1samp(nets, 0).confidence_interval())
    assert sum(part["value"] for part in pair["parts"].values()) == pytest.approx(pair["edge"]["value"])
    assert pair["parts"]["winning_bigger"]["low"] > pair["parts"]["losing_smaller"]["high"]
    winners = pl.concat(table(f"out/arms/0-vs-1-seat-{seat}", "rounds")["winner"] == seat for seat in (0, 1))
    assert pair["win_rate"]["value"] == pytest.approx(winners.mean())
    assert manpan.verify("out").ok and manpan.write_report("out").data["pairs"] == [pair]


def test_three_seats_or_more_play_both_ways():
    found = pairs("greedy", "random", game="hoola", rules={"players": 3}, rounds=200, out="out")
    assert [(pair["a"], pair["b"], pair["winner"]) for pair in found] == [
        ("greedy", "random", "greedy"),
        ("random", "greedy", "greedy"),
    ]
    assert len(list(Path("out/arms").iterdir())) == 6


@pytest.mark.slow
def test_a_round_robin_ranks_and_says_what_it_cannot_tell():
    found = cli_json("compare", "random", "heuristic", "random:dice=1", "greedy", "--rounds", 2000, "--seed", 1)
    assert [entry["strategy"] for entry in found["ranking"]][:2] == ["heuristic", "greedy"]
    (unclear,) = (pair for pair in found["pairs"] if pair["winner"] is None)
    assert len(found["pairs"]) == 6 and unclear["more_rounds_needed"] > 0 and "more rounds" in unclear["verdict"]


@pytest.mark.slow
def test_until_decided_stops_early_with_a_wider_interval_or_reaches_its_cap():
    (early,), (fixed,) = (
        pairs("greedy", "random", until_decided=True, rounds=10**6),
        pairs("greedy", "random", rounds=1000),
    )
    assert (early["edge"]["n"], early["edge"]["value"]) == (1000, fixed["edge"]["value"])
    assert early["edge"]["low"] < fixed["edge"]["low"]
    (capped,) = pairs("random", "random:dice=1", until_decided=True, rounds=3000)
    assert (capped["edge"]["n"], capped["winner"]) == (3000, None)


@pytest.mark.slow
def test_a_comparison_is_repaired_extended_and_guarded_on_resume():
    pairs("greedy", "random", out="out")
    shutil.rmtree("out/arms/0-vs-1-seat-1")
    assert "missing" in cli("verify", "out", code=1).stdout
    (resumed,) = cli_json("compare", "--resume", "--out", "out", "--rounds", 3000)["pairs"]
    assert resumed["edge"]["value"] == pairs("greedy", "random", rounds=3000)[0]["edge"]["value"]
    assert "goes was 0" in cli("compare", "greedy:goes=1", "random", "--resume", "--out", "out", code=2).stderr
    assert "manpan compare" in cli("run", "--resume", "--out", "out", code=2).stderr
    assert json.loads(Path("out/run.json").read_text())["status"] == "complete"


@pytest.mark.slow
@pytest.mark.parametrize("until_decided", [False, True])
def test_an_extended_comparison_has_the_figures_of_a_new_one(until_decided):
    players = ("random", "random:dice=1")
    pairs(*players, rounds=300, until_decided=until_decided, out="out")
    extended = manpan.compare(resume=True, out="out", rounds=6000).data["pairs"]
    fresh = pairs(*players, rounds=6000, until_decided=until_decided)
    assert extended == cli_json("report", "out")["pairs"] and extended[0]["edge"]["value"] == fresh[0]["edge"]["value"]
    assert (extended == fresh) == until_decided


@pytest.mark.slow
def test_a_second_look_needs_more_evidence_than_a_first():
    players, options = ("heuristic", "greedy"), {"no_report": True, "tables": "none"}
    pairs(*players, rounds=50, out="out", **options)
    (extended,) = manpan.compare(resume=True, out="out", rounds=70).data["pairs"]
    (fresh,) = pairs(*players, rounds=70, **options)
    assert extended["edge"]["value"] == fresh["edge"]["value"]
    assert (fresh["winner"], extended["winner"]) == ("heuristic", None) and extended["edge"]["low"] < 0
    assert manpan.compare(resume=True, out="out", rounds=5000).data["extended_from"] == 50
    assert manpan.write_report("out").data["pairs"][0]["winner"] == "heuristic"


@pytest.mark.slow
def test_players_that_seldom_differ_get_no_interval_or_more_play():
    players = ("greedy:goes=5", "greedy:goes=6")
    short = manpan.compare(players, rounds=300, seed=1, no_report=True)
    assert short.data["pairs"][0]["edge"]["low"] is None and short.data["pairs"][0]["too_skewed"]
    (pair,) = pairs(*players, rounds=None, match_rounds=1, no_report=True, tables="none")
    assert pair["edge"]["n"] > 2000 and pair["edge"]["low"] is not None


def test_a_ranking_claims_no_order_that_it_cannot_show():
    found = manpan.compare(["random", "random:dice=1", "random:dice=2"], rounds=200, seed=1, no_report=True).findings
    assert found[0].startswith("Cannot tell which of 3 ranks first") and " > " not in found[1]
    clear = manpan.compare(["random", "random:dice=1", "greedy"], rounds=1000, seed=1, no_report=True).findings
    assert clear[0].startswith("greedy ranks first") and "greedy > random" in clear[1] and " ? random" in clear[1]


@pytest.mark.slow
def test_parts_and_win_rates_vary_from_seed_to_seed_as_their_intervals_say():
    found = [
        pairs("heuristic", "heuristic:calls_go=false", rounds=4000, seed=seed, no_report=True)[0]
        for seed in range(sized(15, soak=40))
    ]
    for figures in zip(*([pair["win_rate"], *list(pair["parts"].values())[:3]] for pair in found), strict=True):
        stated = stats.tmean([(each["high"] - each["low"]) / 3.92 for each in figures])
        assert 0.55 < stats.tstd([each["value"] for each in figures]) / stated < 1.2


@pytest.mark.slow
@some_games("hoola")
def test_a_gauntlet_plays_the_first_against_each_and_its_ratings_restate_the_edges(game):
    words = "compare", "greedy", "random", "heuristic", "--game", game, "--rounds", 400, "--seed", 1, "--no-report"
    found, everyone = cli_json(*words, "--gauntlet", "--out", "out"), cli_json(*words)
    assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == [("greedy", "random"), ("greedy", "heuristic")]
    assert found["report"] is None and not Path("out/report").exists()
    assert all(seconds > 0 for seconds in found["cpu_seconds_per_round"].values())
    for each in (found, everyone):
        assert [row["strategy"] for row in each["ranking"]] == ["heuristic", "greedy", "random"]
        assert sum(row["rating"]["value"] for row in each["ranking"]) == pytest.approx(0, abs=1e-9)
    ratings = {row["strategy"]: row["rating"]["value"] for row in found["ranking"]}
    for pair, same in zip(found["pairs"], everyone["pairs"], strict=False):
        assert pair["edge"] == same["edge"]
        assert ratings["greedy"] - ratings[pair["b"]] == pytest.approx(pair["edge"]["value"])
    extended = cli_json("compare", "--resume", "--out", "out", "--rounds", 500)
    assert (len(extended["pairs"]), extended["report"]) == (2, None)
    assert cli_json("report", "out")["ranking"] == extended["ranking"] and Path("out/report").exists()


def test_between_two_seats_a_rating_is_the_mean_edge_with_a_draw_against_itself():
    for row in manpan.compare(["greedy", "random", "heuristic"], rounds=300, seed=1, no_report=True).data["ranking"]:
        rating, edge = row["rating"], row["edge"]
        assert rating["value"] == pytest.approx(edge["value"] * 2 / 3)
        assert rating["high"] - rating["low"] == pytest.approx((edge["high"] - edge["low"]) * 2 / 3, rel=0.35)
