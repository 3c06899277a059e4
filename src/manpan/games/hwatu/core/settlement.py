"""How a round ends: the points of a win, push or settle, and the carry."""

from manpan.engine.core.bonuses import LOSER, WINNER, Facts, bonuses_met, terms_of
from manpan.engine.core.money import collect, pay_winner, times
from manpan.engine.core.state import NOBODY, OVER
from manpan.engine.core.steps import ask, log_public
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled

from ..cards import GUKJIN, GWANG
from ..settings.rules import Push, Rules
from ..variant import PUSHES, SEATS
from .facts import note_facts
from .missions import meets_mission
from .scoring import (
    SCORING_PI,
    animal_count,
    count_of_kind,
    holds_combination,
    pi_value,
    readings,
    score_as,
    scores_best_as_pi,
)
from .seats import opponent
from .state import OPPONENTS, Bill, Event, Outcome, Question, State, View


@compiled(inline=True)
def power(base: int, exponent: int) -> int:
    """`base ** exponent`, for results up to 10 ** 12. The `**` operator would compile to a function call."""
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


@compiled(inline=True)
def with_carry(view: View, points: int) -> int:
    return min(points * view.board.carry, view.rules.points_limit or MOST_POINTS)


@compiled(inline=True)
def go_bonus(rules: Rules, goes: int) -> int:
    return min(goes, rules.go_bonus_limit) if rules.go_bonus_when_doubled or goes < rules.go_double_from else 0


@compiled(inline=True)
def _baks_as_read(
    rules: Rules, winner_cards: int, winner_as_pi: bool, loser_cards: int, loser_as_pi: bool
) -> tuple[int, int, int]:
    """The baks that depend on how the loser reads gukjin.

    Return their product, pi-bak's multiplier, and a bit for each entry of the `baks` setting that applies.
    """
    pi, baks, listed = pi_value(loser_cards, loser_as_pi), rules.baks, 0
    short = (pi <= rules.pibak_limit) & ((pi > 0) | (not rules.pibak_spares_zero))
    product = pibak = rules.pibak_multiplier if short & (pi_value(winner_cards, winner_as_pi) >= SCORING_PI) else 1
    for place in range(baks.length):
        rich = count_of_kind(baks.kind[place], winner_cards, winner_as_pi) >= baks.winner[place]
        if rich and count_of_kind(baks.kind[place], loser_cards, loser_as_pi) <= baks.loser[place]:
            product, listed = product * baks.multiplier[place], listed | 1 << place
    return product, pibak, listed


@compiled(inline=True)
def _note_baks(bill: Bill, view: View, winner: int, place: int) -> int:
    """Write one loser's baks into the bill, and return their product. The loser reads gukjin in the cheaper way."""
    rules, board, loser = view.rules, view.board, opponent(winner, place)
    winner_cards, loser_cards, (one, other) = board.captured[winner], board.captured[loser], readings(board)
    first = _baks_as_read(rules, winner_cards, bill.gukjin_as_pi, loser_cards, one)
    second = _baks_as_read(rules, winner_cards, bill.gukjin_as_pi, loser_cards, other)
    product, bill.pibak_multiplier[place], bill.baks[place] = second if second[0] < first[0] else first
    if rules.bonuses.length:
        as_pi = scores_best_as_pi(board, loser_cards) if first[0] == second[0] else second[0] < first[0]
        bill.losers_gukjin_as_pi[place] = as_pi
    gwangbak = (count(winner_cards & GWANG) >= 3) & (loser_cards & GWANG == 0)
    bill.gwangbak_multiplier[place] = rules.gwangbak_multiplier if gwangbak else 1
    bill.gobak_multiplier[place] = rules.gobak_multiplier if board.goes[loser] else 1
    return product * bill.gwangbak_multiplier[place] * bill.gobak_multiplier[place]


@compiled
def _note_bonuses(bill: Bill, view: View, winner: int, place: int) -> tuple[int, int]:
    """Write one loser's bonuses into the bill, and return their points and their multiplier."""
    facts, loser, captured = local(Facts), opponent(winner, place), view.board.captured
    note_facts(facts, view, winner, WINNER, captured[winner], bill.gukjin_as_pi)
    note_facts(facts, view, loser, LOSER, captured[loser], bill.losers_gukjin_as_pi[place] != 0)
    bill.bonuses[place] = bonuses_met(view.rules.bonuses, facts)
    return terms_of(view.rules.bonuses, bill.bonuses[place])


@compiled
def _reckon_as(bill: Bill, view: View, winner: int, gukjin_as_pi: bool) -> None:
    """Fill in the bill for one reading of the winner's gukjin."""
    rules, board = view.rules, view.board
    captured, goes = board.captured[winner], board.goes[winner]
    meongbak = animal_count(captured, gukjin_as_pi) >= rules.meongbak_animals
    mission = meets_mission(view, captured)

    bill.gukjin_as_pi = gukjin_as_pi
    bill.score = score_as(view, captured, gukjin_as_pi)
    bill.go_bonus = go_bonus(rules, goes)
    bill.mission_bonus = mission * view.mission.points
    bill.go_multiplier = 1 << max(goes - rules.go_double_from + 1, 0)
    bill.shake_multiplier = power(rules.shake_multiplier, board.shakes[winner])
    bill.bomb_multiplier = power(rules.bomb_multiplier, board.counted_bombs[winner])
    bill.meongbak_multiplier = rules.meongbak_multiplier if meongbak else 1
    bill.mission_multiplier = view.mission.multiplier if mission else 1
    bill.mission_card_multiplier = power(rules.mission_card_multiplier, count(captured & view.mission.cards))
    bill.continue_multiplier = rules.chongtong_continue_multiplier if view.continued else 1
    bill.counter_go_multiplier = rules.counter_go_multiplier if board.counter_goes[winner] else 1

    base = bill.score + bill.go_bonus + bill.mission_bonus
    factor = bill.meongbak_multiplier * bill.mission_multiplier * bill.continue_multiplier * bill.counter_go_multiplier
    factor = times(times(times(factor, bill.go_multiplier), bill.shake_multiplier), bill.bomb_multiplier)
    factor, bill.combinations = times(factor, bill.mission_card_multiplier), 0
    for place in range(rules.combinations.length):
        if holds_combination(rules, place, captured):
            factor = times(factor, rules.combinations.multiplier[place])
            bill.combinations |= 1 << place

    bill.points = bill.points_before_bonuses = baks = 0
    for place in range(OPPONENTS):
        loser_baks = _note_baks(bill, view, winner, place)
        share = with_carry(view, times(times(factor, loser_baks), base))
        bill.points_before_bonuses, baks = bill.points_before_bonuses + share, baks + loser_baks
        if rules.bonuses.length:
            points, multiplier = _note_bonuses(bill, view, winner, place)
            share = with_carry(view, times(times(times(factor, loser_baks), base + points), multiplier))
        bill.shares[place], bill.points = share, bill.points + share
    # The readings are compared without the bonuses. Matgo compares them by what is paid. With more losers, they are
    # compared by the sum before any limit, leaving out the factors that both readings share.
    merit = bill.points_before_bonuses if SEATS == 2 else base * bill.meongbak_multiplier * baks
    bill.merit = -1 if bill.score < rules.target_score else merit


@compiled(inline=True)
def shares_at_risk(rules: Rules) -> int:
    """How many losers' shares the last seat to call go must pay if it loses. Under dok-bak it pays them all."""
    if SEATS == 2:
        return 1
    return OPPONENTS if rules.dokbak else 1


@compiled(inline=True)
def dokbak_payer(view: View, winner: int) -> int:
    """The loser who pays for all under dok-bak, which is the one who called go last; or NOBODY."""
    payer, latest = NOBODY, 0
    if shares_at_risk(view.rules) > 1:
        for place in range(OPPONENTS):
            loser = opponent(winner, place)
            if view.board.last_go[loser] > latest:
                payer, latest = loser, view.board.last_go[loser]
    return payer


@compiled(entry=True)
def reckon(bill: Bill, view: View, winner: int) -> None:
    """Fill in the bill for `winner` stopping now, under the better reading of its gukjin."""
    one, other = readings(view.board)
    _reckon_as(bill, view, winner, one)
    if one != other and view.board.captured[winner] & GUKJIN:
        rival = local(Bill)
        clear(rival)  # The record's padding is copied into the view, and views are compared as bytes.
        _reckon_as(rival, view, winner, other)
        if (rival.merit, rival.score) > (bill.merit, bill.score):
            copy(bill, rival)
    bill.dokbak = dokbak_payer(view, winner)
    for place in range(OPPONENTS):
        alone = bill.points * (opponent(winner, place) == bill.dokbak)
        bill.payments[place] = bill.shares[place] if bill.dokbak == NOBODY else alone


@compiled(inline=True)
def price_question(view: View) -> None:
    if view.question == Question.GO:
        reckon(view.board.bill, view, view.seat)


@compiled(inline=True)
def stake(view: View) -> int:
    """The points that a stop, or settling, would win at this question."""
    return view.board.bill.points if view.question == Question.GO else view.board.win_points


@compiled(inline=True)
def win_by_stop(state: State, winner: int) -> None:
    _win(state, winner, Outcome.STOP)


@compiled
def win_fixed(state: State, winner: int, outcome: int, points: int) -> None:
    """Win a fixed number of points from each opponent, as for a chongtong. Only the carry multiplies them."""
    bill, each = state.visible.board.bill, with_carry(state.visible, points)
    bill.points = OPPONENTS * each
    for place in range(OPPONENTS):
        bill.payments[place] = each
    _win(state, winner, outcome)


@compiled(inline=True)
def _may_push(view: View) -> bool:
    if not PUSHES:
        return False
    return (
        view.round_index + 1 < view.match_rounds
        and view.rules.push != Push.OFF
        and view.carry < view.rules.carry_limit
        and min(view.balance[0], view.balance[1]) > 0
    )


@compiled(inline=True)
def pushes_to_pot(rules: Rules) -> bool:
    if not PUSHES:
        return False
    return rules.push == Push.POT


@compiled
def _win(state: State, winner: int, outcome: int) -> None:
    view, points = state.visible, state.visible.board.bill.points
    state.winner = winner
    state.outcome = view.board.win_outcome = outcome
    state.points = view.board.win_points = points
    log_public(state, Event.WIN, winner, 0, points)
    if _may_push(view):
        ask(state, winner, Question.PUSH)
    else:
        settle(state)


@compiled
def settle(state: State) -> None:
    view, collected = state.visible, 0
    for place in range(OPPONENTS):
        collected += collect(state, opponent(state.winner, place), view.board.bill.payments[place] + view.pot)
    pay_winner(state, collected)
    view.carry, view.pot = 1, 0
    view.question = OVER


@compiled
def push(state: State) -> None:
    view = state.visible
    if pushes_to_pot(view.rules):
        view.pot += state.points
    view.board.pushed = True
    double_carry(view)


@compiled
def nagari(state: State) -> None:
    state.outcome = Outcome.NAGARI
    log_public(state, Event.NAGARI, NOBODY, 0, 0)
    double_carry(state.visible)


@compiled
def void(state: State) -> None:
    state.outcome = Outcome.VOID
    log_public(state, Event.VOID, NOBODY, 0, 0)
    state.visible.question = OVER


@compiled(inline=True)
def double_carry(view: View) -> None:
    view.carry = min(2 * view.carry, view.rules.carry_limit)
    view.question = OVER


@compiled(inline=True)
def next_dealer(state: State) -> int:
    return state.visible.dealer if state.winner == NOBODY else state.winner
