"""Playing a sample of matches again, to check that the user's code is still the same.

This is done when a run is resumed, and on each worker of a cluster. Hashes of the code's files are not enough, because
a strategy may depend on anything.
"""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from manpan.base.errors import InputError, ManpanError
from manpan.base.progress import notice, showing, without_bar
from manpan.base.spans import joined
from manpan.base.text import Text
from manpan.simulate.checksums import SAMPLED_ROUNDS, Checksums, Sample, sample_size
from manpan.simulate.halt import Halt
from manpan.simulate.plan import Plan
from manpan.simulate.shard import Play, Shard, Task, Work, into, play_shard

R = TypeVar("R")

Playing = Callable[[Work[Any], Sequence[range]], Iterator[Shard[Any]]]
"""The type of `Runner.play`."""

_SECONDS, _GROWTH = 10, 4
"""A sample is played in batches, each _GROWTH times the last.

No new batch starts after _SECONDS, so a slow strategy gets a smaller sample.
"""
_TRIES = 3
_ONCE = into(Checksums)


def _work(plan: Plan, task: Task[R]) -> Work[R]:
    return Work([replace(plan, events=0)], task, SAMPLED_ROUNDS)


def _spans(matches: Iterable[int]) -> Sequence[range]:
    return joined([range(match, match + 1) for match in matches])


def sample_of(play: Playing, plan: Plan, matches: Sequence[int] | None = None, share: float = 1) -> Sample:
    """Take checksums of these matches, or by default of the plan's first matches.

    It covers as many of them as it can in this `share` of the usual time.
    """
    left = range(min(plan.matches, sample_size(plan))) if matches is None else matches
    sample, size, deadline = Sample(), 1, 0.0
    while left and (not sample or time.monotonic() < deadline):
        with without_bar():
            for shard in play(_work(plan, _ONCE), _spans(left[:size])):
                sample |= shard.result
        left, size = left[size:], size * _GROWTH
        deadline = deadline or time.monotonic() + _SECONDS * share  # The first batch loads the code, so is untimed.
    return sample


def _repeatedly(play: Play, arms: Sequence[Plan], matches: range) -> list[Sample]:
    return [play(arms[0], matches, Checksums) for _ in range(_TRIES)]


def repeats(play: Playing, plan: Plan, matches: Iterable[int]) -> bool:
    """Tell whether these matches give the same rows every time that they are played.

    One worker plays them several times over, which also exposes a strategy that keeps state from match to match.
    """
    with without_bar():
        shards = list(play(_work(plan, _repeatedly), _spans(matches)))
    return all(sample == shard.result[0] for shard in shards for sample in shard.result)


def _labels(plan: Plan) -> str:
    return ", ".join(dict.fromkeys(player.label for player in plan.players if player.strategy.own_file))


def not_repeating(plan: Plan) -> str:
    return Text(
        "The play of {labels} does not repeat, so only the hashes of its files show that it is the same strategy. For "
        "play to repeat, take all chance from the dice that it is given, and keep nothing from match to match.",
        "{labels} 전략은 칠 때마다 결과가 달라서, 같은 전략인지는 파일의 해시로만 확인했습니다. 결과가 같게 나오려면 "
        "주어진 난수만 쓰고 매치가 끝나면 아무것도 기억하지 않아야 합니다.",
    )(labels=_labels(plan))


def tell(note: str) -> None:
    with showing(True):  # The note is shown to a caller from Python too, who would not otherwise see it.
        notice(note)


def changed(plan: Plan, match: int) -> InputError:
    return InputError(
        Text(
            "The strategy {labels} no longer plays match {match} as the folder has it, so its code or something that "
            "it reads has changed. Undo the change, or start a new run in another folder.",
            "{labels} 전략이 {match}번 매치를 폴더에 저장된 것과 다르게 칩니다. 코드나 코드가 읽는 것이 바뀌었습니다. "
            "바꾼 것을 되돌리거나 다른 폴더에서 새로 실행하세요.",
        ),
        labels=_labels(plan),
        match=match,
    )


def check_sample(play: Playing, plan: Plan, stored: Sample, share: float = 1) -> int | None:
    """Refuse code that no longer plays the stored sample in the same way.

    Return the number of matches that agree, or None if the code's play does not repeat.
    """
    sample = sample_of(play, plan, sorted(stored), share)
    if differing := [match for match in sorted(sample) if sample[match] != stored[match]]:
        if repeats(play, plan, sample):
            raise changed(plan, differing[0])
        return None
    return len(sample)


_passed: set[str] = set()
"""The tokens of the auditions that this process has passed."""


@dataclass(frozen=True)
class Audition:
    """A test that a cluster's worker has the same version of the user's code as the client.

    It holds a sample that the client played. A worker must play the same rows before it is used.
    """

    plan: Plan
    sample: Sample
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, play_here: Playing, plan: Plan) -> "Audition":
        try:
            sample = sample_of(play_here, plan, share=0.2)
            if repeats(play_here, plan, sample):
                return cls(plan, sample)
            tell(not_repeating(plan))
        except ManpanError:  # The code may need what only the workers have. If it is faulty, they will report that.
            pass
        return cls(plan, {})

    def hold(self, halt: Halt) -> None:
        if self.token in _passed:
            return
        for difference in self._differences(halt):
            raise InputError(
                Text(
                    "A worker has another {labels} than this machine: {difference}. Put the same code and data on "
                    "every machine.",
                    "워커에 있는 {labels} 전략이 이 컴퓨터의 것과 다릅니다: {difference}. 모든 컴퓨터에 같은 코드와 "
                    "데이터를 두세요.",
                ),
                labels=_labels(self.plan),
                difference=difference,
            )
        _passed.add(self.token)

    def _differences(self, halt: Halt) -> Iterator[Text]:
        for player in self.plan.players:
            yield from player.strategy.edits_since(player.strategy)
        if self.sample and play_shard(_work(self.plan, _ONCE), range(len(self.sample)), halt).result != self.sample:
            yield Text("it plays the first matches otherwise", "처음 몇 매치를 다르게 칩니다")
