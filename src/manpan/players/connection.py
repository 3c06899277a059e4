"""A running `exec:` program: its pipes, its time limit and its shutdown.

A worker keeps a program running while it is idle, and uses it again for the next shard.
"""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Hashable, Sequence
from math import inf

import psutil

from manpan.base import limits
from manpan.base.foreign import reason_of
from manpan.base.text import Text

_TAIL_BYTES, _TAIL_LINES, _ECHOED_BYTES = 4096, 10, 2**16
_POLL_SECONDS, _EXIT_SECONDS, _IDLE_SECONDS = 0.05, 2.0, 60.0

_LOCK = threading.RLock()
_running: set["Connection"] = set()
_idle: list["Connection"] = []


class Broken(Exception):
    """A program misbehaved. The message says how, as in "exited with code 3"."""


class Connection:
    def __init__(self, key: Hashable, words: Sequence[str], folder: str) -> None:
        try:
            pipe = subprocess.PIPE
            # A session of its own lets us kill the program with its children, and keeps Ctrl-C from reaching it.
            self._process = subprocess.Popen(words, 0, None, pipe, pipe, pipe, cwd=folder, start_new_session=True)
        except OSError as error:
            raise Broken(
                Text("could not be started: {reason}", "시작되지 못했습니다: {reason}").filled(reason=reason_of(error))
            ) from None
        _running.add(self)
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output, self._errors = self._process.stdin, self._process.stdout, self._process.stderr
        self._key, self._watched, self._tail = key, psutil.Process(self._process.pid), b""
        self._deadline, self._stalled, self._closed = inf, False, threading.Event()
        self._counted: float | None = None
        self._reader = threading.Thread(target=self._read_errors, daemon=True)
        self._reader.start()
        threading.Thread(target=self._watch, daemon=True).start()

    @classmethod
    def to(cls, key: Hashable, words: Sequence[str], folder: str) -> "Connection":
        """Take over an idle connection that has this key, or start the program if there is none."""
        with _LOCK:
            for connection in _idle:
                if connection._key == key:
                    _idle.remove(connection)
                    connection._deadline = inf
                    return connection
            return cls(key, words, folder)

    # Talking. Blocking reads and writes are the cheapest, so a watcher thread kills a program that is late.

    def send(self, data: bytes, seconds: float, answered: bool) -> bytes:
        self._deadline, line = time.monotonic() + seconds, b""
        try:
            while data:
                data = data[self._input.write(data) :]
            while answered and not (line.endswith(b"\n") and line.strip()):
                if not (more := self._output.read(limits.ANSWER_BYTES)):
                    raise BrokenPipeError
                if len(line := line + more) > limits.ANSWER_BYTES:
                    raise Broken(
                        Text(
                            "flooded its output, past the limit of {most:,} bytes for an answer",
                            "답 하나의 한도인 {most:,}바이트를 넘겨 출력했습니다",
                        ).filled(most=limits.ANSWER_BYTES)
                    )
        except OSError:
            raise Broken(self._why_silent(seconds)) from None
        self._deadline = inf
        if self._counted is None:  # Leave out the CPU time of starting up, which says nothing about the speed of play.
            self._counted = self._cpu_seconds()
        return line

    def _why_silent(self, seconds: float) -> Text:
        if self._stalled:
            return Text(
                "timed out, with no answer within {seconds:g} s. It must end each answer with a newline and flush its "
                "output. If it needs longer, raise --move-seconds",
                "{seconds:g}초 안에 답하지 않았습니다. 답마다 줄바꿈으로 끝내고 출력을 flush해야 합니다. 시간이 더 "
                "필요하면 --move-seconds 값을 올리세요",
            ).filled(seconds=seconds)
        try:
            code = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return Text("closed its standard input or output", "표준 입력이나 표준 출력을 닫았습니다")
        return (
            Text("exited with code {code}", "끝나 버렸습니다(종료 코드 {code})").filled(code=code)
            if code >= 0
            else Text("was killed by signal {number}", "{number}번 시그널로 강제 종료되었습니다").filled(number=-code)
        )

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if time.monotonic() > self._deadline:
                with _LOCK:
                    if idle := self in _idle:
                        _idle.remove(self)
                    elif time.monotonic() <= self._deadline:  # The idle connection has just been put back to use.
                        continue
                self._stalled = not idle
                return self.close() if idle else self.kill()
            if self._deadline < inf and self._process.poll() is not None:
                return self.kill()  # The program has exited, but a child of it may still hold its output open.

    def _read_errors(self) -> None:
        echoed = 0
        with self._errors:
            while more := self._errors.read(_ECHOED_BYTES):
                self._tail = (self._tail + more)[-_TAIL_BYTES:]
                if echoed < _ECHOED_BYTES:
                    with contextlib.suppress(OSError, ValueError):
                        print(
                            more[: _ECHOED_BYTES - echoed].decode(errors="replace"), end="", file=sys.stderr, flush=True
                        )
                echoed += len(more)

    def last_errors(self) -> list[str]:
        """End the program, and return the last lines of its standard error."""
        self.close(0)
        return self._tail.decode(errors="replace").splitlines()[-_TAIL_LINES:]

    # Ending

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._watched, *self._watched.children(recursive=True)]
        except psutil.Error:
            return []

    def _cpu_seconds(self) -> float:
        seconds = 0.0
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def rest(self) -> float:
        """Leave the program idle until the next shard. Return the CPU time that it used during this shard."""
        before, self._counted = self._counted or 0.0, self._cpu_seconds()
        with _LOCK:
            self._deadline = time.monotonic() + _IDLE_SECONDS  # Close it anyway if nobody says that the job is over.
            _idle.append(self)
        return max(self._counted - before, 0.0)

    def kill(self) -> None:
        family = self._family()
        with contextlib.suppress(OSError, AttributeError):  # Windows has no process groups.
            os.killpg(self._process.pid, signal.SIGKILL)
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self, seconds: float = _EXIT_SECONDS) -> None:
        """Close the program's input, wait up to `seconds` for it to exit, and then kill whatever is left."""
        if self._closed.is_set():
            return
        self._closed.set()
        self._input.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self.kill()
        self._process.wait()
        self._output.close()
        self._reader.join(_EXIT_SECONDS)
        _running.discard(self)


def close_idle_programs() -> None:
    with _LOCK:
        idle, _idle[:] = _idle.copy(), []
    for connection in idle:
        connection.close()


def kill_programs() -> None:
    for connection in _running.copy():
        connection.kill()


atexit.register(kill_programs)
atexit.register(close_idle_programs)  # The handler that is registered last runs first.
if hasattr(os, "register_at_fork"):  # A process that a strategy forks must not close its parent's programs.
    os.register_at_fork(after_in_child=_running.clear)
    os.register_at_fork(after_in_child=_idle.clear)
