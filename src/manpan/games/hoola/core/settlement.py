"""How a round ends, and who owes what."""

from manpan.engine.core.bonuses import LOSER, WINNER, Facts, bonuses_met, terms_of
from manpan.engine.core.money import collect, pay_winner, times
from manpan.engine.core.state import NOBODY, OVER
from manpan.engine.core.steps import log_public, seat_after
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.facts import note_facts
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.state import Event, Outcome, State, View
from manpan.games.hoola.settings.rules import NextDealer, Scoring, SevenPenalty, StockEnd, StopBak
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled

_STOP_BAK_MULTIPLIER = 2


@compiled(inline=True)
def _lowest_total(state: State, seat: int, seats: int) -> int:
    """The seat with the lowest total, among `seats` seats in turn order from `seat`. The earliest wins a tie."""
    best = seat
    for _ in range(seats - 1):
        seat = seat_after(state.visible, seat)
        if total(state.visible.rules, state.hands[seat]) < total(state.visible.rules, state.hands[best]):
            best = seat
    return best


@compiled
def showdown(state: State, caller: int) -> None:
    view = state.visible
    rival = _lowest_total(state, seat_after(view, caller), view.seats - 1)
    if total(view.rules, state.hands[caller]) < total(view.rules, state.hands[rival]):
        win(state, caller, Outcome.STOP, NOBODY)
    else:
        win(state, rival, Outcome.STOP_FAILED, caller)


@compiled
def go_out(state: State, seat: int) -> None:
    board = state.visible.board
    win(state, seat, Outcome.HOOLA if board.fresh else Outcome.OUT, board.claimed_from)


@compiled
def run_out_of_stock(state: State, seat: int) -> None:
    if state.visible.rules.stock_end == StockEnd.LOWEST:
        win(state, _lowest_total(state, seat, state.visible.seats), Outcome.STOCK_END, NOBODY)
    else:
        state.outcome = Outcome.VOID
        log_public(state, Event.VOID, NOBODY, 0, 0)
        state.visible.question = OVER


@compiled(inline=True)
def _base(state: State, loser: int) -> int:
    rules, hand = state.visible.rules, state.hands[loser]
    if rules.scoring == Scoring.CARDS:
        return count(hand)
    if rules.scoring == Scoring.POINTS:
        return total(rules, hand)
    if rules.unregistered_last and not state.visible.board.registered_turn[loser]:
        return state.visible.seats - 1
    rank = 1
    for other in range(state.visible.seats):
        rank += other != state.winner and total(rules, state.hands[other]) < total(rules, hand)
    return rank


@compiled
def _with_bonuses(state: State, loser: int, multiplier: int) -> int:
    """Write a loser's bonuses into the bill, and return its penalty, given the product of its other multipliers."""
    view, bill, facts = state.visible, state.bill, local(Facts)
    note_facts(facts, view, state.winner, WINNER, state.hands[state.winner])
    note_facts(facts, view, loser, LOSER, state.hands[loser])
    bill.bonuses[loser] = bonuses_met(view.rules.bonuses, facts)
    points, by_bonuses = terms_of(view.rules.bonuses, bill.bonuses[loser])
    return times((bill.base[loser] + points) * multiplier, by_bonuses)


@compiled(inline=True)
def _reckon(state: State, blamed: int) -> None:
    view, rules, bill = state.visible, state.visible.rules, state.bill
    failed = state.outcome == Outcome.STOP_FAILED
    bill.hoola_multiplier = rules.hoola_multiplier if state.outcome == Outcome.HOOLA else 1
    bill.blast_multiplier = rules.blast_multiplier if state.outcome == Outcome.BLAST else 1
    bill.sole_payer = blamed if (rules.stop_bak == StopBak.PAYS_ALL if failed else rules.thank_you_bak) else NOBODY
    state.points = 0
    for seat in range(view.seats):
        lost = seat != state.winner
        sevens = count(state.hands[seat] & SEVENS) * lost
        by_sevens = rules.seven_multiplier if sevens else 1
        if rules.seven_penalty == SevenPenalty.EACH:
            by_sevens = rules.seven_multiplier**sevens
        unregistered = rules.unregistered_multiplier if lost & (view.board.registered_turn[seat] == 0) else 1
        stop_bak = _STOP_BAK_MULTIPLIER if failed & (seat == blamed) & (rules.stop_bak == StopBak.DOUBLE) else 1
        bill.base[seat] = _base(state, seat) * lost
        bill.unregistered_multiplier[seat] = unregistered
        bill.seven_multiplier[seat] = by_sevens
        bill.stop_bak_multiplier[seat] = stop_bak
        multiplier = unregistered * by_sevens * stop_bak * bill.hoola_multiplier * bill.blast_multiplier
        bill.penalty[seat], bill.bonuses[seat] = bill.base[seat] * multiplier, 0
        if rules.bonuses.length and lost:
            bill.penalty[seat] = _with_bonuses(state, seat, multiplier)
        state.points += bill.penalty[seat]
    bill.sole_payer_multiplier = 1 if bill.sole_payer == NOBODY else rules.sole_payer_multiplier
    state.points *= bill.sole_payer_multiplier


@compiled(entry=True, inline=True)
def owed_points(state: State, seat: int) -> int:
    payer = state.bill.sole_payer
    return state.bill.penalty[seat] if payer == NOBODY else state.points * (seat == payer)


@compiled(entry=True)
def win(state: State, winner: int, outcome: int, blamed: int) -> None:
    """End the round and settle it.

    `blamed` is the seat that called a failed stop, or whose discard the winner claimed to go out; or NOBODY.
    """
    view = state.visible
    state.winner, state.outcome = winner, outcome
    _reckon(state, blamed)
    collected = 0
    for seat in range(view.seats):
        collected += collect(state, seat, owed_points(state, seat))
    pay_winner(state, collected)
    log_public(state, Event.WIN, winner, 0, state.points)
    view.question = OVER


@compiled(inline=True)
def price_question(view: View) -> None:
    """A view shows no price, since what a stop pays depends on the hidden hands."""


@compiled(inline=True)
def next_dealer(state: State) -> int:
    view = state.visible
    if view.rules.next_dealer == NextDealer.NEXT:
        return seat_after(view, view.dealer)
    return view.dealer if state.winner == NOBODY else state.winner
