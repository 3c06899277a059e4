"""What a balance study found, in sentences."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from manpan.base.text import Text
from manpan.engine.game import EXPERT, HEURISTIC
from manpan.engine.metrics.measures import Unit
from manpan.jobs.sizing import EXTENDED
from manpan.optimise.habits import tricks
from manpan.optimise.targets import Target
from manpan.optimise.varied import BASELINE
from manpan.report.about import size_in_words
from manpan.report.changes import CORRECTED, MONEY, from_to, movement
from manpan.report.document import Name, when
from manpan.report.names import player_names
from manpan.report.numbers import Amount, Judged, matches_needed, more_play
from manpan.stats.ratios import ENOUGH_UNITS
from manpan.studies.balance.design import MAIN, RETRAINED, RETUNED
from manpan.studies.balance.figures import Figures
from manpan.studies.balance.measure import SKILLS

PANELS = {
    MAIN: Text("the study's players", "본 실험의 전략"),
    "cautious": Text("cautious players", "신중한 전략"),
    "bold": Text("bold players", "과감한 전략"),
    HEURISTIC: Text("heuristic players", "중수 전략"),
    EXPERT: Text("expert players", "고수 전략"),
    RETUNED: Text("retuned players", "다시 조정한 전략"),
    **{
        panel: Text("retuned players (seed {n})", "다시 조정한 전략(시드 {n})").filled(n=number)
        for number, panel in enumerate(RETRAINED[1:], 2)
    },
}
_CHANGES_TOLD, _VARIANTS_TOLD, _TRICKS_TOLD, _NAMED = 5, 10, 2, 30


class Findings(Figures):
    def told(self, name: str) -> list[str]:
        """List the figures whose changes matter and deserve a sentence. The settled come first, and then the largest.

        These are the figures of the headline and of the decision, and those that the variant's settings act on. If
        none of those changed, the single most significant change is told instead.
        """
        effects, declared = self.main[name], self.design.plan.game.rules.declared()
        clear = set(filter(effects.matters, effects.clear - SKILLS.keys()))
        clear = {key for key in clear if not effects.measures[key].off} or clear  # Skip what the rules switch off.
        acted_on = (declared[each].shown_by for each in self.variants[name].rules)
        wanted = clear & {*self.headline, self.risk, "mean_turns", *acted_on}
        if MONEY in wanted:
            wanted -= {"mean_points"}  # The change in money says the same.
        if self.risk in wanted:
            wanted -= {"bust_rate"} - {self.risk}  # With refills, bust_rate understates how many run out.
        chosen = sorted(wanted) or sorted(clear, key=lambda key: (-effects.changes[key].z, key))[:1]
        return sorted(chosen, key=lambda key: self._precedence(name, key))[:_CHANGES_TOLD]

    def _precedence(self, name: str, key: str) -> tuple[bool, float]:
        return bool(self.disputing(name, key)), -self.main[name].size(key)

    def largest(self) -> list[tuple[str, str]]:
        """Choose the (variant, figure) pairs that the findings describe.

        With many variants, only those that change money most are chosen, and each gets one figure, preferably money.
        """
        if len(self.order) > _VARIANTS_TOLD:
            changed = [(name, told) for name in self.ranked if (told := self.told(name))][:_VARIANTS_TOLD]
            pairs = [(name, MONEY if self.main[name].matters(MONEY) else told[0]) for name, told in changed]
            return sorted(pairs, key=lambda pair: bool(self.disputing(*pair)))
        each = _VARIANTS_TOLD // len(self.order)
        pairs = [(name, key) for name in self.order for key in self.told(name)[:each]]
        return sorted(pairs, key=lambda pair: self._precedence(*pair))

    def _moved(self, name: str, key: str) -> str:
        plan, of_dealer = self.design.plan, key == "dealer_win_rate"
        moved = movement(
            plan.catalogue, self.measures[key], self.amount(BASELINE, key), self.amount(name, key), not of_dealer
        )
        if of_dealer:
            moved += Text(
                " against a fair {even:.0%}, and the dealer's gain goes from {was} to {now}",
                "(공평하면 {even:.0%}, 선의 손익은 {was}에서 {now})",
            )(
                even=1 / plan.game.seats({**plan.rules, **self.variants[name].rules}),
                **from_to(self.amount(BASELINE, "dealer_net"), self.amount(name, "dealer_net")),
            )
        if not (panel := self.disputing(name, key)):
            return Text("With {name}, {moved}.", "{name}: {moved}.")(name=self.label(name), moved=moved)
        theirs = self.change(name, key, panel)
        reverses = Text(
            "With {name}, {moved}, but that depends on who plays: it changes sign with {players}, to {theirs}.",
            "{name}: {moved}. 다만 누가 치느냐에 달려 있어, {players}에서는 부호가 바뀝니다({theirs}).",
        )
        shrinks = Text(
            "With {name}, {moved}, but that depends on who plays: with {players} the change is {theirs}.",
            "{name}: {moved}. 다만 누가 치느냐에 달려 있어, {players}에서는 변화가 {theirs}입니다.",
        )
        is_reversed = key in self.panels[panel][name].clear and theirs.scaled[0] * self.change(name, key).scaled[0] < 0
        text = reverses if is_reversed else shrinks
        return text(name=self.label(name), moved=moved, players=PANELS[panel], theirs=theirs.brief)

    def _unmoved(self, name: str) -> list[str]:
        text = Text(
            "With {name}, the change in money moved, {money}, is too small to see among so many comparisons.",
            "{name}: 오가는 돈의 변화는 {money}이지만, 비교 횟수를 감안하면 우연과 구별할 수 없습니다.",
        )
        effects = self.main[name]
        blurred = MONEY not in effects.clear and not effects.stays(MONEY) and effects.changes[MONEY].is_bounded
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
        if told := self.told(name):
            return " ".join([*(self._moved(name, key) for key in told), *self._unmoved(name)])
        sentences = {
            "changed": Text(
                "{name} makes little difference: no clear change reaches 2% of its figure.",
                "{name}: 차이가 거의 없습니다. 분명한 변화는 모두 그 수치의 2%가 안 됩니다.",
            ),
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
        text = Text(
            "With {name}, “{rule}” applies in {value} of {basis}.",
            "{name}: “{rule}” 규칙은 {basis}의 {value}에서 적용됩니다.",
        )
        new = (
            (name, key)
            for name in self.order
            for key in self.main[name].measures
            if key.endswith(":rate") and key not in (*self.main[BASELINE].measures, "mission:unconditional:rate")
        )
        return [
            text(
                name=self.label(name),
                rule=key.partition(":")[2].removesuffix(":rate"),
                value=self.amount(name, key).brief,
                basis=self.measures[key].basis.name,
            )
            for name, key in islice(new, _CHANGES_TOLD)
        ]

    def _dependence(self, told: Collection[tuple[str, str]]) -> list[str]:
        """Tell the disputed headline findings that have no sentence yet, or else say that none is disputed."""
        disputed = [
            (name, key)
            for name in self.order
            for key in self.headline
            if self.main[name].matters(key) and self.disputing(name, key)
        ]
        none = Text(
            "No headline finding clearly changes sign or fades with {others}.",
            "{others}으로 쳐 보아도 방향이 분명히 바뀌거나 사라지는 주요 결과는 없습니다.",
        )
        others = ", ".join(str(PANELS[panel]) for panel in self.panels if panel != MAIN)
        untold = [self._moved(*pair) for pair in disputed if pair not in told]
        return untold[:_VARIANTS_TOLD] if disputed else when(others, none(others=others))

    def adapting_gain(self, name: str) -> Judged:
        gain = self.design.adapting[name].gain
        is_clear = gain.ends[0] > 0
        verdict = Text("can be abused", "악용 가능") if is_clear else Text("none found", "찾지 못함")
        return Judged(gain, Unit.POINTS, True, verdict=str(verdict), trend=int(is_clear))

    def _abuse(self) -> list[str]:
        """Say whether learning each variant pays, with the largest gain first, and what the learner does."""
        pays = Text(
            "With {name}, a player who has learnt the rule wins {gain} a round from one who has not.",
            "{name}: 이 규칙을 익힌 사람은 익히지 않은 사람에게서 판당 {gain}을 땁니다.",
        )
        nothing = Text(
            "With {name}, learning the rule brought no clear gain: {gain} a round. A person may still find a way.",
            "{name}: 규칙을 익혀도 분명한 이득은 없었습니다. 판당 {gain}입니다. 사람이 다른 방법을 찾아낼 수는 "
            "있습니다.",
        )
        no_habit = Text("No single habit explains it.", "어느 한 가지 습관으로 설명되지는 않습니다.")
        adapted = [name for name in self.order if name in self.design.adapting and not self.main[name].is_as_baseline]
        sentences = []
        for name in sorted(adapted, key=lambda name: -self.design.adapting[name].gain.ends[0])[:_VARIANTS_TOLD]:
            gain, catalogue = self.adapting_gain(name), self.design.plan_of(self.variants[name]).catalogue
            how = tricks(catalogue, self.design.adapting[name].differences) or [str(no_habit)]
            size = Amount(gain.estimate, gain.unit, not gain.trend)
            sentences.append(
                " ".join([pays(name=self.label(name), gain=size.brief), *how[:_TRICKS_TOLD]])
                if gain.trend
                else nothing(name=self.label(name), gain=size)
            )
        return sentences

    def _retraining(self) -> list[str]:
        text = Text(
            "With {name}, once both sides have trained on, “{title}” changes by {first}. "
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

    def target_in_words(self, target: Target) -> Name:
        return target.in_words(self.measures[target.metric], self.design.plan)

    def _against(self, target: Target) -> str:
        """Say which variants meet a target. Those on which the players disagree are set apart."""
        named: dict[str, list[str]] = {}
        for name in (*self.order, BASELINE):
            named.setdefault(self.judged(name)[str(target)], []).append(name)
        verdicts = {
            "meets": Text("met by {names}", "충족하는 것은 {names}"),
            "misses": Text("missed by {names}", "충족하지 못하는 것은 {names}"),
            "undecided": Text("undecided for {names}", "판정할 수 없는 것은 {names}"),
        }
        listed = Text("; ", ", ")().join(
            text(names=self._some(named[key])) for key, text in verdicts.items() if key in named
        )
        text = Text("The target “{target}” is {listed}{doubt}.", "목표 “{target}”를 {listed}입니다{doubt}.")
        if set(named) == {"misses"}:
            text = Text(
                "Neither the baseline nor any variant meets the target “{target}”{doubt}.",
                "기준도 어느 변형도 목표 “{target}”를 충족하지 못합니다{doubt}.",
            )
        return text(target=self.target_in_words(target), listed=listed, doubt=self._doubt(self.variants, [target]))

    def _doubt(self, names: Iterable[str], targets: Sequence[Target]) -> str:
        """The end of a sentence on targets, if other players give some variants the opposite verdict."""
        disputed = {name: panel for name in names for each in targets if (panel := self.disputing_target(name, each))}
        text = Text(
            ", but that depends on who plays: {players} give the opposite verdict on {names}",
            ". 다만 누가 치느냐에 달려 있어, {players}에서는 {names}의 판정이 반대입니다",
        )
        players = ", ".join(str(PANELS[panel]) for panel in dict.fromkeys(disputed.values()))
        return text(players=players, names=self._some(list(disputed))) if disputed else ""

    def _answer(self) -> list[str]:
        """Answer what the user asked about targets, if anything."""
        if not self.solution:
            return list(map(self._against, self.design.targets))
        first, *rest = self.solution.sentences()
        doubt = self._doubt(self.order, self.design.targets)
        return [f"{first.removesuffix('.')}{doubt}." if doubt else first, *rest]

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
        labels, more = [str(self.label(name)) for name in names[:_NAMED]], len(names) - _NAMED
        listed = ", ".join(f"({label})" if "," in label else label for label in labels)
        return listed + (Text(" and {n} more", " 외 {n}개")(n=more) if more > 0 else "")

    def sentences(self) -> list[str]:
        largest = self.largest()
        changes = [self._moved(*pair) for pair in largest]
        left = [name for name in self.ranked if name not in dict(largest)]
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
        is_abused = any(self.adapting_gain(name).trend for name in self.order if name in self.design.adapting)
        return [
            *self._answer(),
            *when(is_abused, *self._abuse()),
            *changes,
            *self._own_rules(),
            *when(not is_abused, *self._abuse()),
            *self._skill(),
            *self._retraining(),
            *self._dependence(largest),
        ]

    def methods(self) -> list[str]:
        players = Text(
            "These findings hold for the players used ({names}). --robust repeats the study with others.",
            "이 결과는 사용한 전략({names})에 대한 것입니다. --robust 옵션을 주면 다른 전략으로도 확인합니다.",
        )
        checked = Text(
            "The findings were checked with heuristic players on {size}. --robust repeats the study with more.",
            "중수 전략으로도 {size}을 쳐서 결과를 확인했습니다. --robust 옵션을 주면 더 많은 전략으로 확인합니다.",
        )
        plan = self.design.plan
        return [
            *when(len(self.panels) == 1, players(names=", ".join(player_names(plan.game, plan.labels)))),
            *when(self.design.second_opinion, checked(size=size_in_words(plan, self.design.side_matches))),
            CORRECTED(n=sum(len(self.main[name].tested) for name in self.order)),
            *([EXTENDED(was=was)] if (was := self.design.sizing.extended_from) else []),
        ]

    def cautions(self) -> list[str]:
        change = Text("the change in money with {name}", "돈의 변화({name})")
        changes = {change(name=self.label(name)): self.main[name].change(MONEY) for name in self.order}
        targets = {
            each.title(self.measures[each.metric], self.design.plan): max(
                (effects.estimate(*each.figure) for effects in self.main.values()), key=lambda one: one.needs or 0
            )
            for each in self.design.targets
        }
        return more_play(targets | changes)
