"""Two ways to spare CPython needless work, while it imports and while it compiles."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def importing() -> Iterator[None]:
    """Keep the garbage collector from scanning what the block makes, since modules last as long as the process."""
    if not gc.isenabled() or gc.get_freeze_count():  # The program has made its own arrangements.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # Together, these move every object to the oldest generation without looking at it.
        gc.enable()


def with_room(function: Callable[..., T], *arguments: object) -> T:
    """Call `function` from a frame that claims to be huge, which leaves as much room again for the frames below it.

    CPython keeps frames in chunks of 16 KB. It asks the system for a chunk, and hands it back, at every call that
    crosses the end of one. That takes a tenth of the time of compiling.
    """
    return function(*arguments)


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**16)
