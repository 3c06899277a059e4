"""Shuffling, the mission, the deal and the checks that follow it."""

from manpan.engine.state import NOBODY
from manpan.engine.steps import ask, log_public, round_key, take_many, take_top
from manpan.games.matgo.cards import EVERY_CARD, FIRST_JOKER, JOKERS, MISSION_SETS, MONTH_CARDS, SECOND_JOKER, TRIPLE_PI
from manpan.games.matgo.months import months_with
from manpan.games.matgo.rules import FloorFour, MissionCards, Rules
from manpan.games.matgo.settlement import nagari, void, win_fixed
from manpan.games.matgo.state import FLOOR_SIZE, HAND_SIZE, UNCONDITIONAL, Event, Outcome, Question, State, View
from manpan.games.matgo.turn import begin_turn
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, below, shuffle_into, uniform


@compiled(entry=True)
def cards_in_pack(view: View) -> int:
    doubles = (0, FIRST_JOKER, FIRST_JOKER | SECOND_JOKER)[view.rules.double_jokers]
    return MONTH_CARDS | doubles | view.rules.triple_jokers * TRIPLE_PI


@compiled(inline=True)
def open_match(view: View) -> None:
    view.carry, view.pot = 1, 0


@compiled(entry=True)
def shuffle(state: State) -> None:
    """Shuffle the largest pack and drop the absent jokers, so that rule variants see the same deals."""
    stream = local(Stream)
    stream.counter = round_key(state, Purpose.SHUFFLE)
    present, size = cards_in_pack(state.visible), 0
    for place in range(shuffle_into(stream, state.pack, EVERY_CARD)):
        card = state.pack[size] = state.pack[place]
        size += card & present != 0
    state.pack_size = size
    stream.counter = round_key(state, Purpose.MISSION)
    state.visible.mission = _draw_mission(state.visible.rules, stream)


@compiled(inline=True)
def _draw_mission(rules: Rules, stream: Stream) -> int:
    if uniform(stream) >= rules.mission_rate:
        return 0
    if uniform(stream) < rules.mission_unconditional_share:
        return UNCONDITIONAL
    if rules.mission_cards == MissionCards.SETS:
        return MISSION_SETS[below(stream, len(MISSION_SETS))]
    cards = 0
    while count(cards) < 3:
        cards |= 1 << below(stream, count(MONTH_CARDS))
    return cards


@compiled
def deal(state: State) -> None:
    view, board = state.visible, state.visible.board
    clear(board)
    board.carry, board.gukjin = view.carry, view.rules.gukjin
    mission = view.mission
    while mission:
        log_public(state, Event.MISSION, NOBODY, lowest(mission) & EVERY_CARD, 0)
        mission &= mission - 1
    for seat in (view.dealer, 1 - view.dealer):
        state.hands[seat] = take_many(state, HAND_SIZE)
        board.hand_size[seat] = HAND_SIZE
    while count(board.floor) < FLOOR_SIZE:
        card = take_top(state)
        log_public(state, Event.FLOOR, NOBODY, card, 0)
        board.captured[view.dealer] |= card & JOKERS
        board.floor |= card & ~JOKERS
    if months_with(board.floor, 4):
        _floor_four(state)
    elif view.rules.chongtong_points and months_with(state.hands[0], 4) | months_with(state.hands[1], 4):
        _chongtong(state)
    else:
        begin_turn(state, view.dealer)


@compiled(inline=True)
def _floor_four(state: State) -> None:
    rules = state.visible.rules
    if rules.floor_four == FloorFour.DEALER_WINS:
        win_fixed(state, state.visible.dealer, Outcome.FLOOR_FOUR, rules.floor_four_points)
    elif rules.floor_four == FloorFour.VOID:
        void(state)
    else:
        nagari(state)


@compiled(inline=True)
def _chongtong(state: State) -> None:
    holder = 0 if months_with(state.hands[0], 4) else 1
    if months_with(state.hands[1 - holder], 4):
        nagari(state)
    elif state.visible.rules.chongtong_continue:
        ask(state, holder, Question.CHONGTONG)
    else:
        win_fixed(state, holder, Outcome.CHONGTONG, state.visible.rules.chongtong_points)
