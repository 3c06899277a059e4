"""A rule set in words, with a sentence for each setting, like the house rules pinned up beside a table."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from manpan.base.text import Text
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import GameRules

Wording = Text | Mapping[object, Text] | Callable[[Any, RuleSet], list[str]]
"""How a setting is put into words.

It is a sentence with a {value}; or a mapping with a sentence for each value, and `...` for all other values; or a
function that makes the sentences for a list setting.
"""
Sheet = Mapping[Text, Mapping[str, Wording]]
"""A game's wordings, by section and then by setting. A sentence may also name other settings as {fields}."""

_STAKES: Sheet = {
    Text("Money", "돈"): {
        "point_value": Text("A point is worth {value:,} won.", "1점에 {value:,}원입니다."),
        "bankroll": Text("Each player starts with {value:,} won.", "각자 {value:,}원으로 시작합니다."),
        "fee_percent": {
            0: Text("The house takes no fee.", "수수료는 없습니다."),
            ...: Text(
                "The house takes {value:g}% of each win, rounded down to the won.",
                "이긴 돈의 {value:g}%를 수수료로 뗍니다. 1원 미만은 버립니다.",
            ),
        },
        "win_cap": {
            0: Text("A winner's own balance does not limit a win.", "승자의 잔액이 적어도 이긴 돈을 다 받습니다."),
            ...: Text(
                "A winner gets from each loser at most {value} × the winner's own balance.",
                "승자는 패자 한 사람에게서 자기 잔액의 {value}배까지만 받습니다.",
            ),
        },
        "money_limit": {
            0: Text("A loser pays up to their whole balance.", "패자는 잔액이 닿는 데까지 냅니다."),
            ...: Text(
                "A loser pays at most {value:,} won at one settlement, and never more than their balance.",
                "패자는 한 판에 {value:,}원까지만, 잔액 안에서 냅니다.",
            ),
        },
        "refills": {
            0: Text("The match ends when somebody has no money left.", "누군가 돈을 다 잃으면 매치가 끝납니다."),
            ...: Text(
                "A player with no money left is refilled, up to {value:,} × in a match.",
                "돈을 다 잃은 사람은 한 매치에 {value:,}번까지 충전을 받습니다.",
            ),
        },
        "refill_amount": Text("Any refill is {value:,} won.", "충전을 받으면 잔액이 {value:,}원이 됩니다."),
    }
}


class Line(NamedTuple):
    section: str
    setting: str
    text: str
    standard: str | None
    """What the standard rules say instead, or None if they agree. It is empty for an entry of a list setting."""
    assumed: bool


def off_or_on(off: Text, on: Text) -> Wording:
    return {False: off, True: on}


def unless(value: object, then: Text, otherwise: Text) -> Wording:
    return {value: then, ...: otherwise}


def _worded(wording: Wording, name: str, rules: RuleSet) -> list[str]:
    if isinstance(wording, Mapping):
        wording = wording.get(rules[name]) or wording[...]
    return [wording(value=rules[name], **rules)] if isinstance(wording, Text) else wording(rules[name], rules)


def lines_of(sheet: Sheet, settings: type[GameRules], rules: RuleSet) -> list[Line]:
    declared, defaults, lines = settings.declared(), settings.defaults(), []
    for section, wordings in {**sheet, **_STAKES}.items():
        for name, wording in wordings.items():
            differs = rules[name] != defaults[name]
            if name == "refill_amount" and not (differs or rules["refills"]):
                continue
            standard = " ".join(_worded(wording, name, defaults)) if differs else None
            assumed = declared[name].assumed and not differs
            lines += [Line(str(section), name, text, standard, assumed) for text in _worded(wording, name, rules)]
    return lines
