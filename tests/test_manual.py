"""The manual's commands and snippets run, at small sizes, and what it lists is what there is."""

import re
import runpy
import shlex
import shutil
from itertools import islice
from pathlib import Path

import pytest
from helpers import EVERY_GAME, ROOT, SMALL_SERVICE, TABLES, cli

import manpan
from manpan import fast
from manpan.games.registry import find_game
from manpan.jobs import resolve
from manpan.studies.balance import study as balance

pytestmark = pytest.mark.slow

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
TUTORIAL = ROOT / "docs/tutorial.md"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SMALL = {
    "jobs.forecast._SAMPLING_SECONDS": 0,
    "jobs.sizing._CAP_ROUNDS": 1,
    "optimise.fitting._STAGES": ((1, 2),),
    "optimise.solving._FINENESS": 2,
    "optimise.solving._SWEPT": 3,
    "optimise.tuning.POPULATION": 5,
    "studies.advise.study._DEFAULT_ROLLOUTS": 10,
    "studies.balance.retune._GENERATIONS": 1,
    "studies.review.measure.PLAYOUTS": 10,
    "studies.review.measure._SCREENING": 10,
    "studies.train.imitate.study._MOST_SELF_PLAYED": 100,
    "studies.train.study._CHEAP_SECONDS": 0,
    "studies.tune.fit.study._DEFAULT_STEPS": 1,
}


def name(page):
    return str(page.relative_to(ROOT))


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.fixture
def small_sizes(monkeypatch, without_charts):
    """Every job plays a few short matches, and every search takes one step."""
    size, survey = resolve._size, balance.survey
    monkeypatch.setattr(resolve, "_size", lambda *arguments: tuple(map(min, size(*arguments), (4, 2))))
    monkeypatch.setattr(balance, "survey", lambda *arguments: islice(survey(*arguments), 2))
    for constant, value in SMALL.items():
        monkeypatch.setattr(f"manpan.{constant}", value)
    shutil.copytree(ROOT / "configs", "configs")


@pytest.fixture
def without_files(monkeypatch):
    """A report is still composed, but is not rendered. The tutorial's test renders its reports."""
    import manpan.studies.audit.study  # noqa: F401 (if it were first imported now, it would keep the stand-in for ever)

    monkeypatch.setattr("manpan.report.write.write_report", lambda *arguments: None)


def follow(page):
    """Save a page's TOML files, and run its Python snippets and its commands, in the order in which they stand."""
    printed = []
    for kind, code in BLOCK.findall(text(page)):
        if kind == "toml":
            Path(code.split()[1]).write_text(code, encoding="utf-8")
        elif kind == "python":
            exec(code, {})
        elif kind == "sh":
            for line in filter(is_tried, code.splitlines()):
                printed.append(cli(*shlex.split(made_small(line), comments=True)[1:]).stdout)
    assert all(printed)
    return printed


def made_small(line):
    """Shrink the sizes that a command states itself. A fit probes each parameter, so it gets only one."""
    line = re.sub(r"(--generations |worlds=|rollouts=)\d+", r"\g<1>1", line)
    if line.startswith("manpan economy"):
        return f"{line.partition('#')[0]} {SMALL_SERVICE}"
    return line if "tune expert" in line else line.replace("--fit", "--parameter go_risk --fit", 1)


def is_tried(line):
    """A command for a cluster is left out, because the cluster has a test of its own."""
    left_out = "--scheduler" in line or ("exec:node" in line and not shutil.which("node"))
    return line.startswith("manpan ") and not left_out


def has_something_to_try(page):
    return any(
        kind == "python" or (kind == "sh" and any(map(is_tried, code.splitlines())))
        for kind, code in BLOCK.findall(text(page))
    )


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL and has_something_to_try(page)], ids=name)
def test_commands_and_snippets(page, small_sizes, without_files):
    follow(page)


def test_the_tutorial_leads_to_the_reports_and_the_round_that_it_shows(small_sizes):
    printed = "".join(follow(TUTORIAL)).splitlines()
    reports = re.findall(r"`(runs/\S+\.html)`", text(TUTORIAL))
    assert reports and all(Path(report).exists() for report in reports)
    # A match's first round does not depend on the run's size, so this is the one output that can be compared.
    (shown,) = (code for _, code in BLOCK.findall(text(TUTORIAL)) if code.startswith("Round 0."))
    assert set(shown.splitlines()) - {"…"} <= set(printed)


@pytest.mark.parametrize(
    "words",
    [
        "run configs/main.toml",
        "run configs/matgo/bold-against-cautious.toml",
        "run configs/hoola/battle.toml",
        *(f"balance configs/studies/{path.name}" for path in ROOT.glob("configs/studies/*")),
    ],
)
def test_example_configs(words, small_sizes, without_files):
    assert "Report: " in cli(*words.split()).stdout


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("reports/**/README.md")], ids=name)
def test_links_lead_somewhere_and_generated_blocks_are_current(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall("^#+ (.*)", text(path), re.MULTILINE) if anchor else []
        assert not anchor or anchor in {
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        }
    assert runpy.run_path(str(ROOT / "scripts/update_manual.py"))["updated"](text(page)) == text(page)


def test_the_index_lists_every_guide_and_reference_page():
    listed = {ROOT / "docs" / target for target in re.findall(r"\]\(([^)#]+)", text("docs/README.md"))}
    assert {page for page in PAGES if page.parent.name in ("guides", "reference")} <= listed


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
