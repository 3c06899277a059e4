"""A hand and the table as the net's inputs.

The shipped weights depend on every number here, so add new inputs at the end.
"""

from enum import IntEnum

from manpan.engine.core.bonuses import LOSER, WINNER
from manpan.engine.core.state import MOST_SEATS
from manpan.engine.core.steps import seat_after
from manpan.engine.learning.positions import Fact, affordable, cell, digits, level, note, note_extra
from manpan.engine.learning.records import INPUT_ROWS, Position
from manpan.games.hoola.cards import RANKS, SEVENS
from manpan.games.hoola.core.melds import (
    beyond,
    claiming_pairs,
    completers,
    paired,
    rank_sum,
    ranks_up_to,
    same_rank,
    total,
)
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import HAND_SIZE, View
from manpan.games.hoola.core.turn import may_stop
from manpan.games.hoola.core.view_fields import hidden_cards
from manpan.games.hoola.settings.rules import StopBak
from manpan.games.hoola.strategies.forecast import USUAL_BASES, bonus_factor
from manpan.games.hoola.strategies.hidden import likely_cards
from manpan.games.hoola.strategies.layout import best_layout
from manpan.kernel.bits import count, first, lowest
from manpan.kernel.intrinsics import clear
from manpan.kernel.jit import compiled
from manpan.kernel.record import Record

_PLACES = HAND_SIZE + 1
_TABLE_SLOT, _HAND_SLOT = 2 * _PLACES, 2 * _PLACES + 16
_SHAPE_ROWS = INPUT_ROWS + RANKS * 6
_TABLE_ROWS = _SHAPE_ROWS + 6 * 4 * 4 * 3 * 3
_HAND_ROWS = _TABLE_ROWS + 1536
_SURE = 1 << 12
_SMALL_TOTAL = 12
"""The highest total of a stop that the usual inputs describe well."""


class Phase(IntEnum):
    """What the seat has just done, or will do."""

    DISCARD = 0
    PASS = 1
    DRAW = 2
    STOP = 3
    DEAL = 4


class TableFacts(Record):
    """The facts about the table, which are the same whichever card is discarded."""

    unseen: int
    ends: int
    """The cards that can be laid off now. `near` can be after one more card is laid, and `far` after two."""
    near: int
    far: int
    fewest: int
    registered: int
    unregistered_others: int
    claimants: int
    """How many pairs of cards there are in the hands of the seats that may claim this seat's discard."""
    disliked: int
    """The cards of the rank that the next seat last discarded, and that card's neighbours in its suit."""
    win_scale: int
    loss_scale: int
    """The scales of a position before any bonus. The caps allow at most `most_won` and `most_lost`."""
    most_won: int
    most_lost: int
    position: Position


@compiled
def layout_of(view: View) -> tuple[int, int]:
    return best_layout(view, 0)


@compiled(inline=True)
def _note_others(view: View, table: TableFacts) -> None:
    board, seat, position = view.board, seat_after(view, view.seat), table.position
    table.unregistered_others = table.claimants = 0
    for other in range(MOST_SEATS - 1):
        present = other < view.seats - 1
        size, registered = board.hand_size[seat] * present, present & (board.registered_turn[seat] != 0)
        note(position, cell((size, 8), (registered, 2), (board.turns[seat] * present >> 1, 4)))
        note(position, cell((size, 5), (rank_sum(board.last_discard[seat]) * present, 14)))
        table.unregistered_others += present & (not registered)
        table.claimants += size * (size - 1) // 2 * (view.rules.battle | (other == 0))
        seat = seat_after(view, seat)


@compiled
def note_table(view: View, table: TableFacts) -> None:
    """Fill in `table`, and the slots of its position that do not depend on the discard."""
    rules, board, position = view.rules, view.board, table.position
    clear(position)
    table.unseen = unseen = hidden_cards(view)
    table.ends, table.fewest = board.run_ends | board.set_ends, fewest_cards(view)
    table.near = beyond(rules, (board.run_ends | SEVENS) & unseen)
    table.far = beyond(rules, table.near & unseen)
    table.registered = board.registered_turn[view.seat] != 0
    thrown = board.last_discard[seat_after(view, view.seat)]
    table.disliked = same_rank(thrown) | beyond(rules, thrown)
    usual, win_limit, most_won, most_lost = USUAL_BASES[rules.scoring], 0, 0, 0
    for seat in range(view.seats):
        most_won += affordable(view, seat, view.seat) * (seat != view.seat)
        most_lost = max(most_lost, affordable(view, view.seat, seat) * (seat != view.seat))
        win_limit += min(affordable(view, seat, view.seat), 4 * usual) * (seat != view.seat)
    loss_limit = min(most_lost, 4 * usual)
    table.win_scale, table.loss_scale = (win_limit + 3) // 4, (loss_limit + 3) // 4
    table.most_won, table.most_lost = most_won, most_lost
    position.slot, position.first_row = _TABLE_SLOT, _TABLE_ROWS
    _note_others(view, table)
    fewest, registered, unregistered = (table.fewest, 8), (table.registered, 2), (table.unregistered_others, 5)
    note(position, cell((board.stock_size >> 1, 20), registered))
    note(position, cell((board.stock_size // view.seats, 4), (rules.stock_end, 2), fewest))
    note(position, cell(unregistered, level(rules.unregistered_multiplier), (view.seats - 2, 4), (rules.scoring, 3)))
    note(position, cell(registered, level(rules.hoola_multiplier), level(rules.unregistered_multiplier), fewest))
    note(position, cell((count((table.ends | SEVENS) & unseen), 16), fewest))
    note(position, cell((count(SEVENS & unseen), 5), unregistered, level(rules.seven_multiplier)))
    note(position, (win_limit * 3 // (usual * (view.seats - 1)), 13))
    note(position, (loss_limit * 3 // usual, 13))


@compiled(inline=True)
def _note_cards(view: View, table: TableFacts, cards: int, hand: int, loose: int, position: Position) -> None:
    """Fill two slots for each of `cards`.

    A card keeps its slots even if it has left the hand, so that options differ in few slots and are quick to weigh.
    """
    rules, unseen, size = view.rules, table.unseen, count(loose)
    beside, twins = beyond(rules, loose), paired(loose)
    ends = table.ends | beyond(rules, hand & ~loose)
    for place in range(_PLACES):
        card = lowest(cards)
        cards ^= card
        by_rank = by_shape = 0
        if card & hand:
            by_rank = INPUT_ROWS + cell((first(card) % RANKS, RANKS), (min(size, 5) if card & loose else 0, 6))[0]
        if card & loose:
            gaps = beyond(rules, card) & unseen
            run = 2 if card & beside else beyond(rules, gaps) & loose & ~card != 0
            layoff = 3 if card & ends else 2 if card & table.near else card & table.far != 0
            partners = cell((2 * run + (card & twins != 0), 6), (count(unseen & same_rank(card)), 4), (count(gaps), 3))
            by_shape = _SHAPE_ROWS + cell(partners, (layoff, 4), (size - 1, 3))[0]
        position.rows[place], position.rows[_PLACES + place] = by_rank, by_shape


@compiled
def _stop_chance(view: View, unseen: int, own: int) -> int:
    """The rough chance, out of _SURE, that every other seat's total is above `own`."""
    chance = _SURE
    for seat in range(view.seats):
        size, pool = view.board.hand_size[seat], likely_cards(view, seat, unseen)
        if seat != view.seat and size <= own:
            low, beaten = count(pool & ranks_up_to(own - size + 1)), _SURE
            for card in range(1, size + 1):
                beaten = beaten * low * max(own - size + card, RANKS) // (max(count(pool), 1) * card * RANKS)
            chance = chance * max(_SURE - beaten, 0) // _SURE
    return chance


@compiled(inline=True)
def _total(points: int) -> Fact:
    return min(points, 15 + points // 4), 32


@compiled
def _lead_in_a_showdown(view: View, unseen: int, own: int) -> int:
    """How far `own` lies below the lowest total that is expected of another seat, in thirds of a standard deviation."""
    lead = 1 << 10
    for seat in range(view.seats):
        size, pool = view.board.hand_size[seat], likely_cards(view, seat, unseen)
        if seat != view.seat and pool:
            # A card's rank has a standard deviation near 4, and (size + 2) / 3.5 is near the root of the size.
            lead = min(lead, (total(view.rules, pool) * size // count(pool) - own) * 21 // (8 * (size + 2)))
    return lead


@compiled(inline=True)
def _note_extras(view: View, table: TableFacts, hand: int, pairs: int, phase: int, position: Position) -> None:
    """Add the inputs for unusual rules: stops with large hands, a sole payer's multiplier, and the last rank."""
    rules, points, stopping = view.rules, total(view.rules, hand), (phase == Phase.STOP, 2)
    position.extra_count, sole = 0, level(rules.sole_payer_multiplier)
    can_stop = may_stop(rules, hand) and phase != Phase.DEAL
    large = can_stop and (points > _SMALL_TOTAL or count(hand) > 3)
    lead = max(_lead_in_a_showdown(view, table.unseen, points) + 8, 0) if large else 0
    note_extra(position, large, cell((lead, 20), stopping, (rules.stop_bak, 3)))
    note_extra(position, large, cell((lead >> 1, 10), stopping, (view.seats - 2, 4), (view.board.turns[view.seat], 5)))
    note_extra(position, large, cell((lead >> 1, 10), stopping, (table.fewest, 8), (table.registered, 2)))
    pays_all = can_stop and rules.stop_bak == StopBak.PAYS_ALL and sole[0] > 0
    note_extra(position, pays_all, cell(sole, stopping, (table.fewest, 8), (points >> 1, 8)))
    note_extra(position, rules.thank_you_bak and pairs > 0 and sole[0] > 0, cell(sole, (pairs, 7), (table.fewest, 8)))
    last = rules.unregistered_last and not table.registered
    note_extra(position, last, cell((rules.scoring, 3), (table.unregistered_others, 5), (table.fewest, 8)))


@compiled
def note_hand(
    view: View, table: TableFacts, cards: int, loose: int, thrown: int, phase: int, position: Position
) -> None:
    """Fill the slots for the hand, once the card `thrown` has left it.

    `thrown` is 0 if there is no discard. `cards` is the hand before anything was laid, and `loose` is the cards that
    cannot be laid.
    """
    rules, board, unseen = view.rules, view.board, table.unseen
    hand, loose = view.hand & ~thrown, loose & ~thrown
    _note_cards(view, table, cards, hand, loose, position)
    size, held, points = (count(loose), 8), hand & ~loose, total(rules, hand)
    registered, fewest, acting = (table.registered, 2), (table.fewest - 1, 4), (phase, 5)
    can_lay = table.registered | held != 0
    runs = (board.run_ends | beyond(rules, held)) * can_lay | SEVENS
    melding, layable = completers(rules, loose) & unseen, (runs | board.set_ends * can_lay) & unseen
    bridges = runs & unseen & beyond(rules, loose)
    out = layable if count(loose) <= 1 else melding | bridges if count(loose) == 2 else melding * (count(loose) == 3)
    can_stop = may_stop(rules, hand)
    chance = 1 + 16 * _stop_chance(view, unseen, points) // _SURE if can_stop else 0
    position.slot, position.first_row = _HAND_SLOT, _HAND_ROWS
    note(position, cell(acting, (board.turns[view.seat], 10), registered))
    note(position, cell((count(hand), 8), size, registered))
    note(position, cell(size, (count(melding), 12), (rules.battle, 2)))
    note(position, cell(size, (count(layable), 16)))
    note(position, cell(size, (count(bridges), 4), registered))
    note(position, cell((count(out), 14), fewest, registered))
    note(position, cell(size, (table.fewest, 8), registered))
    note(position, cell((count(hand), 8), (count(completers(rules, hand) & unseen), 12)))
    # Stopping, and what losing would cost.
    note(position, cell(_total(points), (phase == Phase.STOP, 2), (rules.scoring, 3)))
    note(position, cell(_total(rank_sum(loose)), fewest))
    note(position, cell((max(points - rules.stop_limit, 0), 16), (max(count(hand) - rules.stop_cards + 2, 0), 5)))
    note(position, cell((chance, 18), (phase, 4), (rules.stop_bak, 3)))
    note(position, cell((points * can_stop, 14), (phase == Phase.STOP, 2), fewest))
    note(position, cell((count(hand & SEVENS), 3), registered, level(rules.seven_multiplier), (rules.seven_penalty, 2)))
    # The discard.
    pairs = claiming_pairs(rules, thrown, unseen) if thrown else 0
    note(
        position,
        cell((pairs, 7), (digits(table.claimants), 7), (rules.thank_you_bak, 2), (thrown & table.disliked != 0, 2)),
    )
    note(position, cell((rank_sum(thrown), 14), (thrown & table.ends != 0, 2), (thrown & table.near != 0, 2)))
    waiting = (view.seat + view.seats - board.discarder) % view.seats if phase == Phase.PASS else 0
    note(position, cell((table.unregistered_others, 5), (waiting == 1, 2), size))
    _note_extras(view, table, hand, pairs, phase, position)
    position.win_scale, position.loss_scale = table.win_scale, table.loss_scale
    if rules.bonuses.length:
        win = bonus_factor(view, WINNER, hand, phase == Phase.STOP, 0)
        loss = bonus_factor(view, LOSER, hand, phase == Phase.STOP, 0)
        position.win_scale = min(table.win_scale * win, table.most_won)
        position.loss_scale = min(table.loss_scale * loss, table.most_lost)
