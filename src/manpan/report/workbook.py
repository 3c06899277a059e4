"""A report's workbook: a sheet of contents, a sheet for each table, and a sheet of charts that Excel can edit."""

import io
import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from manpan.base.text import Text, language
from manpan.report.canvas import COLOURS, SOFT
from manpan.report.document import Picture, Plotted, Table
from manpan.report.sheets import Field, rows_of

_CONTENTS, _CHARTS = Text("contents", "차례"), Text("charts", "차트")
_HEAD = (Text("Sheet", "시트"), Text("Table", "표"), Text("Note", "비고"))
_CHARTS_NOTE = Text("Each chart is drawn from the cells beside it.", "각 차트는 옆에 있는 칸의 값으로 그립니다.")
_ERRORS = (Text("to the low end", "하한까지"), Text("to the high end", "상한까지"))
_SHEET_NAME = 31
_ROW_PIXELS, _CHART_ROWS, _CHART_COLUMNS, _CHART_WIDTH = 20, 18, 11, 680


def new_book(file: Any, **options: bool) -> Any:
    import xlsxwriter

    book = xlsxwriter.Workbook(file, options)
    book.set_properties({"created": datetime(1980, 1, 1)})  # A fixed date makes the file reproducible.
    return book


def write_row(
    sheet: Any, row: int, fields: Sequence[Field | datetime | None], style: Any = None, first: int = 0
) -> None:
    """Write numbers as numbers, and text as text that can never be taken for a formula."""
    for column, field in enumerate(fields, first):
        if isinstance(field, str):
            text = field.encode(errors="replace").decode()
            if text.startswith("<r>"):  # Older XlsxWriter versions would read this as rich-text markup.
                sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
            elif text:
                sheet.write_string(row, column, text, style)
        elif isinstance(field, datetime):
            sheet.write_string(row, column, field.isoformat(" "))
        elif isinstance(field, bool):
            sheet.write_boolean(row, column, field)
        elif field is not None and math.isfinite(field):
            sheet.write_number(row, column, field)


def _sheet_names(tables: Sequence[Table]) -> list[str]:
    """Name the tables' sheets: in English as their CSV files are named, and in Korean by their titles."""
    taken, names = {str(_CONTENTS), str(_CHARTS), "history"}, []  # Excel keeps the last for itself.
    for number, table in enumerate(tables):
        title = (
            re.sub(r"[\[\]:*?/\\'\U00010000-\U0010ffff\ud800-\udfff]", " ", str(table.title))
            if language() == "ko"
            else ""
        )
        name = " ".join(title.split()) or table.name
        names.append(
            name if len(name) <= _SHEET_NAME and name.lower() not in taken else f"{name[: _SHEET_NAME - 5]}~{number}"
        )
        taken.add(names[-1].lower())
    return names


def _write_table(sheet: Any, table: Table, heading: Any) -> None:
    rows = list(rows_of(table, keyed=False))
    sheet.freeze_panes(1, 1)
    for column, fields in enumerate(zip(*rows[1:], strict=True)):
        widest = max((len(each.encode(errors="replace")) for each in fields if isinstance(each, str)), default=0)
        sheet.set_column(column, column, min(max(widest + 2, 14), 60))
    for number, row in enumerate(rows):
        write_row(sheet, number, row, None if number else heading)


def _write_plot(book: Any, sheet: Any, top: int, plot: Plotted, heading: Any) -> int:
    """Write a plot's figures from row `top`, with its chart to their left. Return the next free row.

    The chart takes its titles from cells too, so that no name of the user's is read as a formula.
    """
    places = list(dict.fromkeys(place for line in plot.series.values() for place in line))
    left, first, count = _CHART_COLUMNS, top + 2, len(plot.series)
    names = [name or str(plot.axis) for name in plot.series]
    write_row(sheet, top, [str(plot.title), str(plot.axis)], heading, left)
    write_row(
        sheet,
        top + 1,
        [str(plot.across), *names, *(f"{name}: {end}" for end in _ERRORS for name in names)],
        heading,
        left,
    )
    for row, place in enumerate(places, first):
        marks = [line[place].scaled if place in line else (math.nan,) * 3 for line in plot.series.values()]
        numbers = [
            *(value for value, _, _ in marks),
            *(value - low for value, low, _ in marks),
            *(high - value for value, _, high in marks),
        ]
        write_row(sheet, row, [place, *numbers], None, left)
    last = first + len(places) - 1
    if plot.kind == "cells":  # Excel has no chart for a heat map, but can colour its cells.
        colours = {"min_color": "#f4a582", "mid_color": "#ffffff", "max_color": "#92c5de"}
        sheet.conditional_format(
            first, left + 1, last, left + count, {"type": "3_color_scale", "mid_type": "num", "mid_value": 0, **colours}
        )
        return last + 3
    rows = max(_CHART_ROWS, len(places) * count + 6) if plot.kind == "bar" else _CHART_ROWS
    chart = _chart(book, plot, str(_CHARTS), top, last)
    chart.set_size({"width": _CHART_WIDTH, "height": _ROW_PIXELS * rows})
    sheet.insert_chart(top, 0, chart)
    return max(top + rows, last) + 2


def _chart(book: Any, plot: Plotted, sheet: str, top: int, last: int) -> Any:
    from xlsxwriter.utility import xl_range_abs

    def cells(column: int) -> str:
        return f"='{sheet}'!{xl_range_abs(top + 2, left + column, last, left + column)}"

    left, count, lying = _CHART_COLUMNS, len(plot.series), plot.kind == "bar"
    chart = book.add_chart(
        {"type": plot.kind} | ({"subtype": "straight_with_markers"} if plot.kind == "scatter" else {})
    )
    for number in range(count):
        colour = {"color": COLOURS[number % len(COLOURS)]}
        errors = {"minus_values": cells(1 + count + number), "plus_values": cells(1 + 2 * count + number)}
        marker = {"type": "circle", "size": 5, "fill": colour, "border": colour}
        chart.add_series(
            {"name": [sheet, top + 1, left + 1 + number], "categories": cells(0), "values": cells(1 + number)}
            | {"x_error_bars" if lying else "y_error_bars": {"type": "custom", "line": {"color": SOFT}, **errors}}
            | (
                {"line": colour | {"width": 1.5}, "marker": marker}
                if plot.kind == "scatter"
                else {"fill": colour, "gap": 60}
            )
        )
    plain, (log_x, log_y) = {"size": 10, "bold": False}, ({"log_base": 10} if each else {} for each in plot.log)
    across: dict[str, object] = {"name": [sheet, top + 1, left], "name_font": plain} if plot.across else {}
    across |= {"label_position": "low", "reverse": lying, **log_x}
    values = {"name": [sheet, top, left + 1], "name_font": plain, "label_position": "low", **log_y}
    values |= {"major_gridlines": {"visible": True, "line": {"color": "#dde1e6"}}}
    chart.set_x_axis(values if lying else across)
    chart.set_y_axis(across if lying else values)
    chart.set_title({"name": [sheet, top, left], "name_font": {"size": 13}})
    chart.set_legend({"position": "bottom"} if count > 1 else {"none": True})
    return chart


def workbook(tables: Sequence[Table], pictures: Sequence[Picture]) -> bytes:
    data, names = io.BytesIO(), _sheet_names(tables)
    plots = [
        plot for each in {each.name: each for each in pictures}.values() if not each.blank for plot in each.plotted
    ]
    listed = [(name, table.title, table.note or "") for name, table in zip(names, tables, strict=True)]
    listed += [(str(_CHARTS), Text("Charts", "차트"), _CHARTS_NOTE)] * bool(plots)
    with new_book(data, in_memory=True) as book:
        heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
        for name, table in zip([str(_CONTENTS), *names], [Table("", "", _HEAD, listed), *tables], strict=True):
            _write_table(book.add_worksheet(name), table, heading)
        if plots:
            sheet, top, bold = book.add_worksheet(str(_CHARTS)), 0, book.add_format({"bold": True})
            sheet.set_column(_CHART_COLUMNS, _CHART_COLUMNS, 36)
            sheet.set_column(_CHART_COLUMNS + 1, _CHART_COLUMNS + 3 * max(len(plot.series) for plot in plots), 18)
            for plot in plots:
                top = _write_plot(book, sheet, top, plot, bold)
    return data.getvalue()
