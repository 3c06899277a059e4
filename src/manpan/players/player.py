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
from manpan.engine.settings.parameters import ENDGAME, HANDICAP
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.settings.stakes import MOST_WON
from manpan.engine.weights import Weights
from manpan.kernel.record import address_of
from manpan.players.kinds import KINDS
from manpan.players.strategy import Seated, Strategy
from manpan.players.withheld import WITHHELD, seal_of, without_folder

Box = dict[str, list[int]]
"""A box of cells in a chart: the lowest and the highest value on each axis, by the axis's name."""
_STORED = ("label", "parameters", "chart", "spec", "written", "bankroll", "shown_spec")
_COMMON_KEYS: Json = {"strategy": None, "code": None}
"""Every stored player has these keys, even if its kind of strategy has no use for them."""


@dataclass(frozen=True)
class Player:
    label: str
    strategy: Strategy
    parameters: dict[str, Value]
    chart: dict[str, list[Box]] = field(default_factory=dict)
    """For each charted question, the boxes in which the player gives the bold answer.

    Elsewhere it gives the safe one.
    """
    spec: str = ""
    """A SPEC that finds this player from any folder."""
    written: dict[str, object] = field(default_factory=dict)
    """What the SPEC and its strategy files state explicitly, as opposed to what comes from defaults."""
    bankroll: int | None = None
    """The player's own starting balance, if it overrides the `bankroll` setting."""
    shown_spec: str = ""
    """The SPEC as reports show it, with no absolute path."""
    name: str = ""
    """The label, if the user gave it as NAME=SPEC."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The words that may be secrets. Every other field withholds them, and the strategy gets them as parameters."""
    seal: str = ""
    """A salted hash of the secrets, which a run folder stores instead of the secrets themselves."""
    old_label: str = ""
    """The label in the tables of an older folder, if that label holds a secret or an absolute path."""
    believes: RuleSet = field(default_factory=dict)
    """Values of some of the game's `payouts` that the player takes to hold, whatever the rules are.

    It is never stored.
    """
    restored: bool = False
    """Whether the player was read from a run folder. If so, it may not run the user's code until it is `reloaded`."""

    @property
    def weights(self) -> Weights | None:
        """The weights of the player's neural net, if it has one."""
        return self.strategy.weights

    @property
    def is_learned(self) -> bool:
        """Whether the player makes the moves that a neural net values most, and so can be trained further."""
        return self.weights is not None and not self.strategy.imitates

    @property
    def withholds(self) -> bool:
        return WITHHELD in self.strategy.base or WITHHELD in self.parameters.values()

    @property
    def lacks_secrets(self) -> bool:
        return self.withholds and not self.secrets

    def has_secrets_of(self, stored: "Player") -> bool:
        return stored.seal == seal_of(self.secrets, stored.seal) if stored.seal else self.secrets == stored.secrets

    def behaviour(self) -> dict[str, object]:
        """Everything that decides how the player plays, except for its secrets and the other files that it reads."""
        behaviour = {**self.strategy.fingerprint(), "chart": self.chart, **self.parameters}
        for dial in (ENDGAME, HANDICAP):
            if self.weights and not behaviour.get(dial):  # So it is the same player as one stored before that dial.
                behaviour.pop(dial, None)
        behaviour |= {"believes": self.believes} if self.believes else {}
        return behaviour | ({"its bankroll": self.bankroll} if self.bankroll else {})

    def to_json(self) -> Json:
        stored = {name: getattr(self, name) for name in _STORED} | _COMMON_KEYS | self.strategy.to_json()
        stored |= {"name": self.name} if self.name else {}
        if self.old_label:  # The folder's tables already show the secrets, in the old label.
            return stored | {"old_label": self.old_label, "secrets": self.secrets}
        if self.withholds and (self.seal or self.secrets):
            # The seal is stored among the file hashes. manpan 0.1 then finds a file missing, and refuses to play the
            # strategy without its secrets.
            code = _code_in(stored)
            code["files"] = code["files"] | {WITHHELD: self.seal or seal_of(self.secrets)}
        return stored

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> Self:
        """Restore a stored player. A learned player can play only if `kept` is the folder that holds its weights."""
        stored = copy.deepcopy(stored)
        seal = _code_in(stored).get("files", {}).pop(WITHHELD, "")
        strategy, *_ = filter(None, (kind.restore(stored, kept) for kind in KINDS))
        bankroll = stored["bankroll"] and whole(stored["bankroll"], "bankroll", 1, MOST_WON)
        return cls(
            stored["label"],
            strategy,
            stored["parameters"],
            stored["chart"],
            stored["spec"],
            stored["written"],
            bankroll,
            stored["shown_spec"],
            stored.get("name", ""),
            dict(stored.get("secrets", {})),
            str(seal),
            stored.get("old_label", ""),
            restored=True,
        )

    def shown(self) -> Self:
        """A copy for reports, with no absolute path and no trace of the secrets."""
        strategy = self.strategy.without_folders()
        return replace(self, strategy=strategy, spec=self.shown_spec, secrets={}, seal="", old_label="")

    def stated(self, game: Game) -> str:
        """A SPEC for this player.

        A strategy file is spelled out where possible, so that the SPEC works without the file.
        """
        base, name = without_folder(self.strategy.base), f"{self.name}=" if self.name else ""
        if self.strategy.own_file or self.chart or (base != self.strategy.base and self.shown_spec):
            return name + self.shown_spec
        defaults = {name: setting.default for name, setting in self.strategy.settings(game).items()}
        changed = [f"{key}={spelled(value)}" for key, value in self.parameters.items() if value != defaults.get(key)]
        return name + (f"{base}:{','.join(changed)}" if changed else base)

    def with_parameters(self, changes: Mapping[str, Value], label: str) -> Self:
        return replace(self, label=label, parameters={**self.parameters, **changes}, spec="", shown_spec="", name="")

    def continuing(self, stored: "Player") -> Self:
        """This player, with what it must take over to continue the run of a `stored` player that plays the same way."""
        strategy = self.strategy.continuing(stored.strategy)
        return replace(
            self, label=stored.label, name=stored.name, old_label=stored.old_label, seal=stored.seal, strategy=strategy
        )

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
        seated = self.strategy.seat(game, rules, {**self.parameters, **self.secrets}, slot, state)
        if not self.believes:
            return seated
        believed = game.new_state({**rules, **self.believes}, 1)
        slot.believed = address_of(believed)
        return seated._replace(kept=(seated.kept, believed))


def _code_in(stored: Json) -> Json:
    return stored.get("program") or stored["code"] or {}


def _is_player(value: object) -> bool:
    return isinstance(value, dict) and {"label", "strategy", "code", "spec"} <= value.keys()


def stored_players(value: Any) -> Iterator[Json]:
    """Yield the JSON of every player in a manifest, however deeply the job has nested it."""
    if _is_player(value):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from stored_players(each)


def with_players_shown(value: Any) -> Any:
    """A copy of a job's figures in which every player is fit to show in a report.

    A job states its players as its manifest does, which includes absolute paths.
    """
    if _is_player(value):
        return Player.from_json(value).shown().to_json()
    if isinstance(value, dict):
        return {key: with_players_shown(each) for key, each in value.items()}
    return list(map(with_players_shown, value)) if isinstance(value, list) else value
