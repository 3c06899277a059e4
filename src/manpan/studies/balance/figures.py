"""Every figure of a balance study, and its JSON."""

from collections.abc import Callable, Sequence
from functools import cached_property

from manpan.analysis.notables import notables
from manpan.analysis.points import LEVELS
from manpan.analysis.summary import Summary
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text
from manpan.engine.game import EXPERT, HEURISTIC
from manpan.engine.metrics.measures import Unit
from manpan.engine.metrics.seating import ZERO_RATE
from manpan.report.about import settings_in_words
from manpan.report.numbers import Amount, matches_needed
from manpan.stats.decisions import needed
from manpan.stats.estimate import Estimate
from manpan.stats.ratios import FEW_UNITS
from manpan.studies.balance.design import BASELINE, MAIN, Balance
from manpan.studies.balance.measure import SKILL_SHARE, SKILLS, named_measures, panel_effects
from manpan.studies.balance.ranking import ranks, size_of
from manpan.studies.balance.solution import Solution

MONEY = "money_per_round"


class Figures:
    def __init__(self, design: Balance, summary: Summary, names: Sequence[str]) -> None:
        """`names` lists the variants that have been played in full, with the baseline first."""
        self.design, self.variants = design, {name: design.variant(name) for name in names}
        self.panels = {panel: panel_effects(design, summary, names, panel) for panel in design.panel_arms(BASELINE)}
        self.notables = notables(summary, design.plan.catalogue)
        self.main = self.panels[MAIN]
        self.headline = list(design.plan.catalogue.headline)
        refilled = any(design.plan_of(each).rules["refills"] for each in self.variants.values())
        self.risk = ZERO_RATE if refilled else "bust_rate"
        """The figure by which the report measures the risk of running out of money."""
        self.ranked = sorted(names[1:], key=lambda name: -abs(self.main[name].change(MONEY).value or 0))
        self.order = self.ranked if design.survey else list(names[1:])
        self.measures = named_measures(map(design.plan_of, [*self.variants.values(), *design.solved_ends()]))
        self.by_money = ranks({name: size_of(self.main[name].change(MONEY)) for name in self.ranked})
        self.by_skill = ranks({name: self.main[name].estimate(SKILL_SHARE.name) for name in names})
        self.solution = Solution(design, design.solved, self.measures) if design.solved else None

    @cached_property
    def labels(self) -> dict[str, str]:
        own = (each.name or settings_in_words(self.design.plan.game, each.rules) for each in self.variants.values())
        return dict(zip(self.variants, distinct([Text("baseline", "기준")(), *list(own)[1:]]), strict=True))

    def label(self, name: str) -> str:
        return self.labels[name]

    def amount(self, name: str, key: str, player: int | None = None) -> Amount:
        measure = self.measures[key]
        signed = measure.signed and measure is not SKILL_SHARE
        return Amount(self.main[name].estimate(key, player), measure.unit, signed, self._is_off(key))

    def _is_off(self, key: str) -> bool:
        return all(key in each.measures and each.measures[key].off for each in self.main.values())

    def change(self, name: str, key: str, panel: str = MAIN) -> Amount:
        return Amount(self.panels[panel][name].change(key), self.measures[key].unit, True, self._is_off(key))

    def rounds_to_lead(self, name: str) -> Amount:
        return Amount(self.main[name].rounds_to_lead(), Unit.ROUNDS)

    def quantile(self, name: str, level: float) -> Amount:
        return Amount(self.main[name].points.quantile(level), Unit.POINTS)

    def status(self, name: str) -> str:
        effects = self.main[name]
        if effects.is_as_baseline:
            return "same_as_baseline"
        if effects.clear - SKILLS.keys():
            return "changed"
        if not effects.differing:
            return "never_in_play"
        return "few_differences" if effects.differing < FEW_UNITS else "too_small"

    def sign_changes(self, name: str) -> list[Json]:
        """List the clear changes in headline figures that have the opposite sign with another panel of players."""
        return [
            {"metric": key, "players": panel, "clear": key in effects[name].clear}
            for panel, effects in self.panels.items()
            for key in self.headline
            if key in self.main[name].clear
            and (self.main[name].changes[key].value or 0) * (effects[name].changes[key].value or 0) < 0
        ]

    def training_spread(self, name: str) -> dict[str, float]:
        """For each headline figure, give the range (highest less lowest) of its change over the training seeds."""
        panels = self.design.retuned_panels
        changes = {key: [self.panels[panel][name].changes[key].value for panel in panels] for key in self.headline}
        defined = {key: [each for each in values if each is not None] for key, values in changes.items()}
        return {key: max(values) - min(values) for key, values in defined.items() if len(values) > 1}

    def judged(self, name: str) -> dict[str, str]:
        return {str(target): target.judge(self.main[name].estimate(*target.figure)) for target in self.design.targets}

    def unbounded(self, name: str) -> list[str]:
        """List the figures whose change rests on too few matches for a confidence interval."""
        return [key for key in self.main[name].changes if self.main[name].change(key).is_open]

    def awaited(self, name: str) -> list[Estimate]:
        """List the estimates that most need intervals: the changes in money and points, and the targets' figures."""
        effects = self.main[name]
        targets = (effects.estimate(*target.figure) for target in self.design.targets)
        return [effects.change(MONEY), effects.change("mean_points"), *targets]

    def needs(self) -> list[float | None]:
        """Give the factor by which the study must grow for each `awaited` estimate to get its interval.

        A variant that has not changed any match yet also gives a factor, which is only a lower limit.
        """
        unseen = (needed(self.main[name].changes[MONEY]) for name in self.order if not self.main[name].differing)
        return [*unseen, *(each.needs for name in self.variants for each in self.awaited(name))]

    def _own_json(self, name: str) -> Json:
        effects = self.main[name]
        details = {key: effects.estimate(key).to_json() for key in effects.changes if key not in self.headline}
        return {
            "arm": name,
            "metrics": {key: effects.estimate(key).to_json() for key in self.headline},
            "details": details | {"rounds_to_be_ahead": effects.rounds_to_lead().to_json()},
            "points_quantiles": {str(level): effects.points.quantile(level).to_json() for level in LEVELS},
            "targets": self.judged(name),
            "skill_rank": self.by_skill[name].best,
            "skill_tied_with": list(map(self.label, self.by_skill[name].overlapping)),
            "by_strategy": {
                label: {key: each.to_json() for key, each in own.items()}
                for label, own in effects.by_strategy().items()
            },
        }

    def _changes_json(self, name: str, keys: Sequence[str], panel: str = MAIN) -> Json:
        return {key: self.change(name, key, panel).estimate.to_json() for key in keys}

    def to_json(self, finding: Callable[[str], str]) -> Json:
        # --robust lists all its players, and the study's own may be one of them.
        own = dict.fromkeys({*self.design.plan.labels} & {HEURISTIC, EXPERT}, MAIN) if self.design.styles else {}
        others = own | {panel: panel for panel in self.panels if panel != MAIN}
        variants = [
            {
                "name": self.label(name),
                "rules": variant.rules,
                **self._own_json(name),
                "changes": self._changes_json(name, self.headline),
                "detail_changes": self._changes_json(
                    name, [key for key in self.main[name].changes if key not in self.headline]
                ),
                "rank": self.ranked.index(name) + 1,
                "tied_with": list(map(self.label, self.by_money[name].overlapping)),
                "status": self.status(name),
                "finding": finding(name),
                "clear": sorted(self.main[name].clear),
                "unreliable": self.unbounded(name),
                "matches_needed": matches_needed(self.awaited(name)),
                "changes_with": {
                    players: self._changes_json(name, self.headline, panel) for players, panel in others.items()
                },
                "training_spread": self.training_spread(name),
                "sign_changes": self.sign_changes(name),
            }
            for name in self.order
            for variant in [self.variants[name]]
        ]
        complete = len(self.variants) == len(self.design.all_variants)
        return {
            "kind": "balance",
            **self.design.plan.to_json(),
            "complete": complete,
            "extended_from": self.design.sizing.extended_from,
            "baseline": self._own_json(BASELINE),
            "variants": variants,
            **(self.solution.to_json() if self.solution else {}),
        }
