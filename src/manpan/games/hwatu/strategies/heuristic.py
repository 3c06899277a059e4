"""The `heuristic` player: rates each lead by what it gains now against what waiting would risk."""

from manpan.engine.core.control import Parameters
from manpan.engine.core.steps import cards_of, move_of
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import either, laid_out, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from ..cards import JOKERS, MONTH_CARDS
from ..core.months import month_number, month_of, months_with
from ..core.moves import bombable, shakeable, takeable
from ..core.scoring import score_of
from ..core.seats import of_all, opponent
from ..core.state import OPPONENTS, Move, Question, View
from ..core.turn import pile_steals
from ..core.view_fields import shown_by_opponent
from ..variant import SEATS
from .parameters import Weights
from .stakes import should_go, should_push, wants_gukjin_as_animal
from .worth import SINGLE, Worth, assess, worth_of, worth_of_all


@compiled(inline=True)
def _finish_bonus(view: View, weights: Weights, cards: int) -> float:
    score = score_of(view, view.board.captured[view.seat] | cards)
    return either((score >= view.rules.target_score) & (score > view.board.go_score[view.seat]), weights.finish, 0.0)


@compiled(inline=True)
def _rate_whole_month(view: View, weights: Weights, worth: Worth, card: int, steals: int) -> float:
    """A pile or a bomb: nobody else can capture it, so it can wait."""
    cards = month_of(card) | view.board.buried[month_number(card)]
    gain = worth_of_all(worth, cards) + steals * worth.kinds[SINGLE]
    return weights.capture + weights.patience * gain + _finish_bonus(view, weights, cards)


@compiled(inline=True)
def _chance_held(view: View, outs: int, unseen: int, last_seat: float) -> float:
    """That an opponent holds any of `outs`. With three seats, the last one's cards count for `last_seat` each."""
    hidden = float(view.board.hand_size[opponent(view.seat, 0)])
    if SEATS > 2:
        hidden += view.board.hand_size[opponent(view.seat, 1)] * last_seat
    elsewhere = max(1 - hidden / max(count(unseen), 1), 0.0)
    none_held = laid_out((1.0, elsewhere, elsewhere * elsewhere, elsewhere * elsewhere * elsewhere))[count(outs)]
    return either(shown_by_opponent(view) & outs != 0, 1.0, 1 - none_held)


@compiled(inline=True)
def _rate_capture(view: View, weights: Weights, worth: Worth, card: int, unseen: int) -> float:
    month = month_of(card)
    lying, outs, paired = view.board.floor & month, unseen & month, view.hand & month != card
    if count(lying) == 3:
        return _rate_whole_month(view, weights, worth, card, OPPONENTS * pile_steals(view, card))
    one, other = lowest(lying), lying & lying - 1
    better = worth_of(worth, other) > worth_of(worth, one)
    partner = either(better, other, one)
    urge = weights.patience + weights.urgency * _chance_held(view, outs, unseen, 1.0)
    rating = weights.capture + urge * (worth_of(worth, card) + worth_of(worth, partner))
    last_two = either(paired, weights.pair, -weights.ppeok * count(outs) / max(count(unseen), 1))
    return rating + either(other == 0, last_two, 0.0) + _finish_bonus(view, weights, card | partner)


@compiled(inline=True)
def _rate_discard(view: View, weights: Weights, worth: Worth, card: int, unseen: int) -> float:
    outs, paired = unseen & month_of(card), view.hand & month_of(card) != card
    last_seat = 1.0
    if SEATS > 2:  # Either may take what waits, but the next seat has the first chance at a discard.
        last_seat = weights.feed_last
    total, best, rest = 0.0, 0.0, outs
    for _ in range(3):
        value, rest = worth_of(worth, lowest(rest)), rest & rest - 1
        total, best = total + value, max(best, value)
    offered = _chance_held(view, outs, unseen, last_seat) * weights.feed * (worth_of(worth, card) + total / count(outs))
    exposed = -offered + either(paired, weights.bait, -weights.wait * best)
    return either(outs != 0, exposed, weights.safe + 0.01 * worth_of(worth, card))


@compiled(inline=True)
def _better(move: int, best: float, other: int, rating: float) -> tuple[int, float]:
    """Of equal ratings, a flip comes first and then the lowest card."""
    beats = (rating > best) | (rating == best) & (cards_of(other) < cards_of(move))
    return either(beats, other, move), max(best, rating)


@compiled(inline=True)
def _lead(view: View, weights: Weights) -> int:
    board, rules = view.board, view.rules
    if view.hand & JOKERS:
        return move_of(Move.PLAY, lowest(view.hand & JOKERS))
    worth = local(Worth)
    assess(worth, view, weights)
    unseen = MONTH_CARDS & ~(view.hand | board.floor | of_all(board.captured))
    move, best = move_of(Move.FLIP, 0), either(board.flips[view.seat] != 0, weights.flip, -1e18)
    cards = matching = view.hand & months_with(board.floor, 1)
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        move, best = _better(move, best, move_of(Move.PLAY, card), _rate_capture(view, weights, worth, card, unseen))
    shakes = shakeable(view) if weights.shake >= 0 and rules.shake_multiplier > 1 else 0
    # A discard that can be taken rates at most `bait`, or 0. Mostly a capture has beaten that already.
    beaten = (best > max(weights.bait, 0.0)) & (weights.wait >= 0)
    cards = view.hand & ~matching & ~either(beaten, months_with(unseen, 1) & ~shakes, 0)
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        rating = _rate_discard(view, weights, worth, card, unseen) + either(card & shakes != 0, weights.shake, 0.0)
        move, best = _better(move, best, move_of(Move.SHAKE if card & shakes else Move.PLAY, card), rating)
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
