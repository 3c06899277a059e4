"""The scores and goes of a typed position. The scores depend on the mission and on how gukjin counts."""

from collections.abc import Sequence

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.notation.typed import Facts, items_of, misfit, one_of
from manpan.engine.settings.setting import RuleSet

from ..cards import GUKJIN, MISSION_SETS, MONTH_CARDS, PACK
from ..core.scoring import score_of
from ..core.state import Question, View
from ..notation.calculator import state_mission
from ..settings.rules import Gukjin
from ..variant import SEATS
from .table import MOST_TIMES, NAMES

_MOST_SCORE = 9999
_ROLES = {Gukjin.PI: "pi", Gukjin.ANIMAL: "animal", Gukjin.CHOOSE: "undecided", Gukjin.BEST: "best"}


def _scores(view: View) -> list[int]:
    return [score_of(view, cards) for cards in view.board.captured.tolist()]


def _stated_order(facts: Facts) -> list[int]:
    return [NAMES.index(one_of("go_order", name, NAMES)) for name in items_of(facts["go_order"] or ())]


def _open_roles(view: View) -> list[Gukjin]:
    """The ways in which gukjin may count in this position, the likeliest first.

    Pi comes first, because `heuristic` and `expert` choose it at least nine times in ten.
    """
    board, rule = view.board, Gukjin(view.rules.gukjin)
    if view.question == Question.GUKJIN and not (rule == Gukjin.CHOOSE and board.captured[0] & GUKJIN):
        why = Text(
            "Only a seat that has captured 9a is asked about gukjin, under --rule gukjin=choose.",
            "국진은 --rule gukjin=choose 규칙에서 9a 패를 먹은 사람에게만 묻습니다.",
        )
        raise misfit("question", why)
    if rule != Gukjin.CHOOSE or not sum(board.captured) & GUKJIN or view.question == Question.GUKJIN:
        return [rule]
    # The choice is made at the end of a turn, so it may still be open in the middle of your turn.
    just_now = board.captured[0] & GUKJIN and view.question in (Question.TAKE, Question.PUSH)
    return [Gukjin.PI, Gukjin.ANIMAL, *[Gukjin.CHOOSE] * bool(just_now)]


def _stated_goes(facts: Facts) -> dict[int, int]:
    if facts["go_order"] is None:
        return facts.stated("goes", SEATS, MOST_TIMES)
    return {seat: _stated_order(facts).count(seat) for seat in range(SEATS)}


def _too_low_to_stop(view: View, facts: Facts) -> bool:
    goes, go_score = _stated_goes(facts).get(0, 0), facts.stated("go_score", SEATS, _MOST_SCORE).get(0, 0)
    return _scores(view)[0] < max(int(view.rules.target_score) + goes, go_score + 1)


def guess_mission(view: View, facts: Facts, rules: RuleSet) -> None:
    """Assume a mission only if your score needs that mission's points to allow a stop."""
    if not (_too_low_to_stop(view, facts) and rules["mission_rate"] and rules["mission_unconditional_share"] < 1):
        return
    any_three = [PACK.spell(view.board.captured[0] & MONTH_CARDS)[:3]] * (rules["mission_cards"] == "random")
    unlisted = [" ".join(cards) for cards in (*map(PACK.spell, MISSION_SETS), *any_three) if len(cards) == 3]
    for mission in [entry["name"] for entry in rules["missions"]] or unlisted:
        state_mission(view, mission, rules)
        if not _too_low_to_stop(view, facts):
            return facts.take("mission", mission)
    state_mission(view, None, rules)


def choose_gukjin(view: View, facts: Facts, may_stop: bool) -> None:
    """Set how gukjin counts. Unless it is stated, take the likeliest way that fits the question and the goes."""
    roles = _open_roles(view)
    silent = [seat for seat, goes in _stated_goes(facts).items() if not goes and (seat or not may_stop)]

    def demerits(role: Gukjin) -> tuple[bool, int]:
        view.board.gukjin = role
        unasked = sum(_scores(view)[seat] >= view.rules.target_score for seat in silent)
        return may_stop and _too_low_to_stop(view, facts), unasked

    names = [_ROLES[role] for role in roles]
    if facts["gukjin"] is not None and one_of("gukjin", facts["gukjin"], [*_ROLES.values()]) not in names:
        why = Text(
            "With these rules and captures, gukjin can only be: {names}.",
            "이 규칙과 먹은 패에서 국진은 다음 가운데 하나입니다: {names}.",
        )
        raise misfit("gukjin", why, names=", ".join(names))
    view.board.gukjin = roles[names.index(facts.word("gukjin", _ROLES[min(roles, key=demerits)], names))]


def count_goes(view: View, facts: Facts, done: Sequence[int], may_stop: bool) -> None:
    board, target, scores = view.board, int(view.rules.target_score), _scores(view)
    if may_stop and scores[0] < target:
        raise InputError(
            Text(
                "Your captures score {score}, and a go needs {target}. Check --captured.",
                "먹은 패는 {score}점인데, 고를 부르려면 {target}점이 필요합니다. --captured 옵션을 확인하세요.",
            ),
            score=scores[0],
            target=target,
        )
    order = _stated_order(facts)
    # A seat that ended a turn with the target score, without ending the round, must have called go.
    passed_on = [done[0] > 0 and view.question == Question.LEAD, *done[1:]]
    usual = [int(bool(passed) and score >= target) for passed, score in zip(passed_on, scores, strict=True)]
    for seat, score in facts.stated("go_score", SEATS, _MOST_SCORE).items():
        usual[seat] = int(score > 0)
    if facts["go_order"] is not None:
        usual = [min(order.count(seat), MOST_TIMES) for seat in range(SEATS)]
    goes = facts.by_seat("goes", usual, MOST_TIMES)
    if facts["go_order"] is None:
        order = _likely_order(view, goes, done, scores)
        if len(set(order)) > 1:
            facts.take("go_order", ",".join(NAMES[seat] for seat in order))
    elif goes != [order.count(seat) for seat in range(SEATS)]:
        why = Text(
            "It names the caller once for each go, and a seat has at most {most}.",
            "고마다 부른 사람을 한 번씩 적으며, 한 사람의 고는 {most}번까지입니다.",
        )
        raise misfit("go_order", why, most=MOST_TIMES)
    for number, seat in enumerate(order, 1):
        board.goes[seat] += 1
        board.last_go[seat] = number
        board.counter_goes[seat] += number > board.goes[seat]
    _score_goes(view, facts, scores, may_stop)


def _likely_order(view: View, goes: Sequence[int], done: Sequence[int], scores: Sequence[int]) -> list[int]:
    """Guess the order of the goes, as a list of seats.

    The caller with the highest score is taken to have called in its latest turns, and the others in their earliest. In
    played matches, the caller that is ahead called later about three times in five.
    """
    ahead = max(range(SEATS), key=lambda seat: (goes[seat] > 0, scores[seat]))
    calls = [
        (go + (done[seat] - goes[seat]) * (seat == ahead), (seat - view.dealer) % SEATS, seat)
        for seat in range(SEATS)
        for go in range(goes[seat])
    ]
    return [seat for *_, seat in sorted(calls)]


def _score_goes(view: View, facts: Facts, scores: Sequence[int], may_stop: bool) -> None:
    """Set each seat's score at its last go.

    Each go needs a higher score than the go before. The default is the seat's present score, which is right more than
    nine times in ten.
    """
    board, goes = view.board, view.board.goes.tolist()
    least = [(int(view.rules.target_score) + count - 1) * (count > 0) for count in goes]
    usual = [max(score, low) * (low > 0) for score, low in zip(scores, least, strict=True)]
    most = [_MOST_SCORE * (count > 0) for count in goes]
    if may_stop and goes[0]:
        usual[0] = most[0] = scores[0] - 1
        least[0] = min(least[0], most[0])
    if any(goes) or facts.stated("go_score", SEATS, _MOST_SCORE):
        board.go_score[:] = facts.by_seat("go_score", usual, _MOST_SCORE)
    for seat in (seat for seat in range(SEATS) if not least[seat] <= board.go_score[seat] <= most[seat]):
        why = Text(
            "After {goes} goes at this question, it is from {least} to {most:,}.",
            "이 상황에서 {goes}고라면 {least}~{most:,}점이어야 합니다.",
        )
        raise misfit(
            "opponent_go_score" if seat else "go_score", why, goes=goes[seat], least=least[seat], most=most[seat]
        )
