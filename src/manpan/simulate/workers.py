"""Running tasks on joblib's threads or processes, or on a cluster, while the main thread stays free for Ctrl-C."""

import contextlib
import contextvars
import gc
import multiprocessing.connection
import multiprocessing.util
import os
import queue
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from functools import partial
from itertools import chain, islice
from types import TracebackType
from typing import Self, TypeVar

import joblib
import numpy as np
from joblib.externals.loky import get_reusable_executor

from manpan.base.errors import InputError, WorkerDied
from manpan.base.text import Text
from manpan.players.connection import close_idle_programs
from manpan.players.processes import end, follow, wind_up
from manpan.simulate.cluster import Cluster
from manpan.simulate.halt import Halt

T = TypeVar("T")

# joblib hands out tasks however slowly their results are consumed. Submitting them in waves bounds the memory.
_WAVE_PER_WORKER = 32
_POLL_SECONDS, _IDLE_SECONDS = 0.1, 300
_LARGE_BLOCK = 30 * 2**20
"""Once glibc has freed a block of this size, it reuses the columns' memory instead of asking the system each time."""


class _End:
    pass


def _start_process(parent: int) -> None:
    gc.set_threshold(100_000)  # As in the command: the imports that follow make many objects and little garbage.
    follow(parent)
    signal.signal(signal.SIGTERM, lambda *_: end())
    os.dup2(2, 1)  # A strategy's prints must stay out of --json.
    sys.stdout = sys.stderr
    multiprocessing.set_start_method(None, force=True)  # A strategy's own pool must not use joblib's method.
    # An exiting process waits for its children, and the children of an executor that a strategy left open never end.
    multiprocessing.util.Finalize(None, wind_up, exitpriority=0)


def _in_process(function: Callable[..., T], *task: object) -> T:
    # Ignore Ctrl-C afresh for each task. Importing Polars installs a handler, and the processes that a strategy spawns
    # inherit an ignored signal but not a handler.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return function(*task)


def _processes() -> list[multiprocessing.process.BaseProcess]:
    return [each for each in multiprocessing.active_children() if each.name.startswith("LokyProcess")]


def _dismiss_processes() -> None:
    get_reusable_executor(reuse=True).shutdown()


@contextlib.contextmanager
def _allowed_children() -> Iterator[None]:
    """Let this process start children, even if it is a daemon of `multiprocessing.Pool`.

    Python forbids that so that the children cannot outlive the daemon, but our workers end when their parent does.
    """
    process = multiprocessing.current_process()
    was, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was


class Workers:
    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs and scheduler:
            raise InputError(
                Text(
                    "With --scheduler, the cluster's workers decide how much runs at once. Leave --jobs out.",
                    "--scheduler 옵션을 쓰면 동시에 얼마나 실행할지는 클러스터의 워커가 정합니다. --jobs 옵션을 "
                    "빼세요.",
                )
            )
        self._cluster = Cluster(scheduler) if scheduler else None
        self.local_jobs: int = jobs or joblib.cpu_count()  # joblib honours CPU affinity and container quotas.
        self.halt = Halt()
        np.empty(_LARGE_BLOCK, np.uint8)
        self._processes = False
        self.keep_programs = False
        """Whether the workers may hold running `exec:` programs, which must be ended when the job ends."""

    @property
    def jobs(self) -> int:
        return self._cluster.threads if self._cluster else self.local_jobs

    @property
    def spare(self) -> int:
        """How many processes may help this one to compile or to draw."""
        return self.local_jobs - 1

    @property
    def is_local(self) -> bool:
        return self._cluster is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.halt.set()
        if error and self._processes:
            workers = _processes()
            # SIGTERM comes first, so that the workers can end their own children.
            for number in (signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)):
                for process in workers:
                    with contextlib.suppress(OSError):
                        if process.pid and not multiprocessing.connection.wait([process.sentinel], 0):
                            os.kill(process.pid, number)
                            multiprocessing.connection.wait([process.sentinel], _POLL_SECONDS)
        elif self._processes and (self.keep_programs or multiprocessing.parent_process()):
            _dismiss_processes()  # A process in someone else's pool would wait for our idle workers when it exits.
        if self._cluster:
            self._cluster.close(close_idle_programs if self.keep_programs else None)

    def call(self, function: Callable[[], object]) -> None:
        """Run one function on a background thread of this process, so that Ctrl-C need not wait for it."""
        list(self.in_background(lambda: [function()]))

    def map(
        self, function: Callable[..., T], tasks: Iterable[tuple[object, ...]], isolated: bool = False
    ) -> Iterator[T]:
        """Call `function` with the arguments of each task, and yield the results in any order.

        Tasks that run Python code must be `isolated`, which gives them processes instead of threads.
        """
        if cluster := self._cluster:
            yield from self.in_background(lambda: cluster.map(function, tasks))
            return
        self._processes |= isolated
        try:
            yield from self.in_background(lambda: self._waves(function, iter(tasks), isolated))
        except BrokenExecutor:
            raise WorkerDied from None

    def _waves(self, function: Callable[..., T], tasks: Iterator[tuple[object, ...]], isolated: bool) -> Iterator[T]:
        first_two = list(islice(tasks, 0 if isolated else 2))
        if len(first_two) == 1:  # A lone task skips joblib, whose polling for results often takes longer than the task.
            yield function(*first_two[0])
            return
        tasks = chain(first_two, tasks)
        jobs, wave = self.jobs, _WAVE_PER_WORKER * self.jobs
        config: dict[str, object] = {"backend": "threading"}
        if isolated:
            config = {
                "backend": "loky",
                "nesting_level": 0,  # Otherwise joblib would start no processes from inside one of its own tasks.
                "initializer": _start_process,
                "initargs": (os.getpid(),),
                "idle_worker_timeout": _IDLE_SECONDS,
            }
            function = partial(_in_process, function)
            if jobs == 1:  # joblib would run a single job in this very process.
                jobs, wave = 2, 1
            if len(_processes()) < jobs:
                # loky would replace the workers that left when idle, but it would then miss the death of a new worker
                # and wait for ever.
                _dismiss_processes()
        # joblib warns about the tasks that a stop cancels.
        warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
        with (
            _allowed_children() if isolated else contextlib.nullcontext(),
            joblib.parallel_config(**config),
            joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None) as parallel,
        ):
            for first in tasks:
                yield from parallel(joblib.delayed(function)(*task) for task in chain([first], islice(tasks, wave - 1)))

    def in_background(self, produce: Callable[[], Iterable[T]]) -> Iterator[T]:
        """Yield the items in order, while a thread of this process works out the next ones."""
        results: queue.Queue[T | BaseException | _End] = queue.Queue(maxsize=2)

        def hand_over(item: T | BaseException | _End) -> bool:
            while not self.halt.is_set:
                with contextlib.suppress(queue.Full):
                    results.put(item, timeout=_POLL_SECONDS)
                    return True
            return False

        def pump() -> None:
            try:
                if all(map(hand_over, produce())):
                    hand_over(_End())
            except BaseException as error:
                hand_over(error)

        threading.Thread(target=contextvars.copy_context().run, args=(pump,), daemon=True).start()
        while True:
            try:
                item = results.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(item, _End):
                return
            if isinstance(item, BaseException):
                raise item
            yield item
