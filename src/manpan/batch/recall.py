"""A run's matches as scenarios: from their events if they were logged, else played again from the seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.values import whole
from manpan.batch.folder import RunFolder
from manpan.batch.plan import Plan
from manpan.batch.runner import Runner
from manpan.batch.shard import play_shard
from manpan.batch.tables import Block, reading
from manpan.batch.workers import Workers
from manpan.games.common.notation import Entry
from manpan.games.common.records import NOBODY, CommonEventRows
from manpan.games.scenario import read_scenarios, written_match, written_round

Log = list[Entry]


def match_range(folder: RunFolder, typed: int | str) -> range:
    """The matches named as N or N-M."""
    start, dash, end = str(typed).partition("-")
    if not start.strip():
        raise InputError(f"--match must be a number from 0, or a range such as 3-5, not {quoted(typed)}.")
    first = whole(start, "--match", 0, folder.plan.matches - 1)
    matches = range(first, (whole(end, "The end of --match", first, folder.plan.matches - 1) if dash else first) + 1)
    if len(matches) * folder.plan.match_rounds > limits.REPLAYED_ROUNDS:
        raise InputError(
            f"That is past the limit of {limits.REPLAYED_ROUNDS:,} replayed rounds. Ask for fewer matches."
        )
    if any(gap.start < matches.stop and matches.start < gap.stop for gap in folder.gaps()):
        raise InputError(f"Match {typed} has not been played yet. Finish the run with --resume.")
    return matches


def read_source(source: str | Path | Mapping[str, Any], match: int | str | None, run_code: bool) -> Sequence[object]:
    """The scenarios in a file or a run folder. One that is not valid JSON comes as an InputError."""
    if isinstance(source, Mapping) or not Path(source).is_dir():
        if match is not None:
            raise InputError(
                f"--match needs a run folder, and {quoted(source)} is not one. Check the path, or leave --match out."
            )
        return [source] if isinstance(source, Mapping) else read_scenarios(Path(source))
    folder = RunFolder.open(Path(source))
    if match is None:
        raise InputError(f"Say which match to take, with --match N from 0 to {folder.plan.matches - 1}.")
    return scenarios(folder, match_range(folder, match), run_code)


def scenarios(folder: RunFolder, matches: range, run_code: bool) -> list[dict[str, Any]]:
    return [scenario_of(folder.plan, match, logs) for match, logs in recalled(folder, matches, run_code)]


def scenario_of(plan: Plan, match: int, logs: Sequence[Log]) -> dict[str, Any]:
    rounds = [written_round(plan.game, log) for log in logs]
    return written_match(plan.game, plan.rules, f"match {match}", plan.match_rounds, rounds)


def recalled(folder: RunFolder, matches: range, run_code: bool) -> list[tuple[int, list[Log]]]:
    """Each match's number, and the log of each of its rounds."""
    logged = matches[: max(folder.plan.logged_matches - matches.start, 0)]
    with reading(folder):
        found = list(logs_in(Block.of_folder(folder, logged))) if logged else []
    if rest := matches[len(logged) :]:
        found += [match for block in played_again(folder, rest, run_code, events=True) for match in logs_in(block)]
    return found


def played_again(folder: RunFolder, matches: range, run_code: bool, events: bool) -> list[Block]:
    plan = folder.plan
    if not run_code and (files := sorted({player.code.file for player in plan.players if player.code})):
        raise InputError(
            f"Match {matches.start} has no events, and playing it again would run {', '.join(files)}. "
            "If you trust that file, add --run-code."
        )
    # A strategy file was stored in full, so what became of it since does not matter.
    plan = replace(plan, players=tuple(player if player.code else replace(player, spec="") for player in plan.players))
    plan = replace(plan.playable(), events=None if events else 0)
    with Workers() as workers:
        shards = sorted(Runner(workers).play(plan, [matches], play_shard), key=lambda shard: shard.matches.start)
    return [Block.of_shard(plan, shard) for shard in shards]


def logs_in(block: Block) -> Iterator[tuple[int, list[Log]]]:
    game = block.plan.game
    events = {name: code for code, name in enumerate(game.names["event"])}
    value = pl.sum_horizontal(pl.exclude(list(CommonEventRows.fields)))
    rows = block.table("events").sort("match", "round", "seq").select("match", "round", "event", "seat", "card", value)
    for match, of_match in groupby(rows.collect().iter_rows(), lambda row: row[0]):
        logs = [
            [
                Entry(events[event], NOBODY if seat is None else seat, game.pack.card(card) if card else 0, number)
                for _, _, event, seat, card, number in of_round
            ]
            for _, of_round in groupby(of_match, lambda row: row[1])
        ]
        yield match, logs
