"""`Varied`: the part of a study's design that --vary, --solve and --target make."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from manpan.base import limits
from manpan.base.errors import InputError, check_count
from manpan.base.progress import is_shown, notice
from manpan.base.text import Text, duration
from manpan.engine.metrics.measures import Measure
from manpan.jobs.asked import Asked
from manpan.jobs.design import CARRIED_OVER, Design
from manpan.jobs.study import Job
from manpan.jobs.variants import Variant
from manpan.optimise.solving import Measuring, Solved, Span, Unsolved, solve
from manpan.optimise.targets import Target
from manpan.simulate.options import SOLVE, TARGET
from manpan.simulate.plan import Plan
from manpan.store.manifest import VARIANT, variant_name

BASELINE = "baseline"


@dataclass(kw_only=True)
class Varied(Design):
    """Its `plan` is the baseline."""

    variants: list[Variant] = field(metadata=CARRIED_OVER)
    sweeps: dict[str, list[Any]] = field(default_factory=dict, metadata=CARRIED_OVER)
    grid: bool = field(default=False, metadata=CARRIED_OVER)
    targets: list[Target] = field(default_factory=list)
    unsolved: Unsolved | None = field(default=None, metadata=CARRIED_OVER)
    """The search of `--solve`, until it has ended. Meanwhile the ends of its range stand as the variants."""
    solved: Annotated[Solved | None, Field(alias="solve")] = field(default=None, metadata=CARRIED_OVER)
    """The result of `--solve`. The value that it found becomes the study's only variant."""

    @property
    def all_variants(self) -> dict[str, Variant]:
        """The baseline and then each variant, keyed by the name of its main arm."""
        names = (BASELINE, *map(variant_name, range(1, len(self.variants) + 1)))
        return {name: self.variant(name) for name in names}

    def variant(self, name: str) -> Variant:
        return Variant({}) if name == BASELINE else self.variants[int(name.removeprefix(VARIANT)) - 1]

    def solved_ends(self) -> list[Variant]:
        return ends_of(self.solved)

    @property
    def span(self) -> Span | None:
        return self.solved or self.unsolved

    def solve(self, job: Job, span: Unsolved, measure: Measuring, seconds_to_play: Callable[[], float]) -> None:
        """`seconds_to_play` forecasts the time that one value of the setting takes."""
        job.save(self)
        if is_shown():
            expected = Text("Expected time of the search: about {time}.", "값을 찾는 데 걸릴 예상 시간: 약 {time}.")
            notice(expected(time=duration(seconds_to_play() * span.plays_left(self.plan))))
        self.solved = solve(self.plan, span, self.targets, measure, partial(job.save, self))
        self.variants, self.unsolved = [Variant({span.key: self.solved.value})], None


def ends_of(span: Span | None) -> list[Variant]:
    return [Variant({span.key: end}) for end in (span.low, span.high)] if span else []


def _listed(items: Iterable[object]) -> str:
    return "; ".join(map(str, items))


def asked_span(asked: Asked[Any], plan: Plan, variants: Sequence[Variant], example: str) -> Unsolved | None:
    """Read --solve, and check that it and the `variants` agree with any stored study. `example` is a target."""
    request = asked.request
    span = None if (typed := request[SOLVE]) is None else Unsolved.parse(plan, typed)
    if span and (variants or not (request[TARGET] or asked.stored)):
        raise InputError(
            Text(
                "--solve takes the place of variants, and needs a target. Give it alone, with one like --target "
                '"{example}".',
                '--solve 옵션은 변형 대신 쓰며 목표가 필요합니다. 변형은 빼고 --target "{example}" 같은 '
                "목표와 함께 주세요.",
            ),
            example=example,
        )
    asked.must_agree("variants", _listed(variants) or None, lambda stored: _listed(stored.variants))
    asked.must_agree("solve", span and str(span), lambda stored: stored.span and str(stored.span))
    return span


def asked_targets(asked: Asked[Any], design: Varied, metrics: Mapping[str, Measure]) -> list[Target]:
    """Resolve the targets. A resumed study may be given new ones, unless `--solve` searched for the old ones."""
    if (typed := asked.request[TARGET]) is None:
        return asked.stored.targets if asked.stored else []
    check_count("--target", typed, limits.TARGETS)
    targets = [Target.parse(text, metrics, design.plan) for text in typed]
    if design.span:
        asked.must_agree("targets", _listed(targets), lambda stored: _listed(stored.targets))
    return targets
