import ast
import re
from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from helpers import ROOT, cli, quick_run
from matplotlib import font_manager

from manpan.report.font import FILE

HANGUL = re.compile("[가-힣]")
TEXTS = [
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
    assert len(TEXTS) > 400
    assert [text for text in TEXTS if fields(text[1]) - fields(text[2])] == []


def test_the_fonts_that_come_with_it_have_every_letter():
    fonts = (FILE, font_manager.findfont("DejaVu Sans"))
    known = {chr(code) for font in fonts for code in TTFont(font).getBestCmap()}
    assert {letter for text in TEXTS for letter in text[1] + text[2]} - known <= {"\n"}
    assert known >= {chr(code) for code in range(ord("가"), ord("힣") + 1)}


@pytest.mark.parametrize(
    "command",
    [
        "rules 훌라",
        "strategies 맞고",
        "score matgo --winner 1광 --loser 국진",
        "score hoola --loser 7s",
        "replay out --match 0",
        "verify out",
        "advise out --match 0 --rollouts 9",
    ],
)
def test_every_command_speaks_korean(command):
    quick_run("out", rounds=1)
    assert HANGUL.search(cli(*command.split(), "--lang", "ko").stdout)
