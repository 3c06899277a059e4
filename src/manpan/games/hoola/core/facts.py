"""The facts that a bonus may ask about."""

from enum import IntEnum

from manpan.engine.core.bonuses import Facts, note_common_facts
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.state import View
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled


class Fact(IntEnum):
    """The facts after the common ones, in the order in which `settings/rules.py` names them."""

    CARDS = 4
    TOTAL = 5
    SEVENS = 6
    REGISTERED_TURN = 7
    SETS = 8
    RUNS = 9
    LONE_SEVENS = 10
    LAYOFFS = 11
    CLAIMS = 12


@compiled(inline=True)
def turns_taken(view: View) -> int:
    turns = 0
    for seat in range(view.seats):
        turns += view.board.turns[seat]
    return turns


@compiled
def note_facts(facts: Facts, view: View, seat: int, side: int, hand: int) -> None:
    """Fill one side of `facts` with a seat's, given that it holds `hand`."""
    board, known = view.board, facts.known
    note_common_facts(facts, view, seat, side, turns_taken(view))
    known[Fact.CARDS, side] = count(hand)
    known[Fact.TOTAL, side] = total(view.rules, hand)
    known[Fact.SEVENS, side] = count(hand & SEVENS)
    known[Fact.REGISTERED_TURN, side] = board.registered_turn[seat]
    known[Fact.SETS, side] = board.sets[seat]
    known[Fact.RUNS, side] = board.runs[seat]
    known[Fact.LONE_SEVENS, side] = board.lone_sevens[seat]
    known[Fact.LAYOFFS, side] = board.layoffs[seat]
    known[Fact.CLAIMS, side] = board.claims[seat]
