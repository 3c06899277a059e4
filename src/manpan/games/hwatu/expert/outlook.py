"""`Outlook`: how the cards lie for one seat, either now or after a move that it is considering."""

from enum import IntEnum

from manpan.engine.core.steps import unpacked
from manpan.engine.learning.positions import affordable
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.kernel.bits import count, lowest, unsigned
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array

from ..cards import JOKERS
from ..core.deal import cards_in_pack
from ..core.months import month_number, month_of, months_with
from ..core.scoring import pi_value
from ..core.seats import of_all, of_opponents, opponent
from ..core.settlement import power, shares_at_risk
from ..core.state import OPPONENTS, Event, View
from ..core.turn import first_to_steal, pile_steals
from ..core.view_fields import buried_jokers

_ARRIVALS = 1 << Event.FLIP | 1 << Event.PLAY | 1 << Event.SHAKE
_LEADS = 1 << Event.PLAY | 1 << Event.SHAKE | 1 << Event.BOMB | 1 << Event.SPEND_FLIP


class Phase(IntEnum):
    """What happens next in the position that an outlook describes."""

    FLIP = 0
    END_OF_TURN = 1
    THEIR_TURN = 2
    DRAW = 3
    FIRST_LEAD = 4
    DEAL = 5


class Outlook(Record):
    """A small summary of what one seat knows, from which the net's inputs are made.

    `look` fills it with the present position. To weigh a move, the player applies that move's capture to a copy, which
    gives the move's afterstate without running the engine or seeing the flip.
    """

    seat: int
    phase: int
    hand: int
    floor: int
    mine: int
    theirs: Ints = array(OPPONENTS)
    """Each opponent's captures, starting with the next seat. `their_multipliers` is in the same order."""
    unseen: int
    buried: int
    claims: int
    gukjin: int
    flips: int
    goes: int
    go_score: int
    multiplier: int
    """The multiplier that the seat's win is already sure of, from the carry and from its shakes, bombs and the like."""
    their_multipliers: Ints = array(OPPONENTS)
    most_won: int
    most_lost: int
    """The most points that the seat can win, and can lose, under the caps and the points limit."""
    move: int
    """The move that leads to this position, or 0."""
    steals: int
    """The pi cards that the move steals."""
    led: int
    """The card that was led, whose month the flip may meet."""
    met: int
    """1 plus the number of cards of that month that lay on the floor. `options.py` has codes for other leads."""
    # What the opponents' play suggests about their hands. The next three sets hold whole months.
    shown: int
    passed: int
    """The months that every opponent has left on the floor while playing a card that matched nothing."""
    played: int
    """The months that the one opponent has played from its hand. With two, the months that the next seat passed."""
    ignored: int
    """The floor cards that lay there through the opponents' last lead. `ignored_twice` lay through their last two."""
    ignored_twice: int


@compiled(inline=True)
def multiplied(multiplier: int, factor: int) -> int:
    """The product, capped far beyond any stake that matters, so that later products cannot overflow."""
    return min(multiplier * factor, 1 << 24)


@compiled(inline=True)
def _multiplier(view: View, seat: int) -> int:
    rules, board = view.rules, view.board
    shakes = multiplied(board.carry, power(rules.shake_multiplier, board.shakes[seat]))
    history = rules.counter_go_multiplier if board.counter_goes[seat] else 1
    history *= rules.chongtong_continue_multiplier if view.continued and seat == view.seat else 1
    return multiplied(shakes * history, power(rules.bomb_multiplier, board.counted_bombs[seat]))


@compiled(inline=True)
def _read_leads(view: View, outlook: Outlook) -> None:
    """Set `ignored` and `ignored_twice` by reading the history backwards to the opponents' last two leads."""
    place, arrived, leads, ignored = view.history_length, 0, 0, 0
    while place > 0 and leads < 2:  # The body has no branch, since the processor could not predict one.
        place -= 1
        event, seat, card, _ = unpacked(view.history[unsigned(place)])
        arrived |= card * (_ARRIVALS >> event & 1)
        is_lead = _LEADS >> event & (seat != outlook.seat) & (card & JOKERS == 0)
        ignored |= ~arrived * (is_lead & (leads == 0))
        leads += is_lead
    outlook.ignored, outlook.ignored_twice = outlook.floor & ignored, outlook.floor & ~arrived * (leads == 2)


@compiled(inline=True)
def set_limits(view: View, outlook: Outlook) -> None:
    limit = view.rules.points_limit or MOST_POINTS
    outlook.most_won = outlook.most_lost = 0
    for place in range(OPPONENTS):
        other = opponent(outlook.seat, place)
        outlook.most_won += min(affordable(view, other, outlook.seat), limit)
        lost = min(affordable(view, outlook.seat, other), limit * shares_at_risk(view.rules))
        outlook.most_lost = max(outlook.most_lost, lost)


@compiled(inline=True)
def glance(view: View, seat: int, hand: int, outlook: Outlook) -> None:
    """Fill in the part of `outlook` that is about the cards: where they lie, and the hints about the other hands."""
    board, after, before = view.board, opponent(seat, 0), opponent(seat, OPPONENTS - 1)
    outlook.seat, outlook.hand, outlook.floor = seat, hand, board.floor
    outlook.mine, outlook.buried = board.captured[seat], buried_jokers(view)
    for place in range(OPPONENTS):
        outlook.theirs[place] = board.captured[opponent(seat, place)]
    seen = hand | board.floor | of_all(board.captured) | outlook.buried | board.played | board.flipped
    outlook.unseen = cards_in_pack(view) & ~seen
    outlook.shown = months_with(of_opponents(board.shown, seat) & ~of_opponents(board.led, seat), 1)
    outlook.passed = months_with(board.passed[after], 1) & months_with(board.passed[before], 1)
    outlook.played = months_with(board.led[after] if OPPONENTS == 1 else board.passed[after], 1)
    _read_leads(view, outlook)


@compiled
def look(view: View, seat: int, hand: int, outlook: Outlook) -> None:
    """Fill `outlook` with the present position, as known to `seat`, which holds `hand`."""
    board = view.board
    glance(view, seat, hand, outlook)
    outlook.phase, outlook.multiplier = Phase.FLIP, _multiplier(view, seat)
    for place in range(OPPONENTS):
        outlook.their_multipliers[place] = _multiplier(view, opponent(seat, place))
    outlook.claims, outlook.gukjin, outlook.flips = board.claims, board.gukjin, board.flips[seat]
    outlook.goes, outlook.go_score = board.goes[seat], board.go_score[seat]
    outlook.move = outlook.steals = outlook.led = outlook.met = 0
    set_limits(view, outlook)


@compiled(inline=True)
def capture(view: View, outlook: Outlook, cards: int) -> None:
    outlook.mine |= cards
    outlook.floor &= ~cards
    outlook.hand &= ~cards
    outlook.buried &= ~cards
    outlook.claims += view.rules.joker_steals * count(cards & JOKERS)


@compiled(inline=True)
def settle_card(view: View, outlook: Outlook, card: int, choice: int) -> None:
    """Match `card` against the floor as if no flip interfered. `choice` is the card to take, if there is a choice."""
    lying = outlook.floor & month_of(card)
    outlook.hand &= ~card
    if count(lying) == 3:
        capture(view, outlook, card | lying | view.board.buried[month_number(card)])
        outlook.claims += pile_steals(view, card)
    elif lying:
        capture(view, outlook, card | (choice or lowest(lying)))
    else:
        outlook.floor |= card


@compiled(inline=True)
def steal(view: View, outlook: Outlook) -> None:
    for place in range(OPPONENTS):
        owed = outlook.claims
        while owed > 0:
            card = first_to_steal(outlook.theirs[place], outlook.gukjin)
            outlook.theirs[place] ^= card
            outlook.mine |= card
            outlook.steals += card != 0
            owed -= max(pi_value(card, True), 1) if view.rules.steal_by_value else 1
    outlook.claims = 0
