"""Writing a document as one self-contained HTML file, with Markdown, PNGs, CSVs and JSON beside it."""

import base64
import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

import jinja2

from manpan.base.disk import json_bytes, write_together
from manpan.base.text import Text, language
from manpan.report.document import FIGURES, PAGE, Command, Document, Picture, Table
from manpan.report.font import FAMILY, web_font
from manpan.report.numbers import Amount
from manpan.report.pictures import png

_LABELS = {
    "findings": Text("Findings", "핵심 결과"),
    "terms_label": Text("Terms", "용어"),
    "table": Text("The figures", "수치 보기"),
    "reading": Text(
        "Ranges in brackets, and whiskers in charts, are 95% intervals; a narrow one can hide behind its dot. "
        "They treat each match as one independent unit.",
        "괄호 안의 범위와 그림의 오차 막대는 95% 구간이며, 매치 하나를 독립된 표본 하나로 보고 구했습니다. "
        "구간이 좁으면 점에 가려집니다.",
    ),
}
_ENDS = (Text("low", "하한"), Text("high", "상한"), Text("unit", "단위"), Text("matches", "매치 수"))


def write_report(target: Path, document: Document, figures: Mapping[str, object]) -> None:
    images = {part.name: png(part) for part in document.parts() if isinstance(part, Picture)}
    sources = {name: _data_url("image/png", image) for name, image in images.items()}
    letters = _rendered("report.html", document, images=dict.fromkeys(images, "")).decode()
    files = {
        **{f"{name}.png": image for name, image in images.items()},
        **{f"tables/{part.name}.csv": _csv(part) for part in document.parts() if isinstance(part, Table)},
        "report.md": _rendered("report.md", document),
        PAGE: _rendered("report.html", document, images=sources, font=_data_url("font/woff", web_font(letters))),
        FIGURES: json_bytes(figures),  # Last, since it vouches for the rest.
    }
    write_together(target, files)


def _data_url(kind: str, data: bytes) -> str:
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


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("manpan.report"),
    autoescape=jinja2.select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"text": markdown_text, "code": _markdown_code, "count": "{:,}".format}
_TEMPLATES.tests |= {
    kind.__name__.lower(): lambda value, kind=kind: isinstance(value, kind)
    for kind in (Table, Picture, Command, Amount)
}


def _rendered(template: str, document: Document, **more: object) -> bytes:
    values = {"document": document, "terms": document.new_terms(), "lang": language(), "family": FAMILY, **_LABELS}
    return _TEMPLATES.get_template(template).render(**values, **more).encode(errors="replace")


def _csv(table: Table) -> bytes:
    """UTF-8 with a byte order mark, without which Korean Excel reads it as CP949."""
    measured = [any(isinstance(row[place], Amount) for row in table.rows) for place in range(len(table.head))]
    text = io.StringIO()
    writer = csv.writer(text)
    head = (
        [name, *(f"{name} ({end})" for end in _ENDS if wide)] for name, wide in zip(table.head, measured, strict=True)
    )
    writer.writerow(_inert(name) for names in head for name in names)
    for row in table.rows:
        writer.writerow(field for cell, wide in zip(row, measured, strict=True) for field in _fields(cell, wide))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _fields(cell: object, wide: bool) -> list[object]:
    if isinstance(cell, Amount):
        return [*("" if number != number else f"{number:.10g}" for number in cell.scaled), cell.axis, cell.estimate.n]
    field = cell if isinstance(cell, int) else _inert(cell.text if isinstance(cell, Command) else cell)
    return [field, *("" for _ in _ENDS)] if wide else [field]


def _inert(words: object) -> str:
    """Text that a spreadsheet will not run as a formula."""
    text = str(words)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
