"""Room on the interpreter's stack, for work that makes many deeply nested calls."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_room(function: Callable[..., T], *arguments: object) -> T:
    """Call `function` from a frame that claims to be huge, which leaves as much room again for the frames below it.

    CPython keeps frames in chunks of 16 KB. It asks the system for a chunk, and hands it back, at every call that
    crosses the end of one. That takes a tenth of the time of compiling.
    """
    return function(*arguments)


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**16)
