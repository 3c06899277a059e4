"""Checking a run folder: its files, its money, its tables against each other, and a sample against the engine."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import polars as pl

from manpan.analysis.notables import biggest_rounds
from manpan.base.disk import write_whole
from manpan.base.errors import words_of
from manpan.base.progress import without_bar
from manpan.base.text import Text, command_line
from manpan.engine.core.columns import TABLES
from manpan.players.spec import code_behind
from manpan.players.withheld import Withheld
from manpan.replays.logged import Logged
from manpan.replays.recheck import gives_points, recheck, totals_of
from manpan.replays.scenario import play_scenario
from manpan.replays.sittings import bookkeeping_faults, check_same_code, first_day, stored_day
from manpan.replays.stored import logged_matches, playable_again, played_again
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.runner import Runner
from manpan.simulate.sinks import Discard
from manpan.simulate.workers import Workers
from manpan.store.folder import RECEIPTS, Receipt, RunFolder
from manpan.store.imported import FAULT, Imported
from manpan.store.manifest import ARMS, MANIFEST, arm_folder, is_complete, kind_of, read_manifest, variant_name
from manpan.store.tables import Block
from manpan.store.total import TOTALS, Total
from manpan.store.upgrade import forget_rejections
from manpan.store.worlds import ECONOMY, WorldsFolder

_SAMPLE_MATCHES, _SAMPLE_ROUNDS, _SAMPLE_SECONDS = 20, 2000, 10
_PIECE_ROUNDS = 50_000
_ROUND = ["match", "round"]
_NO_FOLDER = Text("{path} is missing", "{path} 폴더가 없습니다")
_IN_FILE = Text("In the shard of {file}, {problem}", "{file} 파일의 조각에서 {problem}")
_UNREPLAYED = Text(
    "Matches are played again from their seed only with --run-code, which would run: {code}",
    "매치를 시드로 다시 치려면 --run-code 옵션이 필요하며, 그러면 이 코드를 실행합니다: {code}",
)
_MISCOUNTED = Text("the tables do not hold what the receipt counts", "표의 내용이 검증 기록에 적힌 개수와 다릅니다")


@dataclass
class Verification:
    """What `manpan.verify` found in a folder. `ok` is true if `problems` is empty.

    >>> result = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> verification = manpan.verify(result.folder)
    >>> verification.problems, verification.complete, verification.matches
    ([], True, 10)
    """

    kind: str
    problems: list[str] = field(default_factory=list)
    shards: int = 0
    matches: int = 0
    replayed: int = 0
    """Matches that were rebuilt from their events or their seed, and compared."""
    complete: bool = True
    notes: list[str] = field(default_factory=list)
    """What could not be checked. It is no damage."""
    _repair: str = field(default="", repr=False)

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, object]:
        return {"ok": self.ok, **{name: value for name, value in vars(self).items() if name != "_repair"}}


def verify_folder(path: Path, run_code: bool) -> Verification:
    """Verify a run, or every arm of a study."""
    outcome = Verification(kind := kind_of(path), _repair=command_line(kind, "--resume", "--out", path))
    if outcome.kind == "run":
        folder = RunFolder.open(path)
        outcome.complete, outcome._repair = not folder.gaps(), folder.plan.repair(path)
        _verify_run(folder, outcome)
        _replay_biggest(folder.total, {"": folder}, outcome)
        _replay_code({"": folder}, [folder.total], run_code, outcome)
        return outcome
    if kind == ECONOMY:
        _verify_economy(path, run_code, outcome)
        return outcome
    complete = is_complete(path)
    names = read_manifest(path, lambda stored: {name: arm_folder(path, name) for name in stored["arms"]})
    arms = {name: RunFolder.open(arm) for name, arm in names.items() if (arm / MANIFEST).exists()}
    outcome.complete = complete and not any(arm.plan.tables and arm.gaps() for arm in arms.values())
    outcome.problems += [_NO_FOLDER(path=path / ARMS / name) for name in names if complete and name not in arms]
    for arm in arms.values():
        _verify_run(arm, outcome, share=1 / len(names))
    summed: dict[str, int] = {}
    for total in (totals := totals_of(path, arms)):
        outcome.problems += [str(total.problem)] if total.problem else []
        summed |= dict.fromkeys(total.runs, total.summary.size)
        _replay_biggest(total, {f"{ARMS}/{name}": arm for name, arm in arms.items()}, outcome)
    outcome.matches += sum(summed.values())
    lacking = (name for name, arm in arms.items() if not arm.spans and summed.get(name, 0) < arm.plan.matches)
    if complete and outcome.ok and (name := next((name for name in lacking if not arms[name].plan.tables), None)):
        outcome.problems.append(
            Text("{path} lacks matches of {name}", "{path} 폴더에 {name}의 매치가 빠져 있습니다")(
                path=path / TOTALS, name=name
            )
        )
    _replay_code(arms, totals, run_code, outcome)
    return outcome


def _verify_economy(path: Path, run_code: bool, outcome: Verification) -> None:
    """Check the files and the books of the service and of each variant, and play the first day of each again."""
    outcome.complete = is_complete(path)
    variants = read_manifest(path, lambda stored: range(1, len(stored["variants"]) + 1))
    for each in (path, *(arm_folder(path, variant_name(number)) for number in variants)):
        if (each / MANIFEST).exists():
            _verify_worlds(WorldsFolder.open(each), run_code, outcome)
        elif outcome.complete:
            outcome.problems.append(_NO_FOLDER(path=each))


def _verify_worlds(folder: WorldsFolder, run_code: bool, outcome: Verification) -> None:
    faults, service = [str(fault.message) for fault in folder.faults(hashing=True)], folder.plan
    outcome.problems += faults
    outcome.shards += len(folder.receipts)
    if faults:
        return
    found = [(each, fault) for each in folder.receipts for fault in bookkeeping_faults(folder, each)]
    outcome.matches += sum(int(folder.read("days", each)["sittings"].sum()) for each in folder.receipts)
    if service.own_files and not run_code:
        outcome.notes.append(_UNREPLAYED(code=", ".join(code_behind(service.game, service.players))))
    elif folder.receipts and service.behaviour == service.game.behaviour:
        with Workers() as workers:
            runner, first, again = Runner(workers), folder.receipts[0], playable_again(service, run_code)
            check_same_code(runner, folder, again)
            if not service.own_files and first_day(runner, folder, again, first) != stored_day(folder, first):
                found.append((first, Text("the seed does not give its first day", "첫날이 시드와 맞지 않습니다")))
        outcome.replayed += folder.read("days", first)["sittings"][0]
    for receipt, problem in found:
        _reject(folder, receipt, _IN_FILE(file=folder.file("days", receipt.first), problem=problem), outcome)


def _reject(folder: RunFolder, receipt: Receipt, message: str, outcome: Verification) -> None:
    outcome.problems.append(message)
    with contextlib.suppress(OSError):  # The checksums agree, so --resume needs this mark to find the shard.
        write_whole(folder.receipt_file(receipt.first).with_suffix(".rejected"), message.encode())


def _from_seed(plan: Plan) -> bool:
    """Whether the plan's seed is sure to give its rows again. The user's code may have changed, or may not repeat."""
    return plan.behaviour == plan.game.behaviour and not plan.own_files and not isinstance(plan, Imported)


def _replay_code(arms: Mapping[str, RunFolder], totals: Sequence[Total], run_code: bool, outcome: Verification) -> None:
    """Replay a sample of the arms that run the user's code.

    However that code plays now, it is not recorded as damage to the folder.
    """
    own = {
        name: arm for name, arm in arms.items() if arm.plan.own_files and arm.plan.behaviour == arm.plan.game.behaviour
    }
    if not (own and outcome.ok):
        return
    if not run_code:
        code = {each for arm in own.values() for each in code_behind(arm.plan.game, arm.plan.players)}
        outcome.notes.append(_UNREPLAYED(code=", ".join(sorted(code))))
        return
    try:
        playable = {name: (arm, playable_again(arm.plan, True)) for name, arm in own.items()}
    except Withheld as error:
        outcome.notes.append(
            Text(
                "No match was played again from its seed. --resume does that. {why}",
                "시드로 다시 쳐 본 매치는 없습니다. --resume 옵션을 쓰면 다시 쳐 봅니다. {why}",
            )(why=words_of(error))
        )
        return
    with Workers() as workers:
        replayed, notes = recheck(Runner(workers), playable, totals)
    outcome.replayed = max(outcome.replayed, replayed)
    outcome.notes += notes


def _replay_biggest(total: Total, arms: Mapping[str, RunFolder], outcome: Verification) -> None:
    """Replay the biggest rounds from the seed, since they are the only rows that a total keeps."""
    replayed = set()
    for points, match, index, arm in biggest_rounds(total.summary):
        if arm in arms and _from_seed(arms[arm].plan):
            replayed.add((arm, match))
            if not gives_points(playable_again(arms[arm].plan, False), match, index, points):
                outcome.problems.append(
                    Text(
                        "The seed does not give round {index} of match {match} as {file} has it",
                        "시드로 다시 친 {match}번 매치의 {nth}번째 판이 {file} 파일의 기록과 다릅니다",
                    )(index=index, nth=index + 1, match=match, file=total.file)
                )
    outcome.replayed += len(replayed)


def _verify_run(folder: RunFolder, outcome: Verification, share: float = 1.0) -> None:
    """Check one run and add what is found to `outcome`. Replay this `share` of the usual sample."""
    if folder.plan.own_files:
        forget_rejections(folder.path / RECEIPTS)
    faults = list(folder.faults(hashing=True))
    outcome.problems += [str(fault.message) for fault in faults]
    outcome.shards += len(folder.receipts)
    outcome.matches += folder.played
    broken = {path for fault in faults for path in fault.paths}
    sound = [receipt for receipt in folder.receipts if folder.receipt_file(receipt.first) not in broken]
    plan = folder.plan
    size = min(
        _SAMPLE_MATCHES, min(_SAMPLE_ROUNDS, _SAMPLE_SECONDS / (guessed_seconds(plan) or 1e-6)) / plan.usual_rounds
    )
    sample = set(np.linspace(0, plan.matches - 1, max(int(size * share), 1)).astype(int).tolist())
    from_seed = _from_seed(plan)
    again = replace(playable_again(plan, False), events=0) if from_seed and sound else None
    for receipt in sound:
        chosen = [match for match in sorted(sample) if match in receipt.span]
        try:
            problems = list(_disagreements(folder, receipt))
            for match in chosen if not problems else ():
                with without_bar():
                    problems += _replay_problems(folder, match, again)
                outcome.replayed += from_seed or match < plan.logged_matches
        except (pl.exceptions.PolarsError, KeyError) as error:
            problems = [
                Text(
                    "its files cannot be read as this run's tables ({error})",
                    "파일을 이 실행의 표로 읽을 수 없습니다({error})",
                ).filled(error=type(error).__name__)
            ]
        if problems:
            message = Text(
                "In the shard of matches {first} to {last}, {problem}", "{first}~{last}번 매치의 조각에서 {problem}"
            )(first=receipt.first, last=receipt.span.stop - 1, problem=problems[0])
            _reject(folder, receipt, message, outcome)


def _pieces(block: Block) -> Iterator[Block]:
    """Cut a block by round into pieces that fit in memory, even when its match is very long."""
    last = block.table("rounds").select(pl.col("round").max()).collect().item() or 0
    ends = [*range(0, last + 1, _PIECE_ROUNDS), EVERY_ROUND.stop]
    return (replace(block, rounds=range(*pair)) for pair in pairwise(ends))


def _disagreements(folder: RunFolder, receipt: Receipt) -> Iterator[Text]:
    block, plan = Block.of_folder(folder, receipt.span), folder.plan
    if isinstance(plan, Imported):  # Wrong money is a finding about the service, and no damage to the folder.
        sizes = [block.table(name).select(pl.len()).collect().item() for name in ("rounds", "seats")]
        yield from [_MISCOUNTED] if sizes != [receipt.rounds, receipt.rounds * plan.seats] else []
        return
    for piece in _pieces(block):
        offenders = _offenders(piece, "events" in receipt.files)
        yield from (problem for problem, rows in offenders.items() if rows.select(pl.len()).collect().item())
    played, last = pl.col("played"), pl.col("last")
    lengths = (
        block.table("rounds")
        .group_by("match")
        .agg(pl.col("bust").sort_by("round").last(), played=pl.len(), last=pl.max("round"))
    )
    whole = (played == last + 1) & ((played == plan.match_rounds) | (pl.col("bust") > 0))
    inside = pl.col("match").is_between(receipt.first, receipt.span.stop - 1)
    sound, *counts = lengths.select((whole & inside).all().alias("sound"), played.sum(), pl.len()).collect().row(0)
    if not sound:
        yield Text("a match lacks some of its rounds", "어떤 매치의 판이 일부 빠져 있습니다")
    refills = block.table("seats").filter(pl.col("balance") == 0).group_by("match", "seat").agg(busts=pl.len())
    most = refills.group_by("match").agg(pl.max("busts"))
    beyond = pl.col("busts").cast(pl.Int64) - plan.rules["refills"]
    ended = lengths.join(most, on="match").filter((beyond > 1) | ((beyond < 1) & (played < plan.match_rounds)))
    if ended.select(pl.len()).collect().item():
        yield Text("a match does not end when its refills run out", "어떤 매치가 충전을 다 쓴 때에 끝나지 않습니다")
    if counts != [receipt.rounds, receipt.matches]:
        yield _MISCOUNTED


def _offenders(block: Block, has_events: bool) -> dict[Text, pl.LazyFrame]:
    plan, rounds, seats, net = block.plan, block.table("rounds"), block.table("seats"), pl.col("net")
    totals = seats.group_by(_ROUND).agg(seats=pl.len(), sum=net.sum(), gains=net.clip(lower_bound=0).sum())
    with_the_round_before = replace(block, rounds=range(block.rounds.start - 1, block.rounds.stop)).table("seats")
    carried, later = pl.col("balance").shift(plan.seats), pl.col("round") > 0
    player = (pl.col("seat") - (0 if plan.fixed_seats else pl.col("match"))) % plan.seats
    bankroll = player.replace_strict(range(plan.seats), plan.bankrolls, return_dtype=pl.Int64)
    opening, refill = pl.when(later).then(carried).otherwise(bankroll), pl.col("refill")
    due = pl.when(later & (carried == 0)).then(plan.rules["refill_amount"]).otherwise(0)
    offenders = {
        Text("money is not conserved", "돈의 합이 맞지 않습니다"): totals.join(rounds, on=_ROUND).filter(
            (pl.col("sum") + pl.col("fee") != 0) | (pl.col("fee") < 0)
        ),
        Text("a balance does not follow from the nets", "잔액이 손익과 맞지 않습니다"): with_the_round_before.sort(
            *_ROUND, "seat"
        ).filter(
            (pl.col("balance") != opening + refill + net)
            | (pl.col("balance") < 0)
            | ((refill != due) & (pl.col("round") >= block.rounds.start))
        ),
        Text("the rounds and seats tables disagree", "rounds 표와 seats 표가 서로 다릅니다"): rounds.join(
            totals, on=_ROUND, how="full"
        ).filter(pl.col("seats").ne_missing(plan.seats) | pl.col("money").ne_missing(pl.col("gains"))),
        Text("a decision belongs to no round", "어느 판에도 속하지 않는 선택이 있습니다"): block.table(
            "decisions"
        ).join(rounds, on=_ROUND, how="anti"),
    }
    if has_events:
        wins = block.table("events").filter(pl.col("event") == "win").select(*_ROUND, winner="seat", points="points")
        logged = rounds.filter(pl.col("match") < plan.logged_matches, pl.col("winner").is_not_null())
        unmatched = logged.join(wins, on=[*_ROUND, "winner", "points"], how="anti")
        offenders[Text("the events and rounds tables disagree", "events 표와 rounds 표가 서로 다릅니다")] = unmatched
    return offenders


def _replay_problems(folder: RunFolder, match: int, again: Plan | None) -> Iterator[Text]:
    matches = range(match, match + 1)
    stored = Block.of_folder(folder, matches)
    if match < folder.plan.logged_matches:
        every, half = range(stored.table("rounds").select(pl.len()).collect().item()), _SAMPLE_ROUNDS // 2
        ends = [every] if len(every) <= _SAMPLE_ROUNDS else [every[:half], every[-half:]]
        if isinstance(folder.plan, Imported):
            agree = _replays_as_on_import(stored)
        else:
            agree = all(_events_give_results(folder, replace(stored, rounds=rounds)) for rounds in ends)
        if not agree:
            yield Text(
                "the events of match {match} do not give its results",
                "{match}번 매치의 이벤트가 그 결과와 맞지 않습니다",
            ).filled(match=match)
    if again:
        (played,) = played_again(again, matches)
        for table, piece in product(TABLES[:-1], _pieces(stored)):
            rows = piece.table(table).collect()
            if not replace(played, rounds=piece.rounds).table(table).select(rows.columns).collect().equals(rows):
                yield Text(
                    "the seed does not give the {table} of match {match}",
                    "{match}번 매치의 {table} 표가 시드와 맞지 않습니다",
                ).filled(table=table, match=match)


def _replays_as_on_import(block: Block) -> bool:
    logged = Logged.of_block(block)
    logged.replay(block.plan, Discard(block.plan, block.matches))
    faults = block.table("rounds").select(FAULT).collect()[FAULT]
    return not logged.rounds["fault"][faults.is_null().to_numpy()].any()


def _events_give_results(folder: RunFolder, block: Block) -> bool:
    (stored,) = logged_matches(folder, block.matches, block.rounds)
    columns = ("outcome", "winner", "points", "balances")
    rebuilt = [tuple(each[name] for name in columns) for each in play_scenario(stored.scenario()).rounds]
    balances = block.table("seats").group_by(_ROUND).agg(balances=pl.col("balance").sort_by("seat"))
    return rebuilt == block.table("rounds").join(balances, on=_ROUND).sort("round").select(columns).collect().rows()
