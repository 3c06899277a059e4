"""`Chunk`: some rows of a user's file, and the reading of their cells as ids, numbers and times.

A column is held as its distinct words and a code for each row, so each word is read only once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from manpan.base import limits
from manpan.base.errors import InputError, quoted, words_of
from manpan.base.text import Text, Words
from manpan.base.values import amount
from manpan.stats.moments import Values

BLANKS = ("-", "null", "none", "nan", "na", "n/a", "#n/a", "\\n", "없음")
"""What exports write for an empty cell."""
_TIME = (
    r"^(?<a>\d{1,4})\s*[-./년]\s*(?<b>\d{1,2})\s*[-./월]\s*(?<c>\d{1,4})\s*[.일]?\s*(?:\(?[월화수목금토일](?:요일)?\)?)?"
    r"[\sT,]*(?<before>오전|오후|AM|PM)?\s*(?:(?<hour>\d{1,2})\s*[:시]\s*(?<minute>\d{1,2})분?"
    r"(?:[:\s]\s*(?<second>\d{1,2}(?:\.\d+)?)초?)?)?\s*(?<after>AM|PM)?\s*(?:Z|UTC|KST|[+-]\d\d(?::?\d\d)?)?$"
)
_EXCEL_DAYS_IN_1970 = 25_569


class Cells(NamedTuple):
    words: pl.Series
    """Trimmed text, or null for an empty cell."""
    codes: Values

    @classmethod
    def of(cls, column: pa.Array) -> "Cells":
        coded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
        words = pl.Series("", coded.dictionary)
        if words.dtype.is_float() or words.dtype == pl.Decimal:
            words = words.cast(pl.Float64).fill_nan(None)
        # Excel's users keep the leading zeros of an id by writing it as ="007".
        words = words.cast(pl.String).str.normalize("NFC").str.replace(r'^="(.*)"$', "$1").str.strip_chars()
        words = words.str.replace(r"^(-?\d+)\.0$", "$1")  # pandas writes 12 as 12.0 if its column has an empty cell.
        codes = coded.indices.cast(pa.int32()).fill_null(len(words)).to_numpy()
        return cls(words.replace("", None).extend_constant(None, 1), codes)


@dataclass(frozen=True)
class Chunk:
    source: str
    """The file, and the sheet if it is a workbook."""
    rows: Values
    """The number of each row in its file, from 1."""
    columns: Mapping[str, Cells]
    headings: Mapping[str, str]

    def where(self, kept: Values) -> "Chunk":
        if kept.all():
            return self
        columns = {name: each._replace(codes=each.codes[kept]) for name, each in self.columns.items()}
        return Chunk(self.source, self.rows[kept], columns, self.headings)

    def filled(self) -> "Chunk":
        """Drop the empty rows, and the headings that recur where files were joined."""
        is_empty = is_heading = np.ones(len(self.rows), bool)
        for name, (words, codes) in self.columns.items():
            is_empty = is_empty & words.is_null().to_numpy()[codes]
            repeats = words.str.strip_prefix("\ufeff").eq_missing(self.headings[name]).to_numpy()
            is_heading = is_heading & (repeats[codes] if repeats.any() else False)
        return self.where(~(is_empty | is_heading))

    def refusal(self, name: str, row: int, cause: Words) -> InputError:
        return InputError(
            Text("{source}, row {row:,}, column {heading}: {cause}", "{source} {row:,}행, {heading} 열: {cause}"),
            source=self.source,
            row=int(self.rows[row]),
            heading=quoted(self.headings[name]),
            cause=cause,
        )

    def checked(self, name: str, parsed: pl.Series, wanted: Text, required: bool = False) -> pl.Series:
        """Check what each word of a column was `parsed` as, where null means that it is not what is `wanted`."""
        words, codes = self.columns[name]
        is_bad = parsed.is_null() & (required | ~words.str.to_lowercase().is_in(BLANKS).fill_null(True))
        if is_bad.any() and (rows := is_bad.to_numpy()[codes]).any():
            word = words[int(codes[row := int(rows.argmax())])]
            empty = Text(
                "the cell is empty. Fill it in, or remove the row if it is a total or a note.",
                "칸이 비어 있습니다. 채우거나, 합계나 메모를 적은 행이라면 지우세요.",
            )
            cause = empty if word is None else Text("{word} is not {wanted}", "{wanted} 받은 값: {word}.")
            raise self.refusal(name, row, cause.filled(word=quoted(word), wanted=wanted))
        return parsed

    def ids(self, name: str, required: bool = True) -> pl.Series:
        """Check a column of ids, and return its words."""
        words = self.columns[name].words
        is_mangled = words.str.contains(r"^\d(\.\d+)?[Ee]\+\d+$") | (words.str.len_chars() > limits.NAME_CHARACTERS)
        wanted = Text(
            "an id of up to {most} characters. Where Excel has rounded one, as to 1.23E+15, export it again as text.",
            "{most}자 이내의 식별자여야 합니다. 엑셀이 1.23E+15처럼 반올림했다면 텍스트로 다시 내보내세요.",
        )
        return self.checked(name, words.set(is_mangled, None), wanted.filled(most=limits.NAME_CHARACTERS), required)

    def wholes(self, name: str, low: int, high: int, required: bool = False) -> pl.Series:
        wanted = Text("a whole number from {low:,} to {high:,}.", "{low:,}부터 {high:,}까지의 정수여야 합니다.")
        numbers = wholes(self.columns[name].words)
        numbers = numbers.set(~numbers.is_between(low, high), None)
        return self.of_rows(name, self.checked(name, numbers, wanted.filled(low=low, high=high), required))

    def meanings(self, name: str, meaning: Callable[[str | None], int | None]) -> pl.Series:
        """Read a column of a few distinct words. `meaning` raises an InputError for a word that has none."""
        words, codes = self.columns[name]
        found = []
        for code, word in enumerate(words):
            try:
                found.append(meaning(word))
            except InputError as error:
                found.append(None)
                if (rows := codes == code).any():
                    raise self.refusal(name, int(rows.argmax()), words_of(error)) from None
        return self.of_rows(name, pl.Series(found, dtype=pl.Int32))

    def of_rows(self, name: str, of_words: pl.Series) -> pl.Series:
        return of_words.gather(self.columns[name].codes).alias(name)


def wholes(words: pl.Series) -> pl.Series:
    """Read whole numbers such as -1330, 1,330원, (1,330) and 3만. 1.330 could mean two things, and so becomes null."""
    if (numbers := words.cast(pl.Int64, strict=False)).null_count() == words.null_count():
        return numbers
    text = words.str.normalize("NFKC").str.replace_all(r"(?i)[₩\\원냥점배]|won|krw", "").str.strip_chars()
    text = text.str.replace(r"^\((.*)\)$", "-$1").str.replace(r"^[-−–]\s*", "-").str.replace(r"[.,]0{1,2}$", "")
    digits = text.set(~text.str.contains(r"^[-+]?(\d+|[1-9]\d{0,2}([, ']\d{3})+)$"), None)
    numbers = digits.str.replace_all("[, ']", "").cast(pl.Int64, strict=False)
    for place in text.str.contains("[조억만천]").arg_true():
        number = amount(text[place].removeprefix("-"))
        if number is not None and number == int(number) and abs(number) < 2**63:
            numbers[place] = int(-number if text[place].startswith("-") else number)
    return numbers


def times(words: pl.Series, day_first: bool | None) -> pl.Series:
    """Read times as they are written, without their zones. If the order of day and month is open, they become null."""
    text = words.str.normalize("NFKC").str.to_uppercase()
    parts = text.str.extract_groups(_TIME).struct.unnest().with_columns(text=text)
    a, b, c, hour, minute = (pl.col(name).cast(pl.Int32) for name in ("a", "b", "c", "hour", "minute"))
    if day_first is None:
        late = parts.select(day=((c > 999) & (a > 12)).any(), month=((c > 999) & (b > 12)).any()).row(0)
        day_first = late[0] if late[0] != late[1] else None
    month, day = (b, a) if day_first else (a, b)
    year_last = pl.when((c > 999) & ((a == b) | (day_first is not None))).then(pl.format("{}-{}-{}", c, month, day))
    date = pl.when(a > 999).then(pl.format("{}-{}-{}", a, b, c)).otherwise(year_last)
    half = pl.coalesce("before", "after")
    hour = pl.when(half.is_null()).then(hour).when(hour <= 12).then(hour % 12 + 12 * half.is_in(["오후", "PM"]))
    clock = pl.format("{} {}:{}:", date, hour.fill_null(0), minute.fill_null(0)) + pl.col("second").fill_null("0")
    number, digits = pl.col("text").cast(pl.Float64, strict=False), pl.col("text").str.extract(r"^(\d{8}|\d{14})$")
    milliseconds = (
        pl.when(number.is_between(20_000, 80_000))
        .then((number - _EXCEL_DAYS_IN_1970) * 86_400_000)
        .when(number.is_between(1e9, 1e10))
        .then(number * 1000)
        .when(number.is_between(1e12, 1e13))
        .then(number)
    )
    readings = (
        clock.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False),
        digits.str.pad_end(14, "0").str.to_datetime("%Y%m%d%H%M%S", time_unit="us", strict=False),
        (milliseconds.round().cast(pl.Int64) * 1000).cast(pl.Datetime("us")),
    )
    return parts.select(pl.coalesce(readings)).to_series()


def zones(words: pl.Series) -> pl.Series:
    """Read how far each time is ahead of UTC, in microseconds. It is 0 if the time does not say."""
    parts = words.str.replace("KST$", "+09").str.extract_groups(r":\d\d(?:\.\d+)?\s*([+-])(\d\d):?(\d\d)?$")
    sign, hours, minutes = parts.struct.unnest()
    size = (hours.cast(pl.Int64) * 60 + minutes.cast(pl.Int64).fill_null(0)) * 60_000_000
    return size.zip_with(sign == "+", -size).fill_null(0)
