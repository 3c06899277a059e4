"""Turning a run's matches into scenarios, from their events if those were logged, or else by playing the seed again."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, takewhile
from pathlib import Path
from typing import TypeVar

import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.files import Json
from manpan.base.models import located
from manpan.base.options import Spec
from manpan.base.progress import notice
from manpan.base.spans import overlap
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.core.columns import CommonEventRows
from manpan.engine.core.state import NOBODY
from manpan.engine.notation.entries import Entry
from manpan.engine.scenario import written_match, written_round
from manpan.engine.settings.bonuses import STREAKS
from manpan.players.program import forget_programs
from manpan.players.spec import code_behind, parse_player
from manpan.players.trust import trusting
from manpan.replays.logged import Logged, reason_for
from manpan.replays.scenario import read_scenarios
from manpan.replays.sittings import as_a_match, code_changed, last_number, sittings_in
from manpan.simulate.checksums import Checksums, Sample, sample_size, sampled_columns
from manpan.simulate.options import PLAYERS
from manpan.simulate.plan import EVERY_ROUND, Plan, player_differences, refuse_differences
from manpan.simulate.runner import Runner
from manpan.simulate.samples import check_sample, repeats
from manpan.simulate.service.plan import SITTINGS
from manpan.simulate.shard import Work, into
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported
from manpan.store.shard_files import ParquetSink
from manpan.store.tables import Block, read_batch, reading
from manpan.store.worlds import WorldsFolder, open_folder

P = TypeVar("P", bound=Plan)
Log = list[Entry]
_MOST_SITTINGS = 100
_QUICK = 0.1
"""The share of the usual sampling time that a replay spends on checking a strategy."""
Source = str | Path | Mapping[str, object]
"""A scenario, a file of scenarios, or a run folder."""


@dataclass(frozen=True)
class StoredMatch:
    """A stored match, or some of its rounds."""

    plan: Plan
    number: int
    start: Mapping[str, object]
    """The state of the match before the first of these rounds. It is empty if that round opens the match."""
    logs: Sequence[Log]
    retraced: list[Json] | None = None
    """The rounds of an imported log as a scenario lists them. Each has a start of its own."""

    def scenario(self) -> Json:
        plan = self.plan
        if self.retraced is not None:
            return written_match(plan.game, plan.rules, f"match {self.number}", plan.match_rounds, self.retraced)
        rounds = [written_round(plan.game, plan.rules, log) for log in self.logs]
        written = written_match(plan.game, plan.rules, f"match {self.number}", plan.match_rounds, rounds)
        bankrolls = [plan.player_at(self.number, seat).bankroll for seat in range(plan.seats)]
        start = self.start or ({"balances": bankrolls} if any(bankrolls) else {})
        return {**written, "start": start} if start else written


def _numbers(typed: int | str, last: int) -> range:
    """Parse N or N-M."""
    start, dash, end = str(typed).partition("-")
    if not start.strip():
        raise InputError(
            Text(
                "--match must be a number from 0, or a range such as 3-5, not {typed}.",
                "--match 값은 0부터의 숫자나 3-5 같은 범위여야 합니다. 받은 값: {typed}.",
            ),
            typed=quoted(typed),
        )
    first = whole(start, "--match", 0, last)
    return range(first, (whole(end, Text("The end of --match", "--match의 끝"), first, last) if dash else first) + 1)


def _too_many(most: int) -> InputError:
    return InputError(
        Text(
            "That is past the limit of {most:,} replayed rounds. Ask for fewer matches.",
            "다시 볼 수 있는 한도인 {most:,}판을 넘습니다. 매치 수를 줄이세요.",
        ),
        most=most,
    )


def match_range(folder: RunFolder, typed: int | str, most_rounds: int = limits.REPLAYED_ROUNDS) -> range:
    """Parse the matches that --match names."""
    matches = _numbers(typed, folder.plan.matches - 1)
    if len(matches) * folder.plan.usual_rounds > most_rounds:
        raise _too_many(most_rounds)
    if folder.plan.tables and any(overlap(gap, matches) for gap in folder.gaps()):
        raise InputError(
            Text(
                "Match {match} has not been played yet. Finish the run with --resume.",
                "{match}번 매치는 아직 치지 않았습니다. --resume 옵션으로 실행을 마치세요.",
            ),
            match=typed,
        )
    return matches


def read_source(
    source: Source,
    match: int | str | None,
    run_code: bool,
    only: int | None = None,
    players: Spec | Sequence[Spec] | None = None,
    most_rounds: int = limits.REPLAYED_ROUNDS,
) -> Sequence[object]:
    """Return the scenarios of a file, or the chosen matches of a run as scenarios.

    Invalid JSON is returned as an InputError in place of its scenario. From a run, `only` picks a single round of each
    match, and reading stops once there are more than `most_rounds` rounds.
    """
    if isinstance(source, Mapping) or not Path(source).is_dir():
        if match is not None or players is not None:
            raise InputError(
                Text(
                    "{flag} needs a run folder, and {source} is not one. Check the path, or leave {flag} out.",
                    "{flag} 옵션에는 실행 폴더가 필요한데, {source} 경로는 실행 폴더가 아닙니다. 경로를 확인하거나 "
                    "{flag} 옵션을 빼세요.",
                ),
                flag="--player" if match is None else "--match",
                source=quoted(source),
            )
        return [source] if isinstance(source, Mapping) else read_scenarios(Path(source))
    folder = open_run(Path(source), players, open_folder)
    rounds = EVERY_ROUND[: most_rounds + 1] if only is None else range(only, only + 1)
    if isinstance(folder, WorldsFolder):
        return [each.scenario() for each in _sittings(folder, match, run_code, rounds)]
    if match is None:
        raise InputError(
            Text(
                "Say which match to take, with --match N from 0 to {last}.",
                "--match N 옵션으로 매치를 고르세요. N은 0부터 {last}까지입니다.",
            ),
            last=folder.plan.matches - 1,
        )
    left, longest, read = match_range(folder, match), min(len(rounds), folder.plan.match_rounds), list[StoredMatch]()
    while left and (room := most_rounds - sum(len(each.logs) for each in read)) >= 0:
        size = room // longest + 1  # A bust can end a match early, so its length is known only once it is read.
        read += stored_matches(folder, left[:size], run_code, rounds)
        left = left[size:]
    return [each.scenario() for each in read]


def scenarios_of(path: Path, match: int | str, run_code: bool, players: Spec | Sequence[Spec] | None) -> list[Json]:
    """Return the chosen matches of a run, or sittings of an economy, each in full."""
    folder = open_run(path, players, open_folder)
    if isinstance(folder, WorldsFolder):
        return [each.scenario() for each in _sittings(folder, match, run_code, EVERY_ROUND)]
    return [each.scenario() for each in stored_matches(folder, match_range(folder, match), run_code)]


def _sittings(folder: WorldsFolder, typed: int | str | None, run_code: bool, rounds: range) -> Iterator[StoredMatch]:
    """Play again the sittings of an economy that --match names."""
    folder.check_finished()
    service = playable_again(folder.plan, run_code)
    numbers = range(0) if typed is None else _numbers(typed, last_number(service))
    if not (sittings := list(islice(sittings_in(folder, service, numbers) if numbers else (), _MOST_SITTINGS + 1))):
        raise InputError(
            Text(
                "--match must name a sitting. Their numbers have gaps, and are in the column match of {path}.",
                "--match 옵션에는 실제로 있는 매치의 번호를 주세요. 번호는 이어져 있지 않으며 {path} 표의 match 열에 "
                "있습니다.",
            ),
            path=folder.path / SITTINGS,
        )
    check_count("--match", sittings, _MOST_SITTINGS)
    for seats in sittings:
        (plan, match), played = as_a_match(service, seats), range(seats["rounds"][0])
        (block,) = played_again(plan, range(match, match + 1), played)
        if not block.table("seats").select("balance").tail(plan.seats).collect()["balance"].equals(seats["closing"]):
            raise code_changed()
        (stored,) = _matches_in(replace(block, rounds=overlap(rounds, played) or range(0)))
        yield replace(stored, number=seats["match"][0])


def stored_matches(folder: RunFolder, matches: range, run_code: bool, rounds: range = EVERY_ROUND) -> list[StoredMatch]:
    plan = folder.plan
    logged = matches[: max(plan.logged_matches - matches.start, 0)]
    with reading(folder):
        stored = logged_matches(folder, logged, rounds) if logged else []
    if rest := matches[len(logged) :]:
        for block in played_again(with_events(folder, rest, run_code), rest, rounds):
            stored += _matches_in(replace(block, rounds=rounds))
    return stored


def block_of(folder: RunFolder, match: range, run_code: bool, rounds: range) -> Block:
    """Return one match's rows, at least up to the end of `rounds`."""
    if folder.plan.tables:
        return Block.of_folder(folder, match)
    (block,) = played_again(with_events(folder, match, run_code), match, rounds)
    return block


def stored_sample(folder: RunFolder) -> Sample:
    """Return checksums of the folder's first undamaged matches, from its tables or from its total."""
    plan, sample = folder.plan, Sample()
    for receipt in folder.receipts:
        if not (matches := receipt.span[: sample_size(plan) - len(sample)]):
            break
        if folder.receipt_file(receipt.first).with_suffix(".rejected").exists():
            continue
        with contextlib.suppress(InputError):
            sink = Checksums(plan, matches)
            for table, rows in read_batch(folder, matches, sampled_columns(plan)).tables.items():
                sink.take(
                    table, {each.name: each.to_physical().cast(int).fill_null(NOBODY).to_numpy() for each in rows}
                )
            sample |= sink.result()
    return sample | folder.total.samples.get("", {})


def with_events(folder: RunFolder, matches: range, run_code: bool) -> Plan:
    """Return a plan that plays these unlogged matches again with events, exactly as they were first played."""
    with located(
        Text("Match {match} has no events", "{match}번 매치에는 이벤트가 없습니다").filled(match=matches.start)
    ):
        plan = playable_again(folder.plan, run_code)
        if plan.own_files:
            _check_replayable(plan, stored_sample(folder), matches.start)
        return replace(plan, events=None)


def _check_replayable(plan: Plan, sample: Sample, match: int) -> None:
    with Workers() as workers:
        play = Runner(workers).play
        if check_sample(play, plan, sample, _QUICK) is None or not repeats(play, plan, [match]):
            raise InputError(
                Text(
                    "The play of its strategy does not repeat, so playing it again would show other rounds. Start a "
                    "run with events, or have the strategy take all chance from the dice that it is given.",
                    "전략이 칠 때마다 결과가 달라서, 다시 치면 다른 판이 나옵니다. 이벤트를 남기도록 새로 실행하거나, "
                    "전략이 주어진 난수만 쓰게 하세요.",
                )
            )


def logged_matches(folder: RunFolder, matches: range, rounds: range) -> list[StoredMatch]:
    block = replace(Block.of_folder(folder, matches), rounds=rounds)
    return _retraced(block) if isinstance(folder.plan, Imported) else _matches_in(block)


def _retraced(block: Block) -> list[StoredMatch]:
    """Take the matches of an imported log.

    A round that cannot be replayed is left out, or refused if it stands alone.
    """
    plan, logs, written = block.plan, dict(_logs(block)), dict[int, list[Json]]()
    logged = Logged.of_block(replace(block, rounds=range(block.rounds.stop)))
    for told, listed in logged.scenario_rounds(plan, block.rounds.start):
        written.setdefault(int(told["match"]), []).extend([listed] if listed else [])
        if not listed:
            fault = Text(
                "Round {index} of match {match} cannot be replayed. {reason}.",
                "{match}번 매치의 {nth}번째 판은 다시 쳐 볼 수 없습니다. 까닭: {reason}.",
            ).filled(match=told["match"], index=told["round"], nth=told["round"] + 1, reason=reason_for(told))
            if len(block.rounds) == 1:
                raise InputError(fault)
            notice(fault)
    return [StoredMatch(plan, match, {}, logs.get(match, []), written.get(match, [])) for match in block.matches]


def playable_again(plan: P, run_code: bool) -> P:
    """Load the user's code for a stored plan, so that its matches can be played again.

    The folder holds all of a strategy file except its secrets, so the file is read again only if secrets are missing.
    """
    forget_programs()
    players = tuple(player if player.lacks_secrets else replace(player, spec="") for player in plan.players)
    with trusting(run_code, code_behind(plan.game, players)):
        return replace(plan, players=players, tables=True).playable()


def open_run(
    path: Path, specs: Spec | Sequence[Spec] | None, opening: Callable[[Path], RunFolder] = RunFolder.open
) -> RunFolder:
    """Open a run folder, with the players that `specs` names again loaded and ready to play."""
    folder = opening(path)
    plan, players = folder.plan, list(folder.plan.players)
    forget_programs()
    for named in (parse_player(plan.game, spec) for spec in ([] if specs is None else PLAYERS.parse(specs, "players"))):
        seated = [replace(named, bankroll=stored.bankroll) for stored in plan.players]
        differences = [list(player_differences([was], [now])) for was, now in zip(plan.players, seated, strict=True)]
        if all(differences):
            refuse_differences(chain(*differences))
        players = [
            was if diffs else now.continuing(was) for was, now, diffs in zip(players, seated, differences, strict=True)
        ]
    folder.plan = replace(plan, players=tuple(players))
    return folder


def played_again(plan: Plan, matches: range, rounds: range = EVERY_ROUND) -> list[Block]:
    """Play the matches in memory. Each is played up to the end of `rounds`, and only those rounds are logged."""
    with Workers() as workers:
        shards = Runner(workers).play(Work([plan], into(ParquetSink), rounds), [matches])
        return [Block.of_shard(plan, shard) for shard in sorted(shards, key=lambda shard: shard.matches.start)]


def _matches_in(block: Block) -> list[StoredMatch]:
    starts, logs = _starts(block) if block.rounds.start else {}, dict(_logs(block))
    return [StoredMatch(block.plan, match, starts.get(match, {}), logs.get(match, [])) for match in block.matches]


def _starts(block: Block) -> dict[int, dict[str, object]]:
    plan, first = block.plan, block.rounds.start
    so_far = replace(block, rounds=range(first + 1)).table("rounds").sort("match", "round")
    carried, when_refilled = plan.catalogue.carried, ["refills_used"] if plan.rules["refills"] else []
    facts = so_far.group_by("match").agg(pl.col("round", "dealer").last(), **carried).filter(round=first)
    seats = replace(block, rounds=range(first + 1)).table("seats").group_by("match", "seat")
    opening = (pl.col("balance") - pl.col("net")).filter(pl.col("round") == first).first()
    money = seats.agg(balances=opening, refills_used=(pl.col("refill") > 0).sum())
    balances = money.group_by("match").agg(pl.col("balances", *when_refilled).sort_by("seat"))
    winners = so_far.filter(pl.col("round") < first).group_by("match").agg(pl.col("winner").drop_nulls())
    starts = facts.join(balances, on="match").join(winners, on="match").collect().to_dicts()
    return {start.pop("match"): _streaks(start.pop("winner"), plan.seats) | start for start in starts}


def _streaks(winners: Sequence[int], seats: int) -> dict[str, object]:
    """Give each seat's wins and losses in a row after rounds with these winners, as a scenario's `start` does."""

    def in_a_row(seat: int, won: bool) -> int:
        return sum(1 for _ in takewhile(lambda winner: (winner == seat) == won, reversed(winners)))

    kinds = zip(STREAKS, (True, False), strict=True)
    return {name: [in_a_row(seat, won) for seat in range(seats)] for name, won in kinds if winners}


def _logs(block: Block) -> Iterator[tuple[int, list[Log]]]:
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
