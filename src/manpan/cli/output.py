"""Printing. Users' text is never read as markup, and cannot steer the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from manpan.base.text import Text, speaking

if TYPE_CHECKING:
    from manpan.report.result import Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPE_WIDTH = 200


def harmless(text: object) -> str:
    return _CONTROL.sub("?", str(text))


def print_lines(lines: Iterable[object]) -> None:
    for line in lines:
        print(harmless(line))


def print_json(value: object) -> None:
    """One line of ASCII, which any console and any reader can take."""
    print(json.dumps(value, allow_nan=False))


def print_table(title: object, head: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    from rich import box, text
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in head:
        table.add_column(text.Text(harmless(name)), overflow="fold")
    for row in rows:
        table.add_row(*(text.Text(harmless(f"{cell:,}" if type(cell) is int else cell)) for cell in row))
    print_lines(["", title])
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def print_result(result: "Result", as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
        return
    with speaking(result._lang):
        for table in result._tables:
            print_table(table.title, table.head, table.rows)
        print_lines(["", *(f"- {finding}" for finding in result.findings)])
        if result.folder:
            print_lines(["", Text("Folder: {path}", "폴더: {path}")(path=result.folder)])
        if result.report:
            print_lines([Text("Report: {path}", "보고서: {path}")(path=result.report)])
