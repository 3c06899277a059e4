"""Leaving no process behind, whether it is a worker or one that a strategy started."""

import multiprocessing
import os
import signal
import threading
import time

from manpan.players.connection import close_idle_programs, kill_programs


def end_children() -> None:
    kill_programs()
    for child in multiprocessing.active_children():
        child.terminate()


def wind_up() -> None:
    """At a worker's ordinary exit."""
    close_idle_programs()
    end_children()


def end() -> None:
    try:
        end_children()
    finally:
        os._exit(1)


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        end()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A forked process has its parent's handler.
    threading.Thread(target=watch, daemon=True).start()
