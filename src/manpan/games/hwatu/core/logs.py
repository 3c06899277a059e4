"""Reading a round back from its log, or from its public history."""

from manpan.engine.core.steps import cards_of, kind_of, move_of, unpacked
from manpan.kernel.bits import lowest
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..cards import JOKERS
from .months import month_of
from .state import Event, Move, Question, View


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
