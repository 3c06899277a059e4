"""What the games share in reading a position that a user types in."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text, Words
from manpan.base.values import folded, spelled, whole
from manpan.engine.pack import Pack


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def items_of(typed: object) -> Sequence[object]:
    """From text such as "1,2", from a list, or from one number."""
    if isinstance(typed, str):
        return typed.replace(",", " ").split()
    return typed if isinstance(typed, Sequence) else [typed]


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
    defaults: list[str]
    warning: str | None


class Defaults:
    """Reads what was typed, and remembers what was not."""

    def __init__(self) -> None:
        self._taken: list[str] = []

    def take(self, name: str, value: object) -> None:
        self._taken.append(f"{flag(name)} {spelled(value)}")

    def number(self, name: str, typed: object, default: int, low: int, high: int) -> int:
        if typed is None:
            self.take(name, default)
        return default if typed is None else whole(typed, flag(name), low, high)

    def numbers(self, name: str, typed: object, default: list[int], low: int, high: int) -> list[int]:
        """One for each opponent."""
        if typed is None:
            self.take(name, ",".join(map(str, default)))
            return default
        listed = items_of(typed)
        if len(listed) != len(default):
            wanted = (
                Text("{n} numbers, one for each opponent", "상대마다 하나씩 숫자 {n}개").filled(n=len(default))
                if len(default) > 1
                else Text("one number", "숫자 하나")
            )
            raise InputError(
                Text("{flag} takes {wanted}, not {typed}.", "{flag} 옵션에는 {wanted}가 필요합니다. 받은 값: {typed}."),
                flag=flag(name),
                wanted=wanted,
                typed=quoted(typed),
            )
        return [whole(each, flag(name), low, high) for each in listed]

    def word(self, name: str, typed: object, default: str, choices: Iterable[str]) -> str:
        if typed is None:
            self.take(name, default)
        if (word := default if typed is None else folded(str(typed))) not in choices:
            raise unknown(Text("value for {flag}:", "{flag} 값").filled(flag=flag(name)), typed, choices)
        return word

    def assumed(self, unnamed: int, *more: Text) -> Assumed:
        """`unnamed` cards must be on the table, and were not typed."""
        rest = Text(
            "You are seat 0, in a match of one round, and every seat has its opening bankroll.",
            "나는 0번 자리이고, 한 판짜리 매치이며, 모두 처음 밑천을 가지고 있습니다.",
        )
        lacking = Text(
            "This position is incomplete: {n} more cards must be on the table by now. They count as unseen, which "
            "skews the advice.",
            "입력이 완전하지 않습니다. 지금쯤이면 {n}장이 더 나와 있어야 합니다. 이 패들은 안 보이는 패로 치므로 "
            "조언이 부정확합니다.",
        )
        flags = [" ".join(self._taken)] if self._taken else []
        return Assumed([*flags, *map(str, (rest, *more))], lacking(n=unnamed) if unnamed else None)
