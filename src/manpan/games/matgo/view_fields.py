"""What a user's Matgo strategy sees. Its fields are public and stay; the records behind them may change."""

from typing import Annotated, NamedTuple

from manpan.engine.fields import Shown
from manpan.engine.state import OVER, Moves
from manpan.engine.steps import ask
from manpan.games.matgo.cards import EVERY_CARD, JOKERS
from manpan.games.matgo.deal import cards_in_pack
from manpan.games.matgo.rules import Gukjin
from manpan.games.matgo.scoring import score_of
from manpan.games.matgo.settlement import stake
from manpan.games.matgo.state import TURNS, UNCONDITIONAL, State, View
from manpan.kernel.intrinsics import read_only
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints


class ViewFields(NamedTuple):
    moves: Annotated[Ints, Shown.MOVES, "The legal moves"]
    question: Annotated[int, Shown.QUESTION, "`lead`, `take`, `go`, `gukjin`, `chongtong` or `push`"]
    seat: Annotated[int, Shown.SEAT, "Your seat"]
    dealer: Annotated[int, Shown.SEAT, "The dealer's seat"]
    rounds_left: Annotated[int, Shown.PLAIN, "Rounds of the match after this one"]
    balances: Annotated[Ints, Shown.PLAIN, "Won, by seat"]
    hand: Annotated[int, Shown.CARDS, "Your hand"]
    floor: Annotated[int, Shown.CARDS, "The floor, with any buried jokers"]
    unseen: Annotated[int, Shown.CARDS, "The stock and the opponent's hand together, less what was shown"]
    shown: Annotated[int, Shown.CARDS, "Cards that the opponent shook and still holds"]
    played: Annotated[int, Shown.CARDS, "At `take`: the played card, if it is not settled yet"]
    flipped: Annotated[int, Shown.CARDS, "At `take`: the flipped card"]
    captured: Annotated[Ints, Shown.CARDS, "Captured cards, by seat"]
    scores: Annotated[tuple[int, int], Shown.PLAIN, "Scores, by seat"]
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
    piles: Annotated[tuple[int, int], Shown.CARDS, "By seat: its ppeok piles on the floor, with their buried jokers"]
    counted_bombs: Annotated[Ints, Shown.PLAIN, "By seat: the bombs that multiply a win"]
    counter_goes: Annotated[Ints, Shown.PLAIN, "By seat: goes called after an opponent's"]
    gukjin_as_pi: Annotated[bool, Shown.PLAIN, "Whether gukjin is fixed as 2 pi, by the rules or by a choice"]


@compiled(inline=True)
def buried_jokers(view: View) -> int:
    jokers = 0
    for month in range(12):
        jokers |= view.board.buried[month]
    return jokers & JOKERS


@compiled(inline=True)
def shown_by_opponent(view: View) -> int:
    return view.board.shown[1 - view.seat] & ~view.board.led[1 - view.seat]


@compiled(inline=True)
def hidden_cards(view: View) -> int:
    """The stock and the opponent's hand."""
    board = view.board
    seen = view.hand | board.floor | board.captured[0] | board.captured[1] | board.played | board.flipped
    return cards_in_pack(view) & ~seen & ~buried_jokers(view)


@compiled(inline=True)
def _piles(view: View, seat: int) -> int:
    cards = view.board.piles[seat] & view.board.floor
    for month in range(12):
        cards |= view.board.buried[month] * (cards >> 4 * month & 15 != 0)
    return cards


@compiled(inline=True)
def view_fields(view: View, moves: Moves) -> ViewFields:
    board, mission = view.board, view.mission
    # numba cannot compile a conditional among so many keyword arguments.
    need = mission.need if mission.cards & EVERY_CARD else 0
    points = mission.points if mission.cards else 0
    multiplier = mission.multiplier if mission.cards else 1
    return ViewFields(
        moves=read_only(moves.moves[: moves.length]),
        question=view.question,
        seat=view.seat,
        dealer=view.dealer,
        rounds_left=view.match_rounds - view.round_index - 1,
        balances=read_only(view.balance[:2]),
        hand=view.hand,
        floor=board.floor | buried_jokers(view),
        unseen=hidden_cards(view) & ~shown_by_opponent(view),
        shown=shown_by_opponent(view),
        played=board.played,
        flipped=board.flipped,
        captured=read_only(board.captured[:2]),
        scores=(score_of(view, board.captured[0]), score_of(view, board.captured[1])),
        goes=read_only(board.goes[:2]),
        shakes=read_only(board.shakes[:2]),
        bombs=read_only(board.bombs[:2]),
        ppeoks=read_only(board.ppeoks[:2]),
        hand_sizes=read_only(board.hand_size[:2]),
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
        flips=read_only(board.flips[:2]),
        go_scores=read_only(board.go_score[:2]),
        piles=(_piles(view, 0), _piles(view, 1)),
        counted_bombs=read_only(board.counted_bombs[:2]),
        counter_goes=read_only(board.counter_goes[:2]),
        gukjin_as_pi=board.gukjin == Gukjin.PI,
    )


@compiled(inline=True)
def show_to(state: State, seat: int) -> None:
    ask(state, seat, OVER)
    state.visible.continued = state.continued[seat] != 0
