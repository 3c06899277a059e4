"""Reading users' files, however their editor saved them."""

import json
import math
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.foreign import reason_of, translated
from manpan.base.text import Text

Json = dict[str, Any]
"""A JSON object or a TOML table, as `json` and `tomllib` represent it."""

# Each encoding has a rank, lowest first, because the bytes of a short file are often valid in several.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp949": 1, "utf_16_le": 2, "utf_16_be": 2}
_BACKSLASHES = Text(
    'In TOML a backslash in "double quotes" starts an escape, such as \\n or \\t. Write the path with / or in '
    "'single quotes'.",
    'TOML에서는 "큰따옴표" 안의 역슬래시가 \\n, \\t 같은 이스케이프로 읽힙니다. 경로를 슬래시(/)로 적거나 '
    "'작은따옴표'로 감싸세요.",
)
_BLANK = re.compile(r"[\s\ufeff]*")
# Spaces that word processors and web pages leave in pasted text.
_SPACES = str.maketrans({"\u00a0": " ", "\u3000": " "})


def user_path(text: str | Path, folder: Path) -> Path:
    """Resolve a path that a user wrote in a file in `folder`, and expand any leading ~."""
    if re.search(r"[\b\t\n\f\r]", str(text)) and not os.path.exists(folder / text):  # noqa: PTH110 (never raises)
        raise InputError(
            Text(
                "The path {path} holds a control character. {advice}",
                "{path} 경로에 제어 문자가 들어 있습니다. {advice}",
            ),
            path=quoted(str(text)),
            advice=_BACKSLASHES,
        )
    try:
        return folder / Path(text).expanduser()
    except (RuntimeError, ValueError):  # The name starts with ~, but is not a home folder.
        return folder / text


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            Text(
                "Cannot read {path}: {reason}. Check the path.",
                "{path} 파일을 읽을 수 없습니다: {reason}. 경로를 확인하세요.",
            ),
            path=path,
            reason=reason_of(error),
        ) from None
    if len(data) > limit:
        raise InputError(
            Text(
                "{path} is larger than the limit of {limit:,} bytes. Is it the right file?",
                "{path} 파일이 한도인 {limit:,}바이트보다 큽니다. 맞는 파일인지 확인하세요.",
            ),
            path=path,
            limit=limit,
        )
    return data


def read_text(path: Path, limit: int = limits.SETTINGS_FILE_BYTES) -> str:
    data = read_bytes(path, limit)
    text = data.decode(encoding_of(data, path))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def encoding_of(data: bytes, path: Path) -> str:
    # Any finite threshold for messy text would reject some valid settings files because of their punctuation.
    matches = from_bytes(data, cp_isolation=[*_ENCODINGS], threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda each: ("\0" in str(each), _ENCODINGS[each.encoding]), default=None)
    # Almost any bytes decode as UTF-16 without a byte order mark, but every file that we read has some ASCII.
    if match is None or (match.encoding.startswith("utf_16_") and "Basic Latin" not in match.alphabets):
        raise InputError(
            Text(
                "{path} is not text in UTF-8, UTF-16 or CP949. Save it as UTF-8.",
                "{path} 파일은 UTF-8, UTF-16, CP949 텍스트가 아닙니다. UTF-8로 저장하세요.",
            ),
            path=path,
        )
    return match.encoding


def read_toml(path: Path) -> Json:
    text = read_text(path)
    if any(len(line) > limits.TOML_LINE_CHARACTERS for line in text.split("\n")):
        raise InputError(
            Text(
                "{path} has a line longer than the limit of {most:,} characters.",
                "{path} 파일에 한도인 {most:,}자보다 긴 줄이 있습니다.",
            ),
            path=path,
            most=limits.TOML_LINE_CHARACTERS,
        )
    # TOML knows only true and false, but people also write True and FALSE.
    text = re.sub(r"(?im)^([\w \t\"'.-]+=[ \t]*)(true|false)\b", lambda m: m[1] + m[2].lower(), text)
    try:
        with _nesting_checked(path):
            try:
                table = tomllib.loads(text)
            except tomllib.TOMLDecodeError:
                table = tomllib.loads(text.translate(_SPACES))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            Text(
                "{path} is not valid TOML: {reason}. {advice}",
                "{path} 파일은 올바른 TOML이 아닙니다: {reason}. {advice}",
            ),
            path=path,
            reason=translated(error),
            advice=_toml_advice(text, str(error)),
        ) from None
    _check_depth(table, path)
    return table


def _toml_advice(text: str, error: str) -> Text:
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    if re.search(r'"[^"]*\\', line):
        return _BACKSLASHES
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
    keys = [key.strip() for key in re.findall(r"(?:^|(?<=[\[.{,]))([\w -]+)[=\].]", unquoted[:500])]
    if korean := [key for key in keys if not key.isascii()]:
        return Text(
            'A Korean key, or any that is not plain ASCII, needs quotes: write "{key}".',
            '한글처럼 ASCII가 아닌 키에는 따옴표가 필요합니다. "{key}"처럼 적으세요.',
        ).filled(key=korean[0])
    return Text(
        'Write one key = value a line, with text in "straight quotes", numbers without commas and / in paths.',
        '한 줄에 키 = 값을 하나씩 적으세요. 글자는 "곧은 따옴표"로 감싸고, 숫자에는 쉼표를 넣지 말고, 경로에는 '
        "슬래시(/)를 쓰세요.",
    )


def json_values(text: str, source: object) -> Iterator[object]:
    """Yield each JSON value in `text`.

    A broken value is yielded as an InputError, and reading continues at the next line that starts with a brace.
    """
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    at = _skip_blank(text, 0)
    while at < len(text):
        start = at
        try:
            with _nesting_checked(source):
                value, at = decoder.raw_decode(text, at)
            _check_depth(value, source)
        except ValueError as error:
            line = text.count("\n", 0, start) + 1
            value = InputError(
                Text(
                    "{source}, from line {line}, is not valid JSON: {reason}",
                    "{source}의 {line}번째 줄부터가 올바른 JSON이 아닙니다: {reason}",
                ),
                source=source,
                line=line,
                reason=translated(error),
            )
            following = text.find("\n{", start)
            at = len(text) if following < 0 else following
        yield value
        at = _skip_blank(text, at)


def _skip_blank(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(Text("the key {key} is given twice", "{key} 키가 두 번 나옵니다").filled(key=quoted(key)))
        table[key] = value
    return table


@contextmanager
def _nesting_checked(source: object) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise _too_deep(source) from None


def _check_depth(value: object, source: object) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        level = [child for children in nested for child in children]
        if not level:
            return
    raise _too_deep(source)


def _too_deep(source: object) -> InputError:
    return InputError(
        Text(
            "{source} is nested deeper than the limit of {most} levels.",
            "{source}의 중첩이 한도인 {most}단계보다 깊습니다.",
        ),
        source=source,
        most=limits.NESTING,
    )
