"""The facts that a bonus may ask about."""

from enum import IntEnum

from manpan.engine.core.bonuses import LOSER, Facts, note_common_facts
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

from ..cards import GWANG, RIBBONS
from .scoring import animal_count, pi_value, score_as
from .seats import summed
from .state import View


class Fact(IntEnum):
    """The facts after the common ones, in the order in which `settings/own_rules.py` names them."""

    SCORE = 4
    GWANG = 5
    ANIMALS = 6
    RIBBONS = 7
    PI = 8
    GOES = 9
    SHAKES = 10
    BOMBS = 11
    PPEOKS = 12
    JJOKS = 13
    TTADAKS = 14
    SWEEPS = 15
    STEALS = 16


OF_A_LOSERS_GUKJIN = sum(1 << 2 * fact + LOSER for fact in (Fact.SCORE, Fact.ANIMALS, Fact.PI))
"""The bits of `Bonuses.named` for the facts that depend on how a loser reads gukjin."""


@compiled
def note_facts(facts: Facts, view: View, seat: int, side: int, cards: int, gukjin_as_pi: bool) -> None:
    """Fill one side of `facts` with a seat's, given that it has captured `cards`."""
    board, known = view.board, facts.known
    note_common_facts(facts, view, seat, side, summed(board.turns))
    known[Fact.SCORE, side] = score_as(view, cards, gukjin_as_pi)
    known[Fact.GWANG, side] = count(cards & GWANG)
    known[Fact.ANIMALS, side] = animal_count(cards, gukjin_as_pi)
    known[Fact.RIBBONS, side] = count(cards & RIBBONS)
    known[Fact.PI, side] = pi_value(cards, gukjin_as_pi)
    known[Fact.GOES, side] = board.goes[seat]
    known[Fact.SHAKES, side] = board.shakes[seat]
    known[Fact.BOMBS, side] = board.bombs[seat]
    known[Fact.PPEOKS, side] = board.ppeoks[seat]
    known[Fact.JJOKS, side] = board.jjoks[seat]
    known[Fact.TTADAKS, side] = board.ttadaks[seat]
    known[Fact.SWEEPS, side] = board.sweeps[seat]
    known[Fact.STEALS, side] = board.steals[seat]
