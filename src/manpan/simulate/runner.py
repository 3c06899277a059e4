"""`Runner`, which cuts work into shards and plays them on the workers."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from manpan.base.errors import WorkerDied
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.simulate.ahead import compiling_ahead
from manpan.simulate.crash import explain_crash
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.halt import Halt
from manpan.simulate.plan import Plan
from manpan.simulate.round_loop import RoundLoop
from manpan.simulate.samples import Audition
from manpan.simulate.shard import Shard, Work, play_shard, rounds_in_memory
from manpan.simulate.workers import Workers

R = TypeVar("R")

# A shard is about one second of work, so that an interruption loses little.
_SHARD_SECONDS, _SHORTEST_SECONDS = 1.0, 0.05
# Where memory allows, shards are longer. Each shard costs a cluster's client some milliseconds, and so does summarising
# each of its arms.
_CLUSTER_SECONDS, _ARM_SECONDS = 5.0, 0.2
PLAYING = Text("Playing", "진행")


def _numbered(number: int, work: Work[R], matches: range, halt: Halt) -> tuple[int, Shard[R]]:
    return number, play_shard(work, matches, halt)


def _auditioned(function: Callable[..., R], task: Sequence[object], halt: Halt, auditions: Iterable[Audition]) -> R:
    for audition in auditions:
        audition.hold(halt)
    return function(*task, halt)


class Runner:
    def __init__(self, workers: Workers, make_sound: Callable[[Plan], None] = lambda _: None) -> None:
        """`make_sound` adapts a plan's players to its rules. Without it, they play as they were stored."""
        self.workers, self.make_sound = workers, make_sound
        self._seconds: dict[Hashable, float] = {}
        """The CPU time of one round, keyed by who plays and by whether they are charting."""
        self._auditions: dict[Hashable, Audition] = {}
        """The audition for each piece of the user's code."""

    def prepare(self, arms: Iterable[Plan], charting: bool = False) -> None:
        """Adapt the arms' players and compile what they need, once, so that the workers do not each do it."""
        for plan in (plans := list(arms)):
            self.make_sound(plan)
        if self.workers.is_local:
            with compiling_ahead(plans, charting, self.workers.spare):
                self.workers.call(lambda: all(RoundLoop(arm, range(0), charting) for arm in plans))

    def play(self, work: Work[R], spans: Sequence[range] | None = None) -> Iterator[Shard[R]]:
        """Play these spans of matches, or by default all the matches, and yield the shards in any order."""
        return (shard for _, shard in self.play_each([work], spans))

    def play_each(
        self, works: Sequence[Work[R]], spans: Sequence[range] | None = None
    ) -> Iterator[tuple[int, Shard[R]]]:
        """Like `play`, for several works of the same size and about the same speed.

        Each shard is yielded with the index of its work.
        """
        first = works[0].arms[0]
        spans = [range(first.matches)] if spans is None else spans
        if not (matches := len(works) * sum(map(len, spans))):
            return
        arms = [arm for work in works for arm in work.arms]
        self.prepare(arms, works[0].charting)
        who, length = (first.seated, works[0].charting), first.match_rounds * len(works[0].arms)
        self._seconds.setdefault(who, guessed_seconds(first))
        started: list[tuple[int, range]] = []

        def tasks() -> Iterator[tuple[object, ...]]:
            for (number, work), span in product(enumerate(works), spans):
                while span:
                    size = self._shard_matches(work, matches, length, self._seconds[who])
                    started.append((number, span[:size]))
                    yield number, work, span[:size]
                    span = span[size:]

        shards = self.map(_numbered, tasks(), arms)
        with progress_bar(PLAYING, matches * length) as advance:
            try:
                for number, shard in shards:
                    started.remove((number, shard.matches))
                    self._seconds[who] = max(shard.seconds / shard.rounds, 1e-7)
                    yield number, shard
                    advance(len(shard.matches) * length)
            except WorkerDied as death:
                suspects = [(works[number], span) for number, span in started[: 2 * self.workers.jobs]]
                raise explain_crash(death, suspects) from None

    def map(self, function: Callable[..., R], tasks: Iterable[Sequence[object]], arms: Sequence[Plan]) -> Iterator[R]:
        """Call `function` with each task's arguments and a `Halt`, on workers that are fit to play these arms."""
        auditions = [] if self.workers.is_local else self._auditions_for(arms)
        self.workers.keep_programs |= any(player.strategy.starts_programs for arm in arms for player in arm.players)
        calls = ((function, task, self.workers.halt, auditions) for task in tasks)
        return self.workers.map(_auditioned, calls, isolated=any(arm.runs_python for arm in arms))

    def _auditions_for(self, arms: Iterable[Plan]) -> list[Audition]:
        """Return one audition for each piece of the user's code, whatever its numeric parameters are."""
        for arm in arms:
            for player in (each for each in arm.players if each.strategy.own_file):
                if (code := (player.strategy.base, *player.secrets.values())) not in self._auditions:
                    with Workers(1) as here:
                        self._auditions[code] = Audition.of(Runner(here).play, arm)
        return list(self._auditions.values())

    def _shard_matches(self, work: Work[R], matches: int, length: int, seconds: float) -> int:
        """Choose the number of matches in the next shard.

        A short job is shared out evenly among the workers, unless the shards would be too small to be worth their cost.
        `matches` is the size of the whole job, `length` is the rounds of a match over all the arms, and `seconds` is
        the CPU time of one round.
        """
        rounds = min(_SHARD_SECONDS / seconds, rounds_in_memory(work.arms[0].seats) // (2 if work.crowded else 1))
        if work.in_pieces:
            usual = _SHARD_SECONDS if self.workers.is_local else _CLUSTER_SECONDS
            rounds = max(usual, _ARM_SECONDS * len(work.arms)) / seconds
        longest = max(rounds // length, 1)
        pieces = self.workers.jobs * math.ceil(matches / (longest * self.workers.jobs))
        return int(min(longest, max(math.ceil(matches / pieces), _SHORTEST_SECONDS / seconds // length)))
