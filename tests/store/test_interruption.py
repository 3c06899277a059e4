"""Stopping, killing, resuming and extending."""

import errno
import json
import os
import runpy
import shlex
import signal
from pathlib import Path

import polars as pl
import pytest
from helpers import ROOT, TABLES, cli, cli_json, quick_run, same_rows, sized, snapshot, start, table, wait_until, write

import manpan
from manpan.simulate import runner
from manpan.store import folder

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("few_replays")]

RUN = ("run", "--player", "greedy", "--seed", 1, "--no-report", "--out", "out")


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(runner, "rounds_in_memory", lambda seats: 100)


def test_sigkill_at_random_moments(tmp_path):
    soak = runpy.run_path(str(ROOT / "scripts/kill_soak.py"))["soak"]
    assert soak(tmp_path, kills=sized(2, soak=3), rounds=sized(400_000, soak=1_000_000), seed=1)


@pytest.mark.parametrize("step", range(1, 12))
def test_a_crash_at_any_rename_loses_nothing(small_shards, monkeypatch, step):
    quick_run("whole", rounds=300)
    renames, real = iter(range(100)), Path.replace

    def crashing(path, target):
        if next(renames) == step:
            raise SystemExit
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", crashing)
        patch.setattr(folder.RunFolder, "roll_back", lambda _: None)  # A killed process tidies nothing.
        quick_run("out", rounds=300)
    assert all(pl.read_parquet(file) is not None for file in Path("out").glob("*/*.parquet"))
    assert manpan.verify("out").ok
    manpan.run(out="out", resume=True)
    assert same_rows("whole", "out") and not Path("out/set-aside").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_what_is_finished_and_says_how_to_go_on(number):
    process = start(*RUN, "--rounds", "3e7", "--events", "none")
    wait_until(lambda: list(Path("out/receipts").glob("*.json")), process)
    assert "Another manpan process" in cli("run", "--resume", "--out", "out", code=2).stderr
    process.send_signal(number)
    _, errors = process.communicate()
    assert (process.returncode, errors.splitlines()[-1].strip()) == (130, "manpan run --resume --out out")
    assert "Traceback" not in errors
    found = manpan.verify("out")
    assert found.ok and not found.complete and found.matches == len(table("out", "rounds")) > 0


@pytest.mark.parametrize("decorator", ["", *sized([], soak=["@fast.compiled"])])
def test_ctrl_c_ends_a_strategy_that_loops_for_ever(tmp_path, decorator):
    write(
        tmp_path / "bot.py",
        f"from manpan import fast\n{decorator}\ndef bot(view, "
        "rng):\n    print('stuck')\n    while view.seat < 9:\n        pass\n    return view.moves[0]\n",
    )
    process = start(
        "run",
        "--player",
        "bot.py:bot",
        "--seed",
        1,
        "--out",
        "out",
        start_new_session=True,
        env={**os.environ, "PYTHONUNBUFFERED": "1"},
    )
    assert any("stuck" in line for line in process.stderr)
    os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
    _, errors = process.communicate(timeout=60)  # The pipes close only once every worker is gone too.
    assert process.returncode == 130 and "--resume" in errors and "Traceback" not in errors and "Warning" not in errors


@pytest.mark.usefixtures("without_charts")
def test_a_full_disk_leaves_a_resumable_folder_whose_report_says_so(small_shards, monkeypatch):
    writes, real = iter(range(1000)), folder.write_durably

    def filling(path, data):
        if next(writes) > 16:
            real(path, data[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_durably", filling)
        errors = cli(*RUN, "--rounds", 1000, code=1).stderr
    assert "No space left" in errors
    assert "unfinished" in cli_json("report", "out")["findings"][0]
    page = Path("out/report/index.html").read_text(encoding="utf-8")
    assert page.index("This run is unfinished") < page.index("<h1>")
    cli(*shlex.split(errors.splitlines()[-1])[1:])
    quick_run("whole", rounds=1000)
    assert same_rows("out", "whole")


def test_resuming_extends_and_a_finished_run_is_left_alone():
    cli(*RUN, "--matches", 5, "--match-rounds", 7, "--events", 8, "--rule", "pibak_limit=5")
    before = snapshot("out")
    cli("run", "--resume", "--out", "out")
    assert snapshot("out") == before
    cli("run", "--resume", "--out", "out", "--matches", 12)
    quick_run("whole", matches=12, match_rounds=7, events=8, rules={"pibak_limit": 5})
    assert same_rows("out", "whole") and manpan.verify("out").ok


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (("--seed", 2), "seed was 1 and is now 2"),
        (("--rule", "pibak_limit=5"), "pibak_limit was 7 and is now 5"),
        (("--preset", "plain"), "mission_rate"),
        (("--player", "greedy:goes=1"), "goes was 0 and is now 1"),
        (("--player", "random"), "strategy was 'greedy'"),
        (("--game", "hoola"), "game was 'matgo'"),
        (("--matches", 30, "--match-rounds", 2), "match_rounds"),
        (("--events", "none"), "events"),
        (("--rounds", 5), "cannot shrink"),
    ],
)
def test_resuming_refuses_a_different_run(flags, named):
    cli(*RUN, "--rounds", 10)
    before = snapshot("out")
    assert named in cli("run", "--resume", "--out", "out", *flags, code=2).stderr
    assert snapshot("out") == before


@pytest.mark.parametrize(
    ("spec", "text", "edited"),
    [
        ("bot.toml", 'base = "greedy"\n[parameters]\ngoes = 1', "goes = 2"),
        ("bot.py:bot", "def bot(view, rng):\n    goes = 1\n    return view.moves[0]", "goes = 2"),
    ],
)
def test_resuming_refuses_an_edited_strategy_file(tmp_path, monkeypatch, spec, text, edited):
    file = write(tmp_path / spec.split(":")[0], text)
    quick_run(tmp_path / "out", rounds=4, players=spec)
    monkeypatch.chdir(tmp_path / "out")
    cli("run", "--resume", "--run-code", "--out", ".", "--rounds", 6)
    write(file, text.replace("goes = 1", edited))
    assert f"in the strategy {spec}" in cli("run", "--resume", "--run-code", "--out", ".", "--rounds", 8, code=2).stderr


def edit_manifest(**changes):
    Path("out/run.json").write_text(json.dumps(json.loads(Path("out/run.json").read_text()) | changes))


def test_another_behaviour_version_opens_but_is_not_played_on():
    cli(*RUN, "--rounds", 10, "--events", 5)
    edit_manifest(behaviour_version=0)
    assert "behaviour version 0" in cli("run", "--resume", "--out", "out", code=2).stderr
    assert "behaviour version 0" in cli("replay", "out", "--match", 7, code=2).stderr
    assert "Round 0" in cli("replay", "out", "--match", 2).stdout and manpan.verify("out").ok


def test_a_newer_format_is_refused_by_name():
    cli(*RUN, "--rounds", 10)
    edit_manifest(format_version=99)
    for words in (
        ("report", "out"),
        ("verify", "out"),
        ("replay", "out", "--match", 0),
        ("run", "--resume", "--out", "out"),
    ):
        assert "format version 99" in cli(*words, code=2).stderr


@pytest.mark.parametrize("resume", [(), ("--resume",)])
def test_a_folder_killed_before_its_manifest_can_be_used_again(resume):
    Path("out").mkdir()
    for leftover in (".lock", "run.json.partial"):
        Path("out", leftover).write_text("{")
    cli(*RUN, "--rounds", 10, *resume)
    assert all(len(table("out", name)) for name in TABLES)
