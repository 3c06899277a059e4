"""Reading an expression from left to right, and working each part out for all rows as it is read.

Polars' own SQL takes 1 < x < 3 as always true, lets `power` overflow and combines two numbers bit by bit.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.studies.ask.columns import Column
from manpan.studies.ask.operations import (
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
"""Its first level in BINARY. Tests and NOT lie between it and AND."""


class Token(NamedTuple):
    kind: str
    """A number, a text, a column's name, or a word or sign of the language."""
    text: str


_END = Token("end", "")


class Reader:
    def __init__(self, tokens: Sequence[Token], columns: Mapping[str, Column], rows: pl.DataFrame) -> None:
        self._left, self._columns, self._rows, self._depth = [_END, *reversed(tokens)], columns, rows, 0

    def whole(self) -> Operand:
        found = self._binary()
        if self._take(","):
            raise InputError(
                Text(
                    "Give one expression, without a comma. --by can be repeated.",
                    "식은 쉼표 없이 하나만 적으세요. --by 옵션은 여러 번 줄 수 있습니다.",
                )
            )
        if self._left != [_END]:
            raise self._misplaced()
        return found

    def _take(self, *wanted: str) -> str:
        """The next word or sign if it is one of these, or else nothing."""
        kind, text = self._left[-1]
        return self._left.pop().text if kind in ("word", "sign") and text in wanted else ""

    def _need(self, *wanted: str) -> str:
        if not (found := self._take(*wanted)):
            raise self._misplaced(wanted)
        return found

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
            cause=early if self._left == [_END] else wrong.filled(word=quoted(self._left[-1].text)),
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
        found = self._test()
        while self._take("is"):
            negated, wanted = self._take("not"), _CONSTANTS[self._need(*_CONSTANTS)]
            holds = found.values.is_null() if wanted is None else truth(found).eq_missing(wanted)
            found = operand(~holds if negated else holds)
        return reduce(lambda each, _: operand(~truth(each)), nots, found)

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
        if self._left[-1].kind != "text":
            raise self._misplaced()
        return like(left, self._left.pop().text)

    def _signed(self) -> Operand:
        signs = list(iter(lambda: self._take("+", "-"), ""))
        if (depth := self._depth) > limits.NESTING:
            raise InputError(
                Text("Brackets and CASE nest at most {most} deep.", "괄호와 CASE는 {most}겹까지 쓸 수 있습니다."),
                most=limits.NESTING,
            )
        self._depth += 1
        found, self._depth = self._term(), depth
        return operand(BINARY[-1]["*"](found, self._constant((-1) ** signs.count("-")))) if signs else found

    def _constant(self, value: bool | float | str | None) -> Operand:
        """For every row, since Polars divides by a lone number inexactly: 49 / 49 would be under 1."""
        lone = operand(pl.Series([value], dtype=pl.Int128 if type(value) is int else None))
        return Operand(lone.values.new_from_index(0, len(self._rows)))

    def _term(self) -> Operand:
        if self._left[-1].kind in ("number", "text", "name"):
            kind, text = self._left.pop()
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
        found = self._binary(level)
        self._need(word)
        return found

    def _cast(self) -> Operand:
        self._need("(")
        given, kind = self._up_to("as"), self._need(*CASTS)
        self._need(")")
        return operand(CASTS[kind](given))

    def _arguments(self) -> list[Operand]:
        self._need("(")
        found = [self._binary()]
        while self._need(")", ",") == ",":
            found.append(self._binary())
        return found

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
        subject = None if self._left[-1] == ("word", "when") else self._binary()
        branches, word = [], self._need("when")
        while word == "when":
            test, value = self._up_to("then"), self._binary()
            branches.append((test if subject is None else operand(COMPARISONS["="](subject, test)), value))
            word = self._need("when", "else", "end")
        found = self._up_to("end") if word == "else" else self._constant(None)
        for test, value in reversed(branches):
            found = operand(choose(test, value, found))
        return found
