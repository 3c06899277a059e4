"""Shuffling, the deal and the checks that follow it."""

from manpan.engine.core.state import NOBODY, Moves
from manpan.engine.core.steps import log_public, round_key, take_many, take_top
from manpan.kernel.bits import count, lowest, unsigned
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, shuffle_into

from ..cards import EVERY_CARD, FIRST_JOKER, JOKERS, MONTH_CARDS, SECOND_JOKER, TRIPLE_PI
from ..settings.rules import BothChongtong, FloorFour
from ..variant import FLOOR_SIZE, HAND_SIZE, SEATS
from .missions import draw_mission
from .months import months_with
from .seats import opponent
from .settlement import nagari, void, win_fixed
from .state import Event, Outcome, State, View
from .turn import begin_turn, chongtong


@compiled(entry=True)
def cards_in_pack(view: View) -> int:
    doubles = (0, FIRST_JOKER, FIRST_JOKER | SECOND_JOKER)[view.rules.double_jokers]
    return MONTH_CARDS | doubles | view.rules.triple_jokers * TRIPLE_PI


@compiled(inline=True)
def open_match(view: View) -> None:
    view.carry, view.pot = 1, 0


@compiled(entry=True)
def shuffle(state: State) -> None:
    """Shuffle the pack, and draw the round's mission.

    The largest pack is shuffled and the jokers that the rules leave out are then dropped, so that rule variants get the
    same deals.
    """
    stream = local(Stream)
    stream.counter = round_key(state, Purpose.SHUFFLE)
    present, size, largest = cards_in_pack(state.visible), 0, local(Moves).moves
    for place in range(shuffle_into(stream, largest, EVERY_CARD)):
        card = state.pack[unsigned(size)] = largest[place]
        size += card & present != 0
    state.pack_size = size
    stream.counter = round_key(state, Purpose.MISSION)
    draw_mission(state.visible, stream)


@compiled
def deal(state: State) -> None:
    view, board = state.visible, state.visible.board
    clear(board)
    board.carry, board.gukjin = view.carry, view.rules.gukjin
    mission = view.mission.cards
    while mission:
        log_public(state, Event.MISSION, NOBODY, lowest(mission) & EVERY_CARD, view.mission.number)
        mission &= mission - 1
    seat, holders, first_holder = view.dealer, 0, NOBODY
    for _ in range(SEATS):
        state.hands[seat] = take_many(state, HAND_SIZE)
        board.hand_size[seat] = HAND_SIZE
        state.continued[seat] = False
        if months_with(state.hands[seat], 4):
            holders, first_holder = holders + 1, first_holder if holders else seat
        seat = opponent(seat, 0)
    while count(board.floor) < FLOOR_SIZE:
        card = take_top(state)
        log_public(state, Event.FLOOR, NOBODY, card, 0)
        board.captured[view.dealer] |= card & JOKERS
        board.floor |= card & ~JOKERS
    if months_with(board.floor, 4):
        _floor_four(state)
    elif not (holders and view.rules.chongtong_points):
        begin_turn(state, view.dealer)
    elif holders > 1 and view.rules.both_chongtong == BothChongtong.NAGARI:
        nagari(state)
    else:
        chongtong(state, first_holder)


@compiled(inline=True)
def _floor_four(state: State) -> None:
    rules = state.visible.rules
    if rules.floor_four == FloorFour.DEALER_WINS:
        win_fixed(state, state.visible.dealer, Outcome.FLOOR_FOUR, rules.floor_four_points)
    elif rules.floor_four == FloorFour.VOID:
        void(state)
    else:
        nagari(state)
