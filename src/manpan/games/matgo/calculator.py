"""`manpan score matgo`, and the same arithmetic for `replay`."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated

from manpan.base.errors import InputError, unknown
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import folded, whole
from manpan.engine.calculation import Calculation, noting_idle, ruled_out
from manpan.engine.lists import clean_name
from manpan.engine.settings import RuleSet
from manpan.engine.stakes import MOST_OWED
from manpan.games.matgo.cards import GUKJIN, JOKERS, PACK
from manpan.games.matgo.deal import cards_in_pack
from manpan.games.matgo.missions import set_mission
from manpan.games.matgo.rules import MOST_CARRY, MOST_POINTS, Rules
from manpan.games.matgo.scoring import score_parts
from manpan.games.matgo.settlement import reckon
from manpan.games.matgo.spelling import SPELLING
from manpan.games.matgo.state import UNCONDITIONAL, Bill, State, View
from manpan.games.matgo.terms import MULTIPLIERS, SCORE_PARTS

Cards = str | Sequence[str]
_MOST_GOES, _MOST_SHAKES = 20, 10


def state_mission(view: View, mission: object, rules: RuleSet) -> None:
    """Set the mission that a user names. A listed one's name is tried first."""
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
            raise InputError(f"{unknown('mission', typed, names)} Or give 'unconditional' or three cards.") from error
        raise


def _mission_cards(mission: object) -> int:
    if mission is None:
        return 0
    if isinstance(mission, str) and folded(mission) in ("unconditional", "무조건"):
        return UNCONDITIONAL
    named = isinstance(mission, str) or (isinstance(mission, Sequence) and all(isinstance(c, str) for c in mission))
    cards = SPELLING.parse(mission) if named else 0  # type: ignore[arg-type]
    if cards.bit_count() != 3 or cards & JOKERS:
        raise InputError("A mission is 'unconditional' or three cards that are not jokers, such as 2a 4a 8a.")
    return cards


def refuse_absent(view: View, cards: int) -> None:
    if absent := cards & ~cards_in_pack(view):
        raise InputError(
            f"These rules leave {PACK.show(absent)} out of the pack. Raise double_jokers or triple_jokers with --rule."
        )


def score(
    rules: RuleSet,
    *,
    winner: Annotated[Cards, "The winner's captured cards, split by spaces, commas or hyphens."],
    loser: Annotated[Cards, "The loser's captured cards."],
    go: Annotated[int, "Goes that the winner called."] = 0,
    shakes: Annotated[int, "The winner's shakes."] = 0,
    bombs: Annotated[int, "The winner's counted bombs."] = 0,
    gobak: Annotated[bool, "The loser called go."] = False,
    carry: Annotated[int, "The round's carry."] = 1,
    mission: Annotated[Cards | None, "'unconditional', a listed mission's name, or three cards."] = None,
    counter_go: Annotated[bool, "The winner called a go after the loser had."] = False,
    continued: Annotated[bool, "The winner played on with a chongtong."] = False,
) -> Calculation:
    """Work out what a stop in Matgo pays."""
    view = State.under(Rules.record(rules), 2, 1).visible
    won, lost = SPELLING.piles(winner, loser)
    if won & lost:
        raise InputError(f"Both players hold {PACK.show(won & lost)}, but a pack has each card once.")
    refuse_absent(view, won | lost)
    board = view.board
    board.captured[:] = [won, lost]
    board.goes[:] = [whole(go, "go", 0, _MOST_GOES), bool(gobak)]
    board.shakes[0] = whole(shakes, "shakes", 0, _MOST_SHAKES)
    board.counted_bombs[0] = whole(bombs, "bombs", 0, _MOST_SHAKES)
    if board.counted_bombs[0] and not rules["bombs"]:
        raise ruled_out("--bombs", "bombs=false", "bombs=true")
    board.carry = whole(carry, "carry", 1, MOST_CARRY)
    board.gukjin = view.rules.gukjin
    board.counter_goes[0], view.continued = bool(counter_go), bool(continued)
    state_mission(view, mission, rules)
    bill = Bill.new()
    reckon(bill, view, 0)
    given = {
        "shake_multiplier": board.shakes[0],
        "bomb_multiplier": board.counted_bombs[0],
        "gobak_multiplier": gobak,
        "mission_multiplier": view.mission.cards and not view.mission.number and not rules["mission_points"],
        "counter_go_multiplier": counter_go,
        "chongtong_continue_multiplier": continued,
    }
    return noting_idle(account(view, bill, 0, rules), rules, given)


def account(view: View, bill: Bill, winner: int, rules: RuleSet) -> Calculation:
    cards = int(view.board.captured[winner])
    parts = dict(zip(SCORE_PARTS, score_parts(view, cards, bool(bill.gukjin_as_pi)), strict=True))
    multipliers = {name: int(getattr(bill, f"{name}_multiplier")) for name in MULTIPLIERS if name != "carry"}
    titles: dict[str, object] = {}
    for kind, held in (("combination", bill.combinations), ("bak", bill.baks)):
        for place, entry in enumerate(rules[f"{kind}s"]):
            titles[key := f"{kind}:{entry['name']}"], met = entry["name"], int(held) >> place & 1
            parts |= {key: met * entry["points"]} if "points" in entry else {}
            multipliers[key] = entry["multiplier"] ** met
    multipliers["carry"] = int(view.board.carry)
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
    uncut = (figures["score"] + figures["go_bonus"] + figures["mission_bonus"]) * math.prod(multipliers.values())
    figures["limited"] = uncut > figures["points"]
    return Calculation(figures, _lines(figures, view, titles))


def _lines(figures: Json, view: View, own: Mapping[str, object]) -> list[str]:
    """`own` has the names of the listed rules."""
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
    applied = {name: times for name, times in figures["multipliers"].items() if times > 1}
    lines += [f"{multipliers[name]}: ×{times}" for name, times in applied.items()]

    terms = [figures["score"], *filter(None, bonuses.values())]
    formula, product = " + ".join(map(str, terms)), sum(terms)
    formula = f"({formula})" if applied and len(terms) > 1 else formula
    for times in applied.values():
        formula, product = f"{formula} × {times}", product * times
    lines.append(
        Text("Points: {sum}", "최종 점수: {sum}")(sum=formula if formula.isdigit() else f"{formula} = {product:,}")
    )
    if figures["limited"]:
        lines.append(
            Text("Limited to {limit:,}", "상한 {limit:,}점 적용")(limit=view.rules.points_limit or MOST_POINTS)
        )
    amount = Text("Amount: {points:,} × {value:,} = {amount:,} won", "금액: {points:,} × {value:,} = {amount:,}원")
    return [*lines, amount(value=view.rules.point_value, **figures)]
