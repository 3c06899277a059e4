"""The stakes: the money settings that every game has. `engine/core/money.py` applies them."""

import re
import unicodedata

from manpan.base import values
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.engine.settings.setting import TIMES, WON, Setting, Settings, number

MOST_WON = 10**12
"""The largest bankroll or refill, in won."""
MOST_REFILLS = 1000
MOST_POINTS = 10**12
"""The most points that one loser can owe."""
MOST_OWED = 10**18


class _Percentage(Setting):
    """A setting that is given in percent. Other shares are given as fractions."""

    def parse(self, name: str, value: object) -> float:
        if values.says_off(value):
            return 0.0
        sign = rf"\s*({'|'.join(self.unit)})\s*$"
        percent = values.amount(
            re.sub(sign, "", unicodedata.normalize("NFKC", value)) if isinstance(value, str) else value
        )
        if percent is None or not self.low <= percent <= self.high or percent != round(percent, 2):
            raise InputError(
                Text(
                    "{name} must be a percentage from {low} to {high} with at most two decimals, such as 7.25, not "
                    "{value}.",
                    "{name} 값은 7.25처럼 소수 둘째 자리까지 적은 {low}~{high} 사이의 퍼센트여야 합니다. 받은 값: "
                    "{value}.",
                ),
                name=name,
                low=self.low,
                high=self.high,
                value=quoted(value),
            )
        return abs(float(percent))

    @property
    def step(self) -> float:
        return 0.01

    def range(self) -> str:
        return Text("{low} to {high}%, to two decimals", "{low}~{high}%, 소수 둘째 자리까지")(**vars(self))


class GameRules(Settings):
    """The settings that every game has. Each game's `Rules` adds its own."""

    point_value: int = number(
        100,
        1,
        10**7,
        Text("Won paid for each point", "1점당 금액(원)"),
        "점당 금액, 점당, 1점당, 점당 머니, 점당 단가",
        unit=WON,
    )
    bankroll: int = number(
        100_000,
        1,
        MOST_WON,
        Text("Won that each player starts a match with", "매치를 시작할 때 가진 돈(원)"),
        "밑천, 시작 금액, 시작 머니, 보유 머니, 소지금, 자본금, 초기 자금, 시드 머니",
        unit=WON,
    )
    fee_percent: float = _Percentage(  # type: ignore[assignment]
        0.0,
        Text("The house's share of each win, in percent", "이긴 돈에서 떼는 수수료(%)"),
        ("수수료", "딜러비", "수수료율"),
        high=50,
        unit=values.PERCENT,
        off=0.0,
    )
    win_cap: int = number(
        0,
        0,
        100,
        Text(
            "A winner gets from each loser at most so many times their own balance; 0 is no limit",
            "승자가 패자 한 사람에게서 받는 돈은 자기 잔액의 이 배수까지. 0이면 제한 없음",
        ),
        "유한책임, 획득 한도",
        unit=TIMES,
        off=0,
    )
    money_limit: int = number(
        0,
        0,
        MOST_WON,
        Text(
            "The most that one loser pays at one settlement; 0 is no limit",
            "패자 한 사람이 한 번의 정산에서 내는 돈의 상한. 0이면 없음",
        ),
        "금액 상한, 금액 한도, 머니 한도, 지급 한도",
        unit=WON,
        off=0,
    )
    refills: int = number(
        0,
        0,
        MOST_REFILLS,
        Text(
            "How often in a match each player is topped up after a bust", "파산한 사람에게 한 매치에서 충전해 주는 횟수"
        ),
        "무료 충전, 충전 횟수, 리필, 리필 횟수",
        unit=("번", "회", "times"),
        off=0,
    )
    refill_amount: int = number(
        100_000,
        1,
        MOST_WON,
        Text("The balance after a refill", "충전한 뒤의 잔액(원)"),
        "충전 금액, 충전 머니, 리필 금액",
        unit=WON,
    )

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        """Every setting, with the game's own before the stakes."""
        return dict(sorted(super().declared().items(), key=lambda each: each[0] in STAKES))


STAKES = tuple(GameRules.fields)
