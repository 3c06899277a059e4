"""A report, before it is HTML, Markdown or CSV. Every string in it is plain text, to be escaped by its writer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from manpan.base.text import Text, language
from manpan.report.numbers import Amount

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORT, PAGE, FIGURES = "report", "index.html", "report.json"

T = TypeVar("T")
Words = str | Text


@dataclass(frozen=True)
class Command:
    text: str


Cell = Words | int | Amount | Command


@dataclass(frozen=True)
class Table:
    name: str
    """Also its CSV file's name."""
    title: Words
    head: Sequence[object]
    rows: Sequence[Sequence[object]]
    """Of Cells."""
    note: Words | None = None
    folded: bool = False
    """Long, so that a page shows it only on request."""


@dataclass(frozen=True)
class Picture:
    name: str
    title: Words
    alt: str
    height: float
    """In inches."""
    draw: "Callable[[Figure], None]"
    """Fills a matplotlib figure."""


Part = Words | Command | Table | Picture


@dataclass(frozen=True)
class Section:
    title: Words
    parts: Sequence[Part]

    def words(self) -> Iterator[object]:
        yield self.title
        for part in self.parts:
            if isinstance(part, Table):
                yield from (part.title, *part.head, part.note or "", *(cell for row in part.rows for cell in row))
            elif isinstance(part, Picture):
                yield from (part.title, part.alt)
            else:
                yield part


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    findings: Sequence[str]
    sections: Sequence[Section]
    glossary: Mapping[Text, Text]
    warnings: Sequence[str] = ()
    """Shown above everything else."""
    cautions: Sequence[str] = field(default=())
    """Shown beneath the findings."""

    def parts(self) -> Iterator[Part]:
        return (part for section in self.sections for part in section.parts)

    def new_terms(self) -> list[list[tuple[str, str]]]:
        """For the findings, then for each section, the game's terms that first appear there."""
        opening = Section(self.subtitle, [*self.warnings, *self.findings, *self.cautions])
        unexplained, terms = dict(self.glossary), []
        for section in (opening, *self.sections):
            text = " ".join(str(words) for words in section.words() if isinstance(words, Words))
            found = [term for term in unexplained if re.search(_pattern(term), text, re.IGNORECASE)]
            terms.append([(str(Text(f"{term.en} ({term.ko})", term.ko)), str(unexplained.pop(term))) for term in found])
        return terms


def _pattern(term: Text) -> str:
    if language() == "ko":  # Particles follow a Korean word without a space.
        return rf"(?<![가-힣]){term.ko}" + (
            r"(?![가-힣])|(?<![가-힣])" + f"{term.ko}[이가을를은는의에]" if len(term.ko) == 1 else ""
        )
    return rf"(?<![a-z]){term.en.removesuffix('s').replace('-', '-?')}(e?s)?(?![a-z])"


def when(condition: object, *items: T) -> list[T]:
    """For a part of a list that is not always there."""
    return list(items) if condition else []
