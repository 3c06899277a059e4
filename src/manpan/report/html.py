"""Filling in the HTML and Markdown templates. A page is a single file that loads nothing from the network."""

import base64
import marshal
import re
from collections.abc import Mapping
from functools import partial
from itertools import groupby
from typing import Any

import jinja2

from manpan.base.text import Text, language
from manpan.base.version import source_hash
from manpan.kernel.cache import kept
from manpan.report import cards
from manpan.report.document import Cards, Command, Picture, Table, Tile
from manpan.report.font import FAMILY, web_font
from manpan.report.numbers import Amount, compact

_FONT = "<!--font-->"
"""The placeholder for the embedded font. Users' text is escaped, so it can never contain this string."""
_LABELS = {
    "findings": Text("Findings", "핵심 결과"),
    "contents": Text("Contents", "차례"),
    "glossary": Text("Glossary", "용어 풀이"),
    "methods": Text("How to read the figures", "수치 읽는 법"),
    "table": Text("Table", "표"),
    "step_through": Text("Step through this round", "이 판을 한 수씩 보기"),
    "reading": Text(
        "Ranges beside figures, and whiskers in charts, are 95% intervals; a narrow one can hide behind its mark. "
        "They treat each match as one independent unit.",
        "수치 옆의 범위와 그림의 오차 막대는 95% 구간이며, 매치 하나를 독립된 표본 하나로 보고 구했습니다. "
        "구간이 좁으면 표시에 가려집니다.",
    ),
}


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def markdown_text(value: object) -> str:
    text = " ".join(str(value).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= )", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def _markdown_code(text: str, fence: int = 1) -> str:
    ticks = "`" * max(fence, *(len(run) + 1 for run in re.findall("`*", text)))
    return (
        f"{ticks}\n{text}\n{ticks}"
        if fence > 1
        else f"{ticks} {' '.join(text.splitlines()).replace('|', chr(92) + '|')} {ticks}"
    )


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _number_columns(table: Table) -> set[int]:
    """Find the columns that hold any number. They are right-aligned, including their cells that hold words."""
    return {
        place for row in table.rows for place, cell in enumerate(row) if isinstance(cell, Amount) or _is_number(cell)
    }


class _Environment(jinja2.Environment):
    def compile(self, *given: Any, **options: Any) -> Any:
        """Keep compiled templates between runs. Jinja's own cache would raise if its files were damaged or stuck."""
        make = partial(super().compile, *given, **options)
        recipe = given, options, source_hash("report"), jinja2.__version__
        return marshal.loads(kept(recipe, lambda: marshal.dumps(make())))


_TEMPLATES = _Environment(
    loader=jinja2.PackageLoader("manpan.report"),
    autoescape=jinja2.select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "text": markdown_text,
    "code": _markdown_code,
    "count": lambda number: f"{number:,}" if isinstance(number, int) else f"{number:,.10g}",
    "large": lambda number: compact(number, 3) if abs(number) >= 1e7 else f"{number:,}",
    "runs": lambda parts: [list(run) for _, run in groupby(parts, type)],
    "number_columns": _number_columns,
    "with_cards": cards.with_cards,
}
_TEMPLATES.tests |= {"numeric": _is_number} | {
    kind.__name__.lower(): lambda value, kind=kind: isinstance(value, kind)
    for kind in (Table, Picture, Command, Amount, Tile, Cards)
}
_TEMPLATES.globals |= {"family": FAMILY, "labels": _LABELS, "symbols": cards.symbols, "cards_in": cards.cards_in}


def filled(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(lang=language(), **values)


def with_font(pages: Mapping[str, str]) -> dict[str, bytes]:
    """Embed a font in each page, and encode the pages.

    All the pages share one font with the Hangul of them all, because making a font takes longer than making a page.
    """
    font = data_url("font/woff", web_font("".join(set().union(*pages.values()))))
    return {name: page.replace(_FONT, font, 1).encode(errors="replace") for name, page in pages.items()}
