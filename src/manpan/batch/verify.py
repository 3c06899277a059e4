"""Checking a run folder: its files, its money, its tables against each other, and a sample against the engine."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from manpan.base.progress import without_bar
from manpan.batch.folder import Receipt, RunFolder
from manpan.batch.recall import logs_in, played_again, scenario_of
from manpan.batch.runner import guessed_seconds
from manpan.batch.shard import TABLES
from manpan.batch.tables import Block
from manpan.games.scenario import play_scenario

_SAMPLE_MATCHES, _SAMPLE_ROUNDS, _SAMPLE_SECONDS = 20, 2000, 10
_ROUND = ["match", "round"]


@dataclass
class Verification:
    """What `verify` found."""

    kind: str
    problems: list[str] = field(default_factory=list)
    shards: int = 0
    matches: int = 0
    replayed: int = 0
    """Matches that were rebuilt from their events or their seed, and compared."""
    complete: bool = True

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, object]:
        return {"ok": self.ok, **vars(self)}


def verify_run(folder: RunFolder, run_code: bool, found: Verification, share: float = 1.0) -> None:
    """Add the folder's state to `found`, replaying this `share` of the usual sample."""
    faults = list(folder.faults(hashing=True))
    found.problems += [fault.message for fault in faults]
    found.shards += len(folder.receipts)
    found.matches += folder.played
    found.complete &= not folder.gaps()
    broken = {path for fault in faults for path in fault.paths}
    sound = [receipt for receipt in folder.receipts if folder.receipt_file(receipt.first) not in broken]
    plan = folder.plan
    size = min(_SAMPLE_MATCHES, min(_SAMPLE_ROUNDS, _SAMPLE_SECONDS / guessed_seconds(plan)) / plan.match_rounds)
    sample = set(np.linspace(0, plan.matches - 1, max(int(size * share), 1)).astype(int).tolist())
    from_seed = plan.behaviour == plan.game.behaviour and (run_code or not any(player.code for player in plan.players))
    for receipt in sound:
        chosen = [match for match in sorted(sample) if match in receipt.span]
        try:
            problems = list(_disagreements(folder, receipt))
            for match in chosen if not problems else ():
                with without_bar():
                    problems += _replay_problems(folder, match, from_seed)
                found.replayed += from_seed or match < plan.logged_matches
        except (pl.exceptions.PolarsError, KeyError) as error:
            problems = [f"its files cannot be read as this run's tables ({type(error).__name__})"]
        if problems:
            message = f"In the shard of matches {receipt.first} to {receipt.span.stop - 1}, {problems[0]}"
            found.problems.append(message)
            with contextlib.suppress(OSError):  # The hashes agree, so --resume needs this note to find it.
                folder.receipt_file(receipt.first).with_suffix(".rejected").write_text(message, encoding="utf-8")


def _disagreements(folder: RunFolder, receipt: Receipt) -> Iterator[str]:
    block, plan = Block.of_folder(folder, receipt.span), folder.plan
    rounds, seats = block.table("rounds"), block.table("seats")
    net = pl.col("net")
    totals = seats.group_by(_ROUND).agg(seats=pl.len(), sum=net.sum(), gains=net.clip(lower_bound=0).sum())
    joined = rounds.join(totals, on=_ROUND, how="full")
    ledger = seats.sort(*_ROUND, "seat").with_columns(
        opening=pl.when(pl.col("round") == 0)
        .then(int(plan.rules["bankroll"]))
        .otherwise(pl.col("balance").shift(plan.seats))
    )
    lengths = rounds.group_by("match").agg(played=pl.len(), last=pl.col("round").max(), bust=pl.col("bust").max())
    whole = (pl.col("played") == pl.col("last") + 1) & ((pl.col("played") == plan.match_rounds) | (pl.col("bust") > 0))
    offenders = {
        "money is not conserved": totals.filter(pl.col("sum") != 0),
        "a balance does not follow from the nets": ledger.filter(
            (pl.col("balance") != pl.col("opening") + net) | (pl.col("balance") < 0)
        ),
        "the rounds and seats tables disagree": joined.filter(
            pl.col("seats").ne_missing(plan.seats) | pl.col("money").ne_missing(pl.col("gains"))
        ),
        "a match lacks some of its rounds": lengths.filter(
            ~whole | ~pl.col("match").is_between(receipt.first, receipt.span.stop - 1)
        ),
        "a decision belongs to no round": block.table("decisions").join(rounds, on=_ROUND, how="anti"),
    }
    if "events" in receipt.files:
        wins = block.table("events").filter(pl.col("event") == "win").select(*_ROUND, winner="seat", points="points")
        logged = rounds.filter(pl.col("match") < plan.logged_matches, pl.col("winner").is_not_null())
        offenders["the events and rounds tables disagree"] = logged.join(
            wins, on=[*_ROUND, "winner", "points"], how="anti"
        )
    counts = pl.collect_all(frame.select(pl.len()) for frame in (*offenders.values(), rounds, lengths))
    *found, round_count, match_count = (count.item() for count in counts)
    yield from (problem for problem, count in zip(offenders, found, strict=True) if count)
    if (round_count, match_count) != (receipt.rounds, receipt.matches):
        yield "the tables do not hold what the receipt counts"


def _replay_problems(folder: RunFolder, match: int, from_seed: bool) -> Iterator[str]:
    matches = range(match, match + 1)
    stored = Block.of_folder(folder, matches)
    if match < folder.plan.logged_matches:
        replays = [play_scenario(scenario_of(folder.plan, *logged)) for logged in logs_in(stored)]
        rebuilt = [(r["outcome"], r["winner"], r["points"], r["balances"]) for replay in replays for r in replay.rounds]
        balances = stored.table("seats").group_by(_ROUND).agg(pl.col("balance").sort_by("seat"))
        logged = (
            stored.table("rounds")
            .join(balances, on=_ROUND)
            .sort("round")
            .select("outcome", "winner", "points", "balance")
        )
        if rebuilt != logged.collect().rows():
            yield f"the events of match {match} do not give its results"
    if from_seed:
        (again,) = played_again(folder, matches, run_code=True, events=False)
        for table in TABLES[:-1]:
            rows = stored.table(table).collect()
            if not again.table(table).select(rows.columns).collect().equals(rows):
                yield f"the seed does not give the {table} of match {match}"
