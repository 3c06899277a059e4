"""What the games share in reading a position that a user types in."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from manpan.base.errors import InputError, unknown
from manpan.base.text import Text
from manpan.base.values import folded, spelled, whole
from manpan.engine.pack import Pack


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check_apart(pack: Pack, places: Mapping[str, int]) -> None:
    for (one, cards), (other, more) in combinations(places.items(), 2):
        if twice := cards & more:
            raise InputError(f"{pack.listed(twice)} is in both {one} and {other}, but a pack has each card once.")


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

    def word(self, name: str, typed: object, default: str, choices: Iterable[str]) -> str:
        if typed is None:
            self.take(name, default)
        if (word := default if typed is None else folded(str(typed))) not in choices:
            raise unknown(f"value for {flag(name)}:", typed, choices)
        return word

    def lines(self) -> list[str]:
        rest = Text(
            "You are seat 0, in a match of one round, and every seat has its opening bankroll.",
            "나는 0번 자리이고, 한 판짜리 매치이며, 모두 처음 밑천을 가지고 있습니다.",
        )
        return [*([" ".join(self._taken)] if self._taken else []), str(rest)]
