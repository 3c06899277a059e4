"""What a run found, in sentences."""

from manpan.analysis.points import TOP_SHARE
from manpan.base.text import Text
from manpan.engine.measures import PLAYERS
from manpan.report.about import skew_caution, unfinished
from manpan.report.document import Table
from manpan.report.labels import FIGURE, OUT_OF
from manpan.report.run.figures import Figures, Headline


def headline_table(figures: Headline) -> Table:
    rows = [(measure.title, figures.amount(measure), measure.basis.name) for measure in figures.headline]
    title = Text("Headline figures, from {rounds:,} rounds", "주요 수치 ({rounds:,}판)")(rounds=figures.folder.rounds)
    return Table(
        "headline",
        title,
        (FIGURE, Text("Value (95% interval)", "값 (95% 구간)"), OUT_OF),
        rows,
    )


def warnings(figures: Headline) -> list[str]:
    return [unfinished(figures.folder.played, figures.plan.matches)] if figures.folder.gaps() else []


def cautions(figures: Headline) -> list[str]:
    omitted = [str(figures.catalogue.single_rounds_omit)] if figures.plan.match_rounds == 1 else []
    return [*omitted, *skew_caution([measure.title for measure in figures.too_skewed()])]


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
        sentences.append(bust)
    undefined = [f"{{{name}}}" for name, amount in amounts.items() if amount.estimate.value is None]
    known: dict[str, object] = {
        **amounts,
        "even": 1 / plan.seats,
        "bankroll": plan.rules["bankroll"],
        "length": plan.match_rounds,
    }
    found = [sentence(**known) for sentence in sentences if not any(name in sentence.en for name in undefined)]
    result = Text(
        "{name} makes {net} a round, and wins {wins} of its rounds that have a winner.",
        "{name}: 한 판에 {net}, 승률 {wins}.",
    )
    win_rate, net = PLAYERS.measures
    by_strategy = [
        result(name=figures.label(s), net=figures.amount(net, s), wins=figures.amount(win_rate, s))
        for s in figures.strategies[1:]
    ]
    return [*by_strategy, *found] or [str(Text("No match has been finished yet.", "아직 끝난 매치가 없습니다."))]
