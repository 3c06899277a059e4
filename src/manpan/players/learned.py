"""A strategy that plays by a neural net: `expert`, or a file of weights that `train` wrote."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from manpan.base.errors import InputError
from manpan.base.files import Json, user_path
from manpan.base.text import Text
from manpan.engine.core.control import Parameters, Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import EXPERT, HEURISTIC, Game
from manpan.engine.settings.parameters import ENDGAME, HANDICAP, Dials
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.weights import SUFFIX, Weights
from manpan.players.adaptations import Adaptations
from manpan.players.built_in import BuiltIn
from manpan.players.strategy import Loaded, Seated, Strategy
from manpan.players.withheld import without_folder

_FILE = re.compile(rf"(?P<file>.*?\{SUFFIX})(:(?P<rest>.*))?", re.IGNORECASE | re.DOTALL)
_CHOOSERS = {
    (False, False): "learned",
    (True, False): "learned_search",
    (False, True): "endgame.player",
    (True, True): "endgame.searching",
}
"""The module that chooses the moves, by whether the player has `rollouts` and whether it has an `endgame`."""


@dataclass(frozen=True)
class Learned(BuiltIn):
    weights: Weights = field()  # Without field(), the base class's None would be its default.
    file: str | None = None
    """The file that the weights were read from, or None for the weights that ship with manpan."""
    adapted: Adaptations | None = field(default=None, compare=False)
    """Only the shipped weights are adapted. A user's file plays as it is, as does the `expert` of manpan 0.1."""
    imitates: bool = False

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        if (built_in := BuiltIn.load(game, spec, folder)) and built_in.strategy.base == EXPERT:
            return built_in._replace(strategy=cls(EXPERT, Weights.shipped(game), adapted=Adaptations()))
        if not (parts := _FILE.fullmatch(spec)):
            return None
        path = user_path(parts["file"], folder)
        weights = Weights.read(game, path.absolute())
        strategy = cls(EXPERT, weights, str(path.absolute()), imitates=weights.tables(game).imitates)
        return Loaded.of_file(strategy, spec, parts["file"], path, parts["rest"] or "")

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        if not (weights := stored.get("weights")):
            return None

        def kept_as(sha256: str) -> Weights:
            if not re.fullmatch("[0-9a-f]{64}", sha256):
                raise InputError(Text("A hash of weights is not one.", "가중치의 해시가 올바르지 않습니다."))
            return Weights(sha256, kept / f"{sha256}{SUFFIX}")

        adapted = Adaptations.from_json(weights["adapted"], kept_as) if "adapted" in weights else None
        return cls(EXPERT, kept_as(weights["sha256"]), weights["file"], adapted, bool(weights.get("imitates")))

    def to_json(self) -> Json:
        more: Json = {} if self.adapted is None else {"adapted": self.adapted.to_json()}
        more |= {"imitates": True} if self.imitates else {}
        return super().to_json() | {"weights": {"sha256": self.weights.sha256, "file": self.file, **more}}

    @property
    def base(self) -> str:
        return self.file or EXPERT

    def description(self, game: Game) -> str:
        weights = Text("{help}. Weights: {hash}", "{help}. 가중치: {hash}")
        imitation = Text("An imitation of the players in a log or a run", "로그나 실행 속 플레이어를 흉내 낸 전략")
        return weights(help=imitation if self.imitates else super().description(game), hash=self.weights.sha256[:12])

    def without_folders(self) -> Self:
        return replace(self, file=self.file and without_folder(self.file))

    def check(self, parameters: Mapping[str, Value]) -> None:
        if self.imitates and (parameters["rollouts"] or parameters.get(ENDGAME)):
            raise InputError(
                Text(
                    "An imitation plays as its models did, and looks no further. Leave out rollouts and endgame.",
                    "흉내 낸 전략은 본뜬 플레이어처럼 칠 뿐 수를 더 내다보지 않습니다. rollouts와 endgame 매개변수를 "
                    "빼세요.",
                )
            )
        if parameters["rollouts"] and Dials.distort(parameters):
            raise InputError(
                Text(
                    "A search would correct expert's mistakes, handicap and bias. Leave out either them or rollouts.",
                    "탐색을 하면 expert의 실수와 봐주기, 성향이 바로잡혀 버립니다. 그것들을 빼거나 rollouts 매개변수를 "
                    "빼세요.",
                )
            )

    def fingerprint(self) -> dict[str, object]:
        """The hash of the shipped weights is left out, so that `expert` keeps its identity when better weights ship.

        A stored run then continues with its own copy of the older weights.
        """
        return {"strategy": EXPERT, "the hash of its weights": self.file and self.weights.sha256}

    def continuing(self, earlier: Strategy) -> Self:
        if isinstance(earlier, Learned) and not (self.file or earlier.file):
            weights = self.weights if earlier.weights == self.weights else earlier.weights
            return replace(self, weights=weights, adapted=earlier.adapted)
        return self

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        weights, stand_in = self.under(game, rules)
        if stand_in and parameters.items() <= game.strategies[EXPERT].parameters.defaults().items():  # It has no dials.
            return BuiltIn(HEURISTIC).seat(game, rules, stand_in, slot, state)
        mind, net = weights.mind(game, rules)
        mind.rollouts, mind.doubt = int(parameters["rollouts"]), float(parameters["doubt"])
        mind.mistakes, mind.bias = float(parameters["mistakes"]), Dials.bias_in(parameters)
        mind.endgame, mind.handicap = int(parameters.get(ENDGAME, 0)), float(parameters.get(HANDICAP, 0))
        slot.built_in, slot.parameters = True, Parameters.copy_of(mind)
        chooser = "imitator" if self.imitates else _CHOOSERS[bool(mind.rollouts), bool(mind.endgame)]
        return Seated(game.compiled.strategy(chooser), kept=net)
