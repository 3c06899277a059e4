"""A setting that is a list of entries, each with a name that the user chose."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from manpan.base import values
from manpan.base.errors import InputError, quoted
from manpan.base.files import Json, json_values
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.options import line
from manpan.base.text import Text
from manpan.engine.settings.setting import RuleSet, Setting, Settings
from manpan.kernel.record import Record

_NAME_KEYS = ("name", "이름")


def clean_name(text: str) -> str:
    """Trim a name and compose its Hangul, which macOS may hand over as separate jamo."""
    return unicodedata.normalize("NFC", text).strip()


@dataclass(frozen=True, kw_only=True)
class ListSetting(Setting):
    """A setting whose value is a list of at most `high` entries."""

    entry: type[Settings]
    """The keys that an entry may have besides its name."""
    record: type[Record]
    """The record in which compiled code gets the list. It has a `length`, and an array for each key."""
    required: tuple[str, ...]
    completed: Callable[[Json], Json] = dict
    """Checks an entry as a whole, and fills in its defaults."""
    under: Callable[[RuleSet, Json], Json] = lambda rules, entry: entry
    """Fills in those defaults of an entry that come from other settings."""

    def parse(self, name: str, value: object) -> list[Json]:
        if values.says_off(value):
            return []
        if isinstance(value, str) and value.lstrip().startswith("["):  # A report's command gives the list as JSON.
            value, *more = json_values(value, name)
            value = more[0] if more else value
            if isinstance(value, InputError):
                raise value
        if not isinstance(value, list | tuple):
            raise InputError(
                Text(
                    "{name} is a list, and cannot be {value}. In a TOML file, write each entry under "
                    "[[rules.{name}]], with double brackets.",
                    "{name} 설정은 목록이라 {value} 값을 쓸 수 없습니다. TOML 파일에서 항목마다 겹대괄호로 "
                    "[[rules.{name}]] 제목을 달고 그 아래에 적으세요.",
                ),
                name=name,
                value=quoted(value),
            )
        if len(value) > self.high:
            raise InputError(
                Text(
                    "{name} has {n:,} entries, past the limit of {high}. Remove some.",
                    "{name} 설정의 항목이 {n:,}개로, 한도인 {high}개를 넘습니다. 몇 개를 빼세요.",
                ),
                name=name,
                n=len(value),
                high=self.high,
            )
        entries: list[Json] = []
        for number, given in enumerate(value, 1):
            with located(
                Text("In {name}, entry {number}", "{name} 설정의 {number}번째 항목").filled(name=name, number=number)
            ):
                called, rest = _named(given)
            with located(
                Text("In {name}, the entry {called}", "{name} 설정의 {called} 항목").filled(
                    name=name, called=quoted(called)
                )
            ):
                if any(called == entry["name"] for entry in entries):
                    raise InputError(
                        Text(
                            "Its name is used twice. Give each entry a name of its own.",
                            "같은 이름을 두 번 썼습니다. 항목마다 다른 이름을 붙이세요.",
                        )
                    )
                entries.append(self._entry(called, rest))
        return entries

    def _entry(self, name: str, given: Mapping[str, object]) -> Json:
        entry = self.entry.parse(given, Text("key", "키"))
        for key in (key for key in self.required if key not in entry):
            raise InputError(Text("The key '{key}' is missing. Add it.", "'{key}' 키가 없습니다. 추가하세요."), key=key)
        entry = self.completed({"name": name, **entry})
        return {key: entry[key] for key in ("name", *self.entry.fields) if key in entry}

    def stored(self, value: Any, rules: RuleSet) -> Record:
        record = self.record.new()
        record["length"] = len(value)
        for place, entry in enumerate(value):
            for key, setting in self.entry.declared().items():
                record[key][place] = setting.stored(self.under(rules, entry)[key], rules)
        return record

    def shown(self, value: Any) -> str:
        return " + ".join(entry["name"] for entry in value) or Text("none", "없음")()

    def worded(self, value: Any) -> str:
        return ", ".join(f"“{entry['name']}”" for entry in value) or self.shown(value)

    def range(self) -> str:
        return Text("up to {n} entries", "{n}개까지")(n=self.high)

    def to_json(self) -> dict[str, object]:
        keys = {key: setting.to_json() for key, setting in self.entry.declared().items()}
        return super().to_json() | {"default": [], "choices": [], "most": self.high, "keys": keys}


def _named(given: object) -> tuple[str, dict[str, object]]:
    """Split an entry into its name and its other keys."""
    if not isinstance(given, Mapping):
        raise InputError(
            Text(
                "It must be a table of keys and values, not {given}.", "키와 값으로 된 표여야 합니다. 받은 값: {given}."
            ),
            given=quoted(given),
        )
    names = [value for key, value in given.items() if squeezed(str(key)) in _NAME_KEYS]
    if len(names) != 1:
        raise InputError(
            Text(
                "The key 'name' is missing, or given twice. Give it once.",
                "'name' 키가 없거나 두 번 나옵니다. 한 번만 적으세요.",
            )
        )
    return line(names[0], "name"), {key: value for key, value in given.items() if squeezed(str(key)) not in _NAME_KEYS}
