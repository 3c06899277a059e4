"""Reading a round back from its log, or from its public history."""

from manpan.engine.steps import move_of, unpacked
from manpan.games.matgo.months import month_of
from manpan.games.matgo.state import Event, Move, Question, View
from manpan.kernel.bits import lowest
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints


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
