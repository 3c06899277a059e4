"""Sinks, which receive the engine's rows. A sink is created on the worker, for some matches of one plan."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, Protocol, TypeVar

from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

R = TypeVar("R", covariant=True)
Q = TypeVar("Q", covariant=True)


class Sink(Protocol[R]):
    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        """Receive the next rows of one table. The buffers are overwritten once this method returns."""

    def result(self) -> R: ...


MakeSink = Callable[[Plan, range], Sink[R]]


class Discard:
    def __init__(self, plan: Plan, matches: range) -> None:
        pass

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        pass

    def result(self) -> None:
        pass


class _Both(Generic[R, Q]):
    def __init__(self, one: MakeSink[R], other: MakeSink[Q], plan: Plan, matches: range) -> None:
        self._one, self._other = one(plan, matches), other(plan, matches)

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        self._one.take(table, columns)
        self._other.take(table, columns)

    def result(self) -> tuple[R, Q]:
        return self._one.result(), self._other.result()


def both(one: MakeSink[R], other: MakeSink[Q]) -> MakeSink[tuple[R, Q]]:
    return partial(_Both, one, other)
