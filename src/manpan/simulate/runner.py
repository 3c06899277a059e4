"""Playing a plan: cutting it into shards, and filling a run folder with them."""

import math
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from manpan.base.errors import InputError, WorkerDied
from manpan.base.progress import notice, progress_bar
from manpan.base.text import Text, disk_size, duration
from manpan.simulate.plan import Plan
from manpan.simulate.shard import play_shard
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder

# A shard is about a second's work, so that an interruption loses little, and small enough to hold in memory.
_SHARD_SECONDS, _SHORTEST_SECONDS, _SHARD_ROUNDS = 1.0, 0.05, 100_000
_LONG_SECONDS = 5
PLAYING = Text("Playing", "진행")


class Played(Protocol):
    @property
    def matches(self) -> range: ...
    @property
    def rounds(self) -> int: ...
    @property
    def seconds(self) -> float: ...


P = TypeVar("P", bound=Played)


def guessed_seconds(plan: Plan) -> float:
    """The CPU time of a round, before any has been played."""
    return sum(player.strategy.guessed_seconds(plan.game, player.parameters) for player in plan.players)


def guessed_bytes(plan: Plan, matches: Iterable[range]) -> int:
    tables, events = plan.game.bytes_per_round
    logged = range(plan.logged_matches)
    return plan.match_rounds * sum(
        tables * len(span) + events * len(logged[span.start : span.stop]) for span in matches
    )


def forecast_in_words(seconds: float, size: float) -> str:
    text = Text(
        "Expected time: about {time}. Expected disk use: about {size}.",
        "예상 시간: 약 {time}. 예상 디스크 사용량: 약 {size}.",
    )
    return text(time=duration(seconds), size=disk_size(size))


def check_disk(folder: Path | None, size: float, logging: bool) -> None:
    place = (folder or Path()).absolute()
    free = shutil.disk_usage(next(path for path in (place, *place.parents) if path.exists())).free
    if size > free:
        fix = (
            "Log fewer events, with --events 1000 or --events none,"
            if logging
            else "Even with --events none it is too large. Play less,"
        )
        raise InputError(
            f"This needs about {disk_size(size)} of disk, and {disk_size(free)} is free. {fix} or choose another --out."
        )


class Runner:
    def __init__(self, workers: Workers, rounds_ahead: int = 0) -> None:
        """`rounds_ahead` is the size of the whole job, for the forecast; 0 makes none."""
        self.workers = workers
        self._rounds_ahead = rounds_ahead
        self._seconds: dict[str, float] = {}

    def play(self, plan: Plan, spans: Sequence[range], task: Callable[..., P], charting: bool = False) -> Iterator[P]:
        """Run `task(plan, matches, halt)` on each shard of `spans`. Results come in any order."""
        if not spans:
            return
        self.workers.prepare(plan, charting)
        who = f"{sorted(player.label for player in plan.players)} {charting}"
        self._seconds.setdefault(who, guessed_seconds(plan))
        started: list[range] = []

        def tasks() -> Iterator[tuple[Any, ...]]:
            for span in spans:
                while span:
                    size = self._shard_matches(plan, sum(map(len, spans)), self._seconds[who])
                    started.append(span[:size])
                    yield plan, span[:size], self.workers.halt
                    span = span[size:]

        with progress_bar(PLAYING, sum(map(len, spans)) * plan.match_rounds) as advance:
            try:
                for result in self.workers.map(task, tasks(), plan.runs_python):
                    started.remove(result.matches)
                    self._seconds[who] = max(result.seconds / result.rounds, 1e-7)
                    yield result
                    advance(len(result.matches) * plan.match_rounds)
            except WorkerDied as death:
                from manpan.simulate.crash import explain_crash

                raise explain_crash(death, plan, started[: 2 * self.workers.jobs]) from None

    def _shard_matches(self, plan: Plan, matches: int, seconds: float) -> int:
        """Short jobs are shared out evenly, unless the pieces would be too small to be worth it."""
        longest = max(min(_SHARD_SECONDS / seconds, _SHARD_ROUNDS) // plan.match_rounds, 1)
        pieces = self.workers.jobs * math.ceil(matches / (longest * self.workers.jobs))
        return int(min(longest, max(math.ceil(matches / pieces), _SHORTEST_SECONDS / seconds // plan.match_rounds)))

    def fill(self, folder: RunFolder) -> bool:
        """Play whatever the folder lacks, and return whether there was anything."""
        for fault in folder.prepare():
            notice(Text("Rebuilding: {fault}.", "다시 만듭니다: {fault}.")(fault=fault.message))
        plan, gaps = folder.plan, folder.gaps()
        try:
            for shard in self.play(plan, gaps, play_shard):
                folder.commit(shard)
                if self._rounds_ahead:
                    self._forecast(folder, shard)
        finally:
            folder.roll_back()
        folder.save()
        return bool(gaps)

    def _forecast(self, folder: RunFolder, shard: Any) -> None:
        """Scale the first shard up to the whole job."""
        plan, ahead, self._rounds_ahead = folder.plan, self._rounds_ahead, 0
        scale = ahead / (len(shard.matches) * plan.match_rounds)
        if (seconds := shard.seconds * scale / self.workers.jobs) < _LONG_SECONDS:
            return
        if shard.rounds >= _SHARD_ROUNDS // 10:
            sizes = {table: len(data) for table, data in shard.files.items()}
            size = (sizes.pop("events", 0) * plan.logged_matches / plan.matches + sum(sizes.values())) * scale
        else:  # A small shard is mostly the files' own overhead.
            size = guessed_bytes(plan, [range(plan.matches)]) * ahead / plan.rounds
        check_disk(folder.path, size, plan.logged_matches > 0)
        notice(forecast_in_words(seconds, size))
