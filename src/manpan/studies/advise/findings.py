"""The results of playing each move out, as sentences, as JSON and as a page."""

from collections.abc import Callable

from manpan.analysis.playouts import known, mean_of
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.packing import split_move
from manpan.engine.metrics.measures import Unit
from manpan.engine.notation.entries import SEAT
from manpan.engine.stepper import Stepper
from manpan.report import pictures
from manpan.report.document import Cards, Document, Section, Table, Tile, when
from manpan.report.names import player_name, rules_in_words
from manpan.report.numbers import Amount
from manpan.report.result import Result
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA
from manpan.stats.moments import Values
from manpan.stats.ratios import Statistic

_SETTLING = ("stop", "settle")
_TYPED = {
    "position": Text("The position:", "입력한 상황:"),
    "assumed": Text("Not stated, so assumed:", "입력하지 않아 가정한 것:"),
}
_EQUAL = Text("These moves are worth just as much: {moves}.", "기대 금액이 똑같은 수: {moves}.")
_SOLVED = Text(
    "So few flips are left that the round was solved, and no playouts or seed were needed. The amounts are exact if "
    "the others play as {player} does without dials: every order of the stock was tried, with the hands that fit "
    "what was seen.",
    "뒤집을 패가 얼마 남지 않아 쳐 보기나 시드 없이 판을 끝까지 계산했습니다. 상대가 조절 값 없는 {player} 전략처럼 "
    "친다고 할 때 정확한 금액입니다. 지금까지 본 것에 들어맞는 상대 손패마다 더미의 모든 순서를 따져 보았습니다.",
)


def advice(
    position: Stepper, gains: Values, stated: Json, cautions: list[str]
) -> tuple[Result, Callable[[], Document]]:
    """Return the result, and a function that makes its page.

    `gains` holds the money made in each playout (rows) by each legal move (columns).
    A solved position has one row, of averages. `stated` describes the request.
    """
    moves, seat, solved = [*map(position.game.said, position.moves)], position.seat, stated["solved"]

    def mean(column: Values, certain: bool) -> Statistic:
        return known(float(column[0])) if solved else mean_of(column, certain=certain)

    money = [mean(column, move in _SETTLING) for move, column in zip(position.moves, gains.T, strict=True)]
    order = sorted(range(len(moves)), key=lambda place: -(money[place].value or 0))
    behind = [mean(column - gains[:, order[0]], place == order[0]) for place, column in enumerate(gains.T)]
    # The best move was picked from these same playouts, so Holm's correction must count every pair of moves.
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
    played = Text("The move made was {played}.", "실제로 고른 수는 {played}입니다.")
    method = Text(
        "Each move was played out {rollouts:,} times by {player} in every seat, "
        "with the unseen cards dealt afresh (seed {seed}). "
        "The intervals cover that sampling alone. Telling moves apart takes more, to allow for comparing every pair.",
        "안 보이는 패를 매번 새로 채우고(시드 {seed}) 모든 자리를 {player} 전략으로 쳐서 수마다 "
        "{rollouts:,}번 확인했습니다. 구간은 이 표집 오차만 반영합니다. 우열은 모든 짝을 비교하는 것을 감안해 더 "
        "엄격하게 가립니다.",
    )
    if solved:
        close, method = _EQUAL, _SOLVED
    findings = [
        best(seat=SEAT(seat=seat), move=rows[0][0], money=rows[0][1].brief),
        *when(rivals, close(moves=", ".join(rivals))),
        *([played(played=position.game.said(stated["played"]))] if stated["played"] else []),
    ]
    typed = ["\n    ".join([str(title), *stated[key]]) for key, title in _TYPED.items() if stated.get(key)]
    listed = [
        {"move": position.moves[place], "money": own.estimate.to_json(), "behind_best": gap.estimate.to_json()}
        for place, (_, own, gap) in zip(order, rows, strict=True)
    ]
    head = (
        Text("Move", "수"),
        Text("Expected money from here", "지금부터의 기대 금액"),
        Text("Against the best", "최선과의 차이"),
    )
    table = Table("moves", Text("Each legal move", "가능한 수"), head, rows)
    data = {"kind": "advise", "seat": seat, "best": listed[0]["move"], "moves": listed, **stated}
    warnings = [*filter(None, [stated.get("warning")])]
    how = method(**stated | {"player": player_name(position.game, stated["player"])})
    result = Result(data, [*warnings, *findings, *cautions, how, *typed], _tables=[table])

    def document() -> Document:
        game, line = position.game, {move: own for move, own, _ in rows}
        sizes = [
            Tile(Text("Legal moves", "가능한 수"), len(rows)),
            Tile(Text("Method", "방법"), Text("solved", "끝까지 계산")())
            if solved
            else Tile(Text("Playouts of each", "수마다 쳐 본 횟수"), len(gains)),
        ]
        tiles = [
            *(Tile(move, own) for move, own in list(line.items())[:4]),
            *sizes,
            Tile(Text("To answer", "차례"), SEAT(seat=seat)),
        ]
        scene = position.scene(False, split_move(position.codes[order[0]])[1])
        drawn = Cards(Text("The position", "상황"), game, scene, stated.get("assumed") or ())
        return Document(
            Text("{game}: advice", "{game}: 훈수")(game=game.title),
            rules_in_words(game, position.rules),
            findings,
            tiles[:6],
            pictures.rows("moves", head[1], {"": dict(list(line.items())[:6])}, Text("won", "원")),
            [Section(Text("The cards", "패"), [drawn, table])],
            game.catalogue(position.rules).glossary,
            warnings,
            cautions,
            methods=[how],
        )

    return result, document
