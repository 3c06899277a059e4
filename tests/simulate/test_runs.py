from pathlib import Path

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest
from helpers import EVERY_GAME, TABLES, cli, quick_run, same_rows, strict_json, table

import manpan
from manpan.simulate import runner

every_game = pytest.mark.parametrize("game", EVERY_GAME)


@pytest.mark.slow
@every_game
def test_rows_depend_on_neither_jobs_shards_events_nor_size(game, monkeypatch):
    options = {"game": game, "players": "random", "match_rounds": 20}
    whole = quick_run("whole", matches=300, jobs=1, **options)
    monkeypatch.setattr(runner, "rounds_in_memory", lambda seats: 700)
    cut = quick_run("cut", matches=300, jobs=3, **options)
    quick_run("few", matches=300, events=7, **options)
    quick_run("short", matches=50, **options)
    assert len(list(Path("cut/rounds").iterdir())) > 5
    assert same_rows("whole", "cut") and whole.metrics == cut.metrics
    assert same_rows("whole", "few", TABLES[:-1])
    assert table("few", "events").equals(table("whole", "events").filter(pl.col("match") < 7))
    assert all(table("short", name).equals(table("whole", name).filter(pl.col("match") < 50)) for name in TABLES)
    assert manpan.scenarios("few", "5-9") == manpan.scenarios("whole", "5-9")


def decks(folder, size):
    return [scenario["rounds"][0]["deck"] for scenario in manpan.scenarios(folder, f"0-{size - 1}")]


def test_variants_and_players_see_the_same_deals_and_other_seeds_do_not():
    quick_run("base", rounds=50)
    quick_run("variant", rounds=50, players="random", rules={"triple_jokers": 0, "mission_rate": 0})
    quick_run("next", rounds=50, seed=2)
    assert decks("variant", 50) == [[card for card in deck if card != "j3"] for deck in decks("base", 50)]
    assert not set(map(tuple, decks("base", 50))) & set(map(tuple, decks("next", 50)))


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("events", ["all", "none"])
def test_polars_duckdb_and_pyarrow_read_the_same_tables(game, events):
    quick_run("out", game=game, players="random", matches=120, events=events)
    for name in TABLES:
        frame = pl.read_parquet(f"out/{name}/*.parquet")
        assert frame.equals(duckdb.sql(f"from 'out/{name}/*.parquet'").pl())
        assert frame.equals(pl.from_arrow(pq.read_table(f"out/{name}")))
        assert frame.is_empty() == (name == "events" == f"events{events}".removesuffix("none"))


@every_game
def test_decisions_point_at_their_events(game):
    quick_run("out", game=game, players="random", matches=30)
    joined = table("out", "decisions").join(table("out", "events"), on=["match", "round", "seq", "seat"], how="left")
    assert len(joined) > 50 and joined["answer"].to_list() == joined["event"].to_list()


def test_matgo_rows_carry_the_whole_arithmetic():
    quick_run("out", players="random", matches=200, preset="hangame-like")
    stops, seats = table("out", "rounds").filter(outcome="stop"), table("out", "seats")
    assert stops.select(pl.sum_horizontal("^.+_points$") == pl.col("score")).to_series().all()
    product = pl.fold(pl.col("carry").cast(pl.Int64), lambda a, b: a * b, pl.col("^.+_multiplier$"))
    assert (
        stops.select((pl.col("score") + pl.col("go_bonus") + pl.col("mission_bonus")) * product == pl.col("points"))
        .to_series()
        .all()
    )
    counted = dict(table("out", "events")["event"].value_counts().rows())
    for event in ("ppeok", "jjok", "ttadak", "sweep", "shake", "bomb", "steal"):
        assert seats[f"{event}s"].sum() == counted[event]


def test_hoola_rows_carry_the_whole_arithmetic():
    quick_run("out", game="hoola", preset="ranked", players="heuristic", matches=50)
    rounds, seats = table("out", "rounds"), table("out", "seats")
    product = pl.fold(pl.col("base").cast(pl.Int64), lambda a, b: a * b, pl.col("^.+_multiplier$"))
    assert seats.join(rounds, on=["match", "round"]).select(product == pl.col("penalty")).to_series().all()
    counted = dict(table("out", "events")["event"].value_counts().rows())
    assert (seats["penalty"].sum(), seats["layoffs"].sum(), 3 * seats["claims"].sum()) == (
        rounds["points"].sum(),
        counted["add"],
        counted["claim"],
    )
    assert seats["turns_lost"].sum() > 0


@pytest.mark.parametrize(("fixed", "first_seat"), [(False, ["greedy", "random"] * 2), (True, ["greedy"] * 4)])
def test_mixed_players_move_round(fixed, first_seat):
    quick_run("out", players=["greedy", "random"], rounds=4, fixed_seats=fixed)
    assert table("out", "seats").filter(seat=0)["strategy"].to_list() == first_seat


def test_greedy_goes_as_often_as_told_and_never_pushes():
    quick_run("out", players="greedy:goes=2", matches=20)
    decisions = table("out", "decisions")
    assert set(decisions.select("goes", "answer").filter(pl.col("answer") != "settle").rows()) == {
        (0, "go"),
        (1, "go"),
        (2, "stop"),
    }


def test_exported_matches_replay_to_the_logged_result():
    quick_run("out", players="random", matches=3, match_rounds=8)
    Path("m.jsonl").write_text(cli("replay", "out", "--match", "1-2", "--export").stdout)
    points = [
        each["points"]
        for line in cli("replay", "m.jsonl", "--json").stdout.splitlines()
        for each in strict_json(line)["rounds"]
    ]
    assert points == table("out", "rounds").filter(pl.col("match") > 0)["points"].to_list()
    assert cli("replay", "out", "--match", 1, "--round", 5).stdout.count("deals.") == 1


def test_a_run_that_cannot_fit_is_refused_before_it_starts():
    assert "--events" in cli("run", "--rounds", "1e11", "--out", "out", code=2).stderr
    assert not Path("out").exists()


def test_a_long_run_says_how_long_and_how_large(monkeypatch):
    monkeypatch.setattr("manpan.studies.run.measure._LONG_SECONDS", 0)
    assert (
        "Expected disk use: about 2."
        in cli("run", "--player", "greedy", "--rounds", 25_000, "--seed", 1, "--no-report", "--jobs", 1).stderr
    )
