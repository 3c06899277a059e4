"""Record what a release must keep: stored folders, the JSON of each command, the API and the flags.

    python scripts/record_release.py tests/cases/release-N

Run it once, with that release installed. It uses only what is public. tests/test_releases.py holds every later
version to the record.
"""

import gzip
import inspect
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import manpan
from manpan import fast

BOT = '''def bot(view, rng, wits=1):
    """Its rows depend on its dice, its parameter and every field that the view had in release 1."""
    names = "question seat dealer rounds_left balances hand unseen history"
    if hasattr(view, "floor"):
        names += " floor shown played flipped captured scores goes shakes bombs ppeoks hand_sizes turns_left"
        names += " mission unconditional_mission carry pot stake"
    else:
        names += " total melds offered discards stock_size hand_sizes turns registered"
    seen = sum(repr([getattr(view, name) for name in names.split()]).encode())
    return view.moves[(seen * wits + rng.randrange(3)) % len(view.moves)]
'''
SIZE = "--matches 6 --match-rounds 8 --seed 7"
FOLDERS = {
    "matgo-heuristic": f"run --player heuristic --preset hangame-like {SIZE}",
    "matgo-search": f"run --player search:rollouts=60 --player heuristic {SIZE}",
    "matgo-python": f"run --player bot.py:bot:wits=3 {SIZE}",
    "hoola-heuristic": f"run --game hoola --player heuristic --preset ranked {SIZE}",
    "hoola-search": f"run --game hoola --rule players=2 --player search:rollouts=60 --player heuristic {SIZE}",
    "hoola-python": f"run --game hoola --player bot.py:bot:wits=3 {SIZE}",
    "compare": f"compare heuristic greedy {SIZE}",
    "balance": f"balance --vary pibak_multiplier=3 --target go_rate<=0.5 {SIZE}",
    "tune": "tune --generations 2 --rounds 100 --seed 7",
    "go-chart": f"go-chart {SIZE}",
    "stop-chart": f"stop-chart {SIZE}",
}
READERS = [
    *(f"{command} {game}" for command in ("rules", "strategies") for game in ("matgo", "hoola")),
    *(f"replay {game}-heuristic --match 0 --round 4" for game in ("matgo", "hoola")),
    *(f"advise {game}-heuristic --match 0 --round 1 --rollouts 50" for game in ("matgo", "hoola")),
    "replay matgo-search --match 1 --export",
    "verify compare",
    "score matgo --winner '1g 3g 8g 9a' --loser 5p1 --go 1",
    "score hoola --loser '7s 2h'",
]


def command(*words: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "manpan", *words], text=True)


def flags(run: Callable[..., str]) -> dict[str, list[str]]:
    names = re.findall(r"^  ([a-z-]+)  ", run("--help").partition("Commands:")[2], re.MULTILINE)
    return {
        name: re.findall(r"^  (?:-\w, )?(--[a-z-]+)", run(*name.split(), "--help"), re.MULTILINE)
        for name in ("", *names, "score matgo", "score hoola")
    }


def members(value: object) -> list[str]:
    """A class's bases and attributes, or a function's parameters with their places and defaults."""
    if inspect.isclass(value):
        names = {*vars(value), *getattr(value, "__annotations__", ())}
        return [*(base.__name__ for base in value.__mro__), *sorted(name for name in names if name[0] != "_")]
    if not callable(value):
        return []
    parameters = inspect.signature(getattr(value, "py_func", value)).parameters.values()
    return [
        f"{place if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.name} {each.replace(annotation=each.empty)}"
        for place, each in enumerate(parameters)
    ]


def api() -> dict[str, list[str]]:
    return {f"{home.__name__}.{name}": members(getattr(home, name)) for home in (manpan, fast) for name in home.__all__}


def record(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("bot.py").write_text(BOT)
        jobs = [*(f"{job} --out {name}" for name, job in FOLDERS.items()), *READERS]
        printed = {job: json.loads(command(*shlex.split(job), "--json").replace(f"{scratch}/", "")) for job in jobs}
        for manifest in Path().rglob("run.json"):
            manifest.write_text(manifest.read_text(encoding="utf-8").replace(f"{scratch}/", ""), encoding="utf-8")
        shutil.copytree(".", target, ignore=shutil.ignore_patterns("report", ".lock", "__pycache__"))
    (target / "printed.json.gz").write_bytes(gzip.compress(json.dumps(printed).encode(), mtime=0))
    (target / "interface.json").write_text(json.dumps({"api": api(), "flags": flags(command)}, indent=1) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
