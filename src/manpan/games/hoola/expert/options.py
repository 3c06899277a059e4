"""The moves that a learned player weighs, each with the position that it leads to at the end of the turn."""

from manpan.engine.core.state import NOBODY
from manpan.engine.core.steps import move_of
from manpan.engine.learning.positions import offer_position
from manpan.engine.learning.records import Options, Position
from manpan.games.hoola.core.moves import apply
from manpan.games.hoola.core.state import Move, Question, State, View
from manpan.games.hoola.core.turn import may_blast
from manpan.games.hoola.expert.inputs import Phase, TableFacts, note_hand, note_table
from manpan.games.hoola.strategies.layout import best_claim, best_layout, next_step
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled

BEGINNER = 0.2


@compiled
def _layout(view: View) -> tuple[int, int]:
    return best_layout(view, 0)


@compiled
def _offer_discards(view: View, cards: int, loose: int, first_move: int, options: Options) -> None:
    table, rest = local(TableFacts), loose
    note_table(view, table)
    while rest:
        note_hand(view, table, cards, loose, lowest(rest), Phase.DISCARD, table.position)
        offer_position(options, first_move or move_of(Move.DISCARD, lowest(rest)), table.position)
        options.planned[options.length - 1] = first_move != 0
        rest &= rest - 1


@compiled
def _offer_laying(view: View, first_move: int, options: Options) -> None:
    """Offer the discards that would follow `first_move` and laying down all that can be laid.

    The moves are made on a scratch state that holds nothing but the view. They must leave at least two cards in hand.
    """
    state, move = local(State), first_move
    copy(state.visible, view)
    state.hands[view.seat], state.logged = view.hand, 0
    while move:
        apply(state, move)
        loose, triple = _layout(state.visible)
        move = next_step(state.visible, triple) if loose != state.visible.hand else 0
    _offer_discards(state.visible, view.hand, state.visible.hand, first_move, options)


@compiled
def _offer_waiting(view: View, phase: int, move: int, options: Options) -> None:
    table = local(TableFacts)
    note_table(view, table)
    note_hand(view, table, view.hand, _layout(view)[0], 0, phase, table.position)
    offer_position(options, move_of(move, 0), table.position)


@compiled
def before_deal(view: View, position: Position) -> None:
    table, empty = local(TableFacts), local(View)
    copy(empty, view)
    clear(empty.board)
    empty.seat, empty.hand, empty.board.discarder = view.dealer, 0, NOBODY
    note_table(empty, table)
    note_hand(empty, table, 0, 0, 0, Phase.DEAL, table.position)
    copy(position, table.position)


@compiled(inline=True)
def after_turn(view: View, seat: int, hand: int, position: Position) -> bool:
    """Always False. A draw is secret, so it changes nothing that another seat knows."""
    return False


@compiled
def offer_options(view: View, options: Options) -> int:
    options.length, options.turn = 0, view.board.turns[view.seat]
    if view.question == Question.LAY:
        loose, triple = _layout(view)
        if loose != view.hand:
            # Holding cards back gains nothing once the seat is registered, as trials showed.
            if count(loose) <= 1 or view.board.registered_turn[view.seat]:
                return next_step(view, triple)
            _offer_laying(view, next_step(view, triple), options)
        elif count(loose) == 1:
            return move_of(Move.DISCARD, loose)
        _offer_discards(view, view.hand, loose, 0, options)
    elif view.question == Question.CLAIM:
        claim, loose = best_claim(view)
        if count(loose) <= 1:
            return claim
        _offer_laying(view, claim, options)
        _offer_waiting(view, Phase.PASS, Move.PASS, options)
    elif may_blast(view):
        return move_of(Move.BLAST, 0)
    elif view.question == Question.STOP:
        _offer_waiting(view, Phase.DRAW, Move.DRAW, options)
        _offer_waiting(view, Phase.STOP, Move.STOP, options)
    else:
        return move_of(Move.DRAW, 0)
    return 0
