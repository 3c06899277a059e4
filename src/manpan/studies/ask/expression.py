"""A user's SQL expression. Polars parses it, but only after each word is known to be a column or on a short list.

So it cannot name a table or a file, and each row's value depends on that row alone.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.studies.ask.columns import Column

_LOGIC = frozenset({"and", "or", "not"})
_BREAKS = frozenset({",", ")", "when", "then", "else", "end", "as"})
_TYPES = frozenset({"int", "integer", "bigint", "float", "double", "boolean"})
_KEYWORDS = _LOGIC | _TYPES | _BREAKS | {"is", "null", "true", "false", "in", "between", "like", "case"}
# fmt: off
FUNCTIONS = (
    "abs", "cast", "ceil", "coalesce", "exp", "floor", "greatest", "if", "least", "ln", "log10", "log2", "mod",
    "nullif", "power", "round", "sign", "sqrt",
)
# fmt: on
_AGGREGATES = ("avg", "count", "max", "mean", "median", "min", "sum")
_OPERATORS = ("<=", ">=", "<>", "!=", "==", "=", "<", ">", "+", "-", "*", "/", "%")
_TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))|(?P<word>\w+)"""
    r"""|'(?P<text>(?:[^']|'')*)'|"(?P<name>(?:[^"]|"")*)"|(?P<sign>[<>!=]=|<>|[-+*/%=<>(),])|(?P<stray>\S))"""
)
_PLAIN_QUOTES = str.maketrans("‘’“”−", "''\"\"-")
"""As word processors and chat programs leave them."""


class _Token(NamedTuple):
    kind: str
    text: str


class Expression(NamedTuple):
    typed: str
    parsed: pl.Expr
    columns: dict[str, Column]

    @classmethod
    def parse(cls, typed: str, known: Mapping[str, Column]) -> "Expression":
        if not 0 < len(typed.strip()) <= limits.EXPRESSION_CHARACTERS:
            raise InputError(
                Text(
                    "An expression has from 1 to {most:,} characters. Write one like net or 'goes >= 3'.",
                    "식은 1자 이상 {most:,}자 이하여야 합니다. net 또는 'goes >= 3'처럼 적으세요.",
                ),
                most=limits.EXPRESSION_CHARACTERS,
            )
        tokens = _tokens(typed)
        _check_brackets(tokens)
        tokens = list(_resolved(tokens, known))
        columns = {token.text: known[token.text] for token in tokens if token.kind == "name"}
        _check_texts(tokens, columns)
        try:
            # Without the brackets, a stray word at the end would pass for an alias.
            return cls(
                typed.strip(), pl.sql_expr(f"({' '.join(_with_tests(list(_written(tokens, columns))))})"), columns
            )
        except pl.exceptions.PolarsError as error:
            raise unusable(error) from None


def unusable(error: BaseException) -> InputError:
    return InputError(
        Text(
            "Polars cannot work this out: {cause}. Write one SQL expression, like \"goes >= 3 AND outcome = 'stop'\".",
            "Polars가 계산할 수 없는 식입니다: {cause}. \"goes >= 3 AND outcome = 'stop'\" 같은 SQL 식 "
            "하나를 적으세요.",
        ),
        cause=str(error).partition("\n")[0][:200].rstrip("."),
    )


def _tokens(typed: str) -> list[_Token]:
    found = []
    for match in _TOKEN.finditer(unicodedata.normalize("NFC", typed).translate(_PLAIN_QUOTES)):
        kind = match.lastgroup or ""
        if kind == "stray":
            raise InputError(
                Text(
                    "{sign} has no place here. Give one expression, with text in 'single quotes'.",
                    "여기에 쓸 수 없는 글자입니다: {sign}. 식 하나만 적고, 문자열은 '작은따옴표'로 감싸세요.",
                ),
                sign=quoted(match[kind]),
            )
        found.append(_Token(kind, match[kind].replace("''", "'") if kind == "text" else match[kind].replace('""', '"')))
    return found


def _check_brackets(tokens: list[_Token]) -> None:
    depths = [0]
    for token in tokens:
        depths.append(depths[-1] + (token == ("sign", "(")) - (token == ("sign", ")")))
        if token == ("sign", ",") and not depths[-1]:
            raise InputError(
                Text(
                    "Give one expression, without a comma. --by can be repeated.",
                    "식은 쉼표 없이 하나만 적으세요. --by 옵션은 여러 번 줄 수 있습니다.",
                )
            )
    if depths[-1] or min(depths) < 0 or max(depths) > limits.NESTING:
        raise InputError(
            Text(
                "The brackets must pair up, and nest at most {most} deep.",
                "괄호는 짝이 맞아야 하고, {most}겹까지 쓸 수 있습니다.",
            ),
            most=limits.NESTING,
        )


def _resolved(tokens: list[_Token], known: Mapping[str, Column]) -> Iterator[_Token]:
    """Each word becomes a keyword, a function or a column's exact name."""
    folded = {name.lower(): name for name in known}
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        word = token.text.lower()
        if token.kind not in ("word", "name"):
            yield token
        elif token.kind == "word" and word in _KEYWORDS:
            yield _Token("word", word)
        elif token.kind == "word" and following == ("sign", "("):
            if word in _AGGREGATES:
                raise InputError(
                    Text(
                        "Leave {name}() out: ask takes the mean itself, of a value for each row.",
                        "{name}() 함수는 빼세요. 행마다의 값을 적으면 ask가 평균을 냅니다.",
                    ),
                    name=word,
                )
            if word not in FUNCTIONS:
                raise unknown(Text("function", "함수"), token.text, FUNCTIONS)
            yield _Token("word", word)
        elif token.text in known or word in folded:
            yield _Token("name", token.text if token.text in known else folded[word])
        elif any(token.text in column.values for column in known.values()):
            raise InputError(
                Text(
                    "{name} is a value, not a column. Put it in single quotes: '{name}'.",
                    "열 이름이 아니라 값입니다. 작은따옴표로 감싸세요: '{name}'.",
                ),
                name=token.text,
            )
        else:
            raise unknown(Text("column", "열"), token.text, known, command="manpan ask DIR")


def _check_texts(tokens: list[_Token], columns: Mapping[str, Column]) -> None:
    """A mistyped name would match no row, and give a wrong figure without a word."""
    values = [value for column in columns.values() for value in column.values]
    for before, token in zip([_Token("", ""), *tokens], tokens, strict=False):
        if token.kind == "text" and values and token.text not in values and before.text not in ("then", "else", "like"):
            raise unknown(Text("value", "값"), token.text, values)


def _written(tokens: list[_Token], columns: Mapping[str, Column]) -> Iterator[str]:
    """As analysts expect: true is 1 in arithmetic, and 7 / 2 is 3.5."""
    for place, (kind, text) in enumerate(tokens):
        around = {each.text for each in tokens[max(place - 1, 0) : place + 2] if each.kind in ("word", "sign")}
        counted = not around.isdisjoint(_OPERATORS)
        if kind == "name":
            name = '"' + text.replace('"', '""') + '"'
            yield f"CAST({name} AS BIGINT)" if columns[text].flag and counted else name
        elif kind == "text":
            yield "'" + text.replace("'", "''") + "'"
        elif kind == "number":
            digits = text.replace("_", "")
            yield digits if digits.isdigit() and len(digits) < 16 else f"{float(digits):.17e}"
        elif text in ("true", "false") and counted:
            yield str(int(text == "true"))
        else:
            yield f"* 1.0e0 {text}" if text in ("*", "/") else text  # A product of whole numbers could overflow.


@dataclass
class _Level:
    """The inside of a pair of brackets, or of a CASE."""

    start: int
    """Where its present operand begins."""
    is_test: bool = False
    has_tests: bool = False
    """A CASE whose WHENs are tests, and not values to compare."""
    in_between: bool = False


def _with_tests(words: list[str]) -> list[str]:
    """Each operand of logic is cast to true or false. Polars would combine two numbers bit by bit."""
    written, levels = list[str](), [_Level(0)]
    for word, following in zip([*words, ")"], [*words[1:], "", ""], strict=True):
        level = levels[-1]
        joins = word == "or" or (word == "and" and not level.in_between)
        level.in_between = word == "between" or (level.in_between and word != "and")
        if joins or word in _BREAKS or (word == "not" and level.start == len(written)):
            if (joins or level.is_test) and level.start < len(written):
                written[level.start :] = ["CAST(", *written[level.start :], "AS BOOLEAN)"]
            level.start, level.is_test = len(written) + 1, word in _LOGIC or (word == "when" and level.has_tests)
        if word in ("(", "case"):
            levels.append(_Level(len(written) + 1, written[-1:] == ["if"], word == "case" and following == "when"))
        elif word in (")", "end") and levels[1:]:
            levels.pop()
        written.append(word)
    return written[:-1]
