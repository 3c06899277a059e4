"""The `heuristic` player: rates each lead by what it gains now against what waiting would risk."""

from manpan.engine.control import Parameters
from manpan.engine.steps import move_of
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from ..cards import JOKERS, MONTH_CARDS
from ..months import month_number, month_of
from ..moves import bombable, shakeable, takeable
from ..scoring import score_of
from ..seats import of_all, opponent
from ..state import OPPONENTS, Move, Question, View
from ..turn import pile_steals
from ..variant import SEATS
from ..view_fields import shown_by_opponent
from .parameters import Weights
from .stakes import should_go, should_push, wants_gukjin_as_animal
from .worth import SINGLE, Worth, assess, total_and_best, worth_of


@compiled(inline=True)
def _finish_bonus(view: View, weights: Weights, cards: int) -> float:
    score = score_of(view, view.board.captured[view.seat] | cards)
    return weights.finish * ((score >= view.rules.target_score) & (score > view.board.go_score[view.seat]))


@compiled(inline=True)
def _rate_whole_month(view: View, weights: Weights, worth: Worth, card: int, steals: int) -> float:
    """A pile or a bomb: nobody else can capture it, so it can wait."""
    cards = month_of(card) | view.board.buried[month_number(card)]
    gain = total_and_best(worth, cards)[0] + steals * worth.kinds[SINGLE]
    return weights.capture + weights.patience * gain + _finish_bonus(view, weights, cards)


@compiled(inline=True)
def _chance_held(view: View, outs: int, unseen: int, hidden: float) -> float:
    """That any of `outs` is among so many hidden cards."""
    elsewhere = max(1 - hidden / max(count(unseen), 1), 0.0)
    none_held = (elsewhere if outs else 1.0) * (elsewhere if count(outs) > 1 else 1.0)
    none_held *= elsewhere if count(outs) > 2 else 1.0
    return 1.0 if shown_by_opponent(view) & outs else 1 - none_held


@compiled(inline=True)
def _rate_play(view: View, weights: Weights, worth: Worth, card: int, unseen: int) -> float:
    month, sizes = month_of(card), view.board.hand_size
    lying, outs, paired = view.board.floor & month, unseen & month, view.hand & month != card
    if count(lying) == 3:
        return _rate_whole_month(view, weights, worth, card, OPPONENTS * pile_steals(view, card))
    hidden = float(sizes[opponent(view.seat, 0)])
    if SEATS > 2:  # Either may take what waits, but the next seat has the first chance at a discard.
        hidden += sizes[opponent(view.seat, 1)] * (1.0 if lying else weights.feed_last)
    held = _chance_held(view, outs, unseen, hidden)
    if lying:
        _, best, partner = total_and_best(worth, lying)
        rating = weights.capture + (weights.patience + weights.urgency * held) * (worth_of(worth, card) + best)
        if count(lying) == 1:
            rating += weights.pair if paired else -weights.ppeok * count(outs) / max(count(unseen), 1)
        return rating + _finish_bonus(view, weights, card | partner)
    if not outs:
        return weights.safe + 0.01 * worth_of(worth, card)
    total, best, _ = total_and_best(worth, outs)
    offered = held * weights.feed * (worth_of(worth, card) + total / count(outs))
    return -offered + (weights.bait if paired else -weights.wait * best)


@compiled(inline=True)
def _lead(view: View, weights: Weights) -> int:
    board, rules = view.board, view.rules
    if view.hand & JOKERS:
        return move_of(Move.PLAY, lowest(view.hand & JOKERS))
    worth = local(Worth)
    assess(worth, view, weights)
    unseen = MONTH_CARDS & ~(view.hand | board.floor | of_all(board.captured))
    move, best = move_of(Move.FLIP, 0), weights.flip if board.flips[view.seat] else -1e18
    shakes = shakeable(view) if weights.shake >= 0 and rules.shake_multiplier > 1 else 0
    cards = view.hand
    while cards:
        card = lowest(cards)
        rating = _rate_play(view, weights, worth, card, unseen) + (weights.shake if card & shakes else 0.0)
        if rating > best:
            move, best = move_of(Move.SHAKE if card & shakes else Move.PLAY, card), rating
        cards ^= card
    cards = bombable(view)
    while cards:
        card = lowest(cards)
        rating = (
            _rate_whole_month(view, weights, worth, card, OPPONENTS) + weights.bomb * min(rules.bomb_multiplier, 2) / 2
        )
        if rating > best:
            move, best = move_of(Move.BOMB, card), rating
        cards ^= card
    return move


@compiled(inline=True)
def _take(view: View, weights: Weights) -> int:
    worth = local(Worth)
    assess(worth, view, weights)
    own = view.board.played or view.board.flipped
    one = lowest(takeable(view))
    other = takeable(view) ^ one
    lead = worth_of(worth, other) - worth_of(worth, one)
    lead += _finish_bonus(view, weights, own | other) - _finish_bonus(view, weights, own | one)
    return move_of(Move.TAKE, other if lead > 0 else one)


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    weights = recast(parameters, Weights)
    if view.question == Question.LEAD:
        return _lead(view, weights)
    if view.question == Question.TAKE:
        return _take(view, weights)
    if view.question == Question.GO:
        return move_of(Move.GO if should_go(view, weights) else Move.STOP, 0)
    if view.question == Question.PUSH:
        return move_of(Move.PUSH if should_push(view, weights) else Move.SETTLE, 0)
    if view.question == Question.GUKJIN:
        return move_of(Move.ANIMAL if wants_gukjin_as_animal(view) else Move.PI, 0)
    hoped = weights.chongtong_edge * view.rules.chongtong_continue_multiplier
    return move_of(Move.CONTINUE if hoped > view.rules.chongtong_points else Move.STOP, 0)
