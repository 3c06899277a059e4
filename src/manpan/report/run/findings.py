"""What a run found, in sentences."""

from manpan.analysis.points import TOP_SHARE
from manpan.analysis.precision import Width
from manpan.base.text import Text
from manpan.engine.measures import Unit
from manpan.report.about import skew_caution, unfinished
from manpan.report.document import Table
from manpan.report.labels import FIGURE, OUT_OF
from manpan.report.numbers import Amount
from manpan.report.run.figures import Figures, Headline

_RULES_TOLD = 6


def headline_table(figures: Headline) -> Table:
    rows = [
        (measure.title, figures.amount(measure), measure.basis.name) for measure in figures.headline if not measure.off
    ]
    title = Text("Headline figures, from {rounds:,} rounds", "주요 수치 ({rounds:,}판)")(rounds=figures.folder.rounds)
    return Table(
        "headline",
        title,
        (FIGURE, Text("Value (95% interval)", "값 (95% 구간)"), OUT_OF),
        rows,
    )


def warnings(figures: Headline) -> list[str]:
    if figures.folder.gaps():
        return [unfinished(figures.folder.played, figures.plan.matches)]
    return [_width_in_words(each, figures.plan.matches) for each in figures.widths if not each.met]


def _width_in_words(width: Width, matches: int) -> str:
    if width.met:
        text = Text(
            "{name} is {got}: within ±{wanted} as asked, after {matches:,} matches.",
            "{name}: {got}. 매치 {matches:,}번 만에 요청한 ±{wanted} 안에 들었습니다.",
        )
    elif width.half and width.half > width.wanted:
        text = Text(
            "The cap of {matches:,} matches came first: {name} is {got}, and ±{wanted} needs about {needed:,}. "
            "Carry on with --resume and a larger size.",
            "상한인 매치 {matches:,}번에 먼저 닿았습니다. {name}: {got}. ±{wanted}에는 약 {needed:,}번이 필요합니다. "
            "--resume 옵션과 더 큰 크기로 이어서 실행하세요.",
        )
    else:
        text = Text(
            "The cap of {matches:,} matches came first: {name} is too rare, constant or skewed for an interval to "
            "stop on. Carry on with --resume and a larger size, or name another figure.",
            "상한인 매치 {matches:,}번에 먼저 닿았습니다. {name}: 너무 드물거나 변화가 없거나 치우쳐서 구간을 믿을 수 "
            "없습니다. --resume 옵션과 더 큰 크기로 이어서 실행하거나 다른 항목을 고르세요.",
        )
    needed = int(float(f"{matches * min((width.half or 0) / width.wanted, 1e9) ** 2:.2g}"))
    name = f"{width.measure.title}{f' [{width.figure.player}]' if width.figure.player else ''}"
    got = Amount(width.got, width.measure.unit, width.measure.signed)
    wanted = f"{100 * width.wanted:g}%" if got.unit in (Unit.SHARE, Unit.PORTION) else f"{width.wanted:g}"
    return text(name=name, got=got, wanted=wanted, matches=matches, needed=needed)


def cautions(figures: Headline) -> list[str]:
    omitted = [str(figures.catalogue.single_rounds_omit)] if figures.plan.match_rounds == 1 else []
    reached = [_width_in_words(each, figures.folder.played) for each in figures.widths if each.met]
    return [*reached, *omitted, *skew_caution([measure.title for measure in figures.too_skewed()])]


def _economy(figures: Figures) -> list[str]:
    scalars, rules = figures.catalogue.scalars, figures.plan.rules
    amounts = {each.name: figures.amount(each) for group in figures.catalogue.economy for each in group.measures}
    fee = Text(
        "The house takes {fee_per_round} a round. "
        "Just to break even, a player needs an edge of {break_even_edge} a round.",
        "수수료는 한 판에 {fee_per_round}입니다. 본전을 지키려면 판당 {break_even_edge}의 우위가 필요합니다.",
    )
    made = Text(
        "Refills make {refill_per_round} a round, "
        "so the money in the room changes by {money_growth_per_round} a round.",
        "충전으로 한 판에 {refill_per_round}이 풀려, 방 안의 돈은 한 판에 {money_growth_per_round} 달라집니다.",
    )
    own = Text(
        "{name} ends {bust} of its matches bust, and uses a refill {used} a match.",
        "{name}: 파산으로 끝나는 매치는 {bust}, 한 매치에 받는 충전은 {used}입니다.",
    )
    if not rules["refills"]:
        own = Text("{name} ends {bust} of its matches bust.", "{name}: 파산으로 끝나는 매치는 {bust}입니다.")
    found = [text(**amounts) for text, applies in ((fee, rules["fee_percent"]), (made, rules["refills"])) if applies]
    for s in figures.strategies[1:] if figures.has_economy else ():
        used = figures.amount(scalars["refills_used"], s) if rules["refills"] else ""
        found.append(own(name=figures.label(s), bust=figures.amount(scalars["own_bust_rate"], s), used=used))
    return found if figures.summary.size else []


def _own_rules(figures: Figures) -> list[str]:
    """The first two figures of each listed rule."""
    found = []
    for group in (group for group in figures.catalogue.groups() if group.rows and figures.summary.size):
        width = len(group.columns)
        for first, second in zip(group.measures[::width], group.measures[1::width], strict=True):
            found.append(
                f"{first.title}, {figures.amount(first)}; {str(group.columns[1]).lower()}, {figures.amount(second)}."
            )
    return found[:_RULES_TOLD]


def findings(figures: Figures) -> list[str]:
    plan = figures.plan
    amounts = {name: figures.amount(measure) for name, measure in figures.catalogue.scalars.items()}
    amounts |= {"median": figures.quantile(0.5, None), "top": figures.shape(TOP_SHARE, None)}
    sentences = [
        Text(
            "The dealer wins {dealer_win_rate} of the rounds that have a winner; an even share would be {even:.0%}.",
            "승자가 있는 판에서 선의 승률은 {dealer_win_rate}입니다. 공평하다면 {even:.0%}입니다.",
        ),
        Text(
            "A win is worth {mean_points} on average and {median} at the median. "
            "The top 1% of wins hold {top} of all points.",
            "이긴 판의 점수는 평균 {mean_points}, 중앙값 {median}입니다. "
            "상위 1%의 판이 차지하는 몫은 전체 점수의 {top}입니다.",
        ),
        Text("A round moves {money_per_round}.", "한 판에 오가는 돈은 {money_per_round}입니다."),
        *figures.catalogue.findings,
    ]
    if plan.match_rounds > 1:
        bust = Text(
            "With {bankroll:,} won each, {bust_rate} of {length:,}-round matches end in a bust.",
            "{bankroll:,}원으로 시작하는 {length:,}판짜리 매치의 {bust_rate}에서 누군가 파산합니다.",
        )
        unequal = Text(
            "{bust_rate} of {length:,}-round matches end in a bust.",
            "{length:,}판짜리 매치의 {bust_rate}에서 누군가 파산합니다.",
        )
        sentences.append(bust if len(set(plan.bankrolls)) == 1 else unequal)
    undefined = [f"{{{name}}}" for name, amount in amounts.items() if amount.estimate.value is None]
    known: dict[str, object] = {
        **amounts,
        "even": 1 / plan.seats,
        "bankroll": plan.bankrolls[0],
        "length": plan.match_rounds,
    }
    found = [sentence(**known) for sentence in sentences if not any(name in sentence.en for name in undefined)]
    result = Text(
        "{name} makes {net_per_round} a round, and wins {win_rate} of its rounds that have a winner.",
        "{name}: 한 판에 {net_per_round}, 승률 {win_rate}.",
    )
    if plan.rules["fee_percent"]:
        result = Text(
            "{name} makes {net_per_round} a round after fees, with an edge of {edge_per_round}, "
            "and wins {win_rate} of its rounds that have a winner.",
            "{name}: 수수료를 빼고 한 판에 {net_per_round}, 우위 {edge_per_round}, 승률 {win_rate}.",
        )
    by_strategy = [
        result(
            name=figures.label(s), **{each.name: figures.amount(each, s) for each in figures.catalogue.players.measures}
        )
        for s in figures.strategies[1:]
    ]
    return [*by_strategy, *_economy(figures), *_own_rules(figures), *found] or [
        str(Text("No match has been finished yet.", "아직 끝난 매치가 없습니다."))
    ]
