"""A compiled simulator and analytics tool for the Korean card games Matgo (맞고) and Hoola (훌라).

The names below and the module `manpan.fast` are the whole public API. Every other module is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from manpan.base.errors import InputError, ManpanError, StrategyError
from manpan.base.version import __version__

if _TYPE_CHECKING:
    from manpan.api.runs import run, verify, write_report
    from manpan.api.tools import replay, rules, scenarios, score, strategies
    from manpan.batch.verify import Verification
    from manpan.games.common.notation import Calculation
    from manpan.games.scenario import Replay
    from manpan.games.view import Move, View
    from manpan.report.result import Result
    from manpan.stats.estimate import Estimate
    from manpan.studies.advise import advise
    from manpan.studies.balance import balance
    from manpan.studies.chart import chart
    from manpan.studies.compare import compare
    from manpan.studies.tune import tune

# fmt: off
__all__ = [
    "Calculation", "Estimate", "InputError", "ManpanError", "Move", "Replay", "Result", "StrategyError",
    "Verification", "View", "__version__", "advise", "balance", "chart", "compare", "replay", "rules", "run",
    "scenarios", "score", "strategies", "tune", "verify", "write_report",
]
# fmt: on

# Loaded on first use, so that `manpan --help` need not import numba or Polars.
_HOMES = {
    "api.runs": ("run", "verify", "write_report"),
    "api.tools": ("replay", "rules", "scenarios", "score", "strategies"),
    "batch.verify": ("Verification",),
    "games.common.notation": ("Calculation",),
    "games.scenario": ("Replay",),
    "games.view": ("Move", "View"),
    "report.result": ("Result",),
    "stats.estimate": ("Estimate",),
    **{f"studies.{name}": (name,) for name in ("advise", "balance", "chart", "compare", "tune")},
}

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(_import_module(f"manpan.{home}"), name)
        raise AttributeError(f"module 'manpan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
