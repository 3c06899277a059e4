"""What `score` returns, and how it answers a flag that the rules forbid or make idle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import STAKES, GameRules


@dataclass(frozen=True)
class Calculation:
    """The settlement that `manpan.score` worked out: `figures` holds the numbers, and `lines` explains them.

    >>> calculation = manpan.score("matgo", preset="plain", winner="1g 3g 8g 2a 4a 8a", loser="11g")
    >>> calculation.figures["points"]
    8
    >>> calculation.lines[:3]
    ['Gwang: +3', 'Godori: +5', 'Score: 8']
    """

    figures: Json
    lines: list[str]

    def to_json(self) -> Json:
        return self.figures


def ruled_out(flag: str, rule: str, fix: str) -> InputError:
    return InputError(
        Text(
            "{flag} cannot happen with {rule}. Add --rule {fix}, or leave it out.",
            "{rule} 규칙에서는 {flag} 상황이 나올 수 없습니다. --rule {fix} 옵션을 더하거나 이 옵션을 빼세요.",
        ),
        flag=flag,
        rule=rule,
        fix=fix,
    )


def noting_idle(
    calculation: Calculation,
    settings: type[GameRules],
    rules: RuleSet,
    given: Mapping[str, object],
    more: Sequence[str],
) -> Calculation:
    """Add the notes `more`, and one for each multiplier that the flags call on but the rules set to 1.

    That can happen in real play, so it is not an error. Another note names any stakes, such as a fee, that the amount
    leaves out.
    """
    note = Text("({name} is 1, so it changes nothing)", "({name} 설정이 1이므로 점수에 영향 없음)")
    notes = [*more, *(note(name=settings.called(name)) for name, flag in given.items() if flag and rules[name] == 1)]
    defaults = GameRules.defaults()
    if stakes := [name for name in STAKES if name != "point_value" and rules[name] != defaults[name]]:
        before = Text("(This is what is owed, before {names} apply)", "({names} 설정을 적용하기 전의 금액)")
        notes.append(before(names=", ".join(map(settings.called, stakes))))
    return Calculation(calculation.figures, [*notes, *calculation.lines])
