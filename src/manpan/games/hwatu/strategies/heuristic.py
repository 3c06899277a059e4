"""The `heuristic` player. It rates each lead by what the lead gains now, against what waiting would risk."""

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
from .bonuses import bonus_gain
from .forecast import leads_bear_on_bonuses, pays_to_shake
from .parameters import Priorities
from .stakes import should_go, should_push, wants_gukjin_as_animal
from .worth import SINGLE, Worth, assess, worth_of, worth_of_all


@compiled(inline=True)
def _finish_bonus(view: View, priorities: Priorities, cards: int) -> float:
    score = score_of(view, view.board.captured[view.seat] | cards)
    return either((score >= view.rules.target_score) & (score > view.board.go_score[view.seat]), priorities.finish, 0.0)


@compiled(inline=True)
def _rate_whole_month(view: View, priorities: Priorities, worth: Worth, card: int, steals: int) -> float:
    """Rate capturing a pile, or a bomb. Nobody else can capture these cards, so the move can wait."""
    cards = month_of(card) | view.board.buried[month_number(card)]
    gain = worth_of_all(worth, cards) + steals * worth.kinds[SINGLE]
    return priorities.capture + priorities.patience * gain + _finish_bonus(view, priorities, cards)


@compiled(inline=True)
def _chance_held(view: View, outs: int, unseen: int, last_seat: float) -> float:
    """The chance that an opponent holds any of `outs`.

    With three seats, each card in the last seat's hand has the weight `last_seat`.
    """
    hidden = float(view.board.hand_size[opponent(view.seat, 0)])
    if SEATS > 2:
        hidden += view.board.hand_size[opponent(view.seat, 1)] * last_seat
    elsewhere = max(1 - hidden / max(count(unseen), 1), 0.0)
    none_held = laid_out((1.0, elsewhere, elsewhere * elsewhere, elsewhere * elsewhere * elsewhere))[count(outs)]
    return either(shown_by_opponent(view) & outs != 0, 1.0, 1 - none_held)


@compiled(inline=True)
def _rate_capture(view: View, priorities: Priorities, worth: Worth, card: int, unseen: int) -> float:
    month = month_of(card)
    lying, outs, paired = view.board.floor & month, unseen & month, view.hand & month != card
    if count(lying) == 3:
        return _rate_whole_month(view, priorities, worth, card, OPPONENTS * pile_steals(view, card))
    one, other = lowest(lying), lying & lying - 1
    better = worth_of(worth, other) > worth_of(worth, one)
    partner = either(better, other, one)
    urge = priorities.patience + priorities.urgency * _chance_held(view, outs, unseen, 1.0)
    rating = priorities.capture + urge * (worth_of(worth, card) + worth_of(worth, partner))
    last_two = either(paired, priorities.pair, -priorities.ppeok * count(outs) / max(count(unseen), 1))
    return rating + either(other == 0, last_two, 0.0) + _finish_bonus(view, priorities, card | partner)


@compiled(inline=True)
def _rate_discard(view: View, priorities: Priorities, worth: Worth, card: int, unseen: int) -> float:
    outs, paired = unseen & month_of(card), view.hand & month_of(card) != card
    last_seat = 1.0
    if SEATS > 2:  # Either opponent may take a waiting card, but the next seat gets the first chance at a discard.
        last_seat = priorities.feed_last
    total, best, rest = 0.0, 0.0, outs
    for _ in range(3):
        value, rest = worth_of(worth, lowest(rest)), rest & rest - 1
        total, best = total + value, max(best, value)
    offered = (
        _chance_held(view, outs, unseen, last_seat) * priorities.feed * (worth_of(worth, card) + total / count(outs))
    )
    exposed = -offered + either(paired, priorities.bait, -priorities.wait * best)
    return either(outs != 0, exposed, priorities.safe + 0.01 * worth_of(worth, card))


@compiled(inline=True)
def _with_bonuses(view: View, move: int, rating: float) -> float:
    return rating + bonus_gain(view, view.seat, move, 0) if leads_bear_on_bonuses(view) else rating


@compiled(inline=True)
def _better(move: int, best: float, other: int, rating: float) -> tuple[int, float]:
    """The better of two moves, and its rating. Among equal ratings, a flip comes first and then the lowest card."""
    beats = (rating > best) | (rating == best) & (cards_of(other) < cards_of(move))
    return either(beats, other, move), max(best, rating)


@compiled(inline=True)
def _lead(view: View, priorities: Priorities) -> int:
    board, rules = view.board, view.rules
    if view.hand & JOKERS:
        return move_of(Move.PLAY, lowest(view.hand & JOKERS))
    worth = local(Worth)
    assess(worth, view, priorities)
    unseen = MONTH_CARDS & ~(view.hand | board.floor | of_all(board.captured))
    move, best = move_of(Move.FLIP, 0), either(board.flips[view.seat] != 0, priorities.flip, -1e18)
    cards = matching = view.hand & months_with(board.floor, 1)
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        lead, rating = move_of(Move.PLAY, card), _rate_capture(view, priorities, worth, card, unseen)
        move, best = _better(move, best, lead, _with_bonuses(view, lead, rating))
    shakes = shakeable(view) if priorities.shake >= 0 and pays_to_shake(view) else 0
    # A discard that an opponent could take rates at most the higher of `bait` and 0. Usually a capture has beaten that
    # already, and such discards need not be rated.
    beaten = (best > max(priorities.bait, 0.0)) & (priorities.wait >= 0) & (not leads_bear_on_bonuses(view))
    cards = view.hand & ~matching & ~either(beaten, months_with(unseen, 1) & ~shakes, 0)
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        rating = _rate_discard(view, priorities, worth, card, unseen)
        if card & shakes:
            shake = move_of(Move.SHAKE, card)
            move, best = _better(move, best, shake, _with_bonuses(view, shake, rating + priorities.shake))
        move, best = _better(
            move, best, move_of(Move.PLAY, card), _with_bonuses(view, move_of(Move.PLAY, card), rating)
        )
    cards = bombable(view)
    while cards:
        card = lowest(cards)
        rating = (
            _rate_whole_month(view, priorities, worth, card, OPPONENTS)
            + priorities.bomb * min(rules.bomb_multiplier, 2) / 2
        )
        rating = _with_bonuses(view, move_of(Move.BOMB, card), rating)
        if rating > best:
            move, best = move_of(Move.BOMB, card), rating
        cards ^= card
    return move


@compiled(inline=True)
def _take(view: View, priorities: Priorities) -> int:
    worth = local(Worth)
    assess(worth, view, priorities)
    own = view.board.played or view.board.flipped
    one = lowest(takeable(view))
    other = takeable(view) ^ one
    lead = worth_of(worth, other) - worth_of(worth, one)
    lead += _finish_bonus(view, priorities, own | other) - _finish_bonus(view, priorities, own | one)
    return move_of(Move.TAKE, other if lead > 0 else one)


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    priorities = recast(parameters, Priorities)
    if view.question == Question.LEAD:
        return _lead(view, priorities)
    if view.question == Question.TAKE:
        return _take(view, priorities)
    if view.question == Question.GO:
        return move_of(Move.GO if should_go(view, priorities) else Move.STOP, 0)
    if view.question == Question.PUSH:
        return move_of(Move.PUSH if should_push(view, priorities) else Move.SETTLE, 0)
    if view.question == Question.GUKJIN:
        return move_of(Move.ANIMAL if wants_gukjin_as_animal(view) else Move.PI, 0)
    hoped = priorities.chongtong_edge * view.rules.chongtong_continue_multiplier
    return move_of(Move.CONTINUE if hoped > view.rules.chongtong_points else Move.STOP, 0)
