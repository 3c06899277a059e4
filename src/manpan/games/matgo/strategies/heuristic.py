"""The `heuristic` player: rates each lead by what it gains now against what waiting would risk."""

from manpan.engine.control import Parameters
from manpan.engine.steps import move_of
from manpan.games.matgo.cards import JOKERS, MONTH_CARDS
from manpan.games.matgo.months import month_number, month_of
from manpan.games.matgo.moves import bombable, shakeable, takeable
from manpan.games.matgo.scoring import score_of
from manpan.games.matgo.state import Move, Question, View
from manpan.games.matgo.strategies.parameters import Weights
from manpan.games.matgo.strategies.stakes import should_go, should_push, wants_gukjin_as_animal
from manpan.games.matgo.strategies.worth import SINGLE, Worth, assess, total_and_best, worth_of
from manpan.games.matgo.turn import pile_steals
from manpan.games.matgo.view_fields import shown_by_opponent
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream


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
def _rate_play(view: View, weights: Weights, worth: Worth, card: int, unseen: int) -> float:
    month = month_of(card)
    lying, outs, paired = view.board.floor & month, unseen & month, view.hand & month != card
    if count(lying) == 3:
        return _rate_whole_month(view, weights, worth, card, pile_steals(view, card))
    elsewhere = max(1 - view.board.hand_size[1 - view.seat] / max(count(unseen), 1), 0.0)
    none_held = (elsewhere if outs else 1.0) * (elsewhere if count(outs) > 1 else 1.0)
    none_held *= elsewhere if count(outs) > 2 else 1.0
    held = 1.0 if shown_by_opponent(view) & month else 1 - none_held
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
    unseen = MONTH_CARDS & ~(view.hand | board.floor | board.captured[0] | board.captured[1])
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
        rating = _rate_whole_month(view, weights, worth, card, 1) + weights.bomb * min(rules.bomb_multiplier, 2) / 2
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
