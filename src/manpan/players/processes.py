"""Making sure that no process is left behind, whether it is a worker or a process that a strategy started."""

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
    """Close a worker's programs and end its children, when the worker exits normally."""
    close_idle_programs()
    end_children()


def end() -> None:
    try:
        end_children()
    finally:
        os._exit(1)


def follow(parent: int) -> None:
    """Make this process ignore Ctrl-C, which its parent handles, and exit when the parent does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        end()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A forked process inherits its parent's handler.
    threading.Thread(target=watch, daemon=True).start()
