"""From a SPEC to a fully stated player."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown, words_of
from manpan.base.files import user_path
from manpan.base.models import located
from manpan.base.options import Spec
from manpan.base.text import Text
from manpan.engine.game import EXPERT, Game
from manpan.players.compiled import CompiledFunction
from manpan.players.kinds import KINDS
from manpan.players.player import Player
from manpan.players.python import PythonFunction
from manpan.players.strategy import Loaded
from manpan.players.strategy_file import read_strategy_file

DEFAULT_PLAYER = EXPERT
_FILE = re.compile(r"(?P<file>.*?\.toml)(?P<rest>:.*)?", re.IGNORECASE | re.DOTALL)


def parse_players(game: Game, specs: Sequence[Spec], folder: Path = Path()) -> list[Player]:
    """Players whose labels differ wherever their play may."""
    players: list[Player] = []
    for spec in specs:
        player = parse_player(game, spec, folder)
        namesakes = (other for other in players if other.label == player.label)
        if any((other.strategy, other.behaviour()) != (player.strategy, player.behaviour()) for other in namesakes):
            player = replace(player, label=f"{player.label} #{len(players) + 1}")
        players.append(player)
    return players


def parse_player(game: Game, spec: Spec, folder: Path = Path(), for_workers: bool = True) -> Player:
    if isinstance(spec, str):
        player = _parsed(game, spec.strip(), folder, 0)
    else:
        kind = CompiledFunction if hasattr(spec, "py_func") else PythonFunction
        player = _player(game, kind.given(spec, for_workers))
    player.strategy.check(player.parameters)
    return player


def reloaded(game: Game, stored: Player) -> Player:
    """A stored player as its files now read. One whose strategy file is gone is still fully stated."""
    file = _FILE.fullmatch(stored.spec)
    if file and Path(file["file"]).exists():
        now = parse_player(game, stored.spec)
        # An unchanged file keeps its stored parameters, even if the defaults beneath it have improved since.
        return replace(stored if now.written == stored.written else now, label=stored.label, strategy=now.strategy)
    return replace(stored, strategy=stored.strategy.reloaded())


def _parsed(game: Game, spec: str, folder: Path, depth: int) -> Player:
    if len(spec) > limits.SPEC_CHARACTERS or depth >= limits.NESTING:
        raise InputError(
            Text(
                "The strategy {spec} is past the limit of {characters:,} characters, or of {files} files that build "
                "on each other.",
                "{spec} 전략이 한도를 넘습니다. 길이는 {characters:,}자까지, 이어서 부르는 파일은 {files}개까지입니다.",
            ),
            spec=quoted(spec),
            characters=limits.SPEC_CHARACTERS,
            files=limits.NESTING,
        )
    for kind in KINDS:
        if found := kind.load(game, spec, folder):
            return _player(game, found)
    if not (named := _FILE.fullmatch(spec)):
        cause = unknown(Text("strategy", "전략"), values.folded(spec.partition(":")[0]), game.strategies)
        raise InputError(
            Text(
                "{cause} Your own is given as FILE.toml, FILE.py:FUNCTION, FILE.py:CLASS or exec:COMMAND.",
                "{cause} 직접 만든 전략은 FILE.toml, FILE.py:FUNCTION, FILE.py:CLASS, exec:COMMAND 꼴로 줍니다.",
            ),
            cause=words_of(cause),
        )
    path, rest = user_path(named["file"], folder), named["rest"] or ""
    file = read_strategy_file(game, path)
    base, label = _parsed(game, file.base.strip(), path.parent, depth + 1), file.name + rest if file.name else spec
    player = replace(base, label=label, chart=base.chart | file.chart, spec=f"{path.absolute()}{rest}")
    with located(path):
        player = _adjusted(game, player, file.parameters)
    return _adjusted(game, player, _pairs(rest[1:]))


def _player(game: Game, found: Loaded) -> Player:
    defaults = {name: setting.default for name, setting in found.strategy.settings(game).items()}
    return _adjusted(game, Player(found.label, found.strategy, defaults, spec=found.anywhere), _pairs(found.parameters))


def _pairs(text: str) -> dict[str, object]:
    """KEY=VALUE pairs split by commas. The comma in 1,000 splits nothing."""
    pairs: dict[str, object] = {}
    for part in re.split(r",(?!\d{3}(?:,|$))", text.strip()) if text.strip() else ():
        key, value = values.assignment(part, "greedy:goes=1")
        if key in pairs:
            raise InputError(
                Text(
                    "The parameter {key} is given twice. Keep one.", "{key} 매개변수가 두 번 나옵니다. 하나만 남기세요."
                ),
                key=quoted(key),
            )
        pairs[key] = value
    return pairs


def _adjusted(game: Game, player: Player, given: Mapping[str, object]) -> Player:
    changes = player.strategy.parse(game, given)
    written = player.written | changes | {"@base": player.strategy.fingerprint()["strategy"], "@chart": player.chart}
    return replace(player, parameters=player.parameters | changes, written=written)
