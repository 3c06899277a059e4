"""A strategy's failure, with the position at which it failed."""

from pathlib import Path
from typing import Any

from manpan.base.disk import json_bytes, write_whole
from manpan.base.errors import StrategyError
from manpan.base.text import command_line
from manpan.simulate.plan import Plan


class StrategyFailure(StrategyError):
    """Its arguments are the message, and a scenario that ends at the question where the strategy failed."""

    def __str__(self) -> str:
        return str(self.args[0])

    def saved_in(self, folder: Path) -> StrategyError:
        """Write the scenario, and return the error with the command that replays it."""
        path = folder / "failure.json"
        write_whole(path, json_bytes(self.args[1]))
        return StrategyError(f"{self}\nTo replay the round up to there:\n  {command_line('replay', path)}")


def failure_at(plan: Plan, state: Any, complaint: str) -> StrategyFailure:
    from manpan.replays.scenario import legal_moves, written_position

    game, view = plan.game, state.visible
    lines = [
        f"The strategy {plan.player_at(state.match, view.seat).label} {complaint}",
        f"Position: seed {plan.seed}, match {state.match}, round {view.round_index}, seat {view.seat} to answer.",
        *(f"  {line}" for line in game.notation.position(state)),
        f"  Legal moves: {', '.join(legal_moves(game, state))}",
    ]
    return StrategyFailure("\n".join(lines), written_position(game, plan.rules, state))
