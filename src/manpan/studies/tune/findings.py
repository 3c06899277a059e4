"""What a tuning found, in sentences."""

from pathlib import Path

from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.report.about import size_in_words
from manpan.report.labels import STRATEGY_FILE
from manpan.report.names import player_name
from manpan.report.numbers import Amount
from manpan.studies.tune.design import Tuned

FILE = "strategy.toml"


class Findings:
    def __init__(self, record: Tuned) -> None:
        self.record, self.plan, self.rival, self.start = record, record.plan, record.opponent, record.plan.players[0]
        edges = (record.edge_before, record.edge, *record.generations)
        self.before, self.after, *self.history = (Amount(each, Unit.POINTS, True) for each in edges)

    def sentences(self, folder: Path) -> list[str]:
        kept = Text(
            "Nothing that the search found beat the starting point, which is kept.",
            "처음 값보다 나은 것을 찾지 못해 그대로 두었습니다.",
        )
        edge = Text(
            "Tuning takes the edge over {rival} from {before} to {after} a round.",
            "조정으로 {rival} 상대 판당 우위가 {before}에서 {after}이 됩니다.",
        )
        fresh = Text(
            "On {fresh} that the search never saw, its edge over {rival} is {after}.",
            "탐색에 쓰지 않은 {fresh}에서 {rival} 상대 판당 우위는 {after}입니다.",
        )
        rival = player_name(self.plan.game, self.rival.label)
        unchanged = self.record.parameters == self.start.parameters
        return [
            str(kept) if unchanged else edge(rival=rival, after=self.after.brief, before=self.before.brief),
            fresh(rival=rival, after=self.after, fresh=size_in_words(self.plan, self.after.estimate.n)),
            STRATEGY_FILE(file=folder / FILE),
        ]
