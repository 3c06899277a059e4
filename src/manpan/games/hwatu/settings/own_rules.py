"""The user's own rules: `combinations`, `baks`, `missions` and `bonuses`, which are lists of named entries."""

from enum import IntEnum
from typing import Any

from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.text import Text
from manpan.base.values import folded
from manpan.engine.settings.bonuses import FactName, bonus_list
from manpan.engine.settings.lists import ListSetting
from manpan.engine.settings.setting import CARDS, POINTS, RuleSet, Setting, Settings, choice, multiplier, number
from manpan.kernel.record import Index, Ints, Record, array

from ..cards import JOKERS, PACK
from ..spelling import SPELLING

MOST_COMBINATIONS, MOST_BAKS, MOST_MISSIONS, MOST_CARDS = 8, 4, 16, 12


class Kind(IntEnum):
    GWANG = 0
    ANIMALS = 1
    RIBBONS = 2
    PI = 3


class _Cards(Setting):
    def parse(self, name: str, value: Any) -> str:
        with located(name):
            cards = SPELLING.parse(value) if isinstance(value, str | list | tuple) else 0
        if not 1 <= cards.bit_count() <= MOST_CARDS or cards & JOKERS:
            raise InputError(
                Text(
                    '{name} must name 1 to {most} cards, none a joker, such as "2a 4a 8a", not {value}.',
                    '{name} 값에는 "2a 4a 8a"처럼 조커가 아닌 패를 1~{most}장 적어야 합니다. 받은 값: {value}.',
                ),
                name=name,
                most=MOST_CARDS,
                value=quoted(value),
            )
        return " ".join(PACK.spell(cards))

    def stored(self, value: str, rules: RuleSet) -> int:
        return PACK.parse(value)


class _SetOfCards(Settings):
    cards: int = _Cards("", Text("1 to 12 cards that are not jokers", "조커가 아닌 패 1~12장"), ("패", "카드"))  # type: ignore[assignment]
    need: int = number(1, 1, MOST_CARDS, Text("How many of them it takes", "그 가운데 필요한 장수"), "장수", unit=CARDS)
    points: int = number(0, 0, 100, Text("Its points", "점수"), "점수", unit=POINTS, off=0)
    multiplier: int = multiplier(1, Text("Its multiplier", "배수"), "배수")


class _Mission(_SetOfCards):
    weight: int = number(1, 1, 1000, Text("How often it is drawn", "뽑히는 비중"), "비중, 가중치")


class _Bak(Settings):
    kind: int = choice(
        Kind.GWANG,
        Text("What is counted", "세는 패"),
        "종류",
        {"gwang": "광", "animals": "열끗, 멍", "ribbons": "띠", "pi": "피"},
    )
    winner: int = number(0, 0, 100, Text("The least that the winner has", "승자가 가진 최소 장수"), "승자", unit=CARDS)
    loser: int = number(0, 0, 100, Text("The most that the loser has", "패자가 가진 최대 장수"), "패자", unit=CARDS)
    multiplier: int = multiplier(1, Text("Its multiplier", "배수"), "배수")


class Combinations(Record):
    length: Index
    cards: Ints = array(MOST_COMBINATIONS)
    need: Ints = array(MOST_COMBINATIONS, "i1")
    points: Ints = array(MOST_COMBINATIONS, "i1")
    multiplier: Ints = array(MOST_COMBINATIONS, "i1")


class Baks(Record):
    length: Index
    kind: Ints = array(MOST_BAKS, "i1")
    winner: Ints = array(MOST_BAKS, "i1")
    loser: Ints = array(MOST_BAKS, "i1")
    multiplier: Ints = array(MOST_BAKS, "i1")


class Missions(Record):
    length: Index
    cards: Ints = array(MOST_MISSIONS)
    need: Ints = array(MOST_MISSIONS, "i1")
    points: Ints = array(MOST_MISSIONS, "i1")
    multiplier: Ints = array(MOST_MISSIONS, "i1")
    weight: Ints = array(MOST_MISSIONS, "i2")


def _with_need(entry: Json) -> Json:
    cards = len(entry["cards"].split())
    if entry.get("need", cards) > cards:
        raise InputError(
            Text(
                "need must be from 1 to the {cards} cards that are named, not {need}.",
                "need 값은 1부터 적은 패의 장수인 {cards}까지여야 합니다. 받은 값: {need}.",
            ),
            cards=cards,
            need=entry["need"],
        )
    return {"need": cards} | entry


def _combination(entry: Json) -> Json:
    return {"points": 0, "multiplier": 1} | _with_need(entry)


def _mission(entry: Json) -> Json:
    """Check a mission's entry, and fill in its defaults.

    Its points and multiplier are left unset, so that they follow the settings when a variant changes those.
    """
    if folded(entry["name"]) == "unconditional":
        raise InputError(
            Text(
                "name cannot be 'unconditional', which is the mission without cards. Choose another.",
                "'unconditional'은 패가 없는 미션의 이름이라 name 값으로 쓸 수 없습니다. 다른 이름을 고르세요.",
            )
        )
    return {"weight": 1} | _with_need(entry)


def mission_under(rules: RuleSet, entry: Json) -> Json:
    return {"points": rules["mission_points"], "multiplier": rules["mission_multiplier"]} | entry


COMBINATIONS: Any = ListSetting(
    [],
    Text("Combinations of your own, each with points or a multiplier", "직접 만든 족보. 점수나 배수를 줌"),
    ("추가 족보", "족보 목록"),
    high=MOST_COMBINATIONS,
    entry=_SetOfCards,
    record=Combinations,
    required=("cards",),
    completed=_combination,
)
BAKS: Any = ListSetting(
    [],
    Text("Baks of your own", "직접 만든 박"),
    ("추가 박", "박 목록"),
    high=MOST_BAKS,
    entry=_Bak,
    record=Baks,
    required=tuple(_Bak.fields),
)
MISSIONS: Any = ListSetting(
    [],
    Text("Missions of your own, drawn in place of mission_cards", "직접 만든 미션. 미션 패 설정 대신 여기서 뽑음"),
    ("미션 목록", "미션 표"),
    high=MOST_MISSIONS,
    entry=_Mission,
    record=Missions,
    required=("cards",),
    completed=_mission,
    under=mission_under,
)
BONUSES = bonus_list(
    {
        "score": FactName(Text("score", "점수"), "점수, 판단 점수"),
        "gwang": FactName(Text("number of gwang", "광"), "광"),
        "animals": FactName(Text("number of animals", "열끗"), "열끗, 멍"),
        "ribbons": FactName(Text("number of ribbons", "띠"), "띠"),
        "pi": FactName(Text("pi", "피"), "피"),
        "goes": FactName(Text("number of goes", "고"), "고, 고 횟수"),
        "shakes": FactName(Text("number of shakes", "흔들기"), "흔들기, 흔들기 횟수, 흔듦"),
        "bombs": FactName(Text("number of bombs", "폭탄"), "폭탄, 폭탄 횟수"),
        "ppeoks": FactName(Text("number of ppeoks", "뻑"), "뻑, 뻑 횟수"),
        "jjoks": FactName(Text("number of jjoks", "쪽"), "쪽, 쪽 횟수"),
        "ttadaks": FactName(Text("number of ttadaks", "따닥"), "따닥, 따닥 횟수"),
        "sweeps": FactName(Text("number of sweeps", "쓸"), "쓸, 쓸 횟수, 싹쓸이"),
        "steals": FactName(Text("number of pi cards stolen", "뺏은 피"), "뺏은 피, 피 뺏기"),
    }
)
