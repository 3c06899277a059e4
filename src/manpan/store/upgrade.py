"""All that manpan knows about the earlier formats of its folders. Every other module reads only the current format."""

import contextlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from manpan.base.files import Json
from manpan.players.command import join, withholding
from manpan.players.executable import Executable
from manpan.players.player import Player, stored_players
from manpan.players.spec import withholding_text
from manpan.players.withheld import WITHHELD, without_folder
from manpan.simulate.plan import Plan

_NEWER_KEYS: dict[str, Json] = {
    "": {"lang": "en", "tables": "all"},
    "tune": {"chosen": []},
    "chart": {"variants": []},
}
"""The value that each missing key of a manifest stands for, by kind of job. The entry "" applies to every kind.

A field of a design that has a default needs no entry here.
"""
_MULTIPLIERS = ("sole_payer", "mission_card", "continue", "counter_go")
_NEWER_COLUMNS = {
    2: {"rounds": {"fee": 0, **{f"{name}_multiplier": 1 for name in _MULTIPLIERS}}, "seats": {"refill": 0}}
}
"""The columns that each format added to any game's tables, with the value that earlier rows would have held."""
_LABEL = re.compile(r"(?P<spec>.*?)(?P<number>( #\d+)?( \([\d,]+\))?)", re.DOTALL)
_FILE = re.compile(r".*?\.(py|toml|npz)(?=:|$)", re.IGNORECASE | re.DOTALL)


def upgrade_manifest(manifest: Json) -> None:
    """Change a manifest in place, so that it reads as if this release had written it."""
    for key, value in (_NEWER_KEYS[""] | _NEWER_KEYS.get(manifest["kind"], {})).items():
        manifest.setdefault(key, value)
    manifest.setdefault("table_format", manifest["format_version"])
    for sums in manifest.get("yardstick_sums", {}).values():
        _upgrade_moments(sums)
    _upgrade_players(manifest)


def _upgrade_players(manifest: Json) -> None:
    """Take whole commands and absolute paths out of the labels and SPECs, where manpan 0.1 stored them.

    New rows must match the stored ones, so when a label changes, the old label is kept for use in the tables.
    """
    older = [stored for stored in stored_players(manifest) if "shown_spec" not in stored]
    players = list(map(_upgraded, older))
    labels = {each.label: each.label for each in players if not each.old_label}
    for old_label, label in sorted({(each.old_label, each.label) for each in players if each.old_label}):
        labels[old_label] = f"{label} #{len(labels) + 1}" if label in labels.values() else label
    for stored, player in zip(older, players, strict=True):
        stored |= replace(player, label=labels[player.old_label or player.label]).to_json()
        stored["secrets"] = player.secrets
    # `tune` also stores the parameters that it found, apart from its player's, and those may hold secrets too.
    for tuned in filter(lambda each: "parameters" in each, [manifest, *manifest.get("fits", ())] if players else ()):
        tuned["parameters"] |= {key: WITHHELD for key in tuned["parameters"] if key in players[0].secrets}


def _upgraded(stored: Json) -> Player:
    player, parts = Player.from_json({"bankroll": None, "shown_spec": ""} | stored), _LABEL.fullmatch(stored["label"])
    assert parts
    player = replace(player, label=_without_folder(parts["spec"]), shown_spec=_without_folder(player.spec))
    if isinstance(program := player.strategy, Executable):
        words = shlex.split(stored["program"]["command"])
        loaded = replace(program, command=join(withholding(words, program.files))).loaded(words)
        player = replace(player, strategy=loaded.strategy, secrets=loaded.secrets)
        if player.spec.lower().startswith("exec:"):  # Otherwise its label came from a strategy file.
            player = replace(player, label=loaded.label, spec=loaded.anywhere, shown_spec=loaded.shown)
    player = withholding_text(player, player.parameters)
    label = player.label + parts["number"]
    return replace(player, label=label, old_label="" if label == stored["label"] else stored["label"])


def _without_folder(spec: str) -> str:
    return _FILE.sub(lambda file: without_folder(file[0]), spec, count=1)


def stored_names(plan: Plan) -> dict[str, Sequence[str]]:
    """Give `plan.names` as the folder's tables spell them."""
    labels = {player.label: player.old_label or player.label for player in plan.players}
    return {**plan.names, "strategy": list(labels.values())}


def earlier_values(plan: Plan, table: str) -> dict[str, int]:
    """Return the columns that the plan's files lack, each with the value that it would have held.

    The folder is read with these values filled in, and is extended without these columns.
    """
    newer = (tables.get(table, {}) for version, tables in _NEWER_COLUMNS.items() if version > plan.table_format)
    return {name: value for columns in newer for name, value in columns.items() if name in plan.columns(table)}


def lacking_columns(plan: Plan, table: str) -> dict[str, pl.Expr]:
    return {
        name: pl.repeat(value, pl.len(), dtype=pl.Int64 if plan.columns(table)[name].kind == "i8" else pl.Int32).alias(
            name
        )
        for name, value in earlier_values(plan, table).items()
    }


def upgrade_total(total: Json) -> None:
    """Upgrade a stored total in place. In manpan 0.1 it had no sample of checksums and no count of nonzero units."""
    total.setdefault("samples", {})
    for _, kind, part in total["parts"]:
        if kind == "Moments":
            _upgrade_moments(part)


def _upgrade_moments(moments: Json) -> None:
    moments.setdefault("nonzero", moments["active"])


def forget_rejections(receipts: Path) -> None:
    """Remove the marks that manpan 0.1 left on sound shards when a user's strategy did not repeat its play."""
    for mark in receipts.glob("*.rejected"):
        with contextlib.suppress(OSError):
            mark.unlink()
