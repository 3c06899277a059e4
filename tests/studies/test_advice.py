"""The charts and `advise`."""

import numpy as np
import pytest
from helpers import EVERY_GAME, cases, cli, cli_json, quick_run, some_games, table

import manpan
from manpan.analysis.playouts import mean_of

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]


@some_games("matgo", "hoola")
def test_following_the_chart_beats_always_giving_the_safe_answer(game):
    found = manpan.chart(players="heuristic", game=game, matches=500, seed=1).data
    name, cells = next(iter(found["charts"].items()))
    assert found["follower_edge"]["low"] > 0 and {cell["thin"] for cell in cells} == {True, False}

    quick_run("self-play", game=game, players="heuristic", matches=500, events="none")
    assert sum(cell["positions"] for cell in cells) == len(table("self-play", "decisions").filter(question=name))

    quick_run("follower", game=game, players=found["strategy_file"], rounds=2000)
    bold = [cell["position"] for cell in cells if not cell["thin"] and cell["gain"]["value"] > 0]
    for row in table("follower", "decisions").iter_rows(named=True):
        inside = any(all(low <= min(row[axis], 31) <= high for axis, (low, high) in box.items()) for box in bold)
        assert (row["answer"] == name) == inside


def test_advice_on_a_stop_is_its_exact_payment():
    case = cases("matgo")[0]
    asked = {**case, "rounds": [{**case["rounds"][0], "moves": case["rounds"][0]["moves"][:-1]}]}
    moves = {each["move"]: each["money"] for each in manpan.advise(asked, rollouts=500).data["moves"]}
    assert moves["stop"] == {"value": 1300, "low": 1300, "high": 1300, "n": 500}
    assert moves["go"]["low"] < moves["go"]["value"] < moves["go"]["high"]
    with pytest.raises(manpan.InputError, match="does not end at a question"):
        manpan.advise(case)

    deck = asked["rounds"][0]["deck"]
    reshuffled = {**asked, "rounds": [{**asked["rounds"][0], "deck": deck[:-6] + deck[:-7:-1]}]}
    assert manpan.advise(reshuffled, rollouts=500).data == manpan.advise(asked, rollouts=500).data


@pytest.mark.parametrize("game", EVERY_GAME)
def test_advice_on_logged_decisions(game):
    quick_run("out", game=game, players="heuristic", matches=2, match_rounds=5, events=1)
    for row in table("out", "decisions").gather_every(5).iter_rows(named=True):
        found = cli_json(
            "advise", "out", "--match", row["match"], "--round", row["round"], "--seq", row["seq"], "--rollouts", 50
        )
        assert (found["seat"], found["played"], len(found["moves"])) == (row["seat"], row["answer"], 2)
    assert "one of this round's answers" in cli("advise", "out", "--match", 0, "--seq", 0, code=2).stderr


@pytest.mark.usefixtures("without_charts")
def test_a_chart_of_thin_cells_asks_for_more_matches():
    found = manpan.chart(matches=3, match_rounds=10, seed=1)
    assert (
        "Play more matches" in found.findings[0] and "0%" not in found.report.with_name("report.md").read_text()[:600]
    )


def test_playouts_that_end_alike_are_exact_only_if_they_must():
    alike, nearly = np.full(1000, 700), np.append(np.full(998, 700), [0, 0])
    assert mean_of(alike).estimate().ends == mean_of(alike[:5], certain=True).estimate().ends == (700, 700)
    assert mean_of(alike).p_value == 0 and mean_of(alike[:50]).estimate().is_open
    assert mean_of(nearly).estimate().low < 700 * (1 - 6 / 1000) and mean_of(nearly).p_value < 0.001
