"""What every job that plays does first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from manpan.base.progress import notice, showing
from manpan.base.text import Text, speaking
from manpan.batch.plan import Plan
from manpan.batch.request import Request


@contextmanager
def job_context(request: Request) -> Iterator[None]:
    with speaking(request.lang), showing(request.progress):
        yield


def announce_seed(plan: Plan, folder: Path) -> None:
    notice(Text("Seed {seed}. Writing to {folder}", "시드 {seed}. 저장 위치: {folder}")(seed=plan.seed, folder=folder))
