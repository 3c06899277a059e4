"""What an expression's operators and functions do to whole columns, as analysts expect of SQL.

True counts as 1 and any number but 0 as true. 7 / 2 is 3.5, and what is not finite is null.
"""

import operator
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import polars as pl

from manpan.base.errors import InputError, unknown
from manpan.base.text import Text

_DIGITS = 15
_ANY_NUMBER = range(1, 1000)


class Operand(NamedTuple):
    values: pl.Series
    choices: Collection[str] = ()
    """What it may hold, if it is a column of names."""
    text: str | None = None
    """If it was typed in quotes."""


def operand(formula: pl.Expr | pl.Series) -> Operand:
    values = formula if isinstance(formula, pl.Series) else pl.select(formula).to_series()
    return Operand(values.set(~values.is_finite().fill_null(False), None) if values.dtype.is_float() else values)


def number(given: Operand) -> pl.Series:
    if given.values.dtype == pl.String:
        raise InputError(
            Text(
                "This gives text where a number or a test is needed. Compare it, as in \"outcome = 'stop'\", or give "
                "it to --by.",
                "숫자나 조건이 필요한 곳에 문자열이 있습니다. \"outcome = 'stop'\"처럼 비교하거나 --by 옵션에 주세요.",
            )
        )
    return given.values if given.values.dtype.is_float() else given.values.cast(pl.Int64)


def _real(given: Operand) -> pl.Series:
    """A product of whole numbers could overflow."""
    return number(given).cast(pl.Float64)


def truth(given: Operand) -> pl.Series:
    return given.values if given.values.dtype == pl.Boolean else number(given) != 0


def tidied(values: pl.Series) -> pl.Series:
    """Without the last digits of its fractions, so that 0.1 + 0.2 is 0.3. Nor is there a -0."""
    if not values.dtype.is_float():
        return values
    return values.zip_with(values == values.floor(), values.round_sig_figs(_DIGITS)) + 0.0


def _alike(*given: Operand) -> list[pl.Series]:
    """In one type. Text goes only with text."""
    kinds = {each.values.dtype for each in given} - {pl.Null}
    if len(kinds) == 1:
        return [each.values.cast(*kinds) for each in given]
    return [(_real if pl.Float64 in kinds else number)(each) for each in given]


def _compared(test: Callable[[pl.Series, pl.Series], pl.Series], left: Operand, right: Operand) -> pl.Series:
    for column, typed in ((left, right), (right, left)):
        if column.choices and typed.text is not None and typed.text not in column.choices:
            raise unknown(Text("value", "값"), typed.text, column.choices)  # It would match no row, without a word.
    return test(*map(tidied, _alike(left, right)))


def _remainder(left: Operand, right: Operand) -> pl.Series:
    """With the sign of the left side. Polars gives that of the right."""
    return number(left).abs() % number(right).abs() * number(left).sign()


def like(left: Operand, pattern: str) -> pl.Series:
    regex = "".join({"%": ".*", "_": "."}.get(each) or f"\\x{{{ord(each):x}}}" for each in re.sub("%+", "%", pattern))
    return left.values.cast(pl.String).str.contains(f"(?s)^{regex}$")


def _round(given: Operand, digits: Operand | None = None) -> pl.Series:
    """Halves go away from 0."""
    scale = 1.0 if digits is None else 10.0 ** _real(digits)
    return tidied(tidied(_real(given) * scale).round(0, "half_away_from_zero") / scale)


def choose(test: Operand, then: Operand, otherwise: Operand) -> pl.Series:
    one, other = _alike(then, otherwise)
    return one.zip_with(truth(test).fill_null(False), other)


def _nullif(given: Operand, other: Operand) -> pl.Series:
    return given.values.set(COMPARISONS["="](given, other).fill_null(False), None)


COMPARISONS = {
    sign: partial(_compared, getattr(operator, name))
    for name, signs in {"eq": "= ==", "ne": "<> !=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items()
    for sign in signs.split()
}
BINARY: tuple[dict[str, Callable[[Operand, Operand], pl.Series]], ...] = (
    {"or": lambda left, right: truth(left) | truth(right)},
    {"and": lambda left, right: truth(left) & truth(right)},
    {"+": lambda left, right: number(left) + number(right), "-": lambda left, right: number(left) - number(right)},
    {
        "*": lambda left, right: _real(left) * _real(right),
        "/": lambda left, right: _real(left) / _real(right),
        "%": _remainder,
    },
)
"""From the loosest to the tightest."""
CASTS: dict[str, Callable[[Operand], pl.Series]] = {
    **dict.fromkeys(("int", "integer", "bigint"), lambda given: tidied(number(given)).cast(pl.Int64, strict=False)),
    **dict.fromkeys(("float", "double"), _real),
    "boolean": truth,
}
FUNCTIONS: dict[str, tuple[Collection[int], Callable[..., pl.Series | pl.Expr]]] = {
    "abs": ([1], lambda given: number(given).abs()),
    "ceil": ([1], lambda given: tidied(number(given)).ceil()),
    "coalesce": (_ANY_NUMBER, lambda *given: pl.coalesce(*_alike(*given))),
    "exp": ([1], lambda given: _real(given).exp()),
    "floor": ([1], lambda given: tidied(number(given)).floor()),
    "greatest": (_ANY_NUMBER, lambda *given: pl.max_horizontal(*_alike(*given))),
    "if": ([3], choose),
    "least": (_ANY_NUMBER, lambda *given: pl.min_horizontal(*_alike(*given))),
    "ln": ([1], lambda given: _real(given).log()),
    "log10": ([1], lambda given: _real(given).log10()),
    "log2": ([1], lambda given: _real(given).log(2)),
    "mod": ([2], _remainder),
    "nullif": ([2], _nullif),
    "power": ([2], lambda base, exponent: _real(base) ** _real(exponent)),
    "round": ([1, 2], _round),
    "sign": ([1], lambda given: number(given).sign()),
    "sqrt": ([1], lambda given: _real(given).sqrt()),
}
"""With how many arguments each may have."""
