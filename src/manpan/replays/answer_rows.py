"""A run's answers as a table, each with the view in which it was given, for `export`."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.core.fields import Field, Numbers, Shown
from manpan.engine.core.packing import split_move
from manpan.engine.core.state import NOBODY, Moves
from manpan.engine.game import Game
from manpan.replays.answers import Answers, answers_in, waves_of_blocks
from manpan.simulate.plan import Plan
from manpan.store.folder import RunFolder
from manpan.store.tables import reading

Ints = NDArray[np.int64]
_GROUP_ROWS = 32_768


def answer_rows(folder: RunFolder, matches: range, run_code: bool) -> Iterator[pa.Table]:
    plan, waiting = folder.plan, []
    with reading(folder), progress_bar(Text("Exporting", "내보내기"), len(matches) * plan.match_rounds) as advance:
        for wave in waves_of_blocks(folder, matches, run_code):
            for answers in (each for block in wave for each in answers_in(block)):
                waiting.append(_table(plan, answers))
                advance(len(answers.match_of))
                if sum(map(len, waiting)) >= _GROUP_ROWS:
                    yield pa.concat_tables(waiting)
                    waiting = []
    if waiting:
        yield pa.concat_tables(waiting)


def _table(plan: Plan, answers: Answers) -> pa.Table:
    game, rows, views = plan.game, answers.rows.copy(), answers.views
    numbers, legal = np.zeros(len(rows), Numbers.dtype), np.zeros(len(rows), Moves.dtype)
    game.compiled.template("answers").write_views(views, numbers, legal)
    owners, places = _items(legal["length"], legal["moves"].shape[1])
    columns = {
        **{name: pa.array(rows[name]) for name in ("match", "round", "seq", "seat")},
        "strategy": _named(plan.labels, rows["strategy"]),
        "question": _named(game.names["question"], rows["question"]),
        "moves": _lists(legal["length"], _spelled(game, legal["moves"][owners, places], owners, views)),
        "move": _spelled(game, rows["move"], np.arange(len(rows)), views),
        "net": pa.array(rows["net"]),
    }
    fields = {name: field for name, field in game.compiled.fields.items() if name not in columns}
    return pa.table(columns | {name: _column(game, field, numbers["values"]) for name, field in fields.items()})


def _named(names: Sequence[str], codes: NDArray[np.integer]) -> pa.Array:
    return pa.array([name.encode(errors="backslashreplace") for name in names], pa.string()).take(codes)


def _items(lengths: Ints, room: int) -> tuple[NDArray[np.intp], ...]:
    """For each item of some lists with these lengths, return the index of its list and its position in that list."""
    return np.nonzero(np.arange(room) < lengths[:, None])


def _lists(lengths: Ints, items: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.concatenate(([0], lengths.cumsum())).astype(np.int32), items)


def _spelled(game: Game, moves: Ints, owners: NDArray[np.intp], views: NDArray[np.void]) -> pa.Array:
    """Spell the moves as text.

    Each distinct move is spelled only once, unless its text depends on the view. `owners` gives the index of each
    move's view.
    """
    notation, records = game.notation, views.view(np.recarray)
    varying = np.isin(
        split_move(moves)[0], [game.names["answer"].index(kind) for kind in notation.SPELLED_FROM_THE_TABLE]
    )
    _, firsts, codes = np.unique(
        np.where(varying, -np.arange(len(moves)), moves), return_index=True, return_inverse=True
    )
    return _named([notation.spell(int(moves[first]), records[owners[first]]) for first in firsts.tolist()], codes)


def _column(game: Game, field: Field, numbers: Ints) -> pa.Array:
    first = numbers[:, field.start]
    if not field.room:
        return _values(game, field, np.ascontiguousarray(first))
    owners, places = _items(first, field.room)
    return _lists(first, _values(game, field, numbers[owners, field.start + 1 + places]))


def _values(game: Game, field: Field, values: Ints) -> pa.Array:
    if field.shown is Shown.CARDS:
        bits = np.unpackbits(values.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little").view(bool)
        return _lists(bits.sum(axis=1), _named(game.pack.names, np.flatnonzero(bits) % bits.shape[1]))
    return pa.array(
        values != 0 if field.truth else values, mask=values == NOBODY if field.shown is Shown.SEAT else None
    )
