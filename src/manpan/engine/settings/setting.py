"""Rule settings and strategy parameters.

Each is declared once, and its checks, its place in a record and its row in the manual's tables all follow from that
declaration.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from typing import Any, Self

from manpan.base import values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.names import squeezed
from manpan.base.text import Text, language
from manpan.kernel.record import Record

Value = bool | int | float | str
RuleSet = Mapping[str, Any]
"""Every setting of a game, by name. Each holds a Value, or its entries if the setting is a list."""

# The units that users may type after a number. The first spelling of each is the one shown.
WON = ("원", "won", "₩", "냥")
POINTS = ("점", "points", "point")
TIMES = ("배", "×", "x")
CARDS = ("장", "개", "cards", "card")


@dataclass(frozen=True)
class Setting:
    default: Any
    help: Text
    korean_names: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    korean_choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unit: tuple[str, ...] = ()
    off: Value | None = None
    """The value that a word such as "off" or 없음 stands for."""
    assumed: bool = False
    """Whether the default is this project's own assumption, and not common practice."""
    instead: Value | None = None
    """The value that a survey of the rules tries: the rule switched off, or its usual alternative."""
    shown_by: str | None = None
    """The name of a metric that is 0 if the setting never came into play."""
    tuned: bool = True
    """Whether `tune` searches this parameter by default."""
    fitted: bool = True
    """Whether `tune --fit` searches this parameter by default."""

    def parse(self, name: str, value: object) -> Any:
        if self.off is not None and values.says_off(value):
            return self.off
        if self.choices:
            for choice, korean in self.korean_choices.items():
                if isinstance(value, str) and squeezed(value) in map(squeezed, (choice, *korean)):
                    return choice
            raise unknown(
                Text("value for {name}:", "{name} 값").filled(name=name), value, self.choices, self.korean_choices
            )
        if isinstance(self.default, bool):
            return values.switch(value, name)
        if isinstance(self.default, int):
            return values.whole(value, name, int(self.low), int(self.high), self.unit)
        return values.real(value, name, self.low, self.high, self.unit)

    def stored(self, value: Any, rules: RuleSet) -> object:
        """The value as compiled code takes it. A choice becomes its index."""
        return self.choices.index(value) if self.choices else value

    def shown(self, value: Any) -> str:
        """The value in the current language, in words that `parse` accepts.

        JSON, tables and commands use `values.spelled` instead.
        """
        if language() == "ko" and self.choices:
            return self.korean_choices[value][0]
        return (
            str(Text(values.spelled(value), "켬" if value else "끔"))
            if isinstance(value, bool)
            else values.spelled(value)
        )

    def worded(self, value: Any) -> str:
        """The value for a sentence, with its unit."""
        if self.off == 0 and not value:
            return Text("off", "없음")()
        if isinstance(value, bool):
            return str(Text("on", "켬") if value else Text("off", "끔"))
        if self.choices:
            return self.shown(value).replace("_", " ")
        if self.unit == values.PERCENT:
            return f"{value * (100 if self.high == 1 else 1):.10g}%"
        return Text("{n:,}" + " won" * (self.unit == WON), "{n:,}" + "".join(self.unit[:1]))(n=value)

    @property
    def step(self) -> float:
        """The smallest difference between two values of this setting that matters."""
        return 1 if isinstance(self.default, int) else 0.001

    @property
    def korean(self) -> str:
        return self.korean_names[0] if self.korean_names else ""

    @property
    def numeric(self) -> bool:
        return type(self.default) in (int, float)

    @property
    def usual(self) -> float:
        """A typical value for a numeric setting. It is never 0, even if the setting is off by default."""
        return float(self.default or self.instead or 1)

    def marked(self, text: str) -> str:
        return f"{text} †" if self.assumed else text

    def range(self) -> str:
        if self.choices:
            named = Text("{choice} ({korean})", "{korean} ({choice})")
            return ", ".join(
                named(choice=choice, korean=", ".join(korean)) for choice, korean in self.korean_choices.items()
            )
        if not self.numeric:
            return Text("true, false", "켬, 끔")()
        span = Text("{low:,} to {high:,}", "{low:,}~{high:,}")(low=self.low, high=self.high)
        if self.unit == values.PERCENT:
            return f"{span} ({self.high:.0%})"
        return f"{span} {self.unit[0]}" if self.unit else span

    def to_json(self) -> dict[str, object]:
        allowed = {"low": self.low, "high": self.high} if self.numeric else {"choices": self.choices or [True, False]}
        described = {"help": str(self.help), "korean": self.korean or None, "assumed": self.assumed}
        spellings = {
            "korean_names": list(self.korean_names),
            "korean_choices": {choice: list(korean) for choice, korean in self.korean_choices.items()},
            "units": list(self.unit),
            "off": self.off,
        }
        return {"default": self.default, "type": type(self.default).__name__, **allowed, **described, **spellings}


def _split(names: str) -> tuple[str, ...]:
    """Split Korean names, which are declared as one text, "첫 이름, 다른 이름". Reports use the first name."""
    return tuple(names.split(", ")) if names else ()


def number(default: float, low: float, high: float, help: Text, korean: str = "", **more: Any) -> Any:
    return Setting(default, help, _split(korean), low, high, **more)


def switch(default: bool, help: Text, korean: str = "", **more: Any) -> Any:
    return Setting(default, help, _split(korean), instead=not default, **more)


def choice(default: IntEnum, help: Text, korean: str, korean_choices: Mapping[str, str], **more: Any) -> Any:
    choices = names_of(type(default))
    called = {name: _split(korean_choices[name]) for name in choices}
    return Setting(default.name.lower(), help, _split(korean), choices=choices, korean_choices=called, **more)


def multiplier(default: int, help: Text, korean: str, **more: Any) -> Any:
    return number(default, 1, 10, help, korean, unit=TIMES, off=1, instead=1 if default > 1 else 2, **more)


def names_of(codes: type[IntEnum]) -> tuple[str, ...]:
    """An enum's members as users see them, indexed by code."""
    return tuple(codes(code).name.lower() for code in range(len(codes)))


class Settings(Record):
    """A record whose fields are declared with `number`, `switch` and `choice`."""

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {name: getattr(cls, name) for name in cls.fields}

    @classmethod
    def amend(cls, changes: Mapping[str, Mapping[str, Any]]) -> None:
        """Change some settings' defaults, or any other field of `Setting`. A game's variant does this as it loads."""
        for name, changed in changes.items():
            setattr(cls, name, replace(getattr(cls, name), **changed))

    @classmethod
    def called(cls, name: str) -> str:
        """A setting's name as users type it in the current language."""
        return Text(name, getattr(cls, name).korean or name)()

    @classmethod
    def title_of(cls, name: str) -> Text:
        """A setting's name in words."""
        english = re.sub(r"(?<=[a-z])_?bak(?=_|$)", "-bak", name).removesuffix("_percent").replace("_", " ")
        return Text(english, getattr(cls, name).korean or english)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {name: setting.default for name, setting in cls.declared().items()}

    @classmethod
    @cache
    def spellings(cls) -> dict[str, str]:
        """A mapping from each English and Korean name, in the form that `squeezed` gives, to its setting's name."""
        declared = cls.declared().items()
        return {squeezed(typed): name for name, setting in declared for typed in (name, *setting.korean_names)}

    @classmethod
    def parse(cls, given: Mapping[str, object], what: Text, command: str = "manpan strategies GAME") -> dict[str, Any]:
        """Check settings as users write them. An error about an unknown name points to `command`, which lists them."""
        parsed: dict[str, Any] = {}
        for typed, value in given.items():
            if (name := cls.spellings().get(squeezed(str(typed)))) is None:
                korean = {name: setting.korean_names for name, setting in cls.declared().items()}
                raise unknown(what, typed, cls.fields, korean, command)
            if name in parsed:
                raise InputError(
                    Text("{name} is given twice. Keep one.", "{name} 항목이 두 번 나옵니다. 하나만 남기세요."),
                    name=quoted(name),
                )
            parsed[name] = getattr(cls, name).parse(name, value)
        return parsed

    @classmethod
    def record(cls, resolved: Mapping[str, Any]) -> Self:
        record = cls.new()
        for name, setting in cls.declared().items():
            setattr(record, name, setting.stored(resolved[name], resolved))
        return record
