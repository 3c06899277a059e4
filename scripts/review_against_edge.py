"""How closely `review`'s loss tracks the edge that `compare` measures.

It prints the table in docs/guides/reviewing.md.
"""

import tempfile
from pathlib import Path

import manpan

PLAYERS = ("random", "greedy", "expert:mistakes=1", "heuristic", "expert:mistakes=0.3")
GAMES = (("matgo", "plain", 2), ("hoola", "standard", 4))


def figures(game: str, preset: str, seats: int, player: str) -> list[str]:
    common = {"game": game, "preset": preset, "no_report": True}
    with tempfile.TemporaryDirectory() as folder:
        run = manpan.run(
            players=[player, *["expert"] * (seats - 1)], rounds=20_000, seed=1, out=Path(folder, "run"), **common
        )
        loss = manpan.review(run.folder).data["by_strategy"][player]["loss"]
        pairs = manpan.compare(
            [player, "expert"], gauntlet=True, rounds=50_000, seed=2, out=Path(folder, "edge"), **common
        )
    return [
        f"{abs(each['value']):.2f} ± {(each['high'] - each['low']) / 2:.2f}"
        for each in (loss, pairs.data["pairs"][0]["edge"])
    ]


if __name__ == "__main__":
    print("| Player |", " | ".join(f"{game.title()}: loss | It loses" for game, _, _ in GAMES), "|")
    print("|---|" + "--:|--:|" * len(GAMES))
    for player in PLAYERS:
        print(f"| `{player}` |", " | ".join(cell for game in GAMES for cell in figures(*game, player)), "|", flush=True)
