"""The deal and a turn, in the order of the rules: thank-you, start, lay down, discard.

Each step runs on until somebody must be asked.
"""

from manpan.engine.core.state import NOBODY
from manpan.engine.core.steps import (
    add_to_history,
    ask,
    log_public,
    log_secret,
    round_key,
    seat_after,
    take_many,
    take_top,
)
from manpan.games.hoola.cards import EVERY_CARD, SEVENS
from manpan.games.hoola.core.melds import completers, ends_of, is_set, rank_sum, total
from manpan.games.hoola.core.settlement import go_out, run_out_of_stock
from manpan.games.hoola.core.state import HAND_SIZE, Event, Question, State, View
from manpan.games.hoola.settings.rules import Rules
from manpan.kernel.bits import count, first_of, holds, lowest
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, shuffle_into

_LOW_BLAST = 15


@compiled(entry=True)
def cards_in_pack(view: View) -> int:
    return EVERY_CARD


@compiled(inline=True)
def open_match(view: View) -> None:
    """Nothing but money and the deal passes from round to round."""


@compiled(entry=True)
def shuffle(state: State) -> None:
    stream = local(Stream)
    stream.counter = round_key(state, Purpose.SHUFFLE)
    state.pack_size = shuffle_into(stream, state.pack, EVERY_CARD)


@compiled
def deal(state: State) -> None:
    view, board = state.visible, state.visible.board
    clear(board)
    seat = view.dealer
    for _ in range(view.seats):
        state.hands[seat] = take_many(state, HAND_SIZE)
        board.hand_size[seat] = HAND_SIZE
        state.passes[seat] = 0
        seat = seat_after(view, seat)
    board.discarder = NOBODY
    if view.rules.upcard:
        board.offered = board.exposed = take_top(state)
        log_public(state, Event.UPCARD, NOBODY, board.offered, 0)
    board.stock_size = state.pack_size - state.top
    _offer_discard(state, view.dealer)


# 1. Thank-you


@compiled(inline=True)
def _next_in_turn(view: View) -> int:
    return view.dealer if view.board.discarder == NOBODY else seat_after(view, view.board.discarder)


@compiled(inline=True)
def _next_to_ask(view: View, seat: int) -> int:
    seat = seat_after(view, seat)
    return seat if view.rules.battle and view.board.discarder not in (NOBODY, seat) else NOBODY


@compiled(inline=True)
def _offer_discard(state: State, seat: int) -> None:
    """Ask the first seat that can claim the discard, from `seat` on. If no seat can, start the next turn."""
    view = state.visible
    while seat != NOBODY:
        if completers(view.rules, state.hands[seat]) & view.board.offered:
            ask(state, seat, Question.CLAIM)
            return
        seat = _next_to_ask(view, seat)
    view.board.offered = 0
    _start_turn(state, _next_in_turn(view))


@compiled
def decline(state: State) -> None:
    seat = state.visible.seat
    log_secret(state, Event.PASS, seat, 0, 0)
    state.passes[seat] += 1
    _offer_discard(state, _next_to_ask(state.visible, seat))


@compiled
def claim(state: State, cards: int) -> None:
    view, seat, board = state.visible, state.visible.seat, state.visible.board
    skipped = _next_in_turn(view)
    while skipped != seat:
        board.turns_lost[skipped] += 1
        skipped = seat_after(view, skipped)
    _begin_turn(view, seat, board.discarder)
    board.claims[seat] += 1
    board.offered = 0
    lay_meld(state, Event.CLAIM, cards)


# 2. Start of a turn


@compiled(inline=True)
def _begin_turn(view: View, seat: int, claimed_from: int) -> None:
    board = view.board
    board.turns[seat] += 1
    board.fresh = board.registered_turn[seat] == 0
    board.claimed_from = claimed_from


@compiled(inline=True)
def may_stop(rules: Rules, hand: int) -> bool:
    return (count(hand) <= rules.stop_cards) & (total(rules, hand) <= rules.stop_limit)


@compiled(inline=True)
def may_blast(view: View) -> bool:
    if not (view.rules.blast and view.board.fresh):
        return False
    return holds(view.hand, SEVENS) or not _LOW_BLAST < rank_sum(view.hand) < view.rules.blast_high


@compiled(inline=True)
def _start_turn(state: State, seat: int) -> None:
    view = state.visible
    if view.board.stock_size == 0:
        run_out_of_stock(state, seat)
    else:
        _begin_turn(view, seat, NOBODY)
        ask(state, seat, Question.STOP if may_stop(view.rules, state.hands[seat]) else Question.DRAW)


@compiled(inline=True)
def draw(state: State) -> None:
    view, seat = state.visible, state.visible.seat
    card = take_top(state)
    log_secret(state, Event.DRAW, seat, card, 0)
    add_to_history(view, Event.DRAW, seat, 0, 0)
    state.hands[seat] |= card
    view.board.hand_size[seat] += 1
    view.board.stock_size -= 1
    ask(state, seat, Question.LAY)


# 3. Lay down


@compiled(inline=True)
def _give_up(state: State, cards: int) -> bool:
    """Take cards from the moving seat's hand. If that empties the hand, end the round and return False."""
    seat, board = state.visible.seat, state.visible.board
    state.hands[seat] &= ~cards
    board.hand_size[seat] = count(state.hands[seat])
    board.exposed |= cards
    if not state.hands[seat]:
        go_out(state, seat)
    return state.hands[seat] != 0


@compiled(inline=True)
def extend_meld(view: View, place: int, cards: int) -> None:
    board = view.board
    board.melds[place] |= cards
    board.ends[place] = ends_of(view.rules, board.melds[place])
    # A meld stops accepting a card that is still in play only when a lone seven becomes a pair. So the ends are rebuilt
    # from every meld only under `seven_pairs`.
    afresh = view.rules.seven_pairs
    run_ends, set_ends = (0, 0) if afresh else (board.run_ends, board.set_ends)
    for other in range(0 if afresh else place, board.meld_count if afresh else place + 1):
        of_a_set = board.ends[other] * is_set(board.melds[other])
        set_ends |= of_a_set
        run_ends |= board.ends[other] ^ of_a_set
    board.run_ends, board.set_ends = run_ends, set_ends


@compiled(inline=True)
def _lay(state: State, place: int, cards: int) -> None:
    extend_meld(state.visible, place, cards)
    if _give_up(state, cards):
        ask(state, state.visible.seat, Question.LAY)


@compiled
def lay_meld(state: State, event: int, cards: int) -> None:
    seat, board = state.visible.seat, state.visible.board
    board.meld_owners[board.meld_count] = seat
    board.meld_count += 1
    rest = cards
    while rest:
        log_public(state, event, seat, lowest(rest), board.meld_count)
        rest &= rest - 1
    board.lone_sevens[seat] += count(cards) == 1
    board.sets[seat] += is_set(cards)
    board.runs[seat] += (count(cards) > 1) & (not is_set(cards))
    board.registered_turn[seat] = first_of(board.registered_turn[seat], board.turns[seat])
    _lay(state, board.meld_count - 1, cards)


@compiled(inline=True)
def lay_off(state: State, card: int, place: int) -> None:
    log_public(state, Event.ADD, state.visible.seat, card, place + 1)
    state.visible.board.layoffs[state.visible.seat] += 1
    _lay(state, place, card)


# 4. Discard


@compiled(inline=True)
def discard(state: State, card: int) -> None:
    view, seat = state.visible, state.visible.seat
    log_public(state, Event.DISCARD, seat, card, 0)
    view.board.last_discard[seat] = card
    if _give_up(state, card):
        view.board.offered, view.board.discarder = card, seat
        _offer_discard(state, seat_after(view, seat))
