"""Notices and the progress bar. Both go to standard error, and only inside `showing(True)`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from manpan.base.text import Text

_shown: ContextVar[bool] = ContextVar("shown", default=False)
_advance: ContextVar[Callable[[int], None] | None] = ContextVar("advance", default=None)


@contextmanager
def showing(shown: bool) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def is_shown() -> bool:
    return _shown.get()


def notice(message: object) -> None:
    if _shown.get():
        print(message, file=sys.stderr, flush=True)


@contextmanager
def without_bar() -> Iterator[None]:
    token = _advance.set(lambda _: None)
    try:
        yield
    finally:
        _advance.reset(token)


@contextmanager
def progress_bar(title: Text, total: int) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, and yield a function that advances it by a number of rounds.

    A bar that is opened inside another is not drawn. Its rounds count towards the outer bar.
    """
    if (outer := _advance.get()) or not _shown.get() or not total:
        yield outer or (lambda _: None)
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TextColumn("{task.fields[rate]}"))
    console = Console(stderr=True)
    with progress.Progress(
        str(title),
        *columns,
        progress.TimeRemainingColumn(),
        console=console,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        bar.add_task("", total=total, rate="")
        (task,) = bar.tasks

        def advance(rounds: int) -> None:
            rate = (task.completed + rounds) / max(task.elapsed or 0, 1e-3)
            bar.update(task.id, advance=rounds, rate=Text("{rate:,.0f} rounds/s", "초당 {rate:,.0f}판")(rate=rate))

        token = _advance.set(advance)
        try:
            yield advance
            bar.update(task.id, completed=total)  # A job may finish in fewer rounds than it allowed for.
        finally:
            _advance.reset(token)
