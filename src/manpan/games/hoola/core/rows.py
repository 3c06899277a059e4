"""Filling the columns that Hoola adds to the tables."""

from manpan.engine.core.state import NOBODY
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.facts import turns_taken
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import Event, Question, State, View
from manpan.games.hoola.core.tables import Tables
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled


@compiled(inline=True)
def fill_round(tables: Tables, row: int, state: State) -> None:
    rows = tables.rounds
    has_winner = state.winner != NOBODY
    rows.turns[row] = turns_taken(state.visible)
    rows.hoola_multiplier[row] = state.bill.hoola_multiplier if has_winner else 1
    rows.blast_multiplier[row] = state.bill.blast_multiplier if has_winner else 1
    rows.sole_payer[row] = state.bill.sole_payer if has_winner else NOBODY
    rows.sole_payer_multiplier[row] = state.bill.sole_payer_multiplier if has_winner else 1
    for place in range(state.visible.rules.bonuses.length):
        rows.bonus[place, row] = 0
        for seat in range(state.visible.seats):
            rows.bonus[place, row] |= has_winner & state.bill.bonuses[seat] >> place


@compiled(inline=True)
def fill_seat(tables: Tables, row: int, state: State, seat: int) -> None:
    rows = tables.seats
    board, bill, hand, has_winner = state.visible.board, state.bill, state.hands[seat], state.winner != NOBODY
    rows.cards[row] = count(hand)
    rows.total[row] = total(state.visible.rules, hand)
    rows.sevens[row] = count(hand & SEVENS)
    rows.registered_turn[row] = board.registered_turn[seat]
    rows.sets[row] = board.sets[seat]
    rows.runs[row] = board.runs[seat]
    rows.lone_sevens[row] = board.lone_sevens[seat]
    rows.layoffs[row] = board.layoffs[seat]
    rows.claims[row] = board.claims[seat]
    rows.passes[row] = state.passes[seat]
    rows.turns_lost[row] = board.turns_lost[seat]
    rows.base[row] = bill.base[seat] if has_winner else 0
    rows.unregistered_multiplier[row] = bill.unregistered_multiplier[seat] if has_winner else 1
    rows.seven_multiplier[row] = bill.seven_multiplier[seat] if has_winner else 1
    rows.stop_bak_multiplier[row] = bill.stop_bak_multiplier[seat] if has_winner else 1
    rows.penalty[row] = bill.penalty[seat] if has_winner else 0
    for place in range(state.visible.rules.bonuses.length):
        rows.own_bonus[place, row] = has_winner & bill.bonuses[seat] >> place


@compiled(inline=True)
def is_decision(view: View) -> bool:
    return view.question == Question.STOP


@compiled(inline=True)
def fill_decision(tables: Tables, row: int, view: View) -> None:
    rows = tables.decisions
    rows.turn[row] = view.board.turns[view.seat]
    rows.total[row] = total(view.rules, view.hand)
    rows.cards[row] = count(view.hand)
    rows.fewest_cards[row] = fewest_cards(view)
    rows.stock[row] = view.board.stock_size


@compiled(inline=True)
def fill_event(tables: Tables, row: int, event: int, value: int) -> None:
    rows = tables.events
    called, paid = (event == Event.STOP) | (event == Event.BLAST), event == Event.WIN
    rows.meld[row] = 0 if called | paid else value
    rows.total[row] = value if called else 0
    rows.points[row] = value if paid else 0
