"""A strategy's failure, with the position at which it failed."""

from collections.abc import Iterator
from pathlib import Path

from manpan.base.disk import json_bytes, write_whole
from manpan.base.errors import StrategyError, words_of
from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.core.state import CommonState
from manpan.engine.stepper import Stepper
from manpan.players.player import Player
from manpan.players.strategy import Seated
from manpan.simulate.plan import Plan


class SavedFailure(StrategyError):
    file: Path
    """The file that holds the scenario of the failure."""
    headline: Text


class StrategyFailure(StrategyError):
    scenario: Json
    """The match as a scenario, up to the question at which the strategy failed."""
    headline: Text
    """The heading of the page that draws the scenario."""

    def saved_in(self, folder: Path) -> SavedFailure:
        """Write the scenario to the folder, and return an error that also gives the command to replay it."""
        path = folder / "failure.json"
        write_whole(path, json_bytes(self.scenario))
        saved = SavedFailure(
            Text(
                "{failure}\nIt is drawn in {page}. To replay the round up to there:\n  {command}",
                "{failure}\n그림으로 보려면 {page} 파일을 여세요. 그 판을 여기까지 다시 보는 명령:\n  {command}",
            ),
            failure=words_of(self),
            page=path.with_suffix(".html"),
            command=command_line("replay", path),
        )
        saved.file, saved.headline = path, self.headline
        return saved


def failure_at(plan: Plan, state: CommonState, seat: int, player: Player, complaint: Text) -> StrategyFailure:
    match = Stepper(plan.game, plan.rules, state)
    told = Text("The strategy {label} {complaint}", "{label} 전략이 {complaint}")
    when = Text("hearing the result", "결과를 받을 때") if match.round_over else Text("to answer", "답할 차례")
    place = Text(
        "Position: seed {seed}, match {match}, round {index}, seat {seat} {when}.",
        "상황: 시드 {seed}, {match}번 매치, {nth}번째 판, {seat}번 자리가 {when}.",
    )

    def lines() -> Iterator[str]:
        yield told(label=player.label, complaint=complaint)
        index = state.visible.round_index
        yield place(seed=plan.seed, match=state.match, index=index, nth=index + 1, seat=seat, when=when)
        yield from (f"  {line}" for line in plan.game.notation.position(state))
        if not match.round_over:
            yield Text("  Legal moves: {moves}", "  할 수 있는 수: {moves}")(moves=match.moves_in_words())

    failure = StrategyFailure(Text.of(lambda: "\n".join(lines())))
    # A strategy's own error message may quote its secrets, so the headline leaves that message out.
    cause = Text("failed here.", "여기서 실패했습니다.") if player.withholds else complaint
    failure.headline = Text.of(lambda: told(label=player.label, complaint=cause).partition("\n")[0])
    failure.scenario = match.scenario()
    return failure


def failure_of(
    plan: Plan, state: CommonState, seat: int, player: Player, seated: Seated, error: Exception | None
) -> Exception:
    """Return the exception that explains why the strategy that was last called failed."""
    if seated.complaint is None:
        return error or RuntimeError("A built-in strategy gave no move.")
    return failure_at(plan, state, seat, player, seated.complaint(error))
