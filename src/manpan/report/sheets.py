"""Tables for spreadsheets, as the rows of a CSV file or of a sheet. Numbers and text keep their types."""

import csv
import io
import math
import re
from collections.abc import Iterator

from manpan.base.text import Text
from manpan.report.document import Command, Name, Table
from manpan.report.numbers import Amount

Field = str | int | float

FORMULA = r"^(\s*[-=+@]|[\t\r])"
"""The start of a text that a spreadsheet would run."""
_ENDS = (Text("low", "하한"), Text("high", "상한"), Text("unit", "단위"), Text("matches", "매치 수"))


def rows_of(table: Table, keyed: bool) -> Iterator[list[Field]]:
    """Yield the header and then the rows. An amount takes five columns: value, low, high, unit and matches."""
    measured = [any(isinstance(row[place], Amount) for row in table.rows) for place in range(len(table.head))]
    head, *rows = (
        [cell.key if keyed and isinstance(cell, Name) else cell for cell in row] for row in (table.head, *table.rows)
    )
    yield [
        each
        for name, wide in zip(head, measured, strict=True)
        for each in (str(name), *(f"{name} ({end})" for end in _ENDS if wide))
    ]
    for row in rows:
        yield [field for cell, wide in zip(row, measured, strict=True) for field in _fields(cell, wide)]


def _fields(cell: object, wide: bool) -> list[Field]:
    if isinstance(cell, Amount):
        return [*(number if math.isfinite(number) else "" for number in cell.scaled), cell.axis, cell.estimate.n]
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    field = cell if is_number else cell.text if isinstance(cell, Command) else str(cell)
    return [field, *("" for _ in _ENDS if wide)]  # type: ignore[list-item]


def csv_file(table: Table) -> bytes:
    """Encode a table as UTF-8 with a byte order mark. Without the mark, Korean Excel would read it as CP949."""
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows_of(table, keyed=True))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def inert(field: Field) -> Field:
    """Format a field for CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(field, str):
        return f"{field:.10g}" if isinstance(field, float) else field
    return f"'{field}" if re.match(FORMULA, field) else field
