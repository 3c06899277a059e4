"""Heat maps of signed amounts. Several heat maps can share one colour scale."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from manpan.base.text import Words
from manpan.report.canvas import INK, described, letters_wide, wrapped
from manpan.report.document import Picture, Plotted
from manpan.report.numbers import Amount, compact
from manpan.report.ticks import draw_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Place = tuple[str, str]
"""A cell's position, as the labels of its row and its column."""
Edge = tuple[Place, Place]
"""The side that two neighbouring cells share, given as those two cells."""
_LINES: tuple[dict[str, Any], ...] = (
    {"color": INK, "linewidth": 2.4},
    {"color": "#00a651", "linewidth": 2.4, "linestyle": (0, (1, 1))},
)


@dataclass(frozen=True)
class Grid:
    title: Words
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[Place, Amount]
    doubtful: frozenset[Place] = frozenset()
    """The cells whose values are uncertain. They are drawn hatched."""
    boundaries: Mapping[str, Sequence[Edge]] = field(default_factory=dict)
    """Up to two named lines, which are drawn along the edges between cells."""

    def known(self) -> dict[Place, Amount]:
        return {place: amount for place, amount in self.cells.items() if amount.estimate.value is not None}


def reach_of(grids: Iterable[Grid]) -> float:
    """Choose the absolute value at which the colour scale of these grids saturates.

    This is the 80th percentile of the cells that are not doubtful. With the maximum, a few large cells would wash out
    the rest.
    """
    sizes = [(place in grid.doubtful, abs(each.scaled[0])) for grid in grids for place, each in grid.known().items()]
    sure = [size for doubtful, size in sizes if not doubtful] or [size for _, size in sizes] or [0]
    return float(np.quantile(sure, 0.8)) or max(sure) or 1.0


def _label(amount: Amount, with_margin: bool) -> str:
    value, low, high = amount.scaled
    digits = 2 if 0 < high - low < 0.2 else 0 if abs(value) >= 100 or high - low > 20 else 1
    size, margin = (
        compact(x, 3) if abs(x) >= 1e4 else f"{x:,.{digits}f}" for x in (abs(value), max(high - value, value - low))
    )
    sign = "" if not size.strip("0.") else "+" if value > 0 else "−"
    return sign + size + (f"\n±{margin}" if with_margin and not math.isnan(high - low) else "")


def _draw_boundaries(axes: "Axes", grid: Grid) -> None:
    for (name, edges), look in zip(grid.boundaries.items(), _LINES, strict=False):
        axes.plot([], [], label=wrapped(name, 26), **look)
        for edge in edges:
            one, other = (np.array([grid.columns.index(column), grid.rows.index(row)]) for row, column in edge)
            half = (other - one)[::-1] / 2
            axes.plot(*np.transpose([(one + other) / 2 - half, (one + other) / 2 + half]), **look)


def heat_map(
    name: str, title: Words, grid: Grid, down: Words, across: Words, axis: str, reach: float | None = None
) -> list[Picture]:
    known, deepest = grid.known(), reach or reach_of([grid])
    # Margins of error make the rows taller. With 9 to 14 rows, leaving them out keeps the picture short.
    with_margins = len(grid.rows) <= 8 or len(grid.rows) > 14

    def draw(figure: "Figure") -> None:
        from matplotlib.patches import Rectangle

        values = np.full((len(grid.rows), len(grid.columns)), np.nan)
        axes = figure.subplots()
        for (row, column), amount in known.items():
            y, x = grid.rows.index(row), grid.columns.index(column)
            values[y, x] = amount.scaled[0]
            if doubtful := (row, column) in grid.doubtful:
                hatched: dict[str, Any] = {"facecolor": "#f4f4f4", "hatch": "///", "edgecolor": "#d5d5d5"}
                axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, linewidth=0, **hatched))
            colour = "white" if abs(values[y, x]) > 0.65 * deepest and not doubtful else "black"
            if len(grid.columns) <= 8:
                axes.text(x, y, _label(amount, with_margins), ha="center", va="center", fontsize=8, color=colour)
        _draw_boundaries(axes, grid)
        image = axes.imshow(values, cmap="RdBu", vmin=-deepest, vmax=deepest, aspect="auto")
        crowded = max(map(letters_wide, grid.columns)) * len(grid.columns) > 34
        axes.set(title=wrapped(grid.title, 44), xlabel=wrapped(across, 44), ylabel=wrapped(down, 32))
        draw_ticks(axes, "bottom", {x: wrapped(column, 16) for x, column in enumerate(grid.columns)}, slanted=crowded)
        draw_ticks(axes, "left", {y: wrapped(row, 16) for y, row in enumerate(grid.rows)})
        scale = figure.colorbar(image, label=wrapped(axis, 32), extend="both", aspect=30, pad=0.02).ax
        scale.locator_params("y", nbins=5)
        draw_ticks(scale, "right")
        if grid.boundaries:
            figure.legend(loc="upper center", ncols=2, borderpad=0)

    series = {"": {f"{down} {row}, {across} {column}": amount for (row, column), amount in known.items()}}
    height = 0.7 + 0.3 * bool(grid.title or grid.boundaries) + (0.32 if with_margins else 0.2) * len(grid.rows)
    blank = all(each.is_zero for each in known.values())
    columns = {
        column: {row: known[row, column] for row in grid.rows if (row, column) in known} for column in grid.columns
    }
    plotted = [Plotted("cells", title, f"{down} / {across}", axis, columns)]
    height = round(min(max(height, 2.6), 30), 1)
    return [Picture(name, title, described(title, series), height, draw, blank, plotted)] if known else []
