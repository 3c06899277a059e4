"""The kinds of chart that reports use. Every mark carries its interval, and no meaning rests on colour alone."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from manpan.base.text import Text
from manpan.report.document import Picture, Words
from manpan.report.font import FAMILY, register_font
from manpan.report.numbers import Amount
from manpan.stats.moments import Values

if TYPE_CHECKING:
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

WIDTH, DPI = 6.6, 140
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_LONGEST_WORD = 36
_MARKERS = "os^Dv<>"
_STYLE: Any = {
    "font.family": ["DejaVu Sans", FAMILY],
    "font.size": 10.5,
    "text.parse_math": False,  # A strategy may be called $x$.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}

Series = Mapping[str, Mapping[Any, Amount]]
"""Named lines, each with an amount at some places."""


def png(picture: Picture) -> bytes:
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    register_font()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        layout = ConstrainedLayoutEngine()
        figure = Figure((WIDTH, picture.height), DPI, layout=layout)
        picture.draw(figure)
        # Laid out here, since savefig would first draw it all once more.
        FigureCanvasAgg(figure)
        layout.execute(figure)
        figure.set_layout_engine(None)
        image = io.BytesIO()
        figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def _wrapped(label: object, width: int = 28) -> str:
    """Names stay on one line if they can."""
    width = max(width, *(len(word) for word in str(label).split() if len(word) <= _LONGEST_WORD), 1)
    return "\n".join(textwrap.wrap(str(label), width, max_lines=3, placeholder="…", break_on_hyphens=False))


def _look(number: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "marker": _MARKERS[(number + number // len(_COLOURS)) % len(_MARKERS)],
    }


def _spread(amounts: Sequence[Amount]) -> tuple[Values, Values]:
    value, low, high = np.array([amount.scaled for amount in amounts]).reshape(-1, 3).T
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def _legend(figure: "Figure", names: Sequence[str]) -> None:
    from matplotlib.lines import Line2D

    if len(names) > 1:
        handles = [Line2D([], [], linestyle="", **_look(number)) for number in range(len(names))]
        columns = 2 if max(map(len, names)) > 16 else 3
        figure.legend(handles, [_wrapped(name, 32) for name in names], loc="outside upper center", ncols=columns)


def _plain_ticks(axis: "Axis") -> None:
    from matplotlib.ticker import NullFormatter

    axis.set_major_formatter(
        lambda value, _: (
            f"{round(value, 10) + 0:,.10f}".rstrip("0").rstrip(".") if abs(value) < 1e10 else f"{value:.3g}"
        )
    )
    axis.set_minor_formatter(NullFormatter())


def _has_values(series: Series) -> bool:
    return any(amount.estimate.value is not None for line in series.values() for amount in line.values())


def _positive(series: Series) -> Series:
    return {
        name: {x: amount for x, amount in line.items() if x > 0 and amount.estimate.value}
        for name, line in series.items()
    }


def _described(title: Words, series: Series) -> str:
    """Alt text: the highest and the lowest mark."""
    marks = [
        (amount.scaled[0], f"{name} {place}: {amount.value}".strip())
        for name, line in series.items()
        for place, amount in line.items()
    ]
    known = sorted(mark for mark in marks if not math.isnan(mark[0]))
    if not known:
        return str(title)
    text = Text(
        "{title}, with 95% intervals. Highest: {top}. Lowest: {bottom}.",
        "{title}, 95% 구간 표시. 최고: {top}. 최저: {bottom}.",
    )
    return text(title=title, top=known[-1][1], bottom=known[0][1])


def dots(name: str, title: Words, series: Series, axis: str) -> list[Picture]:
    """A row for each label, with a dot and its interval for each series: a forest plot."""
    labels = list(dict.fromkeys(label for line in series.values() for label in line))

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        for number, line in enumerate(series.values()):
            value, error = _spread(list(line.values()))
            offset = (number - (len(series) - 1) / 2) * 0.7 / len(series)
            axes.errorbar(
                value,
                [labels.index(label) + offset for label in line],
                xerr=error,
                linestyle="",
                markersize=5,
                capsize=2,
                **_look(number),
            )
        axes.axvline(0, color="#555555", linewidth=0.8)
        axes.set_yticks(range(len(labels)), [_wrapped(label, 36) for label in labels])
        axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=_wrapped(axis, 52))
        axes.locator_params("x", nbins=6)
        _plain_ticks(axes.xaxis)
        _legend(figure, list(series))

    lines_of_text = max((_wrapped(label, 36).count("\n") + 1 for label in labels), default=1)
    height = 0.95 + len(labels) * max(0.1 + 0.17 * lines_of_text, 0.13 * len(series)) + 0.35 * (len(series) > 1)
    return [Picture(name, title, _described(title, series), min(height, 60), draw)] if _has_values(series) else []


@dataclass(frozen=True)
class Panel:
    title: Words
    axis: str
    series: Series
    level: Amount | None = None
    """Marked by a dashed line."""


def curves(
    name: str,
    title: Words,
    across: Words,
    panels: Sequence[Panel],
    log: bool = False,
    ticks: Mapping[int, str] | None = None,
    wide: bool = False,
) -> list[Picture]:
    """Amounts against a number, in one panel or several. If it is `wide`, that number's axis is logarithmic."""
    if log:  # A logarithmic axis has no place for 0.
        panels = [replace(panel, series=_positive(panel.series)) for panel in panels]
    panels = [panel for panel in panels if _has_values(panel.series)]
    columns = min(len(panels), 2)

    def draw(figure: "Figure") -> None:
        names = list(dict.fromkeys(name for panel in panels for name in panel.series))
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(math.ceil(len(panels) / columns), columns, place)
            for line_name, line in panel.series.items():
                value, error = _spread(list(line.values()))
                axes.errorbar(
                    list(line),
                    value,
                    yerr=error,
                    markersize=4,
                    linewidth=1.3,
                    elinewidth=0.9,
                    **_look(names.index(line_name)),
                )
            if panel.level:
                axes.axhline(panel.level.scaled[0], color=_COLOURS[1], linestyle="--", linewidth=1)
            if log or wide:
                axes.set(xscale="log", yscale="log" if log else "linear")
            else:
                axes.locator_params(
                    "x",
                    nbins=8 // columns,
                    integer=all(isinstance(x, int) for each in panel.series.values() for x in each),
                )
                axes.locator_params("y", nbins=5)
            axes.set(
                title=_wrapped(panel.title, 60 // columns),
                xlabel=str(across),
                ylabel=_wrapped(panel.axis, 44 // columns),
            )
            _plain_ticks(axes.xaxis)
            _plain_ticks(axes.yaxis)
            if ticks:
                spaced = list(ticks)[:: -math.ceil(len(ticks) * columns / 14)]
                axes.set_xticks(spaced, [ticks[x] for x in spaced])
        _legend(figure, names)

    if not panels:
        return []
    height = 3.8 if columns == 1 else 0.3 + 2.3 * math.ceil(len(panels) / 2)
    return [
        Picture(
            name, title, _described(f"{title}: {panels[0].title or panels[0].axis}", panels[0].series), height, draw
        )
    ]


def bars(name: str, title: Words, across: Words, series: Series, axis: str) -> list[Picture]:
    """A histogram over labelled bands."""

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        width = 0.85 / len(series)
        for number, line in enumerate(series.values()):
            value, error = _spread(list(line.values()))
            places = np.arange(len(line)) + (number - (len(series) - 1) / 2) * width
            axes.bar(places, value, width, color=_look(number)["color"], alpha=0.75)
            axes.errorbar(
                places,
                value,
                yerr=error,
                linestyle="",
                markersize=4 * (len(series) > 1),
                ecolor="black",
                **_look(number),
            )
            step = math.ceil(len(line) / 20)
            axes.set_xticks(
                range(0, len(line), step), list(line)[::step], rotation=45, ha="right", rotation_mode="anchor"
            )
        axes.set(xlabel=str(across), ylabel=_wrapped(axis, 36))
        axes.grid(axis="x", visible=False)
        _legend(figure, list(series))

    return [Picture(name, title, _described(title, series), 3.8, draw)] if _has_values(series) else []


@dataclass(frozen=True)
class Grid:
    """A heat map of signed amounts, by (row, column). `doubtful` cells are hatched."""

    title: Words
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], Amount]
    doubtful: frozenset[tuple[str, str]] = frozenset()


def heat_map(name: str, title: Words, grid: Grid, down: Words, across: Words, axis: str) -> list[Picture]:
    known = {cell: amount for cell, amount in grid.cells.items() if amount.estimate.value is not None}

    def draw(figure: "Figure") -> None:
        from matplotlib.patches import Rectangle

        sizes = [abs(amount.scaled[0]) for cell, amount in known.items() if cell not in grid.doubtful]
        reach = float(np.quantile(sizes or [abs(amount.scaled[0]) for amount in known.values()], 0.8)) or 1.0
        values = np.full((len(grid.rows), len(grid.columns)), np.nan)
        axes = figure.subplots()
        for (row, column), amount in known.items():
            y, x = grid.rows.index(row), grid.columns.index(column)
            value, low, high = amount.scaled
            values[y, x] = value
            if doubtful := (row, column) in grid.doubtful:
                axes.add_patch(
                    Rectangle(
                        (x - 0.5, y - 0.5), 1, 1, facecolor="#f4f4f4", hatch="///", edgecolor="#cccccc", linewidth=0
                    )
                )
            digits = 2 if 0 < high - low < 0.2 else 0 if abs(value) >= 100 or high - low > 20 else 1
            margin = "" if math.isnan(high - low) else f"\n±{(high - low) / 2:,.{digits}f}"
            colour = "white" if abs(value) > 0.6 * reach and not doubtful else "black"
            if len(grid.columns) <= 12:
                axes.text(x, y, f"{value:+z,.{digits}f}{margin}", ha="center", va="center", fontsize=8.5, color=colour)
        image = axes.imshow(values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
        slanted: dict[str, Any] = (
            {"rotation": 30, "ha": "right"} if max(map(len, grid.columns)) * len(grid.columns) > 48 else {}
        )
        axes.set_xticks(range(len(grid.columns)), [_wrapped(column, 18) for column in grid.columns], **slanted)
        axes.set_yticks(range(len(grid.rows)), [_wrapped(row, 18) for row in grid.rows])
        axes.set(title=_wrapped(grid.title, 56), xlabel=str(across), ylabel=str(down))
        axes.grid(visible=False)
        figure.colorbar(image, label=_wrapped(axis, 30), extend="both")

    alt = _described(
        f"{title} {grid.title}",
        {"": {f"{down} {row}, {across} {column}": amount for (row, column), amount in known.items()}},
    )
    return [Picture(name, title, alt, min(max(1.4 + 0.42 * len(grid.rows), 3), 30), draw)] if known else []
