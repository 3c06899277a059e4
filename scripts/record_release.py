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
    """Its rows depend on its dice, its parameter and what it sees."""
    seen = sum(repr([view.question, view.seat, view.balances, view.hand, view.unseen, view.history]).encode())
    return view.moves[(seen * wits + rng.randrange(3)) % len(view.moves)]
'''
PROGRAM = """import json
import sys

for line in sys.stdin:
    if moves := json.loads(line).get("view", {}).get("moves"):
        print(json.dumps({"move": moves[-1]}), flush=True)
"""
HERE = "<here>"
"""Stands for the folder that the record was made in. The tests put their own in its place."""
GAMES = ("matgo", "gostop", "hoola")
SIZE = "--matches 6 --match-rounds 8 --seed 7"
ROOM = "--rule fee_percent=5 --rule refills=1 --rule bankroll=5000"
FOLDERS = {
    "gostop-heuristic": f"run --game gostop --player heuristic {SIZE}",
    "gostop-python": f"run --game gostop --player bot.py:bot:wits=3 {SIZE}",
    **{f"{game}-expert": f"run --game {game} --player expert {SIZE}" for game in GAMES},
    "matgo-program": f"run --player 'exec:python program.py --level=3' --player greedy {SIZE}",
    "room": f"run --player expert:mistakes=0.2 --player greedy {ROOM} --bankrolls 9000,3000 {SIZE}",
    "room-without-tables": f"run --player heuristic --player greedy {ROOM} --tables none {SIZE}",
    "precision": "run --player greedy --rounds 4000 --precision dealer_win_rate=0.04 --seed 7 --tables none",
    "compare": f"compare heuristic greedy random --game gostop --tables none {SIZE}",
    "balance": f"balance --player heuristic --stronger heuristic --vary pibak_limit=5 {ROOM} --tables none {SIZE}",
    "solve": "balance --player greedy --stronger heuristic --solve point_value=100..10000 --target bust_rate<=0.3 "
    "--matches 100 --match-rounds 4 --seed 7 --tables none",
    "fit": "tune heuristic --fit go_rate=0.4 --generations 1 --rounds 300 --seed 7",
    "train": "train --from expert --rule target_score=3 --rounds 640 --seed 7",
    "go-chart": f"go-chart --game gostop --player expert --vary dokbak=false {SIZE}",
}
READERS = [
    *(f"{command} gostop" for command in ("rules", "strategies")),
    "replay gostop-expert --match 0 --round 4",
    "replay room-without-tables --match 1 --export",
    "advise matgo-expert --match 0 --round 1 --rollouts 50 --player expert",
    "ask room --measure wins --by is_dealer --no-report",
    "verify compare",
]


def command(*words: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "manpan", *words], text=True)


def flags(run: Callable[..., str]) -> dict[str, list[str]]:
    names = re.findall(r"^  ([a-z-]+)  ", run("--help").partition("Commands:")[2], re.MULTILINE)
    return {
        name: re.findall(r"^  (?:-\w, )?(--[a-z-]+)", run(*name.split(), "--help"), re.MULTILINE)
        for name in ("", *names, *(f"{command} {game}" for command in ("score", "advise") for game in GAMES))
    }


def members(value: object) -> list[str]:
    """A class's bases and attributes, or a function's parameters with their places and defaults."""
    if inspect.isclass(value):
        names = {*vars(value), *getattr(value, "__annotations__", ())}
        return [*(base.__name__ for base in value.__mro__), *sorted(name for name in names if name[0] != "_")]
    if not callable(value):
        return []
    parameters = inspect.signature(getattr(value, "py_func", value)).parameters.values()
    described = (
        f"{place if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.name} {each.replace(annotation=each.empty)}"
        for place, each in enumerate(parameters)
    )
    return [re.sub("<function .*>", "<function>", each) for each in described]


def api() -> dict[str, list[str]]:
    """The public names, the methods of `Match` and of an environment, and what each game shows a strategy."""
    public = {f"{home.__name__}.{name}": getattr(home, name) for home in (manpan, fast) for name in home.__all__}
    for home, kind in (("Match", manpan.Match), ("env", type(manpan.env()))):
        public |= {f"{home}.{name}": value for name, value in vars(kind).items() if name[0] != "_"}
    views = {game: manpan.Match(game=game, seed=1).view for game in GAMES}
    fields = {f"{game} view": [name for name in dir(view) if name[0] != "_"] for game, view in views.items()}
    return {name: members(value) for name, value in public.items()} | fields


def record(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):

        def portable(text: str) -> str:
            return text.replace(scratch, HERE)

        Path("bot.py").write_text(BOT)
        Path("program.py").write_text(PROGRAM)
        jobs = [*(f"{job} --out {name}" for name, job in FOLDERS.items()), *READERS]
        printed = {job: json.loads(portable(command(*shlex.split(job), "--json"))) for job in jobs}
        for manifest in Path().rglob("run.json"):
            manifest.write_text(portable(manifest.read_text(encoding="utf-8")), encoding="utf-8")
        shutil.copytree(".", target, ignore=shutil.ignore_patterns("report", "summaries", ".lock", "__pycache__"))
    (target / "printed.json.gz").write_bytes(gzip.compress(json.dumps(printed).encode(), mtime=0))
    (target / "interface.json").write_text(json.dumps({"api": api(), "flags": flags(command)}, indent=1) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
