"""Rebuilding every answer of a run, with the view in which it was given, a few rounds at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.progress import notice, without_bar
from manpan.base.spans import cut
from manpan.base.text import Text
from manpan.engine.core.control import Answer, Judgement, Parameters
from manpan.engine.core.state import CommonState
from manpan.engine.learning.records import POINT_BITS
from manpan.players.player import Player
from manpan.replays.logged import Logged, chain_of
from manpan.replays.stored import match_range, played_again, with_events
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported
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
    for wave in cut(logged, _WAVE_ROUNDS // plan.usual_rounds):
        yield [Block.of_folder(folder, span) for span in cut(wave, _BLOCK_ROUNDS // plan.usual_rounds)]
    for wave in cut(rest, _WAVE_ROUNDS // plan.usual_rounds):
        with without_bar():
            shards = played_again(again, wave)
        yield [
            replace(shard, matches=span, clipped=True)
            for shard in shards
            for span in cut(shard.matches, _BLOCK_ROUNDS // plan.usual_rounds)
        ]


def answers_of(plan: Plan, logged: Logged, chain: CommonState) -> Iterator[Answers]:
    rows, views, left = np.zeros(_ANSWERS, Answer.dtype), np.zeros(_ANSWERS, plan.game.view.dtype), logged.rounds
    while len(left):
        done, size = plan.game.compiled.template("answers").follow(chain, left, logged.log, rows, views)
        read, left, own = left[:done], left[done:], rows[:size]
        own["strategy"] = plan.strategy_in(own["match"], own["seat"])
        yield Answers(own, views[:size], read["match"][read["fault"] == 0])


def answers_in(block: Block) -> Iterator[Answers]:
    """Yield the answers of a block. A service's rounds that cannot be replayed are passed over."""
    plan, chain = block.plan, chain_of(block.plan)
    # Only a very long match is cut by round, and it then has the block to itself.
    for rounds in cut(range(plan.match_rounds), _BLOCK_ROUNDS) if len(block.matches) == 1 else [EVERY_ROUND]:
        logged = Logged.of_block(replace(block, rounds=rounds))
        if not len(logged.rounds):
            break
        yield from answers_of(plan, logged, chain)
        if (faulty := logged.rounds["match"][logged.rounds["fault"] > 0]).size and not isinstance(plan, Imported):
            raise _unfit(int(faulty[0]))


def seats_losses(plan: Plan, logged: Logged, judge: Player) -> NDArray[np.float64]:
    """For each round and seat, sum what its answers lose against the judge's, in points, as `review` does."""
    mind, _net = judge.strategy.under(plan.game, plan.rules).weights.mind(plan.game, plan.rules)
    lost, parameters = np.zeros((len(logged.rounds), plan.seats)), Parameters.copy_of(mind)
    for rows, views, _ in answers_of(plan, logged, chain_of(plan)):
        judged = np.zeros(len(rows), Judgement.dtype)
        plan.game.compiled.template("review").judge(rows, views, parameters, judged)
        np.add.at(lost, (logged.rows_of(rows), rows["seat"]), judged["loss"] / 2**POINT_BITS)
    return lost.clip(0)


def _unfit(match: int) -> InputError:
    return InputError(
        Text(
            "The events of match {match} do not follow the rules. `manpan verify` says what is damaged.",
            "{match}번 매치의 이벤트가 규칙과 맞지 않습니다. `manpan verify` 명령으로 손상된 곳을 확인하세요.",
        ),
        match=match,
    )
