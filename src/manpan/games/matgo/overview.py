"""Matgo's inputs to the net, apart from those for the months, which are in `hwatu/expert/inputs.py`.

The shipped weights depend on every number here. All 64 slots are in use, so new inputs go in `extras.py`.
"""

from typing import TYPE_CHECKING

from manpan.engine.learning.positions import cell, digits, level, note
from manpan.engine.learning.records import Position
from manpan.games.hwatu.cards import (
    ANIMALS,
    CHEONGDAN,
    CHODAN,
    GODORI,
    GUKJIN,
    GWANG,
    HONGDAN,
    JOKERS,
    RAIN_GWANG,
    RIBBONS,
    SINGLE_PI,
)
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

if TYPE_CHECKING:
    from manpan.games.hwatu.core import months, scoring, state
    from manpan.games.hwatu.expert import inputs, prospects
    from manpan.games.hwatu.expert.outlook import Outlook, Phase
    from manpan.games.hwatu.settings.rules import Gukjin
else:
    from .core import months, scoring, state
    from .expert import inputs, prospects
    from .expert.outlook import Outlook, Phase
    from .settings.rules import Gukjin


@compiled
def note_overview(view: state.View, outlook: Outlook, position: Position) -> None:
    rules, board, seat, other = view.rules, view.board, outlook.seat, 1 - outlook.seat
    mine, theirs, hand, floor, unseen = outlook.mine, outlook.theirs[0], outlook.hand, outlook.floor, outlook.unseen
    likely = inputs.likely_captures(hand, floor, unseen)
    exposed = inputs.exposed_cards(outlook)
    idle, lying, hoped = hand & ~likely, floor & ~likely, mine | likely
    as_pi, turn = outlook.gukjin != Gukjin.ANIMAL, (board.turns[seat], 11)
    pi, their_pi = scoring.pi_value(mine, as_pi), scoring.pi_value(theirs, as_pi)
    points, their_points = inputs.score(view, outlook, mine), inputs.score(view, outlook, theirs)
    goes, their_goes = outlook.goes, board.goes[other]
    needed = max(rules.target_score, outlook.go_score + 1)
    they_need = max(rules.target_score, board.go_score[other] + 1)
    stake = inputs.likely_stake(view, outlook.multiplier, mine, points, goes, their_goes)
    their_stake = inputs.likely_stake(view, outlook.their_multipliers[0], theirs, their_points, their_goes, goes)
    mission = view.mission.cards if prospects.is_familiar(view) else 0
    if prospects.has_prospects(view):
        stake = prospects.with_prospects(view, outlook, likely, stake, points, True, 0)
        their_stake = prospects.with_prospects(view, outlook, likely, their_stake, their_points, False, 0)

    prospects.set_scales(view, outlook, likely, stake, their_stake, position)
    position.slot, position.first_row = 2 * inputs.MONTHS, inputs.OVERVIEW_ROWS
    # The turn, and the flip that is to come.
    note(position, cell(turn, (seat == view.dealer, 2), (outlook.phase, 6)))
    inputs.note_flip(outlook, position)
    note(position, cell(turn, (count(hand & likely), 8)))
    note(position, cell((count(floor), 11), (count(unseen & months.months_with(floor, 1)), 16)))
    note(position, cell((outlook.flips, 3), (board.flips[other], 3), (board.ppeoks[seat], 3), (board.ppeoks[other], 3)))
    jokers = cell((count(hand & JOKERS), 3), (rules.joker_steals, 2), (count(theirs & SINGLE_PI), 3))
    note(position, cell(jokers, (count(unseen & JOKERS), 3), (outlook.buried != 0, 2)))
    # Pi.
    note(position, (pi, 28))
    note(position, (their_pi, 28))
    note(position, cell(turn, (pi, 16)))
    note(position, cell(turn, (their_pi, 16)))
    note(position, (scoring.pi_value(hoped, as_pi), 32))
    note(position, cell((scoring.pi_value(exposed, as_pi), 16), (count(mine & SINGLE_PI), 3)))
    note(position, inputs.pibak(view, pi, their_pi))
    note(position, inputs.pibak(view, their_pi, pi))
    # Gwang, animals and ribbons.
    gwang, their_gwang = (count(mine & GWANG), 6), (count(theirs & GWANG), 6)
    rain = (mine & RAIN_GWANG != 0) + 2 * (theirs & RAIN_GWANG != 0)
    note(position, cell(gwang, their_gwang, (rain, 3), level(rules.gwangbak_multiplier)))
    note(position, cell((count(hoped & GWANG), 6), their_gwang, (count(idle & GWANG), 3), (count(lying & GWANG), 3)))
    note(position, cell((count(mine & ANIMALS), 10), (mine & GUKJIN != 0, 2), (outlook.gukjin, 4)))
    note(position, cell((count(theirs & ANIMALS), 10), (theirs & GUKJIN != 0, 2), (outlook.gukjin, 4)))
    short = (
        max(rules.meongbak_animals - count(mine & ANIMALS), 0),
        max(rules.meongbak_animals - count(theirs & ANIMALS), 0),
    )
    note(position, cell((short[0], 5), (short[1], 5), level(rules.meongbak_multiplier)))
    note(position, cell((count(mine & RIBBONS), 9), (count(likely & RIBBONS), 4)))
    note(position, cell((count(theirs & RIBBONS), 9), (count(exposed & RIBBONS), 4)))
    note(position, cell((count(hoped & ANIMALS), 10), (count(exposed & ANIMALS), 3)))
    # Combinations.
    note(position, inputs.progress(GODORI, mine, theirs, likely, idle, lying))
    note(position, inputs.progress(HONGDAN, mine, theirs, likely, idle, lying))
    note(position, inputs.progress(CHODAN, mine, theirs, likely, idle, lying))
    note(position, inputs.progress(CHEONGDAN, mine, theirs, likely, idle, lying))
    note(position, inputs.progress(mission, mine, theirs, likely, idle, lying))
    race = cell((count(hoped & mission), 4), (count(theirs & mission), 4))
    prize = cell((digits(view.mission.points >> 1), 4), level(view.mission.multiplier))
    note(position, (1 + cell(race, prize)[0] if mission else 0, 1 + race[1] * prize[1]))
    # Scores and goes.
    note(position, cell((points, 24), (outlook.phase == Phase.THEIR_TURN, 2)))
    note(position, (their_points, 24))
    note(position, cell(turn, (max(points - needed + 8, 0), 13)))
    note(position, cell(turn, (max(their_points - they_need + 8, 0), 9)))
    note(position, inputs.go_state(view, goes, points - needed))
    note(position, inputs.go_state(view, their_goes, their_points - they_need))
    note(position, cell((max(inputs.score(view, outlook, hoped) - needed + 8, 0), 22), (goes, 3)))
    threat = inputs.score(view, outlook, theirs | exposed) - their_points
    note(position, cell((threat, 12), (max(they_need - their_points, 0), 8)))
    # The stakes, and how far they can grow before a balance or the limit caps them.
    note(position, cell((digits(stake >> 4), 8), (digits(their_stake >> 4), 8)))
    note(position, (inputs.headroom(outlook.most_won, stake), 18))
    note(position, (inputs.headroom(outlook.most_lost, their_stake), 18))
