"""The settings of a service's days, of its channels and of its groups of accounts."""

from manpan.base import limits, options
from manpan.base.errors import InputError, quoted
from manpan.base.names import squeezed
from manpan.base.options import Spec
from manpan.base.text import Text
from manpan.engine.settings.setting import TIMES, WON, Setting, Settings, number
from manpan.engine.settings.stakes import MOST_REFILLS, MOST_WON
from manpan.simulate.options import RULES, SERVICE_PARTS

_OCCASIONS, _PEOPLE = ("번", "회", "times"), ("명", "개", "accounts")


def _won(most: int, help: Text, korean: str) -> int:
    won: int = number(0, 0, most, help, korean, unit=WON, off=0)
    return won


class Daily(Settings):
    refills: int = number(
        0,
        0,
        MOST_REFILLS,
        Text("Free refills a day, for each account", "계정마다 하루에 받을 수 있는 무료 충전 횟수"),
        "충전 횟수, 무료 충전, 리필 횟수, 리필",
        unit=_OCCASIONS,
        off=0,
    )
    refill_amount: int = _won(
        MOST_WON, Text("The balance after a refill", "충전한 뒤의 잔액"), "충전 금액, 충전 머니, 리필 금액"
    )
    gift: int = _won(
        MOST_WON, Text("Paid to every account each morning", "아침마다 모든 계정에 주는 돈"), "출석 보상, 선물, 지원금"
    )
    loss_limit: int = _won(
        limits.SERVICE_WON,
        Text(
            "An account stops for the day once it has lost this much; 0 is no limit",
            "하루에 이만큼 잃으면 그날은 더 치지 못함. 0이면 없음",
        ),
        "손실 한도, 일일 손실 한도",
    )


class Channel(Settings):
    entry: int = number(
        0,
        0,
        limits.SERVICE_WON,
        Text("The least balance that it admits", "들어갈 수 있는 가장 적은 잔액"),
        "입장 금액, 입장 머니, 입장, 최소 금액",
        unit=WON,
    )
    ceiling: int = _won(
        limits.SERVICE_WON,
        Text("The greatest balance that it admits; 0 is no limit", "들어갈 수 있는 가장 많은 잔액. 0이면 없음"),
        "입장 상한, 최대 금액",
    )


class Group(Settings):
    count: int = number(
        0,
        0,
        limits.SERVICE_ACCOUNTS,
        Text("Its accounts at the start", "처음의 계정 수"),
        "인원, 계정 수",
        unit=_PEOPLE,
    )
    bankroll: int = number(
        0,
        0,
        MOST_WON,
        Text("The money that each account starts with", "계정마다 처음 가진 돈"),
        "밑천, 시작 금액, 시작 머니, 보유 머니",
        unit=WON,
    )
    sittings: float = number(
        0.0,
        0,
        limits.SLOTS,
        Text(
            "How often an account wants to sit down in a day, on average", "한 계정이 하루에 평균 몇 번 게임하려 하는지"
        ),
        "하루 매치 수, 매치 수, 접속 횟수",
        unit=_OCCASIONS,
    )
    rounds: int = number(
        1,
        1,
        limits.SERVICE_SITTING_ROUNDS,
        Text("The most rounds in a sitting", "한 번 앉아서 치는 최대 판 수"),
        "판 수, 최대 판 수",
        unit=("판", "rounds"),
    )
    cushion: float = number(
        1.0,
        0,
        10**6,
        Text(
            "An account moves up to a channel only once it has this many times the entry",
            "입장 금액의 이 배수만큼 가져야 그 채널로 올라감",
        ),
        "여유 배수, 여유",
        unit=TIMES,
    )
    joining: int = number(
        0,
        0,
        limits.SERVICE_ACCOUNTS,
        Text("New accounts each morning", "아침마다 새로 가입하는 계정 수"),
        "신규 가입, 가입",
        unit=_PEOPLE,
        off=0,
    )
    quits_after: int = number(
        0,
        0,
        10**6,
        Text(
            "An account leaves for good after this many all-ins; 0 is never",
            "올인을 이만큼 당하면 떠남. 0이면 떠나지 않음",
        ),
        "이탈 올인 횟수, 이탈",
        unit=_OCCASIONS,
        off=0,
    )


class _Spec(Setting):
    def parse(self, name: str, value: object) -> Spec:
        return options.spec(value, name)

    def worded(self, value: object) -> str:
        return str(value)


PLAYER = _Spec("", Text("The strategy of its accounts", "이 그룹의 계정이 쓰는 전략"), ("전략", "플레이어"))
REQUIRED = ("entry", "count", "bankroll", "sittings", "rounds")
KOREAN = {
    **SERVICE_PARTS,
    "rules": RULES.korean,
    "name": ("이름",),
    "player": PLAYER.korean_names,
}
"""The Korean names of the keys that are no settings."""


def refuse_misplaced(typed: str, here: type[Settings]) -> None:
    """Refuse a key that `here` lacks and another part of a service has, and say which."""
    homes = {Daily: "daily", Channel: "channels.NAME", Group: "groups.NAME"}
    for kind, home in homes.items() if squeezed(typed) not in here.spellings() else ():
        if name := kind.spellings().get(squeezed(typed)):
            raise InputError(
                Text(
                    "{typed} belongs elsewhere: it is {home}.{name}.",
                    "{typed} 항목은 여기가 아니라 {home}.{name} 자리에 적습니다.",
                ),
                typed=quoted(typed),
                home=home,
                name=name,
            )
