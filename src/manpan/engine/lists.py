"""A setting that is a list of entries, each with a name that the user chose."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted
from manpan.base.files import Json, json_values
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.text import Text
from manpan.engine.settings import RuleSet, Setting, Settings
from manpan.kernel.record import Record

_NAME_KEYS = ("name", "이름")


def clean_name(text: str) -> str:
    """macOS may hand Hangul over in pieces."""
    return unicodedata.normalize("NFC", text).strip()


@dataclass(frozen=True, kw_only=True)
class ListSetting(Setting):
    """It has at most `high` entries."""

    entry: type[Settings]
    """An entry's keys, besides its name."""
    record: type[Record]
    """It has a `length`, and an array for each key."""
    required: tuple[str, ...]
    completed: Callable[[Json], Json] = dict
    """Checks an entry as a whole, and fills in its defaults."""
    under: Callable[[RuleSet, Json], Json] = lambda rules, entry: entry
    """Fills in the defaults that come from other settings."""

    def parse(self, name: str, value: object) -> list[Json]:
        if values.says_off(value):
            return []
        if isinstance(value, str) and value.lstrip().startswith("["):  # As a report's command states it.
            value, *more = json_values(value, name)
            value = more[0] if more else value
            if isinstance(value, InputError):
                raise value
        if not isinstance(value, list | tuple):
            raise InputError(
                f"{name} is a list, and cannot be {quoted(value)}. "
                f"In a TOML file, write each entry under [[rules.{name}]], with double brackets."
            )
        if len(value) > self.high:
            raise InputError(f"{name} has {len(value):,} entries, past the limit of {self.high}. Remove some.")
        entries: list[Json] = []
        for number, given in enumerate(value, 1):
            with located(f"In {name}, entry {number}"):
                called, rest = _named(given)
            with located(f"In {name}, the entry {quoted(called)}"):
                if any(called == entry["name"] for entry in entries):
                    raise InputError("Its name is used twice. Give each entry a name of its own.")
                entries.append(self._entry(called, rest))
        return entries

    def _entry(self, name: str, given: Mapping[str, object]) -> Json:
        entry = self.entry.parse(given, "key")
        for key in (key for key in self.required if key not in entry):
            raise InputError(f"The key '{key}' is missing. Add it.")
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

    def range(self) -> str:
        return Text("up to {n} entries", "{n}개까지")(n=self.high)

    def to_json(self) -> dict[str, object]:
        keys = {key: setting.to_json() for key, setting in self.entry.declared().items()}
        return super().to_json() | {"default": [], "choices": [], "most": self.high, "keys": keys}


def _named(given: object) -> tuple[str, dict[str, object]]:
    """An entry's name, and the rest of it."""
    if not isinstance(given, Mapping):
        raise InputError(f"It must be a table of keys and values, not {quoted(given)}.")
    names = [value for key, value in given.items() if squeezed(str(key)) in _NAME_KEYS]
    if len(names) != 1:
        raise InputError("The key 'name' is missing, or given twice. Give it once.")
    name = clean_name(str(names[0])) if isinstance(names[0], str) or type(names[0]) is int else ""
    if not 0 < len(name) <= limits.NAME_CHARACTERS or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise InputError(
            f"name must be one line of text, of 1 to {limits.NAME_CHARACTERS} characters, not {quoted(names[0])}."
        )
    return name, {key: value for key, value in given.items() if squeezed(str(key)) not in _NAME_KEYS}
