"""A turn, in the order of the rules: lead, flip, match, side payments, steals, go or stop.

`moves.apply` runs these steps until somebody must be asked. The seat that moves is `view.seat` throughout.
"""

from manpan.engine.core.money import pay_on_the_side
from manpan.engine.core.steps import add_to_history, ask, log_public, log_secret, take_top
from manpan.kernel.bits import count, first_of, holds, lowest
from manpan.kernel.intrinsics import clear
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from ..cards import DOUBLE_PI, GUKJIN, JOKERS, SINGLE_PI, TRIPLE_PI
from ..settings.rules import Gukjin, JokerChongtong, TwoCardBomb
from .months import month_number, month_of
from .scoring import pi_value, score_of
from .seats import opponent, summed
from .settlement import nagari, reckon, win_by_stop, win_fixed
from .state import OPPONENTS, TURNS, Event, Move, Outcome, Question, State, View

_WINNING_PPEOKS = 3


@compiled(inline=True)
def begin_turn(state: State, seat: int) -> None:
    state.visible.board.turns[seat] += 1
    state.visible.board.claims = 0
    state.visible.continued = state.continued[seat] != 0
    ask(state, seat, Question.LEAD)


@compiled
def chongtong(state: State, holder: int) -> None:
    if state.visible.rules.chongtong_continue:
        state.visible.continued = state.continued[holder] != 0
        ask(state, holder, Question.CHONGTONG)
    else:
        win_fixed(state, holder, Outcome.CHONGTONG, state.visible.rules.chongtong_points)


@compiled(inline=True)
def play_on(state: State) -> None:
    """Play on in place of taking a chongtong, which came either from the deal or from the card drawn for a joker."""
    view = state.visible
    log_secret(state, Event.CONTINUE, view.seat, 0, 0)
    view.continued = state.continued[view.seat] = True
    if view.board.turns[view.seat]:
        ask(state, view.seat, Question.LEAD)
    else:
        begin_turn(state, view.dealer)


@compiled(inline=True)
def is_last_turn(view: View) -> bool:
    return view.board.turns[view.seat] == TURNS


@compiled(inline=True)
def _capture(view: View, cards: int) -> None:
    view.board.floor &= ~cards
    view.board.captured[view.seat] |= cards
    view.board.claims += view.rules.joker_steals * count(cards & JOKERS)


@compiled(inline=True)
def _give_up(state: State, cards: int) -> None:
    seat, board = state.visible.seat, state.visible.board
    state.hands[seat] &= ~cards
    board.led[seat] |= cards
    board.hand_size[seat] -= count(cards)


# 1. Lead


@compiled(inline=True)
def lead(state: State, kind: int, card: int) -> bool:
    """Lead and flip. Return whether the turn goes on to `match`, as `_flip` and the steps that it calls also do."""
    view, board = state.visible, state.visible.board
    if card & JOKERS:
        _play_joker(state, card)
        return False
    if kind == Move.FLIP:
        log_public(state, Event.SPEND_FLIP, view.seat, 0, 0)
        board.flips[view.seat] -= 1
    elif kind == Move.BOMB:
        _bomb(state, month_of(card))
    else:
        log_public(state, kind, view.seat, card, 0)
        _give_up(state, card)
        board.played = card
        board.passed[view.seat] |= board.floor * (board.floor & month_of(card) == 0)
        if kind == Move.SHAKE:
            _shake(state, state.hands[view.seat] & month_of(card))
    return _flip(state)


@compiled
def _play_joker(state: State, joker: int) -> None:
    view, seat = state.visible, state.visible.seat
    log_public(state, Event.PLAY, seat, joker, 0)
    _give_up(state, joker)
    _capture(view, joker)
    drawn = take_top(state)
    log_secret(state, Event.DRAW, seat, drawn, 0)
    add_to_history(view, Event.DRAW, seat, 0, 0)
    state.hands[seat] |= drawn
    view.board.hand_size[seat] += 1
    rule, first_turn = view.rules.joker_chongtong, view.board.turns[seat] == 1
    counts = rule == JokerChongtong.ANY_TURN or (rule == JokerChongtong.FIRST_TURN and first_turn)
    if counts and view.rules.chongtong_points and not drawn & JOKERS and holds(state.hands[seat], month_of(drawn)):
        chongtong(state, seat)
    else:
        ask(state, seat, Question.LEAD)


@compiled
def _shake(state: State, others: int) -> None:
    seat, board = state.visible.seat, state.visible.board
    board.shakes[seat] += 1
    board.shown[seat] |= others
    while others:
        log_public(state, Event.SHOW, seat, lowest(others), 0)
        others &= others - 1


@compiled
def _bomb(state: State, month: int) -> None:
    view, seat, board = state.visible, state.visible.seat, state.visible.board
    held = state.hands[seat] & month
    log_public(state, Event.BOMB, seat, lowest(held), count(held))
    _give_up(state, held)
    _capture(view, month)
    board.claims += 1
    board.flips[seat] += count(held) - 1
    board.bombs[seat] += 1
    board.counted_bombs[seat] += count(held) == 3 or view.rules.two_card_bomb == TwoCardBomb.DOUBLED
    _first_turn_payment(state, view.rules.opening_bomb_points)


# 2. Flip


@compiled(inline=True)
def _flip(state: State) -> bool:
    view, board = state.visible, state.visible.board
    card, set_aside = take_top(state), 0
    while card & JOKERS:
        log_public(state, Event.FLIP, view.seat, card, 0)
        set_aside |= card
        card = take_top(state)
    log_public(state, Event.FLIP, view.seat, card, 0)
    if board.played & month_of(card):
        return _meet_own_month(state, card, set_aside)
    _capture(view, set_aside)
    board.flipped = card
    return True


# 3. Match


@compiled
def _meet_own_month(state: State, flipped: int, set_aside: int) -> bool:
    view, board = state.visible, state.visible.board
    before = board.floor & month_of(flipped)
    cards = before | board.played | flipped
    board.played = 0
    if count(before) == 1 and not is_last_turn(view):
        return _ppeok(state, cards, set_aside)
    _capture(view, cards | set_aside)
    if count(before) == 0:
        _claim_for(state, Event.JJOK, board.jjoks)
        _first_turn_payment(state, view.rules.opening_jjok_points)
    elif count(before) == 2:
        _claim_for(state, Event.TTADAK, board.ttadaks)
        _first_turn_payment(state, view.rules.opening_ttadak_points)
    return True


@compiled(inline=True)
def _ppeok(state: State, pile: int, set_aside: int) -> bool:
    view, seat, rules, board = state.visible, state.visible.seat, state.visible.rules, state.visible.board
    board.floor |= pile
    board.piles[seat] |= month_of(pile)
    board.ppeoks[seat] += 1
    log_public(state, Event.PPEOK, seat, 0, board.ppeoks[seat])
    if rules.joker_buried:
        board.buried[month_number(pile)] = set_aside
    else:
        _capture(view, set_aside)
    if board.ppeoks[seat] == board.turns[seat] <= rules.opening_ppeok_turns:
        _side_payment(state, board.turns[seat] * rules.opening_ppeok_points)
    if board.ppeoks[seat] == _WINNING_PPEOKS and rules.three_ppeok_points:
        win_fixed(state, seat, Outcome.THREE_PPEOK, rules.three_ppeok_points)
        return False
    return True


@compiled
def _claim_for(state: State, event: int, tally: Ints) -> None:
    """Count a jjok, ttadak or sweep and claim its steal, unless it is the last turn and the rules allow none then."""
    view = state.visible
    if view.rules.last_turn_steals or not is_last_turn(view):
        log_public(state, event, view.seat, 0, 0)
        tally[view.seat] += 1
        view.board.claims += 1


@compiled(inline=True)
def match(state: State) -> bool:
    """Settle the played card, then the flipped card. Return whether the turn can end without another question."""
    view, board = state.visible, state.visible.board
    if board.played and not _settle_card(state, board.played):
        return False
    board.played = 0
    if board.flipped and not _settle_card(state, board.flipped):
        return False
    board.flipped = 0
    if not board.floor:
        _claim_for(state, Event.SWEEP, board.sweeps)
    if board.gukjin == Gukjin.CHOOSE and board.captured[view.seat] & GUKJIN:
        ask(state, view.seat, Question.GUKJIN)
        return False
    return True


@compiled(inline=True)
def _settle_card(state: State, card: int) -> bool:
    """Match one card against the floor. Return False if the player must first choose which card to take."""
    view, board = state.visible, state.visible.board
    lying = board.floor & month_of(card)
    if count(lying) == 3:
        _capture_pile(state, card)
    elif count(lying) == 2 and lying & ~SINGLE_PI:
        ask(state, view.seat, Question.TAKE)
        return False
    else:
        # If nothing of its month lies there, the card stays on the floor. This is written without a branch, because the
        # processor could not predict one.
        board.floor |= card
        _capture(view, lowest(lying) | card * (lying != 0))
    return True


@compiled(inline=True)
def take(state: State, chosen: int) -> None:
    view, board = state.visible, state.visible.board
    log_public(state, Event.TAKE, view.seat, chosen, 0)
    if board.played:
        _capture(view, chosen | board.played)
        board.played = 0
    else:
        _capture(view, chosen | board.flipped)
        board.flipped = 0


@compiled(inline=True)
def pile_steals(view: View, card: int) -> int:
    """How many steals `card` would claim by capturing a pile of three from the floor."""
    if is_last_turn(view) and not view.rules.last_turn_pile_steals:
        return 0
    return view.rules.own_ppeok_steals if view.board.piles[view.seat] & card else 1


@compiled
def _capture_pile(state: State, card: int) -> None:
    view, board = state.visible, state.visible.board
    log_public(state, Event.PILE, view.seat, 0, pile_steals(view, card))
    board.claims += pile_steals(view, card)
    _capture(view, month_of(card) | board.buried[month_number(card)])
    board.buried[month_number(card)] = 0


# 4. Side payments


@compiled
def _side_payment(state: State, points: int) -> None:
    view, seat = state.visible, state.visible.seat
    if points:
        for place in range(OPPONENTS):
            view.board.side_payments[seat] += pay_on_the_side(view, opponent(seat, place), seat, points)
        log_public(state, Event.SIDE_PAYMENT, seat, 0, points)


@compiled(inline=True)
def _first_turn_payment(state: State, points: int) -> None:
    if state.visible.board.turns[state.visible.seat] == 1:
        _side_payment(state, points)


# 5. Steals


@compiled(inline=True)
def first_to_steal(cards: int, gukjin: int) -> int:
    """The card that a steal takes from these captures: the cheapest pi, or 0 if there is none."""
    doubles = DOUBLE_PI | (GUKJIN if gukjin == Gukjin.PI else 0)
    return lowest(first_of(cards & SINGLE_PI, first_of(cards & doubles, cards & TRIPLE_PI)))


@compiled
def _steal(state: State) -> None:
    """Make this turn's steals. Each opponent gives up the full number."""
    view, seat, board = state.visible, state.visible.seat, state.visible.board
    for place in range(OPPONENTS):
        victim, owed = opponent(seat, place), board.claims
        while owed > 0:
            card = first_to_steal(board.captured[victim], board.gukjin)
            if not card:
                break
            log_public(state, Event.STEAL, seat, card, 0)
            board.captured[victim] &= ~card
            board.captured[seat] |= card
            board.steals[seat] += 1
            owed -= pi_value(card, True) if view.rules.steal_by_value else 1


# 6. Go or stop


@compiled(inline=True)
def end_turn(state: State) -> None:
    view, seat, board = state.visible, state.visible.seat, state.visible.board
    if board.claims:
        _steal(state)
    score = score_of(view, board.captured[seat])
    if score < view.rules.target_score or score <= board.go_score[seat]:
        _pass_turn(state)
        return
    reckon(board.bill, view, seat)
    if is_last_turn(view):
        win_by_stop(state, seat)
    else:
        ask(state, seat, Question.GO)


@compiled(inline=True)
def go_or_stop(state: State, kind: int) -> None:
    seat, board = state.visible.seat, state.visible.board
    score = score_of(state.visible, board.captured[seat])
    log_public(state, kind, seat, 0, score)
    if kind == Move.STOP:
        win_by_stop(state, seat)
    else:
        board.goes[seat] += 1
        board.go_score[seat] = score
        board.last_go[seat] = summed(board.goes)
        board.counter_goes[seat] += summed(board.goes) > board.goes[seat]
        clear(board.bill)  # The bill could give away a chongtong that was kept secret.
        _pass_turn(state)


@compiled(inline=True)
def _pass_turn(state: State) -> None:
    other = opponent(state.visible.seat, 0)
    if state.visible.board.turns[other] == TURNS:
        nagari(state)
    else:
        begin_turn(state, other)
