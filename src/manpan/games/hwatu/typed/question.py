"""The question that a typed position asks, and what is at stake in it."""

from manpan.base import limits
from manpan.base.text import Text
from manpan.engine.core.state import OVER
from manpan.engine.notation.typed import A_SEAT, Facts, misfit
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.kernel.jit import compiled

from ..core.scoring import score_of
from ..core.settlement import reckon, win_by_stop, win_fixed
from ..core.state import TURNS, Outcome, Question, State, View
from ..settings.rules import MOST_CARRY, FloorFour, Push
from ..variant import FLOOR_SIZE, PUSHES, SEATS
from .table import MOST_TIMES, WINNING_PPEOKS, months_holding
from .turns import Phase, cards_out

QUESTIONS = ("lead", "go", "take", "gukjin", "chongtong", *["push"] * PUSHES)
_FIXED_POINTS = {
    Outcome.CHONGTONG: "chongtong_points",
    Outcome.THREE_PPEOK: "three_ppeok_points",
    Outcome.FLOOR_FOUR: "floor_four_points",
}
_ROUNDS_LEFT, _MOST_STEALS = 99, 99


def state_stakes(view: View, facts: Facts) -> None:
    pushing, has_pot = view.question == Question.PUSH, PUSHES and int(view.rules.push) == Push.POT
    if not has_pot and facts["pot"] not in (None, 0, "0"):
        raise misfit(
            "pot", Text("Only Matgo has a pot, under --rule push=pot.", "맞고의 --rule push=pot 규칙에만 있습니다.")
        )
    view.pot = facts.number("pot", 0, 0, 10 * MOST_POINTS * has_pot)
    view.carry = view.board.carry = facts.number("carry", 2 if view.pot else 1, 1, MOST_CARRY)
    facts.state_balances(view)
    # These matter only to a push, the one answer that is played out beyond this round.
    if pushing or facts["rounds_left"] is not None:
        view.match_rounds += facts.number("rounds_left", _ROUNDS_LEFT, 0, limits.MATCH_ROUNDS - 1)
    if pushing or facts["refills_used"] is not None:
        view.refills_used[:SEATS] = facts.numbers("refills_used", [0] * SEATS, 0, int(view.rules.refills), A_SEAT)


def state_steals(view: View, facts: Facts) -> None:
    if view.question not in (Question.GO, Question.PUSH):
        view.board.claims = facts.number("steals", 0, 0, _MOST_STEALS)
    elif facts["steals"] not in (None, 0, "0"):
        raise misfit("steals", Text("The turn's steals have been made by now.", "이때는 이미 피를 가져온 뒤입니다."))


def outcome_of(view: View, facts: Facts) -> Outcome | None:
    """The kind of win that you may take or have just taken, or None if the question is not about a win."""
    if view.question != Question.PUSH:
        if facts["outcome"] is not None:
            raise misfit("outcome", Text("It goes with --question push.", "--question push일 때만 줍니다."))
        return {Question.GO: Outcome.STOP, Question.CHONGTONG: Outcome.CHONGTONG}.get(Question(view.question))
    rules, board = view.rules, view.board
    by_ppeoks = rules.three_ppeok_points and months_holding(board.floor, 3)
    signs = [
        (Outcome.FLOOR_FOUR, months_holding(board.floor, 4)),
        (Outcome.THREE_PPEOK, by_ppeoks and facts.stated("ppeoks", SEATS, MOST_TIMES).get(0) == WINNING_PPEOKS),
        (Outcome.STOP, score_of(view, int(board.captured[0])) >= rules.target_score),
        (Outcome.CHONGTONG, rules.chongtong_points and months_holding(view.hand, 4)),
        (Outcome.THREE_PPEOK, by_ppeoks),
    ]
    likely = next((outcome for outcome, shown in signs if shown), Outcome.STOP)
    names = [outcome.name.lower() for outcome in (Outcome.STOP, *_FIXED_POINTS)]
    return Outcome[facts.word("outcome", likely.name.lower(), names).upper()]


def phase_of(view: View, facts: Facts, outcome: Outcome | None) -> Phase:
    if outcome == Outcome.FLOOR_FOUR:
        return Phase.DEAL
    if outcome == Outcome.CHONGTONG:
        # A chongtong that was not dealt comes from the card drawn for a joker.
        untouched = int(view.hand).bit_count() == TURNS and cards_out(view) <= FLOOR_SIZE and not facts["led"]
        return Phase.DEAL if untouched else Phase.BEFORE_LEAD
    return Phase.BEFORE_LEAD if view.question == Question.LEAD else Phase.AFTER_LEAD


def state_chongtong(view: View, facts: Facts, outcome: Outcome | None) -> None:
    allowed = bool(view.rules.chongtong_points and view.rules.chongtong_continue)
    held = bool(months_holding(view.hand, 4))
    why = Text(
        "A seat may play on only with four cards of a month, under --rule chongtong_continue=true.",
        "총통을 들고 계속하려면 같은 달 네 장과 --rule chongtong_continue=true 규칙이 필요합니다.",
    )
    if view.question == Question.CHONGTONG and not (allowed and held):
        raise misfit("question", why)
    if allowed or facts["continued"] is not None:
        view.continued = facts.switch("continued", held and outcome != Outcome.CHONGTONG)
    if view.continued and not allowed:
        raise misfit("continued", why)


def price_win(state: State, outcome: Outcome | None) -> None:
    view, rules, board = state.visible, state.visible.rules, state.visible.board
    if outcome == Outcome.STOP:
        reckon(board.bill, view, 0)
    if outcome is None or view.question != Question.PUSH:
        return
    earned = {
        Outcome.CHONGTONG: rules.chongtong_points and months_holding(view.hand, 4),
        Outcome.THREE_PPEOK: rules.three_ppeok_points and board.ppeoks[0] == WINNING_PPEOKS,
        Outcome.FLOOR_FOUR: rules.floor_four == FloorFour.DEALER_WINS
        and months_holding(board.floor, 4)
        and not view.dealer,
    }
    if not earned.get(outcome, True):
        raise misfit(
            "outcome",
            Text("These cards and rules give you no such win.", "이 패와 규칙으로는 그렇게 이길 수 없습니다."),
        )
    state.hands[0] = view.hand
    _win(state, int(outcome), int(rules[_FIXED_POINTS[outcome]]) if outcome in _FIXED_POINTS else 0)
    if view.question == OVER:
        why = Text(
            "A push needs rules that allow it, a carry below carry_limit, money on both sides and a round to come.",
            "밀기는 규칙이 허용하고, 배판이 carry_limit 값보다 낮고, 두 사람 모두 돈이 있고, 다음 판이 있어야 합니다.",
        )
        raise misfit("question", why)


@compiled(entry=True)
def _win(state: State, outcome: int, fixed_points: int) -> None:
    if outcome == Outcome.STOP:
        win_by_stop(state, 0)
    else:
        win_fixed(state, 0, outcome, fixed_points)
