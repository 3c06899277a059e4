"""The size, style and axes that all pictures share, and their rendering as PNG files with a title and a source line."""

import math
import struct
import textwrap
import zlib
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from manpan.base.interpreter import importing
from manpan.base.text import Text, Words
from manpan.report.document import Picture, Series
from manpan.report.font import FAMILY, LATIN, legible, register_font
from manpan.stats.moments import Values

if TYPE_CHECKING:
    import PIL.Image
    from matplotlib.figure import Figure

WIDTH, DPI = 5.2, 370
"""The width is in inches. A file is as wide as a Full HD slide, and on a phone its type is about 10 pixels high."""
_PAGE_DPI, _TALLEST_SLIDE = DPI // 2, 12
"""A page embeds a copy at this resolution. A picture of more inches than a slide can show is drawn only at that."""
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, SOFT = "#1c2127", "#56606b"
_LONGEST_WORD, _ROW_ABOVE = 28, 2
_PAD = 0.06
"""The space around the parts of a picture, in inches."""
_STYLE: Any = {
    "font.family": [LATIN, FAMILY],
    "font.size": 10,
    "text.parse_math": False,  # A strategy may be called $x$.
    "text.hinting": "no_hinting",  # Hinting is slow, and is lost when a page scales the picture.
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3ad",
    "axes.labelcolor": SOFT,
    "axes.labelsize": 9.5,
    "axes.titlesize": 10,
    "axes.titley": 1,  # Otherwise both axes are measured again, to keep the title clear of them.
    "legend.frameon": False,
    "legend.fontsize": 9.5,
}


class Image(NamedTuple):
    """A rendered picture. A page crops away the title and the source line, and adds a heading of its own."""

    png: bytes
    embedded: bytes
    shape: float
    """The aspect ratio (width over height) of the cropped picture."""
    above: float
    """The share of the cropped-away height that lies above the picture, where the title is."""


@cache
def load_matplotlib() -> None:
    with importing():
        import_module("matplotlib.figure")
        register_font()


def render(picture: Picture, source: str) -> Image:
    load_matplotlib()
    import matplotlib.style
    import PIL.Image
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    title, source = wrapped(picture.title, 50), wrapped(source, 88)
    above, below = 0.15 + 0.2 * len(title.splitlines()), 0.125 + 0.125 * len(source.splitlines())
    height = below + picture.height + above
    dpi = DPI if height <= _TALLEST_SLIDE else _PAGE_DPI
    with matplotlib.style.context(["default", _STYLE]):
        canvas: Any = FigureCanvasAgg(figure := Figure((WIDTH, height), dpi))
        picture.draw(figure)
        _lay_out(figure, below / height, 1 - above / height)
        figure.text(0.015, 1 - (above - 0.06) / height, title, va="bottom", fontsize=11.5)
        figure.text(0.015, (below - 0.06) / height, source, va="top", fontsize=7, color=SOFT)
        canvas.draw()
    full = PIL.Image.frombuffer("RGBX", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
    return Image(
        _png(full, dpi), _png(full.reduce(dpi // _PAGE_DPI), _PAGE_DPI), WIDTH / picture.height, above / (above + below)
    )


def _lay_out(figure: "Figure", bottom: float, top: float) -> None:
    """Fit the legend, the axes and any caption under them between two heights, given as shares of the figure's.

    matplotlib's own layouts measure everything twice, which takes as long as drawing it.
    """
    for legend in figure.legends:
        legend.set_bbox_to_anchor((0, bottom, 1, top - bottom))
        top = max(legend.get_window_extent().y0 / figure.bbox.height, (bottom + top) / 2)
    for caption in figure.texts:
        caption.set_y(bottom + _PAD / figure.get_figheight())
        bottom = caption.get_window_extent().y1 / figure.bbox.height

    # How far the labels in each cell of the grid reach beyond it, to the left, below, to the right and above.
    plots: list[Any] = figure.axes
    cells = [axes.get_subplotspec().get_topmost_subplotspec() for axes in plots]  # A colour bar shares its map's cell.
    margins = np.zeros((*cells[0].get_gridspec().get_geometry(), 4))
    for axes, cell in zip(plots, cells, strict=True):
        labelled = axes.get_tightbbox(for_layout_only=True).transformed(figure.transFigure.inverted())
        beyond = (labelled.extents - cell.get_position(figure).extents) * (-1, -1, 1, 1)
        place = cell.rowspan.start, cell.colspan.start
        margins[place] = np.maximum(margins[place], beyond)
    margins += np.tile(_PAD / figure.get_size_inches(), 2)
    columns, rows = margins.max(axis=0)[:, ::2], margins.max(axis=1)[::-1, 1::2]
    (left, right, wspace), (bottom, top, hspace) = _fitted(0, 1, columns), _fitted(bottom, top, rows)
    figure.subplots_adjust(left, bottom, right, top, wspace, hspace)


def _fitted(start: float, end: float, margins: Values) -> tuple[float, float, float]:
    """Fit a line of equal cells, given the margins before and after each.

    Return where the first starts, where the last ends, and the gap as a share of a cell. Margins that would leave
    hardly any room are narrowed.
    """
    gaps, gap = len(margins) - 1, max(margins[:-1, 1] + margins[1:, 0], default=0)
    before, after = margins[0, 0], margins[-1, 1]
    scale = min(1, 0.9 * (end - start) / (before + gaps * gap + after))
    start, end, gap = start + scale * before, end - scale * after, scale * gap
    return start, end, gap * len(margins) / (end - start - gaps * gap)


def _png(image: "PIL.Image.Image", dpi: int) -> bytes:
    """Encode an image as an opaque PNG file, with each row stored as its difference from the row above.

    Most of a chart is then runs of zeros. Pillow tries every filter on every row, which takes several times as long.
    """
    width, height = image.size
    pixels = np.frombuffer(image.tobytes("raw", "RGB"), np.uint8).reshape(height, -1)
    rows = np.empty((height, 1 + 3 * width), np.uint8)
    rows[:, 0], rows[0, 1:] = _ROW_ABOVE, pixels[0]  # A row starts with the number of its filter.
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBBxxx", width, height, 8, 2),
        b"pHYs" + struct.pack(">IIB", *[round(dpi / 0.0254)] * 2, 1),
        b"IDAT" + packer.compress(rows.data) + packer.flush(),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def letters_wide(text: str) -> int:
    """Estimate a text's width in Latin letters. A Hangul syllable is nearly twice as wide as one of those."""
    return len(text) + sum(letter >= "\u3131" for letter in text) * 2 // 3


def wrapped(label: object, width: int = 28) -> str:
    """Make a label drawable, and wrap it into as few lines as fit. Every name in a picture passes through here."""
    text = legible(str(label))
    width = width * len(text) // max(letters_wide(text), 1)
    width = max(width, *(len(word) for word in text.split() if len(word) <= _LONGEST_WORD), 1)
    return "\n".join(textwrap.wrap(text, width, max_lines=3, placeholder="…", break_on_hyphens=False))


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
