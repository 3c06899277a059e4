"""Measuring the CPU time that each strategy takes."""

from dataclasses import replace

from manpan.players.player import Player
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work, into
from manpan.simulate.sinks import Discard

_COMPILED_SECONDS, _PYTHON_SECONDS, _GROWTH, _LONGEST_MATCH = 0.02, 0.2, 4, 10


def cpu_seconds(runner: Runner, plan: Plan, player: Player) -> float:
    """Time one round in one seat, including that seat's share of the engine's time.

    The strategy plays itself, so that no other strategy's time is counted.
    """
    alone = replace(plan.seating(player, 0, player), match_rounds=min(plan.match_rounds, _LONGEST_MATCH), events=0)
    enough, paces = _PYTHON_SECONDS if alone.runs_python else _COMPILED_SECONDS, []
    matches = max(int(enough / guessed_seconds(alone) / alone.match_rounds), 1)
    while True:
        shards = list(runner.play(Work([replace(alone, matches=matches)], into(Discard))))
        seconds = sum(shard.seconds for shard in shards)
        paces.append(seconds / sum(shard.rounds for shard in shards) / plan.seats)
        if seconds >= enough and len(paces) > 1:  # The first timing may include loading a model.
            return paces[-1]
        matches *= _GROWTH if seconds < enough else 1
