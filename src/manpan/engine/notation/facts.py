"""`--fact`: stating, for `score` or a typed position, the facts that a bonus asks about and the cards do not show."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.models import located
from manpan.base.options import texts
from manpan.base.text import Text
from manpan.base.values import assignment, spelled_list, whole
from manpan.engine.core.state import CommonView
from manpan.engine.notation.typed import Facts, items_of, seats_from
from manpan.engine.settings.bonuses import LOSER, STREAKS, Condition, facts_in
from manpan.engine.settings.setting import RuleSet

ScoredFacts = Annotated[
    list[str] | None,
    Text(
        "A fact that a bonus asks about, as in wins_before=3 or loser_is_dealer=1. With several losers, a loser's "
        "fact lists a number for each. Repeatable.",
        "보너스 조건에 쓰이는 항목. '연승=3', '패자 선=1'처럼 적고, 패자가 여럿이면 패자마다 숫자를 하나씩 적습니다. "
        "여러 번 줄 수 있습니다.",
    ),
]
TypedFacts = Annotated[
    list[str] | None,
    Text(
        "A fact that a bonus asks about, as in wins_before=3 or opponent_losses_before=3 (0). Repeatable.",
        "보너스 조건에 쓰이는 항목. '연승=3', '상대 연패=3'처럼 적습니다 (0). 여러 번 줄 수 있습니다.",
    ),
]
_OPPONENT = "opponent_"
_MOST_COUNT = 200
Stated = dict[str, list[int]]
"""Some facts by name. The first seat's has one number, and the other seats' has a number for each of them."""


def _parsed(
    typed: object, condition: Condition, prefix: str, korean: str, free: Collection[str], others: int
) -> Stated:
    pairs = (
        typed.items()
        if isinstance(typed, Mapping)
        else (assignment(each, "--fact wins_before=3") for each in texts(typed or [], "fact"))
    )
    stated: Stated = {}
    for key, value in pairs:
        name, numbers = condition.fact_named(str(key), prefix, korean), items_of(value)
        base, wanted = name.removeprefix(prefix), others if name.startswith(prefix) else 1
        if base not in free and name not in free:
            why = Text(
                "{name} follows from the cards or from another flag. Leave it out.",
                "{name} 항목은 패나 다른 옵션으로 정해집니다. 빼세요.",
            )
        elif name in stated:
            why = Text("{name} is given twice. Keep one.", "{name} 항목이 두 번 나옵니다. 하나만 남기세요.")
        elif len(numbers) != wanted:
            why = Text(
                "{name} takes {wanted} numbers, split by commas.",
                "{name} 항목에는 숫자 {wanted}개를 쉼표로 나누어 적으세요.",
            )
            why = why if wanted > 1 else Text("{name} takes one number.", "{name} 항목에는 숫자 하나를 적으세요.")
        else:
            most = 1 if base == "is_dealer" else limits.MATCH_ROUNDS if base in STREAKS else _MOST_COUNT
            stated[name] = [whole(each, str(key), 0, most) for each in numbers]
            continue
        raise InputError(why, name=key, wanted=wanted)
    return stated


def _state(
    view: CommonView, typed: object, condition: Condition, prefix: str, korean: str, free: Collection[str]
) -> Stated:
    """Put the typed facts into the view, whose `seat` is the one without a prefix. Return the facts that were typed."""
    (first, *others), flags = seats_from(view), dict[int, int]()
    with located("--fact"):
        stated = _parsed(typed, condition, prefix, korean, free, len(others))
        for name, numbers in stated.items():
            for seat, number in zip(others if name.startswith(prefix) else [first], numbers, strict=True):
                (flags if name.endswith("is_dealer") else _counts(view, name.removeprefix(prefix)))[seat] = number
        dealers = [seat for seat in flags if flags[seat]] or [seat for seat in (*others, first) if seat not in flags][
            :1
        ]
        if len(dealers) != 1:
            raise InputError(
                Text("Exactly one seat deals. Check is_dealer.", "선은 한 사람입니다. 선 여부를 확인하세요.")
            )
    if "is_dealer" in free:
        view.dealer = dealers[0]
    for seat in (first, *others):  # Whoever has not been winning has been losing for at least as long.
        if (prefix if seat in others else "") + "losses_before" not in stated and not view.wins_before[seat]:
            view.losses_before[seat] = max(view.wins_before)
    return stated


def _counts(view: CommonView, fact: str) -> Any:
    return view[fact] if fact in STREAKS else view["board"][fact]


def _assumed(view: CommonView, rules: RuleSet, prefix: str, free: Collection[str], stated: Stated) -> dict[str, str]:
    """Give the values of the facts that a bonus asks about and that were left to their defaults."""
    (first, *others), assumed = seats_from(view), {}
    for name in facts_in(rules["bonuses"]):
        fact = name.removeprefix(LOSER)
        values = [seat == view.dealer for seat in range(view.seats)] if fact == "is_dealer" else None
        # In a position, either seat may yet be the winner.
        for key in (fact, prefix + fact) if prefix == _OPPONENT else (name,):
            if key not in stated and (fact in free or key in free):
                seats = others if key.startswith(prefix) else [first]
                assumed[key] = spelled_list(int((values or _counts(view, fact))[seat]) for seat in seats)
    return assumed


def state_scored(
    view: CommonView, rules: RuleSet, typed: object, condition: Condition, free: Collection[str]
) -> list[str]:
    """State the facts of a win by seat 0, of which the `free` ones and the common ones may be typed.

    Return notes on the facts that were assumed, and on those that no bonus asks about.
    """
    free = [*free, *STREAKS, "is_dealer", "turns"]
    stated = _state(view, typed, condition, LOSER, "패자", free)
    notes = {
        Text("(Assumed, unless stated with --fact: {facts})", "(--fact 옵션으로 적지 않아 가정한 값: {facts})"): [
            f"{condition.called(name)}={value}" for name, value in _assumed(view, rules, LOSER, free, stated).items()
        ],
        Text("(No bonus asks about {facts})", "(어느 보너스도 쓰지 않는 항목: {facts})"): [
            condition.called(name) for name in stated if name not in facts_in(rules["bonuses"])
        ],
    }
    return [note(facts=", ".join(names)) for note, names in notes.items() if names]


def state_typed(view: CommonView, rules: RuleSet, facts: Facts, condition: Condition, free: Collection[str]) -> None:
    """State the facts of a typed position, of which the `free` ones and the streaks may be typed."""
    free = [*free, *STREAKS]
    stated = _state(view, facts["fact"], condition, _OPPONENT, "상대", free)
    facts.take("fact", *(f"{name}={value}" for name, value in _assumed(view, rules, _OPPONENT, free, stated).items()))
