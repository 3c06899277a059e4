"""A learned player's weights, and their file. The file is a NumPy archive of integers, and is read without pickle."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.files import read_bytes
from manpan.base.text import Text
from manpan.engine.game import Game
from manpan.engine.learning.records import (
    BIAS_ROW,
    FEE_BITS,
    INPUT_ROWS,
    MARGIN_ROW,
    POLICY_ROWS,
    POLICY_WIDTH,
    ROWS,
    ROWS_A_SETTING,
    RULE_ROWS,
    WIDTH,
    Mind,
    Net,
    net_of,
)
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.kernel.record import address_of

INPUTS_VERSION = 2
"""Rises when a game gains an input. Older weights play as before, since they hold zeros in the new input's rows."""
SUFFIX = ".npz"
_BANDS = (0, 0.5, 0.75, 1, 1.5, 2, 4)
"""The edges of the bands in which the net sees a numeric setting, as ratios to the setting's usual value.

Each edge closes a band that has a row of weights, and one more row serves all values beyond the last edge.
"""

_KEYS = {"table": "", "policy": "policy-"}
"""For each net, the name of its table in the file, and the prefix of the names of its rows for settings."""


class Tables(NamedTuple):
    value: NDArray[np.int16]
    policy: NDArray[np.int16]
    """All zeros if the weights have no policy."""
    inputs_version: int = INPUTS_VERSION
    imitates: bool = False
    """Whether the policy was fitted to other players' answers, and not to the value net."""


@dataclass(frozen=True)
class Weights:
    sha256: str
    source: bytes | Path = field(compare=False, repr=False)
    """The file's content, or the path at which a run folder keeps the file."""

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(hashlib.sha256(data).hexdigest(), data)

    @classmethod
    def read(cls, game: Game, path: Path) -> Self:
        data = read_bytes(path, limits.WEIGHTS_BYTES)
        _tables_in(game, data, path)
        return cls.of(data)

    @classmethod
    def shipped(cls, game: Game) -> Self:
        return cls.of((files(f"manpan.games.{game.name}") / "expert" / f"weights{SUFFIX}").read_bytes())

    @classmethod
    def from_tables(cls, game: Game, tables: Tables) -> Self:
        """Pack the tables of both nets.

        Each setting's rows are stored under its name, so that a later release can add settings in any order.
        """
        arrays: dict[str, object] = {"game": game.name, "inputs_version": tables.inputs_version}
        arrays |= {"imitates": True} if tables.imitates else {}
        for (key, prefix), table in zip(_KEYS.items(), tables[:2], strict=True):
            arrays |= {prefix + name: table[rows] for name, rows in _rule_rows(game).items() if table[rows].any()}
            rest = table.copy()
            rest[RULE_ROWS:INPUT_ROWS] = 0
            arrays[key] = rest[: np.flatnonzero(rest.any(axis=1)).max(initial=0) + 1]
        np.savez_compressed(file := io.BytesIO(), **arrays)  # type: ignore[arg-type]
        return cls.of(file.getvalue())

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the file's content in place of its path, because a cluster's worker cannot see the run folder."""
        return Weights, (self.sha256, self._kept() or self.source)

    def _kept(self) -> bytes | None:
        if isinstance(self.source, bytes):
            return self.source
        data = read_bytes(self.source, limits.WEIGHTS_BYTES) if self.source.is_file() else b""
        return data if Weights.of(data) == self else None

    def content(self, game: Game) -> bytes:
        if data := self._kept():
            return data
        if (shipped := Weights.shipped(game)) == self:
            return shipped.content(game)
        raise InputError(
            Text(
                "The weights {source!s} are missing or damaged. Copy the file that this run was made with to there.",
                "가중치 파일이 없거나 손상되었습니다: {source!s}. 이 실행에 썼던 파일을 그 자리에 복사하세요.",
            ),
            source=self.source,
        )

    def tables(self, game: Game) -> Tables:
        return _tables_in(
            game, self.content(game), Text("The weights file {sha256}", "가중치 {sha256}").filled(sha256=self.sha256)
        )

    def mind(self, game: Game, rules: RuleSet) -> tuple[Mind, Net]:
        """A learned player's parameters under these rules, and its net.

        The mind holds only the net's address, so keep the net alive for as long as the mind is used.
        """
        net, version = _net(game, self)
        return mind_under(game, rules, net, version), net


@lru_cache(maxsize=8)
def _net(game: Game, weights: Weights) -> tuple[Net, int]:
    value, policy, version, _ = weights.tables(game)
    return net_of(value, policy), version


def _tables_in(game: Game, data: bytes, name: object) -> Tables:
    damaged = InputError(
        Text(
            "{name} is damaged, or does not hold manpan's weights. Restore it from a copy, or train again.",
            "{name} 파일이 손상되었거나 manpan의 가중치가 아닙니다. 사본으로 되돌리거나 다시 학습시키세요.",
        ),
        name=name,
    )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.WEIGHTS_BYTES:
                raise damaged
            # Reading a member to its end checks its CRC.
            members = {Path(member).stem: io.BytesIO(archive.read(member)) for member in archive.namelist()}
        arrays = {key: np.load(member, allow_pickle=False) for key, member in members.items()}
        made_for, version = str(arrays.pop("game")), int(arrays.pop("inputs_version"))
        imitates = bool(arrays.pop("imitates", False))
    except Exception:  # A damaged archive can raise almost anything.
        raise damaged from None
    if made_for != game.name:
        raise InputError(
            Text(
                "{name} holds weights for {made_for}, not {game}. Use that --game, or another file.",
                "{name} 파일은 {game} 게임이 아니라 {made_for} 게임의 가중치입니다. --game 옵션을 맞추거나 다른 "
                "파일을 쓰세요.",
            ),
            name=name,
            made_for=quoted(made_for),
            game=game.name,
        )
    tables = Tables(
        np.zeros((ROWS, WIDTH), np.int16), np.zeros((POLICY_ROWS, POLICY_WIDTH), np.int16), version, imitates
    )
    places = {}
    for (key, prefix), table in zip(_KEYS.items(), tables[:2], strict=True):
        places[key] = table[: np.size(arrays.get(key, ())) // table.shape[1]]
        places |= {prefix + name: table[rows] for name, rows in _rule_rows(game).items()}
    if version > INPUTS_VERSION or not arrays.keys() <= places.keys():
        raise InputError(
            Text(
                "{name} comes from a newer manpan. Its inputs have version {version}, where this one knows up to "
                "{known}, or it knows other settings. Upgrade manpan to use it.",
                "{name} 파일은 더 새로운 manpan에서 만들었습니다. 입력 버전이 {version}인데 이 manpan은 {known}까지만 "
                "알거나, 모르는 설정이 들어 있습니다. manpan을 업그레이드하세요.",
            ),
            name=name,
            version=version,
            known=INPUTS_VERSION,
        )
    for key in (key for key in places if key in arrays):
        if arrays[key].shape != places[key].shape or arrays[key].dtype.str[1:] != "i2":
            raise damaged
        places[key][:] = arrays[key]
    if tables.value[0].any() or not tables.value[BIAS_ROW].any() or tables.policy[MARGIN_ROW, 0] < 0:
        raise damaged
    return tables


def _rule_rows(game: Game) -> dict[str, slice]:
    starts = range(RULE_ROWS, INPUT_ROWS, ROWS_A_SETTING)
    return {name: slice(start, start + ROWS_A_SETTING) for name, start in zip(game.rules.fields, starts, strict=False)}


def _band(setting: Setting, value: Value) -> int:
    if not setting.numeric:
        return setting.choices.index(str(value)) if setting.choices else 0
    return sum(float(value) > edge * setting.usual for edge in _BANDS)


def untrained_rows(game: Game) -> list[slice]:
    """The rows of the settings that training leaves at zero. Weights from manpan 0.1 have rows for every setting."""
    return [rows for name, rows in _rule_rows(game).items() if name not in game.parts.inputs.EVER_PRESENT]


def mind_under(game: Game, rules: RuleSet, net: Net, inputs_version: int) -> Mind:
    """A learned player's parameters for these rules, with the rows that tell the net which settings are changed."""
    declared, places, table = game.rules.declared(), _rule_rows(game), net["table"]
    changed = {
        name: places[name].start + _band(declared[name], value) for name, value in game.differences(rules).items()
    }
    told = (row for name, row in changed.items() if name in game.parts.inputs.EVER_PRESENT or table[row].any())
    mind, rows = Mind.new(), [BIAS_ROW, *told]
    mind.net, mind.context_length, mind.context[: len(rows)] = address_of(net), len(rows), rows
    mind.inputs_version = inputs_version
    mind.fee = round(rules["fee_percent"] / 100 * (1 << FEE_BITS))
    return mind
