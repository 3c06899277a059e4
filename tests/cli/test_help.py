"""The help groups the commands, cuts nothing off, and gives examples that work."""

import re
import shlex
import shutil
import subprocess
import sys
import unicodedata

import pytest
from helpers import EVERY_GAME, ROOT, SMALL_SERVICE, cli
from typer.main import get_command
from typer.testing import CliRunner

import manpan
from manpan.base.commands import Example, Purpose, command
from manpan.base.text import LANGUAGES, Text, in_language
from manpan.cli import main
from manpan.jobs import resolve
from manpan.studies.train import study as train

COMMANDS = list(get_command(main.app).commands)
TYPED = [f"{name} {game}" for name in ("score", "advise") for game in EVERY_GAME]
SMALL = {
    "tune": "--generations 1",
    "economy": SMALL_SERVICE,
    "advise": "--rollouts 10 --player heuristic",
    **dict.fromkeys(["balance", "go-chart", "stop-chart"], "--player heuristic"),
}


def help_of(name, lang="en"):
    return cli(*name.split(), "--help", "--lang", lang).stdout


def examples_of(name):
    return re.findall(r"^  manpan (.*)", help_of(name).partition("\nExamples:\n")[2].replace("\\\n", ""), re.MULTILINE)


def columns(line):
    return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("width", [52, 80])
def test_every_summary_is_shown_whole_under_its_heading(lang, width):
    with in_language(lang):
        root = get_command(main._app())
        shown = root.get_help(root.context_class(root, info_name="manpan", terminal_width=width))
    assert max(map(columns, shown.splitlines())) <= width
    for name, each in root.commands.items():
        section = shown.partition(f"\n {each.rich_help_panel}\n")[2].partition("\n\n")[0]
        assert f"{name} {each.short_help}" in " ".join(section.split())


@pytest.mark.parametrize("name", [*COMMANDS, *TYPED])
def test_a_command_has_an_example_and_nothing_from_python(name):
    shown = help_of(name)
    assert examples_of(name) and all(example.startswith(name) for example in examples_of(name))
    assert max(map(columns, shown.splitlines())) <= 80 and not re.search(r">>>|<str>|<list", shown)


@pytest.fixture
def small_sizes(monkeypatch, without_charts):
    size = resolve._size
    monkeypatch.setattr(resolve, "_size", lambda *arguments: tuple(map(min, size(*arguments), (12, 2))))
    monkeypatch.setattr(train, "_CHEAP_SECONDS", 0)
    for name in ("_SCREENING", "PLAYOUTS"):
        monkeypatch.setattr(f"manpan.studies.review.measure.{name}", 10)
    monkeypatch.setattr("manpan.optimise.tuning.POPULATION", 5)


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_work(name, small_sizes):
    """The examples of `score GAME` and `advise GAME` are among those of `score` and `advise`."""
    if name != "run" and any("runs/first" in example for example in examples_of(name)):
        cli(*shlex.split(examples_of("run")[0]), "--no-report")
    if name in ("import", "audit"):
        shutil.copytree(ROOT / "configs/log", "configs/log")
    if name == "economy":
        shutil.copytree(ROOT / "configs/economy", "configs/economy")
    if name == "audit":
        cli("import", *shlex.split(examples_of("import")[-1])[1:], "--no-report")
    if name == "diff":
        cli("run", "--rule", "pibak_limit=5", "--out", "runs/second", "--no-report")
    for example in examples_of(name):
        without_redirection = re.split(" [>|] ", example)[0]
        printed = cli(*shlex.split(f"{without_redirection} {SMALL.get(name, '')}")).stdout
        assert (printed or name == "bot") and "incomplete" not in printed


def test_a_function_on_the_package_becomes_a_command(monkeypatch):
    @command(Purpose.RULES, Text("Count the sheep.", "양을 셉니다."), Example("--json", Text("Count.", "셉니다.")))
    def count_sheep():
        return manpan.Result({"sheep": 3}, ["There are three."])

    monkeypatch.setattr(manpan, "count_sheep", count_sheep, raising=False)
    app = main._app()
    assert re.search(r"Study the rules\n.*\n  count-sheep  Count the sheep", CliRunner().invoke(app, ["-h"]).stdout)
    assert "- There are three." in CliRunner().invoke(app, ["count-sheep"]).stdout


@pytest.mark.slow
@pytest.mark.parametrize("words", ["--help", "balance --help", "score --help"])
def test_help_loads_nothing_slow(words):
    started = [sys.executable, "-X", "importtime", "-m", "manpan", *words.split()]
    imports = subprocess.run(started, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports and not re.search("numba|polars|numpy", imports)
