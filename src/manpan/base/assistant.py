"""A process that takes some of this one's work to another core, and that can fail without harm."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def assistant(module: str) -> Iterator["subprocess.Popen[bytes] | None"]:
    """Run one of manpan's modules as a program, until the block ends. Yield None if it cannot be started.

    The workers' pool is no use for this. Its processes load the engine, and keep their memory until the job ends.
    """
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],  # With -P, a file in the current folder cannot pass for a module.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(str(folder) for folder in sys.path if folder)},
        )
    except OSError:
        yield None
        return
    with process:
        try:
            yield process
        finally:
            process.kill()


def hand_over(process: "subprocess.Popen[bytes]", task: bytes) -> None:
    """Give an assistant its task, which is all of its standard input."""
    assert process.stdin
    with contextlib.suppress(OSError), process.stdin as pipe:
        pipe.write(task)
