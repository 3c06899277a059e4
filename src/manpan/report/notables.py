"""The biggest and strangest rounds of some runs, with the command that replays each."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from manpan.base.text import Text, command_line
from manpan.engine.measures import Oddity
from manpan.report.document import Command, Section, Table
from manpan.store.folder import RunFolder
from manpan.store.tables import blocks

_BIGGEST = Oddity(Text("Most points", "가장 큰 점수"), "rounds", pl.col("points"))
_BIGGEST_LISTED, _ODDITIES_LISTED = 5, 2


class Notable(NamedTuple):
    title: Text
    value: int
    match: int
    round: int
    folder: Path


def notable_rounds(folders: Sequence[RunFolder]) -> list[Notable]:
    plan, found = folders[0].plan, []
    for oddity in (_BIGGEST, *plan.game.catalogue(plan.rules).oddities):
        size, seen = _BIGGEST_LISTED if oddity is _BIGGEST else _ODDITIES_LISTED, set()
        for folder in folders:
            for block in blocks(folder):
                values = block.source(oddity.source).select(oddity.value.alias("value"), "match", "round")
                best = values.filter(pl.col("value") > 0).top_k(
                    size, by=["value", "match", "round"], reverse=[False, True, True]
                )
                seen |= {
                    Notable(oddity.title, value, match, index, folder.path)
                    for value, match, index in best.collect().rows()
                }
        found += sorted(seen, key=lambda each: (-each.value, each.match, each.round, each.folder))[:size]
    return found


def notables_section(notables: Sequence[Notable]) -> Section:
    rows = [
        (
            each.title,
            each.value,
            Command(command_line("replay", each.folder, "--match", each.match, "--round", each.round)),
        )
        for each in notables
    ]
    head = (Text("What stands out", "눈에 띄는 점"), Text("Value", "값"), Text("Command", "명령"))
    table = Table("notable_rounds", Text("The biggest and strangest rounds", "가장 크고 별난 판"), head, rows)
    return Section(Text("Rounds to replay", "다시 볼 만한 판"), [table])
