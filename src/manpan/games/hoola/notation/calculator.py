"""`manpan score hoola`, and the same arithmetic for `replay`."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated

from manpan.base.errors import InputError, unknown
from manpan.base.text import Text
from manpan.base.values import folded, whole
from manpan.engine.core.state import MOST_SEATS, NOBODY
from manpan.engine.notation.calculation import Calculation, noting_idle, ruled_out
from manpan.engine.notation.facts import ScoredFacts, state_scored
from manpan.engine.settings.bonuses import bonus_points, facts_in
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import MOST_OWED
from manpan.games.hoola.cards import PACK
from manpan.games.hoola.core.settlement import owed_points, win
from manpan.games.hoola.core.state import HAND_SIZE, Outcome, State
from manpan.games.hoola.settings.rules import BONUSES, Rules
from manpan.games.hoola.spelling import SPELLING
from manpan.games.hoola.terms import MULTIPLIERS, OUTCOMES, SOLE_PAYER

_STATED = ("registered_turn", "sets", "runs", "lone_sevens", "layoffs", "claims")
"""The facts of this game that no other flag of `score` gives."""
_BASES = (Text("cards {n}", "카드 {n}장"), Text("total {n}", "합 {n}"), Text("rank {n}", "등수 {n}"))


def score(
    rules: RuleSet,
    *,
    loser: Annotated[
        list[str],
        Text(
            "A loser's hand. Give one for each loser; they are numbered from 1.",
            "패자의 손패. 패자마다 한 번씩 주며, 번호는 1부터 붙습니다.",
        ),
    ],
    registered: Annotated[
        str | Sequence[int],
        Text(
            "The losers who are registered, such as 1,2; or all, or none.",
            "등록한 패자의 번호(예: 1,2). 모두면 all, 없으면 none.",
        ),
    ] = "none",
    outcome: Annotated[
        str,
        Text(
            "out, hoola, stop, stop_failed, blast or stock_end.",
            "털기(out), 훌라(hoola), 스톱(stop), 스톱 실패(stop_failed), 뻥(blast), 더미 소진(stock_end) 가운데 하나.",
        ),
    ] = "out",
    caller: Annotated[
        int | None, Text("With stop_failed: the loser who called it.", "stop_failed일 때 스톱을 부른 패자.")
    ] = None,
    discarder: Annotated[
        int | None,
        Text("The loser whose discard the winner claimed to go out.", "승자가 땡큐해서 난 카드를 버린 패자."),
    ] = None,
    winner: Annotated[
        str | None,
        Text(
            "The cards left in the winner's hand, for a bonus that asks about them.",
            "승자의 손에 남은 카드. 보너스 조건에 쓰입니다.",
        ),
    ] = None,
    fact: ScoredFacts = None,
) -> Calculation:
    """Work out each loser's penalty in Hoola."""
    hands = [SPELLING.parse(hand) for hand in ([loser] if isinstance(loser, str) else loser)]
    if not 1 <= len(hands) < MOST_SEATS or not all(1 <= hand.bit_count() <= HAND_SIZE for hand in hands):
        raise InputError(
            Text(
                "Give --loser from 1 to {losers} times, each with 1 to {cards} cards.",
                "--loser 옵션을 1~{losers}번 주고, 각각 카드를 1~{cards}장 적으세요.",
            ),
            losers=MOST_SEATS - 1,
            cards=HAND_SIZE,
        )
    kept = SPELLING.parse(winner or ())
    SPELLING.parse(name for hand in (kept, *hands) for name in PACK.spell(hand))
    if rules["players"] not in (Rules.defaults()["players"], len(hands) + 1):
        raise InputError(
            Text(
                "players={players} does not fit {n} losers. Give --loser once for each.",
                "players={players} 설정이 패자 {n}명과 맞지 않습니다. 패자마다 --loser 옵션을 한 번씩 주세요.",
            ),
            players=rules["players"],
            n=len(hands),
        )
    state = State.under(Rules.record(rules), len(hands) + 1, 1)
    state.hands[: len(hands) + 1] = [kept, *hands]
    seats = _numbers(registered, len(hands))
    for seat in seats:
        state.visible.board.registered_turn[seat] = 1
    if discarder is not None and not rules["thank_you_bak"]:
        raise InputError(
            Text(
                "--discarder matters only with thank-you bak. Add --rule thank_you_bak=true, or leave it out.",
                "--discarder 옵션은 땡큐박이 있을 때만 씁니다. --rule thank_you_bak=true 옵션을 더하거나 이 옵션을 "
                "빼세요.",
            )
        )
    ending = _outcome(outcome)
    _check_allowed(ending, rules)
    _check_winners_hand(ending, kept, rules)
    registered_turn = state.visible.board.registered_turn
    registered_turn[0] = ending != Outcome.BLAST
    notes = state_scored(state.visible, rules, fact, BONUSES.condition, _STATED)
    if [seat for seat in range(1, len(hands) + 1) if registered_turn[seat]] != sorted({*seats}):
        raise InputError(
            Text(
                "--fact loser_registered_turn must be above 0 for just the losers that --registered names. Make the "
                "two agree.",
                "패자의 등록 차례는 --registered 옵션으로 적은 패자만 1 이상이어야 합니다. 둘을 맞추세요.",
            )
        )
    win(state, 0, ending.value, _blamed(ending, caller, discarder, len(hands)))
    given = {
        "unregistered_multiplier": seats,
        "hoola_multiplier": ending == Outcome.HOOLA,
        "blast_multiplier": ending == Outcome.BLAST,
    }
    calculation = account(state, rules, lambda seat: Text("Loser {n}", "패자 {n}")(n=seat))
    return noting_idle(calculation, Rules, rules, given, notes)


def _check_winners_hand(outcome: Outcome, hand: int, rules: RuleSet) -> None:
    went_out = outcome in (Outcome.OUT, Outcome.HOOLA)
    asked = {"cards", "total", "sevens"} & {*facts_in(rules["bonuses"])}
    if hand.bit_count() > (0 if went_out else HAND_SIZE) or (asked and not (went_out or hand)):
        raise InputError(
            Text(
                "A winner who went out has no cards, and any other has 1 to {cards}. Make --winner agree with "
                "--outcome.",
                "털어서 난 승자는 남은 카드가 없고, 그 밖의 승자는 1~{cards}장입니다. --winner 옵션을 --outcome 옵션에 "
                "맞추세요.",
            ),
            cards=HAND_SIZE,
        )


def _numbers(registered: str | Sequence[int], losers: int) -> Sequence[int]:
    if isinstance(registered, str) and folded(registered) in ("all", "none"):
        return range(1, losers + 1) if folded(registered) == "all" else ()
    typed = re.findall(r"[^\s,]+", registered) if isinstance(registered, str) else registered
    return [whole(number, Text("A registered loser's number", "등록한 패자의 번호"), 1, losers) for number in typed]


def _outcome(typed: str) -> Outcome:
    wins = {name: title for name, title in OUTCOMES.items() if name != "void"}
    for name, title in wins.items():
        if folded(typed) in (name, title.ko):
            return Outcome[name.upper()]
    raise unknown(Text("outcome", "결과"), typed, wins)


def _check_allowed(outcome: Outcome, rules: RuleSet) -> None:
    flag = f"--outcome {outcome.name.lower()}"
    if outcome == Outcome.BLAST and not rules["blast"]:
        raise ruled_out(flag, "blast=false", "blast=true")
    if outcome in (Outcome.STOP, Outcome.STOP_FAILED) and not rules["stop_limit"]:
        raise ruled_out(flag, "stop_limit=0", f"stop_limit={Rules.defaults()['stop_limit']}")
    if outcome == Outcome.STOCK_END and rules["stock_end"] == "void":
        raise ruled_out(flag, "stock_end=void", "stock_end=lowest")


def _blamed(outcome: Outcome, caller: int | None, discarder: int | None, losers: int) -> int:
    if (outcome == Outcome.STOP_FAILED) != (caller is not None):
        raise InputError(
            Text(
                "--outcome stop_failed and --caller go together. Give both or neither.",
                "--outcome stop_failed 옵션과 --caller 옵션은 함께 씁니다. 둘 다 주거나 둘 다 빼세요.",
            )
        )
    if discarder is not None and outcome not in (Outcome.OUT, Outcome.HOOLA):
        raise InputError(
            Text(
                "--discarder applies only when the outcome is out or hoola. Leave it out.",
                "--discarder 옵션은 털기(out)나 훌라(hoola)로 끝났을 때만 씁니다. 빼세요.",
            )
        )
    number = discarder if caller is None else caller
    return NOBODY if number is None else whole(number, Text("A loser's number", "패자의 번호"), 1, losers)


def account(state: State, rules: RuleSet, name_of: Callable[[int], str]) -> Calculation:
    titles: dict[str, object] = {**MULTIPLIERS, **{f"bonus:{each['name']}": each["name"] for each in rules["bonuses"]}}
    bill = state.bill  # `base` is read by key below, since a NumPy record has an attribute of that name.
    losers, lines = [], []
    for seat in range(state.visible.seats):
        if seat == state.winner:
            continue
        times = {name: bill[f"{name}_multiplier"] for name in MULTIPLIERS}
        multipliers = {name: int(value[seat] if value.ndim else value) for name, value in times.items()}
        added = bonus_points(rules, bill.bonuses[seat])
        multipliers |= {
            f"bonus:{each['name']}": each["multiplier"] ** (each["name"] in added) for each in rules["bonuses"]
        }
        base, penalty, owed = int(bill["base"][seat]), int(bill.penalty[seat]), owed_points(state, seat)
        losers.append(
            {
                "hand": list(PACK.spell(state.hands[seat])),
                "registered": bool(state.visible.board.registered_turn[seat]),
                "base": base,
                "bonuses": added,
                "multipliers": multipliers,
                "penalty": penalty,
                "owes": owed,
                "amount": min(owed * rules["point_value"], MOST_OWED),
            }
        )
        factors = "".join(f" × {value} ({titles[name]})" for name, value in multipliers.items() if value != 1)
        terms = [
            _BASES[state.visible.rules.scoring](n=base),
            *(f"{points} ({name})" for name, points in added.items() if points),
        ]
        summed = f"({' + '.join(terms)})" if factors and terms[1:] else " + ".join(terms)
        lines.append(f"{name_of(seat)} ({PACK.show(state.hands[seat])}): {summed}{factors} = {penalty:,}")
    points, amount = int(state.points), min(int(state.points) * rules["point_value"], MOST_OWED)
    if (sole := int(bill.sole_payer_multiplier)) > 1:
        lines.append(f"{SOLE_PAYER}: ×{sole}")
    total = Text("Points: {points:,}, or {amount:,} won", "합계: {points:,}점, {amount:,}원")
    lines.append(total(points=points, amount=amount))
    if bill.sole_payer != NOBODY:
        lines.append(Text("{payer} pays all of it", "{payer} 독박")(payer=name_of(bill.sole_payer)))
    return Calculation({"points": points, "amount": amount, "losers": losers, "sole_payer_multiplier": sole}, lines)
