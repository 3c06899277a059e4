"""`review` and `export`."""

import shlex
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, forge, quick_run, sized, some_games, table

import manpan
from manpan.replays import answers
from manpan.studies.review import measure

every_game = pytest.mark.parametrize("game", EVERY_GAME)
LADDER = ["random", "greedy", "heuristic", "expert"]


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr(measure, "_SCREENING", 10)
    monkeypatch.setattr(measure, "PLAYOUTS", 100)


@pytest.mark.slow
@pytest.mark.parametrize("game", sized(["matgo"], soak=EVERY_GAME))
def test_review_ranks_the_built_in_players_as_compare_does(game):
    losses = []
    for player in LADDER:
        quick_run(player, game=game, players=player, rounds=1000)
        found = manpan.review(player).data
        losses.append((own := found["by_strategy"][player])["loss"])
        for parts in (own["by_question"].values(), own["by_mistake"]):
            assert sum(part["loss"]["value"] for part in parts) == pytest.approx(own["loss"]["value"], abs=0.01)
    assert all(worse["low"] > better["high"] for worse, better in pairwise(losses))
    assert losses[-1]["value"] == 0 and found["worst"] == []


@pytest.mark.slow
def test_the_worst_decisions_are_real_and_their_commands_agree():
    quick_run("out", players=["random", "greedy"], matches=10, match_rounds=5)
    worst = cli_json("review", "out", "--match", "2-9")["worst"]
    assert {each["strategy"] for each in worst} == {"random", "greedy"} and min(each["match"] for each in worst) >= 2
    assert [each["loss"] for each in worst] == sorted((each["loss"] for each in worst), reverse=True)
    for each in worst[:3]:
        advice = cli_json(*shlex.split(each["command"])[1:], "--rollouts", 500)
        money = {move["move"]: move["money"]["value"] for move in advice["moves"]}
        assert advice["played"] == each["move"] and money[each["best"]] > money[each["move"]]
    own = cli_json("review", "out", "--strategy", "greedy")
    assert list(own["by_strategy"]) == ["greedy"] and {each["strategy"] for each in own["worst"]} == {"greedy"}
    assert {"capture", "discard"} <= {each["move"] for each in own["by_strategy"]["greedy"]["by_mistake"]}
    assert "'greedy'" in cli("review", "out", "--strategy", "greed", code=2).stderr
    assert worst[0]["command"] in cli("review", "out", "--match", "2-9", "--lang", "ko").stdout


@pytest.mark.slow
def test_a_review_is_the_same_without_events_and_however_it_is_cut(monkeypatch):
    options = {"players": ["greedy", "random"], "matches": 6, "match_rounds": 9, "bankrolls": [2000, 50_000]}
    quick_run("logged", **options)
    whole = manpan.review("logged", jobs=1).data
    monkeypatch.setattr(answers, "_BLOCK_ROUNDS", 4)
    monkeypatch.setattr(answers, "_WAVE_ROUNDS", 20)
    quick_run("partly", events=1, **options)
    cut = manpan.review("partly").data
    assert (cut["by_strategy"], cut["rounds"]) == (whole["by_strategy"], len(table("logged", "rounds")))
    assert [each["view"] for each in cut["worst"]] == [each["view"] for each in whole["worst"]]


@pytest.mark.slow
@some_games("matgo", "hoola")
def test_export_has_every_answer_with_the_view_that_a_strategy_gets(game):
    options = {"game": game, "rules": {"bankroll": 3000, "refills": 1}, "seed": 3, "match_rounds": 6}
    quick_run("out", players="random", matches=4, events=2, **options)
    assert cli_json("export", "out", "--out", "new/answers.parquet", "--match", "1-3")["matches"] == 3
    exported = pl.read_parquet("new/answers.parquet")
    rows = iter(exported.to_dicts())
    nets = {key: each["net"][0] for key, each in table("out", "seats").group_by("match", "round", "seat")}
    for number in (1, 2, 3):
        match = manpan.Match(match=number, **options)
        while not match.over:
            row, view = next(rows), match.view.to_json()
            del view["history"], row["seq"]
            move, net = match.suggest("random"), nets[number, view["round"], view["seat"]]
            assert row == {**view, "match": number, "strategy": "random", "move": move, "net": net}
            match.play(move)
    assert next(rows, None) is None
    decisions = table("out", "decisions").filter(pl.col("match") > 0).select("match", "round", "seq", "seat")
    assert set(decisions.rows()) <= set(exported.select(decisions.columns).rows()) and len(decisions)


def test_export_overwrites_nothing_and_leaves_nothing_of_a_damaged_run():
    quick_run("out", matches=2, match_rounds=2)
    Path("mine.parquet").write_text("mine")
    assert "already exists" in cli("export", "out", "--out", "mine.parquet", code=2).stderr
    assert "own tables" in cli("export", "out", "--out", "out/seats/x.parquet", code=2).stderr
    forge("events", pl.col("card").shift(), 0)
    assert "do not follow" in cli("export", "out", "--out", "new.parquet", code=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["mine.parquet", "out"]
