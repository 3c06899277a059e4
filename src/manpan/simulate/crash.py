"""Finding out where a user's strategy killed its process, by playing the same matches again here, under watch."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

import numpy as np

from manpan.base.errors import ManpanError, WorkerDied
from manpan.simulate.failure import failure_at
from manpan.simulate.plan import Plan
from manpan.simulate.round_loop import Halt
from manpan.simulate.shard import play_shard
from manpan.simulate.workers import Workers

if TYPE_CHECKING:
    from _typeshed import TraceFunction


def _play_watched(plan: Plan, matches: range, folder: Path) -> None:
    """Keep the state, and the line that the user's code is at, in files."""
    line = np.memmap(folder / "line", np.int64, "w+", shape=1).view(np.ndarray)
    files = set(plan.own_files)

    def follow(frame: FrameType, event: str, argument: object) -> "TraceFunction | None":
        if frame.f_code.co_filename not in files:
            return None
        line[0] = frame.f_lineno
        return follow

    sys.settrace(follow)
    try:
        play_shard(plan, matches, Halt(), shared=folder / "state")
    finally:
        sys.settrace(None)


def explain_crash(death: WorkerDied, plan: Plan, suspects: Sequence[range]) -> ManpanError:
    codes = sorted({player.strategy.base for player in plan.players if player.strategy.own_file})
    if not codes:
        return death
    for matches in suspects:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, Workers(1) as workers:
            folder = Path(name)
            try:
                list(workers.map(_play_watched, [(plan, matches, folder)], isolated=True))
            except WorkerDied:
                if (folder / "state").exists() and (line := int(np.fromfile(folder / "line", np.int64)[0])):
                    state = plan.game.state.copy_of((folder / "state").read_bytes())
                    if (strategy := plan.player_at(state.match, state.visible.seat).strategy).own_file:
                        return failure_at(plan, state, f"died with its worker process\n  at {strategy.place(line)}")
    return WorkerDied(f"{death} It was playing {', '.join(codes)}, from match {suspects[0].start} of seed {plan.seed}.")
