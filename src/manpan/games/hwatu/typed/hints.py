"""What earlier play suggests about the hidden cards of a typed position. `deal_hidden_cards` and `expert` read it."""

from collections.abc import Sequence

from manpan.base.options import texts
from manpan.base.text import Text
from manpan.engine.core.steps import add_to_history
from manpan.engine.notation.typed import Facts, misfit
from manpan.kernel.jit import compiled

from ..cards import JOKERS, MONTH_CARDS
from ..core.state import OPPONENTS, Event, View
from ..variant import SEATS
from .table import MONTHS, MOST_TIMES, among, apart, cards_by_seat, months_holding


def _hints(facts: Facts, name: str, allowed: Sequence[int], where: Text) -> list[int]:
    """Read a set of cards for each seat. Only earlier play could reveal these, so the default is no cards."""
    for each, times in ((name, 1), (f"opponent_{name}", OPPONENTS)):
        if facts[each] is None:
            facts.take(each, *[""] * times)
    return cards_by_seat(facts, (name, f"opponent_{name}"), allowed, where)


def note_hints(view: View, facts: Facts) -> None:
    board, out = view.board, Text("among the cards that have come out", "이미 나온 패")
    came_out = int(board.floor | board.played | board.flipped | sum(board.captured))
    unseen = MONTH_CARDS & ~came_out & ~int(view.hand)
    holdable = Text(
        "a card that the seat can have shown and still hold", "그 자리가 보여 주고 아직 들고 있을 수 있는 패"
    )
    board.shown[:] = shown = _hints(facts, "shown", [int(view.hand) & MONTH_CARDS, *[unseen] * OPPONENTS], holdable)
    board.led[:] = led = _hints(facts, "led", [came_out] * SEATS, out)
    board.passed[:] = _hints(facts, "passed", [came_out & MONTH_CARDS] * SEATS, out)
    apart("opponent_shown", shown)
    apart("opponent_led", led)
    ends_the_round = view.rules.chongtong_points and not view.rules.chongtong_continue
    for seat in range(1, SEATS):
        if shown[seat].bit_count() > board.hand_size[seat]:
            why = Text("That seat holds only {n} cards.", "그 자리의 손패는 {n}장뿐입니다.")
            raise misfit("opponent_shown", why, n=board.hand_size[seat])
        if ends_the_round and not led[seat] & JOKERS and months_holding(shown[seat] | led[seat], 4):
            why = Text(
                "Four cards of a month in one hand would have ended the round.",
                "한 손에 같은 달 네 장이 있었다면 총통으로 판이 끝났습니다.",
            )
            raise misfit("opponent_led" if led[seat] else "opponent_shown", why)
    shaken = [sum(bool(cards & month) for month in MONTHS) for cards in shown]
    board.shakes[:] = facts.by_seat("shakes", shaken, MOST_TIMES)


def note_recent_turns(view: View, facts: Facts, done: Sequence[int]) -> None:
    """Write the part of the history that `expert` reads: who led, and which cards have reached the floor since."""
    turns = texts(facts["recent"] or [], "recent")
    lying = int(view.board.floor | view.board.played | view.board.flipped)
    if len(turns) > sum(done):
        raise misfit(
            "recent", Text("Only {n} turns have been played.", "지금까지 친 차례는 {n}번뿐입니다."), n=sum(done)
        )
    left = []
    for typed in turns:
        cards = among("recent", typed, lying, Text("left on the floor by that turn", "그 차례에 바닥에 남은 패"))
        left.append(cards | int(view.board.played | view.board.flipped) & lying)
        lying &= ~left[-1]
    # The latest to lead: you, or the seat before you if you have yet to lead.
    latest = int(done[0] - view.board.turns[0])
    for back in reversed(range(len(left))):
        _log_turn(view, (latest - back) % SEATS, left[back])


@compiled(entry=True)
def _log_turn(view: View, seat: int, left: int) -> None:
    add_to_history(view, Event.SPEND_FLIP, seat, 0, 0)
    while left:
        add_to_history(view, Event.FLIP, seat, left, 0)
        left &= left - 1
