"""A folder's own copy of the weights that played in it, so that it goes on when they are retrained or replaced."""

from collections.abc import Iterable
from pathlib import Path

from manpan.base.disk import write_whole
from manpan.engine.game import Game
from manpan.engine.weights import SUFFIX, Weights
from manpan.players.player import Player
from manpan.store.manifest import ARMS, MANIFEST

WEIGHTS = "weights"


def weights_folder(folder: Path) -> Path:
    """A study's arms share the study's."""
    above = folder.resolve().parent
    return (above.parent if above.name == ARMS and (above.parent / MANIFEST).exists() else folder.resolve()) / WEIGHTS


def keep_weights(folder: Path, game: Game, players: Iterable[Player]) -> None:
    for weights in filter(None, {player.strategy.weights for player in players}):
        keep(folder, game, weights)


def keep(folder: Path, game: Game, weights: Weights) -> Weights:
    """Return them as they are kept, where they take no memory."""
    path = weights_folder(folder) / f"{weights.sha256}{SUFFIX}"
    if not path.is_file() or Weights.of(path.read_bytes()) != weights:
        path.parent.mkdir(exist_ok=True)
        write_whole(path, weights.content(game))
    return Weights(weights.sha256, path)
