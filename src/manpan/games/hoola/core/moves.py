"""The legal answers to each question, and what each does."""

from manpan.engine.core.state import NOBODY, Moves
from manpan.engine.core.steps import (
    cards_of,
    chart_cell,
    kind_of,
    log_public,
    move_of,
    move_onto,
    offer,
    offer_each,
    place_of,
)
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.melds import offer_triples, total
from manpan.games.hoola.core.settlement import showdown, win
from manpan.games.hoola.core.state import HAND_SIZE, Event, Move, Outcome, Question, State, View
from manpan.games.hoola.core.turn import claim, decline, discard, draw, lay_meld, lay_off, may_blast
from manpan.kernel.jit import compiled


@compiled(entry=True)
def legal(view: View, moves: Moves) -> None:
    """List the legal moves. Their order must not change, or a seed would no longer give the same rows."""
    board = view.board
    moves.length = 0
    if view.question == Question.CLAIM:
        offer_triples(view.rules, moves, Move.CLAIM, view.hand | board.offered, board.offered)
        offer(moves, move_of(Move.PASS, 0))
    elif view.question == Question.LAY:
        offer_triples(view.rules, moves, Move.MELD, view.hand, 0)
        offer_each(moves, move_of(Move.MELD, 0), view.hand & SEVENS)
        if board.registered_turn[view.seat]:
            for place in range(board.meld_count):
                offer_each(moves, move_onto(Move.ADD, 0, place), view.hand & board.ends[place])
        offer_each(moves, move_of(Move.DISCARD, 0), view.hand)
    elif view.question != Question.NONE:
        offer(moves, move_of(Move.DRAW, 0))
        if view.question == Question.STOP:
            offer(moves, move_of(Move.STOP, 0))
        if may_blast(view):
            offer(moves, move_of(Move.BLAST, 0))


@compiled(entry=True, inline=True)
def apply(state: State, move: int) -> None:
    """Make a legal move, and play on to the next question or the end of the round."""
    view, kind = state.visible, kind_of(move)
    if kind == Move.DRAW:
        draw(state)
    elif kind == Move.DISCARD:
        discard(state, cards_of(move))
    elif kind == Move.ADD:
        lay_off(state, cards_of(move), place_of(move))
    elif kind == Move.MELD:
        lay_meld(state, Event.MELD, cards_of(move))
    elif kind == Move.CLAIM:
        claim(state, cards_of(move))
    elif kind == Move.PASS:
        decline(state)
    else:
        log_public(state, kind, view.seat, 0, total(view.rules, view.hand))
        if kind == Move.STOP:
            showdown(state, view.seat)
        else:
            win(state, view.seat, Outcome.BLAST, NOBODY)


@compiled(inline=True)
def forced_move(view: View) -> int:
    """A draw, if that is the only legal move; otherwise 0. Other forced moves are rare, or slow to spot."""
    return move_of(Move.DRAW, 0) if view.question == Question.DRAW and not may_blast(view) else 0


@compiled(inline=True)
def closing_move(view: View) -> int:
    """The move that a playout makes without asking a strategy, or 0."""
    return forced_move(view)


@compiled(inline=True)
def rounds_ahead(view: View) -> int:
    """Always 0, because a playout need not go beyond this round to value any answer in Hoola."""
    return 0


@compiled(inline=True)
def fewest_cards(view: View) -> int:
    """The size of the smallest hand among the other seats."""
    fewest = HAND_SIZE
    for seat in range(view.seats):
        fewest = min(fewest, HAND_SIZE if seat == view.seat else view.board.hand_size[seat])
    return fewest


@compiled(inline=True)
def charted(view: View) -> tuple[int, int, int]:
    """This question's chart cell (-1 if it is not charted), its bold answer and its safe answer.

    The axes are those of the chart in `game.py`.
    """
    if view.question != Question.STOP or may_blast(view):
        return -1, 0, 0
    cell = chart_cell(0, fewest_cards(view), total(view.rules, view.hand), view.board.turns[view.seat])
    return cell, move_of(Move.STOP, 0), move_of(Move.DRAW, 0)
