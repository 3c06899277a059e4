"""A round told in words."""

from manpan.base.text import Text
from manpan.engine.notation import SEAT, log_of
from manpan.engine.stepper import Stepper


def opening(match: Stepper) -> list[str]:
    title = Text("Round {round}. {seat} deals.", "{round}번 판. 선은 {seat}.")
    dealt = match.game.notation.narrate(log_of(match.state), None, match.state, match.rules)
    refilled = Text("{seat} is refilled with {won:,} won.", "{seat} {won:,}원 충전.")
    refills = [refilled(seat=SEAT(seat=seat), won=won) for seat, won in enumerate(match.state.refill) if won]
    return ["", title(round=match.view.round_index, seat=SEAT(seat=match.view.dealer)), *refills, *dealt]


def move(before: Stepper, after: Stepper) -> list[str]:
    return after.game.notation.narrate(log_of(after.state, before.state.logged), before.state, after.state, after.rules)


def ending(match: Stepper) -> list[str]:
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
    if caps := [name for name in ("money_limit", "win_cap") if match.rules[name]]:
        unpaid = Text(
            "{won:,} won stays unpaid, since a payment is capped by the balance and by {caps}.",
            "잔액과 {caps} 한도를 넘는 {won:,}원은 내지 않습니다.",
        )
    fee = Text("The house takes {won:,} won, or {rate:g}%.", "수수료 {rate:g}%: {won:,}원.")
    sums = {unpaid: match.state.unpaid, fee: match.state.fee}
    words = {"caps": ", ".join(caps), "rate": match.rules["fee_percent"]}
    return [*(text(won=won, **words) for text, won in sums.items() if won), balances]
