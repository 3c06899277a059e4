"""From a SPEC or a strategy file to a fully stated player."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import read_toml, user_path
from manpan.base.models import Model, located
from manpan.engine.control import CHART_SIDE
from manpan.engine.game import Game
from manpan.engine.settings import Value
from manpan.games.rulebook import check_game, refuse_if_foreign
from manpan.players.player import Box, Player
from manpan.players.program import Code

DEFAULT_PLAYER = "heuristic"
_PYTHON = re.compile(r"(?P<file>.*?\.py)(:(?P<function>[^:]*)(:(?P<rest>.*))?)?", re.IGNORECASE | re.DOTALL)
_FILE = re.compile(r"(?P<file>.*?\.toml)(:(?P<rest>.*))?", re.IGNORECASE | re.DOTALL)


class _StrategyFile(Model):
    base: str
    name: str | None = None
    game: str | None = None
    parameters: dict[str, object] = {}
    chart: dict[str, list[dict[str, object]]] = {}


def parse_players(game: Game, specs: Sequence[str], folder: Path = Path()) -> list[Player]:
    """Players whose labels differ wherever their play does."""
    players: list[Player] = []
    for spec in specs:
        player = parse_player(game, spec, folder)
        if any(
            other.label == player.label and (other.behaviour(), other.code) != (player.behaviour(), player.code)
            for other in players
        ):
            player = replace(player, label=f"{player.label} #{len(players) + 1}")
        players.append(player)
    return players


def parse_player(game: Game, spec: str, folder: Path = Path(), depth: int = 0) -> Player:
    spec = spec.strip()
    if len(spec) > limits.SPEC_CHARACTERS or depth >= limits.NESTING:
        raise InputError(
            f"The strategy {quoted(spec)} is past the limit of {limits.SPEC_CHARACTERS:,} characters, "
            f"or of {limits.NESTING} files that build on each other."
        )
    name, _, rest = spec.partition(":")
    name = values.folded(name)
    if name in game.strategies:
        label = name + (f":{rest.strip()}" if rest.strip() else "")
        player = Player(label, name, game.strategies[name].parameters.defaults(), spec=label)
        return _adjusted(game, player, _pairs(rest))
    if found := _PYTHON.fullmatch(spec) or _FILE.fullmatch(spec):
        path = user_path(found["file"], folder)
        anywhere = f"{path.absolute()}{spec.removeprefix(found['file'])}"
        if found.re is _PYTHON:
            player = Player(spec, None, {}, code=Code.read(path, (found["function"] or "").strip()))
        else:
            player = _read_strategy_file(game, path, spec, depth)
        player = _adjusted(game, replace(player, spec=anywhere), _pairs(found["rest"] or ""))
        if player.code and depth == 0:
            player.code.loaded().arguments(player.code.function, player.parameters)
        return player
    raise InputError(
        f"{unknown('strategy', name, game.strategies)} Your own is given as FILE.toml or FILE.py:FUNCTION."
    )


def _pairs(text: str) -> dict[str, object]:
    """KEY=VALUE pairs split by commas. The comma in 1,000 splits nothing."""
    pairs: dict[str, object] = {}
    for part in re.split(r",(?!\d{3}(?:,|$))", text.strip()) if text.strip() else ():
        key, value = values.assignment(part, "greedy:goes=1")
        if key in pairs:
            raise InputError(f"The parameter {quoted(key)} is given twice. Keep one.")
        pairs[key] = value
    return pairs


def _adjusted(game: Game, player: Player, given: Mapping[str, object]) -> Player:
    if player.strategy is None:
        changes = {key: _argument(key, value) for key, value in given.items()}
    else:
        strategy = player.strategy
        try:
            changes = game.strategies[strategy].parameters.parse(given, f"parameter of {strategy}")
        except InputError:
            for key in given:
                refuse_if_foreign(
                    game, f"{strategy} parameter", key, lambda g: g.strategies[strategy].parameters.fields
                )
            raise
    written = player.written | changes | {"@base": player.strategy, "@chart": player.chart}
    return replace(player, parameters=player.parameters | changes, written=written)


def _argument(key: str, value: object) -> Value:
    """A keyword argument for a user's function: a number or a truth value if it reads as one, else text."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if (number := values.decimal(value)) is not None and abs(number) < 2**63:
        return float(number) if "." in str(value) or number != int(number) else int(number)
    if not isinstance(value, str | bool):
        raise InputError(f"The parameter {quoted(key)} must be a finite number, true, false or text.")
    return value


def _read_strategy_file(game: Game, path: Path, spec: str, depth: int) -> Player:
    table = read_toml(path)
    with located(path):
        file = _StrategyFile.read(table)
        check_game(game, file.game)
    base = parse_player(game, file.base, path.parent, depth + 1)
    with located(path):
        chart = {name: _boxes(game, name, boxes) for name, boxes in values.fold_keys(file.chart).items()}
        label = file.name + spec[spec.lower().index(".toml") + len(".toml") :] if file.name else spec
        return _adjusted(game, replace(base, label=label, chart=base.chart | chart), file.parameters)


def _boxes(game: Game, name: str, boxes: list[dict[str, object]]) -> list[Box]:
    charts = {chart.name: [axis.name for axis in chart.axes] for chart in game.charts}
    if name not in charts:
        raise unknown("chart", name, charts)
    parsed = []
    for typed in boxes:
        box = {axis: [0, CHART_SIDE - 1] for axis in charts[name]}
        for axis, ends in values.fold_keys(typed).items():
            if axis not in box:
                raise unknown(f"axis of the {name} chart", axis, box)
            if not isinstance(ends, list) or len(ends) != 2:
                raise InputError(f"{axis} must be a range such as [3, 5], not {quoted(ends)}.")
            low = values.whole(ends[0], axis, 0, CHART_SIDE - 1)
            box[axis] = [low, values.whole(ends[1], axis, low, CHART_SIDE - 1)]
        parsed.append(box)
    return parsed


def strategy_file(game: Game, player: Player, comment: str) -> str:
    """The text of a strategy file for `player`."""
    base = player.strategy or (player.code and f"{player.code.file}:{player.code.function}")
    lines = [
        f"# {' '.join(comment.split())}",
        f'game = "{game.name}"',
        f"base = {json.dumps(base, ensure_ascii=False)}",
    ]
    lines += ["", "[parameters]", *(f"{key} = {json.dumps(value)}" for key, value in player.parameters.items())]
    if player.chart:
        lines += ["", "[chart]"]
    for name, boxes in player.chart.items():
        rows = (", ".join(f"{axis} = {ends}" for axis, ends in box.items()) for box in boxes)
        lines += [f"{name} = [", *(f"    {{ {row} }}," for row in rows), "]"]
    return "\n".join(lines) + "\n"
