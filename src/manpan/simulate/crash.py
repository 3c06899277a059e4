"""Finding out where a user's strategy killed its process, by playing the same matches again locally under a tracer."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

import numpy as np

from manpan.base.errors import ManpanError, WorkerDied, words_of
from manpan.base.text import Text
from manpan.simulate.failure import StrategyFailure, failure_at
from manpan.simulate.halt import Halt
from manpan.simulate.shard import Work, into, play_shard
from manpan.simulate.sinks import Discard
from manpan.simulate.workers import Workers

if TYPE_CHECKING:
    from _typeshed import TraceFunction


def _play_watched(work: Work[object], matches: range, folder: Path) -> None:
    """Play with the game's state and the current line of the user's code mapped to files, which survive a crash."""
    line = np.memmap(folder / "line", np.int64, "w+", shape=1).view(np.ndarray)
    files = set(work.arms[0].own_files)

    def follow(frame: FrameType, event: str, argument: object) -> "TraceFunction | None":
        if frame.f_code.co_filename not in files:
            return None
        line[0] = frame.f_lineno
        return follow

    sys.settrace(follow)
    try:
        play_shard(work, matches, Halt(), shared=folder / "state")
    finally:
        sys.settrace(None)


def explain_crash(death: WorkerDied, suspects: Sequence[tuple[Work[object], range]]) -> ManpanError:
    """Return the most precise error that can be given for a worker's death.

    `suspects` are the shards that were being played when the worker died.
    """
    watched = [
        (replace(work, arms=[arm], task=into(Discard)), matches)
        for work, matches in suspects
        for arm in work.arms
        if arm.own_files
    ]
    for work, matches in watched:
        if failure := _failure_in(work, matches):
            return failure
    for work, matches in watched[:1]:
        (plan,) = work.arms
        names = sorted({player.strategy.base for player in plan.players if player.strategy.own_file})
        return WorkerDied(
            Text(
                "{death} It was playing {names}, from match {match} of seed {seed}.",
                "{death} 시드 {seed}의 {match}번 매치부터 이 전략으로 치던 중이었습니다: {names}.",
            ),
            death=words_of(death),
            names=", ".join(names),
            match=matches.start,
            seed=plan.seed,
        )
    return death


def _failure_in(work: Work[object], matches: range) -> StrategyFailure | None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, Workers(1) as workers:
        (plan,), folder = work.arms, Path(name)
        try:
            list(workers.map(_play_watched, [(work, matches, folder)], isolated=True))
        except WorkerDied:
            if (folder / "state").exists() and (line := int(np.fromfile(folder / "line", np.int64)[0])):
                state = plan.game.state.copy_of((folder / "state").read_bytes())
                seat = int(state.visible.seat)
                if (player := plan.player_at(state.match, seat)).strategy.own_file:
                    return failure_at(
                        plan,
                        state,
                        seat,
                        player,
                        Text(
                            "died with its worker process\n  at {place}",
                            "워커 프로세스와 함께 죽었습니다\n  위치: {place}",
                        ).filled(place=player.strategy.place(line)),
                    )
    return None
