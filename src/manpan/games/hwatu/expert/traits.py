"""The plain facts of a move that people go by, such as the kind of card that it takes or throws.

They have few categories, so an imitation learns them from a small log. Stored imitations depend on every number here.
"""

import numpy as np

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of
from manpan.engine.learning.positions import cell, digits, note_traits
from manpan.engine.learning.records import TRAIT_ROWS, Sketch
from manpan.kernel.bits import count, first, unsigned
from manpan.kernel.jit import compiled

from ..cards import ANIMALS, DOUBLE_PI, GUKJIN, GWANG, JOKERS, MISSION_SETS, MONTH_CARDS, RIBBONS, SINGLE_PI
from ..core.months import month_of, months_with
from ..core.scoring import SCORING_PI, pi_value, score_of
from ..core.seats import of_all, of_opponents, opponent, summed
from ..core.state import OPPONENTS, TURNS, Move, Question, View
from .sketch import sketch_moves

_CLASSES = (SINGLE_PI, ANIMALS, RIBBONS, DOUBLE_PI | GUKJIN, GWANG, JOKERS)
_PRIZED = GWANG | DOUBLE_PI | GUKJIN
_WORD_ROWS = TRAIT_ROWS + 3072


def _best_table() -> np.ndarray:
    """For each month and each set of its cards, the highest class among them, from 1. The jokers are a 13th month."""
    cards = np.arange(16) << 4 * np.arange(17).clip(max=14)[:, None]
    return np.max([number * (cards & each != 0) for number, each in enumerate(_CLASSES, 1)], axis=0).astype(np.uint8)  # type: ignore[no-any-return]


_BEST = _best_table()


@compiled(inline=True)
def _best_of(cards: int, card: int) -> int:
    """The highest class among those of `cards` that are of this card's month, or 0."""
    shift = first(card) & ~3
    return int(_BEST[unsigned(shift >> 2), unsigned(cards >> (shift & 63) & 15)])


@compiled(inline=True)
def _note_card(view: View, unseen: int, move: int, place: int, sketch: Sketch) -> None:
    board, card, kind = view.board, cards_of(move), (kind_of(move) - 1, 5)
    month, own = month_of(card) & MONTH_CARDS, (_best_of(card, card), 7)
    lying = count(board.floor & month)
    taken, takes = (6 if lying == 3 else _best_of(board.floor, card), 7), (lying != 0, 2)
    places = cell((count(view.hand & month), 4), (lying, 4), (count(unseen & month), 4))
    facts = (
        cell(kind, own, taken),
        cell((first(card), 52), taken),
        cell(places, (_best_of(unseen, card), 6), kind),
        cell(own, takes, (board.turns[view.seat], 11), (view.hand & months_with(board.floor, 1) != 0, 2)),
    )
    note_traits(sketch, place, TRAIT_ROWS, facts)


@compiled(inline=True)
def _distance(view: View, rival: int) -> int:
    """How far an opponent looks from a stop: two for each point that it lacks, and one for each pi until pi score.

    Each combination that it is one card short of takes three off.
    """
    board, target = view.board, max(view.rules.target_score, view.board.go_score[rival] + 1)
    theirs, gone = board.captured[rival], of_opponents(board.captured, rival) | view.hand
    near = int(count(theirs & GWANG) == 2 and GWANG & ~theirs & ~gone != 0)
    for cards in MISSION_SETS:
        near += count(theirs & cards) == 2 and cards & gone == 0
    return max(2 * (target - score_of(view, theirs)) + max(SCORING_PI - 1 - pi_value(theirs, True), 0) - 3 * near, 0)


@compiled
def _note_word(view: View, move: int, place: int, sketch: Sketch) -> None:
    """Describe an answer in words by the score sheet."""
    board, seat, kind = view.board, view.seat, (kind_of(move) - Move.GO, 7)
    left, distance, doublings = TURNS - board.turns[seat], 1 << 10, 0
    for other in range(OPPONENTS):
        rival = opponent(seat, other)
        distance = min(distance, _distance(view, rival))
        doublings = max(doublings, board.shakes[rival] + board.bombs[rival])
    points = board.bill.points // board.carry
    facts = (
        cell(kind, (board.goes[seat], 8), (summed(board.goes) > board.goes[seat], 2), (left, 6)),
        cell(kind, (digits(points * points), 16), (doublings, 3)),
        cell(kind, (distance, 28)),
        cell(kind, (distance >> 2, 6), (left, 6), (digits(points >> 3), 3)),
    )
    note_traits(sketch, place, _WORD_ROWS, facts)


@compiled
def sketch_traits(view: View, moves: Moves, sketch: Sketch) -> None:
    sketch_moves(view, moves, sketch)
    unseen = MONTH_CARDS & ~(view.hand | view.board.floor | of_all(view.board.captured))
    for place in range(moves.length):
        if view.question <= Question.TAKE:
            _note_card(view, unseen, moves.moves[place], place, sketch)
        else:
            _note_word(view, moves.moves[place], place, sketch)


@compiled(inline=True)
def is_gamble(view: View, moves: Moves) -> bool:
    return view.question > Question.TAKE


@compiled
def looks_natural(view: View, move: int) -> bool:
    """A beginner plays a joker at once, captures whenever it can, and throws a prized card only if it has no other."""
    if view.question != Question.LEAD:
        return True
    hand = view.hand
    eager = hand & JOKERS or hand & months_with(view.board.floor, 1)
    if kind_of(move) == Move.FLIP:
        return not eager
    return (month_of(cards_of(move)) if kind_of(move) == Move.BOMB else cards_of(move)) & (
        eager or hand & ~_PRIZED or hand
    ) != 0
