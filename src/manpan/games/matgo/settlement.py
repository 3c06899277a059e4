"""How a round ends: the points of a win, push or settle, and the carry."""

from manpan.engine.money import collect, pay_winner
from manpan.engine.state import NOBODY, OVER
from manpan.engine.steps import ask, log_public
from manpan.games.matgo.cards import GUKJIN, GWANG
from manpan.games.matgo.missions import meets_mission
from manpan.games.matgo.rules import MOST_POINTS, Push, Rules
from manpan.games.matgo.scoring import (
    SCORING_PI,
    animal_count,
    count_of_kind,
    holds_combination,
    pi_value,
    readings,
    score_as,
)
from manpan.games.matgo.state import Bill, Event, Outcome, Question, State, View
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled


@compiled(inline=True)
def power(base: int, times: int) -> int:
    """base ** times, for at most 10 ** 12. A plain power would be a call."""
    result = 1
    while times:
        result *= base if times & 1 else 1
        base, times = base * base, times >> 1
    return result


@compiled(inline=True)
def _times(points: int, multiplier: int) -> int:
    return MOST_POINTS if float(points) * multiplier > MOST_POINTS else points * multiplier


@compiled(inline=True)
def with_carry(view: View, points: int) -> int:
    return min(points * view.board.carry, view.rules.points_limit or MOST_POINTS)


@compiled(inline=True)
def go_bonus(rules: Rules, goes: int) -> int:
    return min(goes, rules.go_bonus_limit) if rules.go_bonus_when_doubled or goes < rules.go_double_from else 0


@compiled(inline=True)
def _baks_as_read(rules: Rules, won: int, won_as_pi: bool, lost: int, lost_as_pi: bool) -> tuple[int, int, int]:
    """The baks that depend on how the loser reads gukjin: their product, pi-bak's multiplier and the listed ones."""
    pi, baks, listed = pi_value(lost, lost_as_pi), rules.baks, 0
    short = (pi <= rules.pibak_limit) & ((pi > 0) | (not rules.pibak_spares_zero))
    product = pibak = rules.pibak_multiplier if short & (pi_value(won, won_as_pi) >= SCORING_PI) else 1
    for place in range(baks.length):
        rich = count_of_kind(baks.kind[place], won, won_as_pi) >= baks.winner[place]
        if rich and count_of_kind(baks.kind[place], lost, lost_as_pi) <= baks.loser[place]:
            product, listed = product * baks.multiplier[place], listed | 1 << place
    return product, pibak, listed


@compiled
def _reckon_as(bill: Bill, view: View, winner: int, gukjin_as_pi: bool) -> None:
    rules, board = view.rules, view.board
    won, lost, goes = board.captured[winner], board.captured[1 - winner], board.goes[winner]
    one, other = readings(board)
    gwangbak = (count(won & GWANG) >= 3) & (lost & GWANG == 0)
    meongbak = animal_count(won, gukjin_as_pi) >= rules.meongbak_animals
    mission = meets_mission(view, won)

    bill.gukjin_as_pi = gukjin_as_pi
    bill.score = score_as(view, won, gukjin_as_pi)
    bill.go_bonus = go_bonus(rules, goes)
    bill.mission_bonus = mission * view.mission.points
    bill.go_multiplier = 1 << max(goes - rules.go_double_from + 1, 0)
    bill.shake_multiplier = power(rules.shake_multiplier, board.shakes[winner])
    bill.bomb_multiplier = power(rules.bomb_multiplier, board.counted_bombs[winner])
    first = _baks_as_read(rules, won, gukjin_as_pi, lost, one)
    second = _baks_as_read(rules, won, gukjin_as_pi, lost, other)
    baks, bill.pibak_multiplier, bill.baks = second if second[0] < first[0] else first
    bill.gwangbak_multiplier = rules.gwangbak_multiplier if gwangbak else 1
    bill.meongbak_multiplier = rules.meongbak_multiplier if meongbak else 1
    bill.gobak_multiplier = rules.gobak_multiplier if board.goes[1 - winner] else 1
    bill.mission_multiplier = view.mission.multiplier if mission else 1
    bill.mission_card_multiplier = power(rules.mission_card_multiplier, count(won & view.mission.cards))
    bill.continue_multiplier = rules.chongtong_continue_multiplier if view.continued else 1
    bill.counter_go_multiplier = rules.counter_go_multiplier if board.counter_goes[winner] else 1

    points = (bill.score + bill.go_bonus + bill.mission_bonus) * baks * bill.gwangbak_multiplier
    points *= bill.meongbak_multiplier * bill.gobak_multiplier * bill.mission_multiplier
    points *= bill.continue_multiplier * bill.counter_go_multiplier
    points = _times(_times(_times(points, bill.go_multiplier), bill.shake_multiplier), bill.bomb_multiplier)
    points, bill.combinations = _times(points, bill.mission_card_multiplier), 0
    for place in range(rules.combinations.length):
        if holds_combination(rules, place, won):
            points = _times(points, rules.combinations.multiplier[place])
            bill.combinations |= 1 << place
    bill.points = with_carry(view, points)


@compiled(inline=True)
def _merit(view: View, bill: Bill) -> tuple[int, int]:
    """How a reading of gukjin ranks: first by what it pays, if it reaches the target, then by its score."""
    return (bill.points if bill.score >= view.rules.target_score else -1), bill.score


@compiled(entry=True)
def reckon(bill: Bill, view: View, winner: int) -> None:
    """Fill in what `winner` gets for stopping now."""
    one, other = readings(view.board)
    _reckon_as(bill, view, winner, one)
    if one != other and view.board.captured[winner] & GUKJIN:
        rival = local(Bill)
        clear(rival)  # Its padding reaches the view, and views are compared as bytes.
        _reckon_as(rival, view, winner, other)
        if _merit(view, rival) > _merit(view, bill):
            copy(bill, rival)


@compiled(inline=True)
def stake(view: View) -> int:
    """The points that a stop, or settling, would win at this question."""
    return view.board.bill.points if view.question == Question.GO else view.board.win_points


@compiled(inline=True)
def win_by_stop(state: State, winner: int) -> None:
    _win(state, winner, Outcome.STOP, state.visible.board.bill.points)


@compiled
def win_fixed(state: State, winner: int, outcome: int, points: int) -> None:
    _win(state, winner, outcome, with_carry(state.visible, points))


@compiled
def _win(state: State, winner: int, outcome: int, points: int) -> None:
    view = state.visible
    state.winner = winner
    state.outcome = view.board.win_outcome = outcome
    state.points = view.board.win_points = points
    log_public(state, Event.WIN, winner, 0, points)
    if (
        view.round_index + 1 < view.match_rounds
        and view.rules.push != Push.OFF
        and view.carry < view.rules.carry_limit
        and min(view.balance[0], view.balance[1]) > 0
    ):
        ask(state, winner, Question.PUSH)
    else:
        settle(state)


@compiled
def settle(state: State) -> None:
    view = state.visible
    pay_winner(state, collect(state, 1 - state.winner, state.points + view.pot))
    view.carry, view.pot = 1, 0
    view.question = OVER


@compiled
def push(state: State) -> None:
    view = state.visible
    if view.rules.push == Push.POT:
        view.pot += state.points
    view.board.pushed = True
    _double_carry(view)


@compiled
def nagari(state: State) -> None:
    state.outcome = Outcome.NAGARI
    log_public(state, Event.NAGARI, NOBODY, 0, 0)
    _double_carry(state.visible)


@compiled
def void(state: State) -> None:
    state.outcome = Outcome.VOID
    log_public(state, Event.VOID, NOBODY, 0, 0)
    state.visible.question = OVER


@compiled(inline=True)
def _double_carry(view: View) -> None:
    view.carry = min(2 * view.carry, view.rules.carry_limit)
    view.question = OVER


@compiled(inline=True)
def next_dealer(state: State) -> int:
    return state.visible.dealer if state.winner == NOBODY else state.winner
