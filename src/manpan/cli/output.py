"""Printing results. Text from users is never read as markup, and cannot send control codes to the terminal."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, TextIO

from manpan.base.errors import ManpanError
from manpan.base.foreign import reason_of
from manpan.base.language import speaking
from manpan.base.text import Text

if TYPE_CHECKING:
    from manpan.report.result import Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPE_WIDTH = 200
_results: ContextVar[TextIO] = ContextVar("results")


@contextlib.contextmanager
def reserved() -> Iterator[None]:
    """Reserve standard output for results. Whatever users' code prints, in Python or in C, goes to standard error."""
    with contextlib.ExitStack() as stack:
        results: TextIO = sys.stdout
        if results is sys.__stdout__:
            results = stack.enter_context(os.fdopen(os.dup(1), "w", encoding=results.encoding, errors="replace"))
            os.dup2(2, 1)  # This is never undone, since C's buffers and users' exit handlers print even later.
        _results.set(results)
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield


def harmless(text: object) -> str:
    """Replace the control characters that could steer a terminal."""
    return _CONTROL.sub("?", str(text))


def _write(text: str) -> None:
    results = _results.get()
    try:
        results.write(text)
        results.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), results.fileno())  # Otherwise closing would retry the write.
        if isinstance(error, BrokenPipeError):  # The reader has left, as `| head` does, so no message is needed.
            raise SystemExit(1) from None
        raise ManpanError(
            Text(
                "Cannot write to standard output: {reason}. Send it elsewhere.",
                "표준 출력에 쓸 수 없습니다: {reason}. 다른 곳으로 보내세요.",
            ),
            reason=reason_of(error),
        ) from None


def print_lines(lines: Iterable[object]) -> None:
    for line in lines:
        _write(harmless(line) + "\n")


def print_json(value: object) -> None:
    """Print a value as one line of ASCII, which any console and any JSON reader can take."""
    print_lines([json.dumps(value, allow_nan=False)])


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
    console = Console(file=_results.get(), width=None if _results.get().isatty() else _PIPE_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    _write(drawn.get())


def print_result(result: "Result", as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
        return
    with speaking(result._lang):
        for table in (each.shown() for each in result._tables):
            print_table(table.title, table.head, table.rows)
        print_lines(["", *(f"- {finding}" for finding in result.findings)])
        if result.folder:
            print_lines(["", Text("Folder: {path}", "폴더: {path}")(path=result.folder)])
        for page in filter(None, (result.report, *result._more_pages)):
            print_lines([Text("Report: {path}", "보고서: {path}")(path=page)])
