"""A folder's own copy of the weights that played in it.

The copy lets the folder be resumed after the original weights have been retrained or replaced.
"""

from collections.abc import Iterable
from pathlib import Path

from manpan.base.disk import is_a_link, refuse_links, write_whole
from manpan.engine.game import Game
from manpan.engine.weights import SUFFIX, Weights
from manpan.players.player import Player
from manpan.store.manifest import ARMS, MANIFEST

WEIGHTS = "weights"


def weights_folder(folder: Path) -> Path:
    """Return where a folder keeps its weights. The arms of a study share the study's copy."""
    above = folder.resolve().parent
    path = (above.parent if above.name == ARMS and (above.parent / MANIFEST).exists() else folder.resolve()) / WEIGHTS
    if path.is_symlink():  # If an arm was opened on its own, its study has not been checked for links.
        raise is_a_link(path)
    refuse_links(path)
    return path


def keep_weights(folder: Path, game: Game, players: Iterable[Player]) -> None:
    strategies = [player.strategy for player in players]
    adapted = (made.weights for each in strategies if each.adapted for _, made in each.adapted.made())
    for weights in filter(None, {*(each.weights for each in strategies), *adapted}):
        keep(folder, game, weights)


def keep(folder: Path, game: Game, weights: Weights) -> Weights:
    """Copy the weights into the folder, and return a reference to that file, which takes no memory."""
    path = weights_folder(folder) / f"{weights.sha256}{SUFFIX}"
    if not path.is_file() or Weights.of(path.read_bytes()) != weights:
        path.parent.mkdir(exist_ok=True)
        write_whole(path, weights.content(game))
    return Weights(weights.sha256, path)
