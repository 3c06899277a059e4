"""The columns that these games add to the four tables. docs/tables.md explains each."""

from manpan.engine import columns
from manpan.engine.columns import DECISION_ROWS, EVENT_ROWS, FLAG, ROUND_ROWS, SEAT_ROWS, column
from manpan.kernel.record import Ints

from .own_rules import MOST_BAKS, MOST_COMBINATIONS
from .variant import PUSHES, SEATS


class RoundRows(columns.CommonRoundRows):
    mission: Ints = column(ROUND_ROWS)
    carry: Ints = column(ROUND_ROWS)
    if PUSHES:
        pushed: Ints = column(ROUND_ROWS, FLAG)
    score: Ints = column(ROUND_ROWS)
    gwang_points: Ints = column(ROUND_ROWS)
    animal_points: Ints = column(ROUND_ROWS)
    godori_points: Ints = column(ROUND_ROWS)
    ribbon_points: Ints = column(ROUND_ROWS)
    hongdan_points: Ints = column(ROUND_ROWS)
    chodan_points: Ints = column(ROUND_ROWS)
    cheongdan_points: Ints = column(ROUND_ROWS)
    pi_points: Ints = column(ROUND_ROWS)
    mission_points: Ints = column(ROUND_ROWS)
    mission_met: Ints = column(ROUND_ROWS, FLAG)
    go_bonus: Ints = column(ROUND_ROWS)
    mission_bonus: Ints = column(ROUND_ROWS)
    go_multiplier: Ints = column(ROUND_ROWS)
    shake_multiplier: Ints = column(ROUND_ROWS)
    bomb_multiplier: Ints = column(ROUND_ROWS)
    pibak_multiplier: Ints = column(ROUND_ROWS)
    gwangbak_multiplier: Ints = column(ROUND_ROWS)
    meongbak_multiplier: Ints = column(ROUND_ROWS)
    gobak_multiplier: Ints = column(ROUND_ROWS)
    mission_multiplier: Ints = column(ROUND_ROWS)
    mission_card_multiplier: Ints = column(ROUND_ROWS, "i8", since=2, earlier=1)
    continue_multiplier: Ints = column(ROUND_ROWS, since=2, earlier=1)
    counter_go_multiplier: Ints = column(ROUND_ROWS, since=2, earlier=1)
    if SEATS > 2:  # A bak above is the higher of the losers'. `next` is the seat after the winner.
        dokbak: Ints = column(ROUND_ROWS, nullable=True)
        dokbak_points: Ints = column(ROUND_ROWS, "i8")
        next_points: Ints = column(ROUND_ROWS, "i8")
        next_pibak_multiplier: Ints = column(ROUND_ROWS)
        next_gwangbak_multiplier: Ints = column(ROUND_ROWS)
        next_gobak_multiplier: Ints = column(ROUND_ROWS)
        next_baks: Ints = column(ROUND_ROWS)
        last_points: Ints = column(ROUND_ROWS, "i8")
        last_pibak_multiplier: Ints = column(ROUND_ROWS)
        last_gwangbak_multiplier: Ints = column(ROUND_ROWS)
        last_gobak_multiplier: Ints = column(ROUND_ROWS)
        last_baks: Ints = column(ROUND_ROWS)
    mission_name: Ints = column(ROUND_ROWS, nullable=True, listed="missions")
    combination: Ints = column((MOST_COMBINATIONS, ROUND_ROWS), FLAG, listed="combinations")
    bak: Ints = column((MOST_BAKS, ROUND_ROWS), FLAG, listed="baks")


class SeatRows(columns.CommonSeatRows):
    side_payments: Ints = column(SEAT_ROWS, "i8", money=True)
    score: Ints = column(SEAT_ROWS)
    gwang: Ints = column(SEAT_ROWS)
    animals: Ints = column(SEAT_ROWS)
    ribbons: Ints = column(SEAT_ROWS)
    pi: Ints = column(SEAT_ROWS)
    goes: Ints = column(SEAT_ROWS)
    shakes: Ints = column(SEAT_ROWS)
    bombs: Ints = column(SEAT_ROWS)
    ppeoks: Ints = column(SEAT_ROWS)
    jjoks: Ints = column(SEAT_ROWS)
    ttadaks: Ints = column(SEAT_ROWS)
    sweeps: Ints = column(SEAT_ROWS)
    steals: Ints = column(SEAT_ROWS)
    if SEATS > 2:
        owed: Ints = column(SEAT_ROWS, "i8")


class DecisionRows(columns.CommonDecisionRows):
    turns_left: Ints = column(DECISION_ROWS)
    score: Ints = column(DECISION_ROWS)
    opponent_score: Ints = column(DECISION_ROWS)
    goes: Ints = column(DECISION_ROWS)
    carry: Ints = column(DECISION_ROWS)
    stake: Ints = column(DECISION_ROWS, "i8")


class EventRows(columns.CommonEventRows):
    count: Ints = column(EVENT_ROWS, "i1")
    score: Ints = column(EVENT_ROWS, "i2")
    points: Ints = column(EVENT_ROWS, "i8")


class Tables(columns.CommonTables):
    rounds: RoundRows
    seats: SeatRows
    decisions: DecisionRows
    events: EventRows
