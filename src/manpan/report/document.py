"""The content of a report, before it is written as HTML, Markdown or a workbook.

Every string here is plain text. The writer of each format escapes it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from manpan.base.text import Text, Words, language
from manpan.report.numbers import Amount

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from manpan.engine.game import Game
    from manpan.engine.notation.scene import Scene
    from manpan.replays.story import Round

REPORT, PAGE, FIGURES = "report", "index.html", "report.json"

T = TypeVar("T")


@dataclass(frozen=True)
class Command:
    text: str


class Name(str):
    """A name in words for readers, with the `key` that programs know it by. A CSV file gets the key."""

    key: str

    @classmethod
    def of(cls, words: str, key: str) -> "Name":
        name = cls(words)
        name.key = key
        return name


Cell = Words | int | float | Amount | Command


def _is_off(cells: Sequence[object]) -> bool:
    """Whether these cells hold amounts, and the rules make every one of those amounts 0."""
    amounts = [cell for cell in cells if isinstance(cell, Amount)]
    return bool(amounts) and all(each.off for each in amounts)


@dataclass(frozen=True)
class Table:
    name: str
    """The name of the table's CSV file, and of its sheet in the workbook."""
    title: Words
    head: Sequence[object]
    rows: Sequence[Sequence[object]]
    """Each item of a row is a `Cell`."""
    note: Words | None = None
    folded: bool = True
    """Whether a page keeps the table collapsed until the reader opens it."""
    blank: bool = False
    """Whether the table has nothing to tell. It is still written to a file, but the page leaves it out."""

    def shown(self) -> "Table":
        """Return the table as a page shows it, without empty columns or figures that the rules switch off.

        The CSV files and the workbook keep those rows and columns, because programs read them.
        """
        rows = [row for row in self.rows if not _is_off(row)]
        columns = ([row[place] for row in rows] for place in range(len(self.head)))
        kept = [
            place for place, cells in enumerate(columns) if not _is_off(cells) and any(cell != "" for cell in cells)
        ]
        return replace(self, head=[self.head[p] for p in kept], rows=[[row[p] for p in kept] for row in rows])


Series = Mapping[str, Mapping[Any, Amount]]
"""The data of a picture. Each named line maps positions on an axis, either labels or numbers, to amounts."""


class Plotted(NamedTuple):
    """What a picture, or one of its panels, plots. The workbook makes a chart of its own from it."""

    kind: Literal["bar", "column", "scatter", "cells"]
    title: Words
    across: Words
    axis: Words
    series: Series
    log: tuple[bool, bool] = (False, False)


@dataclass(frozen=True)
class Picture:
    name: str
    title: Words
    alt: str
    height: float
    """The height in inches."""
    draw: "Callable[[Figure], None]"
    """A function that draws the picture on an empty matplotlib figure."""
    blank: bool = False
    """Whether there is nothing to compare: every value is 0, or there is only one.

    A blank picture is still written to a file, but the page leaves it out.
    """
    plotted: Sequence[Plotted] = ()


@dataclass(frozen=True)
class Tile:
    """One key figure, shown in large type."""

    title: Words
    value: Amount | int | Words
    note: Words = ""


@dataclass(frozen=True)
class Cards:
    """A game position, drawn with pictures of its cards."""

    title: Words
    game: "Game"
    scene: "Scene"
    lines: Sequence[Words | Command] = ()
    round: "Round | None" = None
    """The round that ends in this position, if there is one. The round gets a move-by-move page of its own."""
    file: str = ""
    """The path of the round's page, relative to the report."""


Part = Words | Command | Table | Picture | Tile | Cards


@dataclass(frozen=True)
class Section:
    title: Words
    parts: Sequence[Part]
    folded: bool = False

    def words(self) -> Iterator[object]:
        yield self.title
        for part in self.parts:
            if isinstance(part, Table):
                yield from (part.title, *part.head, part.note or "", *(cell for row in part.rows for cell in row))
            else:
                yield part.title if isinstance(part, Picture | Tile | Cards) else part


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    findings: Sequence[str]
    """Short sentences. The first one answers the user's question, and opens the page."""
    tiles: Sequence[Tile]
    """The four to six key figures."""
    leads: Sequence[Picture]
    """Candidates for the lead picture, which is shown beside the answer. The first that is not blank is used.

    Each must be short enough to fit on a phone's first screen.
    """
    sections: Sequence[Section]
    glossary: Mapping[Text, Text]
    warnings: Sequence[str] = ()
    """Sentences that are shown above everything else."""
    cautions: Sequence[str] = ()
    """Sentences that are shown beneath the findings."""
    methods: Sequence[str] = ()
    """Sentences on how the figures were obtained. A page keeps them collapsed."""
    decision: Table | None = None
    """A table of `Judged` figures, with a row for each variant. The first screen shows it after any tiles."""

    def titled(self, title: str | None) -> "Document":
        """Put the user's title, if there is one, in the place of the usual one, which then opens the subtitle."""
        return replace(self, title=title, subtitle=f"{self.title} · {self.subtitle}") if title else self

    @property
    def sentences(self) -> list[str]:
        return [*self.warnings, *self.findings, *self.cautions, *self.methods]

    @property
    def lead(self) -> Picture | None:
        return min(self.leads, key=lambda each: each.blank, default=None)

    def parts(self, kind: type[T]) -> list[T]:
        every = [self.lead, *(part for section in self.sections for part in section.parts)]
        return [part for part in every if isinstance(part, kind)]

    def shown_sections(self) -> list[Section]:
        def is_shown(part: Part) -> bool:
            if isinstance(part, Picture):
                return not (part.blank or (self.lead and part.name == self.lead.name))
            return bool(part.rows and not part.blank if isinstance(part, Table) else part)

        sections = (
            replace(
                section, parts=[*filter(is_shown, (p.shown() if isinstance(p, Table) else p for p in section.parts))]
            )
            for section in self.sections
        )
        return [section for section in sections if section.parts]

    def terms(self) -> list[tuple[str, str]]:
        """List the glossary's terms that occur in this document, each with its meaning."""
        sections = [Section(self.subtitle, [*self.sentences, *self.tiles, self.decision or ""]), *self.shown_sections()]
        text = " ".join(str(words) for section in sections for words in section.words() if isinstance(words, Words))
        return [
            (str(Text(f"{term.en} ({term.ko})", term.ko)), str(meaning))
            for term, meaning in self.glossary.items()
            if re.search(_pattern(term), text, re.IGNORECASE)
        ]


def _pattern(term: Text) -> str:
    if language() == "ko":  # Particles follow a Korean word without a space.
        return rf"(?<![가-힣]){term.ko}" + (
            r"(?![가-힣])|(?<![가-힣])" + f"{term.ko}[이가을를은는의에]" if len(term.ko) == 1 else ""
        )
    return rf"(?<![a-z]){term.en.removesuffix('s').replace('-', '-?')}(e?s)?(?![a-z])"


def when(condition: object, *items: T) -> list[T]:
    """Return the items if the condition holds, or else none. Write `*when(...)` for an optional part of a list."""
    return list(items) if condition else []
