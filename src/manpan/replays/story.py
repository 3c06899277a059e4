"""A round told in words, and as a series of frames to draw."""

from collections.abc import Sequence
from typing import NamedTuple

from manpan.base.text import Text
from manpan.engine.game import Game
from manpan.engine.notation.entries import SEAT, Entry, log_of
from manpan.engine.notation.scene import Scene
from manpan.engine.stepper import Stepper


class Step(NamedTuple):
    """The lines that tell the deal or one move, and a copy of the match after it."""

    lines: list[str]
    after: Stepper


class Frame(NamedTuple):
    lines: list[str]
    told: list[str]
    """The lines that say something that the scene does not show."""
    scene: Scene
    balances: list[int]


class Round(NamedTuple):
    name: str
    game: Game
    frames: list[Frame]
    seat_names: list[str]

    @classmethod
    def of(cls, name: str, steps: Sequence[Step], players: Sequence[str] = ()) -> "Round":
        frames, logged, settlement = list[Frame](), steps[0].after.state.logged, list[str]()
        for lines, match in steps:
            game, log = match.game, log_of(match.state, logged)
            logged, shown = match.state.logged, {"", *game.notation.position(match.state)}
            told = [*settlement, *(line.strip() for line in lines if line.strip() not in shown)]
            if any(game.names["event"][entry.event] == "win" for entry in log):
                # Repeat these lines if a question follows, so that the last frame still shows the settlement.
                settlement = told
            frames.append(Frame(lines, told, match.scene(True, sum({entry.card for entry in log})), match.balances))
        seats = [" · ".join([SEAT(seat=seat), *players[seat : seat + 1]]) for seat in range(match.view.seats)]
        return cls(name, game, frames, seats)


def round_title(index: int) -> Text:
    """Name a round. English gives the number that --round takes, and Korean counts from 1, as 번째 must."""
    return Text(f"Round {index}", f"{index + 1}번째 판")


def heading(match: Stepper) -> list[str]:
    title = Text("{round}. {seat} deals.", "{round}. 선은 {seat}.")
    refilled = Text("{seat} is refilled with {won:,} won.", "{seat} {won:,}원 충전.")
    refills = [refilled(seat=SEAT(seat=seat), won=won) for seat, won in enumerate(match.state.refill) if won]
    return ["", title(round=round_title(match.view.round_index), seat=SEAT(seat=match.view.dealer)), *refills]


def opening(match: Stepper) -> list[str]:
    return [*heading(match), *match.game.notation.narrate(log_of(match.state), None, match.state, match.rules)]


def move(before: Stepper, after: Stepper, secrets: bool = True) -> list[str]:
    """Tell one move in words. If `secrets` is false, tell only what the other seats can see."""
    log = log_of(after.state, before.state.logged)
    if not (secrets or after.round_over):
        public = after.view.history[before.view.history_length : after.view.history_length]
        log = [*map(Entry.unpack, public.tolist())]
    return after.game.notation.narrate(log, before.state, after.state, after.rules) if log else []


def ending(match: Stepper) -> list[str]:
    if not match.round_over:
        question = Text("{seat} is to answer: {moves}", "{seat} 차례. 가능한 수: {moves}")
        asked = question(seat=SEAT(seat=match.seat), moves=match.moves_in_words())
        return [*match.game.notation.position(match.state), asked]
    ends = zip(match.balances, match.opening_balances, strict=True)
    each = Text("{now:,} ({net:+,})", "{now:,}원({net:+,}원)")
    balances = Text("Balances: {won}", "잔액: {won}")(won=", ".join(each(now=now, net=now - was) for now, was in ends))
    unpaid = Text(
        "{won:,} won stays unpaid, since nobody pays more than their balance.",
        "잔액을 넘는 {won:,}원은 내지 않습니다.",
    )
    if caps := [match.game.rules.called(name) for name in ("money_limit", "win_cap") if match.rules[name]]:
        unpaid = Text(
            "{won:,} won stays unpaid, since a payment is capped by the balance and by {caps}.",
            "잔액과 {caps}을 넘는 {won:,}원은 내지 않습니다.",
        )
    fee = Text("The house takes {won:,} won, or {rate:g}%.", "수수료 {rate:g}%: {won:,}원.")
    sums = {unpaid: match.state.unpaid, fee: match.state.fee}
    words = {"caps": ", ".join(caps), "rate": match.rules["fee_percent"]}
    return [*(text(won=won, **words) for text, won in sums.items() if won), balances]
