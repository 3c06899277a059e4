"""`train`, and the studies that lean on learned players."""

import json
from pathlib import Path

import pytest
from helpers import cli, cli_json, quick_run, sized, some_games, without_intervals, write

import manpan
from manpan.engine.learning import records
from manpan.engine.weights import Weights
from manpan.games.registry import find_game
from manpan.studies.train import study
from manpan.training import coach

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts", "few_replays")]


@pytest.fixture(autouse=True)
def few_fresh_deals(monkeypatch):
    monkeypatch.setattr(study, "_CHEAP_SECONDS", sized(0.002, soak=0.008))


def weights(result):
    return (result.folder / "weights.npz").read_bytes()


@pytest.mark.parametrize(("game", "least"), sized([("matgo", -25)], soak=[("matgo", -6), ("hoola", 0)]))
def test_it_learns_from_nothing_and_its_file_plays_as_measured(game, least):
    found = cli_json("train", "--game", game, "--rounds", sized(6000, soak=25_000), "--seed", 1, "--out", "out")
    assert found["edge"]["value"] > least and found["edge"]["low"] > found["curve"][0]["edge"]["value"]
    assert Path("out/report/learning_curve.png").exists() and not Path("out/checkpoint.npz").exists()
    Path("out").rename("moved")
    again = manpan.compare(
        ["moved/strategy.toml", "heuristic"], game=game, rounds=found["edge"]["n"], seed=found["fresh_seed"]
    )
    assert again.data["pairs"][0]["edge"] == found["edge"]
    assert manpan.write_report("moved").data["edge"] == found["edge"] and manpan.verify("moved").ok


@some_games("matgo")
def test_a_seed_repeats_on_any_number_of_cores(game, monkeypatch):
    monkeypatch.setattr("manpan.training.course._MOST_RULE_SETS", 64)  # Drawing them takes longer than training.
    one, three, other = (
        weights(manpan.train(game=game, any_rules=True, rounds=sized(300, soak=1000), seed=seed, jobs=jobs))
        for seed, jobs in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three != other


def test_a_trained_player_has_a_policy_whose_empty_row_stays_zero(monkeypatch):
    """Months that are used up select that row. When it was trained, the other rows drifted until they overflowed."""
    coaches, weights_of = [], coach.Coach.weights
    monkeypatch.setattr(coach.Coach, "weights", lambda self: coaches.append(self) or weights_of(self))
    policy = Weights.of(weights(manpan.train(rounds=1300, seed=1))).tables(find_game("matgo")).policy
    assert policy[records.MARGIN_ROW, 0] > 0 and policy[records.INPUT_ROWS :].any()
    assert not coaches[-1].memory()["policy"][0].any()


def test_an_interrupted_training_ends_as_an_unbroken_one(monkeypatch):
    words = ("train", "--from", "expert", "--rounds", 1300, "--seed", 1, "--out")
    whole, step = cli_json(*words, "whole"), coach.Coach._step

    def interrupted(self, pool, number):
        step(self, pool, number)
        if number == 11:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(study, "_SAVING_SECONDS", 0)
        patch.setattr(coach.Coach, "_step", interrupted)
        assert "manpan train --resume --out out" in cli(*words, "out", code=130).stderr
    assert "unfinished" in cli("report", "out", code=2).stderr
    for change in (
        ("--rounds", 2000),
        ("--opponent", "greedy"),
        ("--rule", "bombs=no"),
        ("--seed", 2),
        ("--any-rules",),
    ):
        cli("train", "--resume", "--out", "out", *change, code=2)
    saved = Path("out/checkpoint.npz").read_bytes()
    Path("out/checkpoint.npz").write_bytes(saved[:1000])
    assert "checkpoint.npz is damaged" in cli("train", "--resume", "--out", "out", code=2).stderr
    Path("out/checkpoint.npz").write_bytes(saved)
    for resumed in (cli_json("train", "--resume", "--out", "out"), cli_json(*words, "out", "--resume")):
        assert [resumed[key] for key in ("weights_sha256", "curve")] == [
            whole[key] for key in ("weights_sha256", "curve")
        ]


def test_it_finds_the_weakness_of_an_opponent_and_says_what_it_is():
    found = manpan.train(start="expert", opponent="greedy", preset="plain", rounds=2000, seed=1)
    told = " ".join(found.findings)
    assert found.data["edge"]["low"] > 15 and "lower bound" in told and "Go-rate" in told
    (goes,) = (each for each in found.data["differences"] if (each["metric"], each["by"]) == ("go_rate", None))
    assert goes["opponent"]["value"] == 0 < goes["trained"]["low"]


@pytest.mark.processes
def test_a_python_opponent_is_learnt_against_and_its_failure_is_saved():
    write(
        Path("bot.py"),
        """
        def first(view, rng):
            print("thinking")
            return view.moves[0]

        def wrong(view, rng):
            return "nonsense" if view.turns_left < 5 else view.moves[0]
        """,
    )
    assert cli_json("train", "--from", "expert", "--opponent", "bot.py:first", "--rounds", 128)["edge"]["value"] > 0
    assert "nonsense" in cli("train", "--opponent", "bot.py:wrong", "--rounds", 640, "--out", "out", code=2).stderr
    assert manpan.replay("out/failure.json")[0].next


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--from heuristic", "learned player"),
        ("--from expert:mistakes=0.5", "dials"),
        ("--opponent greedy --any-rules", "one set of rules"),
        ("--scheduler tcp://127.0.0.1:1", "No such option"),
    ],
)
def test_refusals(flags, cause):
    assert cause in cli("train", *flags.split(), "--out", "out", code=2).stderr and not Path("out").exists()


def test_retuning_trains_the_baseline_equally_and_with_several_seeds():
    found = manpan.balance(
        vary={"target_score": [7, 3]}, players="expert", retune=True, rounds=sized(200, soak=1500), seed=1, out="out"
    )
    same, other = found.data["variants"]
    assert list(same["changes_with"]) == ["heuristic", "retuned", "retuned-2", "retuned-3"]
    assert {each["money_per_round"]["value"] for each in same["changes_with"].values()} == {0}
    changes = [each["money_per_round"]["value"] for each in other["changes_with"].values()]
    assert other["training_spread"]["money_per_round"] == max(changes) - min(changes) > 0
    assert "training seeds" in " ".join(found.findings)
    assert len(list(Path("out/weights").iterdir())) == 1 + 2 * 3
    played = quick_run(
        "again", players="out/tuned/variant-002-3.toml", rules={"target_score": 3}, rounds=sized(200, soak=1500)
    )
    assert played.metrics == manpan.write_report("out/arms/variant-002-retuned-3").metrics
    assert manpan.verify("out").ok and manpan.balance(out="out", resume=True).data == found.data


def test_a_robust_study_lists_every_player_and_plays_its_own_once():
    (variant,) = manpan.balance(vary={"bombs": [False]}, robust=True, rounds=300, seed=1, out="out").data["variants"]
    assert list(variant["changes_with"]) == ["expert", "cautious", "bold", "heuristic"]
    assert variant["changes_with"]["expert"] == variant["changes"] and not Path("out/arms/baseline-expert").exists()
    assert variant["training_spread"] == {}


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_luck_is_taken_off_and_the_plain_figure_stays():
    options = {"preset": "plain", "rounds": 1500, "seed": 1}
    (plain,), (adjusted,) = (
        manpan.compare(["heuristic", "heuristic:go_risk=2"], adjust_luck=on, **options).data["pairs"]
        for on in (False, True)
    )
    assert adjusted["plain_edge"] == plain["edge"] and "plain_edge" not in plain
    assert width(adjusted["edge"]) < 0.8 * width(plain["edge"])
    assert abs(adjusted["edge"]["value"] - plain["edge"]["value"]) < width(plain["edge"])


@some_games("matgo")
def test_luck_follows_any_play_under_any_preset_and_a_comparison_extends(game):
    presets = list(find_game(game).presets)
    for preset in sized(presets[-1:], soak=presets):
        options = {"game": game, "preset": preset, "match_rounds": 5, "seed": 1, "adjust_luck": True, "no_report": True}
        whole = manpan.compare(["random", "greedy", "greedy"], matches=12, **options).data["pairs"]
        assert whole[0]["edge"] != whole[0]["plain_edge"] and whole[-1]["edge"]["value"] == 0
    manpan.compare(["random", "greedy", "greedy"], matches=5, out="out", **options)
    assert without_intervals(manpan.compare(out="out", resume=True, matches=12).data["pairs"]) == without_intervals(
        whole
    )
    assert json.loads(Path("out/run.json").read_text())["events"] == "all"


def test_luck_needs_the_events():
    assert "--events" in cli("compare", "random", "greedy", "--adjust-luck", "--events", "none", code=2).stderr
