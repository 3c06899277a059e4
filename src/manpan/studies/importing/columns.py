"""The columns that a log may have, by our names and their Korean."""

from manpan.engine.core.columns import CommonEventRows, columns_of
from manpan.engine.game import Game
from manpan.engine.settings.bonuses import BonusList
from manpan.engine.settings.setting import RuleSet

PLAYER, IDS = "player", ("match", "round")
EVENT_COLUMNS = ("seat", "event", "card")
KOREAN = {
    "match": "매치, 매치 번호, 방, 방 번호",
    "round": "판, 판 번호",
    "time": "시각, 시간, 일시",
    "dealer": "선",
    "outcome": "결과, 끝난 방식",
    "winner": "승자",
    "points": "점수, 정산 점수",
    "money": "오가는 돈",
    "fee": "수수료",
    "turns": "차례 수",
    "mission": "미션",
    "mission_name": "미션 이름",
    "carry": "배판",
    "pushed": "밀기",
    PLAYER: "플레이어, 계정, 유저",
    "net": "손익",
    "balance": "잔액",
    "refill": "충전",
    "penalty": "벌점",
    "seq": "순서",
    "seat": "자리",
    "event": "이벤트, 사건",
    "card": "패, 카드",
}


def of_seats(game: Game, rules: RuleSet) -> list[str]:
    """The columns that a log has once for each seat, as NAME_0, NAME_1 and so on."""
    return [PLAYER, *(name for name in columns_of(game.tables, "seats", rules) if name not in (*IDS, "seat"))]


def korean_of(game: Game, name: str) -> list[str]:
    bonuses = game.rules.declared()["bonuses"]
    assert isinstance(bonuses, BonusList)
    facts = bonuses.condition.facts
    return (KOREAN.get(name) or (facts[name].korean if name in facts else name)).split(", ")


def spellings(game: Game, rules: RuleSet) -> dict[str, dict[str, list[str]]]:
    """For the rounds and for the events: each column's name, with the headings that need no entry in a description."""
    own = ["time", *columns_of(game.tables, "rounds", rules)]
    rounds = {name: [name, *(KOREAN[name].split(", ") if name in KOREAN else ())] for name in own}
    for name in of_seats(game, rules):
        for seat in range(game.seats(rules)):
            rounds[f"{name}_{seat}"] = [f"{each}_{seat}" for each in (name, *korean_of(game, name))]
    events = {name: [name, *korean_of(game, name)] for name in (*IDS, "seq", *EVENT_COLUMNS, number_column(game))}
    return {"rounds": rounds, "events": events}


def number_column(game: Game) -> str:
    """The one number of the events table that a replay can use: the number of a listed mission, or of a meld."""
    return next(name for name in columns_of(game.tables, "events", {}) if name not in CommonEventRows.fields)
