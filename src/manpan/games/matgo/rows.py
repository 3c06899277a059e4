"""Filling the columns that Matgo adds to the tables."""

from manpan.games.matgo.cards import GWANG, RIBBONS
from manpan.games.matgo.missions import meets_mission
from manpan.games.matgo.scoring import animal_count, pi_value, readings, score_as, score_of, score_parts
from manpan.games.matgo.settlement import stake
from manpan.games.matgo.state import TURNS, UNCONDITIONAL, Event, Outcome, Question, State, View
from manpan.games.matgo.tables import Tables
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled


@compiled(inline=True)
def fill_round(tables: Tables, row: int, state: State) -> None:
    rows = tables.rounds
    view, board, bill = state.visible, state.visible.board, state.visible.board.bill
    stopped = state.outcome == Outcome.STOP
    cards = board.captured[state.winner] if stopped else 0
    rows.turns[row] = board.turns[0] + board.turns[1]
    rows.mission[row] = (view.mission.cards != 0) + (view.mission.cards == UNCONDITIONAL)
    rows.carry[row] = board.carry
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
    rows.pibak_multiplier[row] = bill.pibak_multiplier if stopped else 1
    rows.gwangbak_multiplier[row] = bill.gwangbak_multiplier if stopped else 1
    rows.meongbak_multiplier[row] = bill.meongbak_multiplier if stopped else 1
    rows.gobak_multiplier[row] = bill.gobak_multiplier if stopped else 1
    rows.mission_multiplier[row] = bill.mission_multiplier if stopped else 1
    rows.mission_card_multiplier[row] = bill.mission_card_multiplier if stopped else 1
    rows.continue_multiplier[row] = bill.continue_multiplier if stopped else 1
    rows.counter_go_multiplier[row] = bill.counter_go_multiplier if stopped else 1
    if view.rules.missions.length:
        rows.mission_name[row] = view.mission.number - 1
    for place in range(view.rules.combinations.length):
        rows.combination[place, row] = stopped & bill.combinations >> place
    for place in range(view.rules.baks.length):
        rows.bak[place, row] = stopped & bill.baks >> place


@compiled(inline=True)
def fill_seat(tables: Tables, row: int, state: State, seat: int) -> None:
    rows = tables.seats
    view, board = state.visible, state.visible.board
    cards = board.captured[seat]
    one, other = readings(board)
    as_pi = other if score_as(view, cards, other) > score_as(view, cards, one) else one
    if (seat == state.winner) & (state.outcome == Outcome.STOP):
        as_pi = state.visible.board.bill.gukjin_as_pi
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


@compiled(inline=True)
def is_decision(view: View) -> bool:
    return (view.question == Question.GO) | (view.question == Question.PUSH)


@compiled(inline=True)
def fill_decision(tables: Tables, row: int, view: View) -> None:
    rows = tables.decisions
    board, seat = view.board, view.seat
    rows.turns_left[row] = TURNS - board.turns[seat]
    rows.score[row] = score_of(view, board.captured[seat])
    rows.opponent_score[row] = score_of(view, board.captured[1 - seat])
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
