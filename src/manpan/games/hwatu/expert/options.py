"""The moves that a learned player weighs.

Each is offered with its afterstate: the position after its capture and before the flip.
"""

from manpan.engine.core.bonuses import LOSER, WINNER, at_play
from manpan.engine.core.money import fee_on, in_won, most_payable
from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of, move_of, offer, offer_each
from manpan.engine.learning.positions import offer_certain, offer_position, value_of
from manpan.engine.learning.records import Options, Position
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Record
from manpan.kernel.vectors import load, store

from ..cards import JOKERS, MONTH_CARDS, SINGLE_PI
from ..core.months import month_of
from ..core.moves import bombable, legal, shakeable
from ..core.scoring import named_cards
from ..core.seats import opponent, summed
from ..core.settlement import with_carry
from ..core.state import OPPONENTS, Move, Question, View
from ..overview import note_overview
from ..settings.rules import Gukjin, TwoCardBomb
from ..strategies.bonuses import bonus_factor
from ..strategies.forecast import leads_bear_on_bonuses, pays_to_shake
from .extras import note_extras
from .inputs import note_months, score
from .outlook import Outlook, Phase, capture, look, multiplied, set_limits, settle_card, steal
from .sketch import sketch_moves as sketch_moves
from .traits import is_gamble as is_gamble
from .traits import looks_natural as looks_natural
from .traits import sketch_traits as sketch_traits

BEGINNER, MOST_REGRET = 0.25, 0.0033 if OPPONENTS == 1 else 0.0023
EVER_PRESENT: tuple[str, ...] = ("target_score", "joker_steals", "joker_buried", "double_jokers", "bombs")
_SHAKEN, _BOMBED, _FLIPPED = 5, 6, 7
"""The values of `Outlook.met` for a shake, a bomb and a spent flip. A plain play has 1 plus the cards that it met."""


class _Present(Record):
    """The position before any move, and its encoding. Each option starts from a copy."""

    outlook: Outlook
    position: Position


@compiled(inline=True)
def _note_all_but_months(view: View, outlook: Outlook, position: Position) -> None:
    note_overview(view, outlook, position)
    note_extras(view, outlook, position)


@compiled
def _offer(view: View, now: _Present, then: Outlook, move: int, options: Options) -> None:
    """Offer `move`, which leads to `then`. Only the months that the move changed are encoded again."""
    position = local(Position)
    store(position.rows, 0, load(now.position.rows, 0))
    then.move = move
    steal(view, then)
    note_months(view, then, ((now.outlook.hand ^ then.hand) | (now.outlook.floor ^ then.floor)) & MONTH_CARDS, position)
    _note_all_but_months(view, then, position)
    offer_position(options, move, position)


@compiled(inline=True)
def _choices(view: View, card: int) -> int:
    """The two floor cards between which `card` would have to choose. If there is no choice, any one card."""
    lying = view.board.floor & month_of(card)
    return lying if count(lying) == 2 and lying & ~SINGLE_PI else lowest(lying) or card


@compiled(inline=True)
def _offer_lead(view: View, now: _Present, move: int, options: Options) -> None:
    rules, then, kind, card = view.rules, local(Outlook), kind_of(move), cards_of(move)
    choices = _choices(view, card) if card & MONTH_CARDS and kind != Move.BOMB else 1
    while choices:
        copy(then, now.outlook)
        if kind == Move.FLIP:
            then.met, then.flips = _FLIPPED, then.flips - 1
        elif kind == Move.BOMB:
            held = count(view.hand & month_of(card))
            capture(view, then, month_of(card))
            then.met, then.flips, then.claims = _BOMBED, then.flips + held - 1, then.claims + 1
            if held == 3 or rules.two_card_bomb == TwoCardBomb.DOUBLED:
                then.multiplier = multiplied(then.multiplier, rules.bomb_multiplier)
        elif card & JOKERS:
            capture(view, then, card)
            then.phase = Phase.DRAW
        else:
            then.led, then.met = card, 1 + count(then.floor & month_of(card))
            settle_card(view, then, card, lowest(choices))
            if kind == Move.SHAKE:
                then.met, then.multiplier = _SHAKEN, multiplied(then.multiplier, rules.shake_multiplier)
        _offer(view, now, then, move, options)
        choices &= choices - 1


@compiled(inline=True)
def _offer_take(view: View, now: _Present, move: int, options: Options) -> None:
    board, then = view.board, local(Outlook)
    later = board.flipped if board.played else 0
    choices = _choices(view, later) if later else 1
    while choices:
        copy(then, now.outlook)
        then.phase = Phase.END_OF_TURN
        settle_card(view, then, board.played or board.flipped, cards_of(move))
        if later:
            settle_card(view, then, later, lowest(choices))
        _offer(view, now, then, move, options)
        choices &= choices - 1


@compiled(inline=True)
def _paid(view: View, fixed: int) -> int:
    """The value of winning now, after the caps and the fee.

    `fixed` is the points of a fixed win, or 0 for the win that the bill describes.
    """
    paid = 0
    for place in range(OPPONENTS):
        points = with_carry(view, fixed) if fixed else view.board.bill.payments[place]
        paid += min(in_won(view, points + view.pot), most_payable(view, opponent(view.seat, place), view.seat))
    return value_of(view, paid - fee_on(view, paid))


@compiled(inline=True)
def _is_paid_in_full(view: View) -> bool:
    """Whether a stop is on offer, and would take from every opponent the most that the caps allow."""
    full = view.question == Question.GO or view.question == Question.CHONGTONG
    for place in range(OPPONENTS if full else 0):
        fixed = with_carry(view, view.rules.chongtong_points)
        points = view.board.bill.payments[place] if view.question == Question.GO else fixed
        full &= in_won(view, points + view.pot) >= most_payable(view, opponent(view.seat, place), view.seat)
    return full


@compiled
def _note_deal(view: View, dealer: int, carry: int, position: Position) -> None:
    outlook, empty = local(Outlook), local(View)
    clear(outlook)
    clear(empty)
    copy(empty.rules, view.rules)
    outlook.seat = empty.dealer = dealer
    outlook.phase, outlook.gukjin = Phase.DEAL, view.rules.gukjin
    outlook.multiplier = carry
    for place in range(OPPONENTS):
        outlook.their_multipliers[place] = carry
    set_limits(view, outlook)
    clear(position)
    _note_all_but_months(empty, outlook, position)


@compiled(inline=True)
def before_deal(view: View, position: Position) -> None:
    _note_deal(view, view.dealer, view.carry, position)


@compiled
def after_turn(view: View, seat: int, hand: int, position: Position) -> bool:
    outlook = local(Outlook)
    look(view, seat, hand, outlook)
    outlook.phase, outlook.claims = Phase.END_OF_TURN, 0
    note_months(view, outlook, MONTH_CARDS, position)
    _note_all_but_months(view, outlook, position)
    return view.question == Question.LEAD and view.board.turns[seat] > 0


@compiled
def _offer_push(view: View, options: Options) -> None:
    """Offer to settle and to push.

    The winner deals next either way, so a push gives up this win in return for a higher carry on the dealer's
    advantage.
    """
    position = local(Position)
    _note_deal(view, view.seat, 1, position)
    offer_position(options, move_of(Move.SETTLE, 0), position)
    options.wins[0] = _paid(view, 0)
    _note_deal(view, view.seat, min(2 * view.carry, view.rules.carry_limit), position)
    offer_position(options, move_of(Move.PUSH, 0), position)


@compiled(inline=True)
def list_moves(view: View, moves: Moves, inputs_version: int) -> int:
    moves.length = 0
    if view.question == Question.LEAD:
        twins = view.hand & SINGLE_PI & ~named_cards(view)
        cards = view.hand & MONTH_CARDS & ~(twins & twins << 1)
        shakes = shakeable(view) * pays_to_shake(view)
        while cards:
            offer(moves, move_of(Move.PLAY, lowest(cards)))
            if lowest(cards) & shakes:
                offer(moves, move_of(Move.SHAKE, lowest(cards)))
            cards &= cards - 1
        offer_each(moves, move_of(Move.BOMB, 0), bombable(view))
        if view.board.flips[view.seat]:
            offer(moves, move_of(Move.FLIP, 0))
        # Playing a joker is weighed like any move. It can pay to keep one until there is pi to steal, or to be sure of
        # a point after a go.
        offer_each(moves, move_of(Move.PLAY, 0), lowest(view.hand & JOKERS))
    elif inputs_version > 1 and _is_paid_in_full(view):
        return move_of(Move.STOP, 0)
    else:
        legal(view, moves)
    return 0


@compiled(inline=True)
def is_weighty(view: View) -> bool:
    if view.question > Question.TAKE or not leads_bear_on_bonuses(view):
        return view.question > Question.TAKE
    return at_play(bonus_factor(view, view.seat, WINNER, 0, 0), bonus_factor(view, view.seat, LOSER, 0, 0))


@compiled
def offer_options(view: View, moves: Moves, options: Options) -> None:
    """A question that is answered in words always gets both of its options."""
    options.length, options.turn = 0, view.board.turns[view.seat]
    if view.question == Question.PUSH:
        _offer_push(view, options)
        return
    now, then = local(_Present), local(Outlook)
    look(view, view.seat, view.hand, now.outlook)
    note_months(view, now.outlook, MONTH_CARDS, now.position)
    copy(then, now.outlook)
    if view.question == Question.LEAD:
        for place in range(moves.length):
            _offer_lead(view, now, moves.moves[place], options)
    elif view.question == Question.TAKE:
        for place in range(moves.length):
            _offer_take(view, now, moves.moves[place], options)
    elif view.question == Question.GO:
        offer_certain(options, move_of(Move.STOP, 0), _paid(view, 0))
        then.phase, then.claims = Phase.THEIR_TURN, 0
        then.goes, then.go_score = then.goes + 1, score(view, then, then.mine)
        if summed(view.board.goes) > now.outlook.goes and not view.board.counter_goes[view.seat]:
            then.multiplier = multiplied(then.multiplier, view.rules.counter_go_multiplier)
        _offer(view, now, then, move_of(Move.GO, 0), options)
    elif view.question == Question.GUKJIN:
        then.phase, then.gukjin = Phase.END_OF_TURN, Gukjin.PI
        _offer(view, now, then, move_of(Move.PI, 0), options)
        then.gukjin = Gukjin.ANIMAL
        _offer(view, now, then, move_of(Move.ANIMAL, 0), options)
    else:
        offer_certain(options, move_of(Move.STOP, 0), _paid(view, view.rules.chongtong_points))
        then.phase = Phase.DRAW if options.turn else Phase.FIRST_LEAD
        then.multiplier = multiplied(then.multiplier, 1 if view.continued else view.rules.chongtong_continue_multiplier)
        _offer(view, now, then, move_of(Move.CONTINUE, 0), options)
