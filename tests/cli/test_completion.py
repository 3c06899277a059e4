"""Tab completes commands, flags and values, quickly, and `manpan completion` touches no file."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND, cli
from typer.testing import CliRunner

from manpan.cli.completion import SHELLS
from manpan.cli.main import app


def request(line):
    """The variables in which fish asks for the completions of a line."""
    return {
        "_MANPAN_COMPLETE": "complete_fish",
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
        "_TYPER_COMPLETE_ARGS": f"manpan {line}",
        "TERMINAL_WIDTH": None,
    }


def started(line, **variables):
    given = {name: value for name, value in request(line).items() if value}
    words = [sys.executable, "-X", "importtime", *COMMAND[1:]]
    return subprocess.run(words, env=os.environ | given | variables, capture_output=True, encoding="utf-8", check=True)


def values_in(answer):
    return [line.partition("\t")[0] for line in answer.splitlines() if line]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ba", "balance"),
        ("--version ba", "balance"),
        ("run --seed 1 --seed 2 --ev", "--events"),
        ("run --events ", "all none"),
        ("run --lang ", "en ko"),
        ("run --game h", "hoola"),
        ("run --preset pl", "plain"),
        ("run --game 훌라 --preset b", "battle"),
        ("run --game chess --player gr", "greedy"),
        ("rules hoola --preset b", "battle"),
        ("stop-chart --preset b", "battle"),
        ("compare greedy h", "heuristic"),
        ("run --rule pibak_l", "pibak_limit="),
        ("balance --game hoola --vary stop_l", "stop_limit="),
        ("score ", "matgo hoola gostop"),
        ("score hoola --reg", "--registered"),
        ("score hoola --preset b", "battle"),
        ("advise matgo --flo", "--floor"),
        ("completion ", " ".join(SHELLS)),
        # With no answer, the shell completes a file name.
        ("replay ", ""),
        ("run --preset ./", ""),
        ("score chess --w", ""),
        ("advise --hand 1g --flo", ""),
    ],
)
def test_a_line_is_completed(line, expected):
    result = CliRunner().invoke(app, prog_name="manpan", env=request(line), catch_exceptions=False)
    assert (values_in(result.stdout), result.stderr) == (expected.split(), "")


@pytest.mark.slow
@pytest.mark.parametrize("line", ["", "score ", "run --rule ", "run --player "])
def test_completing_loads_nothing_slow(line):
    answer = started(line)
    assert answer.stdout.strip() and not re.search(r"\| +(numba|polars)$", answer.stderr, re.MULTILINE)


@pytest.mark.slow
def test_a_long_description_stays_on_its_line():
    answer = started("run --pl", MANPAN_LANG="ko", COLUMNS="40", PYTHONUTF8="1").stdout
    assert values_in(answer) == ["--player"] and "자리" in answer


@pytest.mark.parametrize("shell", SHELLS)
def test_the_script_is_printed_and_nothing_is_written(shell, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))
    script = cli("completion", shell).stdout
    assert f"complete_{shell}" in script and "PSReadLine" not in script and not any(Path().iterdir())


def test_an_unknown_shell_is_refused():
    assert "'bash'" in cli("completion", "csh", code=2).stderr
    assert "No such option" in cli("--install-completion", code=2).stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="It needs bash.")
def test_bash_runs_the_script():
    Path("manpan").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    Path("manpan").chmod(0o700)
    asking = """
        compopt() { echo "$@"; }
        COMP_WORDS=(manpan run --rule pibak_l) COMP_CWORD=3
        _manpan_completion ./manpan
        echo "${COMPREPLY[@]}"
    """
    answer = subprocess.check_output(["bash", "-c", cli("completion", "bash").stdout + asking], text=True)
    assert answer.splitlines() == ["-o nospace", "pibak_limit="]
