"""Splitting a user's SQL expression into tokens, and checking them.

Every word must be a column, a keyword or a known function, so an expression cannot name a table or a file.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.text import Text, language
from manpan.queries.columns import Column
from manpan.queries.grammar import KEYWORDS, Reader, Token
from manpan.queries.operations import FUNCTIONS, Operand
from manpan.report.document import Name

_AGGREGATES = ("avg", "count", "max", "mean", "median", "min", "sum")
_TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))|(?P<word>\w+)"""
    r"""|'(?P<text>(?:[^']|'')*)'|"(?P<name>(?:[^"]|"")*)"|(?P<comment>--|/\*|\*/|//|\#)"""
    r"""|(?P<sign>[<>!=]=|<>|[-+*/%=<>(),])|(?P<stray>\S))"""
)
_PLAIN_QUOTES = str.maketrans("‘’“”−", "''\"\"-")
"""Replaces the curly quotes and the minus sign that word processors and chat programs put into pasted text."""


class Expression(NamedTuple):
    typed: str
    tokens: list[Token]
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
        tokens = list(_resolved(_tokens(typed), known))
        parsed = cls(typed.strip(), tokens, {each.text: known[each.text] for each in tokens if each.kind == "name"})
        # Evaluating the expression on an empty table reveals errors of syntax and type.
        parsed.of(pl.DataFrame(schema={name: each.dtype for name, each in parsed.columns.items()}))
        return parsed

    @property
    def in_words(self) -> Name:
        """The expression for a reader, with each column called by its name in the current language."""

        def called(word: re.Match[str]) -> str:
            name = word[0].strip('"')
            if name not in self.columns:
                return word[0]
            korean = self.columns[name].korean if language() == "ko" else ()
            return korean[0] if korean else name.partition(":")[2] or name.replace("_", " ")

        return Name.of(re.sub(r"""'[^']*'|"[^"]*"|\w+""", called, self.typed), self.typed)

    def with_texts(self, replacements: Callable[[list[str]], Mapping[str, str]]) -> str:
        """The expression as typed, with some of its quoted texts replaced. The function is given them all."""
        new = replacements([each.text for each in self.tokens if each.kind == "text"])

        def replaced(token: re.Match[str]) -> str:
            text = (token["text"] or "").replace("''", "'")
            return f" '{new[text]}'" if text in new else token[0]

        return _TOKEN.sub(replaced, unicodedata.normalize("NFC", self.typed).translate(_PLAIN_QUOTES))

    def of(self, rows: pl.DataFrame) -> Operand:
        return Reader(self.tokens, self.columns, rows).whole()

    def values(self, rows: pl.DataFrame, flag: str, read: Callable[[Operand], pl.Series]) -> pl.Series:
        """Evaluate the expression, and `read` the result as numbers or as truths. An error names the `flag`."""
        with located(f"{flag} {quoted(self.typed)}"):
            return read(self.of(rows))


def _tokens(typed: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(unicodedata.normalize("NFC", typed).translate(_PLAIN_QUOTES)):
        kind = match.lastgroup or ""
        if kind == "comment":
            raise InputError(
                Text(
                    "{sign} marks a comment in SQL, and an expression takes none. Remove it. Two minuses are written "
                    "'1 - (-2)', and a whole quotient 'floor(7 / 2)'.",
                    "{sign} 기호는 SQL의 주석 표시인데, 식에는 주석을 쓸 수 없으니 지우세요. 음수를 뺄 때는 "
                    "'1 - (-2)', 몫을 구할 때는 'floor(7 / 2)'처럼 적습니다.",
                ),
                sign=quoted(match[kind]),
            )
        if kind == "stray":
            raise InputError(
                Text(
                    "{sign} has no place here. Give one expression, with text in 'single quotes'.",
                    "여기에 쓸 수 없는 글자입니다: {sign}. 식 하나만 적고, 문자열은 '작은따옴표'로 감싸세요.",
                ),
                sign=quoted(match[kind]),
            )
        tokens.append(Token(kind, match[kind].replace("''", "'") if kind == "text" else match[kind].replace('""', '"')))
    return tokens


def _resolved(tokens: list[Token], known: Mapping[str, Column]) -> Iterator[Token]:
    """Resolve each word to a keyword, a function or a column's exact name, and refuse any other word."""
    folded = {name.lower(): name for name in known}
    korean = {squeezed(each): name for name, column in reversed([*known.items()]) for each in column.korean}
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        word = token.text.lower()
        if token.kind not in ("word", "name"):
            yield token
        elif token.kind == "word" and word in KEYWORDS:
            yield Token("word", word)
        elif token.kind == "word" and following == ("sign", "("):
            if word in _AGGREGATES:
                raise InputError(
                    Text(
                        "Leave {name}() out: ask takes the mean itself, of a value for each row. For a median, add "
                        "--quantile 0.5.",
                        "{name}() 함수는 빼세요. 행마다의 값을 적으면 ask가 평균을 냅니다. 중앙값은 --quantile 0.5 "
                        "옵션으로 구합니다.",
                    ),
                    name=word,
                )
            if word not in FUNCTIONS:
                raise unknown(Text("function", "함수"), token.text, FUNCTIONS)
            yield Token("word", word)
        elif token.text in known or word in folded:
            yield Token("name", token.text if token.text in known else folded[word])
        elif squeezed(word) in korean:
            yield Token("name", korean[squeezed(word)])
        elif any(token.text in column.values for column in known.values()):
            raise InputError(
                Text(
                    "{name} is a value, not a column. Put it in single quotes: '{name}'.",
                    "열 이름이 아니라 값입니다. 작은따옴표로 감싸세요: '{name}'.",
                ),
                name=token.text,
            )
        else:
            raise unknown(
                Text("column", "열"),
                token.text,
                known,
                {name: each.korean for name, each in known.items()},
                command="manpan ask DIR",
            )
