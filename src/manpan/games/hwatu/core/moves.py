"""The legal answers to each question, and what each does."""

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, chart_cell, kind_of, log_public, move_of, offer, offer_each
from manpan.kernel.jit import compiled

from ..cards import FIRST_OF_EACH_MONTH
from ..settings.rules import Gukjin, TwoCardBomb
from .months import month_of, months_with
from .scoring import best_opponents_score, score_of
from .settlement import push, settle, win_fixed
from .state import TURNS, Move, Outcome, Question, State, View
from .turn import end_turn, go_or_stop, lead, match, play_on, take

_ROUNDS_AFTER_A_PUSH = 2


@compiled(inline=True)
def shakeable(view: View) -> int:
    return view.hand & months_with(view.hand, 3) & ~months_with(view.board.floor, 1)


@compiled(inline=True)
def bombable(view: View) -> int:
    """The first card of each month that can be bombed. A bomb move names its month by that card."""
    months = months_with(view.hand, 3) & months_with(view.board.floor, 1)
    if view.rules.two_card_bomb != TwoCardBomb.OFF:
        months |= months_with(view.hand, 2) & months_with(view.board.floor, 2)
    return view.rules.bombs * (months & FIRST_OF_EACH_MONTH)


@compiled(inline=True)
def takeable(view: View) -> int:
    return view.board.floor & month_of(view.board.played or view.board.flipped)


@compiled(inline=True)
def _offer_both(moves: Moves, one: int, other: int) -> None:
    offer(moves, move_of(one, 0))
    offer(moves, move_of(other, 0))


@compiled(entry=True)
def legal(view: View, moves: Moves) -> None:
    """List the legal moves. Their order must not change, or a seed would no longer give the same rows."""
    moves.length = 0
    if view.question == Question.LEAD:
        offer_each(moves, move_of(Move.PLAY, 0), view.hand)
        offer_each(moves, move_of(Move.SHAKE, 0), shakeable(view))
        offer_each(moves, move_of(Move.BOMB, 0), bombable(view))
        if view.board.flips[view.seat]:
            offer(moves, move_of(Move.FLIP, 0))
    elif view.question == Question.TAKE:
        offer_each(moves, move_of(Move.TAKE, 0), takeable(view))
    elif view.question == Question.GO:
        _offer_both(moves, Move.GO, Move.STOP)
    elif view.question == Question.GUKJIN:
        _offer_both(moves, Move.ANIMAL, Move.PI)
    elif view.question == Question.CHONGTONG:
        _offer_both(moves, Move.STOP, Move.CONTINUE)
    elif view.question == Question.PUSH:
        _offer_both(moves, Move.PUSH, Move.SETTLE)


@compiled(entry=True, inline=True)
def apply(state: State, move: int) -> None:
    """Make a legal move, and play on to the next question or the end of the round."""
    view, kind = state.visible, kind_of(move)
    if view.question == Question.LEAD:
        if not lead(state, kind, cards_of(move)):
            return
    elif view.question == Question.TAKE:
        take(state, cards_of(move))
    else:
        _answer_in_words(state, kind)
        return
    if match(state):
        end_turn(state)


@compiled
def _answer_in_words(state: State, kind: int) -> None:
    view = state.visible
    if view.question == Question.GO:
        go_or_stop(state, kind)
    elif kind == Move.CONTINUE:
        play_on(state)
    else:
        log_public(state, kind, view.seat, 0, 0)
        if view.question == Question.GUKJIN:
            view.board.gukjin = Gukjin.PI if kind == Move.PI else Gukjin.ANIMAL
            end_turn(state)
        elif view.question == Question.CHONGTONG:
            win_fixed(state, view.seat, Outcome.CHONGTONG, view.rules.chongtong_points)
        elif kind == Move.PUSH:
            push(state)
        else:
            settle(state)


@compiled(inline=True)
def forced_move(view: View) -> int:
    """Always 0. In these games a question with only one legal move is neither common nor quick to spot."""
    return 0


@compiled(inline=True)
def closing_move(view: View) -> int:
    """The move that a playout makes unasked, or 0. A playout settles every win, so that the win's money is counted."""
    return move_of(Move.SETTLE, 0) if view.question == Question.PUSH else 0


@compiled(inline=True)
def rounds_ahead(view: View) -> int:
    """How many more rounds a playout must play to show what an answer is worth. Only a push reaches later rounds."""
    return _ROUNDS_AFTER_A_PUSH if view.question == Question.PUSH else 0


@compiled(inline=True)
def charted(view: View) -> tuple[int, int, int]:
    """This question's chart cell (-1 if it is not charted), its bold answer and its safe answer.

    The axes are those of the charts in `game.py`.
    """
    board, seat = view.board, view.seat
    if view.question == Question.GO:
        own, theirs = score_of(view, board.captured[seat]), best_opponents_score(view, seat)
        return chart_cell(0, theirs, own, TURNS - board.turns[seat]), move_of(Move.GO, 0), move_of(Move.STOP, 0)
    if view.question == Question.PUSH:
        return (
            chart_cell(1, view.pot, board.win_points // view.carry, view.carry),
            move_of(Move.PUSH, 0),
            move_of(Move.SETTLE, 0),
        )
    return -1, 0, 0
