"""What a training found, in sentences."""

from pathlib import Path

from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.optimise.habits import Habit
from manpan.report.about import size_in_words
from manpan.report.document import when
from manpan.report.labels import STRATEGY_FILE
from manpan.report.names import player_name
from manpan.report.numbers import Amount
from manpan.stats.estimate import Estimate
from manpan.studies.train.design import Trained

KIND, FILE = "train", "strategy.toml"
_TOLD = 3


def _edge(estimate: Estimate) -> Amount:
    return Amount(estimate, Unit.POINTS, change=True)


class Findings:
    def __init__(self, training: Trained) -> None:
        self.training = training
        self.edge, self.curve = _edge(training.edge), {point.rounds: _edge(point.edge) for point in training.curve}
        self.rival = player_name(training.plan.game, training.opponent.label)
        self.gain = _edge(training.gain) if training.gain else None
        habits = (Habit.of(training.plan.catalogue, each) for each in training.differences)
        self.habits = sorted(habits, key=lambda habit: (not habit.is_choice, not habit.is_overall))

    def _exploit(self) -> str:
        rival, low = self.rival, self.edge.estimate.low
        beaten = Text(
            "So {rival} can be beaten by at least {low:.2f} points a round. That is a lower bound: "
            "more training, or another way of playing, may win more.",
            "따라서 {rival} 상대로는 판당 적어도 {low:.2f}점을 딸 수 있습니다. 이 값은 하한이며, "
            "더 학습하거나 다르게 치면 더 딸 수도 있습니다.",
        )
        none = Text(
            "This training found no clear way to beat {rival}, which does not prove that there is none. "
            "Longer training, from a strong start, may find one.",
            "이번 학습으로는 {rival} 전략을 분명히 이기는 방법을 찾지 못했지만, 그런 방법이 없다는 뜻은 아닙니다. "
            "강한 전략에서 시작해 더 오래 학습하면 찾을 수도 있습니다.",
        )
        return (beaten if low and low > 0 else none)(rival=rival, low=low)

    def _gain(self) -> str:
        if not (gain := self.gain):
            return ""
        clear = Text(
            " The training itself gained {gain} over where it started.",
            " 시작할 때에 견주어 학습으로 얻은 것은 {gain}입니다.",
        )
        unclear = Text(
            " That is no clear gain over where it started: {gain}.",
            " 시작할 때보다 분명히 나아지지는 않았습니다: {gain}.",
        )
        return clear(gain=gain.brief) if gain.estimate.ends[0] > 0 else unclear(gain=gain)

    def _differences(self) -> list[str]:
        text = Text(
            "{title}: {own} for it, and {other} for {rival}.", "{title}: 학습한 전략은 {own}, {rival} 전략은 {other}."
        )
        sentences = [
            text(title=each.title, own=each.trained.brief, other=each.opponent.brief, rival=self.rival)
            for is_choice in (True, False)
            for each in [habit for habit in self.habits if habit.is_choice == is_choice][:_TOLD]
        ]
        none = Text("No habit of the two clearly differs.", "두 전략의 습관에서 분명한 차이는 찾지 못했습니다.")
        return sentences or [str(none)]

    def sentences(self, folder: Path) -> list[str]:
        plan = self.training.plan
        edge = Text(
            "After {rounds:,} rounds of training, its edge over {rival} is {edge} a round.",
            "{rounds:,}판을 학습한 뒤 {rival} 상대 판당 우위는 {edge}입니다.",
        )
        method = Text(
            "On {fresh} that it never saw, the edge is {edge}.", "학습에 쓰지 않은 {fresh}에서 잰 우위는 {edge}입니다."
        )
        fresh = size_in_words(plan, self.edge.estimate.n)
        return [
            edge(rounds=plan.rounds, rival=self.rival, edge=self.edge.brief) + self._gain(),
            method(fresh=fresh, edge=self.edge),
            *when(self.training.opposed, self._exploit()),
            *self._differences(),
            STRATEGY_FILE(file=folder / FILE),
        ]
