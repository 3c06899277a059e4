"""What a balance study found, in sentences."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from manpan.base.text import Text
from manpan.engine.game import EXPERT, HEURISTIC
from manpan.engine.metrics.measures import Unit
from manpan.jobs.sizing import EXTENDED
from manpan.optimise.targets import VERDICTS
from manpan.report.about import size_in_words
from manpan.report.document import when
from manpan.report.labels import as_subject
from manpan.report.numbers import Amount, matches_needed, more_play
from manpan.stats.ratios import ENOUGH_UNITS
from manpan.studies.balance.design import BASELINE, MAIN, RETRAINED, RETUNED
from manpan.studies.balance.figures import MONEY, Figures
from manpan.studies.balance.measure import SKILLS

PANELS = {
    MAIN: Text("as given", "기본"),
    "cautious": Text("cautious players", "신중한 전략"),
    "bold": Text("bold players", "과감한 전략"),
    HEURISTIC: Text("heuristic players", "heuristic 전략"),
    EXPERT: Text("expert players", "expert 전략"),
    RETUNED: Text("retuned players", "다시 조정한 전략"),
    **{
        panel: Text("retuned players (seed {n})", "다시 조정한 전략(시드 {n})").filled(n=number)
        for number, panel in enumerate(RETRAINED[1:], 2)
    },
}
_CHANGES_TOLD, _VARIANTS_TOLD, _NAMED = 5, 10, 30


class Findings(Figures):
    def _size(self, name: str, key: str) -> float:
        """Measure a change relative to the larger of the baseline's and the variant's value."""
        was, now = (self.amount(each, key).estimate.value or 0 for each in (BASELINE, name))
        return abs(now - was) / (max(abs(was), abs(now)) or 1)

    def told(self, name: str) -> list[str]:
        """List the figures whose clear changes deserve a sentence, with the largest change first.

        These are the headline figures, the risk of running out, and the figures that the variant's settings act on. If
        none of those changed clearly, the single most significant change is told instead.
        """
        effects, declared = self.main[name], self.design.plan.game.rules.declared()
        clear = effects.clear - SKILLS.keys()
        clear = {key for key in clear if not effects.measures[key].off} or clear  # Skip what the rules switch off.
        wanted = clear & {*self.headline, self.risk, *(declared[each].shown_by for each in self.variants[name].rules)}
        if MONEY in wanted:
            wanted -= {"mean_points"}  # The change in money says the same.
        if self.risk in wanted:
            wanted -= {"bust_rate"} - {self.risk}  # With refills, bust_rate understates how many run out.
        chosen = sorted(wanted) or sorted(clear, key=lambda key: (-effects.changes[key].z, key))[:1]
        return sorted(chosen, key=lambda key: -self._size(name, key))[:_CHANGES_TOLD]

    def largest(self) -> list[tuple[str, str]]:
        """Choose the (variant, figure) pairs that the findings describe.

        With many variants, only those that change money most are chosen, and each gets one figure, preferably money.
        """
        if len(self.order) > _VARIANTS_TOLD:
            changed = [(name, told) for name in self.ranked if (told := self.told(name))][:_VARIANTS_TOLD]
            return [(name, MONEY if MONEY in self.main[name].clear else told[0]) for name, told in changed]
        each = _VARIANTS_TOLD // len(self.order)
        pairs = [(name, key) for name in self.order for key in self.told(name)[:each]]
        return sorted(pairs, key=lambda pair: -self._size(*pair))

    def _ends(self, name: str, key: str) -> dict[str, str]:
        was, now = self.amount(BASELINE, key), self.amount(name, key)
        return {"was": was.value, "now": now.value} if was.brief == now.brief else {"was": was.brief, "now": now.brief}

    def _moved(self, name: str, key: str) -> str:
        measure, plan = self.measures[key], self.design.plan
        rises, falls = (
            Text(
                "With {name}, {subject} rises from {was} to {now}{more}.",
                "{name}: {subject} {was}에서 {now}까지 오릅니다{more}.",
            ),
            Text(
                "With {name}, {subject} falls from {was} to {now}{more}.",
                "{name}: {subject} {was}에서 {now}까지 내려갑니다{more}.",
            ),
        )
        more = Text(" of {basis}", "({basis} 기준)")(basis=measure.basis.name) if measure.unit is Unit.SHARE else ""
        if key == "dealer_win_rate":
            more = Text(
                " against a fair {even:.0%}, and the dealer's gain goes from {was} to {now}",
                "(공평하면 {even:.0%}, 선의 손익은 {was}에서 {now})",
            )(even=1 / plan.game.seats({**plan.rules, **self.variants[name].rules}), **self._ends(name, "dealer_net"))
        subject = as_subject(plan.catalogue.subjects.get(key, measure.title))
        text = rises if (self.change(name, key).estimate.value or 0) > 0 else falls
        return text(name=self.label(name), subject=subject, more=more, **self._ends(name, key))

    def _unmoved(self, name: str) -> list[str]:
        text = Text(
            "With {name}, the change in money moved, {money}, is too small to see among so many comparisons.",
            "{name}: 오가는 돈의 변화는 {money}이지만, 비교 횟수를 감안하면 우연과 구별할 수 없습니다.",
        )
        blurred = MONEY not in self.main[name].clear and self.main[name].changes[MONEY].is_bounded
        return when(blurred, text(name=self.label(name), money=self.change(name, MONEY)))

    def sentence(self, name: str) -> str:
        effects, plan, status = self.main[name], self.design.plan, self.status(name)
        words = {
            "name": self.label(name),
            "size": size_in_words(plan),
            "money": self.change(name, MONEY),
            "n": effects.differing,
            "needed": matches_needed([effects.change(MONEY)]) or plan.matches * ENOUGH_UNITS,
        }
        if status == "changed":
            return " ".join([*(self._moved(name, key) for key in self.told(name)), *self._unmoved(name)])
        sentences = {
            "same_as_baseline": Text(
                "{name} is the baseline's own rule: no difference in {size}.",
                "{name}: 기준과 같은 규칙이며 {size}에서 차이가 없습니다.",
            ),
            "never_in_play": Text(
                "{name} never came into play: no difference in {size}. If it can, it needs over {needed:,} matches to "
                "judge.",
                "{name}: 한 번도 적용되지 않아 {size}에서 차이가 없습니다. 적용될 수 있는 규칙이라면 판단하는 데 "
                "매치가 {needed:,}번 넘게 필요합니다.",
            ),
            "few_differences": Text(
                "{name} changed too few matches to judge ({n}). That needs about {needed:,} matches in all.",
                "{name}: 달라진 매치가 {n}번뿐이라 판단할 수 없습니다. 매치가 모두 약 {needed:,}번 필요합니다.",
            ),
            "too_small": Text(
                "{name}: any change is too small to see in {size}, once the many comparisons are allowed for. "
                "Money moved per round changed by {money}, which may be chance.",
                "{name}: 비교 횟수를 감안하면 {size}만으로는 변화를 확인할 수 없습니다. "
                "한 판에 오가는 돈의 변화는 {money}이지만 우연일 수 있습니다.",
            ),
        }
        return sentences[status](**words) + (self._why_unused(name) if status == "never_in_play" else "")

    def _why_unused(self, name: str) -> str:
        declared, baseline = self.design.plan.game.rules.declared(), self.main[BASELINE]
        keys = {declared[setting].shown_by or "" for setting in self.variants[name].rules}
        unseen = [
            str(baseline.measures[key].title)
            for key in sorted(keys & baseline.measures.keys())
            if not baseline.estimate(key).value
        ]
        text = Text(" These were 0 or never came up: {titles}.", " 다음 항목이 0이거나 한 번도 없었습니다: {titles}.")
        return text(titles=", ".join(unseen)) if unseen else ""

    def _own_rules(self) -> list[str]:
        """Say how often the listed rules that only a variant has come up. The baseline has no figure for them."""
        text = Text("With {name}: {title} is {value}.", "{name}: {title} 값은 {value}입니다.")
        new = (
            (name, key)
            for name in self.order
            for key in self.main[name].measures
            if key.endswith(":rate") and key not in (*self.main[BASELINE].measures, "mission:unconditional:rate")
        )
        return [
            text(name=self.label(name), title=self.measures[key].title, value=self.amount(name, key).brief)
            for name, key in islice(new, _CHANGES_TOLD)
        ]

    def _dependence(self) -> list[str]:
        if len(self.panels) == 1:
            return []
        flip = Text(
            "{name}: the change in “{title}” changes sign with {players}, from {was} to {now}.",
            "{name}: {players}에서는 “{title}” 변화의 부호가 바뀝니다({was} → {now}).",
        )
        flips = [
            flip(
                name=self.label(name),
                title=self.main[name].measures[reversal["metric"]].title,
                players=PANELS[reversal["players"]],
                was=self.change(name, reversal["metric"]).brief,
                now=self.change(name, reversal["metric"], reversal["players"]).brief,
            )
            for name in self.order
            for reversal in self.sign_changes(name)
            if reversal["clear"] or len(self.order) <= _VARIANTS_TOLD
        ]
        others = ", ".join(str(PANELS[panel]) for panel in self.panels if panel != MAIN)
        none = Text(
            "No headline finding clearly changes sign with {others}.",
            "{others}에서도 부호가 분명히 바뀌는 주요 결과는 없습니다.",
        )
        return flips or [none(others=others)]

    def _retraining(self) -> list[str]:
        text = Text(
            "{name}, once both sides of the comparison have trained on: “{title}” changes by {first}. "
            "Other training seeds give {others}, so this finding moves by {spread} between them.",
            "{name}: 기준과 변형 모두 더 학습한 뒤 “{title}”의 변화는 {first}입니다. "
            "다른 학습 시드에서는 {others}로, 시드에 따라 {spread}만큼 달라집니다.",
        )
        sentences = []
        for name in self.ranked[:_VARIANTS_TOLD]:
            spread = self.training_spread(name).get(MONEY)
            if spread is not None and self.status(name) != "same_as_baseline":
                first, *others = (self.change(name, MONEY, panel) for panel in RETRAINED)
                moved = Amount(replace(first.estimate, value=spread), first.unit).value
                listed = Text(" and ", " 및 ")().join(each.value for each in others)
                title = self.main[name].measures[MONEY].title
                sentences.append(text(name=self.label(name), title=title, first=first, others=listed, spread=moved))
        return sentences

    def _targets(self) -> list[str]:
        sentences = []
        for target in map(str, self.design.targets):
            named = {
                verdict: [name for name in self.variants if self.judged(name)[target] == verdict]
                for verdict in VERDICTS
            }
            text = Text("Target {target}. {verdict}: {names}.", "목표 {target}. {verdict}: {names}.")
            sentences += [
                text(target=target, verdict=str(VERDICTS[verdict]).capitalize(), names=self._some(names))
                for verdict, names in named.items()
                if names
            ]
        return sentences

    def _skill(self) -> list[str]:
        places, unclear = list(self.by_skill), self.by_skill[BASELINE].overlapping
        kinds = {
            Text("Skill counts for more with {names}.", "실력이 더 크게 작용하는 규칙: {names}."): places[
                : places.index(BASELINE)
            ],
            Text("Skill counts for less with {names}.", "실력이 덜 작용하는 규칙: {names}."): places[
                places.index(BASELINE) + 1 :
            ],
        }
        none = Text(
            "This much play cannot tell any variant from the baseline in how much it rewards skill.",
            "실력을 보상하는 정도는 이 판 수로는 어느 변형도 기준과 구별할 수 없습니다.",
        )
        apart = {text: [name for name in names if name not in unclear] for text, names in kinds.items()}
        return [text(names=self._some(names)) for text, names in apart.items() if names] or [str(none)]

    def _some(self, names: Sequence[str]) -> str:
        labels, more = [self.label(name) for name in names[:_NAMED]], len(names) - _NAMED
        listed = ", ".join(f"({label})" if "," in label else label for label in labels)
        return listed + (Text(" and {n} more", " 외 {n}개")(n=more) if more > 0 else "")

    def sentences(self) -> list[str]:
        largest = self.largest()
        changes, left = (
            [self._moved(*pair) for pair in largest],
            [name for name in self.ranked if name not in dict(largest)],
        )
        if len(self.order) <= _VARIANTS_TOLD:
            changes += [*(line for name in dict(largest) for line in self._unmoved(name)), *map(self.sentence, left)]
        else:
            rest = {
                "changed": Text(
                    "Smaller changes, in the tables below: {names}.", "영향이 더 작은 것(아래 표 참고): {names}."
                ),
                "too_small": Text("Too small to see: {names}.", "변화를 확인할 수 없는 것: {names}."),
                "few_differences": Text(
                    "Changed too few matches to judge: {names}.", "달라진 매치가 너무 적어 판단할 수 없는 것: {names}."
                ),
                "never_in_play": Text(
                    "Never came into play, so no difference at all: {names}.",
                    "한 번도 적용되지 않아 차이가 전혀 없는 것: {names}.",
                ),
            }
            for status, text in rest.items():
                names = [name for name in left if self.status(name) == status]
                changes += when(names, text(names=self._some(names)))
        return [
            *(self.solution.sentences() if self.solution else []),
            *changes,
            *self._own_rules(),
            *when(not self.solution, *self._targets()),
            *self._skill(),
            *self._retraining(),
            *self._dependence(),
        ]

    def methods(self) -> list[str]:
        players = Text(
            "These findings hold for the players used ({names}). --robust repeats the study with others.",
            "이 결과는 사용한 전략({names})에 대한 것입니다. --robust 옵션을 주면 다른 전략으로도 확인합니다.",
        )
        corrected = Text(
            "Findings are corrected for {n:,} comparisons by Holm's method.",
            "결과는 비교 {n:,}개에 대해 홀름 방법으로 보정했습니다.",
        )
        return [
            *when(len(self.panels) == 1, players(names=", ".join(self.design.plan.labels))),
            corrected(n=sum(len(self.main[name].tested) for name in self.order)),
            *([EXTENDED(was=was)] if (was := self.design.sizing.extended_from) else []),
        ]

    def cautions(self) -> list[str]:
        change = Text("the change in money with {name}", "돈의 변화({name})")
        changes = {change(name=self.label(name)): self.main[name].change(MONEY) for name in self.order}
        targets = {
            each.name: max(
                (effects.estimate(*each.figure) for effects in self.main.values()), key=lambda one: one.needs or 0
            )
            for each in self.design.targets
        }
        return more_play(targets | changes)
