"""Choosing the language of a command, and reporting failures and Click's own messages in that language."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from typing import Any

import typer

from manpan.base.errors import InputError, Interrupted, ManpanError, quoted, words_of
from manpan.base.foreign import translated
from manpan.base.language import locale_language, speaking
from manpan.base.text import AND, Text, default_language, in_language, joined, language
from manpan.cli.output import harmless

INTERRUPTED = 130

asked_language: ContextVar[str | None] = ContextVar("asked_language", default=None)
"""The value of --lang. Unlike the environment, the flag overrides the language of a config file or a folder."""

_UsageError: Any = typer.BadParameter.__base__  # typer does not export this class.
_CLICK = {
    "^Usage:": "사용법:",
    r"Show this message and exit\.": "이 도움말을 보여 줍니다.",
    r"\[required\]": "[필수]",
    r"^Try ('.*') for help\.": r"도움말: \1",
    "^Error:": "오류:",
    r"Missing command\.": "명령을 적으세요.",
    r"Missing argument (.*)\.": r"\1 인자가 필요합니다.",
    r"Missing option (.*)\.": r"\1 옵션이 필요합니다.",
    "No such command": "그런 명령은 없습니다:",
    "No such option:?": "그런 옵션은 없습니다:",
    r"\(?Did you mean (?:one of:? )?(.*)\?\)?|\(Possible options: (.*)\)": r"(비슷한 이름: \1\2)",
    r"Got unexpected extra argument\S* \((.*)\)": r"필요 없는 인자가 있습니다: \1",
    r"Option (\S+) requires an argument\.": r"\1 옵션에는 값이 필요합니다.",
    r"Option (\S+) does not take a value\.": r"\1 옵션은 값을 받지 않습니다.",
}


def check_once(flag: str, values: Sequence[str]) -> None:
    """Refuse a flag that takes one value if it was given several different ones."""
    if len(set(values)) > 1:
        raise InputError(
            Text(
                "{flag} is given more than once, as {values}, but takes one value. Keep one.",
                "{flag} 옵션은 값을 하나만 받는데 여러 번 주었습니다: {values}. 하나만 남기세요.",
            ),
            flag=flag,
            values=joined(map(quoted, values[:3]), AND),
        )


@contextmanager
def command_language(args: Sequence[str]) -> Iterator[list[str]]:
    """Switch to the command's language, and yield its arguments without --lang, which may stand anywhere.

    With --json the locale is ignored, so that a script gets the same output on every machine.
    """
    flags = list(takewhile(lambda word: word != "--", args))
    asked, rest, literal = [], [], args[len(flags) :]
    while flags:
        word = flags.pop(0)
        if word.startswith("--lang=") or (word == "--lang" and flags):
            asked.append(flags.pop(0) if word == "--lang" else word.partition("=")[2])
        else:
            rest.append(word)
    usual = "en" if "--json" in rest else locale_language()
    with in_language(default_language().lower() or usual), reporting():
        check_once("--lang", asked)
        asked_language.set(lang := asked[0] if asked else None)
        with speaking(lang):
            yield [*rest, *literal]


def worded(message: str) -> str:
    """Translate Click's own phrases into the current language."""
    return str(translated(message, _CLICK))


def print_error(message: object) -> None:
    print(harmless(Text("Error: {message}", "오류: {message}")(message=message)), file=sys.stderr)


@contextmanager
def reporting() -> Iterator[None]:
    """Turn a failure into its message and exit code. A job's failure is told in the job's own language."""
    try:
        yield
    except _UsageError as error:
        error.show(shown := io.StringIO())
        sys.stderr.write(harmless(worded(shown.getvalue())))
        sys.exit(error.exit_code)
    except ManpanError as error:
        with in_language(error._lang or language()):
            print_error(words_of(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt as stop:
        advice = stop if isinstance(stop, Interrupted) else Interrupted()
        with in_language(advice._lang or language()):
            print(harmless(Text("\nInterrupted. {advice}", "\n중단했습니다. {advice}")(advice=advice)), file=sys.stderr)
        sys.exit(INTERRUPTED)
