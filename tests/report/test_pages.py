"""Every kind of report, in both languages, in a real browser."""

import csv
import os
import re
import shutil
import warnings
from pathlib import Path

import pytest
from helpers import cli, strict_json, write
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from playwright.sync_api import Error, sync_playwright

import manpan
from manpan.games.registry import GAMES, find_game

pytestmark = pytest.mark.slow

HOSTILE = ["<script>alert(1)</script>", "=1+1", "$x$", "a|b", "[bold]_y_*", r"$\nonsense$"]
SMALL = {"matches": 30, "match_rounds": 10}
JOBS = {
    "matgo": lambda **more: manpan.run(players=["heuristic", "random"], **SMALL, **more),
    "hoola": lambda **more: manpan.run(game="hoola", **SMALL, **more),
    "gostop": lambda **more: manpan.run(game="gostop", **SMALL, **more),
    "nothing-won": lambda **more: manpan.run(rules={"target_score": 99}, rounds=1, **more),
    "compare": lambda **more: manpan.compare(["heuristic", "greedy", "random"], until_decided=True, **SMALL, **more),
    "balance": lambda **more: manpan.balance(
        vary={"pibak_limit": [5, 9], "bombs": [False]}, grid=True, robust=True, target=["go_rate<=0.5"], **SMALL, **more
    ),
    "go-chart": lambda **more: manpan.chart(matches=200, match_rounds=10, **more),
    "stop-chart": lambda **more: manpan.chart(game="hoola", **SMALL, **more),
    "train": lambda **more: manpan.train(start="expert", opponent="greedy", rounds=200, **more),
    "tune": lambda **more: manpan.tune(generations=2, rounds=50, **more),
}
# Names that users type stay as they are typed, in any language.
TYPED = re.compile(r"`.*?`|\]\(.*?\)|\S*[/_=]\S*|--\w+", re.DOTALL)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
            )
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Install your system's, or run: playwright install chromium")


@pytest.fixture(scope="module", params=[(job, lang) for job in JOBS for lang in ("en", "ko")], ids="-".join)
def report(request, tmp_path_factory):
    job, lang = request.param
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*Glyph.*missing")
        return JOBS[job](seed=1, lang=lang, out=tmp_path_factory.mktemp("out")).report, lang


def visit(browser, path):
    page, trouble = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true); document.fonts.ready")
    return page, trouble


def test_a_page_stands_alone_and_fits_a_phone(report, browser, tmp_path):
    page, trouble = visit(browser, Path(shutil.copy(report[0], tmp_path)))
    images = page.evaluate(
        "[...document.images].map(image => image.complete && image.naturalWidth > 0 && image.alt.length > 10)"
    )
    assert images and all(images) and not trouble
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert page.locator("pre").last.inner_text().startswith("manpan ")
    assert not re.search(r"\b(nan|inf|None)\b", page.inner_text("body"))
    page.close()


def test_markdown_csv_and_json_lie_beside_it(report):
    folder = report[0].parent
    pictures = re.findall(r"\]\((\w+\.png)\)", (folder / "report.md").read_text(encoding="utf-8"))
    assert sorted(pictures) == sorted(file.name for file in folder.glob("*.png"))
    assert strict_json((folder / "report.json").read_text(encoding="utf-8"))["findings"]
    for file in (folder / "tables").iterdir():
        rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
        assert file.read_bytes().startswith(b"\xef\xbb\xbf") and len({len(row) for row in rows}) == 1


def test_a_korean_report_has_no_english_label(report):
    path, lang = report
    allowed = {"manpan", "true", "false", "p"}
    for game in map(find_game, GAMES):
        settings = [*game.rules.declared().items(), *game.strategies["heuristic"].parameters.declared().items()]
        allowed |= {
            *game.strategies,
            *game.presets,
            *game.styles,
            *(word for name, each in settings for word in (name, *each.choices)),
        }
    words = set(
        re.findall(
            r"[A-Za-z]{2,}", TYPED.sub(" ", path.with_name("report.md").read_text(encoding="utf-8").replace("```", "`"))
        )
    )
    assert bool(words - allowed - {"lt", "gt"}) == (lang == "en"), words - allowed


@pytest.mark.parametrize("job", ["run", "compare", "balance"])
def test_users_text_stays_text(job, browser, tmp_path, monkeypatch):
    names, drawn, save = HOSTILE[: 4 if job == "run" else None], set(), Figure.savefig

    def recording(figure, *arguments, **options):
        save(figure, *arguments, **options)
        texts = [text for text in figure.findobj() if hasattr(text, "get_parse_math") and text.get_text() in names]
        drawn.update(text.get_text() for text in texts if not text.get_parse_math())

    monkeypatch.setattr(Figure, "savefig", recording)
    files = [
        write(tmp_path / f"{n}.toml", f"base = 'random:dice={n}'\nname = '{name}'") for n, name in enumerate(names)
    ]
    write(tmp_path / "s.toml", "".join(f"[variants.'{name}']\ndan_points = {n}\n" for n, name in enumerate(names)))
    words = {
        "run": ["--game", "hoola", *(f"--player={file}" for file in files)],
        "compare": files,
        "balance": ["s.toml"],
    }
    terminal = cli(job, *words[job], "--rounds", 30, "--seed", 1, "--out", "out").stdout

    page, trouble = visit(browser, tmp_path / "out/report/index.html")
    cells = set(page.locator("td").all_inner_texts())
    assert not trouble and page.locator("script").count() == 0
    page.set_content(MarkdownIt().enable("table").render(Path("out/report/report.md").read_text(encoding="utf-8")))
    markdown_cells = set(page.locator("td").all_inner_texts())
    saved = {
        cell
        for file in Path("out/report/tables").iterdir()
        for row in csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
        for cell in row
    }
    assert set(names) <= cells & markdown_cells & drawn and all(name in terminal for name in names)
    assert set(names) - saved == {"=1+1"} and "'=1+1" in saved
