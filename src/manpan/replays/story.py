"""A round told in words."""

from manpan.base.text import Text
from manpan.engine.match import Match
from manpan.engine.notation import SEAT, log_of


def opening(match: Match) -> list[str]:
    title = Text("Round {round}. {seat} deals.", "{round}번 판. 선은 {seat}.")
    dealt = match.game.notation.narrate(log_of(match.state), None, match.state)
    return ["", title(round=match.view.round_index, seat=SEAT(seat=match.view.dealer)), *dealt]


def move(before: Match, after: Match) -> list[str]:
    return after.game.notation.narrate(log_of(after.state, before.state.logged), before.state, after.state)


def ending(match: Match) -> list[str]:
    if not match.round_over:
        question = Text("{seat} is to answer: {moves}", "{seat} 차례. 가능한 수: {moves}")
        asked = question(seat=SEAT(seat=match.seat), moves=", ".join(match.moves))
        return [*match.game.notation.position(match.state), asked]
    ends = zip(match.balances, match.opening_balances, strict=True)
    balances = Text("Balances: {won}", "잔액: {won}")(won=", ".join(f"{now:,} ({now - was:+,})" for now, was in ends))
    unpaid = Text(
        "{won:,} won stays unpaid, since nobody pays more than their balance.",
        "잔액을 넘는 {won:,}원은 내지 않습니다.",
    )
    return [unpaid(won=match.state.unpaid), balances] if match.state.unpaid else [balances]
