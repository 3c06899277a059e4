"""What `--solve` found, in sentences and on the page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure
from manpan.jobs.design import as_json
from manpan.optimise.solving import WIDE, Confirmation, Solved, Trial
from manpan.optimise.targets import VERDICTS, Target
from manpan.optimise.varied import Varied
from manpan.report import pictures
from manpan.report.about import size_in_words
from manpan.report.document import Name, Part, Picture, Table, Tile, when
from manpan.report.labels import axis_title, uncapitalised
from manpan.report.numbers import Amount
from manpan.stats.estimate import Estimate

_TRIED = Text("The values tried, on common deals", "같은 패로 시험한 값")


class Solution:
    def __init__(self, design: Varied, solved: Solved, measures: Mapping[str, Measure]) -> None:
        self._design, self._solved, self._measures = design, solved, measures
        knob = design.plan.knob(solved.key)
        self._key, self._worded = Name.of(str(knob.title), knob.called), replace(knob.setting, off=None).worded

    def _title(self, target: Target) -> Name:
        return target.title(self._measures[target.metric], self._design.plan)

    def _in_words(self, target: Target) -> Name:
        return target.in_words(self._measures[target.metric], self._design.plan)

    @property
    def _is_unconfirmed(self) -> bool:
        return self._solved.status != "none" and not self._solved.confirmed

    @property
    def _has_unbounded(self) -> bool:
        return any(each.got.is_open for row in self._solved.tried for each in row.targets.values())

    def _amount(self, row: Trial, target: Target) -> Amount:
        measure = self._measures[target.metric]
        return Amount(row.targets[str(target)].got, measure.unit)

    def _figures(self, row: Trial) -> str:
        return ", ".join(
            f"{uncapitalised(self._title(target))} {self._amount(row, target)}" for target in self._design.targets
        )

    def sentences(self) -> list[str]:
        solved, plan = self._solved, self._design.plan
        span = Text("{low} to {high}", "{low}~{high}")
        words = {
            "key": self._key,
            "value": self._worded(solved.value),
            "span": span(low=self._worded(solved.low), high=self._worded(solved.high)),
            "targets": ", ".join(f"“{self._in_words(each)}”" for each in self._design.targets),
            "meeting": Text(" and ", " 및 ")().join(
                span(low=self._worded(low), high=self._worded(high)) if low < high else self._worded(low)
                for low, high in solved.meeting
            ),
            "figures": self._figures(next(row for row in solved.tried if row.value == solved.value)),
            "units": plan.unit,
            "size": size_in_words(plan, solved.matches),
            "unsure": Text(", though some have no interval", "(일부는 구간 없음)") if self._has_unbounded else "",
        }
        answers = {
            "found": Text(
                "The answer is {key} {value}: the value nearest the boundary that surely meets {targets}.",
                "답은 {key} {value}입니다. 목표 {targets}를 확실히 충족하면서 경계에 가장 가까운 값입니다.",
            ),
            "every": Text(
                "Every value tried of {key}, from {span}, meets {targets}{unsure}. {value} comes nearest to missing; "
                "widen the range to find the boundary.",
                "{key}: {span} 범위에서 시험한 모든 값이 목표 {targets}를 충족합니다{unsure}. "
                "가장 아슬아슬한 값은 {value}입니다. "
                "경계를 찾으려면 범위를 넓히세요.",
            ),
            "none": Text(
                "No value of {key} from {span} surely meets {targets}. The closest was {value}, with {figures}. "
                "Widen the range, ease a target, or play more if its interval is what fails.",
                "{key}: {span} 범위에는 목표 {targets}를 확실히 충족하는 값이 없습니다. "
                "가장 가까운 값은 {value}입니다({figures}). "
                "범위를 넓히거나 목표를 낮추고, 구간이 넓어서라면 판 수를 늘리세요.",
            ),
        }
        unconfirmed = Text(
            "No value of {key} is confirmed to meet {targets}. The best candidate, {value}, met it in the search, "
            "but not clearly on fresh seeds. To settle it, solve again with more {units}.",
            "{key}: 목표 {targets}를 충족한다고 확인된 값이 없습니다. 가장 유력한 후보({value})는 탐색에서는 "
            "충족했지만 새 시드에서는 분명하지 않았습니다. {units} 수를 늘려 새로 찾아보세요.",
        )
        if solved.fresh[1:]:
            answers["found"] = Text(
                "The answer is {key} {value}, which meets {targets}. Values nearer the boundary were not confirmed.",
                "답은 {key} {value}입니다. 목표 {targets}를 충족하며, 경계에 더 가까운 값은 확인되지 않았습니다.",
            )
        meeting = Text(
            "In {size}, these values met it{unsure}: {meeting}.", "{size}에서 목표를 충족한 값{unsure}: {meeting}."
        )
        not_repeated = Text(
            "The search had {size}, and the later {units} only measure its value again. For a value nearer the "
            "boundary, solve again with more {units} in a new folder.",
            "탐색은 {size}에서 했고, 그 뒤의 {units}는 찾은 값을 다시 잴 뿐입니다. 경계에 더 가까운 값은 새 폴더에서 "
            "{units} 수를 늘려 찾으세요.",
        )
        turning = Text(
            "The response of {names} to {key} is not monotone: it both rises and falls. "
            "There may be other boundaries between the values tried, so look at the chart.",
            "{key} 값에 따른 {names} 변화는 단조롭지 않아 오르기도 하고 내리기도 합니다. "
            "시험한 값 사이에 다른 경계가 있을 수 있으니 그림을 확인하세요.",
        )
        unsteady = (f"“{self._title(each)}”" for each in self._design.targets if each.name in solved.not_monotone)
        return [
            (unconfirmed if self._is_unconfirmed else answers[solved.status])(**words),
            *when(solved.status == "found", meeting(**words)),
            *map(self._check, solved.fresh),
            *(self._round_number(each) for each in [solved.round] if each and each.value != solved.value),
            *when(plan.matches > solved.matches, not_repeated(**words)),
            *when(solved.not_monotone, turning(names=", ".join(unsteady), **words)),
        ]

    def _check(self, row: Confirmation) -> str:
        confirmed = Text(
            "With {key} {value}, it is confirmed on fresh seeds: {figures}.",
            "{key} {value}: 새 시드에서도 확인했습니다({figures}).",
        )
        doubtful = Text(
            "With {key} {value}, it was not confirmed on fresh seeds: {figures}.",
            "{key} {value}: 새 시드에서는 확인되지 않았습니다({figures}).",
        )
        return (confirmed if row.confirmed else doubtful)(
            key=self._key, value=self._worded(row.value), figures=self._figures(row)
        )

    def _round_number(self, row: Confirmation) -> str:
        return Text(
            "The nearest round number that does so too is {value}: {figures}.",
            "목표를 충족하는 가장 가까운 어림수는 {value}입니다({figures}).",
        )(value=self._worded(row.value), figures=self._figures(row))

    def _table(self, name: str, title: Text, rows: Sequence[Trial]) -> Table:
        targets = self._design.targets
        cells = [
            [
                row.value,
                *(
                    cell
                    for each in targets
                    for cell in (self._amount(row, each), VERDICTS[row.targets[str(each)].verdict])
                ),
            ]
            for row in rows
        ]
        return Table(
            name,
            title,
            [self._key, *(words for each in targets for words in (self._title(each), self._in_words(each)))],
            cells,
        )

    def tiles(self) -> list[Tile]:
        solved = self._solved
        row = next(row for row in solved.tried if row.value == solved.value)
        closest = Text("the closest", "가장 가까운 값") if solved.status == "none" else ""
        note = Text("not confirmed", "확인되지 않음") if self._is_unconfirmed else closest
        figures = (
            Tile(self._title(each), self._amount(row, each), self._in_words(each).removeprefix(self._title(each)))
            for each in self._design.targets
        )
        return [
            Tile(self._key, self._worded(solved.value), note),
            *figures,
        ]

    def curves(self, name: str, most: int | None = None) -> list[Picture]:
        solved = self._solved
        panels = [
            pictures.Plot(
                self._in_words(target),
                axis_title(self._amount(solved.tried[0], target), self._measures[target.metric].basis.name),
                {"": {row.value: self._amount(row, target) for row in solved.tried}},
                level=Amount(Estimate(target.bound, None, None, 0), self._measures[target.metric].unit),
            )
            for target in self._design.targets[:most]
        ]
        wide = solved.low > 0 and solved.high >= WIDE * solved.low
        return pictures.curves(name, _TRIED, self._key, panels, wide=wide)

    def parts(self) -> list[Part]:
        solved = self._solved
        fresh = self._table("confirmation", Text("On fresh seeds", "새 시드에서의 확인"), solved.fresh)
        return [*self.curves("solve"), *when(solved.fresh, fresh), self._table("solve", _TRIED, solved.tried)]

    def lead(self) -> list[Picture]:
        return self.curves("solve" if len(self._design.targets) <= 2 else "answer", 2)

    def to_json(self) -> Json:
        solved = self._solved
        solution = {"key": solved.key, "value": solved.value, "confirmed": solved.confirmed}
        return {"solution": None if solved.status == "none" else solution, "solve": as_json(solved)}
