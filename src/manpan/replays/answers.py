"""Rebuilding every answer of a run, with the view in which it was given, a few rounds at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.progress import notice, without_bar
from manpan.base.spans import cut
from manpan.base.text import Text
from manpan.engine.core.columns import CommonEventRows
from manpan.engine.core.control import Answer, Reading, Slot
from manpan.engine.core.packing import NO_CARD, join_entry
from manpan.engine.core.state import MOST_SEATS, NOBODY
from manpan.engine.game import Game
from manpan.replays.stored import match_range, played_again, with_events
from manpan.simulate.round_loop import control_for
from manpan.store.folder import RunFolder
from manpan.store.tables import Block

_BLOCK_ROUNDS, _WAVE_ROUNDS, _ANSWERS = 2500, 50_000, 4096


class Answers(NamedTuple):
    """The answers of some whole rounds. The arrays are overwritten when the next `Answers` is produced."""

    rows: NDArray[np.void]
    views: NDArray[np.void]
    match_of: NDArray[np.int64]
    """The match that each round belongs to."""


def chosen_matches(folder: RunFolder, typed: int | str | None) -> range:
    """Return the matches that the user named, or by default all that have been played up to the first gap."""
    folder.plan.check_behaviour()
    if typed is not None:
        return match_range(folder, typed, limits.ROUNDS)
    if not folder.plan.tables and not folder.played:  # This is an arm of a study, whose total is in the study's folder.
        return range(folder.plan.matches)
    if not (matches := range(min((gap.start for gap in folder.gaps()), default=folder.plan.matches))):
        raise folder.holds_nothing()
    if len(matches) < folder.plan.matches:
        part = Text(
            "The run is unfinished. This covers its first {n:,} matches.",
            "끝나지 않은 실행이라 앞의 매치 {n:,}번만 다룹니다.",
        )
        notice(part(n=len(matches)))
    return matches


def waves_of_blocks(folder: RunFolder, matches: range, run_code: bool) -> Iterator[list[Block]]:
    """Yield the matches in order, as lists of blocks that have events. Matches without a log are played again."""
    plan = folder.plan
    logged = matches[: max(plan.logged_matches - matches.start, 0)]
    rest = matches[len(logged) :]
    again = with_events(folder, rest, run_code) if rest else plan
    for wave in cut(logged, _WAVE_ROUNDS // plan.match_rounds):
        yield [Block.of_folder(folder, span) for span in cut(wave, _BLOCK_ROUNDS // plan.match_rounds)]
    for wave in cut(rest, _WAVE_ROUNDS // plan.match_rounds):
        with without_bar():
            shards = played_again(again, wave)
        yield [
            replace(shard, matches=span, clipped=True)
            for shard in shards
            for span in cut(shard.matches, _BLOCK_ROUNDS // plan.match_rounds)
        ]


def log_in(events: pl.DataFrame, game: Game) -> NDArray[np.int64]:
    """Rebuild the engine's log of every round from the events table, as one array.

    The `event` and `card` columns must be enums, in the game's order.
    """
    event, seat, card = (pl.col(name).to_physical().cast(pl.Int64) for name in ("event", "seat", "card"))
    value = pl.sum_horizontal(pl.exclude(list(CommonEventRows.fields)).cast(pl.Int64))
    parts = events.select(event, seat.fill_null(NOBODY), card.fill_null(NO_CARD), value.alias("value"))
    logged = parts.filter((event != int(game.engine.DEAL)) & (event != int(game.engine.STOCK)))
    return join_entry(*(column.to_numpy() for column in logged.iter_columns()))


def answers_in(block: Block) -> Iterator[Answers]:
    plan, game = block.plan, block.plan.game
    state, control = game.new_state(plan.rules, plan.match_rounds), control_for(plan, block.matches)
    state.match, slots, read = block.matches.start, Slot.many(MOST_SEATS), Reading.new()
    rows, views = np.zeros(_ANSWERS, Answer.dtype), np.zeros(_ANSWERS, game.view.dtype)
    coded = [pl.col(name).cast(pl.String).cast(pl.Enum(game.names[name])) for name in ("event", "card")]
    # This loop repeats only for a very long match, which then has the block to itself.
    for rounds in cut(range(plan.match_rounds), _BLOCK_ROUNDS):
        if state.match not in block.matches:
            break
        log = log_in(replace(block, rounds=rounds).table("events").with_columns(coded).collect(), game)
        read.entries = 0
        while read.entries < len(log):
            if not game.compiled.template("answers").follow(state, control, slots, log, read, rows, views):
                raise _unfit(int(state.match))
            yield Answers(rows[: read.answers], views[: read.answers], np.asarray(read.match_of[: read.rounds]))
    if state.match != block.matches.stop:
        raise _unfit(int(state.match))


def _unfit(match: int) -> InputError:
    return InputError(
        Text(
            "The events of match {match} do not follow from the seed. `manpan verify` says what is damaged.",
            "{match}번 매치의 이벤트가 시드와 맞지 않습니다. `manpan verify` 명령으로 손상된 곳을 확인하세요.",
        ),
        match=match,
    )
