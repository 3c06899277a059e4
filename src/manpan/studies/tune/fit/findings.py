"""What a fit found, in sentences."""

from pathlib import Path

from manpan.analysis.edge import EDGE, STRENGTH
from manpan.base.text import Text
from manpan.optimise.fitting import TOLERANCE, fittable, is_clear
from manpan.players.player import Player
from manpan.report.about import size_in_words
from manpan.report.document import Name, when
from manpan.report.labels import STRATEGY_FILE
from manpan.report.names import player_name
from manpan.report.numbers import Amount
from manpan.stats.estimate import Estimate
from manpan.studies.tune.fit.design import Fitted

_QUITE_DIFFERENT = 0.1
"""Two players' figures count as quite different if they differ by at least this share of the larger one."""


def file_name(number: int) -> str:
    return f"strategy-{number + 1}.toml" if number else "strategy.toml"


class Findings:
    def __init__(self, record: Fitted) -> None:
        self.record, self.plan = record, record.plan
        self.start, self.measures = self.plan.players[0], fittable(self.plan)
        self.before, *self.fits = (
            {name: self.amount(name, each) for name, each in figures.items()}
            for figures in (record.before, *(fit.figures for fit in record.fits))
        )

    def amount(self, name: str, estimate: Estimate) -> Amount:
        return Amount(estimate, self.measures[name].unit, change=name == EDGE.name)

    def title(self, name: str) -> Name:
        return Name.of(str(self.measures[name].title), name)

    def target(self, name: str) -> str:
        return Amount.exactly(self.record.fit[name].target, self.measures[name].unit)

    def verdict(self, name: str) -> str:
        wanted, got = self.record.fit[name], self.fits[0][name].estimate
        return (
            "met" if wanted.met else "missed" if got.value is None or is_clear(name, wanted.target, got) else "unclear"
        )

    def disagreements(self) -> dict[str, tuple[int, int]]:
        """Find the figures that were not targets and in which the fitting players differ widely, widest first.

        Each figure's name maps to the positions in `fits` of the players with its lowest and its highest value.
        """
        gaps = {}
        fitting = range(0 if all(each.met for each in self.record.fit.values()) else 1, len(self.fits))
        for name in (name for name in self.before if fitting and name not in self.record.fit):
            low, *_, high = sorted([*fitting, *fitting], key=lambda number: self.fits[number][name].estimate.value or 0)
            least, most = self.fits[low][name].estimate, self.fits[high][name].estimate
            if least.high is not None and most.low is not None and most.value and most.low > least.high:
                gaps[name] = 1 - (least.value or 0) / most.value, (low, high)
        ranked = sorted(gaps.items(), key=lambda each: -each[1][0])
        return {name: pair for name, (gap, pair) in ranked if gap >= _QUITE_DIFFERENT}

    def _figure(self, name: str) -> str:
        met = Text("{name}: {got}, which meets the target of {target}.", "{name}: {got}, 목표 {target} 충족.")
        missed = Text(
            "{name}: the target of {target} is out of reach. The closest fit gives {got}.",
            "{name}: {target} 목표에는 닿지 못했습니다. 가장 가까이 맞춘 값은 {got}입니다.",
        )
        unclear = Text(
            "{name}: the target of {target} is not confirmed. The closest fit gives {got}, and so little play cannot "
            "tell more.",
            "{name}: {target} 목표는 확인되지 않았습니다. 가장 가까이 맞춘 값은 {got}이며, 판 수가 적어 더는 알 수 "
            "없습니다.",
        )
        text = {"met": met, "missed": missed, "unclear": unclear}[self.verdict(name)]
        return text(name=self.title(name), got=self.fits[0][name].brief, target=self.target(name))

    def _others(self, folder: Path) -> list[str]:
        files = ", ".join(str(folder / file_name(number)) for number in range(1, len(self.fits)))
        if not (apart := self.disagreements()):
            alike = Text(
                "Other starts also gave fits, which agree with it in the other headline figures: {files}",
                "다른 출발점에서도 맞는 전략을 찾았고, 나머지 주요 수치도 비슷합니다: {files}",
            )
            return when(files, alike(files=files))
        gaps = ", ".join(
            f"{self.title(name)} {self.fits[low][name].value} / {self.fits[high][name].value}"
            for name, (low, high) in list(apart.items())[:3]
        )
        different = Text(
            "Quite different players fit these figures equally well ({gaps}), and a rule change may affect them "
            "differently. Add --fit {name}=… to tell them apart, or repeat your study with each: {files}",
            "서로 꽤 다른 전략들이 이 수치에 똑같이 잘 맞습니다({gaps}). 규칙을 바꿨을 때의 영향도 다를 수 있으니 "
            "--fit {name}=… 옵션을 더해 가려내거나, 다음 전략으로도 같은 실험을 해 보세요: {files}",
        )
        return [different(gaps=gaps, name=Text(first := next(iter(apart)), self.measures[first].title.ko), files=files)]

    def _strength(self, rival: Player) -> list[str]:
        (wins, edge), (had, took) = ([each[name] for name in STRENGTH] for each in (self.fits[0], self.before))
        both = Text(
            "Against {rival}, it wins {wins} of the rounds that have a winner, and its edge is {edge} a round.",
            "{rival} 상대로 승자가 있는 판의 {wins}를 이기고, 판당 우위는 {edge}입니다.",
        )
        traded = Text(
            "Its wins and its money moved opposite ways: before the fit it won {had}, with an edge of {took}. To set "
            "both, give --fit win_rate=… and --fit edge=… together.",
            "승률과 버는 돈이 서로 반대로 움직였습니다. 맞추기 전의 승률은 {had}, 우위는 {took}입니다. 둘 다 "
            "정하려면 --fit win_rate=… 옵션과 --fit edge=… 옵션을 함께 주세요.",
        )
        rises = [now.estimate.ends[0] > was.estimate.ends[1] for now, was in ((wins, had), (edge, took))]
        falls = [now.estimate.ends[1] < was.estimate.ends[0] for now, was in ((wins, had), (edge, took))]
        is_traded = any(rises) and any(falls) and not {*STRENGTH} <= self.record.fit.keys()
        return [
            both(rival=player_name(self.plan.game, rival.label), wins=wins.brief, edge=edge.brief),
            *when(is_traded, traded(had=had.brief, took=took.brief)),
        ]

    def sentences(self, folder: Path) -> list[str]:
        rival = self.record.opponent
        missed = not all(each.met for each in self.record.fit.values())
        advice = Text(
            "Check that the rules and the matches' length are those of the live play. "
            "Some figures hardly depend on who plays, and some pull against each other.",
            "규칙과 매치 길이가 실제와 같은지 확인하세요. 누가 치든 거의 같은 수치도 있고, "
            "함께 맞출 수 없는 수치도 있습니다.",
        )
        method = Text(
            "These figures are from {play} in {size} that the search never saw. "
            "A figure is met if it lies within {tolerance:.0%} of the target, allowing for its own margin.",
            "탐색에 쓰지 않은 {size}에서 {play} 쳐서 잰 값입니다. "
            "오차 범위를 감안해 목표의 {tolerance:.0%} 이내이면 충족으로 봅니다.",
        )
        size = size_in_words(self.plan, next(iter(self.before.values())).estimate.n)
        return [
            *map(self._figure, self.record.fit),
            *(self._strength(rival) if rival else when(missed, str(advice))),
            *self._others(folder),
            method(
                size=size,
                play=Text("its own play against the opponent", "상대와")
                if rival
                else Text("self-play", "같은 전략끼리"),
                tolerance=TOLERANCE,
            ),
            STRATEGY_FILE(file=folder / file_name(0)),
        ]
