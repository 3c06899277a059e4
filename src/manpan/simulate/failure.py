"""A strategy's failure, with the position at which it failed."""

from pathlib import Path

from manpan.base.disk import json_bytes, write_whole
from manpan.base.errors import StrategyError
from manpan.base.text import command_line
from manpan.engine.state import CommonState
from manpan.engine.stepper import Stepper
from manpan.players.strategy import Seated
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


def failure_at(plan: Plan, state: CommonState, seat: int, complaint: str) -> StrategyFailure:
    match, index = Stepper(plan.game, plan.rules, state), state.visible.round_index
    when = f"seat {seat} hearing the result" if match.round_over else f"seat {seat} to answer"
    lines = [
        f"The strategy {plan.player_at(state.match, seat).label} {complaint}",
        f"Position: seed {plan.seed}, match {state.match}, round {index}, {when}.",
        *(f"  {line}" for line in plan.game.notation.position(state)),
        *([] if match.round_over else [f"  Legal moves: {', '.join(match.moves)}"]),
    ]
    return StrategyFailure("\n".join(lines), match.scenario())


def failure_of(plan: Plan, state: CommonState, seat: int, seated: Seated, error: Exception | None) -> Exception:
    """Why the strategy that was called failed."""
    if seated.complaint is None:
        return error or RuntimeError("A built-in strategy gave no move.")
    return failure_at(plan, state, seat, seated.complaint(error))
