"""Every figure of an economy study, and its JSON."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from manpan.analysis.worlds import Books, Sums, WorldMeasure, measures_of, winnings_between, world_estimate
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.spans import cut
from manpan.base.text import Text
from manpan.engine.metrics.measures import PERCENTAGES
from manpan.optimise.solution import Solution
from manpan.optimise.varied import BASELINE
from manpan.report.document import Name
from manpan.report.numbers import Amount
from manpan.simulate.service.plan import BOOKS
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA, Z
from manpan.stats.ratios import Statistic
from manpan.store.worlds import WorldsFolder
from manpan.studies.economy.design import Economy

GROWTH, MONEY, ALL_IN = "money_growth_per_day", "money", "all_in_rate"
_PLOTTED_DAYS, FEWEST_DAYS = 40, 8
MOVED, STAYED, _SMALL_SHARE = 0.02, 0.1, 0.1
"""A figure still moves if its clear change is over MOVED of it, and has settled if its change is surely under STAYED.

A share that is smaller than _SMALL_SHARE is judged as if it were that large.
"""


class Drift(NamedTuple):
    """A figure in the last quarter of the days, and in the quarter before."""

    before: Amount
    after: Amount
    change: Amount
    settled: bool | None
    """None if there are too few worlds to tell."""


class Arm:
    """The sums by world of the baseline or of one variant."""

    def __init__(self, books: Books, z: float) -> None:
        self.service, self.measures, self._z = books.service, measures_of(books.service), z
        self.sums = {name: books.sums(each) for name, each in self.measures.items()}
        self.money_by_day = self.curve(books, self.measures[MONEY])
        self.drifts = self._drifts(books) if self.service.days >= FEWEST_DAYS else {}

    def shown(self, measure: WorldMeasure, sums: Sums) -> Amount:
        estimate = measure.of(sums, self._z)
        return Amount(estimate, measure.unit, measure.signed, measure.off, not measure.step and estimate.reach == 0)

    def amount(self, name: str) -> Amount:
        return self.shown(self.measures[name], self.sums[name])

    def curve(self, books: Books, measure: WorldMeasure) -> dict[int, Amount]:
        """A figure by day, counted from 1. A long service is cut into periods, which go by their last day."""
        periods = list(cut(range(self.service.days), -(-self.service.days // _PLOTTED_DAYS)))
        sums = books.by_period(measure, periods)
        return {
            days.stop: replace(self.shown(measure, each), change=False)
            for days, each in zip(periods, sums, strict=True)
        }

    @property
    def quarter(self) -> int:
        return self.service.days // 4

    def _drifts(self, books: Books) -> dict[str, Drift]:
        end, size = self.service.days, self.quarter
        seats = (
            name
            for name, each in self.measures.items()
            if each.plain_name == "seats_per_day" and each.scope[:1] and each.scope[0][0] == "channel"
        )
        watched = [self.measures[name] for name in (MONEY, "accounts", "gini", ALL_IN, *seats)]
        sums = [books.by_period(each, [range(end - 2 * size, end - size), range(end - size, end)]) for each in watched]
        changes = [each.change(after, before) for each, (before, after) in zip(watched, sums, strict=True)]
        drifts = {}
        for measure, pair, change, p_value in zip(
            watched, sums, changes, holm([each.p_value for each in changes]), strict=True
        ):
            before, after = (self.shown(measure, each) for each in pair)
            level = max(
                before.estimate.value or 0, after.estimate.value or 0, _SMALL_SHARE * (measure.unit in PERCENTAGES)
            )
            level = max(level, _SMALL_SHARE * (self.amount("seats_per_day").estimate.value or 0) * bool(measure.scope))
            estimate = world_estimate(change, self._z)
            moves = p_value < ALPHA and abs(estimate.value or 0) > MOVED * level
            stays = estimate.value is None or max(map(abs, estimate.ends)) <= STAYED * level
            drifts[measure.name] = Drift(
                before, after, Amount(estimate, measure.unit, True), False if moves else stays or None
            )
        return drifts

    @property
    def settled(self) -> bool | None:
        verdicts = {each.settled for each in self.drifts.values()}
        return False if False in verdicts else True if verdicts == {True} else None

    def split(self, values: Mapping[str, object]) -> tuple[Json, Json, Json]:
        """Sort something that each figure has into the service's, each group's and each channel's."""
        own: Json = {}
        parts: Json = {
            "group": {name: {} for name in self.service.groups},
            "channel": {name: {} for name in self.service.channels},
        }
        for name, each in self.measures.items():
            (parts[each.scope[0][0]][each.scope[0][1]] if each.scope else own)[each.plain_name] = values[name]
        return own, parts["group"], parts["channel"]


class Figures:
    def __init__(self, design: Economy, folders: Mapping[str, WorldsFolder]) -> None:
        # As in `balance`, verdicts must hold however often a user adds worlds after seeing them.
        self.sequence = (
            design.sizing.sequence if (design.variants or design.targets) and design.sizing.extended_from != 1 else None
        )
        self.design, self._z = design, self.sequence.width(design.plan.matches) if self.sequence else Z
        self.arms: dict[str, Arm] = {}
        for name, folder in reversed(list(folders.items())):
            folder.check_finished()
            self.books = Books(folder.plan, {table: folder.whole(table) for table in BOOKS})
            self.arms = {name: Arm(self.books, self._z), **self.arms}
        self.baseline, self.rounds = self.arms[BASELINE], folders[BASELINE].rounds
        self.variants, self.measures = list(self.arms)[1:], self.baseline.measures
        self.changes = {name: self._changes(self.arms[name]) for name in self.variants}
        self.clear = self._clear()
        self.solution = Solution(design, design.solved, self.measures) if design.solved else None
        pairs = winnings_between(design.plan).items()
        self.won_from = {pair: self.baseline.shown(each, self.books.sums(each)) for pair, each in pairs}

    def _changes(self, arm: Arm) -> dict[str, Statistic]:
        is_as_baseline = not any(self.design.plan.differences(arm.service))
        changes = {
            key: each.change(arm.sums[key], self.baseline.sums[key], self.measures[key].step)
            for key, each in arm.measures.items()
        }
        return {
            key: replace(each, exact=True) if is_as_baseline and not each.value else each
            for key, each in changes.items()
        }

    def _clear(self) -> dict[str, list[str]]:
        """For each variant, the figures whose change is significant after Holm's correction over all the variants.

        The two figures that the findings tell of are corrected apart, since ten worlds could not carry all the others.
        """
        changes = [(name, key, each) for name, own in self.changes.items() for key, each in own.items()]
        clear: dict[str, list[str]] = {name: [] for name in self.variants}
        for is_told in (True, False):
            tested = [
                (name, key, each)
                for name, key, each in changes
                if (key in (GROWTH, ALL_IN)) == is_told and (each.value or not each.exact)
            ]
            p_values = holm([self.sequence.p_value(each) if self.sequence else each.p_value for *_, each in tested])
            for (name, key, _), p_value in zip(tested, p_values, strict=True):
                clear[name] += [key] * (p_value < ALPHA)
        return clear

    def change(self, name: str, key: str) -> Amount:
        measure, change = self.measures[key], self.changes[name][key]
        estimate = world_estimate(change, self._z)
        if measure.unit in PERCENTAGES:
            estimate = estimate.within(-1.0, 1.0)
        return Amount(estimate, measure.unit, True, measure.off and self.arms[name].measures[key].off, change.exact)

    @cached_property
    def labels(self) -> dict[str, Name]:
        """Each variant's name in words, with its name in the JSON as the key."""
        turned = [
            [(self.design.plan.knob(key), value) for key, value in each.rules.items()] for each in self.design.variants
        ]
        words = (", ".join(f"{knob.title} {knob.setting.worded(value)}" for knob, value in each) for each in turned)
        keys = (", ".join(f"{knob.called}={knob.setting.shown(value)}" for knob, value in each) for each in turned)
        first = Text("baseline", "기준")()
        return dict(zip(self.arms, map(Name.of, distinct([first, *words]), distinct([first, *keys])), strict=True))

    def judged(self, name: str) -> dict[str, str]:
        return {str(each): each.judge(self.arms[name].amount(each.metric).estimate) for each in self.design.targets}

    def _own_json(self, name: str) -> Json:
        arm = self.arms[name]
        parts = arm.split({key: arm.amount(key).estimate.to_json() for key in arm.measures})
        moving = [key for key, each in arm.drifts.items() if each.settled is False]
        figures = dict(zip(("metrics", "by_group", "by_channel"), parts, strict=True))
        return figures | {"settled": arm.settled, "still_moving": moving, "targets": self.judged(name)}

    def _variant_json(self, name: str) -> Json:
        changes = self.arms[name].split({key: self.change(name, key).estimate.to_json() for key in self.measures})
        return {
            "name": self.labels[name].key,
            "arm": name,
            "rules": self.design.variant(name).rules,
            **self._own_json(name),
            **dict(zip(("changes", "changes_by_group", "changes_by_channel"), changes, strict=True)),
            "clear": sorted(self.clear[name]),
        }

    def to_json(self) -> Json:
        service, own = self.design.plan, self._own_json(BASELINE)
        unused = ("matches", "match_rounds", "events", "fixed_seats")
        stated = {key: value for key, value in service.to_json().items() if key not in unused}
        won = [
            {"group": one, "other": other, "won_per_day": each.estimate.to_json()}
            for (one, other), each in self.won_from.items()
        ]
        data = {
            "kind": "economy",
            **stated,
            "worlds": service.matches,
            "rounds_played": self.rounds,
            **own,
            "won_from": won,
        }
        varied = {"baseline": own, "variants": list(map(self._variant_json, self.variants))} if self.variants else {}
        return (
            data
            | {"extended_from": self.design.sizing.extended_from}
            | varied
            | (self.solution.to_json() if self.solution else {})
        )
