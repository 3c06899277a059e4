"""Parsing names, numbers and KEY=VALUE lists in the forms in which people type them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import TypeVar

from manpan.base.errors import InputError, quoted
from manpan.base.text import Text, Words

V = TypeVar("V")

_NUMBER = re.compile(r"[+-]?((\d{1,3}(,\d{3})+|\d+(_\d+)*)(\.\d*)?|\.\d+)(e[+-]?\d{1,4})?", re.ASCII)
_MOST_CHARACTERS = 400
_IN_THOUSANDS = re.compile(r"\D*(?P<first>[1-9]\d{0,2}(,\d{3})+)(,[1-9]\d{0,2}(,\d{3})+)*(\.\d+)?\D*")

_ON = "true yes on 켬 켜기 켜짐 켜 있음 있다 예 네 사용 사용함 함 적용 허용 인정 가능 참 유"
_OFF = (
    "false no off none 끔 끄기 꺼짐 꺼 없음 없다 아니오 아니요 안함 사용안함 미사용 적용안함 미적용 허용안함 금지 "
    "인정안함 불인정 불가 거짓 무"
)
_SWITCHES = {"1": True, "0": False} | dict.fromkeys(_ON.split(), True) | dict.fromkeys(_OFF.split(), False)

PERCENT = ("%", "퍼센트", "프로")
_SIGNS = ("₩", "×", "x")
"""The units that may be written before the number as well as after it."""
_POWERS = (("조", 10**12), ("억", 10**8), ("만", 10**4), ("천", 1000), ("백", 100), ("십", 10))
_DIGITS = {digit: number for number, digit in enumerate("영일이삼사오육칠팔구")}
_ONES = ("한 하나", "두 둘", "세 셋 석", "네 넷 넉", "다섯", "여섯", "일곱", "여덟", "아홉")
_COUNTS = {"열": 10, "스무": 20, "스물": 20} | {
    ten + word: tens + ones
    for ten, tens in (("", 0), ("열", 10))
    for ones, words in enumerate(_ONES, 1)
    for word in words.split()
}


def folded(name: str) -> str:
    """Normalise a name: lower case, no surrounding spaces, no full-width forms, and _ in place of -."""
    return unicodedata.normalize("NFKC", name).strip().lower().replace("-", "_")


def fold_keys(pairs: Mapping[str, V] | Iterable[tuple[str, V]]) -> dict[str, V]:
    table: dict[str, V] = {}
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        name = folded(str(key))
        if name in table:
            raise InputError(
                Text("{name} is given twice. Keep one.", "{name} 항목이 두 번 나옵니다. 하나만 남기세요."),
                name=quoted(name),
            )
        table[name] = value
    return table


def decimal(value: object) -> Decimal | None:
    """The finite number that `value` is or spells, or None if there is no such number."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return Decimal(int(value))
    text = unicodedata.normalize("NFKC", str(value)).strip().lower() if isinstance(value, str | Real) else ""
    return Decimal(text.replace(",", "")) if len(text) < _MOST_CHARACTERS and _NUMBER.fullmatch(text) else None


def amount(value: object, units: Sequence[str] = ()) -> Decimal | None:
    """Parse a number as `decimal` does, but also accept Korean numerals and one of the `units`.

    Examples are 1억 5천만, 500원, 두 배 and 25%. A percentage is returned as a fraction.
    """
    if (number := decimal(value)) is not None or not isinstance(value, str) or len(value) >= _MOST_CHARACTERS:
        return number
    text = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(unicodedata.normalize("NFKC", value).lower().split()))
    for unit in units:
        bare = text.removeprefix(unit) if unit in _SIGNS and text.startswith(unit) else text.removesuffix(unit)
        if bare != text:
            number = _numeral(bare)
            return number / 100 if number is not None and unit in PERCENT else number
    return _numeral(text)


def _numeral(text: str) -> Decimal | None:
    return Decimal(_COUNTS[text]) if text in _COUNTS else _by_powers(text, _POWERS)


def _by_powers(text: str, powers: Sequence[tuple[str, int]]) -> Decimal | None:
    """Parse a Korean numeral by splitting it at its largest power of ten: 5천만 2천 is (5천) × 만 + (2천)."""
    if not powers:
        return decimal(_DIGITS.get(text, text))
    (word, power), *smaller = powers
    before, separator, after = text.partition(word)
    if not separator:
        return _by_powers(text, smaller)
    multiple, rest = _by_powers(before or "1", smaller), _by_powers(after or "0", smaller)
    return multiple * power + rest if multiple is not None and rest is not None and 0 <= rest < power else None


def _refusal(value: object, name: Words, wanted: Text, units: Sequence[str]) -> InputError:
    unit = (
        Text(" It may be written with {unit}, but no other unit.", " 붙일 수 있는 단위는 '{unit}'뿐입니다.").filled(
            unit=units[0]
        )
        if units
        else ""
    )
    return InputError(
        Text("{name} must be {wanted}, not {value}.{unit}", "{name} 값은 {wanted}여야 합니다. 받은 값: {value}.{unit}"),
        name=name,
        wanted=wanted,
        value=quoted(value),
        unit=unit,
    )


def whole(value: object, name: Words, low: int, high: int, units: Sequence[str] = ()) -> int:
    number = value if type(value) is int else amount(value, units)
    if number is None or not low <= number <= high or number != int(number):
        raise _refusal(
            value,
            name,
            Text("a whole number from {low:,} to {high:,}", "{low:,}부터 {high:,}까지의 정수").filled(
                low=low, high=high
            ),
            units,
        )
    return int(number)


def real(value: object, name: Words, low: float, high: float, units: Sequence[str] = ()) -> float:
    number = amount(value, units)
    if number is None or not low <= float(number) <= high:
        raise _refusal(
            value,
            name,
            Text("a number from {low:g} to {high:g}", "{low:g}부터 {high:g}까지의 숫자").filled(low=low, high=high),
            units,
        )
    return float(number)


def switch(value: object, name: Words) -> bool:
    word = _switch_word(value)
    if word not in _SWITCHES:
        raise InputError(
            Text(
                "{name} must be true or false (켬 or 끔), not {value}.",
                "{name} 값은 켬 또는 끔(true 또는 false)이어야 합니다. 받은 값: {value}.",
            ),
            name=name,
            value=quoted(value),
        )
    return _SWITCHES[word]


def says_off(value: object) -> bool:
    """Whether `value` is a word for "off", such as 없음. A 0 does not count, because it is a number."""
    return isinstance(value, str) and _switch_word(value) in _OFF.split()


def _switch_word(value: object) -> str:
    return "".join(folded(value).split()) if isinstance(value, str) else str(value).lower() if value in (0, 1) else ""


def assignment(text: str, example: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(
            Text(
                "{text} is not of the form KEY=VALUE. Write it like {example}.",
                "KEY=VALUE 꼴이 아닙니다: {text}. {example}처럼 적으세요.",
            ),
            text=quoted(text),
            example=example,
        )
    return key, value


def spelled(value: object) -> str:
    """A setting's value as it is typed on the command line."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list) else str(value)


def split_list(text: str, source: str, most: float) -> list[str]:
    """Split a list at its commas.

    The text is refused as ambiguous if the commas could also be the thousands separators of a number up to `most`.
    """
    text = unicodedata.normalize("NFKC", text)
    for part in re.split(r",\s+", text):
        grouped = _IN_THOUSANDS.fullmatch(part) if len(part) < _MOST_CHARACTERS else None
        if re.search(r"\d,0\d\d(?!\d)", part) or (grouped and int(grouped["first"].replace(",", "")) <= most):
            raise InputError(
                Text(
                    "In {source}, the commas could split values or mark thousands. Write a large number without "
                    'commas, as in 12500 or 12_500. To list values, put a space after each comma, as in "12, 500".',
                    "{source}에서 쉼표가 값을 나누는 것인지 천 단위 표시인지 알 수 없습니다. 큰 수는 12500 또는 "
                    '12_500처럼 쉼표 없이 적고, 여러 값은 "12, 500"처럼 쉼표 뒤를 띄어 적으세요.',
                ),
                source=source,
            )
    return text.split(",")


def spelled_list(values: Iterable[object]) -> str:
    """Write values as a list that `split_list` can read back."""
    words = list(map(spelled, values))
    return (", " if _IN_THOUSANDS.fullmatch(",".join(words)) else ",").join(words)
