"""Cards as pictures, and the page that steps through a round."""

from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, each_once, quick_run, sized, visit, write

import manpan
from manpan.base.text import in_language
from manpan.games.registry import find_game
from manpan.report.canvas import Image

pytestmark = pytest.mark.slow


def cards_in(page, seat, piles):
    names = page.locator(f'#frame [data-seat="{seat}"] .pile').evaluate_all(
        "all => all.map(pile => [pile.firstChild.textContent, "
        "[...pile.querySelectorAll('use')].map(use => use.href.baseVal)])"
    )
    return sorted(name.removeprefix("#card-") for title, cards in names if piles(title) for name in cards)


@pytest.mark.parametrize(
    ("game", "screen"), each_once(sized(["matgo", "hoola"], soak=EVERY_GAME), [("ko", 390), ("en", 1280)])
)
def test_clicking_through_ends_on_the_engines_cards_and_balances(game, screen, browser):
    lang, width = screen
    quick_run("out", game=game, matches=1, match_rounds=3, players="heuristic")
    (replay,) = manpan.replay("out", 0, round=1, html="round.html", lang=lang)
    (result,), (page, trouble) = replay.rounds, visit(browser, "round.html", width)
    for _ in manpan.scenarios("out", 0)[0]["rounds"][1]["moves"]:
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.locator("#next").dispatch_event("click")
    assert page.get_attribute("#next", "aria-disabled") == "true" and not trouble
    assert [int(text.replace(",", "")) for text in page.locator("#frame .tile strong").all_inner_texts()] == result[
        "balances"
    ]
    for seat, cards in enumerate(result.get("captured") or result["hands"]):
        assert cards_in(page, seat, lambda title: (title in ("Hand", "손패")) == ("hands" in result)) == sorted(cards)
    assert f"{result['points']:,}" in page.inner_text("#frame .telling")
    end = page.inner_html("#frame")
    for key, same in (("Home", False), ("End", True), ("ArrowLeft", False), ("ArrowRight", True)):
        page.keyboard.press(key)
        assert (page.inner_html("#frame") == end) == same
    page.close()


@pytest.mark.parametrize("game", EVERY_GAME)
def test_only_twins_look_alike_and_every_move_reads_back_from_korean(game):
    found = find_game(game)
    faces = {found.parts.drawing.face(name): name.rstrip("12b") for name in found.pack.names}
    assert all(faces[found.parts.drawing.face(name)] == name.rstrip("12b") for name in found.pack.names)
    match = manpan.Match(game, seed=1, match_rounds=5)
    with in_language("ko"):
        while not match.over:
            stepper = match._stepper
            assert [stepper.legal(found.said(move)) for move in stepper.moves] == stepper.codes
            match.play(match.suggest("random"))
        assert not any(
            found.said(word).isascii() for word in (*found.names["question"][1:], *found.notation.REVIEWED_KINDS[1:])
        )


def test_a_scenarios_name_stays_text(browser):
    quick_run("out", rounds=1)
    name = "</template><script>alert(1)</script><!--font-->"
    manpan.replay({**manpan.scenarios("out", 0)[0], "name": name}, html="round.html")
    page, trouble = visit(browser, "round.html")
    assert name in page.inner_text("#frame") and not trouble


def test_a_page_replaces_only_a_page_and_has_a_limit(tmp_path):
    quick_run("out", rounds=101)
    mine = write(tmp_path / "mine.html", "mine")
    assert (
        "not a page" in cli("replay", "out", "--match", 0, "--html", mine, code=2).stderr and mine.read_text() == "mine"
    )
    assert "100 rounds" in cli("replay", "out", "--match", "0-100", "--html", "a.html", code=2).stderr
    for match in (0, 1):
        cli("replay", "out", "--match", match, "--html", "a.html")
    assert "match 1" in Path("a.html").read_text(encoding="utf-8")


def test_advice_shows_no_hidden_card(browser):
    quick_run("out", rounds=1)
    manpan.advise("out", 0, seq=28, rollouts=10, html="a.html")
    page, _ = visit(browser, "a.html")
    assert (
        page.locator('[data-seat="1"] use[href="#card-back"]').count()
        == 10
        == page.locator('[data-seat="1"] use').count()
    )


def test_a_failure_shows_its_position(browser, tmp_path):
    write(tmp_path / "bot.py", "def choose(view, rng):\n    return view.moves[0] if view.turns_left > 5 else 'no'")
    said = cli(
        "run", "--player", "bot.py:choose", "--rounds", 1, "--seed", 1, "--jobs", 1, "--out", "out", code=2
    ).stderr
    page, trouble = visit(browser, "out/failure.html")
    assert "failure.html" in said and "'no'" in page.inner_text(".warning") and not trouble
    assert page.get_attribute("#next", "aria-disabled") == "true" and page.locator("#frame .asked").count() == 1


def test_a_reports_biggest_round_is_drawn_without_tables_too(browser, monkeypatch):
    monkeypatch.setattr("manpan.report.painters.render", lambda picture, source: Image(b"", b"", 1, 0))
    result = manpan.run(matches=20, match_rounds=20, seed=1, tables="none", out="out")
    page, _ = visit(browser, result.report)
    page.locator("article a").first.click()
    page.click("#last")
    assert f"wins {result.data['notable_rounds'][0]['value']:,} points" in page.inner_text("#frame")
