"""A recursive-descent parser for SQL expressions, which evaluates each part for all rows as it reads it.

Polars' own SQL is not used, because it takes 1 < x < 3 as always true, lets `power` overflow, and applies AND and OR to
numbers bit by bit.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.queries.columns import Column
from manpan.queries.operations import (
    BINARY,
    CASTS,
    COMPARISONS,
    FUNCTIONS,
    Operand,
    choose,
    like,
    literal,
    operand,
    truth,
)

_CONSTANTS = {"true": True, "false": False, "null": None}
_TESTS, _CLAUSES = ("in", "between", "like"), ("case", "when", "then", "else", "end", "cast", "as")
KEYWORDS = {"and", "or", "not", "is", *_TESTS, *_CLAUSES, *_CONSTANTS, *CASTS}
_ARITHMETIC = 2
"""The first level of `BINARY` that holds arithmetic. Comparisons and NOT bind between this level and AND."""


class Token(NamedTuple):
    kind: str
    """"number", "text", "name" for a column, "word" for a keyword or a function, or "sign" for other symbols."""
    text: str


_END = Token("end", "")


class Reader:
    def __init__(self, tokens: Sequence[Token], columns: Mapping[str, Column], rows: pl.DataFrame) -> None:
        self._unread, self._columns, self._rows, self._depth = [_END, *reversed(tokens)], columns, rows, 0

    def whole(self) -> Operand:
        result = self._binary()
        if self._take(","):
            raise InputError(
                Text(
                    "Give one expression, without a comma. --by can be repeated.",
                    "식은 쉼표 없이 하나만 적으세요. --by 옵션은 여러 번 줄 수 있습니다.",
                )
            )
        if self._unread != [_END]:
            raise self._misplaced()
        return result

    def _take(self, *wanted: str) -> str:
        """Consume and return the next token if it is one of these words or signs. Otherwise return an empty string."""
        kind, text = self._unread[-1]
        return self._unread.pop().text if kind in ("word", "sign") and text in wanted else ""

    def _need(self, *wanted: str) -> str:
        if not (taken := self._take(*wanted)):
            raise self._misplaced(wanted)
        return taken

    def _misplaced(self, wanted: Collection[str] = ()) -> InputError:
        early = Text("The expression ends too soon.", "식이 중간에 끝났습니다.")
        wrong = Text("{word} is out of place.", "여기에 올 수 없는 말입니다: {word}.")
        needed = Text(" It needs: {words}", " 필요한 것: {words}")
        usual = Text(
            " Write one SQL expression, like \"goes >= 3 AND outcome = 'stop'\".",
            " \"goes >= 3 AND outcome = 'stop'\" 같은 SQL 식 하나를 적으세요.",
        )
        return InputError(
            Text("{cause}{fix}", "{cause}{fix}"),
            cause=early if self._unread == [_END] else wrong.filled(word=quoted(self._unread[-1].text)),
            fix=needed.filled(words=", ".join(map(quoted, wanted))) if wanted else usual,
        )

    def _binary(self, level: int = 0) -> Operand:
        def tighter() -> Operand:
            if level + 1 == _ARITHMETIC:
                return self._negation()
            return self._binary(level + 1) if BINARY[level + 1 :] else self._signed()

        left = tighter()
        while sign := self._take(*BINARY[level]):
            left = operand(BINARY[level][sign](left, tighter()))
        return left

    def _negation(self) -> Operand:
        nots = list(iter(lambda: self._take("not"), ""))
        result = self._test()
        while self._take("is"):
            negated, wanted = self._take("not"), _CONSTANTS[self._need(*_CONSTANTS)]
            holds = result.values.is_null() if wanted is None else truth(result).eq_missing(wanted)
            result = operand(~holds if negated else holds)
        return reduce(lambda each, _: operand(~truth(each)), nots, result)

    def _test(self) -> Operand:
        left = self._binary(_ARITHMETIC)
        if sign := self._take(*COMPARISONS):
            holds = COMPARISONS[sign](left, self._binary(_ARITHMETIC))
        elif word := self._take("not", *_TESTS):
            holds = ~self._among(self._need(*_TESTS), left) if word == "not" else self._among(word, left)
        else:
            return left
        if self._take(*COMPARISONS):
            raise InputError(
                Text(
                    "Comparisons cannot be chained. Write 'goes BETWEEN 1 AND 3', or join two with AND.",
                    "비교는 이어서 쓸 수 없습니다. 'goes BETWEEN 1 AND 3'처럼 쓰거나 두 비교를 AND로 이으세요.",
                )
            )
        return operand(holds)

    def _among(self, word: str, left: Operand) -> pl.Series:
        if word == "in":
            return reduce(pl.Series.__or__, (COMPARISONS["="](left, each) for each in self._arguments()))
        if word == "between":
            low, high = self._up_to("and", _ARITHMETIC), self._binary(_ARITHMETIC)
            return COMPARISONS[">="](left, low) & COMPARISONS["<="](left, high)
        if self._unread[-1].kind != "text":
            raise self._misplaced()
        return like(left, self._unread.pop().text)

    def _signed(self) -> Operand:
        signs = list(iter(lambda: self._take("+", "-"), ""))
        if (depth := self._depth) > limits.NESTING:
            raise InputError(
                Text("Brackets and CASE nest at most {most} deep.", "괄호와 CASE는 {most}겹까지 쓸 수 있습니다."),
                most=limits.NESTING,
            )
        self._depth += 1
        term, self._depth = self._term(), depth
        return operand(BINARY[-1]["*"](term, self._constant((-1) ** signs.count("-")))) if signs else term

    def _constant(self, value: bool | float | str | None) -> Operand:
        """Repeat a value for every row. Polars divides by a scalar inexactly, so that 49 / 49 would be under 1."""
        lone = operand(pl.Series([value], dtype=pl.Int128 if type(value) is int else None))
        return Operand(lone.values.new_from_index(0, len(self._rows)))

    def _term(self) -> Operand:
        if self._unread[-1].kind in ("number", "text", "name"):
            kind, text = self._unread.pop()
            if kind == "name":
                return Operand(self._rows[text], self._columns[text].values)
            typed = text if kind == "text" else literal(text)
            return self._constant(typed)._replace(typed=typed)
        if not (word := self._take("(", "case", "cast", *_CONSTANTS, *FUNCTIONS)):
            raise self._misplaced()
        if word == "(":
            return self._up_to(")")
        if word == "cast":
            return self._cast()
        if word in _CONSTANTS:
            return self._constant(_CONSTANTS[word])
        return self._case() if word == "case" else self._call(word)

    def _up_to(self, word: str, level: int = 0) -> Operand:
        result = self._binary(level)
        self._need(word)
        return result

    def _cast(self) -> Operand:
        self._need("(")
        given, kind = self._up_to("as"), self._need(*CASTS)
        self._need(")")
        return operand(CASTS[kind](given))

    def _arguments(self) -> list[Operand]:
        self._need("(")
        arguments = [self._binary()]
        while self._need(")", ",") == ",":
            arguments.append(self._binary())
        return arguments

    def _call(self, name: str) -> Operand:
        (counts, function), given = FUNCTIONS[name], self._arguments()
        if len(given) not in counts:
            raise InputError(
                Text(
                    "The number of arguments to {name} must be {counts}, not {n}.",
                    "{name} 함수의 인자는 {n}개가 아니라 {counts}개입니다.",
                ),
                name=name,
                counts="/".join(map(str, counts)),
                n=len(given),
            )
        return operand(function(*given))

    def _case(self) -> Operand:
        subject = None if self._unread[-1] == ("word", "when") else self._binary()
        branches, word = [], self._need("when")
        while word == "when":
            test, value = self._up_to("then"), self._binary()
            branches.append((test if subject is None else operand(COMPARISONS["="](subject, test)), value))
            word = self._need("when", "else", "end")
        result = self._up_to("end") if word == "else" else self._constant(None)
        for test, value in reversed(branches):
            result = operand(choose(test, value, result))
        return result
