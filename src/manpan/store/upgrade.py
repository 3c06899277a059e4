"""Reading the players of manpan 0.1, whose labels and manifests hold whole commands and absolute paths."""

import re
import shlex
from dataclasses import replace

from manpan.base.files import Json
from manpan.players.command import join, withholding
from manpan.players.executable import Executable
from manpan.players.player import Player, stored_players
from manpan.players.spec import withholding_text
from manpan.players.withheld import WITHHELD, without_folder

_NEWER_KEYS: dict[str, Json] = {
    "": {"lang": "en", "table_format": 1, "tables": "all"},
    "tune": {"chosen": []},
    "chart": {"variants": []},
}
"""By kind of job: what a manifest means by lacking a key. A field of a design that has a default needs no entry."""
_LABEL = re.compile(r"(?P<spec>.*?)(?P<number>( #\d+)?( \([\d,]+\))?)", re.DOTALL)
_FILE = re.compile(r".*?\.(py|toml|npz)(?=:|$)", re.IGNORECASE | re.DOTALL)


def upgrade_manifest(manifest: Json) -> None:
    """Change a manifest in place, so that it reads as if this release had written it."""
    for key, value in (_NEWER_KEYS[""] | _NEWER_KEYS.get(manifest["kind"], {})).items():
        manifest.setdefault(key, value)
    _upgrade_players(manifest)


def _upgrade_players(manifest: Json) -> None:
    """New rows must match the stored ones, so a label that changes is kept for the tables."""
    older = [stored for stored in stored_players(manifest) if "shown_spec" not in stored]
    players = list(map(_upgraded, older))
    labels = {each.label: each.label for each in players if not each.old_label}
    for old_label, label in sorted({(each.old_label, each.label) for each in players if each.old_label}):
        labels[old_label] = f"{label} #{len(labels) + 1}" if label in labels.values() else label
    for stored, player in zip(older, players, strict=True):
        stored |= replace(player, label=labels[player.old_label or player.label]).to_json()
        stored["secrets"] = player.secrets
    # `tune` stores the parameters that it found beside those of its player.
    for found in filter(lambda each: "parameters" in each, [manifest, *manifest.get("fits", ())] if players else ()):
        found["parameters"] |= {key: WITHHELD for key in found["parameters"] if key in players[0].secrets}


def _upgraded(stored: Json) -> Player:
    player, parts = Player.from_json(stored), _LABEL.fullmatch(stored["label"])
    assert parts
    player = replace(player, label=_without_folder(parts["spec"]), shown_spec=_without_folder(player.spec))
    if isinstance(program := player.strategy, Executable):
        words = shlex.split(stored["program"]["command"])
        found = replace(program, command=join(withholding(words, program.files))).loaded(words)
        player = replace(player, strategy=found.strategy, secrets=found.secrets)
        if player.spec.lower().startswith("exec:"):  # Else a strategy file gave it its label.
            player = replace(player, label=found.label, spec=found.anywhere, shown_spec=found.shown)
    player = withholding_text(player, player.parameters)
    label = player.label + parts["number"]
    return replace(player, label=label, old_label="" if label == stored["label"] else stored["label"])


def _without_folder(spec: str) -> str:
    return _FILE.sub(lambda file: without_folder(file[0]), spec, count=1)
