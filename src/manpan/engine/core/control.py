"""What the round loop is told: who plays, and how far."""

from manpan.engine.core.state import MOST_SEATS
from manpan.kernel.record import Ints, Record, Stream, array

CHART_SIDE = 32
CHARTS = 2
CHART_SHAPE = (CHARTS, CHART_SIDE, CHART_SIDE, CHART_SIDE)


class Parameters(Record):
    """Room for any strategy's parameters; the strategy recasts it."""

    words: Ints = array(48)


class Slot(Record):
    """A player's place in the round loop."""

    parameters: Parameters
    dice: Stream
    seat: int
    listener: int
    """The address of a C function to call after each round, which returns 0 if it failed; or 0."""
    built_in: bool
    """Then it need not be asked for a forced move."""
    charted: bool
    chart: Ints = array(CHARTS * CHART_SIDE**3, "i1")
    """By `chart_cell`: 1 for the bold answer, -1 for the safe one, 0 to ask the strategy."""


class Control(Record):
    """What the round loop is to play, and how far it has come."""

    seed: int
    last_match: int
    logged_matches: int
    first_logged_round: int
    last_round: int
    """Each match is left after this round."""
    rounds_played: int
    rotating: bool
    in_match: bool
    slot_of: Ints = array(MOST_SEATS)
    label_of: Ints = array(MOST_SEATS)
    """By slot: its strategy's code in the seats table."""
    bankroll_of: Ints = array(MOST_SEATS)
    halted: bool
    """Set from another thread; compiled code cannot see Ctrl-C."""
    failed: bool
    """A user's strategy gave no legal move, or its listener failed."""
    called: int
    """The slot that was last called."""


class Answer(Record):
    """One answer of a logged round. The view in which it was given is kept beside it."""

    match: int
    round: int
    seq: int
    seat: int
    strategy: int
    question: int
    move: int
    net: int
    """The seat's, for the whole round."""


class Reading(Record):
    """How far a log has been followed."""

    entries: int
    answers: int
    """Written since the last call. Likewise `rounds`."""
    rounds: int
    match_of: Ints = array(1024)
    """For each of those rounds."""


class Judgement(Record):
    """Of an answer. Where there was no choice, `best` is 0."""

    best: int
    loss: int
    kind: int
    best_kind: int
