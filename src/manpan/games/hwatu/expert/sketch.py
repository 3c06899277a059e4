"""The policy's inputs: a sketch of the question, and of what each move takes and leaves.

This runs at nearly every move, so what depends on one month alone is looked up in a table, and the rest is worked out
for all months at once, with four bits for each. The sketch knows nothing of prizes and listed baks, so it leaves the
moves that touch them to the value net. The shipped weights depend on every number here.
"""

import numpy as np

from manpan.engine.core.money import most_payable
from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of
from manpan.engine.learning.positions import cell, digits, fetch_question, level, note, note_move
from manpan.engine.learning.records import INPUT_ROWS, Sketch
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.kernel.bits import count, first, unsigned
from manpan.kernel.intrinsics import either, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array

from ..cards import (
    ANIMALS,
    DOUBLE_PI,
    FIRST_OF_EACH_MONTH,
    GUKJIN,
    GWANG,
    JOKERS,
    MISSION_SETS,
    MONTH_CARDS,
    RIBBONS,
    SINGLE_PI,
)
from ..core.months import months_with
from ..core.scoring import pi_value, score_as
from ..core.seats import opponent, seats_after, summed
from ..core.state import OPPONENTS, Move, Question, View
from ..settings.rules import Gukjin
from .inputs import HINTS, MONTH_ROWS, MONTHS, OVERVIEW_ROWS, SHAPE_ROWS, exposed_cards, likely_captures
from .outlook import Outlook, glance
from .prizes import contested_cards, has_prizes

_FIRST_SHAPE = int(SHAPE_ROWS.min())
_PATTERNS, _SHAPES = _FIRST_SHAPE - INPUT_ROWS, (OVERVIEW_ROWS - _FIRST_SHAPE) // HINTS
_KINDS = len(Move)
_WORD_ROWS, _CARD_ROWS = 5376, 6400
"""The first rows for the moves that name no month's card, and for those that do."""
_EVEN_MONTHS = MONTH_CARDS // 255 * 15
_count = np.vectorize(lambda cards: int(cards).bit_count())


def _fate_table() -> np.ndarray:
    """What becomes of a month's cards, by the code for where they are and by the card that is played.

    The low four bits are the cards that are taken. The next four are those that an opponent could still get. Of two
    cards on the floor, the better is taken, which is the first.
    """
    codes, cards = np.arange(256)[:, None], 1 << np.arange(4)
    lying = codes >> 4 & ~codes
    taken = np.where(_count(lying) == 3, 15, (cards | lying & -lying) * (lying != 0))
    return (taken | ((codes >> 4 | cards) & ~taken) << 4).astype(np.uint8)  # type: ignore[no-any-return]


def _haul_table() -> np.ndarray:
    """For each month and each set of its cards: four times their pi, plus 1 for a ribbon and 2 for an animal."""
    cards = np.arange(16) << 4 * np.arange(MONTHS)[:, None]
    pi = _count(cards & SINGLE_PI) + 2 * _count(cards & (DOUBLE_PI | GUKJIN))
    return (4 * pi + (cards & RIBBONS != 0) + 2 * (cards & ANIMALS != 0)).astype(np.uint8)  # type: ignore[no-any-return]


_FATES, _HAULS = _fate_table(), _haul_table()
_SHAPE_OF = ((np.maximum(SHAPE_ROWS, _FIRST_SHAPE) - _FIRST_SHAPE) // HINTS).astype(np.uint8)


class _Standing(Record):
    """How the seat stands, in the terms that the moves are described in."""

    even_codes: int
    odd_codes: int
    """A byte for each month, with the code for where its cards are."""
    hints: int
    """Four bits for each month, on whether an opponent holds a card of it."""
    my_races: int
    """Four bits for each month: whether each of its first two cards nearly completes a combination for this seat, and
    whether it continues one. `their_races` says the same for the opponents."""
    their_races: int
    pi: int
    lack: int
    """The points that the seat still needs. `their_lack` is the fewest that an opponent needs."""
    their_lack: int


class _Codes(Record):
    codes: Ints = array(16, "u1")


@compiled(inline=True)
def _code(standing: _Standing, month: int) -> int:
    return recast(standing, _Codes).codes[unsigned(month >> 1 | (month & 1) << 3)]


@compiled(inline=True)
def _any(cards: int) -> int:
    """The first bit of each month that has one of these cards."""
    return (cards | cards >> 1 | cards >> 2 | cards >> 3) & FIRST_OF_EACH_MONTH


@compiled(inline=True)
def _note_months(view: View, outlook: Outlook, hand: int, standing: _Standing, sketch: Sketch) -> None:
    low, high = hand | outlook.unseen, outlook.floor | outlook.unseen
    standing.even_codes = low & _EVEN_MONTHS | (high & _EVEN_MONTHS) << 4
    standing.odd_codes = low >> 4 & _EVEN_MONTHS | high & _EVEN_MONTHS << 4
    for month in range(MONTHS):
        sketch.rows[month] = MONTH_ROWS[month, _code(standing, month)]
    sketch.slot, sketch.first_row = MONTHS, _FIRST_SHAPE
    held = (outlook.shown | view.board.piles[outlook.seat]) & FIRST_OF_EACH_MONTH
    passed, played = outlook.passed & FIRST_OF_EACH_MONTH & ~held, outlook.played & FIRST_OF_EACH_MONTH
    ignored = _any(outlook.ignored) + _any(outlook.ignored_twice) | passed * 3
    standing.hints = ignored | played << 2 | held << 3


@compiled(inline=True)
def _note_races(view: View, outlook: Outlook, standing: _Standing, sketch: Sketch) -> None:
    mine, one, other = outlook.mine, outlook.theirs[0], outlook.theirs[OPPONENTS - 1]
    own = GWANG * (count(mine & GWANG) >= 2)
    theirs, races = GWANG * (max(count(one & GWANG), count(other & GWANG)) >= 2), 0
    for cards in MISSION_SETS:
        gone = (mine | one | other) & cards
        size, wanted = count(gone), either(count(gone) == 1, cards << 2, cards)
        is_mine = (gone != 0) & (gone & ~mine == 0)
        is_theirs = (gone != 0) & ((gone & ~one == 0) | (gone & ~other == 0))
        own, theirs = own | wanted * is_mine, theirs | wanted * is_theirs
        races = races * 7 + size * is_mine + (size + 3) * is_theirs
    standing.my_races, standing.their_races = own, theirs
    note(sketch, (races // 49, 49))
    note(sketch, (races % 49, 49))


@compiled(inline=True)
def _doublings(view: View, seat: int) -> int:
    return view.board.shakes[seat] + view.board.counted_bombs[seat]


@compiled(inline=True)
def _room(view: View, loser: int, winner: int) -> int:
    """How many doublings of the target score the caps allow, if they are few."""
    rules = view.rules
    in_money = digits(most_payable(view, loser, winner)) - digits(rules.point_value * rules.target_score)
    return max(min(in_money, digits(rules.points_limit or MOST_POINTS) - digits(rules.target_score)), 0)


@compiled(inline=True)
def _note_question(view: View, outlook: Outlook, standing: _Standing, sketch: Sketch) -> None:
    rules, board, seat, mine, after = view.rules, view.board, outlook.seat, outlook.mine, opponent(outlook.seat, 0)
    hand, as_pi, turn = view.hand | board.played | board.flipped, board.gukjin != Gukjin.ANIMAL, (board.turns[seat], 11)
    _note_months(view, outlook, hand, standing, sketch)
    _note_races(view, outlook, standing, sketch)
    likely, exposed = likely_captures(hand, outlook.floor, outlook.unseen), exposed_cards(outlook)
    standing.pi, standing.their_lack, theirs, their_doublings = pi_value(mine, as_pi), 1 << 10, 0, 0
    standing.lack = max(max(rules.target_score, board.go_score[seat] + 1) - score_as(view, mine, as_pi), 0)
    for place in range(OPPONENTS):
        other, cards = opponent(seat, place), outlook.theirs[place]
        lack = max(max(rules.target_score, board.go_score[other] + 1) - score_as(view, cards, as_pi), 0)
        note(sketch, cell((standing.pi, 15), (pi_value(cards, as_pi), 15)))
        note(sketch, cell((lack, 9), (board.goes[other], 3), turn))
        standing.their_lack, theirs = min(standing.their_lack, lack), theirs | cards
        their_doublings = max(their_doublings, _doublings(view, other))
    gwang = cell((count(mine & GWANG), 5), (count(theirs & GWANG), 5))
    note(sketch, cell(gwang, (count(likely & GWANG), 3), (count(hand & GWANG), 3)))
    note(sketch, cell((count(mine & ANIMALS), 8), (count(theirs & ANIMALS), 8), (count(likely & ANIMALS), 4)))
    note(sketch, cell((count(mine & RIBBONS), 7), (count(theirs & RIBBONS), 7), (count(likely & RIBBONS), 4)))
    note(sketch, cell((standing.lack, 9), (board.goes[seat], 3), turn))
    note(sketch, cell(turn, (count(hand & likely), 6), (seats_after(view.dealer, seat), 3), (board.flips[seat], 2)))
    note(
        sketch,
        cell((count(hand & JOKERS), 2), (count(outlook.floor), 10), (board.ppeoks[seat], 3), (board.flips[after], 2)),
    )
    note(sketch, cell((standing.pi + pi_value(likely, as_pi), 20), (pi_value(exposed, as_pi), 12)))
    odds, room = (max(_doublings(view, seat) - their_doublings + 2, 0), 5), (_room(view, after, seat), 4)
    note(sketch, cell(odds, room, (_room(view, seat, after), 4), (view.mission.cards & MONTH_CARDS != 0, 2)))
    sketch.caution = digits(board.carry - 1) + max(_doublings(view, seat), their_doublings) + summed(board.goes)


@compiled(inline=True)
def _note_card(view: View, outlook: Outlook, standing: _Standing, move: int, place: int, sketch: Sketch) -> None:
    """Describe a move that names a month's card: a play, a shake, a bomb or a take."""
    kind, number, mission = kind_of(move), first(move), view.mission.cards
    shift, month = number & ~3, unsigned(number >> 2)
    code = _code(standing, number >> 2)
    fate, pattern = int(_FATES[code, unsigned(number & 3)]), 4 * (MONTH_ROWS[month, code] - INPUT_ROWS) + (number & 3)
    if kind >= Move.BOMB:
        pair = (move | view.board.played | view.board.flipped) >> shift & 15
        fate = 15 if kind == Move.BOMB else pair | (code >> 4 & ~pair) << 4
        pattern = pattern if kind == Move.BOMB else 4 * _PATTERNS + 4 * number + (first(fate >> 4 & ~code) & 3)
    haul, takes, named = int(_HAULS[month, unsigned(fate & 15)]), fate & 15 != 0, mission >> shift & 15
    own, theirs = standing.my_races >> shift & 15, standing.their_races >> shift & 15
    race = 3 * min(count(outlook.mine & mission), 2) + min(
        count(mission & (outlook.theirs[0] | outlook.theirs[OPPONENTS - 1])), 2
    )
    errand = 8 * race + 4 * (fate & named != 0) + 2 * (fate >> 4 & named != 0) + takes
    first_two = fate & 3 | fate >> 2 & 12
    facts = (
        (pattern, 4 * _PATTERNS + 4 * 48),
        (((min(kind, 4) - 1) * _SHAPES + _SHAPE_OF[code]) * 16 + (standing.hints >> shift & 15), 4 * _SHAPES * 16),
        ((min(standing.lack, 3) * 16 + own) * 16 + first_two, 4 * 256),
        ((min(standing.their_lack, 5) // 2 * 16 + theirs) * 16 + first_two, 3 * 256),
        (
            either(
                named != 0,
                2 * 11 * 4 + errand,
                (view.board.turns[outlook.seat] * 4 + count(code & code >> 4)) * 2 + takes,
            ),
            160,
        ),
        ((min(standing.pi, 13) * 4 + min(standing.lack, 3)) * 20 + haul, 14 * 4 * 20),
    )
    note_move(sketch, place, _CARD_ROWS, facts)


@compiled
def _note_word(view: View, standing: _Standing, move: int, place: int, sketch: Sketch) -> None:
    """Describe any other move: a joker, a spent flip, or an answer in words."""
    board, kind = view.board, (kind_of(move), _KINDS)
    facts = (
        cell(kind, (board.turns[view.seat], 11)),
        cell(kind, (standing.lack, 8)),
        cell(kind, (standing.their_lack, 9)),
        cell(kind, (board.goes[view.seat], 4), (view.question == Question.GO, 2)),
        cell(kind, (count(view.hand & months_with(board.floor, 1)), 6)),
        cell(kind, (digits(board.bill.points >> 2), 8), level(view.carry)),
    )
    note_move(sketch, place, _WORD_ROWS, facts)


@compiled
def sketch_moves(view: View, moves: Moves, sketch: Sketch) -> None:
    outlook, standing = local(Outlook), local(_Standing)
    glance(view, view.seat, view.hand, outlook)
    _note_question(view, outlook, standing, sketch)
    fetch_question(sketch)
    for place in range(moves.length):
        if moves.moves[place] & MONTH_CARDS:
            _note_card(view, outlook, standing, moves.moves[place], place, sketch)
        else:
            _note_word(view, standing, moves.moves[place], place, sketch)
    # A joker that steals is often worth keeping for later, which the sketch cannot judge. It is the last move listed.
    sketch.doubts = (view.rules.joker_steals & (view.hand & JOKERS != 0)) << moves.length - 1
    if has_prizes(view) | (view.rules.baks.length != 0):
        contested = months_with(contested_cards(view, outlook), 1)
        for place in range(moves.length):
            sketch.doubts |= (cards_of(moves.moves[place]) & contested != 0) << place
