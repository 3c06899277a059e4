"""Reading a round back from its log, or from its public history."""

from manpan.engine.core.logged import UNCONDITIONAL_MISSION, UNSTATED, LoggedRound
from manpan.engine.core.state import NOBODY
from manpan.engine.core.steps import cards_of, kind_of, move_of, unpacked
from manpan.kernel.bits import lowest
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..cards import JOKERS
from ..settings.rules import MOST_CARRY
from .missions import set_mission
from .months import month_of
from .settlement import double_carry, push
from .state import UNCONDITIONAL, Event, Move, Outcome, Question, State, View


@compiled(inline=True)
def logged_move(view: View, log: Ints) -> int:
    event, seat, card, _ = unpacked(log[0] if len(log) else 0)
    if view.question == Question.CHONGTONG and (event != Event.STOP or seat != view.seat):
        return move_of(Move.CONTINUE, 0)
    if not Event.PLAY <= event <= Event.SETTLE:
        return 0
    return move_of(event, lowest(month_of(card)) if event == Event.BOMB else card)


@compiled(inline=True)
def cards_shown_by(entry: int) -> tuple[int, bool]:
    event, _, card, _ = unpacked(entry)
    if event == Event.MISSION:
        return 0, False
    from_top = (event == Event.FLOOR) | (event == Event.FLIP) | (event == Event.DRAW)
    return month_of(card) if event == Event.BOMB else card, from_top


@compiled(inline=True)
def reviewed_kind(view: View, move: int) -> int:
    """The kind under which `review` counts a move. A plain play counts as a joker, a capture or a discard."""
    if kind_of(move) != Move.PLAY:
        return kind_of(move)
    return Move.SETTLE + (1 if cards_of(move) & JOKERS else 2 if view.board.floor & month_of(cards_of(move)) else 3)


@compiled(inline=True)
def fits_log(view: View, move: int, log: Ints) -> bool:
    return move == logged_move(view, log)


@compiled
def take_up(view: View, told: LoggedRound, log: Ints) -> None:
    view.carry = view.carry if told.carry == UNSTATED else min(max(told.carry, 1), MOST_CARRY)
    listed, cards, number = view.rules.missions, 0, 0
    for entry in log:
        event, _, card, value = unpacked(entry)
        if event == Event.MISSION:
            cards, number = cards | (card or UNCONDITIONAL), value
    if told.mission == UNCONDITIONAL_MISSION and not cards:
        cards = UNCONDITIONAL
    number = max(told.mission, number if number <= listed.length else 0)
    for place in range(listed.length):
        number = number or (place + 1) * (listed.cards[place] == cards)
    set_mission(view, min(cards, UNCONDITIONAL), number)


@compiled
def pass_on(state: State, told: LoggedRound, log: Ints) -> None:
    pushed = told.pushed == 1
    for entry in log:
        pushed |= unpacked(entry)[0] == Event.PUSH
    if state.outcome == Outcome.NAGARI or (state.outcome == UNSTATED and told.winner == NOBODY):
        double_carry(state.visible)
    elif pushed:
        push(state)
    elif state.outcome != Outcome.VOID:
        state.visible.carry, state.visible.pot = 1, 0
