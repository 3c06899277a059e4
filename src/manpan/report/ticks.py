"""The labels and grid lines along an axis, drawn as plain texts and one line.

Each of matplotlib's own ticks is five artists, and is worked out anew whenever its axis is measured or drawn. That
takes a third of a picture's time.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from manpan.report.font import LATIN
from manpan.report.numbers import compact, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_GAP = 0.05
"""The space on each side of the labels, in inches."""
_ALIGNED = {"bottom": ("center", "top"), "left": ("right", "center_baseline"), "right": ("left", "center_baseline")}


def _round_numbers(axis: "Axis") -> dict[float, str]:
    low, high = sorted(axis.get_view_interval())
    written, slack = compact if max(-low, high) >= 1e4 else plain, 1e-9 * min(abs(low), abs(high))
    return {place: written(place) for place in axis.get_majorticklocs() if low - slack <= place <= high + slack}


def draw_ticks(
    axes: "Axes",
    side: Literal["bottom", "left", "right"],
    names: Mapping[Any, str] | None = None,
    grid: bool = False,
    slanted: bool = False,
) -> None:
    """Label the places in `names`, or else the round numbers that the axis chooses. Call this after all plotting."""
    from matplotlib.lines import Line2D
    from matplotlib.ticker import NullLocator
    from matplotlib.transforms import ScaledTranslation

    upright, edge = side != "bottom", int(side == "right")
    axis, along = (axes.yaxis, axes.get_yaxis_transform()) if upright else (axes.xaxis, axes.get_xaxis_transform())

    def point(place: Any, across: Any) -> tuple[Any, Any]:
        return (across, place) if upright else (place, across)

    def outwards(inches: float) -> ScaledTranslation:
        return ScaledTranslation(*point(0, inches if edge else -inches), axes.figure.dpi_scale_trans)

    if names:
        axis.set_view_interval(min(names), max(names))  # This only ever widens the view.
    shown = names or _round_numbers(axis)
    axis.set_major_locator(NullLocator())
    axis.set_minor_locator(NullLocator())

    look: dict[str, Any] = {"ha": _ALIGNED[side][0], "va": _ALIGNED[side][1], "transform": along + outwards(_GAP)}
    look |= {"rotation": 35, "ha": "right"} if slanted else {}
    if "".join(shown.values()).isascii():
        look["family"] = LATIN  # A second font is looked up whenever a text is measured or drawn.
    labels = [axes.text(*point(place, edge), name, color="black", **look) for place, name in shown.items()]
    depth = max((label.get_window_extent().size[int(not upright)] for label in labels), default=0) / axes.figure.dpi
    axis.set_label_coords(*point(0.5, edge), axes.transAxes + outwards(depth + 2 * _GAP))
    if grid:
        ends = point(np.repeat(list(shown), 3), [0, 1, np.nan] * len(shown))
        axes.add_artist(Line2D(*ends, color="#e9ecef", linewidth=0.8, zorder=0.5, transform=along))
