"""Where the engine's rows go. A sink is made on the worker, for one shard, and its result is sent back."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

R = TypeVar("R", covariant=True)
Q = TypeVar("Q", covariant=True)


class Sink(Protocol[R]):
    def take(self, arm: int, table: str, columns: Mapping[str, Values]) -> None:
        """Rows of one table, in order. The buffers are filled again once this returns."""

    def result(self) -> R: ...


MakeSink = Callable[[Sequence[Plan], range], Sink[R]]
"""From the arms and their matches. It must pickle."""


class Discard:
    def __init__(self, arms: Sequence[Plan], matches: range) -> None:
        pass

    def take(self, arm: int, table: str, columns: Mapping[str, Values]) -> None:
        pass

    def result(self) -> None:
        pass


class _Both(Generic[R, Q]):
    def __init__(self, one: MakeSink[R], other: MakeSink[Q], arms: Sequence[Plan], matches: range) -> None:
        self._one, self._other = one(arms, matches), other(arms, matches)

    def take(self, arm: int, table: str, columns: Mapping[str, Values]) -> None:
        self._one.take(arm, table, columns)
        self._other.take(arm, table, columns)

    def result(self) -> tuple[R, Q]:
        return self._one.result(), self._other.result()


def both(one: MakeSink[R], other: MakeSink[Q]) -> MakeSink[tuple[R, Q]]:
    return partial(_Both, one, other)
