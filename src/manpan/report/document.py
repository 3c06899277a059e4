"""A report, before it is HTML, Markdown or a workbook. Every string is plain text, to be escaped by its writer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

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


Cell = Words | int | float | Amount | Command


def _is_off(cells: Sequence[object]) -> bool:
    amounts = [cell for cell in cells if isinstance(cell, Amount)]
    return bool(amounts) and all(each.off for each in amounts)


@dataclass(frozen=True)
class Table:
    name: str
    """Also that of its CSV file and its sheet."""
    title: Words
    head: Sequence[object]
    rows: Sequence[Sequence[object]]
    """Of Cells."""
    note: Words | None = None
    folded: bool = True
    """Whether a page shows it only on request."""

    def shown(self) -> "Table":
        """Without what is empty, or switched off by the rules. Files keep those, for the programs that read them."""
        rows = [row for row in self.rows if not _is_off(row)]
        columns = ([row[place] for row in rows] for place in range(len(self.head)))
        kept = [
            place for place, cells in enumerate(columns) if not _is_off(cells) and any(cell != "" for cell in cells)
        ]
        return replace(self, head=[self.head[p] for p in kept], rows=[[row[p] for p in kept] for row in rows])


@dataclass(frozen=True)
class Picture:
    name: str
    title: Words
    alt: str
    height: float
    """In inches."""
    draw: "Callable[[Figure], None]"
    """Fills a matplotlib figure."""
    blank: bool = False
    """Everything in it is 0, so it has a file and no place on the page."""


@dataclass(frozen=True)
class Tile:
    """A figure in large type."""

    title: Words
    value: Amount | int | Words
    note: Words = ""


@dataclass(frozen=True)
class Cards:
    """A position, drawn."""

    title: Words
    game: "Game"
    scene: "Scene"
    lines: Sequence[Words | Command] = ()
    round: "Round | None" = None
    """If the position ends a round, that round, which gets a page of its own."""
    file: str = ""
    """That page."""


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
    """Short sentences. The first is the answer, which opens the page."""
    tiles: Sequence[Tile]
    """Four to six."""
    leads: Sequence[Picture]
    """The first that is not blank joins the answer. It must be short enough for a phone's first screen."""
    sections: Sequence[Section]
    glossary: Mapping[Text, Text]
    warnings: Sequence[str] = ()
    """Shown above everything else."""
    cautions: Sequence[str] = ()
    """Shown beneath the findings."""
    methods: Sequence[str] = ()
    """Folded away on a page."""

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
            return bool(part.rows if isinstance(part, Table) else part)

        found = (
            replace(
                section, parts=[*filter(is_shown, (p.shown() if isinstance(p, Table) else p for p in section.parts))]
            )
            for section in self.sections
        )
        return [section for section in found if section.parts]

    def terms(self) -> list[tuple[str, str]]:
        """The game's terms that it uses, and their meanings."""
        sections = [Section(self.subtitle, [*self.sentences, *self.tiles]), *self.shown_sections()]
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
    """For a part of a list that is not always there."""
    return list(items) if condition else []
