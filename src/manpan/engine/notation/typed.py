"""What the games share in reading a position that a user types in."""

import shlex
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Annotated, Any, NamedTuple

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text, Words
from manpan.base.values import folded, spelled, spelled_list, split_list, switch, whole
from manpan.engine.core.state import CommonView
from manpan.engine.notation.pack import Pack
from manpan.engine.settings.stakes import MOST_WON

A_SEAT, _AN_OPPONENT = Text("seat", "자리"), Text("opponent", "상대")
Count = int | None
Counts = int | str | Sequence[int] | None
Switch = str | bool | None
Balances = Annotated[
    Counts,
    Text(
        "Each seat's money now, in turn from you, as in 5000,120000 (the bankroll).",
        "자리마다 지금 가진 돈. 나부터 차례대로 5000,120000처럼 적습니다 (처음 밑천).",
    ),
]


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def items_of(typed: object) -> Sequence[object]:
    """The items of a flag's value, which may be text such as "1,2", a list, or a single number."""
    if isinstance(typed, str):
        return typed.replace(",", " ").split()
    return typed if isinstance(typed, Sequence) else [typed]


def one_of(name: str, typed: object, choices: Sequence[str]) -> str:
    if (word := folded(str(typed))) not in choices:
        raise unknown(Text("value for {flag}:", "{flag} 값").filled(flag=flag(name)), typed, choices)
    return word


def seats_from(view: CommonView) -> list[int]:
    """Every seat in turn order, starting with the seat that is asked."""
    return [int((view.seat + step) % view.seats) for step in range(view.seats)]


def misfit(name: str, why: Text, **values: object) -> InputError:
    return InputError(
        Text(
            "{flag} does not fit this position. {why} Check it against the other flags.",
            "{flag} 값이 이 상황과 맞지 않습니다. {why} 다른 옵션과 함께 확인하세요.",
        ),
        flag=flag(name),
        why=why.filled(**values),
    )


def check_apart(pack: Pack, places: Mapping[Words, int]) -> None:
    for (one, cards), (other, more) in combinations(places.items(), 2):
        if twice := cards & more:
            raise InputError(
                Text(
                    "{cards} is in both {one} and {other}, but a pack has each card once.",
                    "{cards} 패가 {one}에도 {other}에도 있지만, 같은 패는 한 장뿐입니다.",
                ),
                cards=pack.listed(twice),
                one=one,
                other=other,
            )


class Assumed(NamedTuple):
    """What was assumed to complete a typed position, and a warning if cards are missing from it."""

    defaults: list[str]
    warning: str | None


class Facts:
    """The flags that a user typed to describe a position.

    Reading a flag that was not typed gives a default, which is remembered so that the user can be told what was
    assumed.
    """

    def __init__(self, typed: Mapping[str, Any]) -> None:
        self._typed, self._taken = dict(typed), list[str]()

    def __getitem__(self, name: str) -> Any:
        """A flag's value as it was typed, or None if it was not given."""
        return self._typed[name]

    def aside(self) -> "Facts":
        """A scratch copy, for trying a default without recording it."""
        return Facts(self._typed)

    def take(self, name: str, *values: object) -> None:
        """Record a default that was assumed. With several values, the flag is repeated for each."""
        self._taken += [f"{flag(name)} {shlex.quote(spelled(value))}" for value in values]

    def number(self, name: str, default: int, low: int, high: int) -> int:
        if self[name] is not None:
            return whole(self[name], flag(name), low, high)
        if low < high:
            self.take(name, default)
        return default

    def numbers(self, name: str, default: list[int], low: int, high: int, each: Text = _AN_OPPONENT) -> list[int]:
        if (typed := self[name]) is None:
            if default and low < high:
                self.take(name, spelled_list(default))
            return default
        listed = items_of(" ".join(split_list(typed, flag(name), high)) if isinstance(typed, str) else typed)
        if len(listed) != len(default):
            wanted = (
                Text("{n} numbers, one for each {each}", "{each}마다 하나씩 숫자 {n}개").filled(
                    n=len(default), each=each
                )
                if len(default) != 1
                else Text("one number", "숫자 하나")
            )
            raise InputError(
                Text("{flag} takes {wanted}, not {typed}.", "{flag} 옵션에는 {wanted}가 필요합니다. 받은 값: {typed}."),
                flag=flag(name),
                wanted=wanted,
                typed=quoted(typed),
            )
        return [whole(number, flag(name), low, high) for number in listed]

    def by_seat(self, name: str, usual: list[int], high: int) -> list[int]:
        """A count for each seat: yours from the flag `name`, then the opponents' from `opponent_NAME`."""
        return [self.number(name, usual[0], 0, high), *self.numbers(f"opponent_{name}", usual[1:], 0, high)]

    def stated(self, name: str, seats: int, high: int) -> dict[int, int]:
        """The counts of `by_seat` that the user typed, by seat. Other defaults can then depend on them."""
        counts = self.aside().by_seat(name, [-1] * seats, high)
        return {seat: count for seat, count in enumerate(counts) if count >= 0}

    def word(self, name: str, default: str, choices: Sequence[str]) -> str:
        if self[name] is not None:
            return one_of(name, self[name], choices)
        if len(choices) > 1:
            self.take(name, default)
        return default

    def switch(self, name: str, default: bool) -> bool:
        if self[name] is not None:
            return switch(self[name], flag(name))
        self.take(name, "yes" if default else "no")
        return default

    def state_balances(self, view: CommonView) -> None:
        seats, rules = seats_from(view), view.rules
        most = len(seats) * MOST_WON * (1 + int(rules.refills))
        balances = self.numbers("balances", [int(rules.bankroll)] * len(seats), 0, most, A_SEAT)
        for seat, balance in zip(seats, balances, strict=True):
            view.balance[seat] = view.opening_balance[seat] = balance

    def assumed(self, unnamed: int, *more: Text) -> Assumed:
        """All that was assumed. `unnamed` is how many more cards must be on the table than the user typed."""
        lacking = Text(
            "This position is incomplete: {n} more cards must be on the table by now. They count as unseen, which "
            "skews the advice.",
            "입력이 완전하지 않습니다. 지금쯤이면 {n}장이 더 나와 있어야 합니다. 이 패들은 안 보이는 패로 치므로 "
            "조언이 부정확합니다.",
        )
        flags = [" ".join(self._taken)] if self._taken else []
        return Assumed([*flags, *map(str, more)], lacking(n=unnamed) if unnamed else None)
