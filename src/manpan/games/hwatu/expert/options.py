"""The moves that a learned player weighs.

Each is offered with its afterstate: the position after its capture and before the flip.
"""

from manpan.engine.core.money import fee_on, in_won, most_payable
from manpan.engine.core.steps import move_of
from manpan.engine.learning.positions import offer_certain, offer_position, value_of
from manpan.engine.learning.records import Options, Position
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Record

from ..cards import JOKERS, MONTH_CARDS, SINGLE_PI
from ..core.months import month_of
from ..core.moves import bombable, shakeable, takeable
from ..core.scoring import named_cards
from ..core.seats import opponent, summed
from ..core.settlement import with_carry
from ..core.state import OPPONENTS, Move, Question, View
from ..overview import note_overview
from ..settings.rules import Gukjin, TwoCardBomb
from .inputs import note_months, score
from .outlook import Outlook, Phase, capture, look, multiplied, set_limits, settle_card, steal

BEGINNER = 0.25
_SHAKEN, _BOMBED, _FLIPPED = 5, 6, 7
"""The values of `Outlook.met` for a shake, a bomb and a spent flip. A plain play has 1 plus the cards that it met."""


class _Present(Record):
    """The position before any move, and its encoding. Each option starts from a copy."""

    outlook: Outlook
    position: Position


@compiled
def _offer(view: View, now: _Present, then: Outlook, move: int, options: Options) -> None:
    """Offer `move`, which leads to `then`. Only the months that the move changed are encoded again."""
    position = local(Position)
    copy(position, now.position)
    steal(view, then)
    note_months(view, then, ((now.outlook.hand ^ then.hand) | (now.outlook.floor ^ then.floor)) & MONTH_CARDS, position)
    note_overview(view, then, position)
    offer_position(options, move, position)


@compiled(inline=True)
def _choices(view: View, card: int) -> int:
    """The two floor cards between which `card` would have to choose. If there is no choice, any one card."""
    lying = view.board.floor & month_of(card)
    return lying if count(lying) == 2 and lying & ~SINGLE_PI else lowest(lying) or card


@compiled(inline=True)
def _offer_leads(view: View, now: _Present, options: Options) -> None:
    rules, then = view.rules, local(Outlook)
    cards, shakes = view.hand & MONTH_CARDS, shakeable(view) * (rules.shake_multiplier > 1)
    while cards:
        card = lowest(cards)
        choices = _choices(view, card)
        while choices:
            copy(then, now.outlook)
            then.led, then.met = card, 1 + count(then.floor & month_of(card))
            settle_card(view, then, card, lowest(choices))
            _offer(view, now, then, move_of(Move.PLAY, card), options)
            choices &= choices - 1
        if card & shakes:
            then.met, then.multiplier = _SHAKEN, multiplied(then.multiplier, rules.shake_multiplier)
            _offer(view, now, then, move_of(Move.SHAKE, card), options)
        twins = SINGLE_PI & month_of(card) & ~named_cards(view)
        cards &= ~(twins if card & twins else card)
    cards = bombable(view)
    while cards:
        copy(then, now.outlook)
        held = count(view.hand & month_of(cards))
        capture(view, then, month_of(cards))
        then.met, then.flips, then.claims = _BOMBED, then.flips + held - 1, then.claims + 1
        if held == 3 or rules.two_card_bomb == TwoCardBomb.DOUBLED:
            then.multiplier = multiplied(then.multiplier, rules.bomb_multiplier)
        _offer(view, now, then, move_of(Move.BOMB, lowest(cards)), options)
        cards &= cards - 1
    if now.outlook.flips:
        copy(then, now.outlook)
        then.met, then.flips = _FLIPPED, then.flips - 1
        _offer(view, now, then, move_of(Move.FLIP, 0), options)
    # Playing a joker is weighed like any move. It can pay to keep one until there is pi to steal, or to be sure of a
    # point after a go.
    if view.hand & JOKERS:
        copy(then, now.outlook)
        capture(view, then, lowest(view.hand & JOKERS))
        then.phase = Phase.DRAW
        _offer(view, now, then, move_of(Move.PLAY, lowest(view.hand & JOKERS)), options)


@compiled(inline=True)
def _offer_takes(view: View, now: _Present, options: Options) -> None:
    board, then, cards = view.board, local(Outlook), takeable(view)
    later = board.flipped if board.played else 0
    while cards:
        choices = _choices(view, later) if later else 1
        while choices:
            copy(then, now.outlook)
            then.phase = Phase.END_OF_TURN
            settle_card(view, then, board.played or board.flipped, lowest(cards))
            if later:
                settle_card(view, then, later, lowest(choices))
            _offer(view, now, then, move_of(Move.TAKE, lowest(cards)), options)
            choices &= choices - 1
        cards &= cards - 1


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
    note_overview(empty, outlook, position)


@compiled(inline=True)
def before_deal(view: View, position: Position) -> None:
    _note_deal(view, view.dealer, view.carry, position)


@compiled
def after_turn(view: View, seat: int, hand: int, position: Position) -> bool:
    outlook = local(Outlook)
    look(view, seat, hand, outlook)
    outlook.phase, outlook.claims = Phase.END_OF_TURN, 0
    note_months(view, outlook, MONTH_CARDS, position)
    note_overview(view, outlook, position)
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


@compiled
def offer_options(view: View, options: Options) -> int:
    options.length, options.turn = 0, view.board.turns[view.seat]
    if view.question == Question.PUSH:
        _offer_push(view, options)
        return 0
    now, then = local(_Present), local(Outlook)
    look(view, view.seat, view.hand, now.outlook)
    note_months(view, now.outlook, MONTH_CARDS, now.position)
    copy(then, now.outlook)
    if view.question == Question.LEAD:
        _offer_leads(view, now, options)
    elif view.question == Question.TAKE:
        _offer_takes(view, now, options)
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
    return 0
