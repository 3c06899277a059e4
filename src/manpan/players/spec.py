"""Parsing a SPEC into a player whose parameters all have values."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown, words_of
from manpan.base.files import user_path
from manpan.base.models import located
from manpan.base.options import Spec, split_name
from manpan.base.text import Text
from manpan.engine.game import EXPERT, KOREAN_STRATEGIES, Game
from manpan.engine.settings.setting import Value
from manpan.players.compiled import CompiledFunction
from manpan.players.kinds import KINDS
from manpan.players.player import Player
from manpan.players.python import PythonFunction
from manpan.players.strategy import Loaded
from manpan.players.strategy_file import read_strategy_file
from manpan.players.trust import check_trusted
from manpan.players.withheld import WITHHELD, Withheld, may_be_secret, without_values

DEFAULT_PLAYER = EXPERT
_FILE = re.compile(r"(?P<file>.*?\.toml)(?P<rest>:.*)?", re.IGNORECASE | re.DOTALL)


def told_apart(players: Sequence[Player]) -> list[Player]:
    """Number the labels where necessary, so that players who may play differently never share a label."""
    plays = [(each.label, each.strategy, each.behaviour(), each.secrets) for each in players]
    labels = [each.label for each in players]
    return [
        each if first == labels.index(each.label) else replace(each, label=f"{each.label} #{first + 1}")
        for each, first in zip(players, map(plays.index, plays), strict=True)
    ]


def parse_player(game: Game, spec: Spec, folder: Path = Path(), for_workers: bool = True) -> Player:
    if isinstance(spec, str):
        name, spec = split_name(spec.strip(), folder)
        player = _checked(_parsed(game, spec, folder, 0, lambda code: None))
        return replace(player, label=name or player.label, name=name)
    kind = CompiledFunction if hasattr(spec, "py_func") else PythonFunction
    return _checked(_player(game, kind.given(spec, for_workers)))


def _has_its_file(stored: Player) -> bool:
    file = _FILE.fullmatch(stored.spec)
    return bool(file and WITHHELD not in stored.spec and os.path.isfile(file["file"]))  # noqa: PTH113 (never raises)


def code_behind(game: Game, stored: Iterable[Player]) -> list[str]:
    """List all the user's code that these players name, directly or through strategy files. None of it is run."""
    named_code = set()

    def stop_at(code: str) -> None:
        named_code.add(code)
        raise InputError

    for player in stored:
        named_code.add(player.strategy.own_file or "")
        if _has_its_file(player):
            with contextlib.suppress(InputError):
                _parsed(game, player.spec, Path(), 0, stop_at)
    return sorted(named_code - {""})


def reloaded(game: Game, stored: Player) -> Player:
    """Make a stored player ready to play, by reading its files as they are now.

    A player whose strategy file is gone can still play, because the folder stores all its parameters.

    This function is the only way from a run folder to the user's code.
    """
    if not stored.restored:
        return stored
    if _has_its_file(stored):
        current = _checked(_parsed(game, stored.spec, Path(), 0, check_trusted))
        # If the file is unchanged, keep the stored parameters, even though the defaults may have improved since.
        kept = replace(current, parameters=stored.parameters) if current.written == stored.written else current
        return replace(
            kept, label=stored.label, name=stored.name, bankroll=stored.bankroll, shown_spec=stored.shown_spec
        )
    if stored.lacks_secrets:
        raise Withheld(
            Text(
                "The folder does not keep the words that may be secrets in {spec}, so --run-code cannot start it. "
                "Name the players again as at first, with the same --player or other SPECs.",
                "{spec} 전략에서 비밀일 수 있는 낱말은 폴더에 남기지 않으므로 --run-code 옵션으로는 실행할 수 "
                "없습니다. 처음과 같은 --player 옵션이나 SPEC으로 플레이어를 다시 적으세요.",
            ),
            spec=stored.stated(game),
        )
    if stored.strategy.own_file and not stored.strategy.passed:
        check_trusted(stored.strategy.own_file)
    return replace(stored, strategy=stored.strategy.reloaded(), restored=False)


def _checked(player: Player) -> Player:
    if any(WITHHELD in secret for secret in player.secrets.values()):
        raise InputError(
            Text(
                "In the strategy {label}, {mark} stands for a word that may be a secret. Put that word in its place.",
                "{label} 전략의 {mark} 표시는 비밀일 수 있어 뺀 낱말입니다. 그 자리에 원래 낱말을 적으세요.",
            ),
            label=player.label,
            mark=WITHHELD,
        )
    player.strategy.check(player.parameters)
    return player


def _parsed(game: Game, spec: str, folder: Path, depth: int, before_running: Callable[[str], None]) -> Player:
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
    head, colon, parameters = spec.partition(":")
    spec = next((name + colon + parameters for name, korean in KOREAN_STRATEGIES.items() if korean == head), spec)
    for kind in KINDS:
        if code := kind.code_in(spec, folder):
            before_running(code)
        if loaded := kind.load(game, spec, folder):
            return _player(game, loaded)
    if not (parts := _FILE.fullmatch(spec)):
        if os.path.isfile(folder / (inside := f"{head.rstrip('/')}/strategy.toml")):  # noqa: PTH113 (never raises)
            raise InputError(
                Text(
                    "{head} is a folder. Give its file, {file}.",
                    "{head} 경로는 폴더입니다. 그 안의 {file} 파일을 주세요.",
                ),
                head=head,
                file=inside,
            )
        korean = {name: [each] for name, each in KOREAN_STRATEGIES.items()}
        cause = unknown(Text("strategy", "전략"), values.folded(spec.partition(":")[0]), game.strategies, korean)
        raise InputError(
            Text(
                "{cause} Your own is given as FILE.toml, FILE.py:FUNCTION, FILE.py:CLASS or exec:COMMAND.",
                "{cause} 직접 만든 전략은 FILE.toml, FILE.py:FUNCTION, FILE.py:CLASS, exec:COMMAND 꼴로 줍니다.",
            ),
            cause=words_of(cause),
        )
    path, rest = user_path(parts["file"], folder), parts["rest"] or ""
    file = read_strategy_file(game, path)
    base = _parsed(game, file.base.strip(), path.parent, depth + 1, before_running)
    loaded = Loaded.of_file(base.strategy, spec, parts["file"], path, rest[1:])
    label = file.name + rest if file.name else loaded.label
    player = replace(base, chart=base.chart | file.chart)
    with located(path):
        player = _adjusted(game, player, file.parameters)
    player = replace(player, label=label, spec=loaded.anywhere, shown_spec=loaded.shown)
    return _adjusted(game, player, _pairs(loaded.parameters))


def _player(game: Game, loaded: Loaded) -> Player:
    defaults = {name: setting.default for name, setting in loaded.strategy.settings(game).items()}
    player = Player(
        loaded.label, loaded.strategy, defaults, spec=loaded.anywhere, shown_spec=loaded.shown, secrets=loaded.secrets
    )
    return _adjusted(game, player, _pairs(loaded.parameters))


def _pairs(text: str) -> dict[str, object]:
    """Parse KEY=VALUE pairs that are separated by commas. A thousands separator, as in 1,000, does not split a pair."""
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
    secrets = {key: secret for key, secret in player.secrets.items() if key not in changes}
    player = replace(player, parameters=player.parameters | changes, written=written, secrets=secrets)
    return withholding_text(player, changes)


def withholding_text(player: Player, given: Mapping[str, Value]) -> Player:
    """Move each of the `given` parameters that may be a secret into `secrets`. Only the user's code has secrets."""
    texts = {key: str(value) for key, value in given.items() if player.strategy.own_file and may_be_secret(key, value)}
    marks = dict.fromkeys(texts, WITHHELD)
    label, spec, shown_spec = (without_values(each, texts) for each in (player.label, player.spec, player.shown_spec))
    return replace(
        player,
        label=label,
        spec=spec,
        shown_spec=shown_spec,
        parameters=player.parameters | marks,
        written=player.written | marks,
        secrets={**player.secrets, **texts},
    )
