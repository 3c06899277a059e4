"""Hoola's settings and presets."""

from enum import IntEnum

from manpan.base.text import Text
from manpan.engine.settings.bonuses import Bonuses, FactName, bonus_list
from manpan.engine.settings.setting import CARDS, POINTS, TIMES, Value, choice, multiplier, number, switch
from manpan.engine.settings.stakes import GameRules


class Ace(IntEnum):
    WRAP = 0
    HIGH_LOW = 1
    LOW = 2


class StockEnd(IntEnum):
    LOWEST = 0
    VOID = 1


class Scoring(IntEnum):
    CARDS = 0
    POINTS = 1
    RANK = 2


class SevenPenalty(IntEnum):
    ANY = 0
    EACH = 1


class StopBak(IntEnum):
    NONE = 0
    DOUBLE = 1
    PAYS_ALL = 2


class NextDealer(IntEnum):
    WINNER = 0
    NEXT = 1


BONUSES = bonus_list(
    {
        "cards": FactName(Text("number of cards left", "남은 카드"), "남은 카드, 장수, 카드 수"),
        "total": FactName(Text("total", "합"), "합, 합계"),
        "sevens": FactName(Text("number of sevens left", "남은 세븐"), "남은 세븐, 세븐"),
        "registered_turn": FactName(Text("turn of registering", "등록한 차례"), "등록 차례, 등록한 차례"),
        "sets": FactName(Text("number of sets", "트리플"), "트리플"),
        "runs": FactName(Text("number of runs", "스트레이트"), "스트레이트"),
        "lone_sevens": FactName(Text("number of lone sevens", "세븐 단독 등록"), "세븐 단독 등록, 세븐 등록"),
        "layoffs": FactName(Text("number of lay-offs", "붙이기"), "붙이기, 붙이기 횟수"),
        "claims": FactName(Text("number of claims", "땡큐"), "땡큐, 땡큐 횟수"),
    }
)


class Rules(GameRules):
    players: int = number(
        4,
        2,
        5,
        Text("Players at the table", "참가 인원"),
        "인원, 인원수, 참가 인원, 플레이어, 플레이어 수",
        unit=("명", "인"),
        instead=3,
    )
    ace: int = choice(
        Ace.WRAP,
        Text("Where the ace may stand in a run", "스트레이트에서 A를 잇는 방법"),
        "에이스, 에이스 연결, A 연결",
        {"wrap": "순환, 연결", "high_low": "하이 로우, 양쪽", "low": "로우, 낮게"},
        assumed=True,
        instead="low",
    )
    seven_pairs: bool = switch(
        False, Text("A seven may be added to a lone seven", "7 한 장에 다른 7을 붙일 수 있음"), "세븐 페어, 7 페어"
    )
    upcard: bool = switch(
        True,
        Text("A card is turned up, which the dealer may claim", "처음에 한 장을 펴고 선이 땡큐할 수 있음"),
        "오픈 카드, 업 카드, 바닥 카드",
        assumed=True,
    )
    battle: bool = switch(
        False, Text("Every player may claim a discard", "버린 카드를 누구나 땡큐할 수 있음"), "전투, 전투 훌라, 배틀"
    )
    stop_limit: int = number(
        9,
        0,
        91,
        Text("The highest total that may call stop; 0 is off", "스톱할 수 있는 최대 합. 0이면 스톱 없음"),
        "스톱 기준, 스톱 점수, 스톱 한도, 스탑 기준, 스탑 점수",
        unit=POINTS,
        off=0,
        instead=0,
        shown_by="stop_call_rate",
    )
    stop_cards: int = number(
        3,
        1,
        7,
        Text("The most cards in a hand that calls stop", "스톱할 수 있는 최대 장수"),
        "스톱 장수, 스톱 카드 수, 스탑 장수",
        unit=CARDS,
        assumed=True,
        instead=7,
        shown_by="stop_call_rate",
    )
    seven_value: int = number(
        7,
        1,
        50,
        Text("What a seven adds to a hand's total", "합을 낼 때 7의 값"),
        "세븐 값, 세븐 점수, 7 값, 7 점수",
        unit=POINTS,
        assumed=True,
        instead=14,
    )
    blast: bool = switch(
        False,
        Text(
            "Four sevens, or ranks adding to at most 15 or at least blast_high, win at once",
            "7 네 장, 또는 합이 15 이하나 뻥 기준 이상이면 바로 이김",
        ),
        "뻥, 뻥 허용, 대빵 소빵",
        shown_by="blast_rate",
    )
    blast_high: int = number(
        83,
        16,
        91,
        Text("The least sum of ranks for a high blast", "대빵이 되는 최소 합"),
        "뻥 기준, 대빵 기준, 대빵",
        unit=POINTS,
        shown_by="blast_rate",
    )
    stock_end: int = choice(
        StockEnd.LOWEST,
        Text("Who wins when the stock runs out", "더미가 떨어졌을 때의 처리"),
        "더미 소진, 덱 소진, 카드 소진",
        {"lowest": "최저 합, 최저점, 최저, 낮은 점수", "void": "무효, 나가리"},
        assumed=True,
        instead="void",
        shown_by="stock_end_rate",
    )
    scoring: int = choice(
        Scoring.CARDS,
        Text("The base of a loser's penalty", "벌점의 기준"),
        "벌점 기준, 벌점, 정산 방식, 점수 계산",
        {"cards": "장수, 카드 수, 카드", "points": "점수, 합, 합계", "rank": "등수, 순위"},
        instead="rank",
    )
    unregistered_multiplier: int = multiplier(
        2,
        Text("Multiplier for a loser who is not registered; 1 is off", "미등록 배수. 1이면 없음"),
        "미등록 배수, 미등록, 미등록박",
        shown_by="unregistered_rate",
    )
    seven_multiplier: int = multiplier(
        2,
        Text("Multiplier for a loser who holds a seven; 1 is off", "7을 들고 졌을 때의 배수. 1이면 없음"),
        "세븐 배수, 세븐박, 7 배수, 7박",
        shown_by="seven_penalty_rate",
    )
    seven_penalty: int = choice(
        SevenPenalty.ANY,
        Text("Whether that multiplier applies once or for each seven", "그 배수를 한 번 곱하는지 장마다 곱하는지"),
        "세븐 벌칙, 7 벌칙",
        {"any": "한 번, 1번", "each": "장마다, 장당, 각각"},
        instead="each",
        shown_by="seven_penalty_rate",
    )
    hoola_multiplier: int = multiplier(
        2, Text("Multiplier for a hoola; 1 is off", "훌라 배수. 1이면 없음"), "훌라 배수, 훌라", shown_by="hoola_rate"
    )
    blast_multiplier: int = number(
        4,
        1,
        10,
        Text("Multiplier for a blast; 1 is off", "뻥 배수. 1이면 없음"),
        "뻥 배수",
        unit=TIMES,
        off=1,
        shown_by="blast_rate",
    )
    stop_bak: int = choice(
        StopBak.NONE,
        Text("What a failed stop costs its caller", "스톱에 실패한 사람의 벌칙"),
        "스톱박, 스탑박, 스톱 실패",
        {"none": "없음", "double": "두 배, 2배", "pays_all": "독박"},
        off="none",
        assumed=True,
        instead="pays_all",
        shown_by="stop_failed_rate",
    )
    thank_you_bak: bool = switch(
        False,
        Text("Whoever's discard is claimed to go out pays for all", "버린 카드로 땡큐해서 나면 버린 사람이 독박"),
        "땡큐박, 땡큐 독박",
    )
    sole_payer_multiplier: int = multiplier(
        1,
        Text("Multiplier when one loser pays for all; 1 is off", "독박 배수. 1이면 없음"),
        "독박 배수",
        shown_by="sole_payer_rate",
    )
    unregistered_last: bool = switch(
        False,
        Text("With scoring by rank, an unregistered loser comes last", "등수로 정산할 때 미등록인 패자는 꼴찌"),
        "미등록 꼴찌, 미등록 꼴등",
        shown_by="unregistered_rate",
    )
    next_dealer: int = choice(
        NextDealer.WINNER,
        Text("Who deals the next round", "다음 판의 선"),
        "다음 선, 선 정하기",
        {"winner": "승자, 이긴 사람", "next": "차례로, 다음 사람, 순서대로"},
        instead="next",
    )
    bonuses: Bonuses = BONUSES


PRESETS: dict[str, dict[str, Value]] = {
    "standard": {},
    "battle": {"battle": True},
    "ranked": {
        "battle": True,
        "scoring": "rank",
        "seven_value": 14,
        "seven_penalty": "each",
        "stop_limit": 10,
        "stop_cards": 7,
        "stop_bak": "pays_all",
        "thank_you_bak": True,
        "blast": True,
    },
}
