"""Reading a round back from its log, or from its public history."""

from manpan.engine.core.logged import LoggedRound
from manpan.engine.core.steps import cards_of, kind_of, move_of, move_onto, unpacked
from manpan.games.hoola.core.state import Event, Move, Question, State, View
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints


@compiled(inline=True)
def logged_move(view: View, log: Ints) -> int:
    event, seat, cards, value = unpacked(log[0] if len(log) else 0)
    if view.question == Question.CLAIM and (event != Event.CLAIM or seat != view.seat):
        return move_of(Move.PASS, 0)
    if not Event.CLAIM <= event <= Event.DISCARD:
        return 0
    if event == Event.ADD:
        return move_onto(event, cards, value - 1)
    if (event == Event.CLAIM) | (event == Event.MELD):
        for entry in log[1:3]:
            later, _, card, meld = unpacked(entry)
            cards |= card * ((later == event) & (meld == value))
    return move_of(event, 0 if event == Event.DRAW else cards)


@compiled(inline=True)
def cards_shown_by(entry: int) -> tuple[int, bool]:
    event, _, card, _ = unpacked(entry)
    return card, (event == Event.UPCARD) | (event == Event.DRAW)


@compiled(inline=True)
def reviewed_kind(view: View, move: int) -> int:
    return kind_of(move)


@compiled(inline=True)
def fits_log(view: View, move: int, log: Ints) -> bool:
    """Without the melds' numbers, a seven may be alone or begin a meld, and a card may fit more than one meld."""
    event, seat, _, meld = unpacked(log[0] if len(log) else 0)
    if meld or not (event in (Event.MELD, Event.ADD) or (event == Event.CLAIM and seat == view.seat)):
        return move == logged_move(view, log)
    cards = 0
    for entry in log[: count(cards_of(move))]:
        later, _, card, _ = unpacked(entry)
        cards |= card * (later == event)
    passes = view.question == Question.CLAIM and event != Event.CLAIM
    return kind_of(move) == Move.PASS if passes else kind_of(move) == event and cards == cards_of(move)


@compiled(inline=True)
def take_up(view: View, told: LoggedRound, log: Ints) -> None:
    """A round of Hoola starts from its dealer and the money alone."""


@compiled(inline=True)
def pass_on(state: State, told: LoggedRound, log: Ints) -> None:
    """Nothing but money and the deal passes from round to round."""
