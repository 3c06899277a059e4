"""Tables for spreadsheets, as a CSV file for each and one workbook for all. Numbers and text keep their types."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from datetime import datetime

from manpan.base.text import Text
from manpan.report.document import Command, Table
from manpan.report.numbers import Amount

Field = str | int | float

_ENDS = (Text("low", "하한"), Text("high", "상한"), Text("unit", "단위"), Text("matches", "매치 수"))
_CONTENTS = (Text("Sheet", "시트"), Text("Table", "표"), Text("Note", "비고"))
_SHEET_NAME = 31


def _rows(table: Table) -> Iterator[list[Field]]:
    """Yield the header and then the rows. An amount takes five columns: value, low, high, unit and matches."""
    measured = [any(isinstance(row[place], Amount) for row in table.rows) for place in range(len(table.head))]
    yield [
        each
        for name, wide in zip(table.head, measured, strict=True)
        for each in (str(name), *(f"{name} ({end})" for end in _ENDS if wide))
    ]
    for row in table.rows:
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
    csv.writer(text).writerows(map(_inert, row) for row in _rows(table))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(field: Field) -> Field:
    """Format a field for CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(field, str):
        return f"{field:.10g}" if isinstance(field, float) else field
    return f"'{field}" if field.lstrip().startswith(("=", "+", "-", "@")) or field.startswith(("\t", "\r")) else field


def workbook(tables: Sequence[Table]) -> bytes:
    """Make a workbook with a sheet of contents, followed by a sheet for each table."""
    import xlsxwriter

    data = io.BytesIO()
    book = xlsxwriter.Workbook(data, {"in_memory": True})
    book.set_properties({"created": datetime(1980, 1, 1)})  # A fixed date makes the file reproducible.
    heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
    names = [
        table.name if len(table.name) <= _SHEET_NAME else f"{table.name[: _SHEET_NAME - 5]}~{number}"
        for number, table in enumerate(tables)
    ]
    listed = [(name, table.title, table.note or "") for name, table in zip(names, tables, strict=True)]
    for name, table in zip(["contents", *names], [Table("", "", _CONTENTS, listed), *tables], strict=True):
        sheet, rows = book.add_worksheet(name), list(_rows(table))
        sheet.freeze_panes(1, 1)
        for column, fields in enumerate(zip(*rows, strict=True)):
            widest = max(
                (len(each.encode(errors="replace")) for each in fields[1:] if isinstance(each, str)), default=0
            )
            sheet.set_column(column, column, min(max(widest + 2, 14), 60))
            for row, field in enumerate(fields):
                if not isinstance(field, str):
                    sheet.write_number(row, column, field)
                elif field.startswith("<r>"):  # Older XlsxWriter versions would read this as rich-text markup.
                    sheet.write_rich_string(row, column, field[:1], book.add_format(), field[1:])
                elif field:
                    sheet.write_string(row, column, field.encode(errors="replace").decode(), None if row else heading)
    book.close()
    return data.getvalue()
