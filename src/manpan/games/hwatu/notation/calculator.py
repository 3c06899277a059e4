"""`manpan score`, and the same arithmetic for `replay`."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Annotated, Any

from manpan.base.errors import InputError, unknown, words_of
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import folded, whole
from manpan.engine.notation.calculation import Calculation, noting_idle, ruled_out
from manpan.engine.notation.facts import state_scored
from manpan.engine.settings.bonuses import bonus_points
from manpan.engine.settings.lists import clean_name
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import MOST_OWED, MOST_POINTS

from ..cards import GUKJIN, JOKERS, PACK
from ..core.deal import cards_in_pack
from ..core.missions import set_mission
from ..core.scoring import score_parts
from ..core.settlement import reckon
from ..core.state import UNCONDITIONAL, Bill, State, View
from ..settings.own_rules import BONUSES
from ..settings.rules import MOST_CARRY, Rules
from ..spelling import SPELLING
from ..terms import MULTIPLIERS, OWN_BAKS, SCORE_PARTS
from ..variant import SEATS

Cards = str | Sequence[str]
_MOST_GOES, _MOST_SHAKES = 20, 10
_STATED = ("loser_goes", "loser_shakes", "bombs", "ppeoks", "jjoks", "ttadaks", "sweeps", "steals")
"""The facts of this game that no other flag of `score` gives."""
_LISTS = {"combination": "combinations", "bak": "baks", "bonus": "bonuses"}
_POINTS, _SHARE = Text("Points: {sum}", "최종 점수: {sum}"), Text("Owes: {sum}", "낼 점수: {sum}")


def state_mission(view: View, mission: object, rules: RuleSet) -> None:
    """Set the mission that a user names. The names in the `missions` setting are tried before cards."""
    names = [entry["name"] for entry in rules["missions"]]
    typed = clean_name(str(mission)) if isinstance(mission, str | int) else ""
    alike = [name for name in names if name == typed] or [name for name in names if folded(name) == folded(typed)]
    if len(alike) == 1:
        set_mission(view, 0, names.index(alike[0]) + 1)
        return
    try:
        set_mission(view, _mission_cards(mission), 0)
    except InputError as error:
        if names and typed:
            raise InputError(
                Text(
                    "{cause} Or give 'unconditional' or three cards.", "{cause} '무조건'이나 패 세 장을 적어도 됩니다."
                ),
                cause=words_of(unknown(Text("mission", "미션"), typed, names)),
            ) from error
        raise


def _mission_cards(mission: object) -> int:
    if mission is None:
        return 0
    if isinstance(mission, str) and folded(mission) in ("unconditional", "무조건"):
        return UNCONDITIONAL
    named = isinstance(mission, str) or (isinstance(mission, Sequence) and all(isinstance(c, str) for c in mission))
    cards = SPELLING.parse(mission) if named else 0  # type: ignore[arg-type]
    if cards.bit_count() != 3 or cards & JOKERS:
        raise InputError(
            Text(
                "A mission is 'unconditional' or three cards that are not jokers, such as 2a 4a 8a.",
                "미션은 '무조건'(unconditional)이거나, 2a 4a 8a처럼 조커가 아닌 패 세 장입니다.",
            )
        )
    return cards


def refuse_absent(view: View, cards: int) -> None:
    if absent := cards & ~cards_in_pack(view):
        raise InputError(
            Text(
                "These rules leave {cards} out of the pack. Raise double_jokers or triple_jokers with --rule.",
                "이 규칙에서 쓰지 않는 패입니다: {cards}. --rule 옵션으로 double_jokers나 triple_jokers 값을 올리세요.",
            ),
            cards=Text.of(lambda: PACK.show(absent)),
        )


Winner = Annotated[
    Cards,
    Text(
        "The winner's captured cards, split by spaces, commas or hyphens.",
        "승자가 먹은 패. 공백, 쉼표, 하이픈으로 나눕니다.",
    ),
]
Goes = Annotated[int, Text("Goes that the winner called.", "승자가 부른 고의 횟수.")]
Shakes = Annotated[int, Text("The winner's shakes.", "승자가 흔든 횟수.")]
Bombs = Annotated[int, Text("The winner's counted bombs.", "배수에 들어가는 승자의 폭탄 횟수.")]
Carry = Annotated[int, Text("The round's carry.", "이 판의 배판 배수.")]
NamedMission = Annotated[
    Cards | None,
    Text(
        "'unconditional', a listed mission's name, or three cards.",
        "'무조건'(unconditional), 목록에 있는 미션의 이름, 또는 패 세 장.",
    ),
]
CounterGo = Annotated[
    bool, Text("The winner called a go after a loser had.", "패자가 고를 부른 뒤에 승자가 고를 불렀습니다(역고).")
]
Continued = Annotated[bool, Text("The winner played on with a chongtong.", "승자가 총통을 들고 계속 쳤습니다.")]


def calculate(
    rules: RuleSet,
    captures: Sequence[Cards],
    went: Sequence[int],
    go: int,
    shakes: int,
    bombs: int,
    carry: int,
    mission: Cards | None,
    counter_go: bool,
    continued: bool,
    fact: object,
) -> Calculation:
    """Work out a stop by seat 0.

    `went` lists the seats of the losers who called go, in the order of their last goes.
    """
    view, piles = State.under(Rules.record(rules), SEATS, 1).visible, SPELLING.piles(*captures)
    for one, other in combinations(piles, 2):
        if one & other:
            who = Text("Both players", "두 사람 모두") if SEATS == 2 else Text("Two players", "두 사람이")
            raise InputError(
                Text(
                    "{who} hold {cards}, but a pack has each card once.",
                    "{who} {cards} 패를 가지고 있지만, 같은 패는 한 장뿐입니다.",
                ),
                who=who,
                cards=Text.of(partial(PACK.show, one & other)),
            )
    refuse_absent(view, sum(piles))
    board = view.board
    board.captured[:], board.goes[0] = piles, whole(go, "go", 0, _MOST_GOES)
    for order, loser in enumerate(went, 1):
        board.goes[loser], board.last_go[loser] = 1, order
    board.shakes[0] = whole(shakes, "shakes", 0, _MOST_SHAKES)
    board.bombs[0] = board.counted_bombs[0] = whole(bombs, "bombs", 0, _MOST_SHAKES)
    if board.counted_bombs[0] and not rules["bombs"]:
        raise ruled_out("--bombs", "bombs=false", "bombs=true")
    board.carry = whole(carry, "carry", 1, MOST_CARRY)
    board.gukjin = view.rules.gukjin
    board.counter_goes[0], view.continued = bool(counter_go), bool(continued)
    state_mission(view, mission, rules)
    notes = state_scored(view, rules, fact, BONUSES.condition, _STATED)
    if [bool(goes) for goes in board.goes[1:]] != [seat in went for seat in range(1, SEATS)]:
        raise InputError(
            Text(
                "--fact loser_goes must be above 0 for just the losers that {flag} names. Make the two agree.",
                "패자의 고 횟수는 {flag} 옵션으로 적은 패자만 1 이상이어야 합니다. 둘을 맞추세요.",
            ),
            flag="--gobak" if SEATS == 2 else "--went",
        )
    if board.bombs[0] < board.counted_bombs[0]:
        raise InputError(
            Text(
                "--fact bombs counts every bomb, so it cannot be below --bombs.",
                "--fact 옵션의 폭탄은 모든 폭탄을 세므로 --bombs 값보다 작을 수 없습니다.",
            )
        )
    bill = Bill.new()
    reckon(bill, view, 0)
    given = {
        "shake_multiplier": board.shakes[0],
        "bomb_multiplier": board.counted_bombs[0],
        "gobak_multiplier": went and not rules.get("dokbak"),
        "mission_multiplier": view.mission.cards and not view.mission.number and not rules["mission_points"],
        "counter_go_multiplier": counter_go,
        "chongtong_continue_multiplier": continued,
    }
    calculation = account(view, bill, 0, rules, lambda seat: Text("Loser {n}", "패자 {n}")(n=seat))
    return noting_idle(calculation, Rules, rules, given, notes)


def _multipliers(view: View, bill: Bill, place: int, rules: RuleSet) -> dict[str, int]:
    """Every multiplier on the share of the loser at `place`, by name."""
    fields = {name: bill[f"{name}_multiplier"] for name in MULTIPLIERS if name != "carry"}
    multipliers = {name: int(times[place] if name in OWN_BAKS else times) for name, times in fields.items()}
    for kind, held in zip(_LISTS, (bill.combinations, bill.baks[place], bill.bonuses[place]), strict=True):
        for number, entry in enumerate(rules[_LISTS[kind]]):
            multipliers[f"{kind}:{entry['name']}"] = entry["multiplier"] ** (int(held) >> number & 1)
    return multipliers | {"carry": int(view.board.carry)}


def account(view: View, bill: Bill, winner: int, rules: RuleSet, name_of: Callable[[int], str]) -> Calculation:
    cards, losers = int(view.board.captured[winner]), [(winner + step) % SEATS for step in range(1, SEATS)]
    parts = dict(zip(SCORE_PARTS, score_parts(view, cards, bool(bill.gukjin_as_pi)), strict=True))
    for place, entry in enumerate(rules["combinations"]):
        parts[f"combination:{entry['name']}"] = (int(bill.combinations) >> place & 1) * entry["points"]
    titles = {f"{kind}:{entry['name']}": entry["name"] for kind, key in _LISTS.items() for entry in rules[key]}
    by_loser = [_multipliers(view, bill, place, rules) for place in range(len(losers))]
    multipliers = {name: max(each[name] for each in by_loser) for name in by_loser[0]}
    figures: Json = {
        "score": int(bill.score),
        "points": int(bill.points),
        "amount": min(int(bill.points) * rules["point_value"], MOST_OWED),
        "parts": parts,
        "gukjin": ("pi" if bill.gukjin_as_pi else "animal") if cards & GUKJIN else None,
        "go_bonus": int(bill.go_bonus),
        "mission_bonus": int(bill.mission_bonus),
        "multipliers": multipliers,
        "mission_name": rules["missions"][view.mission.number - 1]["name"] if view.mission.number else None,
    }
    base = figures["score"] + figures["go_bonus"] + figures["mission_bonus"]
    shares: list[dict[str, Any]] = [
        {"multipliers": each, "points": points, "bonuses": added}
        | {"limited": (base + sum(added.values())) * math.prod(each.values()) > points}
        for each, points, met in zip(by_loser, bill.shares.tolist(), bill.bonuses, strict=True)
        for added in [bonus_points(rules, met)]
    ]
    figures["bonuses"] = {name: points for share in shares for name, points in share["bonuses"].items()}
    figures["limited"] = any(share["limited"] for share in shares)
    lines = _lines(figures, view, titles, dict(zip(map(name_of, losers), shares, strict=True)))
    if SEATS > 2:
        payer = losers.index(bill.dokbak) + 1 if bill.dokbak in losers else None
        figures |= {"losers": shares, "dokbak": payer, "payments": bill.payments.tolist()}
        lines.append(_POINTS(sum=f"{' + '.join(f'{each:,}' for each in bill.shares)} = {bill.points:,}"))
        if payer:
            dokbak = Text(
                "Dok-bak: {loser} called go last, and pays it all", "독박: 마지막으로 고를 부른 {loser} 혼자 모두 냄"
            )
            lines.append(dokbak(loser=name_of(int(bill.dokbak))))
    amount = Text("Amount: {points:,} × {value:,} = {amount:,} won", "금액: {points:,} × {value:,} = {amount:,}원")
    return Calculation(figures, [*lines, amount(value=view.rules.point_value, **figures)])


def _lines(figures: Json, view: View, own: Mapping[str, object], shares: Mapping[str, Json]) -> list[str]:
    """The arithmetic as lines of text.

    `own` gives each listed rule's title, and `shares` has each loser's figures under that loser's name.
    """
    parts, multipliers, lines = {**SCORE_PARTS, **own}, {**MULTIPLIERS, **own}, []
    mission = f" ({figures['mission_name']})" if figures["mission_name"] else ""
    parts["mission"], multipliers["mission"] = f"{parts['mission']}{mission}", f"{multipliers['mission']}{mission}"
    if figures["gukjin"]:
        as_pi, as_animal = Text("2 pi", "쌍피"), Text("an animal", "열끗")
        reading = as_pi if figures["gukjin"] == "pi" else as_animal
        lines.append(Text("Gukjin counts as {reading}", "국진은 {reading} 취급")(reading=reading))
    lines += [f"{parts[name]}: +{points}" for name, points in figures["parts"].items() if points]
    lines.append(Text("Score: {score}", "점수: {score}")(**figures))
    if figures["score"] < view.rules.target_score:
        short = Text("(Below the {target} that a stop needs)", "(나려면 {target}점이 필요함)")
        lines.append(short(target=view.rules.target_score))
    bonuses = {
        Text("Goes", "고"): figures["go_bonus"],
        Text("Mission, again", "미션 추가 점수"): figures["mission_bonus"],
    }
    lines += [f"{title}: +{points}" for title, points in bonuses.items() if points]
    for loser, share in shares.items():
        terms = [figures["score"], *filter(None, (*bonuses.values(), *share["bonuses"].values()))]
        applied = {name: times for name, times in share["multipliers"].items() if times != 1}
        told = [f"{name}: +{points}" for name, points in share["bonuses"].items() if points]
        told += [f"{multipliers[name]}: ×{times}" for name, times in applied.items()]
        formula = " + ".join(map(str, terms))
        formula = " × ".join([f"({formula})" if applied and len(terms) > 1 else formula, *map(str, applied.values())])
        product = sum(terms) * math.prod(applied.values())
        told.append(
            (_POINTS if SEATS == 2 else _SHARE)(sum=formula if formula.isdigit() else f"{formula} = {product:,}")
        )
        if share["limited"]:
            told.append(
                Text("Limited to {limit:,}", "상한 {limit:,}점 적용")(limit=view.rules.points_limit or MOST_POINTS)
            )
        lines += told if SEATS == 2 else [f"{loser}:", *(f"  {line}" for line in told)]
    return lines
