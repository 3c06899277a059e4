"""Stored matches are played again, so that no folder mixes two strategies."""

import gzip
import json
import shlex
import sys
from pathlib import Path

import pytest
from helpers import cli, each_once, quick_run, same_rows, sized, snapshot, write

import manpan
from manpan.players.connection import close_idle_programs
from manpan.players.program import forget_programs
from manpan.players.trust import trusting
from manpan.simulate.halt import Halt
from manpan.simulate.samples import Audition
from manpan.simulate.shard import play_shard
from manpan.store.folder import RunFolder
from manpan.studies.train import study as training

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]

READER = """
    import polars
    PLACE = polars.read_csv("place.csv").item()

    def f(view, rng):
        return view.moves[PLACE]
"""
PROGRAM = """
    import json, sys
    for line in sys.stdin:
        if moves := json.loads(line).get("view", {}).get("moves"):
            print(json.dumps({"move": moves[int(open("place.csv").read()[2:])]}), flush=True)
"""
STUDIES = ["compare greedy bot.py:f", "balance --player greedy --stronger bot.py:f --vary bombs=false"]
SPECS = {"function": "bot.py:f", "program": f"exec:{shlex.quote(sys.executable)} -m program"}


def place(number):
    write(Path("place.csv"), f"n\n{number}\n")


@pytest.fixture(autouse=True)
def bots():
    write(Path("bot.py"), READER)
    write(Path("program.py"), PROGRAM)
    place(0)


def refused_and_then_resumed(kind):
    words, before = (kind, "--resume", "--run-code", "--out", "out", "--matches", 5, "--jobs", 1), snapshot("out")
    place(-1)
    assert "no longer plays match" in cli(*words, code=2).stderr
    assert "no longer plays match" in cli("verify", "out", "--run-code", code=2).stderr
    assert snapshot("out") == before
    place(0)
    assert "does not repeat" not in cli(*words).stderr


@pytest.mark.parametrize(
    ("kind", "tables", "game"),
    [("function", "none", "gostop"), ("program", "all", "matgo"), *sized([], soak=[("function", "all", "hoola")])],
)
def test_a_run_goes_on_only_with_the_same_play(kind, tables, game):
    job = {"game": game, "players": SPECS[kind], "match_rounds": 3, "tables": tables, "jobs": 1}
    quick_run("out", matches=3, **job)
    refused_and_then_resumed("run")
    whole = quick_run("whole", matches=5, **job)
    assert same_rows("out", "whole") if tables == "all" else manpan.write_report("out").metrics == whole.metrics


@pytest.mark.parametrize(("job", "tables"), each_once(STUDIES, ["all", "none"]))
def test_a_study_goes_on_only_with_the_same_play(job, tables):
    size = "--matches", 3, "--match-rounds", 2, "--seed", 1, "--jobs", 1
    cli(*job.split(), *size, "--tables", tables, "--no-report", "--out", "out")
    refused_and_then_resumed(job.split()[0])


def test_an_older_total_is_checked_by_its_biggest_rounds():
    quick_run("out", players="bot.py:f", matches=3, match_rounds=3, tables="none", jobs=1)
    stored = json.loads(gzip.decompress((file := Path("out/totals/report.json.gz")).read_bytes()))
    del stored["samples"]
    file.write_bytes(gzip.compress(json.dumps(stored).encode()))
    refused_and_then_resumed("run")


@pytest.mark.processes
def test_a_training_goes_on_only_against_the_same_opponent(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "_SAVING_SECONDS", -1)
    monkeypatch.setattr(training, "_CHEAP_SECONDS", 0)
    monkeypatch.setattr(training, "differences", stop)
    cli("train", "--opponent", "bot.py:f", "--rounds", 20, "--seed", 1, "--jobs", 1, "--out", "out", code=130)
    place(-1)
    assert "no longer plays" in cli("train", "--resume", "--run-code", "--out", "out", code=2).stderr


def test_an_edit_to_a_module_that_is_run_is_refused_even_if_it_has_not_shown_yet():
    quick_run("out", players=SPECS["program"], rounds=1, jobs=1)
    write(Path("program.py"), PROGRAM + "    # edited")
    assert "program.py was edited" in cli("run", "--resume", "--run-code", "--out", "out", code=2).stderr


@pytest.mark.parametrize(
    ("dice", "tables"),
    [
        ("random.SystemRandom()", "all"),
        ("random.SystemRandom()", "none"),
        pytest.param("random.Random(1)", "all", marks=pytest.mark.processes),
    ],
)
def test_a_strategy_that_does_not_repeat_is_no_damage(dice, tables):
    write(Path("bot.py"), f"import random\nDICE = {dice}\ndef f(view, rng):\n    return DICE.choice(view.moves)")
    job = {"players": "bot.py:f", "match_rounds": 5, "tables": tables, "jobs": 1}
    for matches in (2, 4):  # Each job starts its dice afresh.
        quick_run("out", matches=matches, resume=True, **job)
    if tables == "all":
        write(Path("out/receipts/000000000000.rejected"), "As manpan 0.1 marked it")
    assert "does not repeat" in cli("verify", "out", "--run-code").stdout
    assert "does not repeat" in cli("run", "--resume", "--run-code", "--out", "out", "--matches", 6).stderr
    assert manpan.write_report("out").data["matches_played"] == 6 and not Path("out/set-aside").exists()


@pytest.mark.parametrize(
    ("kind", "change", "said"),
    [
        ("function", lambda: place(-1), "otherwise"),
        ("program", lambda: place(-1), "otherwise"),
        ("program", lambda: write(Path("program.py"), PROGRAM + "    # edited"), "program.py was edited"),
    ],
)
def test_a_worker_must_play_what_the_client_does(kind, change, said):
    def here(work, spans):
        return (play_shard(work, span, Halt()) for span in spans)

    quick_run("out", players=SPECS[kind], rounds=3, jobs=1)
    with trusting(True, ()):
        plan = RunFolder.open(Path("out")).plan.playable()
    passed, failed = (Audition.of(here, plan) for _ in range(2))
    passed.hold(Halt())
    change()
    forget_programs()
    with pytest.raises(manpan.InputError, match=said):
        failed.hold(Halt())
    close_idle_programs()


@pytest.mark.parametrize("kept", [{"tables": "none"}, {"events": "none"}])
def test_a_replay_never_shows_a_round_that_was_not_played(kept):
    source = """
    import itertools
    calls = itertools.count()
    def f(view, rng):
        return view.moves[next(calls) % len(view.moves)]
    """
    quick_run("out", players=f"{write(Path('counting.py'), source)}:f", rounds=20, jobs=1, **kept)
    assert "does not repeat" in cli("replay", "out", "--match", 3, "--run-code", code=2).stderr
