import shutil
from pathlib import Path

import mock_service
import numpy as np
import pytest
from helpers import cli, cli_json, same_rows, some_games

import manpan
from manpan.studies.train.imitate.study import _held_back
from manpan.training.mimic import _slope

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]
RICH = {"bankroll": 10**9}


@pytest.fixture(autouse=True)
def little_self_play(monkeypatch):
    monkeypatch.setattr("manpan.studies.train.imitate.study._MOST_SELF_PLAYED", 3000)


def logged(players, game="matgo", rounds=2000, out="log", **options):
    options = {"matches": rounds // 10, "match_rounds": 10, "events": "all", "rules": RICH} | options
    return manpan.run(game=game, players=players, seed=1, out=out, no_report=True, **options).folder


def self_play(player, game="matgo", **rules):
    return manpan.run(game=game, players=player, rules=RICH | rules, rounds=3000, seed=2, no_report=True).metrics


@some_games("matgo", "hoola")
def test_an_imitation_answers_and_scores_as_its_model_does(game):
    hidden = "greedy" if game == "hoola" else "greedy:goes=2"
    data = cli_json("train", "--imitate", logged(hidden, game), "--seed", 1)
    assert data["agreement"]["low"] > 0.85 > 0.8 > data["expert_agreement"]["high"]
    true, own = (self_play(each, game) for each in (hidden, data["strategy_file"]))
    for name in ("mean_points", "stop_call_rate" if game == "hoola" else "go_rate"):
        assert own[name].value == pytest.approx(true[name].value, rel=0.05)
    assert sum(each["differs"] for each in data["figures"].values()) <= 1


def test_it_keeps_the_spread_of_its_models():
    """Half of the players never go. The likeliest move alone would give a go-rate of 0 or 1."""
    result = manpan.train(imitate=logged(["greedy", "greedy:goes=1"]), seed=1)
    go = result.data["figures"]["go_rate"]
    assert go["imitation"]["value"] == pytest.approx(go["log"]["value"], abs=0.04)
    assert 0.2 < go["log"]["value"] < 0.6 and result.data["by_question"]["go"]["imitation"]["high"] < 0.8


def test_it_holds_back_for_a_richer_hoola_as_its_model_does():
    file = manpan.train(imitate=logged("expert", "hoola"), seed=1).data["strategy_file"]
    usual, richer = (self_play(file, "hoola", hoola_multiplier=each)["hoola_rate"] for each in (2, 4))
    assert richer.is_above(usual)


def test_where_picks_the_seats_and_the_page_says_that_they_met_others():
    log = logged(["greedy", "greedy:goes=1"], events=50)
    result = manpan.train(imitate=log, where="strategy = 'greedy'", seed=1)
    assert result.data["figures"]["go_rate"]["log"]["value"] == 0 and result.data["rounds"] < 1000
    assert self_play(result.data["strategy_file"])["go_rate"].value < 0.02
    told = " ".join(result.findings)
    assert "also sat with others" in told and "The log is small" in told


def test_it_says_where_it_differs():
    def moody(view, rng):  # No policy sees the number of the round.
        return (
            ("go" if view.round else "stop")
            if view.question == "go"
            else view.moves[view.round % len(view.moves) and -1]
        )

    log = manpan.run(
        players=[moody, "expert"], rules=RICH, matches=300, match_rounds=2, seed=1, no_report=True, events="all"
    )
    result = manpan.train(imitate=log.folder, where="strategy = 'expert'", seed=1)
    assert result.data["figures"]["dealer_win_rate"]["differs"]
    assert any(each.startswith("Dealer's win rate: ") for each in result.findings)


def test_a_seed_gives_the_same_weights_on_any_number_of_threads_and_the_page_comes_again():
    log = logged("heuristic", rounds=400)
    one, other = (manpan.train(imitate=log, seed=1, jobs=jobs, rounds=200) for jobs in (1, 2))
    assert one.data["weights_sha256"] == other.data["weights_sha256"] and one.data["rounds"] <= 200
    assert manpan.write_report(one.folder).findings == one.findings
    further = manpan.train(imitate=log, start=one.data["strategy_file"], seed=2)
    assert further.data["agreement"]["value"] > 0.75


def test_a_segment_of_a_log_leaves_no_id_in_the_folder():
    tables = [
        [(f"secret{each}", ("random", "heuristic")[each % 2]) for each in (n % 6, (n + 1) % 6)] for n in range(24)
    ]
    rules = {"mission_rate": 0, "push": "off", **RICH}
    file = mock_service.save(
        Path("files"), *mock_service.played("matgo", rules, tables, 8, 1), game="matgo", rules=rules
    )
    log = manpan.import_log(file, no_report=True).folder
    ranks = manpan.ask(
        log, "skill", where="account in ('secret0', 'secret2', 'secret4')", quantile=0.99, no_report=True
    )
    assert ranks.data["groups"][0]["estimate"]["value"] == pytest.approx(49 / 3)
    weak, strong = (
        manpan.train(imitate=log, where=where, seed=1) for where in ("skill < 50", "account in ('secret1', 'secret3')")
    )
    assert weak.data["agreement"]["value"] < 0.5 < strong.data["agreement"]["value"]
    assert not any(b"secret" in each.read_bytes() for each in strong.folder.rglob("*") if each.is_file())


def test_an_imitation_is_an_ordinary_player_with_dials():
    file = manpan.train(imitate=logged("heuristic", rounds=1000), seed=1).data["strategy_file"]
    whole, part = (manpan.run(players=file, matches=n, match_rounds=3, seed=1, no_report=True).folder for n in (9, 4))
    manpan.run(resume=True, out=part, matches=9)
    assert same_rows(whole, part) and manpan.verify(part).ok
    timid, usual, bold = (self_play(f"{file}:go_bias={bias}")["go_rate"].value for bias in (-0.5, 0, 0.5))
    assert timid < usual < bold
    (pair,) = manpan.compare([file, f"{file}:handicap=0.8"], rounds=2000, seed=1).data["pairs"]
    assert pair["edge"]["low"] > 0
    for words, cause in (
        (("run", "--player", f"{file}:rollouts=9"), "looks no further"),
        (("train", "--from", file), "would undo"),
        (("advise", whole, "--match", 0, "--seq", 30, "--player", file), "played out by"),
    ):
        assert cause in cli(*words, code=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--where wins", "Add --imitate"),
        ("--imitate nowhere", "nowhere"),
        ("--imitate log --rule target_score=3", "Leave --rule out"),
        ("--imitate log --opponent greedy", "Leave --opponent out"),
        ("--imitate log --game hoola", "Leave --game out"),
        ("--imitate log --where match=0", "fewer than two"),
        ("--imitate log --where skill<33", "Unknown column"),
        ("--imitate log --rounds 2000000", "1,000,000"),
        ("--imitate bare", "--tables none"),
    ],
)
def test_bad_requests_are_refused_before_a_folder_is_made(words, cause):
    logged("greedy", rounds=40), logged("greedy", rounds=40, out="bare", tables="none", events=None)
    assert cause in cli("train", *words.split(), "--out", "made", code=2).stderr and not Path("made").exists()


def test_the_slope_of_a_logistic_regression_is_recovered_and_stays_finite():
    dice = np.random.default_rng(1)
    leads = dice.uniform(-1, 1, 20_000)
    assert _slope(leads, 1.0 * (dice.random(len(leads)) < 1 / (1 + np.exp(1 - 4 * leads)))) == pytest.approx(4, abs=0.2)
    assert 50 < _slope(leads, 1.0 * (leads > 0)) < 1e4


def test_going_on_from_an_imitation_holds_back_only_what_that_one_never_saw():
    order, held = _held_back(np.arange(80), afresh=True)
    part, few = _held_back(np.arange(0, 80, 3), afresh=False)
    assert held == 16 and 1 < few < 5 and set(part[:few]) < set(order[:held])


def test_choosing_by_results_is_refused():
    assert "result" in cli("train", "--imitate", logged("greedy", rounds=40), "--where", "net > 0", code=2).stderr


def test_a_tuned_imitation_can_be_moved_without_the_original():
    first = manpan.train(imitate=logged("heuristic", rounds=200), seed=1)
    tuned = manpan.tune(first.data["strategy_file"], opponent="greedy", fit={"win_rate": 0.4}, rounds=200, seed=1)
    shutil.rmtree(first.folder)
    tuned.folder.rename("moved")
    assert manpan.run(players="moved/strategy.toml", rounds=5, seed=1, no_report=True).data["rounds_played"] == 5
    assert "moved/strategy.toml" in cli("bot", "moved", code=2).stderr
