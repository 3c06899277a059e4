"""Rule sets drawn at random from all that are legal, for training a player and for checking that it is sound."""

import math
from typing import Any

import numpy as np

from manpan.engine.game import Game
from manpan.engine.settings.bonuses import LOSER, Condition
from manpan.engine.settings.lists import ListSetting
from manpan.engine.settings.setting import Setting, Value
from manpan.games.rulebook import changed_rules, preset_rules

_CHANGED_SHARES = (0.05, 0.05, 0.1, 0.2, 1.0)
"""The share of the settings that a rule set changes. One of these is drawn for each rule set."""
_LIST_CHANCE = 0.25
_SIGNS = (">=", ">=", ">=", ">", "=", "!=", "<", "<=")
_NEAR_USUAL = (0, 0.45, 0.7, 1, 1.3, 2, 3, 5)
_CARD_COUNTS = (1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6, 8, 12)


def any_preset(game: Game, dice: np.random.Generator) -> dict[str, Any]:
    """A built-in preset, with any number of players that the game allows."""
    rules = preset_rules(game, list(game.presets)[dice.integers(len(game.presets))])
    return rules | {name: _any_value(each, dice) for name, each in game.rules.declared().items() if name == "players"}


def any_rules(game: Game, dice: np.random.Generator) -> dict[str, Any]:
    """A preset in which anything from a few settings to all of them are changed, to values from their whole ranges."""
    share, changes = dice.choice(_CHANGED_SHARES), dict[str, object]()
    for name, setting in game.rules.declared().items():
        if isinstance(setting, ListSetting):
            if dice.random() < _LIST_CHANCE:
                length = min(dice.geometric(0.5), int(setting.high))
                changes[name] = [_any_entry(game, setting, number, dice) for number in range(length)]
        elif dice.random() < share:
            changes[name] = _any_value(setting, dice)
    if "missions" in changes:
        changes["mission_rate"] = float(dice.choice((0.5, 1)))
    return changed_rules(game, changes, any_preset(game, dice))


def _any_entry(game: Game, setting: ListSetting, number: int, dice: np.random.Generator) -> dict[str, object]:
    keys = setting.entry.declared()
    entry: dict[str, object] = {
        key: _any_value(each, dice) for key, each in keys.items() if key not in ("cards", "when")
    }
    if isinstance(condition := keys.get("when"), Condition):
        entry["when"] = " and ".join(_any_comparison(condition, dice) for _ in range(min(dice.geometric(0.6), 4)))
    if "cards" in keys:
        cards = dice.choice([name for name in game.pack.names if name[0].isdigit()], dice.choice(_CARD_COUNTS), False)
        entry |= {"cards": " ".join(cards), "need": max(len(cards) + 1 - int(dice.geometric(0.4)), 1)}
    return {"name": str(number), **entry}


def _any_comparison(condition: Condition, dice: np.random.Generator) -> str:
    fact, sign = str(dice.choice(list(condition.facts))), dice.choice(_SIGNS)
    most = 1 if fact == "is_dealer" else 20 if fact in ("turns", "score", "pi", "total") else 4
    return f"{LOSER * (fact != 'turns' and dice.random() < 0.3)}{fact} {sign} {dice.integers(most + 1)}"


def _any_value(setting: Setting, dice: np.random.Generator) -> Value:
    """Draw a value. A number is near the usual one, or of any magnitude, or anywhere in its range."""
    if not setting.numeric:
        return setting.choices[dice.integers(len(setting.choices))] if setting.choices else bool(dice.integers(2))
    low, high, kind = setting.low, setting.high, dice.random()
    if high - low <= 4 or kind < 0.2:
        number = dice.uniform(low - setting.step / 2, high + setting.step / 2)
    elif kind < 0.6:
        number = low + math.expm1(dice.uniform(0, math.log1p(min(high - low, 1e6))))
    else:
        number = setting.usual * dice.choice(_NEAR_USUAL)
    number = min(max(number, low), high)
    return round(number) if isinstance(setting.default, int) else round(float(number), 2)
