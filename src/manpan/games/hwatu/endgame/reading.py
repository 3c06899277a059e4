"""Reading the opponents' hands from their play.

Late in a round, few hands are possible. The round is replayed, and each hand is asked at each of the opponent's
questions what this player would have done with it. If some hands give exactly the opponent's moves, those are the
hands. Otherwise the opponent plays in some other way, and each hand is weighed by how likely the policy finds its
moves.
"""

from manpan.engine.core.control import Parameters
from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of, unpacked
from manpan.engine.learning.net import loss_by, weigh
from manpan.engine.learning.policy import SCORE_UNIT, TEMPERATURE, Scores, has_policy, score_moves
from manpan.engine.learning.records import Mind, Options, Sketch
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Ints, Record, Stream, array

from .. import learned, redeal, stepping
from ..cards import JOKERS, SINGLE_PI
from ..core.scoring import named_cards
from ..core.state import Event, Move, Question, State, View
from ..core.view_fields import hidden_cards, shown_by_opponent, still_shown
from ..engine import logged_move
from ..expert import options as inputs
from ..strategies.hidden import UNLIKELY, unlikely_cards, would_have_shown

_MOST_HANDS = 256
_SHARPNESS, _WHIM = 2.5, 0.03
"""How much more consistent than the policy an opponent is taken to be, and the chance that it moves at random."""
_NEGLIGIBLE = 1e-3
_ATTEMPTS = 20


class Hands(Record):
    """The hands that one opponent may hold, each with its relative chance."""

    length: int
    cards: Ints = array(_MOST_HANDS)
    weights: Floats = array(_MOST_HANDS, "f8")


@compiled
def _list_hands(view: View, other: int, hands: Hands) -> None:
    """List every hand that the rules leave possible, all with the same weight."""
    shown, free = still_shown(view, other), hidden_cards(view) & ~shown_by_opponent(view)
    hands.length, size, subset = 0, view.board.hand_size[other] - count(shown), free
    while True:
        if count(subset) == size and not would_have_shown(view, other, subset | shown) and hands.length < _MOST_HANDS:
            hands.cards[hands.length], hands.weights[hands.length] = subset | shown, 1.0
            hands.length += 1
        if not subset:
            return
        subset = subset - 1 & free


@compiled(inline=True)
def _exp(power: float) -> float:
    """Nearly e to a power that is not above 0. The library's `exp` may differ from one system to another."""
    result = max(1 + power / 16, 0.0)
    for _ in range(4):
        result *= result
    return result


@compiled(inline=True)
def _score_by_value(view: View, mind: Mind, moves: Moves, scores: Ints) -> None:
    """Score the moves as a perfect policy would."""
    options = local(Options)
    inputs.offer_options(view, moves, options)
    weigh(mind, options)
    for place in range(moves.length):
        scores[place] = -int(loss_by(options, moves.moves[place]) / TEMPERATURE * SCORE_UNIT)


@compiled
def _chance_of(view: View, mind: Mind, move: int) -> float:
    """The chance that a player of no known kind makes this move."""
    moves, sketch, scores = local(Moves), local(Sketch), local(Scores).scores
    if inputs.list_moves(view, moves, mind.inputs_version) or moves.length == 1:
        return 1.0
    if has_policy(mind) and not inputs.is_weighty(view):
        inputs.sketch_moves(view, moves, sketch)
        score_moves(mind, sketch, moves.length, scores)
    else:
        _score_by_value(view, mind, moves, scores)
    twins = view.hand & SINGLE_PI & ~named_cards(view)
    if kind_of(move) <= Move.SHAKE and cards_of(move) & twins & twins << 1:  # Only the first of two twins is listed.
        move -= cards_of(move) >> 1
    top, own, every = scores[0], 0.0, 0.0
    for place in range(moves.length):
        top = max(top, scores[place])
    for place in range(moves.length):
        chance = _exp((scores[place] - top) * (_SHARPNESS / SCORE_UNIT))
        own, every = own + chance * (moves.moves[place] == move), every + chance
    return (1 - _WHIM) * own / every + _WHIM / moves.length


@compiled(inline=True)
def _weigh_move(then: View, parameters: Parameters, move: int, since: int, exactly: bool, hands: Hands) -> None:
    """Weigh each hand by one move, and drop the hands that become negligible. `since` are the cards led since then."""
    held, top, length = then.hand, 0.0, hands.length
    for place in range(length):
        then.hand = hands.cards[place] | since
        if exactly:
            hands.weights[place] *= learned.choose(then, parameters, local(Stream)) == move
        else:
            hands.weights[place] *= _chance_of(then, recast(parameters, Mind), move)
        top = max(top, hands.weights[place])
    then.hand, hands.length = held, 0
    for place in range(length):
        hands.cards[hands.length], hands.weights[hands.length] = hands.cards[place], hands.weights[place]
        hands.length += hands.weights[place] > top * _NEGLIGIBLE


@compiled
def _replay(view: View, parameters: Parameters, other: int, exactly: bool, hands: Hands) -> bool:
    """Weigh the hands by all of one opponent's moves. Return False if the view's history cannot be replayed."""
    state, dice = local(State), local(Stream)
    then, dice.counter = state.visible, 0
    for _ in range(_ATTEMPTS):  # A random pack may hold a chongtong, and so end the round at once.
        _list_hands(view, other, hands)
        redeal.deal_a_pack(view, dice, state)
        while hands.length and not redeal.has_reached(then, view):
            rest = view.history[then.history_length : view.history_length]
            since, move = view.board.led[other] & ~then.board.led[other], logged_move(then, rest)
            # A joker draws a secret card, so what the opponent held before it is unknown.
            if move and then.seat == other and Question.LEAD <= then.question <= Question.GUKJIN and not since & JOKERS:
                _weigh_move(then, parameters, move, since, exactly, hands)
            if not stepping.follow(state, rest):
                break
        else:
            return True
    return False


@compiled(inline=True)
def _has_whole_history(view: View) -> bool:
    """Whether the history goes back to the deal. That of a typed position does not."""
    event = unpacked(view.history[0])[0]
    return view.history_length > 0 and (event == Event.MISSION or event == Event.FLOOR)


@compiled
def read_hands(view: View, parameters: Parameters, other: int, hands: Hands) -> None:
    """Fill `hands` for the opponent in seat `other`. `parameters` must be those of a player with no dials."""
    if _has_whole_history(view):
        for exactly in (True, False):
            if _replay(view, parameters, other, exactly, hands) and hands.length:
                return
    _list_hands(view, other, hands)
    for place in range(hands.length):
        for _ in range(count(hands.cards[place] & unlikely_cards(view, other) & ~still_shown(view, other))):
            hands.weights[place] *= UNLIKELY
