"""Every figure of a balance study, and its JSON."""

import math
from collections.abc import Callable, Iterable, Sequence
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
from manpan.games.rulebook import preset_rules
from manpan.jobs.design import as_json
from manpan.jobs.variants import Variant
from manpan.optimise.solution import Solution
from manpan.optimise.targets import Target
from manpan.optimise.varied import BASELINE
from manpan.report.changes import MONEY
from manpan.report.document import Name
from manpan.report.names import preset_in_words, settings_as_typed, settings_in_words
from manpan.report.numbers import Amount, matches_needed
from manpan.stats.decisions import needed
from manpan.stats.estimate import Estimate
from manpan.stats.ratios import FEW_UNITS
from manpan.studies.balance.design import MAIN, Balance
from manpan.studies.balance.measure import SKILL_SHARE, SKILLS, named_measures, panel_effects
from manpan.studies.balance.ranking import ranks, size_of

_SETTINGS_IN_A_NAME = 3
_MUCH_SMALLER = 1 / 3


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
    def labels(self) -> dict[str, Name]:
        """Each variant's name in words, with its name in the JSON as the key."""
        game, (_, *variants) = self.design.plan.game, self.variants.values()
        baseline = Text("baseline", "기준")()
        keys = distinct([baseline, *(each.name or settings_as_typed(game, each.rules) for each in variants)])
        words = distinct([self.design.plan.rules_name or baseline, *map(self._in_words, range(1, len(keys)), variants)])
        return dict(zip(self.variants, map(Name.of, words, keys), strict=True))

    def _in_words(self, number: int, variant: Variant) -> str:
        game = self.design.plan.game
        if variant.name and not variant.is_preset:
            return variant.name
        for preset in game.presets if variant.name else ():
            if {**self.design.plan.rules, **variant.rules} == preset_rules(game, preset):
                return preset_in_words(preset)
        if variant.name and not 0 < len(variant.rules) <= _SETTINGS_IN_A_NAME:
            return Text("variant {n}", "변형 {n}")(n=number)
        return settings_in_words(game, variant.rules)

    def label(self, name: str) -> Name:
        return self.labels[name]

    def _keys(self, names: Iterable[str]) -> list[str]:
        return [self.label(name).key for name in names]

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

    def disputing(self, name: str, key: str) -> str | None:
        """Name a panel whose players clearly disagree with a clear change: with them it is reversed, or much smaller.

        Each panel's change is taken as a share of that panel's own figure, since other players move other sums.
        """
        own = self.main[name]
        if key not in own.clear:
            return None
        sign, (low, high) = math.copysign(1, own.changes[key].value or 0), own.change(key).ends
        least = min(sign * low, sign * high) / (own.level(key) or 1)
        for panel, effects in self.panels.items():
            most = max(sign * end for end in effects[name].change(key).ends) / (effects[name].level(key) or 1)
            if most < _MUCH_SMALLER * least and (effects[name].level(key) or most < 0):
                return panel
        return None

    def disputing_target(self, name: str, target: Target) -> str | None:
        """Name a panel with whose players the variant clearly gets the opposite verdict."""
        verdicts = {
            panel: target.judge(effects[name].estimate(*target.figure)) for panel, effects in self.panels.items()
        }
        opposed = (panel for panel, each in verdicts.items() if {each, verdicts[MAIN]} == {"meets", "misses"})
        return None if target.player and len(self.design.plan.labels) > 1 else next(opposed, None)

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
            "skill_tied_with": self._keys(self.by_skill[name].overlapping),
            "by_strategy": {
                label: {key: each.to_json() for key, each in own.items()}
                for label, own in effects.by_strategy().items()
            },
        }

    def _changes_json(self, name: str, keys: Sequence[str], panel: str = MAIN) -> Json:
        return {key: self.change(name, key, panel).estimate.to_json() for key in keys}

    def _adapting_json(self, name: str) -> Json:
        if not (adapting := self.design.adapting.get(name)):
            return {}
        return {"adapting_gain": adapting.gain.to_json(), "adapting_habits": list(map(as_json, adapting.differences))}

    def to_json(self, finding: Callable[[str], str]) -> Json:
        # --robust lists all its players, and the study's own may be one of them.
        own = dict.fromkeys({*self.design.plan.labels} & {HEURISTIC, EXPERT}, MAIN) if self.design.styles else {}
        others = own | {panel: panel for panel in self.panels if panel != MAIN}
        variants = [
            {
                "name": self.label(name).key,
                "rules": variant.rules,
                **self._own_json(name),
                "changes": self._changes_json(name, self.headline),
                "detail_changes": self._changes_json(
                    name, [key for key in self.main[name].changes if key not in self.headline]
                ),
                "rank": self.ranked.index(name) + 1,
                "tied_with": self._keys(self.by_money[name].overlapping),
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
                "disputed": {
                    key: panel for key in sorted(self.main[name].clear) if (panel := self.disputing(name, key))
                },
                **self._adapting_json(name),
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
