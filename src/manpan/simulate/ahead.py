"""Compiling the built-in strategies in other processes, while this one compiles the round loop.

numba compiles one function at a time in each process. The code comes back through the compile cache, so if a process
fails or is late, the strategy is simply compiled here.
"""

import contextlib
import gc
import pickle
import sys
from collections.abc import Iterator, Sequence

from manpan.base.assistant import assistant, hand_over
from manpan.engine.core.control import Slot
from manpan.players.built_in import BuiltIn
from manpan.simulate.plan import Plan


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
            for seat in list(seats.values())[:most]:
                if process := started.enter_context(assistant(__name__)):
                    hand_over(process, pickle.dumps(seat))
        yield


if __name__ == "__main__":  # Seating a player compiles its strategy.
    gc.set_threshold(100_000)  # As in the command.
    game, rules, player = pickle.load(sys.stdin.buffer)
    player.seat(game, rules, Slot.new(), game.new_state(rules, 1))
