"""Kill a run with SIGKILL at random moments, resume it each time, and compare its rows with an unbroken run's.

python scripts/kill_soak.py [--kills 50] [--rounds 12000000] [--seed 1]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

MANPAN = (sys.executable, "-m", "manpan")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def digest(folder: Path, table: str) -> tuple[int, ...]:
    """The number of rows, and a sum of their hashes that depends on their order."""
    rows = pl.scan_parquet(folder / table / "*.parquet").with_row_index()
    return rows.select(pl.len(), pl.struct(pl.all()).hash().sum()).collect().row(0)


def soak(folder: Path, kills: int, rounds: int, seed: int) -> bool:
    dice, whole, broken = random.Random(seed), folder / "whole", folder / "broken"
    size = ("--matches", str(rounds // 100), "--events", str(rounds // 500))
    run = (*MANPAN, "run", "--player", "greedy", "--seed", str(seed), *size, "--no-report")
    subprocess.run([*run, "--out", whole], check=True, **QUIET)
    for kill in range(kills):
        done = len(list(broken.glob("receipts/*.json")))
        process = subprocess.Popen([*run, "--out", broken, "--resume"], **QUIET)
        # A third of the kills fall in the start-up and recovery; the rest while shards are being written.
        while kill % 3 and process.poll() is None and len(list(broken.glob("receipts/*.json"))) <= done:
            time.sleep(0.002)
        time.sleep(dice.uniform(0, 0.15 if kill % 3 else 1.0))
        if process.poll() is not None:
            raise SystemExit(f"The run ended with {process.returncode} before kill {kill + 1}. Give more --rounds.")
        process.kill()
        process.wait()
        for file in broken.glob("*/*.parquet"):
            pl.read_parquet_schema(file)  # A reader never meets a half-written file.
    subprocess.run([*run, "--out", broken, "--resume"], check=True, **QUIET)
    subprocess.run([*MANPAN, "verify", broken], check=True, **QUIET)
    return all(digest(whole, table) == digest(broken, table) for table in ("rounds", "seats", "decisions", "events"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in {"--kills": 50, "--rounds": 12_000_000, "--seed": 1}.items():
        parser.add_argument(flag, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        same = soak(Path(scratch), **vars(options))
    print(f"After {options.kills} kills the rows are {'the same' if same else 'DIFFERENT'}.")
    sys.exit(not same)
