"""Stopping compiled code, which cannot see Ctrl-C."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from manpan.engine.core.control import Control


class Halted(Exception):
    pass


class Halt:
    """A signal that stops every round loop of this process at its next question."""

    def __init__(self) -> None:
        self._controls: dict[int, Control] = {}
        self._lock = threading.Lock()
        self.is_set = False

    def __reduce__(self) -> tuple[object, ...]:
        return Halt, ()  # Another process gets a fresh Halt, since it is stopped by being killed.

    @contextmanager
    def watching(self, control: Control) -> Iterator[None]:
        with self._lock:
            self._controls[id(control)], control.halted = control, self.is_set
        try:
            yield
        finally:
            with self._lock:
                del self._controls[id(control)]
        if control.halted:
            raise Halted

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            for control in self._controls.values():
                control.halted = True
