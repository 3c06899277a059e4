"""What a training found, in sentences."""

from pathlib import Path
from typing import NamedTuple

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.measures import Unit
from manpan.report.about import size_in_words
from manpan.report.document import when
from manpan.report.numbers import Amount
from manpan.stats.estimate import Estimate
from manpan.studies.train.design import Training
from manpan.studies.train.measure import choices_in, habits_in

KIND, FILE = "train", "strategy.toml"
_TOLD = 3


class Habit(NamedTuple):
    title: str
    trained: Amount
    opponent: Amount
    is_choice: bool
    """Else it is what comes of the choices."""
    is_overall: bool


def _roughly(amount: Amount) -> str:
    return f"{amount.scaled[0]:.1f}%" if amount.unit is Unit.SHARE else f"{amount.scaled[0]:.3f}"


def _edge(estimate: Json) -> Amount:
    return Amount(Estimate(**estimate), Unit.POINTS, change=True)


class Findings:
    def __init__(self, data: Json) -> None:
        """`data` is what the folder's manifest holds."""
        self.data, self.training = data, Training.from_json(data)
        self.edge, self.curve = _edge(data["edge"]), {point["rounds"]: _edge(point["edge"]) for point in data["curve"]}
        habits = map(self._habit, data["differences"])
        self.habits = sorted(habits, key=lambda habit: (not habit.is_choice, not habit.is_overall))

    def _habit(self, found: Json) -> Habit:
        catalogue = self.training.plan.catalogue
        (measure,) = (m for m in habits_in(catalogue) if (m.name, m.by and m.by.name) == (found["metric"], found["by"]))
        where = f" ({str(measure.by.title).lower()} {measure.by.label(found['band'])})" if measure.by else ""
        trained, opponent = (Amount(Estimate(**found[who]), measure.unit) for who in ("trained", "opponent"))
        is_choice = any(each.name == measure.name for each in choices_in(catalogue))
        return Habit(f"{measure.title}{where}", trained, opponent, is_choice, not measure.by)

    def _exploit(self) -> str:
        rival, low = self.training.opponent.label, self.edge.estimate.low
        found = Text(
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
        return (found if low and low > 0 else none)(rival=rival, low=low)

    def _differences(self) -> list[str]:
        clause = Text("{title}, {own} against {other}", "{title} {own} 대 {other}")
        openings = {
            True: Text("It chooses differently from {rival}: {habits}.", "{rival} 전략과 선택이 다릅니다: {habits}."),
            False: Text("Its rounds go differently: {habits}.", "그 결과도 다릅니다: {habits}."),
        }
        found = []
        for is_choice, opening in openings.items():
            told = [each for each in self.habits if each.is_choice == is_choice][:_TOLD]
            habits = "; ".join(
                clause(
                    title=each.title[0].lower() + each.title[1:],
                    own=_roughly(each.trained),
                    other=_roughly(each.opponent),
                )
                for each in told
            )
            found += when(told, opening(rival=self.training.opponent.label, habits=habits))
        none = Text("No habit of the two clearly differs.", "두 전략의 습관에서 분명한 차이는 찾지 못했습니다.")
        return found or [str(none)]

    def sentences(self, folder: Path) -> list[str]:
        plan = self.training.plan
        edge = Text(
            "After {rounds:,} rounds of training, its edge over {rival} is {edge} a round, "
            "on {fresh} that it never saw.",
            "{rounds:,}판을 학습한 뒤, 학습에 쓰지 않은 {fresh}에서 {rival} 상대 판당 우위는 {edge}입니다.",
        )
        fresh = size_in_words(plan, self.edge.estimate.n)
        return [
            edge(rounds=plan.rounds, rival=self.training.opponent.label, edge=self.edge, fresh=fresh),
            *when(self.training.opposed, self._exploit()),
            *self._differences(),
            Text("The strategy file is {file}", "전략 파일: {file}")(file=folder / FILE),
        ]
