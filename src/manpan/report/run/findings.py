"""The findings of a run, as sentences and as tiles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from manpan.analysis.points import TOP_SHARE
from manpan.analysis.precision import Width
from manpan.analysis.runs import has_points
from manpan.base.text import AND, Text, joined
from manpan.engine.metrics.catalogue import COMMON_SUBJECTS
from manpan.engine.metrics.measures import PERCENTAGES
from manpan.engine.metrics.seating import ZERO_RATE
from manpan.engine.settings.stakes import STAKES
from manpan.report.about import unfinished
from manpan.report.document import Table, Tile, when
from manpan.report.labels import FAIR, FIGURE, OUT_OF
from manpan.report.numbers import Amount, more_play, roughly
from manpan.report.run import imported
from manpan.report.run.figures import Figures, Headline
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported

_RULES_TOLD = 6


def headline_table(figures: Headline, rounds: int) -> Table:
    rows = [
        (each.title, amount, each.basis.name) for each in figures.headline if not (amount := figures.amount(each)).off
    ]
    title = Text("Headline figures, from {rounds:,} rounds", "주요 수치 ({rounds:,}판)")(rounds=rounds)
    return Table(
        "headline",
        title,
        (FIGURE, Text("Value (95% interval)", "값 (95% 구간)"), OUT_OF),
        rows,
    )


def warnings(folder: RunFolder, widths: Sequence[Width]) -> list[str]:
    if folder.gaps():
        return [unfinished(folder.played, folder.plan.matches)]
    return [_width_in_words(each, folder.plan.matches) for each in widths if not each.met]


def _width_in_words(width: Width, matches: int) -> str:
    if width.met:
        text = Text(
            "{name} is {got}: within ±{wanted} as asked, after {matches:,} matches.",
            "{name}: {got}. 매치 {matches:,}번 만에 요청한 ±{wanted} 안에 들었습니다.",
        )
    elif width.got.reach and width.got.reach > width.wanted:
        text = Text(
            "The cap of {matches:,} matches came first: {name} is {got}, and ±{wanted} needs about {needed:,}. "
            "Carry on with --resume and a larger size.",
            "상한인 매치 {matches:,}번에 먼저 닿았습니다. {name}: {got}. ±{wanted}에는 약 {needed:,}번이 필요합니다. "
            "--resume 옵션과 더 큰 크기로 이어서 실행하세요.",
        )
    else:
        text = Text(
            "The cap of {matches:,} matches came first: {name} is too rare or too constant for an interval. "
            "Carry on with --resume and a larger size, or name another figure.",
            "상한인 매치 {matches:,}번에 먼저 닿았습니다. {name}: 너무 드물거나 변화가 없어 구간을 낼 수 없습니다. "
            "--resume 옵션과 더 큰 크기로 이어서 실행하거나 다른 항목을 고르세요.",
        )
    needed = int(roughly(matches * min((width.got.reach or 0) / width.wanted, 1e9) ** 2))
    name = f"{width.measure.title}{f' [{width.figure.player}]' if width.figure.player else ''}"
    got = Amount(width.got, width.measure.unit, width.measure.signed)
    wanted = f"{100 * width.wanted:g}%" if got.unit in PERCENTAGES else f"{width.wanted:g}"
    return text(name=name, got=got, wanted=wanted, matches=matches, needed=needed)


def cautions(figures: Headline, widths: Sequence[Width]) -> list[str]:
    omitted = [str(figures.catalogue.single_rounds_omit)] if figures.dataset.match_rounds == 1 else []
    if isinstance(figures.dataset, Imported):
        omitted = imported.cautions(figures.dataset)
    reached = [_width_in_words(each, figures.summary.size) for each in widths if each.met]
    return [*reached, *omitted, *more_play({each.title: estimate for each, estimate in figures.unbounded().items()})]


def ranked(figures: Figures) -> list[int | None]:
    """Order the strategies by their net money a round, highest first. The list is empty if there is only one."""
    net = figures.catalogue.net
    return sorted(figures.strategies[1:], key=lambda each: -(figures.amount(net, each).estimate.value or 0))


def _players(figures: Figures) -> list[str]:
    catalogue, rules = figures.catalogue, figures.dataset.rules
    result = Text(
        "{name} makes {net_per_round} a round against {others}, and wins {win_rate} of those that have a winner.",
        "{others} 상대로 {name} 전략의 판당 손익은 {net_per_round}, 승률은 {win_rate}입니다.",
    )
    if rules["fee_percent"]:
        result = Text(
            "{name} makes {net_per_round} a round against {others} after fees, with an edge of {edge_per_round}, and "
            "wins {win_rate} of those that have a winner.",
            "{others} 상대로 {name} 전략의 판당 손익은 수수료를 빼고 {net_per_round}, 우위는 {edge_per_round}, 승률은 "
            "{win_rate}입니다.",
        )
    bust = Text(
        "{name} ends {own_bust_rate} of its matches bust.",
        "{name} 전략이 한 매치에서 파산할 확률은 {own_bust_rate}입니다.",
    )
    refilled = (
        Text(
            "{name} reaches 0 in {zero_rate} of its matches, and despite refills ends {own_bust_rate} of them at 0.",
            "{name} 전략은 매치의 {zero_rate}에서 잔액이 0이 되고, 충전을 받고도 {own_bust_rate}는 0으로 끝납니다.",
        ),
        Text("{name} is refilled {refills_used} a match.", "{name} 전략은 한 매치에 {refills_used} 충전합니다."),
    )
    order = (refilled[0], result, refilled[1]) if rules["refills"] else (result, *when(figures.has_economy, bust))
    measures = [*catalogue.players.measures, *catalogue.scalars.values()]
    own = {s: {each.name: figures.amount(each, s) for each in measures} for s in ranked(figures)}
    by_risk = sorted(own, key=lambda s: -(own[s][ZERO_RATE].estimate.value or 0))
    return [
        line
        for sentence in order
        for s in (by_risk if sentence is refilled[0] else own)
        for line in _told(
            [sentence],
            own[s],
            name=figures.label(s),
            others=joined((figures.label(each) for each in own if each != s), AND),
        )
    ]


def _told(sentences: Iterable[Text], amounts: Mapping[str, Amount], **words: object) -> list[str]:
    """Fill in the sentences, leaving out any that needs a figure which is undefined or switched off."""
    absent = [f"{{{name}}}" for name, amount in amounts.items() if amount.off or amount.estimate.value is None]
    known = {name: amount.telling for name, amount in amounts.items()}
    return [each(**known, **words) for each in sentences if not any(name in each.en for name in absent)]


def _own_rules(figures: Figures) -> list[str]:
    """Say what each listed rule does. A listed rule is a row in a group of measures that is a grid."""
    adds = Text(
        "“{name}” applies in {rate} of {basis}, and makes up {contribution} of all points.",
        "“{name}” 규칙은 {basis}의 {rate}에서 적용되고, 전체 점수에서의 몫은 {contribution}입니다.",
    )
    takes = Text(
        "“{name}” applies in {rate} of {basis}, and changes the points paid by {contribution}.",
        "“{name}” 규칙은 {basis}의 {rate}에서 적용되고, 그에 따른 전체 점수의 변화는 {contribution}입니다.",
    )
    drawn = Text(
        "The mission “{name}” is drawn in {drawn} of rounds, and met in {rate} of those.",
        "“{name}” 미션은 전체 판의 {drawn}에 걸리고, 그 가운데 {rate}에서 승자가 채웁니다.",
    )
    lines = []
    for group in figures.catalogue.groups():
        for place, name in enumerate(group.rows):
            row = {each.name.rpartition(":")[2]: each for each in group.row(place)}
            amounts = {key: replace(figures.amount(each), change=False) for key, each in row.items()}
            text = drawn if "drawn" in row else takes if row["contribution"].signed else adds
            lines += _told([text], amounts, name=name, basis=row["rate"].basis.name)
    return lines[:_RULES_TOLD]


_FEE = Text("The house takes {fee_per_round} a round.", "수수료는 한 판에 {fee_per_round}입니다.")
_BREAK_EVEN = Text(
    "To break even after the fee, a player needs an edge of {break_even_edge} a round.",
    "수수료를 내고도 본전이 되려면 판당 {break_even_edge}의 우위가 필요합니다.",
)
_REFILLS = Text(
    "Refills make {refill_per_round} a round, so the room's money changes by {money_growth_per_round}.",
    "충전으로 한 판에 {refill_per_round}이 풀려, 방 안의 돈은 {money_growth_per_round}씩 달라집니다.",
)
_COMMON = (
    Text(
        "A typical win is {median}, and the top 1% of wins hold {top} of all points.",
        "보통 {median}으로 나고, 상위 1%의 판이 전체 점수의 {top}를 차지합니다.",
    ),
    Text(
        "The dealer wins {dealer_win_rate} of the time, against a fair {even:.0%}.",
        "선의 승률은 {dealer_win_rate}입니다(공평하면 {even:.0%}).",
    ),
    Text("Dealing is worth {dealer_net} a round.", "선이라서 생기는 판당 손익은 {dealer_net}입니다."),
    Text("A round moves {money_per_round}.", "한 판에 오가는 돈은 {money_per_round}입니다."),
)
_BUST = Text(
    "{bust_rate} of {length:,}-round matches end in a bust.",
    "{length:,}판짜리 매치가 누군가의 파산으로 끝날 확률은 {bust_rate}입니다.",
)
_LIVE_BUST = Text("{bust_rate} of sittings end in a bust.", "매치가 누군가의 파산으로 끝나는 비율은 {bust_rate}입니다.")
_REACHES_ZERO = Text(
    "A player reaches 0 in {zero_rate} of {length:,}-round matches. Despite refills, {bust_rate} of matches end with "
    "a player at 0.",
    "{length:,}판짜리 매치에서 한 사람의 잔액이 0이 될 확률은 {zero_rate}입니다. 충전을 받고도 누군가 0으로 끝나는 "
    "매치는 {bust_rate}입니다.",
)


def findings(figures: Figures) -> list[str]:
    dataset, rules = figures.dataset, figures.dataset.rules
    if not figures.summary.size:
        return [str(Text("No match has been finished yet.", "아직 끝난 매치가 없습니다."))]
    amounts = {name: figures.amount(measure) for name, measure in figures.catalogue.scalars.items()}
    amounts |= {"median": figures.quantile(0.5, None), "top": figures.shape(TOP_SHARE, None)}

    def told(*sentences: Text) -> list[str]:
        return _told(sentences, amounts, even=1 / dataset.seats, length=dataset.match_rounds)

    # What the user set up comes first: players who differ, rules of their own, refills, or nothing but a fee.
    room = told(*when(rules["fee_percent"], _FEE, _BREAK_EVEN), *when(rules["refills"], _REFILLS))
    about_the_room = rules["refills"] or dataset.game.differences(rules).keys() <= {*STAKES}
    is_live = isinstance(dataset, Imported)
    bust = when(dataset.match_rounds > 1 and not rules["refills"], _LIVE_BUST if is_live else _BUST)
    usual = told(*_COMMON, *bust, *figures.catalogue.findings)
    return [
        *_players(figures),
        *_own_rules(figures),
        *told(*when(rules["refills"], _REACHES_ZERO)),
        *when(
            has_points(dataset) and not figures.bands, Text("No round had a winner.", "승자가 있는 판이 없었습니다.")()
        ),
        *([*room, *usual] if about_the_room and not is_live else [*usual, *room]),
    ] or [str(Text("The log has too few columns for a finding.", "로그의 열이 너무 적어 요약할 결과가 없습니다."))]


def tiles(figures: Figures) -> list[Tile]:
    catalogue, order = figures.catalogue, ranked(figures)
    net = catalogue.net
    wins, note = catalogue.players.measures[0], Text("a round · wins {rate}", "판당 · 승률 {rate}")
    ends = [
        Tile(figures.label(s), figures.amount(net, s), note(rate=figures.amount(wins, s).brief))
        for s in (*order[:1], *order[-1:])
    ]
    own = [name for name in catalogue.headline if name not in COMMON_SUBJECTS]
    refilled = figures.dataset.rules["refills"]
    long = when(figures.dataset.match_rounds > 1 and not refilled, "bust_rate")
    names = [
        "fee_per_round",
        "dealer_win_rate",
        "dealer_net",
        "mean_points",
        own[0],
        *long,
        "money_per_round",
        *own[1:],
    ]
    notes = {"dealer_win_rate": FAIR(share=1 / figures.dataset.seats)}
    measures = (each for name in names if not (each := catalogue.scalars[name]).off)
    usual = (Tile(each.title, figures.amount(each), notes.get(each.name, "")) for each in measures)
    risk = catalogue.risk_of_zero
    riskiest = max(order or [None], key=lambda s: figures.amount(risk, s).estimate.value or 0)
    first = Tile(risk.title, figures.amount(risk, riskiest), figures.label(riskiest) if order else "")
    return [*when(refilled and risk.y is not None, first), *ends, *usual][:6]
