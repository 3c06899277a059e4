"""Secrets and absolute paths stay out of what is shared."""

import gzip
import io
import json
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest
from helpers import ROOT, cli, each_once, quick_run, same_rows, table, write

import manpan
from manpan.games.registry import find_game
from manpan.players.command import join, split
from manpan.players.spec import parse_player, told_apart

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.workbook]

SECRET = "hunter2"
JOBS = ["run --player greedy --events none --player", "compare greedy"]
SPECS = ["exec:{python} {bots}/program.py --key={key}", "{bots}/bot.py:f:key={key}"]
PROGRAM = f"""
    import json, sys
    assert "{SECRET}" in sys.argv[-1]
    for line in sys.stdin:
        if moves := json.loads(line).get("view", {{}}).get("moves"):
            print(json.dumps({{"move": moves[-1]}}), flush=True)
"""
FUNCTION = f"""
    def f(view, rng, key, place=0):
        assert key == "{SECRET}", key
        return view.moves[place]
"""


@pytest.fixture(autouse=True)
def bots(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    Path("private").mkdir()
    for folder in (Path(), Path("private")):
        write(folder / "program.py", PROGRAM)
        write(folder / "bot.py", FUNCTION)


def content(file):
    data = file.read_bytes()
    if file.suffix == ".parquet":
        return pl.read_parquet(data).write_csv().encode()
    if file.suffix == ".xlsx":
        archive = zipfile.ZipFile(io.BytesIO(data))
        return b"".join(map(archive.read, archive.namelist()))
    return gzip.decompress(data) if file.suffix == ".gz" else data


def holding(folder, text):
    return {file.name for file in Path(folder).rglob("*") if file.is_file() and text.encode() in content(file)}


@pytest.mark.parametrize(
    ("command", "label"),
    [
        (f"python program.py --api-key={SECRET}", "python program.py"),
        (f"python -u program.py --token {SECRET}", "python -u program.py"),
        (f"python -m program {SECRET}", "python -m program"),
        (f"python program.py https://me:{SECRET}@host/bot.py", "python program.py"),
        (f"env KEY={SECRET} python program.py", "env program.py"),
        (f"sh -c 'KEY={SECRET} ./bot'", "sh"),
        (f"python -c {SECRET} -m {SECRET}", "python"),
    ],
)
def test_only_a_program_and_its_script_are_shown(command, label):
    player = parse_player(find_game("matgo"), f"exec:{command}")
    assert player.label == f"exec:{label}" and SECRET not in json.dumps(player.to_json()) + repr(player)


def test_players_that_differ_only_in_withheld_words_get_labels_of_their_own():
    specs = [f"exec:python program.py {word}" for word in "abb"] + [f"bot.py:f:key={word},place=1" for word in "ab"]
    labels = [each.label for each in told_apart([parse_player(find_game("matgo"), spec) for spec in specs])]
    program, function = "exec:python program.py", "bot.py:f:key=<withheld>,place=1"
    assert labels == [program, f"{program} #2", f"{program} #2", function, f"{function} #5"]


@pytest.mark.slow
@pytest.mark.parametrize(("job", "spec"), each_once(JOBS, SPECS))
def test_a_folder_holds_no_secret_and_its_report_no_path(job, spec):
    def words(key):
        named = spec.format(python=shlex.quote(sys.executable), bots=Path("private").absolute(), key=key)
        return *job.split(), named, "--seed", 1, "--jobs", 1, "--out", "out"

    printed = cli(*words(SECRET), "--rounds", 4, "--json").output
    assert not holding("out", SECRET) and holding("out", "private") == {"run.json"}
    assert SECRET not in printed and "private" not in printed and not holding("out/report", sys.executable)
    kind = job.split()[0]
    assert "Name the players again" in cli(kind, "--resume", "--out", "out", "--run-code", code=2).stderr
    assert "is not the same" in cli(*words(SECRET + "x"), "--resume", code=2).stderr
    assert "Put that word" in cli(*words("<withheld>"), "--resume", code=2).stderr
    cli(*words(SECRET), "--resume", "--rounds", 6, "--no-report")
    assert not holding("out", SECRET) and manpan.verify("out", run_code=True).ok
    if kind == "run":
        assert manpan.replay("out", 5, players=words(SECRET)[6])[0].rounds
        assert "is not the same" in cli("replay", "out", "--match", 5, "--player", words("x")[6], code=2).stderr


@pytest.mark.slow
def test_a_strategy_file_keeps_the_secret_for_run_code():
    write(Path("mine.toml"), f'base = "exec:python program.py {SECRET}"')
    quick_run("out", players="mine.toml", rounds=2, events="none", jobs=1)
    manpan.run(out="out", resume=True, run_code=True, rounds=3, jobs=1)
    assert manpan.replay("out", 2, run_code=True)[0].rounds and not holding("out", SECRET)


@pytest.mark.slow
def test_a_tuning_and_a_failure_hold_no_secret():
    size = {"rounds": 2, "seed": 1, "jobs": 1}
    tuned = f"{Path('private').absolute()}/bot.py:f:key={SECRET}"
    found = manpan.tune(tuned, parameters=["place=-1..0"], opponent="greedy", generations=1, out="out", **size)
    assert not holding("out", SECRET) and holding("out", "private") == {"run.json", "strategy.toml"}
    assert manpan.Match(seed=1).suggest(f"{found.data['strategy_file']}:key={SECRET}")
    with pytest.raises(manpan.StrategyError, match="swordfish"):
        quick_run("failed", players="bot.py:f:key=swordfish", **size)
    assert Path("failed/failure.html").exists() and not holding("failed", "swordfish")


@pytest.mark.slow
def test_a_word_that_comes_to_name_a_file_does_not_stop_a_resume():
    write(Path("private/logger"), f"#!/bin/sh\necho >> $1; exec python program.py {SECRET}").chmod(0o755)
    for rounds in (2, 3, 4):
        quick_run("out", players=f"exec:{Path('private/logger').absolute()} log", rounds=rounds, resume=True, jobs=1)


def test_a_released_folder_keeps_its_rows_but_reports_no_secret():
    shutil.copytree(ROOT / "tests/cases/release-2/matgo-program", "out")
    shutil.copy(ROOT / "tests/cases/release-2/program.py", ".")
    shutil.copytree("out", "was")
    found = manpan.write_report("out").to_json(), manpan.ask("out", "wins", "strategy").to_json()
    assert all("exec:python program.py" in json.dumps(each) and "level=3" not in json.dumps(each) for each in found)
    assert not holding("out/report", "level=3") and not holding("out/asked", "level=3") and same_rows("was", "out")
    assert "exec:python program.py --level=3" in table("out", "seats")["strategy"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Python\python.exe .\bots\bot.py", [r"C:\Python\python.exe", r".\bots\bot.py"]),
        (r'"C:\My Bots\bot.exe" \\host\share\ x', [r"C:\My Bots\bot.exe", "\\\\host\\share\\", "x"]),
        (r"""my\ bot "a \"b\"" 'c\ d' ''""", ["my bot", 'a "b"', r"c\ d", ""]),
    ],
)
def test_a_backslash_escapes_only_a_space_or_a_quote(command, words):
    assert split(command) == words == split(join(words))


@pytest.mark.parametrize(
    ("given", "shown"),
    [("style=bold", "style=bold"), ("style=sk-41Zx", "style=<withheld>"), ("password=bold", "password=<withheld>")],
)
def test_a_plain_word_under_an_innocent_name_stays_in_the_label(given, shown):
    write(Path("styled.py"), "def f(view, rng, style='', password=''):\n    return view.moves[0]")
    assert parse_player(find_game("matgo"), f"styled.py:f:{given}").label == f"styled.py:f:{shown}"
