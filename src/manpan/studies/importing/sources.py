"""Matching a description with the headings of its files. Whatever does not fit is refused before any row is read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.engine.core.columns import HAND
from manpan.store.imported import ACCOUNT, FAULT, PSEUDONYM
from manpan.studies.importing.cells import Chunk
from manpan.studies.importing.columns import EVENT_COLUMNS, IDS, of_seats
from manpan.studies.importing.description import Description
from manpan.studies.importing.sheets import Sheet, sheets_of

_RESULTS = ("outcome", "winner", "points", "net_0")
_OURS = ("log_match", "log_round", "day", "hour", "seat", "wins", "is_dealer", "seats", FAULT, ACCOUNT, PSEUDONYM, HAND)
KEPT = "kept "
"""The start of a kept column's name while the log is read, which sets it apart from our own."""


class Source(NamedTuple):
    sheet: Sheet
    places: Mapping[str, int]
    """The place among the sheet's headings of each column that is read."""

    def chunks(self) -> Iterator[Chunk]:
        return (chunk for chunk in self.sheet.chunks(self.places) if len(chunk.rows))


def _lacks(source: Source, name: str, description: Description) -> InputError:
    return InputError(
        Text(
            "{source} has no column {heading}. Its headings are: {headings}. Under [columns], write {name} = and the "
            "heading.",
            "{source} 파일에 {heading} 열이 없습니다. 있는 제목: {headings}. [columns]에 {name} = 뒤에 그 열의 제목을 "
            "적으세요.",
        ),
        source=source.sheet.source,
        heading=quoted(description.headings.get(name, [name])[0]),
        headings=", ".join(map(quoted, source.sheet.headings[:40])) or "-",
        name=name,
    )


def _sources(description: Description, table: str) -> list[Source]:
    sources = []
    for path in description.files[table]:
        sheets, own = sheets_of(path, description.is_known), []
        for sheet in sheets:
            with located(sheet.source):
                places, of_events = (description.places(each, sheet.headings) for each in (table, "events"))
            holds_events = {*EVENT_COLUMNS} <= of_events.keys()
            if len(sheets) == 1 or (places and holds_events == (table == "events")):
                own.append(Source(sheet, places))
            elif not places:
                notice(Text("Not read: {source}", "읽지 않은 시트: {source}")(source=sheet.source))
        sources += own or [Source(Sheet(str(path), [], 1, lambda _: iter(())), {})]
    return sources


def _check_rounds(description: Description, sources: Sequence[Source]) -> None:
    found, seats = {name for each in sources for name in each.places}, description.game.seats(description.rules)
    wanted = found | (description.headings.keys() & description.spellings["rounds"].keys())
    for family in of_seats(description.game, description.rules):
        names = {f"{family}_{seat}" for seat in range(seats)}
        wanted |= names if names & wanted else set()
    wanted |= {"round"} if description.files["events"] else set() if wanted & {*_RESULTS} else {"winner"}
    for source in sources:
        for name in sorted(wanted - source.places.keys()):
            raise _lacks(source, name, description)


def _with_kept(description: Description, source: Source) -> Source:
    headings, places = [*map(squeezed, source.sheet.headings)], dict(source.places)
    ours = (*_OURS, *description.spellings["rounds"], *of_seats(description.game, description.rules))
    for heading in description.keep:
        if squeezed(heading) not in headings:
            with located(source.sheet.source):
                raise unknown(Text("column to keep", "남길 열"), heading, source.sheet.headings)
        if heading.lower() in ours or heading.startswith("^") or heading == "*":
            raise InputError(
                Text(
                    "keep: {heading} cannot be a kept column's name, since manpan uses it. Rename it, or leave it out.",
                    "keep: {heading} 이름은 manpan이 쓰므로 남길 열에 쓸 수 없습니다. 이름을 바꾸거나 빼세요.",
                ),
                heading=quoted(heading),
            )
        if headings.index(squeezed(heading)) in source.places.values():  # It may hold the accounts' real ids.
            raise InputError(
                Text(
                    "keep: {heading} is already read as one of manpan's columns. Leave it out of `keep`.",
                    "keep: {heading} 열은 이미 manpan의 열로 읽고 있습니다. `keep`에서 빼세요.",
                ),
                heading=quoted(heading),
            )
        places[KEPT + heading] = headings.index(squeezed(heading))
    return source._replace(places=places)


def sources_of(description: Description) -> tuple[list[Source], list[Source]]:
    """Open the files of the rounds, and those of the events."""
    rounds, events = _sources(description, "rounds"), _sources(description, "events")
    _check_rounds(description, rounds)
    rounds, unused = [_with_kept(description, each) for each in rounds], {*IDS} - rounds[0].places.keys()
    events = [each._replace(places={k: v for k, v in each.places.items() if k not in unused}) for each in events]
    stated = description.headings.keys() - description.spellings["rounds"].keys()
    for source in events:
        for name in sorted(({*IDS, *EVENT_COLUMNS} - unused | stated) - source.places.keys()):
            raise _lacks(source, name, description)
    text = Text(
        "These columns of {table} are not read: {headings}. To read one, name it under [columns] or in `keep`.",
        "{table} 파일에서 읽지 않는 열: {headings}. 읽으려면 [columns]나 `keep`에 적으세요.",
    )
    for table, own in (("rounds", rounds), ("events", events)):
        unread = (each for sheet, places in own for at, each in enumerate(sheet.headings) if at not in places.values())
        if headings := ", ".join(map(quoted, dict.fromkeys(filter(None, unread)))):
            notice(text(table=table, headings=headings))
    return rounds, events
