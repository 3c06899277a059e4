"""A player: a strategy of any kind, with its label, its parameters and any chart that it follows."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.base.values import spelled, whole
from manpan.engine.core.control import CHART_SHAPE, Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.settings.stakes import MOST_WON
from manpan.engine.weights import Weights
from manpan.players.kinds import KINDS
from manpan.players.strategy import Seated, Strategy
from manpan.players.withheld import WITHHELD, seal_of, without_folder

Box = dict[str, list[int]]
"""A range on each axis of a chart."""
_STORED = ("label", "parameters", "chart", "spec", "written", "bankroll", "shown_spec")
_COMMON_KEYS: Json = {"strategy": None, "code": None}
"""Every stored player has these keys, even if its kind of strategy has no use for them."""


@dataclass(frozen=True)
class Player:
    label: str
    strategy: Strategy
    parameters: dict[str, Value]
    chart: dict[str, list[Box]] = field(default_factory=dict)
    """For each charted question, where to give the bold answer. Elsewhere it gives the safe one."""
    spec: str = ""
    """A SPEC that finds this player from any folder."""
    written: dict[str, object] = field(default_factory=dict)
    """What its SPEC and files state, as against the defaults."""
    bankroll: int | None = None
    """In place of the setting."""
    shown_spec: str = ""
    """Its SPEC for reports, with no absolute path."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The words that all its other fields withhold. They reach the strategy as parameters."""
    seal: str = ""
    """What a folder keeps in their place."""
    old_label: str = ""
    """The label in an older folder's tables, if that is not fit to show."""
    restored: bool = False
    """It was read from a folder, so it may not play the user's code until it is `reloaded`."""

    @property
    def weights(self) -> Weights | None:
        """The weights of the player's neural net, if it has one."""
        return self.strategy.weights

    @property
    def is_learned(self) -> bool:
        """Whether it plays by a neural net, which training can go on from."""
        return self.weights is not None

    @property
    def withholds(self) -> bool:
        return WITHHELD in self.strategy.base or WITHHELD in self.parameters.values()

    @property
    def lacks_secrets(self) -> bool:
        return self.withholds and not self.secrets

    def has_secrets_of(self, stored: "Player") -> bool:
        return stored.seal == seal_of(self.secrets, stored.seal) if stored.seal else self.secrets == stored.secrets

    def behaviour(self) -> dict[str, object]:
        """Everything that decides how it plays, but for its secrets and the files that it reads."""
        return {**self.strategy.fingerprint(), "chart": self.chart, **self.parameters} | (
            {"its bankroll": self.bankroll} if self.bankroll else {}
        )

    def to_json(self) -> Json:
        stored = {name: getattr(self, name) for name in _STORED} | _COMMON_KEYS | self.strategy.to_json()
        if self.old_label:  # Its tables show those words anyway.
            return stored | {"old_label": self.old_label, "secrets": self.secrets}
        if self.withholds and (self.seal or self.secrets):
            # Among the hashes of its files, so that manpan 0.1 misses a file and does not play it without the words.
            code = _code_in(stored)
            code["files"] = code["files"] | {WITHHELD: self.seal or seal_of(self.secrets)}
        return stored

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> Self:
        """To be played, it needs the folder in which its weights are `kept`."""
        stored = copy.deepcopy(stored)
        seal = _code_in(stored).get("files", {}).pop(WITHHELD, "")
        strategy, *_ = filter(None, (kind.restore(stored, kept) for kind in KINDS))
        bankroll = stored.get("bankroll") and whole(stored["bankroll"], "bankroll", 1, MOST_WON)
        return cls(
            stored["label"],
            strategy,
            stored["parameters"],
            stored["chart"],
            stored["spec"],
            stored["written"],
            bankroll,
            stored.get("shown_spec", ""),
            dict(stored.get("secrets", {})),
            str(seal),
            stored.get("old_label", ""),
            restored=True,
        )

    def shown(self) -> Self:
        """As reports show it: with no absolute path, and no trace of its secrets."""
        strategy = self.strategy.without_folders()
        return replace(self, strategy=strategy, spec=self.shown_spec, secrets={}, seal="", old_label="")

    def stated(self, game: Game) -> str:
        """A SPEC for this player. A strategy file's is spelled out if it can be, so that it holds without the file."""
        base = without_folder(self.strategy.base)
        if self.strategy.own_file or self.chart or (base != self.strategy.base and self.shown_spec):
            return self.shown_spec
        defaults = {name: setting.default for name, setting in self.strategy.settings(game).items()}
        changed = [f"{key}={spelled(value)}" for key, value in self.parameters.items() if value != defaults.get(key)]
        return f"{base}:{','.join(changed)}" if changed else base

    def with_parameters(self, changes: Mapping[str, Value], label: str) -> Self:
        return replace(self, label=label, parameters={**self.parameters, **changes}, spec="", shown_spec="")

    def continuing(self, stored: "Player") -> Self:
        """This player in the place of a stored one that plays alike."""
        strategy = self.strategy.continuing(stored.strategy)
        return replace(self, label=stored.label, old_label=stored.old_label, seal=stored.seal, strategy=strategy)

    def check_loaded(self) -> None:
        if self.restored and self.strategy.own_file:
            raise InputError(
                Text(
                    "The folder names the code {code} where manpan stores only its own strategies, so it was altered. "
                    "Restore it from a copy, or run the job again.",
                    "manpan이 내장 전략만 저장하는 자리에 이 코드가 적혀 있으니 폴더가 변조되었습니다: {code}. "
                    "사본으로 되돌리거나 작업을 다시 실행하세요.",
                ),
                code=self.strategy.own_file,
            )

    def seat(self, game: Game, rules: RuleSet, slot: Slot, state: CommonState) -> Seated:
        self.check_loaded()
        cells = np.reshape(slot.chart, CHART_SHAPE)
        for place, chart in enumerate(game.charts):
            if chart.name in self.chart:
                slot.charted = True
                cells[place] = -1
                for box in self.chart[chart.name]:
                    cells[place][tuple(slice(box[axis.name][0], box[axis.name][1] + 1) for axis in chart.axes)] = 1
        return self.strategy.seat(game, rules, {**self.parameters, **self.secrets}, slot, state)


def _code_in(stored: Json) -> Json:
    return stored.get("program") or stored["code"] or {}


def _is_player(value: object) -> bool:
    return isinstance(value, dict) and {"label", "strategy", "code", "spec"} <= value.keys()


def stored_players(value: Any) -> Iterator[Json]:
    """Every player in a manifest, wherever its kind of job has put it."""
    if _is_player(value):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from stored_players(each)


def with_players_shown(value: Any) -> Any:
    """A job's figures, fit for a report. A job states its players as its manifest does, with absolute paths."""
    if _is_player(value):
        return Player.from_json(value).shown().to_json()
    if isinstance(value, dict):
        return {key: with_players_shown(each) for key, each in value.items()}
    return list(map(with_players_shown, value)) if isinstance(value, list) else value
