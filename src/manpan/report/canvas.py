"""The size, style and axes that all pictures share, and their rendering as PNG files with a title and a source line."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from manpan.base.text import Text, Words
from manpan.report.document import Picture
from manpan.report.font import FAMILY, LATIN, legible, register_font
from manpan.report.numbers import Amount, compact, plain

if TYPE_CHECKING:
    from matplotlib.axis import Axis

WIDTH, DPI = 5.2, 160
"""The width is in inches. When a picture is scaled to fit a phone, its type is about 10 pixels high."""
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, SOFT = "#1c2127", "#56606b"
_LONGEST_WORD = 28
_STYLE: Any = {
    "font.family": [LATIN, FAMILY],
    "font.size": 10,
    "text.parse_math": False,  # A strategy may be called $x$.
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3ad",
    "axes.labelcolor": SOFT,
    "axes.labelsize": 9.5,
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e9ecef",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.minor.size": 0,
    "ytick.minor.size": 0,
}

Series = Mapping[str, Mapping[Any, Amount]]
"""The data of a picture. Each named line maps positions on an axis, either labels or numbers, to amounts."""


class Image(NamedTuple):
    """A rendered picture. A page crops away the title and the source line, and adds a heading of its own."""

    png: bytes
    shape: float
    """The aspect ratio (width over height) of the cropped picture."""
    above: float
    """The share of the cropped-away height that lies above the picture, where the title is."""


def render(picture: Picture, source: str) -> Image:
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from matplotlib.transforms import Bbox

    register_font()
    title, source = wrapped(picture.title, 50), wrapped(source, 88)
    above, below = 0.15 + 0.2 * len(title.splitlines()), 0.125 + 0.125 * len(source.splitlines())
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        layout = ConstrainedLayoutEngine()
        figure = Figure((WIDTH, picture.height), DPI, layout=layout)
        picture.draw(figure)
        # Run the layout here, because savefig would draw the whole figure an extra time to do so.
        FigureCanvasAgg(figure)
        layout.execute(figure)
        figure.set_layout_engine(None)
        for legend in figure.legends:  # An unanchored legend would move to the edge of the larger saved image.
            legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
        figure.text(0.015, 1 + 0.06 / picture.height, title, va="bottom", fontsize=11.5)
        figure.text(0.015, -0.06 / picture.height, source, va="top", fontsize=7, color=SOFT)
        image, whole = io.BytesIO(), Bbox([[0, -below], [WIDTH, picture.height + above]])
        figure.savefig(image, format="png", bbox_inches=whole, metadata={"Software": None})
    return Image(image.getvalue(), WIDTH / picture.height, above / (above + below))


def letters_wide(text: str) -> int:
    """Estimate a text's width in Latin letters. A Hangul syllable is nearly twice as wide as one of those."""
    return len(text) + sum(letter >= "\u3131" for letter in text) * 2 // 3


def wrapped(label: object, width: int = 28) -> str:
    """Make a label drawable, and wrap it into as few lines as fit. Every name in a picture passes through here."""
    text = legible(str(label))
    width = width * len(text) // max(letters_wide(text), 1)
    width = max(width, *(len(word) for word in text.split() if len(word) <= _LONGEST_WORD), 1)
    return "\n".join(textwrap.wrap(text, width, max_lines=3, placeholder="…", break_on_hyphens=False))


def plain_ticks(axis: "Axis") -> None:
    from matplotlib.ticker import NullFormatter

    axis.set_major_formatter(lambda x, _: (compact if max(map(abs, axis.get_view_interval())) >= 1e4 else plain)(x))
    axis.set_minor_formatter(NullFormatter())


def described(title: Words, series: Series) -> str:
    """Write a picture's alt text, which names its highest and lowest marks."""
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
