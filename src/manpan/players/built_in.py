"""A strategy that comes with the game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text, Words
from manpan.base.values import folded
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.engine.weights import Weights
from manpan.games.rulebook import refuse_if_foreign
from manpan.players.strategy import Loaded, Seated, Strategy


@dataclass(frozen=True)
class BuiltIn:
    name: str
    own_file = None
    runs_python = starts_programs = passed = False

    @classmethod
    def code_in(cls, spec: str, folder: Path) -> str | None:
        return None

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        name, _, rest = spec.partition(":")
        if (name := folded(name)) not in game.strategies:
            return None
        label = f"{name}:{rest.strip()}" if rest.strip() else name
        return Loaded(cls(name), label, label, rest, label)

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        return cls(stored["strategy"]) if stored["strategy"] else None

    def to_json(self) -> Json:
        return {"strategy": self.name, "code": None}

    def reloaded(self) -> Self:
        return self

    @property
    def base(self) -> str:
        return self.name

    @property
    def weights(self) -> Weights | None:
        return None

    def description(self, game: Game) -> str:
        return f"{self.name}: {game.strategies[self.name].help}"

    def without_folders(self) -> Self:
        return self

    def settings(self, game: Game) -> Mapping[str, Setting]:
        return game.strategies[self.name].parameters.declared()

    def default_of(self, name: str) -> object:
        return None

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

    def check(self, parameters: Mapping[str, Value]) -> None:
        """Each has a default."""

    def fingerprint(self) -> dict[str, object]:
        return {"strategy": self.name}

    def edits_since(self, earlier: Strategy) -> Iterator[Text]:
        return iter(())

    def continuing(self, earlier: Strategy) -> Self:
        return self

    def guessed_seconds(self, game: Game, parameters: Mapping[str, Value]) -> float:
        return game.strategies[self.name].seconds(parameters)

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        slot.built_in, slot.parameters = True, game.strategies[self.name].packed(parameters)
        return Seated(game.compiled.strategy(self.name))

    def place(self, line: int) -> Words:
        return self.name
