"""Players: from a SPEC or a strategy file to a fully stated strategy."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from manpan.base import values
from manpan.engine.game import Game
from manpan.engine.settings import Value
from manpan.players.program import Code

Box = dict[str, list[int]]
"""A range on each axis of a chart."""


@dataclass(frozen=True)
class Player:
    label: str
    strategy: str | None
    """The built-in strategy, if `code` is None."""
    parameters: dict[str, Value]
    chart: dict[str, list[Box]] = field(default_factory=dict)
    """For each charted question, where to give the bold answer. Elsewhere it gives the safe one."""
    code: Code | None = None
    spec: str = ""
    """A SPEC that finds this player from any folder."""
    written: dict[str, object] = field(default_factory=dict)
    """What its SPEC and files state, as against the defaults."""

    def behaviour(self) -> dict[str, object]:
        """Everything that decides how it plays."""
        code = self.code and {"function": self.code.function, "the hash of its file": self.code.sha256}
        return {"strategy": self.strategy, **(code or {}), "chart": self.chart, **self.parameters}

    def to_json(self) -> dict[str, Any]:
        stored = asdict(self)
        if self.code:
            del stored["code"]["source"]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Player":
        return cls(**{**stored, "code": stored["code"] and Code(**stored["code"])})

    def stated(self, game: Game) -> str:
        """A SPEC for this player. A strategy file's is spelled out, so that it holds without the file."""
        if self.strategy is None or self.chart:
            return self.spec
        defaults = game.strategies[self.strategy].parameters.defaults()
        changed = [
            f"{key}={values.spelled(value)}" for key, value in self.parameters.items() if value != defaults.get(key)
        ]
        return self.strategy + (f":{','.join(changed)}" if changed else "")

    def with_parameters(self, changes: Mapping[str, Value], label: str) -> "Player":
        return replace(self, label=label, parameters={**self.parameters, **changes}, spec="")

    def continuing(self, stored: "Player") -> "Player":
        """This player in the place of a stored one: with its label, and the files that it was seen to read."""
        code = self.code.having_read(stored.code.files) if self.code and stored.code else self.code
        return replace(self, label=stored.label, code=code)

    def reloaded(self, game: Game) -> "Player":
        """This stored player as its files now read. One whose strategy file is gone is still fully stated."""
        from manpan.players.spec import _FILE, parse_player

        file = _FILE.fullmatch(self.spec)
        if file and Path(file["file"]).exists():
            now = parse_player(game, self.spec)
            # An unchanged file keeps its stored parameters, even if the defaults beneath it have improved since.
            kept = self if now.written == self.written else now
            return replace(kept, label=self.label, code=now.code)
        return replace(self, code=Code.read(Path(self.code.file), self.code.function)) if self.code else self
