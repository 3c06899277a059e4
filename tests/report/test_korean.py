import ast
import unicodedata
import warnings
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from helpers import ROOT, cli, quick_run, write
from matplotlib import font_manager

import manpan
from manpan.report.font import FILE, legible


@cache
def texts():
    """Read on first use, since that takes a second and every worker collects this file."""
    return [
        (path.name, *(argument.value for argument in node.args))
        for path in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "Text"
        and all(isinstance(each, ast.Constant) for each in node.args)
    ]


def fields(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field}


def test_every_translation_has_the_fields_of_its_english():
    assert len(texts()) > 400
    assert [text for text in texts() if fields(text[1]) - fields(text[2].replace("{nth}", "{index}"))] == []


def test_the_fonts_that_come_with_it_have_every_letter():
    fonts = (FILE, font_manager.findfont("DejaVu Sans"))
    known = {chr(code) for font in fonts for code in TTFont(font).getBestCmap()}
    assert {letter for text in texts() for letter in text[1] + text[2]} - known <= {"\n"}
    assert known >= {chr(code) for code in range(ord("가"), ord("힣") + 1)}


def test_a_name_in_a_chart_keeps_the_letters_that_the_fonts_have():
    assert legible("光박 五光 ①ひカ「é」") == "光박 五光 ①ひカ「é」"
    assert legible(unicodedata.normalize("NFD", "고수")) == "고수"
    assert legible("🎴\tก𝐀") == "[U+1F3B4] [U+0E01]A"


@pytest.mark.slow
def test_no_name_draws_as_a_box():
    for number, name in enumerate(("光박 五光", "🎴 ไทย")):
        write(Path(f"{number}.toml"), f'name = "{name}"\nbase = "greedy"\n[parameters]\ngoes = {number}')
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")  # matplotlib warns of each box that it draws.
        assert manpan.compare(["0.toml", "1.toml"], rounds=20, seed=1, out="out").report


@pytest.mark.parametrize(
    ("command", "english", "korean"),
    [
        ("rules 훌라", "Default", "기본값"),
        ("strategies 맞고", "Picks uniformly", "아무것이나"),
        ("score matgo --winner 1광 --loser 국진", "Amount:", "금액:"),
        ("score hoola --loser 7s", "Loser 1", "패자 1"),
        ("replay out --match 0", "Seat 0 deals", "선은 0번 자리"),
        ("verify out", "No damage", "손상이 없습니다"),
        ("advise out --match 0 --rollouts 9", "Each legal move", "가능한 수"),
    ],
)
def test_every_command_speaks_korean(command, english, korean):
    quick_run("out", rounds=1)
    for lang, said, unsaid in (("en", english, korean), ("ko", korean, english)):
        printed = cli(*command.split(), "--lang", lang).stdout
        assert said in printed and unsaid not in printed
