"""The operators and functions of an expression. They work on whole columns, as analysts expect of SQL.

True counts as 1, and any number other than 0 counts as true. 7 / 2 is 3.5, and an undefined result is null. Integers
are exact, in 128 bits. A result that is too large for its type is refused.
"""

import operator
import re
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import polars as pl

from manpan.base.errors import InputError, unknown
from manpan.base.text import Text

_DIGITS = 15
_EXACT_WHOLE, _EXACT_FLOAT = 1e38, 2.0**53
_ANY_NUMBER = range(1, 1000)


class Operand(NamedTuple):
    values: pl.Series
    choices: Collection[str] = ()
    """The names that the operand may hold, if it is a column of names."""
    typed: str | float | None = None
    """The operand's value, if the user typed it as a literal text or number."""


def literal(typed: str) -> float:
    """Parse a number. It becomes an integer unless it has a decimal point, has a fraction or is too large."""
    real = float(typed)
    if "." in typed or not real.is_integer() or real >= _EXACT_WHOLE:
        return real
    return int(Decimal(repr(real) if "e" in typed.lower() else typed))


def operand(formula: pl.Expr | pl.Series) -> Operand:
    values = formula if isinstance(formula, pl.Series) else pl.select(formula).to_series()
    if not values.dtype.is_float():
        return Operand(values)
    if values.is_infinite().any():
        raise InputError(
            Text(
                "A value is past 1e308 in some rows. Scale it down, or cap it, as in 'exp(least(points, 50))'.",
                "값이 1e308을 넘는 행이 있습니다. 크기를 줄이거나 'exp(least(points, 50))'처럼 상한을 두세요.",
            )
        )
    return Operand(values.fill_nan(None))


def _wide(given: Operand) -> pl.Series:
    if given.values.dtype == pl.String:
        raise InputError(
            Text(
                "This gives text where a number or a test is needed. Compare it, as in \"outcome = 'stop'\", or give "
                "it to --by.",
                "숫자나 조건이 필요한 곳에 문자열이 있습니다. \"outcome = 'stop'\"처럼 비교하거나 --by 옵션에 주세요.",
            )
        )
    return given.values if given.values.dtype.is_float() else given.values.cast(pl.Int128)


def _real(given: Operand) -> pl.Series:
    return _wide(given).cast(pl.Float64)


def _reaches(values: pl.Series, limit: float) -> bool:
    return (values.cast(pl.Float64).abs() >= limit).any()


def number(given: Operand) -> pl.Series:
    """Convert an operand to a numeric type that NumPy has, which is Int64 if it fits and otherwise Float64."""
    values = _wide(given)
    return values.cast(pl.Float64 if values.dtype.is_float() or _reaches(values, 2.0**63) else pl.Int64)


def _are_whole(*given: Operand) -> bool:
    return not any(each.values.dtype.is_float() for each in given)


def _exact(values: pl.Series, limit: float) -> pl.Series:
    if _reaches(values, limit):
        raise InputError(
            Text(
                "A number reaches {limit:.0e} in some rows, where its last digits would be wrong. Scale it down. If "
                "15 digits are enough, use fractions, as in '1.0 * net * net' or 'power(2.0, points)', without % or "
                "a cast to int.",
                "{limit:.0e} 이상인 수가 나오는 행이 있어 끝자리가 틀리게 됩니다. 크기를 줄이세요. 15자리로 충분하면 "
                "% 연산이나 정수 변환 없이 '1.0 * net * net', 'power(2.0, points)'처럼 소수로 계산하세요.",
            ),
            limit=limit,
        )
    return values


def _all_digits(given: Operand) -> pl.Series:
    """Return the values for an operation that needs their last digits. Refuse floats too large to have those."""
    return _wide(given) if _are_whole(given) else _exact(given.values, _EXACT_FLOAT)


def _arithmetic(apply: Callable[[pl.Series, pl.Series], pl.Series], left: Operand, right: Operand) -> pl.Series:
    """Apply an operator. It is tried on floats first to detect overflow, since Polars' integers wrap around."""
    rough = apply(_real(left), _real(right))
    if not _are_whole(left, right):
        return rough
    _exact(rough, _EXACT_WHOLE)
    return apply(_wide(left), _wide(right))


def _null_where(values: pl.Series, test: pl.Series) -> pl.Series:
    return pl.select(pl.when(~test.fill_null(False)).then(values)).to_series()


def _nonzero(given: Operand) -> pl.Series:
    """Replace 0 with null in a divisor or in a logarithm's argument, where it would give an infinity."""
    return _null_where(_real(given), ~truth(given))


def _power(base: Operand, exponent: Operand) -> pl.Series:
    """Raise to a power. The result is an integer only for an integer base and a literal integer exponent.

    The result's type must not depend on the rows, and only a literal exponent is sure not to be negative.
    """
    if isinstance(exponent.typed, int) and exponent.typed < 2**32:  # Polars' limit for an exponent.
        return _arithmetic(operator.pow, base, exponent)
    rough = _null_where(_real(base) ** _real(exponent), ~truth(base) & (_real(exponent) < 0))
    return _exact(rough, _EXACT_FLOAT) if _are_whole(base, exponent) else rough


def truth(given: Operand) -> pl.Series:
    return given.values if given.values.dtype == pl.Boolean else _wide(given) != 0


def tidied(values: pl.Series) -> pl.Series:
    """Round fractions to 15 significant digits, so that 0.1 + 0.2 equals 0.3, and turn -0 into 0."""
    if not values.dtype.is_float():
        return values
    return values.zip_with(values == values.floor(), values.round_sig_figs(_DIGITS)) + 0.0


def _alike(*given: Operand) -> list[pl.Series]:
    """Cast the operands to a common type. A mix of text and numbers is refused."""
    kinds = {each.values.dtype for each in given} - {pl.Null}
    if len(kinds) == 1:
        return [each.values.cast(*kinds) for each in given]
    return [(_real if pl.Float64 in kinds else _wide)(each) for each in given]


def _compared(test: Callable[[pl.Series, pl.Series], pl.Series], left: Operand, right: Operand) -> pl.Series:
    for column, other in ((left, right), (right, left)):
        if column.choices and isinstance(other.typed, str) and other.typed not in column.choices:
            raise unknown(Text("value", "값"), other.typed, column.choices)  # A typo would silently match no row.
    return test(*map(tidied, _alike(left, right)))


def _remainder(left: Operand, right: Operand) -> pl.Series:
    """Take the remainder with the sign of the dividend, as SQL does. Polars gives it the sign of the divisor."""
    dividend, divisor = _alike(*(Operand(_all_digits(each)) for each in (left, right)))
    return dividend.abs() % divisor.abs() * dividend.sign()


def like(left: Operand, pattern: str) -> pl.Series:
    regex = "".join({"%": ".*", "_": "."}.get(each) or f"\\x{{{ord(each):x}}}" for each in re.sub("%+", "%", pattern))
    return left.values.cast(pl.String).str.contains(f"(?s)^{regex}$")


def _round(given: Operand, digits: Operand | None = None) -> pl.Series:
    """Round to `digits` decimal places, with halves going away from 0."""
    if _are_whole(given):
        if digits is None:
            return _wide(given)
        _exact(given.values, _EXACT_FLOAT)
    scale = 1.0 if digits is None else operand(10.0 ** _real(digits)).values
    return tidied(tidied(_real(given) * scale).round(0, "half_away_from_zero") / scale)


def choose(test: Operand, then: Operand, otherwise: Operand) -> pl.Series:
    one, other = _alike(then, otherwise)
    return one.zip_with(truth(test).fill_null(False), other)


def _nullif(given: Operand, other: Operand) -> pl.Series:
    return _null_where(given.values, COMPARISONS["="](given, other))


COMPARISONS = {
    sign: partial(_compared, getattr(operator, name))
    for name, signs in {"eq": "= ==", "ne": "<> !=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items()
    for sign in signs.split()
}
BINARY: tuple[dict[str, Callable[[Operand, Operand], pl.Series]], ...] = (
    {"or": lambda left, right: truth(left) | truth(right)},
    {"and": lambda left, right: truth(left) & truth(right)},
    {"+": partial(_arithmetic, operator.add), "-": partial(_arithmetic, operator.sub)},
    {"*": partial(_arithmetic, operator.mul), "/": lambda left, right: _real(left) / _nonzero(right), "%": _remainder},
)
"""The binary operators by level of precedence, from the loosest to the tightest."""
CASTS: dict[str, Callable[[Operand], pl.Series]] = {
    **dict.fromkeys(("int", "integer", "bigint"), lambda given: tidied(_all_digits(given)).cast(pl.Int128)),
    **dict.fromkeys(("float", "double"), _real),
    "boolean": truth,
}
FUNCTIONS: dict[str, tuple[Collection[int], Callable[..., pl.Series | pl.Expr]]] = {
    "abs": ([1], lambda given: _wide(given).abs()),
    "ceil": ([1], lambda given: tidied(_wide(given)).ceil()),
    "coalesce": (_ANY_NUMBER, lambda *given: pl.coalesce(*_alike(*given))),
    "exp": ([1], lambda given: _real(given).exp()),
    "floor": ([1], lambda given: tidied(_wide(given)).floor()),
    "greatest": (_ANY_NUMBER, lambda *given: pl.max_horizontal(*_alike(*given))),
    "if": ([3], choose),
    "least": (_ANY_NUMBER, lambda *given: pl.min_horizontal(*_alike(*given))),
    "ln": ([1], lambda given: _nonzero(given).log()),
    "log10": ([1], lambda given: _nonzero(given).log10()),
    "log2": ([1], lambda given: _nonzero(given).log(2)),
    "mod": ([2], _remainder),
    "nullif": ([2], _nullif),
    "power": ([2], _power),
    "round": ([1, 2], _round),
    "sign": ([1], lambda given: _wide(given).sign()),
    "sqrt": ([1], lambda given: _real(given).sqrt()),
}
"""For each function, the numbers of arguments that it accepts, and its implementation."""
