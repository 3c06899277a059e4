"""`Adaptations`: how `expert` plays under rules that its own weights play badly."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Self

from manpan.base.files import Json
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.weights import Weights
from manpan.games.rulebook import preset_rules


def rules_key(game: Game, rules: RuleSet) -> str:
    """Name a rule set by its changed settings, so that the name stays the same when a release adds a setting."""
    return json.dumps(game.differences(rules), sort_keys=True)


class Adaptation(NamedTuple):
    weights: Weights
    stand_in: Mapping[str, Value] | None = None
    """The parameters with which `heuristic` plays in `expert`'s place, if even these weights are behind it."""


class Adaptations(dict[str, Adaptation | None]):
    """For each `rules_key` that has been checked, the adaptation, or None if the player's own weights will do.

    `training/soundness.py` fills it in before play. All the copies of a player in one job share it.
    """

    def lack(self, game: Game, rules: RuleSet) -> bool:
        """Whether these rules have yet to be checked. A preset needs no check, even with more money."""
        if rules_key(game, rules) in self:
            return False
        presets = (preset_rules(game, name) for name in game.presets)
        return all(rules != each | {"bankroll": max(each["bankroll"], rules["bankroll"])} for each in presets)

    def made(self) -> Iterator[tuple[RuleSet, Adaptation]]:
        """Yield each adaptation, after the changed settings that it is for."""
        return ((json.loads(key), each) for key, each in self.items() if each)

    def to_json(self) -> list[Json]:
        return [
            {"rules": rules, "sha256": each.weights.sha256, "stand_in": each.stand_in} for rules, each in self.made()
        ]

    @classmethod
    def from_json(cls, stored: list[Json], weights: Callable[[str], Weights]) -> Self:
        return cls(
            (json.dumps(each["rules"], sort_keys=True), Adaptation(weights(each["sha256"]), each["stand_in"]))
            for each in stored
        )
