"""Reading and writing strategy files: TOML files that add parameters and charts to a base strategy."""

from pathlib import Path
from typing import NamedTuple

import tomli_w

from manpan.base import values
from manpan.base.disk import write_whole
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import read_toml
from manpan.base.models import Model, located
from manpan.base.text import Text
from manpan.engine.core.control import CHART_SIDE
from manpan.engine.game import EXPERT, Game
from manpan.games.rulebook import check_game
from manpan.players.player import Box, Player

WEIGHTS_FILE = "weights.npz"
_PASSED = "# The strategy was passed to the API as an object. For this to load, `base` must name it in a .py file."


class _Written(Model):
    base: str
    name: str | None = None
    game: str | None = None
    parameters: dict[str, object] = {}
    chart: dict[str, list[dict[str, object]]] = {}


class StrategyFile(NamedTuple):
    base: str
    name: str | None
    parameters: dict[str, object]
    chart: dict[str, list[Box]]


def read_strategy_file(game: Game, path: Path) -> StrategyFile:
    table = read_toml(path)
    with located(path):
        file = _Written.read(table)
        check_game(game, file.game)
        chart = {name: _boxes(game, name, boxes) for name, boxes in values.fold_keys(file.chart).items()}
    return StrategyFile(file.base, file.name, file.parameters, chart)


def _boxes(game: Game, name: str, boxes: list[dict[str, object]]) -> list[Box]:
    charts = {chart.name: [axis.name for axis in chart.axes] for chart in game.charts}
    if name not in charts:
        raise unknown(Text("chart", "차트"), name, charts)
    parsed = []
    for typed in boxes:
        box = {axis: [0, CHART_SIDE - 1] for axis in charts[name]}
        for axis, ends in values.fold_keys(typed).items():
            if axis not in box:
                raise unknown(Text("axis of the {name} chart", "{name} 차트의 축").filled(name=name), axis, box)
            if not isinstance(ends, list) or len(ends) != 2:
                raise InputError(
                    Text(
                        "{axis} must be a range such as [3, 5], not {ends}.",
                        "{axis} 값은 [3, 5] 같은 범위여야 합니다. 받은 값: {ends}.",
                    ),
                    axis=axis,
                    ends=quoted(ends),
                )
            low = values.whole(ends[0], axis, 0, CHART_SIDE - 1)
            box[axis] = [low, values.whole(ends[1], axis, low, CHART_SIDE - 1)]
        parsed.append(box)
    return parsed


def strategy_file(game: Game, player: Player, comment: str, base: str | None = None) -> str:
    """The text of a strategy file for `player`. If `base` is given, it replaces the SPEC of the player's strategy."""
    comments = [f"# {' '.join(comment.split())}", *([_PASSED] if player.strategy.passed else [])]
    table = {"game": game.name, "base": base or player.strategy.base, "parameters": player.parameters}
    return "\n".join([*comments, tomli_w.dumps(table | ({"chart": player.chart} if player.chart else {}))])


def write_strategy(path: Path, game: Game, player: Player, comment: str) -> None:
    """Write a strategy file. Weights of the user's own are copied beside it, so that the folder can be moved."""
    base = None
    if (weights := player.weights) and player.strategy.base != EXPERT:
        write_whole(path.with_name(base := WEIGHTS_FILE), weights.content(game))
    write_whole(path, strategy_file(game, player, comment, base).encode())
