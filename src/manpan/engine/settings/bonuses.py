"""The setting `bonuses`: the user's own rules on anything that happened in a round, in any game.

A game names its facts, and `engine/core/bonuses.py` judges the conditions that are parsed here.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.text import AND, Text, joined
from manpan.engine.settings.lists import ListSetting
from manpan.engine.settings.setting import CARDS, POINTS, TIMES, RuleSet, Setting, Settings, number
from manpan.kernel.record import Index, Ints, Record, array

MOST_BONUSES, MOST_COMPARISONS, MOST_FACTS = 8, 4, 17
LOSER = "loser_"
STREAKS = ("wins_before", "losses_before")

# Compiled code gets a comparison as one number. From its lowest bit up, it holds a bit for each of below, equal and
# above that satisfies it; the place of its fact; and the number to compare with.
BELOW, EQUAL, ABOVE = 1, 2, 4
FACT_SHIFT, NUMBER_SHIFT = 3, 9
_LARGEST_PACKED = 2**21
"""No fact comes near this, so any larger number compares in the same way."""
_LARGEST_TYPED = 10**12

_SIGNS = {
    "=": (EQUAL, Text("is {n:,}", "{n:,}")),
    "!=": (BELOW | ABOVE, Text("is not {n:,}", "{n:,} 아님")),
    "<": (BELOW, Text("is under {n:,}", "{n:,} 미만")),
    "<=": (BELOW | EQUAL, Text("is at most {n:,}", "{n:,} 이하")),
    ">": (ABOVE, Text("is over {n:,}", "{n:,} 초과")),
    ">=": (ABOVE | EQUAL, Text("is at least {n:,}", "{n:,} 이상")),
}
_OTHER_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_COMPARISON = re.compile(r"(?P<fact>[^<>=!≠≤≥]+)(?P<sign>[<>=!]=|<>|[<>=≠≤≥])(?P<number>[^<>=!≠≤≥]+)")
_COUNTERS = (*CARDS, *POINTS, "번", "회", "고", "차례")


class FactName(NamedTuple):
    title: Text
    korean: str
    """The Korean names that users may type, split by commas."""


COMMON_FACTS = {
    "is_dealer": FactName(Text("dealer flag", "선 여부"), "선 여부, 선"),
    "wins_before": FactName(Text("winning streak", "직전까지의 연승"), "연승, 연승 수, 직전 연승"),
    "losses_before": FactName(Text("losing streak", "직전까지의 연패"), "연패, 연패 수, 직전 연패"),
    "turns": FactName(Text("number of turns", "차례 수"), "차례 수, 차례, 턴, 턴 수"),
}
"""The facts that every game has. A game's own follow them."""


class Comparison(NamedTuple):
    fact: str
    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.fact} {self.sign} {self.number}"


def comparisons_of(bonus: Json) -> list[Comparison]:
    """Split the `when` of a bonus that has been parsed."""
    return [Comparison(fact, sign, int(n)) for fact, sign, n in map(str.split, bonus["when"].split(" and "))]


def facts_in(bonuses: Iterable[Json]) -> list[str]:
    return list(dict.fromkeys(each.fact for bonus in bonuses for each in comparisons_of(bonus)))


def reads_streaks(bonuses: Iterable[Json]) -> bool:
    """Whether earlier rounds of the match bear on any of these bonuses."""
    return any(fact.removeprefix(LOSER) in STREAKS for fact in facts_in(bonuses))


def bonus_points(rules: RuleSet, met: int) -> dict[str, int]:
    """The points of each bonus whose bit is set in `met`, by its name."""
    return {each["name"]: each["points"] for place, each in enumerate(rules["bonuses"]) if int(met) >> place & 1}


@dataclass(frozen=True)
class Condition(Setting):
    """The key `when`. Its value is kept as text, in English and with single spaces."""

    facts: Mapping[str, FactName] = field(default_factory=dict)

    def fact_named(self, typed: str, prefix: str = LOSER, korean: str = "패자") -> str:
        """Find a fact by any of its names. With `prefix`, or with the word `korean` before it, it is another seat's."""
        own = {name: each.korean.split(", ") for name, each in self.facts.items()}
        names = own | {
            prefix + name: [f"{korean}{link} {each}" for link in ("", "의") for each in spellings]
            for name, spellings in own.items()
            if name != "turns"
        }
        wanted = squeezed(typed)
        for name, spellings in names.items():
            if {wanted, re.sub("^(winner|승자의?)", "", wanted) if name in own else ""} & {
                *map(squeezed, (name, *spellings))
            }:
                return name
        raise unknown(Text("fact", "조건 항목"), typed.strip(), names, names)

    def called(self, fact: str) -> str:
        """A fact's name, as a reader of the current language would type it."""
        korean = self.facts[fact.removeprefix(LOSER)].korean.partition(",")[0]
        return str(Text(fact, "패자 " * fact.startswith(LOSER) + korean))

    def parse(self, name: str, value: object) -> str:
        is_text = isinstance(value, str) and len(value) <= limits.EXPRESSION_CHARACTERS
        typed = unicodedata.normalize("NFKC", str(value)) if is_text else ""
        parts = [_COMPARISON.fullmatch(each) for each in re.split(r"(?i)\band\b|그리고", typed)]
        if len(parts) > MOST_COMPARISONS or not all(parts):
            raise InputError(
                Text(
                    '{name} must be 1 to {most} comparisons joined by "and", such as "wins_before >= 3 and '
                    'is_dealer = 1", not {value}. For "or", write two bonuses.',
                    '{name} 값은 "연승 >= 3 그리고 선 = 1"처럼 부호로 쓴 비교 1~{most}개를 "그리고"로 이은 것이어야 '
                    '합니다. 받은 값: {value}. "또는"이 필요하면 보너스를 둘로 나누어 적으세요.',
                ),
                name=name,
                most=MOST_COMPARISONS,
                value=quoted(value),
            )
        with located(name):
            return " and ".join(str(self._comparison(**each.groupdict())) for each in parts if each)

    def _comparison(self, fact: str, sign: str, number: str) -> Comparison:
        fact = self.fact_named(fact)
        most = 1 if fact.endswith("is_dealer") else _LARGEST_TYPED
        what = Text("The number to compare {fact} with", "{fact}과 비교할").filled(
            fact=Text.of(lambda: self.called(fact))
        )
        return Comparison(fact, _OTHER_SIGNS.get(sign, sign), values.whole(number, what, 0, most, _COUNTERS))

    def place_of(self, fact: str) -> int:
        """A fact's place in the record `Facts`, where each of the winner's is followed by the loser's."""
        return 2 * list(self.facts).index(fact.removeprefix(LOSER)) + fact.startswith(LOSER)

    def stored(self, value: str, rules: RuleSet) -> list[int]:
        packed = [
            _SIGNS[sign][0] | self.place_of(fact) << FACT_SHIFT | min(n, _LARGEST_PACKED) << NUMBER_SHIFT
            for fact, sign, n in comparisons_of({"when": value})
        ]
        return packed + [0] * (MOST_COMPARISONS - len(packed))

    def title_of(self, fact: str) -> Text:
        whose = (
            Text("the loser's {title}", "패자의 {title}")
            if fact.startswith(LOSER)
            else Text("the winner's {title}", "승자의 {title}")
        )
        whose = Text("the round's {title}", "그 판의 {title}") if fact == "turns" else whose
        return whose.filled(title=self.facts[fact.removeprefix(LOSER)].title)

    def in_words(self, bonus: Json) -> Text:
        return joined(map(self._worded, comparisons_of(bonus)), AND)

    def _worded(self, comparison: Comparison) -> Text:
        fact, sign, n = comparison
        if fact.endswith("is_dealer") and sign in ("=", "!="):
            who = Text("the loser", "패자") if fact.startswith(LOSER) else Text("the winner", "승자")
            dealt = Text("{who} dealt", "{who}가 선"), Text("{who} did not deal", "{who}가 선이 아님")
            return dealt[(sign == "=") != n].filled(who=who)
        return joined([self.title_of(fact), _SIGNS[sign][1].filled(n=n)], " ")

    def to_json(self) -> dict[str, object]:
        facts = {name: each.korean.split(", ") for name, each in self.facts.items()}
        return super().to_json() | {"choices": [], "facts": facts}


class Bonuses(Record):
    length: Index
    named: int
    """A bit for the place of each fact that some bonus names."""
    when: Ints = array((MOST_BONUSES, MOST_COMPARISONS), "i4")
    """Each bonus's comparisons. An unused one is 0."""
    points: Ints = array(MOST_BONUSES, "i1")
    multiplier: Ints = array(MOST_BONUSES, "i1")


@dataclass(frozen=True, kw_only=True)
class BonusList(ListSetting):
    @property
    def condition(self) -> Condition:
        condition = self.entry.declared()["when"]
        assert isinstance(condition, Condition)
        return condition

    def stored(self, value: Any, rules: RuleSet) -> Record:
        record = super().stored(value, rules)
        record["named"] = sum(1 << self.condition.place_of(fact) for fact in facts_in(value))
        return record

    def sentences(self, bonuses: Sequence[Json], rules: RuleSet) -> list[str]:
        text = Text("{name}: {effect} when {condition}.", "{name}: {condition}이면 {effect}.")
        return [
            text(name=each["name"], effect=_effect(each), condition=self.condition.in_words(each)) for each in bonuses
        ]


def _effect(bonus: Json) -> Text:
    if not bonus["multiplier"]:
        return Text("the loser owes nothing", "그 패자는 내지 않음")
    parts = [Text("+{points} points", "+{points}점")] * bool(bonus["points"])
    parts += [Text("×{multiplier}", "{multiplier}배")] * (bonus["multiplier"] > 1 or not parts)
    return joined((each.filled(**bonus) for each in parts), AND)


def bonus_list(facts: Mapping[str, FactName]) -> Any:
    """Declare the setting for a game that has these facts of its own, in the order of its compiled `Fact`."""

    class Entry(Settings):
        when: int = Condition(  # type: ignore[assignment]
            "",
            Text("Comparisons of facts with numbers, joined by and", "항목과 숫자의 비교. 여럿이면 and로 이음"),
            ("조건",),
            facts={**COMMON_FACTS, **facts},
        )
        points: int = number(0, 0, 100, Text("Its points", "점수"), "점수", unit=POINTS, off=0)
        multiplier: int = number(1, 0, 10, Text("Its multiplier", "배수"), "배수", unit=TIMES, off=1)

    return BonusList(
        [],
        Text("Bonuses of your own, on anything that happened", "직접 만든 보너스. 판에서 일어난 일에 점수나 배수를 줌"),
        ("보너스", "추가 보너스", "보너스 목록"),
        high=MOST_BONUSES,
        entry=Entry,
        record=Bonuses,
        required=("when",),
        completed=lambda entry: {"points": 0, "multiplier": 1} | entry,
    )
