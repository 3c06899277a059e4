"""A strategy that comes with the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import folded
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.games.rulebook import refuse_if_foreign
from manpan.players.strategy import Loaded, Seated, Strategy


@dataclass(frozen=True)
class BuiltIn(Strategy):
    name: str

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        name, _, rest = spec.partition(":")
        return Loaded.of_name(cls(folded(name)), rest) if folded(name) in game.strategies else None

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        return cls(stored["strategy"]) if stored["strategy"] else None

    def to_json(self) -> Json:
        return {"strategy": self.name}

    @property
    def base(self) -> str:
        return self.name

    def description(self, game: Game) -> str:
        return f"{self.name}: {game.strategies[self.name].help}"

    def settings(self, game: Game) -> Mapping[str, Setting]:
        return game.strategies[self.name].parameters.declared()

    def parse(self, game: Game, given: Mapping[str, object]) -> dict[str, Value]:
        try:
            return game.strategies[self.name].parameters.parse(
                given, Text("parameter of {name}", "{name} 매개변수").filled(name=self.name)
            )
        except InputError:
            for key in given:
                refuse_if_foreign(
                    game, Text("{name} parameter", "{name} 매개변수").filled(name=self.name), key, self.settings
                )
            raise

    def guessed_seconds(self, game: Game, parameters: Mapping[str, Value]) -> float:
        return game.strategies[self.name].seconds(parameters)

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        slot.built_in, slot.parameters = True, game.strategies[self.name].packed(parameters)
        return Seated(game.compiled.strategy(self.name))
