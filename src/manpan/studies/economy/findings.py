"""What an economy study found, in sentences."""

from dataclasses import replace

from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.optimise.targets import VERDICTS
from manpan.optimise.varied import BASELINE
from manpan.report.changes import from_to
from manpan.report.document import when
from manpan.report.numbers import Amount, counted
from manpan.studies.economy.figures import ALL_IN, FEWEST_DAYS, GROWTH, MONEY, Arm, Figures

SOURCES = {
    "refills_per_day": Text("refills", "충전"),
    "gifts_per_day": Text("gifts", "출석 보상"),
    "joined_per_day": Text("new accounts", "신규 가입"),
}
SINKS = {"fees_per_day": Text("fees", "수수료"), "left_per_day": Text("accounts that quit", "떠난 계정")}
_LATE = "late_growth_per_day"
_TOLD_VARIANTS, _MANY_WAIT, _FEW_WORLDS = 6, 0.2, 5


def _size(amount: Amount) -> Amount:
    """The amount without its sign, for a sentence whose verb gives the direction."""
    estimate = amount.estimate
    return replace(amount, estimate=-estimate if (estimate.value or 0) < 0 else estimate, change=False)


def _growth(arm: Arm, key: str = GROWTH) -> str:
    growth = arm.amount(key)
    low, high = growth.estimate.ends
    if low > 0:
        return Text("money grows by {amount} a day", "돈이 하루에 {amount}씩 늘어납니다")(amount=_size(growth))
    if high < 0:
        return Text("money drains by {amount} a day", "돈이 하루에 {amount}씩 줄어듭니다")(amount=_size(growth))
    if growth.exact:
        return Text("money neither enters nor leaves", "들어오는 돈도 나가는 돈도 없습니다")()
    return Text(
        "money neither clearly grows nor drains: it changes by {amount} a day",
        "돈이 늘어나는지 줄어드는지 분명하지 않습니다. 하루 변화는 {amount}입니다",
    )(amount=growth)


class Findings(Figures):
    @property
    def _has_turned(self) -> bool:
        """Whether the mean of all the days would mislead about the last ones."""
        whole, late = (self.baseline.amount(key).estimate for key in (GROWTH, _LATE))
        is_apart = whole.is_above(late) or late.is_above(whole)
        return is_apart and abs((late.value or 0) - (whole.value or 0)) > abs(whole.value or 0) / 4

    def _money(self) -> list[str]:
        arm, service = self.baseline, self.design.plan
        start = counted(sum(each["count"] * each["bankroll"] for each in service.groups.values()), Unit.WON)
        whole = Text("In the whole service, {growth}.", "서비스 전체에서 {growth}.")
        given = Text("As the service stands, {growth}.", "지금 설정에서는 {growth}.")
        course = Text("In {days:,} days it goes from {was} to {now}.", "{days:,}일 동안 {was}에서 {now}으로 바뀝니다.")
        lately = Text("But in the last {n:,} days, {growth}.", "다만 마지막 {n:,}일 동안에는 {growth}.")
        ins, outs = (
            ", ".join(f"{name} {arm.amount(key).brief}" for key, name in kinds.items() if not arm.amount(key).is_zero)
            for kinds in (SOURCES, SINKS)
        )
        return [
            (given if self.variants else whole)(growth=_growth(arm)),
            *when(
                start.brief != arm.amount(MONEY).brief,
                course(days=service.days, was=start.brief, now=arm.amount(MONEY).brief),
            ),
            *when(arm.drifts and self._has_turned, lately(n=arm.quarter, growth=_growth(arm, _LATE))),
            *when(ins, Text("Money in, each day: {ins}.", "하루에 들어오는 돈: {ins}.")(ins=ins)),
            *when(outs, Text("Money out, each day: {outs}.", "하루에 나가는 돈: {outs}.")(outs=outs)),
        ]

    def settling(self) -> str:
        arm = self.baseline
        if not arm.drifts:
            return Text(
                "Fewer than {days} days are too few to tell whether it has settled.",
                "{days}일이 안 되는 기간으로는 안정되었는지 알 수 없습니다.",
            )(days=FEWEST_DAYS)
        named = [
            Text("“{title}” went from {was} to {now}", "{title} {was}에서 {now}으로")(
                title=self.measures[key].title, **from_to(each.before, each.after)
            )
            for key, each in arm.drifts.items()
            if each.settled is False
        ]
        verdicts = {
            True: Text(
                "It has settled: the money, its spread, the all-ins and the channels' seats hardly moved in the last "
                "{n:,} days.",
                "안정되었습니다. 마지막 {n:,}일 동안 돈의 양과 쏠림, 올인, 채널별 자리 수가 거의 달라지지 않았습니다.",
            ),
            False: Text(
                "It has not settled by the last day. In the last {n:,} days, {moving}.",
                "마지막 날까지 안정되지 않았습니다. 마지막 {n:,}일 동안의 변화: {moving}.",
            ),
            None: Text(
                "Nothing clearly moved in the last {n:,} days, but it takes more worlds to be sure that it has "
                "settled.",
                "마지막 {n:,}일 동안 분명히 달라진 것은 없지만, 안정되었다고 하려면 세계 수를 늘려야 합니다.",
            ),
        }
        return verdicts[arm.settled](n=arm.quarter, moving=Text(" and ", ", ")().join(named[:2]))

    def _groups(self) -> list[str]:
        arm, groups = self.baseline, self.design.plan.groups
        rates = {name: arm.amount(f"{ALL_IN}[{name}]") for name in groups}
        worst = max(rates, key=lambda name: rates[name].estimate.value or 0)
        all_in = Text(
            "An account goes all-in on {rate} of the days on which it plays.",
            "계정이 게임한 날 중 올인을 당한 날은 {rate}입니다.",
        )(rate=arm.amount(ALL_IN).telling)
        most = Text(" The highest rate is {rate}, in {name}.", " {name} 그룹이 {rate}으로 가장 높습니다.")
        said = [
            all_in
            + (most(rate=rates[worst].telling, name=worst) if len(groups) > 1 and not rates[worst].is_zero else "")
        ]
        if not (staying := arm.amount("survival_rate")).off:
            left = Text(
                "Of the first accounts, {share} are still there on the last day.",
                "처음부터 있던 계정 가운데 마지막 날까지 남는 것은 {share}입니다.",
            )
            said.append(left(share=staying.telling))
        clear = {
            pair: each for pair, each in self.won_from.items() if each.estimate.ends[0] > 0 or each.estimate.ends[1] < 0
        }
        if pair := max(clear, key=lambda each: abs(clear[each].estimate.value or 0), default=None):
            winner, loser = pair if (clear[pair].estimate.value or 0) > 0 else pair[::-1]
            flow = Text(
                "The largest flow between groups is {amount} a day, from {loser} to {winner}.",
                "그룹 사이에 가장 많이 오가는 돈은 {loser} 그룹에서 {winner} 그룹으로 가는 하루 {amount}입니다.",
            )
            said.append(flow(amount=_size(clear[pair]).telling, winner=winner, loser=loser))
        richest = Text(
            "In the end the richest tenth hold {share} of the money.",
            "마지막 날에는 상위 10%가 전체 돈의 {share}를 가집니다.",
        )
        return [*said, *when(not arm.amount(MONEY).is_zero, richest(share=arm.amount("richest_tenth_share").telling))]

    def of_variant(self, name: str) -> str:
        arm, words = self.arms[name], {"label": self.labels[name]}
        clear = Text(" The change from the baseline is {change}.", " 기준과의 차이는 {change}입니다.")
        unclear = Text(
            " The change from the baseline, {change}, may be chance.", " 기준과의 차이인 {change}은 우연일 수 있습니다."
        )
        change = self.change(name, GROWTH)
        all_ins = Text(" The all-in rate goes from {was} to {now}.", " 올인 비율은 {was}에서 {now}으로 바뀝니다.")
        return (
            Text("With {label}, {growth}.", "{label}일 때는 {growth}.")(growth=_growth(arm), **words)
            + (clear if GROWTH in self.clear[name] or change.exact else unclear)(change=change)
            + (
                all_ins(**from_to(self.baseline.amount(ALL_IN), arm.amount(ALL_IN)))
                if ALL_IN in self.clear[name]
                else ""
            )
        )

    def _targets(self) -> list[str]:
        if not self.design.targets or self.solution:
            return []
        worded = [each.in_words(self.measures[each.metric], self.design.plan) for each in self.design.targets]
        if not self.variants:
            told = zip(worded, self.design.targets, self.judged(BASELINE).values(), strict=True)
            one = Text("The target “{target}”: {verdict}, at {value}.", "목표 “{target}”: {verdict}({value}).")
            return [
                one(target=words, verdict=VERDICTS[verdict], value=self.baseline.amount(each.metric))
                for words, each, verdict in told
            ]
        meeting = [self.labels[name] for name in self.arms if {*self.judged(name).values()} == {"meets"}]
        some = Text("These surely meet {targets}: {names}.", "목표 {targets}를 확실히 충족하는 것: {names}.")
        none = Text("None surely meets {targets}.", "목표 {targets}를 확실히 충족하는 것은 없습니다.")
        return [
            (some if meeting else none)(targets=", ".join(f"“{each}”" for each in worded), names="; ".join(meeting))
        ]

    def sentences(self) -> list[str]:
        answer, *money = self._money()
        largest = sorted(self.variants, key=lambda name: -abs(self.changes[name][GROWTH].value or 0))[:_TOLD_VARIANTS]
        variants = [self.of_variant(name) for name in self.variants if name in largest]
        opening = [*(self.solution.sentences() if self.solution else []), *self._targets(), *variants]
        return [*opening, answer, *money, self.settling(), *self._groups()]

    def cautions(self) -> list[str]:
        arm, service = self.baseline, self.design.plan
        _, _, channels = arm.split({name: arm.amount(name) for name in self.measures})
        empty = [name for name, each in channels.items() if each["seats_per_day"].is_zero]
        thin = [
            name
            for name, each in channels.items()
            if name not in empty and (each["waiting_rate"].estimate.value or 0) > _MANY_WAIT
        ]
        unused = Text("Nobody ever sat down in these channels: {names}.", "아무도 앉지 않은 채널: {names}.")
        waiting = Text(
            "More than a fifth of those who queue find no table in these channels: {names}. A service with more "
            "accounts would have fewer waiting.",
            "다음 채널에서는 줄을 선 사람의 20% 넘게 상대를 찾지 못합니다: {names}. 계정이 더 많으면 기다리는 비율은 "
            "낮아집니다.",
        )
        shut_out = Text(
            "No channel admits the account in {share} of the times that one wants to play.",
            "게임하려던 횟수 중 {share}는 들어갈 채널이 없었습니다.",
        )
        few = Text(
            "With so few worlds, the intervals are wide or missing. Play it again with --worlds 10.",
            "세계 수가 적어 구간이 넓거나 없습니다. --worlds 10 옵션으로 새로 실행하세요.",
        )
        extended = Text(
            "This was extended from {was:,} worlds after its result could be seen. Its intervals are wider than usual, "
            "so that the verdicts hold however often it is extended.",
            "세계 {was:,}개의 결과를 볼 수 있게 된 뒤에 늘린 것입니다. 몇 번을 늘려도 판정이 유효하도록 구간을 "
            "평소보다 넓게 잡았습니다.",
        )
        locked = arm.amount("shut_out_rate")
        return [
            *when(empty, unused(names=", ".join(empty))),
            *when(thin, waiting(names=", ".join(thin))),
            *when((locked.estimate.value or 0) > 0.01, shut_out(share=locked.brief)),
            *when(service.matches < _FEW_WORLDS, str(few)),
            *when(self.sequence, extended(was=self.design.sizing.extended_from or 0)),
        ]

    def methods(self) -> list[str]:
        worlds = Text(
            "The figures are for one service. The intervals come from independent copies of it, called worlds. "
            "There were {n:,} of those, with {rounds:,} rounds in all.",
            "수치는 서비스 하나의 값입니다. 구간은 서로 독립인 사본(세계) {n:,}개에서 구했으며, 모두 {rounds:,}판을 "
            "쳤습니다.",
        )
        left_out = Text(
            "Nobody buys money, and losing changes nobody's habits, except that an account may quit after its all-ins.",
            "머니를 사는 사람은 없고, 올인을 거듭해 떠나는 것 말고는 잃었다고 행동을 바꾸는 사람도 없다고 가정합니다.",
        )
        paired = Text(
            "Variants are paired by world. A change is clear if it stays so after Holm's correction over all the "
            "variants.",
            "변형은 같은 세계끼리 짝지어 견줍니다. 모든 변형에 대한 홀름 보정 뒤에도 남는 변화만 분명하다고 봅니다.",
        )
        return [
            worlds(n=self.design.plan.matches, rounds=self.rounds),
            str(left_out),
            *when(self.variants, str(paired)),
        ]
