"""A card as people write it: a month, by number or flower or both, and then a kind.

`engine/notation/grammar.py` splits the text into such names.
"""

import re
from collections.abc import Mapping

from manpan.base.text import OR, Text, Words, joined
from manpan.base.values import whole
from manpan.engine.notation.grammar import Grammar, Meaning, any_word, by_word, misnamed, one_name
from manpan.engine.notation.spelling import Spelling

from . import cards
from .cards import PACK

_FLOWERS = by_word(
    {
        1: "송학 솔 소나무 송 삥 pine",
        2: "매조 매화 메조 매 plum",
        3: "벚꽃 사쿠라 사꾸라 벗꽃 벚 cherry sakura",
        4: "흑싸리 흑사리 등나무 등꽃 등 wisteria",
        5: "난초 창포 붓꽃 꽃창포 제비붓꽃 난 초 iris orchid",
        6: "모란 목단 장미 peony",
        7: "홍싸리 홍사리 싸리 bushclover",
        8: "공산 공산명월 명월 억새 pampas",
        9: "국화 국진 국준 국 chrysanthemum",
        10: "단풍 풍 장 maple",
        11: "오동 똥 오동나무 paulownia",
        12: "비 버들 버드나무 수양버들 rain willow",
    }
)
_NUMERALS = by_word(
    dict(enumerate(("일 정월", "이", "삼", "사", "오", "육 유월", "칠", "팔", "구", "십 시월", "십일", "십이"), 1))
)

_PI = ("피", "껍데기", "껍질", "홑피", "p", "pi", "junk")
_DOUBLE_JOKERS = cards.FIRST_JOKER | cards.SECOND_JOKER
_DOUBLES = cards.DOUBLE_PI | cards.GUKJIN
_FIRST_PI = PACK.parse(name for name in cards.NAMES if name.endswith("p1"))
_KINDS = by_word(
    {
        cards.GWANG: "광 光 g gwang bright",
        cards.ANIMALS: "열끗 열 끗 십 십끗 열자 열짜리 멍 멍텅구리 동물 a animal",
        cards.RIBBONS: "띠 단 오 오끗 다섯끗 r ribbon",
        cards.HONGDAN: "홍단 홍 홍띠 hongdan",
        cards.CHEONGDAN: "청단 청 청띠 cheongdan",
        cards.CHODAN: "초단 초 초띠 chodan",
        cards.GODORI: "고도리 고 새 godori",
        cards.SINGLE_PI: " ".join(_PI),
        _FIRST_PI: " ".join(f"{word}1" for word in _PI),
        cards.SINGLE_PI & ~_FIRST_PI: " ".join(f"{word}2" for word in _PI),
        _DOUBLES: "쌍피 쌍 투피 doublepi",
        cards.DOUBLE_PI: "d",
        cards.GUKJIN: "국진 국준 술잔 gukjin",
        PACK.card("2a"): "꾀꼬리 휘파람새",
        PACK.card("4a"): "두견새",
        PACK.card("6a"): "나비",
        PACK.card("7a"): "멧돼지",
        PACK.card("8a"): "기러기",
        PACK.card("10a"): "사슴",
        PACK.card("12a"): "제비",
    }
)

_JOKER_WORDS = ("조커", "보너스", "보너스패", "보너스피", "보너스카드", "서비스", "서비스패", "j", "joker", "bonus")
_JOKER_NUMBERS = {"2": cards.FIRST_JOKER, "2b": cards.SECOND_JOKER, "3": cards.TRIPLE_PI}
_JOKER_WORTHS = by_word({_DOUBLE_JOKERS: "쌍피 투피 2피 이피", cards.TRIPLE_PI: "쓰리피 스리피 3피 삼피"})
_JOKERS = {
    **dict.fromkeys(("쓰리피", "스리피", "삼피"), cards.TRIPLE_PI),
    **{word + ending: jokers for word in _JOKER_WORDS for ending, jokers in (_JOKER_NUMBERS | _JOKER_WORTHS).items()},
    **{worth + word: jokers for word in _JOKER_WORDS for worth, jokers in _JOKER_WORTHS.items()},
}
# A bare 2 or 3 before 피 means a card's worth in pi as often as it means a month.
_AMBIGUOUS = {
    **dict.fromkeys(("2피", "이피"), PACK.parse("2p1 2p2") | _DOUBLES),
    "3피": PACK.parse("3p1 3p2 j3"),
    **dict.fromkeys(_JOKER_WORDS, cards.JOKERS),
}

# The flower is tried last, so that 4초단 is April's chodan and not a clash with May's 초.
_MONTH = f"((?P<number>[0-9]{{1,2}}|{any_word(_NUMERALS)})[월月]?)?(?P<flower>{any_word(_FLOWERS)})??"
_CARD = re.compile(f"{_MONTH}(?P<kind>{any_word(_KINDS)})?")


def _cards_of(month: int) -> int:
    return 0b1111 << 4 * (month - 1)


_EXAMPLE = Text(
    "Write a month and a kind, like 1g, 1월 광 or 송학 광.", "1g, 1월 광, 송학 광처럼 달과 종류를 적으세요."
)
_HINTS: Mapping[str, Words] = {
    spelling: name for name, korean in PACK.korean.items() for spelling in (name, korean)
} | {
    flower + kind: joined(PACK.spell(fitting), OR)
    for flower, month in _FLOWERS.items()
    for kind in ("광", "열끗", "띠", "홍단", "청단", "초단", "피", "쌍피")
    if not flower.isascii() and (fitting := _KINDS[kind] & _cards_of(month))
}


def meaning(name: str) -> Meaning:
    if name in _JOKERS:
        return _JOKERS[name]
    if fitting := _AMBIGUOUS.get(name) or _KINDS.get(name):
        return fitting if fitting.bit_count() == 1 else PACK.ambiguous(fitting)
    if not (parts := _CARD.fullmatch(name)):
        return None
    month = _month_in(parts)
    if isinstance(month, Text):
        return month
    if not parts["kind"]:
        return Text("is a month without a kind. {cards}", "달만 있고 종류가 없습니다. {cards}").filled(
            cards=_listed(month)
        )
    return _KINDS[parts["kind"]] & _cards_of(month) or Text(
        "is not a card. {cards}", "그런 패는 없습니다. {cards}"
    ).filled(cards=_listed(month))


def month_named(text: str) -> int:
    """The month that a bomb names, by number or by flower."""
    parts = re.fullmatch(_MONTH, one_name(text))
    if not parts or not parts[0] or text.isdigit():
        return whole(
            text.removesuffix("월"),
            Text("A bomb's month, unless it is a flower's name,", "꽃 이름으로 적지 않은 폭탄의 달"),
            1,
            12,
        )
    month = _month_in(parts)
    if isinstance(month, Text):
        raise misnamed(text, month)
    return month


def _month_in(parts: re.Match[str]) -> int | Text:
    """The month that a name's number and flower give, or the complaint if there is no such month or they disagree."""
    number, flower = parts["number"], parts["flower"]
    month = _NUMERALS.get(number) or int(number) if number else _FLOWERS[flower]
    if not 1 <= month <= 12:
        return Text("has no month. Months run from 1 to 12.", "그런 달은 없습니다. 달은 1월부터 12월까지입니다.")
    if (other := _FLOWERS.get(flower, month)) != month:
        return Text(
            "names two months, since {flower} is month {other}. {cards} {others}",
            "달을 두 개 적었습니다. {flower} 패는 {other}월입니다. {cards} {others}",
        ).filled(flower=flower, other=other, cards=_listed(month), others=_listed(other))
    return month


def _listed(month: int) -> Text:
    return Text("Month {month} has {cards}.", "{month}월의 패: {cards}.").filled(
        month=month, cards=PACK.listed(_cards_of(month))
    )


SPELLING = Spelling(PACK, Grammar(meaning, _EXAMPLE, _HINTS))
