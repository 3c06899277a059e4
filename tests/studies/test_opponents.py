"""`tune --opponent --fit`, and the dial that makes an opponent easy."""

import pytest
from helpers import EVERY_GAME, cli

import manpan

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr("manpan.optimise.fitting._STAGES", ((1, 4),))
    monkeypatch.setattr("manpan.studies.tune.fit.study.LARGE", 1)


def fitted(player="expert", **fit):
    return manpan.tune(player, opponent="heuristic", fit=fit, rounds=2500, seed=1)


def test_a_lower_win_rate_comes_from_the_handicap_alone_and_costs_money_too():
    result = fitted(win_rate="40%")
    before, (after,) = result.data["before"], (each["figures"] for each in result.data["fits"])
    assert after["win_rate"]["value"] == pytest.approx(0.4, abs=0.02) and result.data["searched"] == ["handicap"]
    assert after["edge"]["high"] < 0 < before["edge"]["low"]
    (pair,) = manpan.compare([result.data["strategy_file"], "heuristic"], rounds=2500, seed=7).data["pairs"]
    assert pair["edge"]["low"] < after["edge"]["high"] and pair["edge"]["high"] > after["edge"]["low"]
    assert manpan.write_report(result.folder).findings == result.findings


def test_wins_and_money_can_be_set_together():
    result = fitted(win_rate=0.45, edge=-5)
    got = {name: each["got"]["value"] for name, each in result.data["fit"].items()}
    assert got["win_rate"] == pytest.approx(0.45, abs=0.02) and got["edge"] == pytest.approx(-5, abs=5)


def test_a_win_rate_that_is_bought_with_money_is_pointed_out():
    assert any("moved opposite ways" in each for each in fitted(win_rate=0.57).findings)


def test_any_other_figure_is_the_players_own():
    result = manpan.tune("expert", opponent="greedy", fit={"go_rate": 0.5}, parameters=["go_bias"], rounds=1000, seed=1)
    assert result.data["before"]["go_rate"]["low"] > 0.6  # greedy never goes.
    assert result.data["fit"]["go_rate"]["got"]["value"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--fit win_rate=0.4", "Add --opponent"),
        ("--fit edge=-5", "Add --opponent"),
        ("--fit fee_per_round=100", "always 0"),
        ("--fit fee_per_round=100 --opponent greedy", "always 0"),
        ("--fit win_rate=0.9 --opponent heuristic --rounds 1000", "out of reach"),
        ("--fit edge=90 --opponent heuristic --rounds 1000", "out of reach"),
    ],
)
def test_a_target_that_cannot_be_reached_is_refused_before_the_search(words, cause, tmp_path):
    assert cause in cli("tune", "expert", *words.split(), code=2).stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize("game", EVERY_GAME)
def test_wins_and_money_fall_together_over_the_whole_dial(game):
    def against_heuristic(handicap):
        players = [f"expert:handicap={handicap}", *["heuristic"] * (len(manpan.Match(game).balances) - 1)]
        run = manpan.run(game=game, players=players, rounds=4000, seed=1, no_report=True, events="none")
        asked = (
            manpan.ask(run.folder, each, where="strategy != 'heuristic'", no_report=True) for each in ("wins", "net")
        )
        return [each.data["groups"][0]["estimate"]["value"] for each in asked]

    for figures in zip(*map(against_heuristic, (0, 0.4, 1)), strict=True):
        assert figures[0] > figures[1] > figures[2]


def test_the_weakest_dial_still_takes_the_cards_that_anybody_would():
    def passed_over(player):
        match, chances = manpan.Match("matgo", preset="plain", rules={"bankroll": 10**9}, seed=1, match_rounds=40), []
        while not match.over:
            view, move = match.view, match.suggest(player)
            lying = set(map(month, view.floor))
            if (
                view.question == "lead"
                and move.kind == "play"
                and "j" not in move
                and lying & set(map(month, view.hand))
            ):
                chances.append(month(move.cards[0]) not in lying)
            match.play(move)
        return sum(chances) / len(chances)

    def month(card):
        return card[:2] if card[:2].isdigit() else card[0]

    assert passed_over("expert:handicap=1") < 0.05 < 0.15 < passed_over("expert:mistakes=1")
