"""Compiling the built-in strategies in other processes, while this one compiles the round loop.

numba compiles one function at a time in each process. The code comes back through the compile cache, so if a process
fails or is late, the strategy is simply compiled here. The workers' pool is of no use, since its processes would hold
on to the compiler's memory for the rest of the job.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence

from manpan.engine.core.control import Slot
from manpan.players.built_in import BuiltIn
from manpan.simulate.plan import Plan

_PROGRAM = f"import {__name__} as ahead; ahead.compile_strategy()"


@contextlib.contextmanager
def compiling_ahead(arms: Sequence[Plan], charting: bool, most: int) -> Iterator[None]:
    """Start up to `most` processes if the round loop has yet to be compiled. None outlives the block."""
    seats = {
        player.strategy.name: (arm.game, arm.rules, player)
        for arm in arms
        for player in arm.players
        if isinstance(player.strategy, BuiltIn)
    }
    with contextlib.ExitStack() as started:
        if most and seats and arms[0].game.compiled.awaits_loop(charting):
            with contextlib.suppress(OSError):
                for seat in list(seats.values())[:most]:
                    _start(pickle.dumps(seat), started)
        yield


def _start(seat: bytes, started: contextlib.ExitStack) -> None:
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],  # With -P, a file in the current folder cannot pass for a module.
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(str(folder) for folder in sys.path if folder)},
    )
    started.enter_context(process)
    started.callback(process.kill)
    assert process.stdin
    with process.stdin as pipe:
        pipe.write(seat)


def compile_strategy() -> None:
    """Seat the player that arrives on standard input, which compiles its strategy."""
    gc.set_threshold(100_000)  # As in the command.
    game, rules, player = pickle.load(sys.stdin.buffer)
    player.seat(game, rules, Slot.new(), game.new_state(rules, 1))
