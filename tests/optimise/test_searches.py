"""The searches behind `tune` and `tune --fit`. tests/studies/test_train.py has the coach's."""

from pathlib import Path

import pytest
from helpers import cli_json, quick_run, sized

import manpan
from manpan.optimise.fitting import is_met
from manpan.stats.estimate import Estimate

pytestmark = pytest.mark.usefixtures("without_charts")


@pytest.mark.slow
def test_tuning_mends_a_bad_parameter_and_writes_a_file_that_plays():
    found = manpan.tune(
        "heuristic:go_risk=3,go_distance=8",
        opponent="heuristic",
        parameters=["go_*"],
        rounds=2000,
        generations=10,
        seed=1,
        out="out",
    ).data
    assert found["edge"]["low"] > found["edge_before"]["high"] and found["fresh_seed"] != found["seed"]
    (pair,) = manpan.compare([found["strategy_file"], "heuristic"], rounds=20_000, seed=found["fresh_seed"]).data[
        "pairs"
    ]
    assert pair["edge"] == found["edge"]
    assert manpan.write_report("out").data == found


def test_a_wide_interval_does_not_make_a_distant_figure_a_fit():
    assert is_met("go_rate", 0.4, Estimate(0.385, 0.37, 0.4, 9)) and not is_met(
        "go_rate", 0.4, Estimate(0.3, 0.1, 0.5, 9)
    )


@pytest.mark.slow
def test_a_fit_meets_the_figures_of_a_known_player():
    known = (
        quick_run("known", players="heuristic:go_risk=2,go_loss=70", rounds=30_000, events=0).metrics["go_rate"].value
    )
    found = cli_json(
        "tune",
        "heuristic",
        "--fit",
        f"go_rate={known}",
        "--fit",
        "chongtong_rate=50%",
        "--parameter",
        "go_[rl]*",
        "--rounds",
        1500,
        "--seed",
        1,
    )
    assert (found["fit"]["go_rate"]["met"], found["fit"]["chongtong_rate"]["met"]) == (True, False)
    assert "Chongtong rate: the target of 50% is out of reach" in " ".join(found["findings"])
    comment = Path(found["strategy_file"]).read_text(encoding="utf-8").partition("\n")[0]
    assert "It misses chongtong_rate=0.5" in comment and "Fitted to" not in comment
    again = quick_run("again", players=found["strategy_file"], rounds=30_000, events=0, seed=2).metrics["go_rate"]
    assert again.value == pytest.approx(known, abs=0.02) != found["before"]["go_rate"]["value"]
    assert cli_json("report", found["folder"])["fit"] == found["fit"]


@pytest.mark.slow
def test_a_fit_turns_the_dials_of_expert():
    found = manpan.tune("expert", fit={"go_rate": 0.5}, rounds=sized(150, soak=500), generations=4, seed=2)
    assert found.data["fit"]["go_rate"]["met"] and found.data["searched"] == ["mistakes", "go_bias"]


@pytest.mark.slow
def test_a_fit_says_when_other_players_fit_too():
    found = manpan.tune("heuristic", fit={"go_rate": 0.5}, rounds=600, generations=3, seed=1)
    assert found.data["fits_differ_in"] and "Quite different players" in " ".join(found.findings)
    assert all(Path(file).exists() for file in found.data["other_strategy_files"])
