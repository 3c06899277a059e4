"""The records through which Python directs the compiled loops: who plays, how far to go, and what came back."""

from manpan.base import limits
from manpan.engine.core.state import MOST_SEATS
from manpan.kernel.record import Function, Ints, Record, Stream, array

CHART_SIDE = 32
CHARTS = 2
CHART_SHAPE = (CHARTS, CHART_SIDE, CHART_SIDE, CHART_SIDE)


class Parameters(Record):
    """Room for any strategy's parameters. Each strategy recasts these words as its own record."""

    words: Ints = array(48)


class Slot(Record):
    """What the round loop keeps for one player. A player keeps its slot while it moves from seat to seat."""

    strategy: Function
    parameters: Parameters
    dice: Stream
    seat: int
    listener: int
    """The address of a C function to call after each round, or 0 for none. The function returns 0 if it failed."""
    believed: int
    """The address of a state whose rules the strategy is shown in place of the true ones, or 0 for none."""
    built_in: bool
    """Whether the strategy is built in. If so, the loop makes forced moves without asking it."""
    charted: bool
    chart: Ints = array(CHARTS * CHART_SIDE**3, "i1")
    """Answers that override the strategy, indexed by `chart_cell`: 1 is bold, -1 is safe, and 0 asks the strategy."""


class Sitting(Record):
    """A match whose players, balances and length are its own. The loop also sums its rounds here."""

    key: int
    """It picks the deals, as the number of any other match does."""
    rounds: int
    slot_of: Ints = array(MOST_SEATS)
    balance: Ints = array(MOST_SEATS)
    """Each seat's balance at first, and then after each round."""
    floor: Ints = array(MOST_SEATS)
    """The sitting ends once a round leaves a seat with less than this."""
    fees: Ints = array(MOST_SEATS)
    played: int
    wins: int
    dealer_wins: int
    payouts: float
    points: float


class Control(Record):
    """What the round loop is to play, and how far it has come."""

    seed: int
    last_match: int
    logged_matches: int
    first_logged_round: int
    last_round: int
    """The index of the last round to play in each match, even if the match could go on."""
    rounds_played: int
    rotating: bool
    in_match: bool
    slot_of: Ints = array(MOST_SEATS)
    label_of: Ints = array(MOST_SEATS * limits.SERVICE_GROUPS)
    """For each slot, the code of its strategy in the seats table."""
    bankroll_of: Ints = array(MOST_SEATS)
    sittings: int
    first_sitting: int
    """The address of an array of sittings to play, or 0 for none, and the number of the match that is its first."""
    halted: bool
    """Another thread sets this to stop the loop, because compiled code cannot see Ctrl-C."""
    failed: bool
    """Set when a user's strategy gave no legal move, or when its listener failed."""
    called: int
    """The slot that was called last, and so the one to blame for a failure."""


class Answer(Record):
    """One answer in a logged round. The view in which it was given is kept at the same index of another array."""

    match: int
    round: int
    seq: int
    seat: int
    strategy: int
    question: int
    move: int
    net: int
    """The seat's net for the whole round, in won."""


class Judgement(Record):
    """How an answer compares with a learned player's best move. `best` is 0 if only one move was legal."""

    best: int
    loss: int
    kind: int
    best_kind: int
