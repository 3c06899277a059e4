"""A compiled simulator and analytics tool for the Korean card games Matgo (맞고), Go-Stop (고스톱) and Hoola (훌라).

The names in `__all__` and the module `manpan.fast` are the whole public API. Every other module is private. The
examples in the docstrings assume `import manpan`.

>>> result = manpan.run(game="matgo", players="greedy", rounds=1000, seed=1, no_report=True)
>>> round(result.metrics["dealer_win_rate"].value, 2)
0.53

A function takes the flags of its command as keyword arguments, so `--match-rounds 10` becomes `match_rounds=10`.
`players` stands for --player, and `rules` is a dict. A player is a SPEC, such as "greedy" or "bot.py:bot", or a Python
function or class. Only `play` prints anything, unless you pass `progress=True`.
"""

# Importing a function that is marked with `@command` adds its command to the command line, with no other line needed.
# ruff: noqa: F401, RUF100

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from manpan.api.folders import ask, export, review, verify, write_report
from manpan.api.lookups import rules, score, strategies
from manpan.api.positions import advise, replay, scenarios
from manpan.api.stepping import bot, env, gym, play
from manpan.base.errors import InputError, ManpanError, StrategyError
from manpan.base.version import __version__
from manpan.studies.audit.command import audit
from manpan.studies.balance.command import balance
from manpan.studies.chart.command import chart
from manpan.studies.compare.command import compare
from manpan.studies.diff.command import diff
from manpan.studies.economy.command import economy
from manpan.studies.importing.command import import_log
from manpan.studies.run.command import run
from manpan.studies.train.command import train
from manpan.studies.tune.command import tune

if _TYPE_CHECKING:
    from manpan.api.match import Match
    from manpan.engine.notation.calculation import Calculation
    from manpan.engine.view import Move, View
    from manpan.replays.scenario import Replay
    from manpan.replays.verify import Verification
    from manpan.report.result import Result
    from manpan.stats.estimate import Estimate

# fmt: off
__all__ = [
    "Calculation", "Estimate", "InputError", "ManpanError", "Match", "Move", "Replay", "Result", "StrategyError",
    "Verification", "View", "__version__", "advise", "ask", "audit", "balance", "bot", "chart", "compare", "diff",
    "economy", "env", "export", "gym", "import_log", "play", "replay", "review", "rules", "run", "scenarios", "score",
    "strategies", "train", "tune", "verify", "write_report",
]
# fmt: on

# These classes are loaded on first use, so that `manpan --help` need not import numba or Polars.
_HOMES = {
    "api.match": ("Match",),
    "replays.verify": ("Verification",),
    "engine.notation.calculation": ("Calculation",),
    "replays.scenario": ("Replay",),
    "engine.view": ("Move", "View"),
    "report.result": ("Result",),
    "stats.estimate": ("Estimate",),
}

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(_import_module(f"manpan.{home}"), name)
        raise AttributeError(f"module 'manpan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
