"""Go-Stop's inputs to the net, apart from those for the months, which are in `hwatu/expert/inputs.py`.

The shipped weights depend on every number here. All 64 slots are in use, so new inputs go in `extras.py`.
"""

from typing import TYPE_CHECKING

from manpan.engine.learning.positions import cell, digits, level, note
from manpan.engine.learning.records import Position
from manpan.games.hwatu.cards import (
    ANIMALS,
    GUKJIN,
    GWANG,
    JOKERS,
    MISSION_SETS,
    RAIN_GWANG,
    RIBBONS,
    SINGLE_PI,
)
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

if TYPE_CHECKING:
    from manpan.games.hwatu.core import months, scoring, seats, settlement, state
    from manpan.games.hwatu.expert import inputs, prospects
    from manpan.games.hwatu.expert.outlook import Outlook, Phase
    from manpan.games.hwatu.settings.rules import Gukjin
else:
    from .core import months, scoring, seats, settlement, state
    from .expert import inputs, prospects
    from .expert.outlook import Outlook, Phase
    from .settings.rules import Gukjin


@compiled(inline=True)
def _note_opponent(view: state.View, outlook: Outlook, place: int, likely: int, position: Position) -> int:
    """Fill eight slots about one opponent, and return roughly how many points its win would cost this seat."""
    rules, board, seat, other = view.rules, view.board, outlook.seat, seats.opponent(outlook.seat, place)
    mine, theirs = outlook.mine, outlook.theirs[place]
    third, turn = seats.opponent(seat, 1 - place), (board.turns[seat], 8)
    as_pi = outlook.gukjin != Gukjin.ANIMAL
    pi, their_pi = scoring.pi_value(mine, as_pi), scoring.pi_value(theirs, as_pi)
    points, goes = inputs.score(view, outlook, theirs), board.goes[other]
    short = max(rules.target_score, board.go_score[other] + 1) - points
    rain = (mine & RAIN_GWANG != 0) + 2 * (theirs & RAIN_GWANG != 0)
    threat = inputs.score(view, outlook, theirs | inputs.exposed_cards(outlook)) - points
    # If this opponent wins, dok-bak falls on whichever loser called go last: 1 is this seat, 2 the third seat, and 0
    # nobody.
    last_go = seats.summed(board.goes) + 1 if outlook.goes > board.goes[seat] else board.last_go[seat]
    payer = (settlement.shares_at_risk(rules) > 1) * (
        1 if last_go > board.last_go[third] else 2 * (board.goes[third] > 0)
    )
    note(position, cell(turn, (their_pi, 14)))
    note(position, inputs.pibak(view, pi, their_pi))
    note(position, inputs.pibak(view, their_pi, pi))
    note(
        position,
        cell((count(mine & GWANG), 5), (count(theirs & GWANG), 5), (rain, 3), (rules.gwangbak_multiplier > 1, 2)),
    )
    note(position, cell((count(theirs & ANIMALS), 8), (count(theirs & RIBBONS), 7), (theirs & GUKJIN != 0, 2)))
    note(position, cell(turn, (max(short, 0), 6), (payer, 3)))
    note(position, cell((threat, 8), (max(short, 0), 5), (goes, 2)))
    note(position, cell((goes, 4), (points, 12), (payer, 3)))
    stake = inputs.likely_stake(view, outlook.their_multipliers[place], theirs, points, goes, outlook.goes)
    if prospects.has_prospects(view):
        stake = prospects.with_prospects(view, outlook, likely, stake, points, False, place)
    return stake * (1 + (payer == 1))


@compiled(inline=True)
def _note_race(wanted: int, outlook: Outlook, likely: int, position: Position) -> None:
    """Fill one slot with the race for a combination of three cards. It is over once two seats hold some of them."""
    one, other = outlook.theirs[0] & wanted, outlook.theirs[1] & wanted
    idle, lying = outlook.hand & ~likely, outlook.floor & ~likely
    value, size = inputs.progress(0 if one and other else wanted, outlook.mine, one | other, likely, idle, lying)
    note(position, cell((other != 0 and value < size - 1, 2), (value, size)))


@compiled
def note_overview(view: state.View, outlook: Outlook, position: Position) -> None:
    rules, board, seat = view.rules, view.board, outlook.seat
    mine, hand, floor, unseen = outlook.mine, outlook.hand, outlook.floor, outlook.unseen
    one, other = outlook.theirs[0], outlook.theirs[1]
    likely, exposed = inputs.likely_captures(hand, floor, unseen), inputs.exposed_cards(outlook)
    turn = (board.turns[seat], 8)
    hoped, as_pi, points = mine | likely, outlook.gukjin != Gukjin.ANIMAL, inputs.score(view, outlook, mine)
    needed, went = max(rules.target_score, outlook.go_score + 1), seats.summed(board.goes) - board.goes[seat]
    stake = 2 * inputs.likely_stake(view, outlook.multiplier, mine, points, outlook.goes, went)
    if prospects.has_prospects(view):
        stake = prospects.with_prospects(view, outlook, likely, stake, points, True, 0)

    position.slot, position.first_row = 2 * inputs.MONTHS, inputs.OVERVIEW_ROWS
    their_stake = 0
    for place in range(2):
        their_stake = max(their_stake, _note_opponent(view, outlook, place, likely, position))
    prospects.set_scales(view, outlook, likely, stake, their_stake, position)
    # The turn, and the flip that is to come.
    note(position, cell(turn, (seats.seats_after(view.dealer, seat), 3), (outlook.phase, 6)))
    inputs.note_flip(outlook, position)
    note(position, cell(turn, (count(hand & likely), 7)))
    note(position, cell((count(floor), 10), (count(unseen & months.months_with(floor, 1)), 16)))
    note(position, cell((outlook.flips, 3), (board.ppeoks[seat], 3), (seats.of_opponents(board.ppeoks, seat), 3)))
    jokers = cell((count(hand & JOKERS), 3), (rules.joker_steals, 2), (count((one | other) & SINGLE_PI), 3))
    note(position, cell(jokers, (count(unseen & JOKERS), 4), (outlook.buried != 0, 2)))
    # The seat's own cards.
    note(position, cell(turn, (scoring.pi_value(mine, as_pi), 20)))
    note(position, (scoring.pi_value(hoped, as_pi), 28))
    note(position, cell((scoring.pi_value(exposed, as_pi), 16), (count(mine & SINGLE_PI), 3)))
    gwang = cell((count(hoped & GWANG), 6), (count((one | other) & GWANG), 4))
    note(position, cell(gwang, (count(hand & ~likely & GWANG), 3), (count(floor & ~likely & GWANG), 3)))
    note(position, cell((count(mine & ANIMALS), 9), (mine & GUKJIN != 0, 2), (outlook.gukjin, 4)))
    note(position, cell((count(hoped & ANIMALS), 9), (count(exposed & ANIMALS), 3), level(rules.meongbak_multiplier)))
    note(position, cell((count(mine & RIBBONS), 8), (count(likely & RIBBONS), 4), (count(exposed & RIBBONS), 3)))
    for place in range(len(MISSION_SETS) + 1):
        wanted = MISSION_SETS[place] if place < len(MISSION_SETS) else view.mission.cards * prospects.is_familiar(view)
        _note_race(wanted, outlook, likely, position)
    # The seat's score, its goes and the stakes.
    note(position, cell(turn, (max(points - needed + 4, 0), 9), (outlook.phase == Phase.THEIR_TURN, 2)))
    note(position, inputs.go_state(view, outlook.goes, points - needed))
    note(
        position,
        cell((max(inputs.score(view, outlook, hoped) - needed + 4, 0), 14), (outlook.goes, 3), (points // 3, 4)),
    )
    note(position, cell((digits(stake >> 4), 8), (digits(their_stake >> 3), 8)))
    room = inputs.headroom(outlook.most_won, stake), inputs.headroom(outlook.most_lost, their_stake)
    note(position, cell((room[0] >> 1, 8), (room[1] >> 1, 8)))
