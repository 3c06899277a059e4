"""The manual's commands and snippets run, at small sizes, and what it lists is what there is."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import EVERY_GAME, ROOT, TABLES, cli

import manpan
from manpan import fast
from manpan.games.registry import find_game
from manpan.jobs import resolve
from manpan.studies.balance import retune
from manpan.studies.train import study as train

pytestmark = pytest.mark.slow

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.fixture
def small_sizes(monkeypatch, without_charts):
    size = resolve._size
    monkeypatch.setattr(resolve, "_size", lambda *arguments: tuple(map(min, size(*arguments), (12, 4))))
    monkeypatch.setattr("manpan.jobs.sizing._CAP_ROUNDS", 1)
    monkeypatch.setattr(retune, "_GENERATIONS", 1)
    monkeypatch.setattr(train, "_CHEAP_SECONDS", 0)
    for name in ("advise.study._DEFAULT_ROLLOUTS", "review.measure._SCREENING", "review.measure.PLAYOUTS"):
        monkeypatch.setattr(f"manpan.studies.{name}", 10)
    monkeypatch.setattr("manpan.studies.tune.fit.study._DEFAULT_STEPS", 1)
    monkeypatch.setattr("manpan.optimise.tuning.POPULATION", 5)
    shutil.copytree(ROOT / "configs", "configs")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search(r"^(manpan (?!.*--scheduler)|import manpan)", text(page), re.MULTILINE)],
    ids=lambda page: page.name,
)
def test_commands_and_snippets(page, small_sizes):
    ran = 0
    for kind, code in BLOCK.findall(text(page)):
        if kind == "toml":
            Path(code.split()[1]).write_text(code, encoding="utf-8")
        elif kind == "python":
            exec(code, {})
            ran += 1
        for line in code.splitlines() if kind == "sh" else ():
            left_out = "--scheduler" in line or ("exec:node" in line and not shutil.which("node"))
            if line.startswith("manpan ") and not left_out:  # The cluster has a test of its own.
                assert cli(
                    *shlex.split(re.sub(r"--generations \d+", "--generations 1", line), comments=True)[1:]
                ).stdout
                ran += 1
    assert ran


@pytest.mark.parametrize(
    "words",
    [
        "run configs/main.toml",
        "run configs/matgo/bold-against-cautious.toml",
        "run configs/hoola/battle.toml",
        *(f"balance configs/studies/{path.name}" for path in ROOT.glob("configs/studies/*")),
    ],
)
def test_example_configs(words, small_sizes):
    assert "Report: " in cli(*words.split()).stdout


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("reports/**/README.md")], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere_and_generated_blocks_are_current(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall("^#+ (.*)", text(path), re.MULTILINE) if anchor else []
        assert not anchor or anchor in {
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        }
    assert runpy.run_path(str(ROOT / "scripts/update_manual.py"))["updated"](text(page)) == text(page)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_column_and_event_is_explained(game):
    found = find_game(game)
    columns = {name for table in TABLES for name in found.tables.__annotations__[table].fields} - {"length"}
    assert columns | set(found.names["event"]) <= set(re.findall(r"`(\w+)`", text("docs/reference/tables.md")))


def test_the_public_api_is_what_the_manual_names():
    for module, page in ((manpan, "docs/reference/api.md"), (fast, "docs/guides/compiled-strategies.md")):
        assert set(module.__all__) <= set(re.findall(r"`(\w+)[`(]", text(page)))
        assert all(getattr(module, name) for name in module.__all__)


@pytest.mark.parametrize("script", ["benchmark", "build_reports", "calibrate"])
def test_the_scripts_that_make_its_figures_still_load(script, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    assert runpy.run_path(str(ROOT / f"scripts/{script}.py"))["__doc__"]
