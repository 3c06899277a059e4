"""One round of a match is read without the rest. scripts/benchmark.py measures the memory that this takes."""

import polars as pl
import pytest
from helpers import cli, cli_json, forge, quick_run, table

import manpan
from manpan.replays import stored, verify

RULES = [("matgo", {"push": "pot"}), ("matgo", {"bankroll": 9000}), ("hoola", {})]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rules"), RULES)
def test_a_round_alone_is_that_round_of_the_whole_match(game, rules):
    quick_run("out", game=game, rules=rules, players="random", matches=4, match_rounds=12, events=2)
    whole = manpan.replay("out", "0-3")
    for index in range(13):
        for match, (all_of_it, alone) in enumerate(zip(whole, manpan.replay("out", "0-3", round=index), strict=True)):
            assert (alone.name, alone.rounds) == (f"match {match}", all_of_it.rounds[index : index + 1])
            assert "\n".join(alone.story) in "\n".join(all_of_it.story)
            assert alone.error == (None if alone.rounds else f"This match has no round {index}. Rounds count from 0.")


@pytest.mark.slow
@pytest.mark.parametrize("events", ["all", "none"])
def test_replay_and_advise_load_only_their_round(events, monkeypatch):
    quick_run("out", rules={"bankroll": 10**9}, matches=1, match_rounds=3000, events=events)
    last, loaded, real = table("out", "decisions").row(-1, named=True), [], stored.written_round
    monkeypatch.setattr(stored, "written_round", lambda *arguments: loaded.append(1) or real(*arguments))
    (played,) = cli_json("replay", "out", "--match", 0, "--round", 2999)["rounds"]
    assert played["balances"] == table("out", "seats")["balance"][-2:].to_list()
    advice = cli_json("advise", "out", "--match", 0, "--round", last["round"], "--seq", last["seq"], "--rollouts", 9)
    assert advice["played"] == last["answer"] and len(loaded) == 2


@pytest.mark.slow
@pytest.mark.parametrize("index", [9, 10, 34])
def test_verify_takes_a_long_match_in_pieces_and_misses_no_round(index, monkeypatch):
    monkeypatch.setattr(verify, "_PIECE_ROUNDS", 10)
    monkeypatch.setattr(verify, "_SAMPLE_ROUNDS", 6)
    quick_run("out", rules={"bankroll": 10**9}, matches=1, match_rounds=35)
    assert manpan.verify("out").ok
    forge("seats", pl.col("balance") + (pl.col("round") >= index), first=0)
    assert "a balance does not follow" in cli("verify", "out", code=1).stdout


def test_a_page_that_would_be_too_long_is_refused_before_the_matches_are_played(monkeypatch):
    quick_run("out", matches=50, match_rounds=300, rules={"bankroll": 10**9}, events="none")
    asked, play = [], stored.played_again
    monkeypatch.setattr(stored, "played_again", lambda plan, *spans: asked.append(spans) or play(plan, *spans))
    monkeypatch.setattr("manpan.replays.scenario.play_scenario", None)
    with pytest.raises(manpan.InputError, match="at most 100 rounds"):
        manpan.replay("out", "0-49", html="page.html")
    assert asked == [(range(1), range(101))]
