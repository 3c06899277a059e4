"""The columns that these games add to the four tables. docs/reference/tables.md explains each."""

from manpan.engine.core import columns
from manpan.engine.core.columns import (
    DECISION_ROWS,
    EVENT_ROWS,
    FLAG,
    MEDIUM,
    ROUND_ROWS,
    SEAT_ROWS,
    SMALL,
    bonus_flags,
    column,
)
from manpan.kernel.record import Ints

from ..settings.own_rules import MOST_BAKS, MOST_COMBINATIONS
from ..variant import PUSHES, SEATS


class RoundRows(columns.CommonRoundRows):
    mission: Ints = column(ROUND_ROWS, SMALL)
    carry: Ints = column(ROUND_ROWS, MEDIUM)
    if PUSHES:
        pushed: Ints = column(ROUND_ROWS, FLAG)
    score: Ints = column(ROUND_ROWS, MEDIUM)
    gwang_points: Ints = column(ROUND_ROWS, MEDIUM)
    animal_points: Ints = column(ROUND_ROWS, SMALL)
    godori_points: Ints = column(ROUND_ROWS, MEDIUM)
    ribbon_points: Ints = column(ROUND_ROWS, SMALL)
    hongdan_points: Ints = column(ROUND_ROWS, MEDIUM)
    chodan_points: Ints = column(ROUND_ROWS, MEDIUM)
    cheongdan_points: Ints = column(ROUND_ROWS, MEDIUM)
    pi_points: Ints = column(ROUND_ROWS, SMALL)
    mission_points: Ints = column(ROUND_ROWS, MEDIUM)
    mission_met: Ints = column(ROUND_ROWS, FLAG)
    go_bonus: Ints = column(ROUND_ROWS, SMALL)
    mission_bonus: Ints = column(ROUND_ROWS, MEDIUM)
    go_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    shake_multiplier: Ints = column(ROUND_ROWS)
    bomb_multiplier: Ints = column(ROUND_ROWS)
    pibak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    gwangbak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    meongbak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    gobak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    mission_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    mission_card_multiplier: Ints = column(ROUND_ROWS, "i8")
    continue_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    counter_go_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    # Each bak column above holds the higher of the two losers' multipliers. Below, `next` is the seat after the winner,
    # and `last` is the other loser.
    if SEATS > 2:
        dokbak: Ints = column(ROUND_ROWS, SMALL, nullable=True)
        dokbak_points: Ints = column(ROUND_ROWS, "i8")
        next_points: Ints = column(ROUND_ROWS, "i8")
        next_pibak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        next_gwangbak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        next_gobak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        next_baks: Ints = column(ROUND_ROWS, SMALL)
        last_points: Ints = column(ROUND_ROWS, "i8")
        last_pibak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        last_gwangbak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        last_gobak_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
        last_baks: Ints = column(ROUND_ROWS, SMALL)
    mission_name: Ints = column(ROUND_ROWS, SMALL, nullable=True, listed="missions")
    combination: Ints = column((MOST_COMBINATIONS, ROUND_ROWS), FLAG, listed="combinations")
    bak: Ints = column((MOST_BAKS, ROUND_ROWS), FLAG, listed="baks")
    bonus: Ints = bonus_flags(ROUND_ROWS)
    if SEATS > 2:
        next_bonus: Ints = bonus_flags(ROUND_ROWS)
        last_bonus: Ints = bonus_flags(ROUND_ROWS)


class SeatRows(columns.CommonSeatRows):
    side_payments: Ints = column(SEAT_ROWS, "i8", money=True)
    score: Ints = column(SEAT_ROWS, MEDIUM)
    gwang: Ints = column(SEAT_ROWS, SMALL)
    animals: Ints = column(SEAT_ROWS, SMALL)
    ribbons: Ints = column(SEAT_ROWS, SMALL)
    pi: Ints = column(SEAT_ROWS, SMALL)
    goes: Ints = column(SEAT_ROWS, SMALL)
    shakes: Ints = column(SEAT_ROWS, SMALL)
    bombs: Ints = column(SEAT_ROWS, SMALL)
    ppeoks: Ints = column(SEAT_ROWS, SMALL)
    jjoks: Ints = column(SEAT_ROWS, SMALL)
    ttadaks: Ints = column(SEAT_ROWS, SMALL)
    sweeps: Ints = column(SEAT_ROWS, SMALL)
    steals: Ints = column(SEAT_ROWS, MEDIUM)
    if SEATS > 2:
        owed: Ints = column(SEAT_ROWS, "i8")


class DecisionRows(columns.CommonDecisionRows):
    turns_left: Ints = column(DECISION_ROWS, SMALL)
    score: Ints = column(DECISION_ROWS, MEDIUM)
    opponent_score: Ints = column(DECISION_ROWS, MEDIUM)
    goes: Ints = column(DECISION_ROWS, SMALL)
    carry: Ints = column(DECISION_ROWS, MEDIUM)
    stake: Ints = column(DECISION_ROWS, "i8")


class EventRows(columns.CommonEventRows):
    count: Ints = column(EVENT_ROWS, SMALL)
    score: Ints = column(EVENT_ROWS, MEDIUM)
    points: Ints = column(EVENT_ROWS, "i8")


class Tables(columns.CommonTables):
    rounds: RoundRows
    seats: SeatRows
    decisions: DecisionRows
    events: EventRows
