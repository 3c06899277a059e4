"""What a user's Hoola strategy sees.

These fields are public and must stay, though the records behind them may change.
"""

from typing import Annotated, NamedTuple

from manpan.engine.core.fields import Shown
from manpan.engine.core.state import OVER, Moves
from manpan.engine.core.steps import ask
from manpan.games.hoola.cards import EVERY_CARD
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.state import MOST_MELDS, State, View
from manpan.kernel.intrinsics import read_only
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints


class ViewFields(NamedTuple):
    moves: Annotated[Ints, Shown.MOVES, "The legal moves"]
    question: Annotated[int, Shown.QUESTION, "`claim`, `draw`, `stop` (draw or stop) or `lay` (lay down or discard)"]
    seat: Annotated[int, Shown.SEAT, "Your seat"]
    dealer: Annotated[int, Shown.SEAT, "The dealer's seat"]
    rounds_left: Annotated[int, Shown.PLAIN, "Rounds of the match after this one"]
    balances: Annotated[Ints, Shown.PLAIN, "Won, by seat"]
    hand: Annotated[int, Shown.CARDS, "Your hand"]
    total: Annotated[int, Shown.PLAIN, "Your hand's total"]
    melds: Annotated[Ints, Shown.CARDS, "The melds on the table, in the order laid", MOST_MELDS]
    offered: Annotated[int, Shown.CARDS, "At `claim`: the discard on offer"]
    discards: Annotated[int, Shown.CARDS, "Discards that nobody claimed"]
    unseen: Annotated[int, Shown.CARDS, "The stock and the other hands together"]
    stock_size: Annotated[int, Shown.PLAIN, "Cards in the stock"]
    hand_sizes: Annotated[Ints, Shown.PLAIN, "Cards in hand, by seat"]
    turns: Annotated[Ints, Shown.PLAIN, "Turns begun, by seat"]
    registered: Annotated[Ints, Shown.PLAIN, "By seat: the turn on which it registered, or 0 if it has not"]
    refills_used: Annotated[Ints, Shown.PLAIN, "Refills taken in this match, by seat"]
    round: Annotated[int, Shown.PLAIN, "The round's number in the match, from 0"]
    meld_owners: Annotated[Ints, Shown.SEAT, "The seat that laid each meld", MOST_MELDS]
    discarder: Annotated[int, Shown.SEAT, "The seat that discarded last, or None"]
    wins_before: Annotated[Ints, Shown.UNOBSERVED, "By seat: wins in a row, before this round"]
    losses_before: Annotated[Ints, Shown.UNOBSERVED, "By seat: losses in a row, before this round"]
    sets: Annotated[Ints, Shown.UNOBSERVED, "Sets laid, by seat"]
    runs: Annotated[Ints, Shown.UNOBSERVED, "Runs laid, by seat"]
    lone_sevens: Annotated[Ints, Shown.UNOBSERVED, "Lone sevens laid, by seat"]
    layoffs: Annotated[Ints, Shown.UNOBSERVED, "Cards laid off, by seat"]
    claims: Annotated[Ints, Shown.UNOBSERVED, "Discards claimed, by seat"]


@compiled(inline=True)
def hidden_cards(view: View) -> int:
    return EVERY_CARD & ~view.hand & ~view.board.exposed


@compiled(inline=True)
def view_fields(view: View, moves: Moves) -> ViewFields:
    board = view.board
    discards = board.exposed & ~board.offered
    for place in range(board.meld_count):
        discards &= ~board.melds[place]
    return ViewFields(
        moves=read_only(moves.moves[: moves.length]),
        question=view.question,
        seat=view.seat,
        dealer=view.dealer,
        rounds_left=view.match_rounds - view.round_index - 1,
        balances=read_only(view.balance[: view.seats]),
        hand=view.hand,
        total=total(view.rules, view.hand),
        melds=read_only(board.melds[: board.meld_count]),
        offered=board.offered,
        discards=discards,
        unseen=hidden_cards(view),
        stock_size=board.stock_size,
        hand_sizes=read_only(board.hand_size[: view.seats]),
        turns=read_only(board.turns[: view.seats]),
        registered=read_only(board.registered_turn[: view.seats]),
        refills_used=read_only(view.refills_used[: view.seats]),
        round=view.round_index,
        meld_owners=read_only(board.meld_owners[: board.meld_count]),
        discarder=board.discarder,
        wins_before=read_only(view.wins_before[: view.seats]),
        losses_before=read_only(view.losses_before[: view.seats]),
        sets=read_only(board.sets[: view.seats]),
        runs=read_only(board.runs[: view.seats]),
        lone_sevens=read_only(board.lone_sevens[: view.seats]),
        layoffs=read_only(board.layoffs[: view.seats]),
        claims=read_only(board.claims[: view.seats]),
    )


@compiled(inline=True)
def show_to(state: State, seat: int) -> None:
    ask(state, seat, OVER)
    # A card stays on offer only while some seat can claim it, so showing it would give that away.
    state.visible.board.offered = 0
