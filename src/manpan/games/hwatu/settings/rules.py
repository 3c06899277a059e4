"""The settings, with Matgo's defaults. Each game's `variant.py` changes those in which it differs."""

from enum import IntEnum
from typing import Any

from manpan.base.text import Text
from manpan.base.values import PERCENT
from manpan.engine.settings.bonuses import Bonuses
from manpan.engine.settings.setting import CARDS, POINTS, TIMES, choice, multiplier, number, switch
from manpan.engine.settings.stakes import MOST_POINTS, GameRules

from ..variant import PUSHES, SEATS, SETTINGS
from .own_rules import BAKS, BONUSES, COMBINATIONS, MISSIONS, Baks, Combinations, Missions

MOST_CARRY = 1024
_PI, _GOES = (*CARDS, "피"), ("고", "번", "회")


class FloorFour(IntEnum):
    NAGARI = 0
    DEALER_WINS = 1
    VOID = 2


class BothChongtong(IntEnum):
    NAGARI = 0
    DEALER_WINS = 1


class JokerChongtong(IntEnum):
    OFF = 0
    FIRST_TURN = 1
    ANY_TURN = 2


class TwoCardBomb(IntEnum):
    OFF = 0
    PLAIN = 1
    DOUBLED = 2


class Gukjin(IntEnum):
    BEST = 0
    CHOOSE = 1
    ANIMAL = 2
    PI = 3


class MissionCards(IntEnum):
    SETS = 0
    RANDOM = 1


class Push(IntEnum):
    FORFEIT = 0
    POT = 1
    OFF = 2


def _points(default: int, help: Text, korean: str, instead: int = 0, **more: Any) -> Any:
    return number(default, 0, 100, help, korean, unit=POINTS, off=0, instead=instead, **more)


class Rules(GameRules):
    double_jokers: int = number(
        1,
        0,
        2,
        Text("Jokers worth 2 pi in the pack", "패에 넣는 쌍피 조커 수"),
        "쌍피 조커, 보너스 쌍피, 쌍피 보너스, 2피 조커, 쌍피 조커 수",
        unit=CARDS,
        off=0,
        instead=0,
    )
    triple_jokers: int = number(
        1,
        0,
        1,
        Text("Jokers worth 3 pi in the pack", "패에 넣는 쓰리피 조커 수"),
        "쓰리피 조커, 보너스 쓰리피, 쓰리피, 삼피 조커, 3피 조커, 쓰리피 조커 수",
        unit=CARDS,
        off=0,
        instead=0,
    )
    joker_steals: bool = switch(
        False,
        Text("Each joker captured in a turn claims a steal", "조커를 먹을 때마다 피 한 장을 뺏음"),
        "조커 피 뺏기, 조커 뺏기, 보너스 피 뺏기",
    )
    joker_buried: bool = switch(
        True,
        Text("A ppeok buries the jokers flipped with it", "뻑이 나면 같이 뒤집은 조커도 묻힘"),
        "조커 묻힘, 조커 묻기, 보너스 묻힘",
        shown_by="ppeok_per_round",
    )
    floor_four: int = choice(
        FloorFour.NAGARI,
        Text("What four of a month dealt to the floor does", "바닥에 같은 월 네 장이 깔렸을 때의 처리"),
        "바닥 총통, 바닥 네 장, 바닥 4장",
        {"nagari": "나가리", "dealer_wins": "선 승리, 선 승, 선이 이김", "void": "무효, 재배분, 다시 돌리기"},
        instead="dealer_wins",
    )
    floor_four_points: int = number(
        10,
        0,
        100,
        Text("The dealer's fixed win under dealer_wins", "바닥 총통으로 선이 이길 때의 점수"),
        "바닥 총통 점수",
        unit=POINTS,
        shown_by="floor_four_rate",
    )
    chongtong_points: int = _points(
        10,
        Text("The fixed win for four of a month in hand; 0 is off", "총통 점수. 0이면 총통 없음"),
        "총통 점수, 총통",
        shown_by="chongtong_rate",
    )
    chongtong_continue: bool = switch(
        False,
        Text("The holder of a chongtong may play on", "총통을 들고도 계속 칠 수 있음"),
        "총통 계속, 총통 진행, 총통 후 계속, 총통 계속하기",
        shown_by="chongtong_rate",
    )
    chongtong_continue_multiplier: int = multiplier(
        1,
        Text(
            "Multiplier for a stop by a player who played on; 1 is off",
            "총통을 들고 계속 쳐서 났을 때의 배수. 1이면 없음",
        ),
        "총통 계속 배수, 총통 배수",
        shown_by="chongtong_rate",
    )
    both_chongtong: int = choice(
        BothChongtong.NAGARI,
        Text("What happens when more than one hand holds a chongtong", "둘 이상이 총통일 때의 처리"),
        "양쪽 총통, 동시 총통, 맞총통",
        {"nagari": "나가리", "dealer_wins": "선 승리, 선 승, 선 우선"},
        instead="dealer_wins",
        shown_by="chongtong_rate",
    )
    joker_chongtong: int = choice(
        JokerChongtong.OFF,
        Text("When the card drawn for a joker can make a chongtong", "조커를 내고 가져온 패로 총통이 되는 때"),
        "조커 총통, 보너스 총통",
        {"off": "없음", "first_turn": "첫 차례, 첫 턴", "any_turn": "언제나, 항상"},
        off="off",
        instead="any_turn",
        shown_by="chongtong_rate",
    )
    bombs: bool = switch(True, Text("Bombs are allowed", "폭탄 허용"), "폭탄, 폭탄 허용", shown_by="bomb_per_round")
    two_card_bomb: int = choice(
        TwoCardBomb.OFF,
        Text("Two in hand and two on the floor make a bomb", "손에 두 장, 바닥에 두 장인 폭탄"),
        "두 장 폭탄, 2장 폭탄, 콩알탄, 미니 폭탄",
        {"off": "없음", "plain": "배수 없음, 일반, 기본", "doubled": "배수 적용, 두 배, 2배"},
        off="off",
        instead="plain",
    )
    own_ppeok_steals: int = number(
        2,
        0,
        100,
        Text("Steals for capturing one's own ppeok", "자뻑을 먹을 때 뺏는 피의 장수"),
        "자뻑 피, 자뻑, 자뻑 피 뺏기",
        unit=_PI,
        instead=1,
        shown_by="ppeok_per_round",
    )
    steal_by_value: bool = switch(
        False,
        Text("Steals are a debt in pi value, not in cards", "피를 장수가 아니라 피 값으로 뺏음"),
        "피 값으로 뺏기, 피 값 뺏기",
    )
    last_turn_steals: bool = switch(
        False,
        Text("Jjok, ttadak and sweep count on the last turn", "막판의 쪽, 따닥, 쓸도 인정"),
        "막판 피 뺏기, 막판 뺏기, 막판 쪽, 막판 쓸, 막쓸",
    )
    last_turn_pile_steals: bool = switch(
        True,
        Text("Capturing three from the floor steals on the last turn", "막판에 뻑을 먹어도 피를 뺏음"),
        "막판 뻑 먹기, 막판 뻑",
    )
    opening_ppeok_points: int = _points(
        7,
        Text(
            "Side payment for a ppeok on each opening turn; 0 is off",
            "첫뻑 점수(연뻑은 두 배, 삼연뻑은 세 배). 0이면 없음",
        ),
        "첫뻑, 첫뻑 점수, 연뻑",
    )
    opening_ppeok_turns: int = number(
        3,
        0,
        3,
        Text("The last turn on which an unbroken series of ppeoks is paid", "연속한 뻑에 즉석 지급을 하는 마지막 차례"),
        "연뻑 차례, 연뻑 횟수, 첫뻑 차례",
        unit=("차례", "번", "회"),
        off=0,
        instead=1,
        shown_by="ppeok_per_round",
    )
    opening_ttadak_points: int = _points(
        7,
        Text("Side payment for a ttadak on the first turn; 0 is off", "첫따닥 점수. 0이면 없음"),
        "첫따닥, 첫따닥 점수",
    )
    opening_jjok_points: int = _points(
        0, Text("Side payment for a jjok on the first turn; 0 is off", "첫쪽 점수. 0이면 없음"), "첫쪽, 첫쪽 점수", 7
    )
    opening_bomb_points: int = _points(
        0,
        Text("Side payment for a bomb on the first turn; 0 is off", "첫폭탄 점수. 0이면 없음"),
        "첫폭탄, 첫폭탄 점수",
        7,
    )
    three_ppeok_points: int = _points(
        7,
        Text("The fixed win for a third ppeok; 0 is off", "쓰리뻑 점수. 0이면 없음"),
        "쓰리뻑, 삼뻑, 3뻑, 쓰리뻑 점수, 삼뻑 점수",
        shown_by="three_ppeok_rate",
    )
    gukjin: int = choice(
        Gukjin.BEST,
        Text("How gukjin (9a) counts", "국진을 열끗과 쌍피 중 무엇으로 세는지"),
        "국진, 국준, 국진 처리",
        {"best": "자동, 유리한 쪽, 최선", "choose": "선택, 고르기", "animal": "열끗, 열, 멍", "pi": "쌍피, 피"},
        assumed=True,
        instead="choose",
    )
    mission_rate: float = number(
        0.5,
        0,
        1,
        Text("The chance that a round has a mission", "판에 미션이 걸릴 확률"),
        "미션 확률, 미션 비율, 미션 빈도",
        unit=PERCENT,
        off=0.0,
        assumed=True,
        instead=0.0,
    )
    mission_unconditional_share: float = number(
        0.25,
        0,
        1,
        Text("The share of missions that are unconditional", "미션 가운데 무조건 미션의 비율"),
        "무조건 미션 비율, 무조건 미션, 무조건 미션 확률",
        unit=PERCENT,
        off=0.0,
        assumed=True,
        instead=0.0,
        shown_by="mission_round_rate",
    )
    mission_cards: int = choice(
        MissionCards.SETS,
        Text("Which three cards a conditional mission names", "조건 미션의 세 장을 고르는 방법"),
        "미션 패, 미션 카드",
        {"sets": "족보, 세트", "random": "무작위, 랜덤"},
        assumed=True,
        instead="random",
        shown_by="mission_round_rate",
    )
    mission_points: int = _points(
        4, Text("Points for a mission", "미션 점수"), "미션 점수", shown_by="mission_round_rate"
    )
    mission_multiplier: int = multiplier(
        1,
        Text("Multiplier for a mission; 1 is off", "미션 배수. 1이면 없음"),
        "미션 배수",
        shown_by="mission_round_rate",
    )
    mission_card_multiplier: int = multiplier(
        1,
        Text(
            "Multiplier for each card of the mission that the winner has; 1 is off",
            "미션 패 한 장마다 곱하는 배수. 1이면 없음",
        ),
        "각패, 각패 배수",
        shown_by="mission_round_rate",
    )
    three_gwang_points: int = _points(3, Text("Points for three gwang", "3광 점수"), "삼광, 3광, 삼광 점수, 3광 점수")
    rain_gwang_points: int = _points(
        2,
        Text("Points for three gwang with the rain gwang", "비광이 낀 3광 점수"),
        "비삼광, 비3광, 비광, 비삼광 점수, 비광 점수",
        3,
    )
    four_gwang_points: int = _points(4, Text("Points for four gwang", "4광 점수"), "사광, 4광, 사광 점수, 4광 점수", 3)
    five_gwang_points: int = _points(15, Text("Points for five gwang", "5광 점수"), "오광, 5광, 오광 점수, 5광 점수", 5)
    godori_points: int = _points(
        5, Text("Points for godori", "고도리 점수"), "고도리, 고도리 점수", shown_by="godori_rate"
    )
    dan_points: int = _points(
        3, Text("Points for hongdan, chodan or cheongdan", "홍단, 초단, 청단 점수"), "단 점수, 단, 홍단 청단 초단"
    )
    target_score: int = number(
        7,
        1,
        100,
        Text("The score at which a player may stop", "날 수 있는 최소 점수"),
        "나는 점수, 날 점수, 기본 점수, 최소 점수, 목표 점수, 승리 점수, 스톱 점수",
        unit=POINTS,
        instead=3,
    )
    go_bonus_limit: int = number(
        9,
        0,
        100,
        Text("The most goes that each add a point", "1점씩 더해 주는 고의 최대 횟수"),
        "고 점수 한도, 고 점수 상한, 고 보너스 한도",
        unit=(*_GOES, *POINTS),
        instead=2,
        shown_by="go_rate",
    )
    go_double_from: int = number(
        3,
        1,
        10,
        Text("The first go that doubles the points", "점수가 두 배씩 되기 시작하는 고"),
        "고 배수 시작, 고 두 배 시작",
        unit=_GOES,
        instead=10,
        shown_by="go_rate",
    )
    go_bonus_when_doubled: bool = switch(
        True,
        Text("Goes still add points once they double them", "배수가 붙는 고에서도 고 점수를 더함"),
        "배수 고 점수, 고 점수 중복",
        shown_by="go_rate",
    )
    counter_go_multiplier: int = multiplier(
        1,
        Text(
            "Multiplier for a winner who called go after an opponent had; 1 is off",
            "상대가 고를 부른 뒤에 고를 부르고 났을 때의 배수. 1이면 없음",
        ),
        "역고, 역고 배수",
        shown_by="go_rate",
    )
    shake_multiplier: int = multiplier(
        2,
        Text("Multiplier for each shake; 1 is off", "흔들기 배수. 1이면 없음"),
        "흔들기 배수, 흔들기, 흔듦, 흔듬",
        shown_by="shake_per_round",
    )
    bomb_multiplier: int = multiplier(
        2, Text("Multiplier for each bomb; 1 is off", "폭탄 배수. 1이면 없음"), "폭탄 배수", shown_by="bomb_per_round"
    )
    pibak_multiplier: int = multiplier(
        2, Text("Multiplier for pi-bak; 1 is off", "피박 배수. 1이면 없음"), "피박 배수, 피박", shown_by="pibak_rate"
    )
    pibak_limit: int = number(
        7,
        0,
        100,
        Text("A loser with at most this much pi is in pi-bak", "피가 이 값 이하이면 피박"),
        "피박 기준, 피박 장수, 피박 한도",
        unit=_PI,
        instead=5,
        shown_by="pibak_rate",
    )
    pibak_spares_zero: bool = switch(
        True,
        Text("A loser with no pi is spared pi-bak", "피가 한 장도 없으면 피박 면제"),
        "무피 면박, 면박, 피박 면제, 무피 면제",
        shown_by="pibak_rate",
    )
    gwangbak_multiplier: int = multiplier(
        2,
        Text("Multiplier for gwang-bak; 1 is off", "광박 배수. 1이면 없음"),
        "광박 배수, 광박",
        shown_by="gwangbak_rate",
    )
    meongbak_multiplier: int = multiplier(
        2,
        Text("Multiplier for meong-bak; 1 is off", "멍박(멍따) 배수. 1이면 없음"),
        "멍박 배수, 멍박, 멍따, 멍따 배수, 멍텅구리",
        shown_by="meongbak_rate",
    )
    meongbak_animals: int = number(
        7,
        1,
        100,
        Text("Animals that the winner needs for meong-bak", "멍박에 필요한 열끗 장수"),
        "멍박 기준, 멍따 기준, 멍박 장수, 멍따 장수",
        unit=CARDS,
        shown_by="meongbak_rate",
    )
    gobak_multiplier: int = multiplier(
        2,
        Text("Multiplier when the loser called go; 1 is off", "고박 배수. 1이면 없음"),
        "고박 배수, 고박",
        shown_by="go_rate",
    )
    points_limit: int = number(
        0,
        0,
        MOST_POINTS,
        Text("The most points that a round pays; 0 is no limit", "한 판의 점수 상한. 0이면 없음"),
        "점수 상한, 점수 한도, 최대 점수, 상한 점수",
        unit=POINTS,
        off=0,
        instead=100,
    )
    if PUSHES:
        push: int = choice(
            Push.FORFEIT,
            Text("What happens to the points of a pushed win", "밀기를 한 판의 점수 처리"),
            "밀기",
            {"forfeit": "포기, 소멸", "pot": "묻기, 적립, 누적, 이월", "off": "없음"},
            off="off",
            assumed=True,
            instead="off",
            shown_by="push_rate",
        )
    if SEATS > 2:
        dokbak: bool = switch(
            True,
            Text(
                "The loser who called go last pays for all the losers",
                "마지막으로 고를 부른 패자가 다른 패자의 몫까지 냄",
            ),
            "독박, 고 독박",
            shown_by="dokbak_rate",
        )
    carry_limit: int = number(
        8,
        1,
        MOST_CARRY,
        Text("The highest carry from nagari and pushes", "나가리와 밀기로 쌓이는 배수의 상한"),
        "배판 상한, 배판 한도, 최대 배판, 나가리 배수 상한",
        unit=TIMES,
        instead=1,
        shown_by="carry_rate",
    )
    combinations: Combinations = COMBINATIONS
    baks: Baks = BAKS
    missions: Missions = MISSIONS
    bonuses: Bonuses = BONUSES


Rules.amend(SETTINGS)
