"""Rule settings and strategy parameters. Each is declared once; checks, records and tables derive from that."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

from manpan.base import values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.kernel.record import Record

Value = bool | int | float | str


@dataclass(frozen=True)
class Setting:
    default: Value
    help: Text
    korean: str = ""
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    assumed: bool = False
    """The default is this project's assumption, not common practice."""
    instead: Value | None = None
    """What a survey of the rules tries: the rule switched off, or its usual alternative."""
    shown_by: str | None = None
    """A metric that is 0 when the setting never came into play."""
    tuned: bool = True
    """Whether `tune` searches this parameter unasked."""

    def parse(self, name: str, value: object) -> Value:
        if self.choices:
            word = values.folded(value) if isinstance(value, str) else value
            if word not in self.choices:
                raise unknown(f"value for {name}:", value, self.choices)
            return str(word)
        if isinstance(self.default, bool):
            return values.switch(value, name)
        if isinstance(self.default, int):
            return values.whole(value, name, int(self.low), int(self.high))
        return values.real(value, name, self.low, self.high)

    @property
    def numeric(self) -> bool:
        return not isinstance(self.default, bool | str)

    def range(self) -> str:
        if not self.numeric:
            return ", ".join(self.choices or ("true", "false"))
        return Text("{low:,} to {high:,}", "{low:,}~{high:,}")(low=self.low, high=self.high)

    def to_json(self) -> dict[str, object]:
        allowed = {"low": self.low, "high": self.high} if self.numeric else {"choices": self.choices or [True, False]}
        described = {"help": str(self.help), "korean": self.korean or None, "assumed": self.assumed}
        return {"default": self.default, "type": type(self.default).__name__, **allowed, **described}


def number(default: float, low: float, high: float, help: Text, korean: str = "", **more: Any) -> Any:
    return Setting(default, help, korean, low, high, **more)


def switch(default: bool, help: Text, korean: str = "", **more: Any) -> Any:
    return Setting(default, help, korean, instead=not default, **more)


def choice(default: IntEnum, help: Text, korean: str = "", **more: Any) -> Any:
    return Setting(default.name.lower(), help, korean, choices=names_of(type(default)), **more)


def multiplier(default: int, help: Text, korean: str, **more: Any) -> Any:
    return number(default, 1, 10, help, korean, instead=1 if default > 1 else 2, **more)


def names_of(codes: type[IntEnum]) -> tuple[str, ...]:
    """An enum's members as users see them, indexed by code."""
    return tuple(codes(code).name.lower() for code in range(len(codes)))


def point_value() -> Any:
    return number(100, 1, 10**6, Text("Won paid for each point", "1점당 금액(원)"), "점당 금액")


def bankroll() -> Any:
    return number(
        100_000, 1, 10**12, Text("Won that each player starts a match with", "매치를 시작할 때 가진 돈(원)"), "밑천"
    )


class Settings(Record):
    """A record whose fields are declared with `number`, `switch` and `choice`."""

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {name: getattr(cls, name) for name in cls.fields}

    @classmethod
    def defaults(cls) -> dict[str, Value]:
        return {name: setting.default for name, setting in cls.declared().items()}

    @classmethod
    def name_of(cls, typed: str, what: str) -> str:
        """The setting that `typed` names, in English or Korean."""
        key = values.folded(typed).replace(" ", "_")
        for name, setting in cls.declared().items():
            if key and key in (name, values.folded(setting.korean).replace(" ", "_")):
                return name
        raise unknown(what, typed, cls.fields)

    @classmethod
    def parse(cls, given: Mapping[str, object], what: str) -> dict[str, Value]:
        parsed: dict[str, Value] = {}
        for typed, value in given.items():
            name = cls.name_of(typed, what)
            if name in parsed:
                raise InputError(f"{quoted(name)} is given twice. Keep one.")
            parsed[name] = getattr(cls, name).parse(name, value)
        return parsed

    @classmethod
    def record(cls, resolved: Mapping[str, Any]) -> Self:
        record = cls.new()
        for name, setting in cls.declared().items():
            setattr(record, name, setting.choices.index(resolved[name]) if setting.choices else resolved[name])
        return record
