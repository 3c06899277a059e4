import io
import shutil
from dataclasses import replace

import matplotlib.image
import numpy as np
import PIL.Image
import pytest
from helpers import quick_run
from matplotlib.figure import Figure

from manpan import Estimate
from manpan.base.text import Text, in_language
from manpan.engine.metrics.unit import Unit
from manpan.report import canvas, font, heat, painters, pictures
from manpan.report.numbers import Amount
from manpan.report.ticks import draw_ticks

pytestmark = pytest.mark.slow

LONG = "a rather long name that has to be wrapped"


def line(*places):
    return {x: Amount(Estimate(n * 900, n * 800, n * 1000, 9), Unit.WON) for n, x in enumerate(places, 1)}


def every_kind():
    two, names = {"one": line(1, 2, 3), LONG: line(1, 2)}, ["b", LONG, f"{LONG}!"]
    grid = heat.Grid("title", names, names, line(*zip(names, names, strict=True)))
    return [
        *pictures.rows("bars", "title", {"": line("a", LONG)}, LONG),
        *pictures.rows("dots", "title", {"one": line("a", LONG), LONG: line("a")}, LONG),
        *pictures.curves("curves", "title", Text("across", "가로"), [pictures.Plot(LONG, "won", two)] * 3),
        *pictures.bars("histogram", "title", "across", {"": line("a", "b")}, "won"),
        *heat.heat_map("heat", "title", grid, "down", "across", "won"),
    ]


def test_the_png_file_holds_the_pixels():
    pixels = np.random.default_rng(1).integers(0, 256, (5, 7, 4), np.uint8)
    read = matplotlib.image.imread(io.BytesIO(canvas._png(PIL.Image.fromarray(pixels), 100)))
    assert np.array_equal((read * 255).round(), pixels[..., :3])


@pytest.mark.parametrize("picture", every_kind(), ids=lambda picture: picture.name)
def test_the_parts_stay_clear_of_each_other_and_of_what_a_page_crops(picture):
    figures = []
    canvas.render(replace(picture, draw=lambda figure: (figures.append(figure), picture.draw(figure))), "source")
    (figure,) = figures
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends, *figure.texts)]
    *parts, title, source = boxes
    assert not any(box.overlaps(other) for place, box in enumerate(boxes) for other in boxes[:place])
    assert all(0 <= box.x0 < box.x1 <= figure.bbox.width and source.y1 < box.y0 < box.y1 < title.y0 for box in parts)
    assert max(box.y1 for box in parts) - min(box.y0 for box in parts) <= picture.height * canvas.DPI


def test_ticks_are_the_round_numbers_in_view_or_else_widen_it():
    axes = Figure().subplots()
    axes.set(xlim=(0, 45_000), ylim=(1, 2))
    axes.locator_params("x", nbins=3)
    draw_ticks(axes, "bottom")
    draw_ticks(axes, "left", {3: "three"})
    assert [text.get_text() for text in axes.texts] == ["0", "20k", "40k", "three"]
    assert axes.get_ylim() == (1, 3)


def test_painters_draw_the_same_pictures_and_may_fail(monkeypatch):
    monkeypatch.setattr(painters, "_PICTURES_EACH", 1)
    monkeypatch.setattr(painters, "_FEWEST", 2)
    asked = {each.name: each for each in every_kind()[1:4]}, "제목"
    with in_language("ko"):
        alone = list(painters.Painters().draw(*asked)().items())
        with monkeypatch.context() as patched, painters.Painters(2) as two:
            patched.delattr(painters, "render")
            assert list(two.draw(*asked)().items()) == alone
        for broken in ("no-such-python", shutil.which("false")):
            monkeypatch.setattr("sys.executable", broken)
            with painters.Painters(2) as two:
                assert list(two.draw(*asked)().items()) == alone


@pytest.mark.parametrize(("options", "starts"), [({}, 1), ({"no_report": True}, 0), ({"rounds": 20_001}, 0)])
def test_a_painter_gets_ready_only_for_a_small_report(options, starts, monkeypatch, without_charts):
    calls = []
    monkeypatch.setattr(painters.Painters, "get_ready", lambda _: calls.append(1))
    quick_run("out", **{"rounds": 10, "no_report": False} | options)
    assert len(calls) == starts


def test_a_font_is_made_once_for_the_same_letters(monkeypatch, tmp_path):
    monkeypatch.setenv("MANPAN_CACHE_DIR", str(tmp_path))
    made = []
    monkeypatch.setattr(font, "_subset", lambda letters: made.append(letters) or str(letters).encode())
    assert font.web_font("고 a 수") == font.web_font("수고") != font.web_font("고")
    assert len(made) == 2
