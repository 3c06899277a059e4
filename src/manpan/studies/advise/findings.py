"""What the playouts found, in sentences and as JSON."""

import numpy as np

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.measures import Unit
from manpan.engine.notation import SEAT
from manpan.engine.stepper import Stepper
from manpan.report.document import Table, when
from manpan.report.numbers import Amount
from manpan.report.result import Result
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import ratio

_TYPED = {
    "position": Text("The position:", "입력한 상황:"),
    "assumed": Text("Not stated, so assumed:", "입력하지 않아 가정한 것:"),
}


def advice(position: Stepper, gains: Values, stated: Json) -> Result:
    moves, ones, seat = position.moves, np.ones(len(gains), np.int64), position.seat
    money = [ratio(Moments.of((column, ones))) for column in gains.T]
    order = sorted(range(len(moves)), key=lambda place: -(money[place].value or 0))
    behind = [ratio(Moments.of((column - gains[:, order[0]], ones))) for column in gains.T]
    # The best was picked from these very playouts, so every pair of moves counts as a comparison.
    pairs = len(moves) * (len(moves) - 1) // 2
    adjusted = holm([behind[place].p_value for place in order[1:]] + [1.0] * (pairs - len(moves) + 1))
    rivals = [moves[place] for place, p in zip(order[1:], adjusted, strict=False) if p >= ALPHA]
    rows = [
        (
            moves[place],
            Amount(money[place].estimate(), Unit.WON, True),
            Amount(behind[place].estimate(), Unit.WON, True),
        )
        for place in order
    ]

    best = Text(
        "The best move for {seat} is {move}, worth {money}.", "{seat}의 최선은 {move}, 기대 금액은 {money}입니다."
    )
    close = Text(
        "These playouts cannot tell it from: {moves}.", "이 횟수로는 다음 수와 우열을 가릴 수 없습니다: {moves}."
    )
    played = Text("The move made was {played}.", "실제로 둔 수는 {played}입니다.")
    method = Text(
        "Each move was played out {rollouts:,} times by {player} in every seat, "
        "with the unseen cards dealt afresh (seed {seed}). "
        "The intervals cover that sampling alone.",
        "안 보이는 패를 매번 새로 채우고(시드 {seed}) 모든 자리를 {player} 전략으로 두어 수마다 "
        "{rollouts:,}번 확인했습니다. 구간은 이 표집 오차만 반영합니다.",
    )
    findings = [
        *filter(None, [stated.get("warning")]),
        best(seat=SEAT(seat=seat), move=rows[0][0], money=rows[0][1]),
        *when(rivals, close(moves=", ".join(rivals))),
        *when(stated["played"], played(**stated)),
        method(**stated),
        *("\n    ".join([str(title), *stated[key]]) for key, title in _TYPED.items() if stated.get(key)),
    ]
    listed = [
        {"move": move, "money": own.estimate.to_json(), "behind_best": gap.estimate.to_json()}
        for move, own, gap in rows
    ]
    head = (
        Text("Move", "수"),
        Text("Expected money from here", "지금부터의 기대 금액"),
        Text("Against the best", "최선과의 차이"),
    )
    table = Table("moves", Text("Each legal move", "가능한 수"), head, rows)
    return Result(
        {"kind": "advise", "seat": seat, "best": rows[0][0], "moves": listed, **stated}, findings, _tables=[table]
    )
