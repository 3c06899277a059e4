"""The options that the jobs which play share."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted
from manpan.base.options import Option, Shape, count, each, path, spec, switch, table, texts, word
from manpan.games.registry import DEFAULT_GAME, GAMES


def _events(value: object, name: str) -> int | str:
    typed = values.folded(value) if isinstance(value, str) else value
    if typed in ("all", "none"):
        return "all" if typed == "all" else 0
    return values.whole(value, "events, unless it is all or none,", 0, limits.ROUNDS)


def _tables(value: object, name: str) -> bool:
    typed = values.folded(value) if isinstance(value, str) else value
    if typed not in ("all", "none"):
        raise InputError(f"{name} must be all or none, not {quoted(value)}.")
    return typed == "all"


def _half_widths(value: object, name: str) -> list[tuple[str, object]]:
    """Each figure as it was typed. They can be checked only once the game and its rules are known."""
    if isinstance(value, Mapping):
        return list(table(value, name).items())
    typed = texts(value, name)
    if list(map(values.folded, typed)) == ["none"]:
        return []
    for pair in typed:
        if not all(part.strip() for part in pair.rpartition("=")):
            raise InputError(f"{quoted(pair)} is not NAME=HALF_WIDTH. Write one like --precision go_rate=0.002.")
    return [pair.rpartition("=")[::2] for pair in typed]


def _bankrolls(value: object, name: str) -> list[int]:
    from manpan.engine.settings import WON
    from manpan.engine.stakes import MOST_WON

    if isinstance(value, str) and re.search(r"\d,0\d\d(?!\d)", value):
        raise InputError(f"In --bankrolls {value} the commas split amounts. Write large numbers as 100_000 or 1e5.")
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list | tuple):
        raise InputError(f"{name} must list an amount for each player, as in 50000,200000, not {quoted(value)}.")
    return [values.whole(each, f"Each of {name}", 1, MOST_WON, WON) for each in listed]


CONFIG = word("config", "FILE", "A TOML file of the same settings; flags override it.")
GAME = word(
    "game", "GAME", f"{DEFAULT_GAME} (the default) or {' or '.join(name for name in GAMES if name != DEFAULT_GAME)}."
)
PRESET = Option("preset", path, "NAME|FILE", "A preset from `manpan rules`, or a TOML file of rules.")
RULES = Option("rules", table, "KEY=VALUE", "Change one setting. Repeatable.", Shape.PAIRS, "--rule")
ROUNDS = count("rounds", "N", "Play N matches of one round each.", 1, limits.ROUNDS)
MATCHES = count("matches", "N", "Play N matches.", 1, limits.ROUNDS)
MATCH_ROUNDS = count("match_rounds", "K", "Rounds in a match (100).", 1, limits.MATCH_ROUNDS)
SEED = count("seed", "S", "Picked and printed if left out.", 0, limits.SEED)
JOBS = count("jobs", "J", "Workers (every core that this process may use).", 1, limits.JOBS)
SCHEDULER = word("scheduler", "ADDRESS", "Play on a dask.distributed cluster.")
MOVE_SECONDS = Option(
    "move_seconds",
    partial(values.real, low=0.01, high=limits.MOVE_SECONDS),
    "SECONDS",
    "How long an exec: program may take over an answer (10).",
)
OUT = Option("out", path, "DIR", "The folder to write (a new one under runs/).")
LANG = word("lang", "en|ko", "The language of results and reports.")
PROGRESS = switch("progress")
PLAYERS = Option(
    "players",
    partial(each, spec),
    "SPEC",
    "NAME[:KEY=VALUE,...], FILE.toml, FILE.py:NAME or exec:COMMAND; once for all seats, or once for each (heuristic).",
    Shape.WORDS,
    "--player",
)
BANKROLLS = Option("bankrolls", _bankrolls, "A,B,...", "An opening balance for each player, in their order.")
EVENTS = Option("events", _events, "all|none|N", "Log events for all matches, none, or the first N.")
TABLES_KEPT = Option("tables", _tables, "all|none", "With none, keep only the summaries, which the report needs (all).")
PRECISION = Option(
    "precision",
    _half_widths,
    "NAME=HALF_WIDTH",
    "Play until this figure's interval is that narrow; the size is the cap. Repeatable.",
    Shape.WORDS,
)
FIXED_SEATS = switch("fixed_seats", "Do not move mixed players round with each match.")
NO_REPORT = switch("no_report", "Print the headline figures, but write no report.")
RESUME = switch("resume", "Finish, repair or extend the folder given by --out.")


class Options(TypedDict, total=False):
    """The keyword arguments of every job that plays."""

    game: Annotated[str | None, GAME]
    preset: Annotated[str | Path | None, PRESET]
    rules: Annotated[Mapping[str, object] | None, RULES]
    rounds: Annotated[int | str | None, ROUNDS]
    matches: Annotated[int | str | None, MATCHES]
    match_rounds: Annotated[int | str | None, MATCH_ROUNDS]
    seed: Annotated[int | str | None, SEED]
    tables: Annotated[str | None, TABLES_KEPT]
    jobs: Annotated[int | str | None, JOBS]
    scheduler: Annotated[str | None, SCHEDULER]
    move_seconds: Annotated[float | str | None, MOVE_SECONDS]
    out: Annotated[str | Path | None, OUT]
    lang: Annotated[str | None, LANG]
    progress: Annotated[bool, PROGRESS]
