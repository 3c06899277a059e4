"""Every kind of report, in both languages, in a real browser."""

import csv
import re
import shutil
import warnings
from pathlib import Path

import matplotlib
import openpyxl
import pytest
from helpers import cli, quick_run, sized, strict_json, visit, write
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import manpan
from manpan.engine.metrics.measures import Unit
from manpan.games.registry import GAMES, find_game
from manpan.report import canvas, font, pictures
from manpan.report.numbers import Amount

pytestmark = pytest.mark.slow

HOSTILE = ["<script>alert(1)</script>", "=1+1", "$x$", "<r>a|b</r>", "[bold]_y_*", r"$\nonsense$"]
SMALL = {"matches": 30, "match_rounds": 10}
JOBS = {
    "matgo": lambda **more: manpan.run(players=["heuristic", "random"], **SMALL, **more),
    "hoola": lambda **more: manpan.run(game="hoola", rules={"fee_percent": 5, "refills": 1}, **SMALL, **more),
    "gostop": lambda **more: manpan.run(game="gostop", **SMALL, **more),
    "nothing-won": lambda **more: manpan.run(rules={"target_score": 99}, rounds=1, **more),
    "compare": lambda **more: manpan.compare(["heuristic", "greedy", "random"], until_decided=True, **SMALL, **more),
    "balance": lambda **more: manpan.balance(
        vary={"pibak_limit": [5, 9], "bombs": [False]}, grid=True, robust=True, target=["go_rate<=0.5"], **SMALL, **more
    ),
    "go-chart": lambda **more: manpan.chart(vary={"gobak_multiplier": [4]}, matches=200, match_rounds=10, **more),
    "stop-chart": lambda **more: manpan.chart(game="hoola", **SMALL, **more),
    "train": lambda **more: manpan.train(start="expert", opponent="greedy", rounds=200, **more),
    "tune": lambda **more: manpan.tune(generations=2, rounds=50, **more),
    "fit": lambda **more: manpan.tune(
        "heuristic", fit={"go_rate": 0.5}, parameters=["go_loss"], generations=1, rounds=50, **more
    ),
    "solve": lambda **more: manpan.balance(solve="point_value=100..900", target=["bust_rate<=0.3"], **SMALL, **more),
    "ask": lambda out, lang, seed: manpan.ask(quick_run(out, **SMALL).folder, "wins", "seat", lang=lang),
    "advise": lambda out, lang, seed: manpan.advise(
        quick_run(out, rounds=1).folder, 0, seq=28, rollouts=50, html=out / "a.html", lang=lang
    ),
    "review": lambda out, lang, seed: manpan.review(quick_run(out, rounds=2).folder, html=out / "a.html", lang=lang),
}
IN_ENGLISH_TOO = sized({"matgo", "advise"}, soak=JOBS)
"""Drawing is slow, and a Korean page has the same layout and more to go wrong."""
# Names that users type stay as they are typed, in any language, as does the hash of a player's weights.
TYPED = re.compile(r"`.*?`|\S*[/_=]\S*|--\w+|[0-9a-f]{12}", re.DOTALL)


DRAWN = {}


def render_each_kind_once(picture, source):
    """A later chart of the same name fills its figure too, but borrows the first's pixels, which cost the most."""
    kind = picture.name
    if kind not in DRAWN:
        DRAWN[kind] = canvas.render(picture, source)
        return DRAWN[kind]
    with matplotlib.rc_context({"font.family": [font.LATIN, font.FAMILY]}):
        picture.draw(Figure())
    return DRAWN[kind]._replace(shape=canvas.WIDTH / picture.height)


@pytest.fixture(
    scope="module",
    params=[(job, lang) for job in JOBS for lang in ("ko", "en") if lang == "ko" or job in IN_ENGLISH_TOO],
    ids="-".join,
)
def report(request, tmp_path_factory):
    job, lang = request.param
    with warnings.catch_warnings(), pytest.MonkeyPatch.context() as patch:
        warnings.filterwarnings("error", ".*Glyph.*missing")
        patch.setattr("manpan.report.painters.render", sized(render_each_kind_once, soak=canvas.render))
        return JOBS[job](seed=1, lang=lang, out=tmp_path_factory.mktemp("out")).report, lang


@pytest.mark.parametrize("width", sized([None], soak=[390, 1280]))
def test_a_page_stands_alone_and_answers_on_its_first_screen(report, width, browser, tmp_path):
    width = width or {"ko": 390, "en": 1280}[report[1]]
    page, trouble = visit(browser, Path(shutil.copy(report[0], tmp_path)), width)
    bottoms = "all => all.map(each => each.getBoundingClientRect().bottom)"
    tiles, chart = (page.locator(f"header {name}").evaluate_all(bottoms) for name in (":is(.tile, td)", "img"))
    assert len(tiles) >= 4 and len(chart) == 1 and max(*tiles, *chart) <= 800
    assert all(page.locator(link.get_attribute("href")).count() for link in page.locator("nav a").all())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true); document.fonts.ready")
    images = page.evaluate(
        "[...document.images].map(image => image.complete && image.naturalWidth > 0 && image.alt.length > 10)"
    )
    assert all(images) and not trouble
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"] or report[1] == "en"
    assert not re.search(r"\b(nan|inf|None|\de[+-]\d+)\b", page.inner_text("body"))
    page.evaluate("document.querySelectorAll('code').forEach(each => each.remove())")
    english = set(re.findall(r"[A-Za-z]{2,}", TYPED.sub(" ", page.inner_text("body")))) - names_that_stay_english()
    assert bool(english) == (report[1] == "en"), english
    page.close()


def in_a_folder(report):
    return report[0].name == "index.html"


def test_markdown_csv_json_and_a_workbook_lie_beside_it(report):
    folder = report[0].parent
    if not in_a_folder(report):
        assert not (folder / "report.md").exists()
        return
    markdown = (folder / "report.md").read_text(encoding="utf-8")
    assert all((folder / name).exists() for name in re.findall(r"\]\(([\w/]+\.(?:png|html))\)", markdown))
    assert "```\nmanpan " in markdown and strict_json((folder / "report.json").read_text(encoding="utf-8"))["findings"]
    book = openpyxl.load_workbook(folder / "tables.xlsx")
    assert len(book.sheetnames) == len(["contents", "charts", *(folder / "tables").iterdir()])
    for file in (folder / "tables").iterdir():
        rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
        assert file.read_bytes().startswith(b"\xef\xbb\xbf") and len({len(row) for row in rows}) == 1
        if file.stem in book:
            assert book[file.stem].max_row == len(rows)


def names_that_stay_english():
    allowed = {"manpan", "true", "false", "p", "wins", "seat", "strategy", "toml"}
    for game in map(find_game, GAMES):
        settings = [*game.rules.declared().items(), *game.strategies["heuristic"].parameters.declared().items()]
        allowed |= {
            *game.strategies,
            *game.presets,
            *game.styles,
            *(word for name, each in settings for word in (name, *each.choices)),
        }
    return allowed


@pytest.mark.parametrize("job", sized(["compare"], soak=["run", "compare", "balance"]))
def test_users_text_stays_text(job, browser, tmp_path, monkeypatch):
    names, drawn, draw = HOSTILE[: 4 if job == "run" else None], set(), Figure.draw

    def recording(figure, *arguments, **options):
        draw(figure, *arguments, **options)
        texts = [text for text in figure.findobj() if hasattr(text, "get_parse_math") and text.get_text() in names]
        drawn.update(text.get_text() for text in texts if not text.get_parse_math())

    monkeypatch.setattr(Figure, "draw", recording)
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
    cells = set(page.locator("td").all_text_contents())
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
    book = [cell for sheet in openpyxl.load_workbook("out/report/tables.xlsx") for row in sheet for cell in row]
    assert set(names) <= {cell.value for cell in book} and {cell.data_type for cell in book} == {"s", "n"}


@pytest.mark.workbook
@pytest.mark.usefixtures("without_charts")
def test_a_report_keeps_settings_as_numbers_explains_its_bases_and_is_not_written_over():
    report = quick_run("out", players=["greedy", "random"], no_report=False, **SMALL).report
    rules = {row[0]: row[1] for row in openpyxl.load_workbook("out/report/tables.xlsx")["rules"].values}
    assert (rules["bankroll"], rules["bombs"]) == (100_000, "true")
    assert "not a page" in cli("replay", "out", "--match", 0, "--html", report, code=2).stderr
    assert "counts one seat alone" in report.read_text(encoding="utf-8")


@pytest.mark.usefixtures("without_charts")
def test_the_other_language_moves_aside():
    manpan.run(out="out", seed=1, **SMALL)
    english = Path("out/report/index.html").read_bytes()
    manpan.write_report("out", lang="ko")
    assert Path("out/report/en/index.html").read_bytes() == english and Path("out/report/en/tables/money.csv").exists()
    korean = Path("out/report/index.html").read_bytes()
    manpan.write_report("out", lang="en")
    assert Path("out/report/ko/index.html").read_bytes() == korean != english and not Path("out/report/en").exists()


@pytest.mark.usefixtures("without_charts")
def test_what_the_rules_switch_off_is_left_out_but_keeps_its_key():
    result = manpan.run(rules={"bombs": False}, rounds=200, seed=1, out="out")
    page = result.report.with_name("report.md").read_text(encoding="utf-8").partition("## How this was made")[0]
    assert "Shake" in page and not re.search("Bomb|Push rate|in a row|The house's take", page)
    assert result.data["details"]["bomb_per_round"]["value"] == 0


def test_a_mark_without_an_interval_does_not_look_exact():
    line = {name: Amount(manpan.Estimate(5, low, 9, 9), Unit.WON) for name, low in (("bounded", 1), ("open", None))}
    (picture,) = pictures.rows("name", "title", {"": line}, "won")
    picture.draw(figure := Figure())
    assert [each.get_ydata()[0] for each in figure.axes[0].lines if each.get_linestyle() == ":"] == [1]
