"""Record golden play: what each built-in player does on a fixed seed, as text with a line for each turn.

    python scripts/record_golden.py tests/cases/golden

tests/games/test_golden.py plays the same rounds and shows any difference as a diff. Record them again only together
with a new behaviour version, or to add a player.
"""

import sys
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl

import manpan
from manpan.engine.game import Game
from manpan.engine.learning import records
from manpan.engine.weights import Tables, Weights
from manpan.games.registry import GAMES, find_game

PLAYERS = {
    "simple": (["random", "greedy"], 3),
    "heuristic": (["heuristic"], 3),
    "search": (["search:rollouts=30", "heuristic"], 1),
    "learned": (["{net}", "{net}:mistakes=0.3", "{net}:rollouts=8", "{net}:stop_bias=0.2"], 30),
    "policy": (["{both}", "{both}{endgame}"], 3),
}
"""Who takes the seats, in turn, and for how many matches of ten rounds."""
NAMES = [f"{game}-{players}" for game in GAMES for players in PLAYERS]


def _made(rows: int, width: int) -> np.ndarray:
    """Weights that use every row, so that any change to an input shows. The shipped ones may improve."""
    cells = np.arange(records.ROWS * width).reshape(records.ROWS, -1)
    made = ((cells**2 % 1009 + cells // 7) % 161 - 80).astype(np.int16)
    made[0] = made[records.RULE_ROWS : records.INPUT_ROWS] = made[rows:] = 0
    return made


def _nets(game: Game) -> dict[str, Tables]:
    """A value net as manpan 0.1 stored it, and both nets with the second version of the inputs."""
    policy = _made(16_384, records.POLICY_WIDTH)
    policy[records.MARGIN_ROW, 0] = 100
    # Hoola's inputs ended early in manpan 0.1, and its newer inputs have the rows that follow.
    return {
        "net": Tables(
            _made(5366 if game.name == "hoola" else 12_288, records.WIDTH), np.zeros_like(policy), inputs_version=1
        ),
        "both": Tables(_made(16_384, records.WIDTH), policy, inputs_version=2),
    }


def _turn(events: list[dict[str, object]]) -> str:
    def details(event: dict[str, object]) -> list[str]:
        numbers = (f"{key}={value}" for key, value in list(event.items())[6:] if value)
        return [*filter(None, [event["card"]]), *numbers]

    alike = groupby(events, lambda event: event["event"])
    return ", ".join(" ".join([name, *(word for event in same for word in details(event))]) for name, same in alike)


def playthrough(name: str) -> str:
    game, (specs, matches) = find_game(name.split("-")[0]), PLAYERS[name.split("-")[1]]
    preset = list(game.presets)[-1]
    seats = game.seats(game.rules.defaults() | game.presets[preset])
    with tempfile.TemporaryDirectory() as scratch:
        words = {"endgame": ":endgame=3" if game.longest_endgame else ""}
        for net, tables in _nets(game).items():
            words[net] = f"{scratch}/{net}.npz"
            Path(words[net]).write_bytes(Weights.from_tables(game, tables).content(game))
        players = [specs[seat % len(specs)].format(**words) for seat in range(seats)]
        size = {"matches": matches, "match_rounds": 10, "seed": 1, "no_report": True}
        out = manpan.run(game=game.name, preset=preset, players=players, out=Path(scratch, "out"), **size).folder
        events, seated = (pl.read_parquet(out / table / "*.parquet") for table in ("events", "seats"))
    lines = []
    for (match, index), own in events.group_by("match", "round", maintain_order=True):
        nets = seated.filter(match=match, round=index)["net"].to_list()
        lines.append(f"match {match}, round {index}: nets {nets}")
        for seat, turn in groupby(own.iter_rows(named=True), lambda event: event["seat"]):
            lines.append(f" {'-' if seat is None else seat} {_turn(list(turn))}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    for name in NAMES:
        (folder / f"{name}.txt").write_text(playthrough(name), encoding="utf-8")
