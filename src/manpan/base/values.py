"""Names, numbers and KEY=VALUE lists, as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import TypeVar

from manpan.base.errors import InputError, quoted

V = TypeVar("V")

_NUMBER = re.compile(r"[+-]?((\d{1,3}(,\d{3})+|\d+(_\d+)*)(\.\d*)?|\.\d+)(e[+-]?\d{1,4})?", re.ASCII)
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def folded(name: str) -> str:
    """A name without the differences that carry no meaning: case, padding, width and - for _."""
    return unicodedata.normalize("NFKC", name).strip().lower().replace("-", "_")


def fold_keys(pairs: Mapping[str, V] | Iterable[tuple[str, V]]) -> dict[str, V]:
    table: dict[str, V] = {}
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        name = folded(str(key))
        if name in table:
            raise InputError(f"{quoted(name)} is given twice. Keep one.")
        table[name] = value
    return table


def decimal(value: object) -> Decimal | None:
    """The finite number that `value` is or spells, if any."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return Decimal(int(value))
    text = unicodedata.normalize("NFKC", str(value)).strip().lower() if isinstance(value, str | Real) else ""
    return Decimal(text.replace(",", "")) if len(text) < 400 and _NUMBER.fullmatch(text) else None


def whole(value: object, name: str, low: int, high: int) -> int:
    found = decimal(value)
    if found is None or not low <= found <= high or found != int(found):
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return int(found)


def real(value: object, name: str, low: float, high: float) -> float:
    found = decimal(value)
    if found is None or not low <= float(found) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {quoted(value)}.")
    return float(found)


def switch(value: object, name: str) -> bool:
    word = folded(value) if isinstance(value, str) else str(value).lower() if value in (0, 1) else ""
    if word not in _SWITCHES:
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return _SWITCHES[word]


def assignment(text: str, example: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"{quoted(text)} is not of the form KEY=VALUE. Write it like {example}.")
    return key, value


def spelled(value: object) -> str:
    """A setting's value as it is typed on the command line."""
    return str(value).lower() if isinstance(value, bool) else str(value)
