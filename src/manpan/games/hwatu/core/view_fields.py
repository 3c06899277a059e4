"""What a user's strategy sees. These fields are public and must stay, though the records behind them may change."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from manpan.engine.core.fields import Shown
from manpan.engine.core.state import OVER, Moves
from manpan.engine.core.steps import ask
from manpan.kernel.intrinsics import read_only
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..cards import EVERY_CARD, JOKERS
from ..settings.rules import Gukjin
from ..variant import SEATS
from .deal import cards_in_pack
from .scoring import score_of
from .seats import of_all, of_opponents
from .settlement import stake
from .state import TURNS, UNCONDITIONAL, State, View


class ViewFields(NamedTuple):
    moves: Annotated[Ints, Shown.MOVES, "The legal moves"]
    question: Annotated[int, Shown.QUESTION, "`lead`, `take`, `go`, `gukjin`, `chongtong` or `push`"]
    seat: Annotated[int, Shown.SEAT, "Your seat"]
    dealer: Annotated[int, Shown.SEAT, "The dealer's seat"]
    rounds_left: Annotated[int, Shown.PLAIN, "Rounds of the match after this one"]
    balances: Annotated[Ints, Shown.PLAIN, "Won, by seat"]
    hand: Annotated[int, Shown.CARDS, "Your hand"]
    floor: Annotated[int, Shown.CARDS, "The floor, with any buried jokers"]
    unseen: Annotated[int, Shown.CARDS, "The stock and the other hands together, less what was shown"]
    shown: Annotated[int, Shown.CARDS, "Cards that an opponent shook and still holds"]
    played: Annotated[int, Shown.CARDS, "At `take`: the played card, if it is not settled yet"]
    flipped: Annotated[int, Shown.CARDS, "At `take`: the flipped card"]
    captured: Annotated[Ints, Shown.CARDS, "Captured cards, by seat"]
    scores: Annotated[tuple[int, ...], Shown.PLAIN, "Scores, by seat"]
    goes: Annotated[Ints, Shown.PLAIN, "Goes called, by seat"]
    shakes: Annotated[Ints, Shown.PLAIN, "Shakes, by seat"]
    bombs: Annotated[Ints, Shown.PLAIN, "Bombs, by seat"]
    ppeoks: Annotated[Ints, Shown.PLAIN, "Ppeoks made, by seat"]
    hand_sizes: Annotated[Ints, Shown.PLAIN, "Cards in hand, by seat"]
    turns_left: Annotated[int, Shown.PLAIN, "Your turns after this one"]
    mission: Annotated[int, Shown.CARDS, "The cards of a conditional mission"]
    unconditional_mission: Annotated[bool, Shown.PLAIN, "Whether the round's mission is unconditional"]
    carry: Annotated[int, Shown.PLAIN, "The round's carry"]
    pot: Annotated[int, Shown.PLAIN, "Points in the pot"]
    stake: Annotated[int, Shown.PLAIN, "At `go` and `push`: the points that stopping or settling wins"]
    refills_used: Annotated[Ints, Shown.PLAIN, "Refills taken in this match, by seat"]
    mission_need: Annotated[int, Shown.PLAIN, "How many of the mission's cards it takes"]
    mission_points: Annotated[int, Shown.PLAIN, "The mission's points, or 0 without one"]
    mission_multiplier: Annotated[int, Shown.PLAIN, "The mission's multiplier, or 1 without one"]
    continued: Annotated[bool, Shown.PLAIN, "Whether you played on with a chongtong"]
    round: Annotated[int, Shown.PLAIN, "The round's number in the match, from 0"]
    flips: Annotated[Ints, Shown.PLAIN, "Flips in hand from bombs, by seat"]
    go_scores: Annotated[Ints, Shown.PLAIN, "By seat: the score at its last go, or 0"]
    piles: Annotated[tuple[int, ...], Shown.CARDS, "By seat: its ppeok piles on the floor, with their buried jokers"]
    counted_bombs: Annotated[Ints, Shown.PLAIN, "By seat: the bombs that multiply a win"]
    counter_goes: Annotated[Ints, Shown.PLAIN, "By seat: goes called after an opponent's"]
    gukjin_as_pi: Annotated[bool, Shown.PLAIN, "Whether gukjin is fixed as 2 pi, by the rules or by a choice"]
    last_goes: Annotated[Ints, Shown.PLAIN, "By seat: which of the round's goes was its last, from 1; or 0"]
    shown_by: Annotated[tuple[int, ...], Shown.CARDS, "By seat: the cards that it shook and still holds"]
    wins_before: Annotated[Ints, Shown.UNOBSERVED, "By seat: wins in a row, before this round"]
    losses_before: Annotated[Ints, Shown.UNOBSERVED, "By seat: losses in a row, before this round"]
    turns: Annotated[Ints, Shown.UNOBSERVED, "Turns begun, by seat"]
    jjoks: Annotated[Ints, Shown.UNOBSERVED, "Jjoks, by seat"]
    ttadaks: Annotated[Ints, Shown.UNOBSERVED, "Ttadaks, by seat"]
    sweeps: Annotated[Ints, Shown.UNOBSERVED, "Sweeps, by seat"]
    steals: Annotated[Ints, Shown.UNOBSERVED, "Pi cards stolen, by seat"]


@compiled(inline=True)
def buried_jokers(view: View) -> int:
    jokers = 0
    for month in range(12):
        jokers |= view.board.buried[month]
    return jokers & JOKERS


@compiled(inline=True)
def still_shown(view: View, seat: int) -> int:
    return view.board.shown[seat] & ~view.board.led[seat]


@compiled(inline=True)
def shown_by_opponent(view: View) -> int:
    return of_opponents(view.board.shown, view.seat) & ~of_opponents(view.board.led, view.seat)


@compiled(inline=True)
def hidden_cards(view: View) -> int:
    """The cards in the stock and in the other hands."""
    board = view.board
    seen = view.hand | board.floor | of_all(board.captured) | board.played | board.flipped
    return cards_in_pack(view) & ~seen & ~buried_jokers(view)


@compiled(inline=True)
def _piles(view: View, seat: int) -> int:
    cards = view.board.piles[seat] & view.board.floor
    for month in range(12):
        cards |= view.board.buried[month] * (cards >> 4 * month & 15 != 0)
    return cards


@compiled(inline=True)
def _score(view: View, seat: int) -> int:
    return score_of(view, view.board.captured[seat])


@compiled(inline=True)
def _by_seat(fact: Callable[[View, int], int], view: View) -> tuple[int, ...]:
    """A tuple of one fact for each seat. It is written out, because numba cannot build a tuple in a loop."""
    if SEATS == 2:
        return fact(view, 0), fact(view, 1)
    return fact(view, 0), fact(view, 1), fact(view, 2)


@compiled(inline=True)
def view_fields(view: View, moves: Moves) -> ViewFields:
    board, mission = view.board, view.mission
    # These are worked out first, since numba cannot compile a conditional inside a call with this many keywords.
    need = mission.need if mission.cards & EVERY_CARD else 0
    points = mission.points if mission.cards else 0
    multiplier = mission.multiplier if mission.cards else 1
    return ViewFields(
        moves=read_only(moves.moves[: moves.length]),
        question=view.question,
        seat=view.seat,
        dealer=view.dealer,
        rounds_left=view.match_rounds - view.round_index - 1,
        balances=read_only(view.balance[:SEATS]),
        hand=view.hand,
        floor=board.floor | buried_jokers(view),
        unseen=hidden_cards(view) & ~shown_by_opponent(view),
        shown=shown_by_opponent(view),
        played=board.played,
        flipped=board.flipped,
        captured=read_only(board.captured[:SEATS]),
        scores=_by_seat(_score, view),
        goes=read_only(board.goes[:SEATS]),
        shakes=read_only(board.shakes[:SEATS]),
        bombs=read_only(board.bombs[:SEATS]),
        ppeoks=read_only(board.ppeoks[:SEATS]),
        hand_sizes=read_only(board.hand_size[:SEATS]),
        turns_left=TURNS - board.turns[view.seat],
        mission=mission.cards & EVERY_CARD,
        unconditional_mission=mission.cards == UNCONDITIONAL,
        carry=board.carry,
        pot=view.pot,
        stake=stake(view),
        refills_used=read_only(view.refills_used[: view.seats]),
        mission_need=need,
        mission_points=points,
        mission_multiplier=multiplier,
        continued=view.continued,
        round=view.round_index,
        flips=read_only(board.flips[:SEATS]),
        go_scores=read_only(board.go_score[:SEATS]),
        piles=_by_seat(_piles, view),
        counted_bombs=read_only(board.counted_bombs[:SEATS]),
        counter_goes=read_only(board.counter_goes[:SEATS]),
        gukjin_as_pi=board.gukjin == Gukjin.PI,
        last_goes=read_only(board.last_go[:SEATS]),
        shown_by=_by_seat(still_shown, view),
        wins_before=read_only(view.wins_before[: view.seats]),
        losses_before=read_only(view.losses_before[: view.seats]),
        turns=read_only(board.turns[:SEATS]),
        jjoks=read_only(board.jjoks[:SEATS]),
        ttadaks=read_only(board.ttadaks[:SEATS]),
        sweeps=read_only(board.sweeps[:SEATS]),
        steals=read_only(board.steals[:SEATS]),
    )


@compiled(inline=True)
def show_to(state: State, seat: int) -> None:
    ask(state, seat, OVER)
    state.visible.continued = state.continued[seat] != 0
