"""The general kinds of picture: labelled rows, curves and histograms.

Every mark is drawn with its confidence interval, and no meaning depends on colour alone.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from manpan.base.text import Words
from manpan.report.canvas import COLOURS, INK, SOFT, described, letters_wide, wrapped
from manpan.report.document import Picture, Plotted, Series
from manpan.report.numbers import Amount
from manpan.report.ticks import draw_ticks
from manpan.stats.moments import Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "os^Dv<>"
_LABEL = 24


def _look(number: int) -> dict[str, Any]:
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": _MARKERS[(number + number // len(COLOURS)) % len(_MARKERS)],
    }


def _values_and_errors(line: Mapping[Any, Amount]) -> tuple[Values, Values]:
    value, low, high = np.array([amount.scaled for amount in line.values()]).reshape(-1, 3).T
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def _mark_unbounded(draw_line: Callable[..., object], places: Iterable[float], line: Mapping[Any, Amount]) -> None:
    """Draw a dotted line across the picture at each mark that lacks an interval, so that it does not look exact."""
    for place, amount in zip(places, line.values(), strict=True):
        if amount.estimate.is_open:
            draw_line(place, color=SOFT, linestyle=":", linewidth=0.8)


class _Legend:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = [wrapped(name, 48) for name in names] if len(names) > 1 else []
        widest = max((letters_wide(line) for name in self._names for line in name.splitlines()), default=0)
        self._columns = max(min(60 // (widest + 7), 5), 1)
        self.height = 0.21 * math.ceil(sum(name.count("\n") + 1 for name in self._names) / self._columns)

    def draw(self, figure: "Figure") -> None:
        from matplotlib.lines import Line2D

        if self._names:
            handles = [Line2D([], [], linestyle="", **_look(number)) for number in range(len(self._names))]
            tight: dict[str, Any] = {"handletextpad": 0, "columnspacing": 0.8, "borderpad": 0}
            figure.legend(handles, self._names, loc="upper center", ncols=self._columns, **tight)


def _amounts(series: Series) -> list[Amount]:
    return [amount for line in series.values() for amount in line.values() if amount.estimate.value is not None]


def _picture(name: str, title: Words, plotted: Sequence[Plotted], height: float, draw: Any) -> list[Picture]:
    values = [each.estimate.value for plot in plotted for each in _amounts(plot.series)]
    alt, blank = described(title, plotted[0].series), len(values) < 2 or not any(values)
    return [Picture(name, title, alt, round(height, 1), draw, blank, plotted)] if values else []


def rows(name: str, title: Words, series: Series, axis: Words) -> list[Picture]:
    """Draw a row for each label. One series is drawn as bars with their values, and several series as dots."""
    every = list(dict.fromkeys(label for line in series.values() for label in line))
    labels = [x for x in every if any(x in line and not line[x].off for line in series.values())] or every
    series = {name: {x: line[x] for x in labels if x in line} for name, line in series.items()}
    legend = _Legend(list(series))

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        for number, line in enumerate(series.values()):
            value, error = _values_and_errors(line)
            places = np.array([*map(labels.index, line)]) + (number - (len(series) - 1) / 2) * 0.7 / len(series)
            _mark_unbounded(axes.axhline, places, line)
            if len(series) == 1:
                _labelled_bars(axes, line, value, error)
            else:
                axes.errorbar(value, places, xerr=error, linestyle="", markersize=5, capsize=2, **_look(number))
        axes.axvline(0, color=SOFT, linewidth=0.8)
        axes.set(ylim=(len(labels) - 0.5, -0.5))
        axes.spines["left"].set_visible(False)
        axes.locator_params("x", nbins=4)
        draw_ticks(axes, "bottom", grid=True)
        draw_ticks(axes, "left", {place: wrapped(x, _LABEL) for place, x in enumerate(labels)}, grid=len(series) > 1)
        figure.text(0.5, 0, wrapped(axis, 64), ha="center", va="bottom", fontsize=9.5, color=SOFT)
        legend.draw(figure)

    lines_of_text = max((wrapped(label, _LABEL).count("\n") + 1 for label in labels), default=1)
    height = 0.7 + len(labels) * max(0.26, 0.17 * lines_of_text, 0.12 * len(series)) + legend.height
    return _picture(name, title, [Plotted("bar", title, "", axis, series)], min(max(height, 1.6), 60), draw)


def _labelled_bars(axes: "Axes", line: Mapping[str, Amount], value: Values, error: Values) -> None:
    colours = [COLOURS[int(each < 0)] for each in value]
    axes.barh(range(len(line)), value, 0.62, xerr=error, color=colours, alpha=0.8, error_kw={"elinewidth": 1})
    axes.use_sticky_edges = False
    draw_ticks(axes, "right", {place: each.rounded[0] for place, each in enumerate(line.values())})


def _spaced(names: Mapping[Any, str], room: int) -> dict[Any, str]:
    """Choose evenly spaced labels for the x axis, as many as fit in a width of `room` letters."""
    step = math.ceil(len(names) * (max(map(letters_wide, names.values())) + 1) / room)
    return {x: names[x] for x in list(names)[::-step]}


@dataclass(frozen=True)
class Plot:
    """One of the plots in a picture of curves. It is unrelated to a balance study's panels of players."""

    title: Words
    axis: str
    series: Series
    level: Amount | None = None
    """A reference value, which is marked by a dashed horizontal line."""


def _positive(series: Series) -> Series:
    return {name: {x: y for x, y in line.items() if x > 0 and not y.is_zero} for name, line in series.items()}


def curves(
    name: str,
    title: Words,
    across: Words,
    panels: Sequence[Plot],
    log: bool = False,
    ticks: Mapping[int, str] | None = None,
    wide: bool = False,
) -> list[Picture]:
    """Plot amounts against a number, in one panel or several.

    With `log`, both axes are logarithmic. With `wide`, only the x axis is.
    """
    if log:  # A logarithmic axis has no place for 0.
        panels = [replace(panel, series=_positive(panel.series)) for panel in panels]
    panels = [panel for panel in panels if _amounts(panel.series)]
    panels = [panel for panel in panels if not all(each.is_zero for each in _amounts(panel.series))] or panels
    if not panels:
        return []
    columns, names = min(len(panels), 2), list(dict.fromkeys(name for panel in panels for name in panel.series))
    legend = _Legend(names)

    def draw(figure: "Figure") -> None:
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(math.ceil(len(panels) / columns), columns, place)
            for line_name, line in panel.series.items():
                value, error = _values_and_errors(line)
                look = _look(names.index(line_name))
                _mark_unbounded(axes.axvline, line, line)
                axes.errorbar(list(line), value, yerr=error, markersize=4, linewidth=1.3, elinewidth=0.9, **look)
            if panel.level:
                axes.axhline(panel.level.scaled[0], color=COLOURS[1], linestyle="--", linewidth=1)
            if log or wide:
                axes.set(xscale="log", yscale="log" if log else "linear")
            else:
                whole = all(isinstance(x, int) for each in panel.series.values() for x in each)
                axes.locator_params("x", nbins=8 // columns, integer=whole)
                axes.locator_params("y", nbins=5)
            axes.set(
                title=wrapped(panel.title, 54 // columns),
                xlabel=wrapped(across, 56 // columns),
                ylabel=wrapped(panel.axis, 30 - 6 * (columns > 1)),
            )
            draw_ticks(axes, "bottom", _spaced(ticks, 46 // columns) if ticks else None, grid=True)
            draw_ticks(axes, "left", grid=True)
        legend.draw(figure)

    height = legend.height + (2.8 if columns == 1 else 2.4 * math.ceil(len(panels) / 2))
    plotted = [
        Plotted("scatter", each.title or title, across, each.axis, each.series, (log or wide, log)) for each in panels
    ]
    return _picture(name, title, plotted, height, draw)


def bars(name: str, title: Words, across: Words, series: Series, axis: str) -> list[Picture]:
    """Draw a histogram over labelled bands."""
    legend = _Legend(list(series))

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        width, marker = 0.85 / len(series), 3 * (len(series) > 1)
        for number, line in enumerate(series.values()):
            value, error = _values_and_errors(line)
            places = np.arange(len(line)) + (number - (len(series) - 1) / 2) * width
            axes.bar(places, value, width, color=_look(number)["color"], alpha=0.8)
            axes.errorbar(places, value, error, ls="", markersize=marker, ecolor=INK, elinewidth=1, **_look(number))
        axes.set(xlabel=str(across), ylabel=wrapped(axis, 30))
        axes.locator_params("y", nbins=8)
        draw_ticks(axes, "bottom", _spaced(dict(enumerate([*series.values()][-1])), 54))
        draw_ticks(axes, "left", grid=True)
        legend.draw(figure)

    return _picture(name, title, [Plotted("column", title, across, axis, series)], 2.8 + legend.height, draw)
