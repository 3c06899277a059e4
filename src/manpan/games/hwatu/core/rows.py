"""Filling the columns that these games add to the tables."""

from manpan.engine.core.state import NOBODY
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import either
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..cards import GWANG, RIBBONS
from ..variant import PUSHES, SEATS
from .facts import OF_A_LOSERS_GUKJIN
from .missions import meets_mission
from .scoring import (
    animal_count,
    best_opponents_score,
    pi_value,
    score_as,
    score_of,
    score_parts,
    scores_best_as_pi,
)
from .seats import seats_after, summed
from .settlement import stake
from .state import OPPONENTS, TURNS, UNCONDITIONAL, Bill, Event, Outcome, Question, State, View
from .tables import RoundRows, Tables


@compiled(inline=True)
def _highest(multipliers: Ints) -> int:
    return max(multipliers[0], multipliers[OPPONENTS - 1])


@compiled(inline=True)
def _of_loser(bill: Bill, place: int, stopped: bool) -> tuple[int, int, int, int, int]:
    if not stopped:
        return bill.payments[place], 1, 1, 1, 0
    multipliers = bill.pibak_multiplier[place], bill.gwangbak_multiplier[place], bill.gobak_multiplier[place]
    return (bill.shares[place], *multipliers, bill.baks[place])


@compiled(inline=True)
def _fill_losers(rows: RoundRows, row: int, state: State) -> None:
    bill, stopped = state.visible.board.bill, state.outcome == Outcome.STOP
    rows.dokbak[row] = bill.dokbak if stopped else NOBODY
    rows.dokbak_points[row] = stopped * max(bill.shares[0] - bill.payments[0], bill.shares[1] - bill.payments[1])
    (
        rows.next_points[row],
        rows.next_pibak_multiplier[row],
        rows.next_gwangbak_multiplier[row],
        rows.next_gobak_multiplier[row],
        rows.next_baks[row],
    ) = _of_loser(bill, 0, stopped)
    (
        rows.last_points[row],
        rows.last_pibak_multiplier[row],
        rows.last_gwangbak_multiplier[row],
        rows.last_gobak_multiplier[row],
        rows.last_baks[row],
    ) = _of_loser(bill, 1, stopped)
    for place in range(state.visible.rules.bonuses.length):
        rows.next_bonus[place, row] = stopped & bill.bonuses[0] >> place
        rows.last_bonus[place, row] = stopped & bill.bonuses[1] >> place


@compiled(inline=True)
def fill_round(tables: Tables, row: int, state: State) -> None:
    rows = tables.rounds
    view, board, bill = state.visible, state.visible.board, state.visible.board.bill
    stopped = state.outcome == Outcome.STOP
    cards = board.captured[state.winner] if stopped else 0
    rows.turns[row] = summed(board.turns)
    rows.mission[row] = (view.mission.cards != 0) + (view.mission.cards == UNCONDITIONAL)
    rows.carry[row] = board.carry
    if PUSHES:
        rows.pushed[row] = board.pushed
    rows.score[row] = bill.score if stopped else 0
    (
        rows.gwang_points[row],
        rows.animal_points[row],
        rows.godori_points[row],
        rows.ribbon_points[row],
        rows.hongdan_points[row],
        rows.chodan_points[row],
        rows.cheongdan_points[row],
        rows.pi_points[row],
        rows.mission_points[row],
    ) = score_parts(view, cards, bill.gukjin_as_pi)
    rows.mission_met[row] = stopped & meets_mission(view, cards)
    rows.go_bonus[row] = bill.go_bonus if stopped else 0
    rows.mission_bonus[row] = bill.mission_bonus if stopped else 0
    rows.go_multiplier[row] = bill.go_multiplier if stopped else 1
    rows.shake_multiplier[row] = bill.shake_multiplier if stopped else 1
    rows.bomb_multiplier[row] = bill.bomb_multiplier if stopped else 1
    rows.pibak_multiplier[row] = _highest(bill.pibak_multiplier) if stopped else 1
    rows.gwangbak_multiplier[row] = _highest(bill.gwangbak_multiplier) if stopped else 1
    rows.meongbak_multiplier[row] = bill.meongbak_multiplier if stopped else 1
    rows.gobak_multiplier[row] = _highest(bill.gobak_multiplier) if stopped else 1
    rows.mission_multiplier[row] = bill.mission_multiplier if stopped else 1
    rows.mission_card_multiplier[row] = bill.mission_card_multiplier if stopped else 1
    rows.continue_multiplier[row] = bill.continue_multiplier if stopped else 1
    rows.counter_go_multiplier[row] = bill.counter_go_multiplier if stopped else 1
    if view.rules.missions.length:
        rows.mission_name[row] = view.mission.number - 1
    for place in range(view.rules.combinations.length):
        rows.combination[place, row] = stopped & bill.combinations >> place
    for place in range(view.rules.baks.length):
        rows.bak[place, row] = stopped & (bill.baks[0] | bill.baks[OPPONENTS - 1]) >> place
    for place in range(view.rules.bonuses.length):
        rows.bonus[place, row] = stopped & (bill.bonuses[0] | bill.bonuses[OPPONENTS - 1]) >> place
    if SEATS > 2:
        _fill_losers(rows, row, state)


@compiled(inline=True)
def fill_seat(tables: Tables, row: int, state: State, seat: int) -> None:
    rows = tables.seats
    view, board = state.visible, state.visible.board
    cards = board.captured[seat]
    stopped = (seat == state.winner) & (state.outcome == Outcome.STOP)
    as_pi = either(stopped, board.bill.gukjin_as_pi, scores_best_as_pi(board, cards)) != 0
    if view.rules.bonuses.named & OF_A_LOSERS_GUKJIN and state.outcome == Outcome.STOP and not stopped:
        as_pi = board.bill.losers_gukjin_as_pi[seats_after(state.winner, seat) - 1] != 0
    rows.side_payments[row] = board.side_payments[seat]
    rows.score[row] = score_as(view, cards, as_pi)
    rows.gwang[row] = count(cards & GWANG)
    rows.animals[row] = animal_count(cards, as_pi)
    rows.ribbons[row] = count(cards & RIBBONS)
    rows.pi[row] = pi_value(cards, as_pi)
    rows.goes[row] = board.goes[seat]
    rows.shakes[row] = board.shakes[seat]
    rows.bombs[row] = board.bombs[seat]
    rows.ppeoks[row] = board.ppeoks[seat]
    rows.jjoks[row] = board.jjoks[seat]
    rows.ttadaks[row] = board.ttadaks[seat]
    rows.sweeps[row] = board.sweeps[seat]
    rows.steals[row] = board.steals[seat]
    if SEATS > 2:
        lost = (state.winner != NOBODY) & (state.winner != seat)
        rows.owed[row] = board.bill.payments[seats_after(state.winner, seat) - 1] if lost else 0


@compiled(inline=True)
def is_decision(view: View) -> bool:
    return (view.question == Question.GO) | (view.question == Question.PUSH)


@compiled(inline=True)
def fill_decision(tables: Tables, row: int, view: View) -> None:
    rows = tables.decisions
    board, seat = view.board, view.seat
    rows.turns_left[row] = TURNS - board.turns[seat]
    rows.score[row] = score_of(view, board.captured[seat])
    rows.opponent_score[row] = best_opponents_score(view, seat)
    rows.goes[row] = board.goes[seat]
    rows.carry[row] = board.carry
    rows.stake[row] = stake(view)


@compiled(inline=True)
def fill_event(tables: Tables, row: int, event: int, value: int) -> None:
    rows = tables.events
    scored = (event == Event.GO) | (event == Event.STOP)
    paid = (event == Event.WIN) | (event == Event.SIDE_PAYMENT)
    rows.count[row] = 0 if scored | paid else value
    rows.score[row] = value if scored else 0
    rows.points[row] = value if paid else 0
