"""Playing the days that an economy's folders lack, and playing worlds in memory for `--solve`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from manpan.analysis.worlds import Books, measures_of
from manpan.base.progress import notice, progress_bar
from manpan.jobs.variants import Variant
from manpan.optimise.solving import Estimates
from manpan.simulate.forecast import forecast_in_words, guessed_seconds
from manpan.simulate.halt import Halt
from manpan.simulate.runner import PLAYING, Runner
from manpan.simulate.service.plan import BOOKS, Service
from manpan.simulate.service.world import Tables, play_days, steps
from manpan.simulate.shard import Shard
from manpan.store.claim import check_disk
from manpan.store.shard_files import File
from manpan.store.worlds import WorldsFolder, play_into_files
from manpan.studies.economy.design import Economy

_SHARD_SECONDS, _SHARD_SEATS = 2.0, 200_000
"""A shard has as many days as fit in about this time, and in memory."""
_SEAT_BYTES, _PAGE_SECONDS = 25, 5


def prepare(runner: Runner, design: Economy) -> None:
    runner.prepare(design.tables())
    if runner.workers.is_local:
        runner.workers.call(steps)


def _days_in_a_shard(service: Service) -> int:
    last = service.days - 1
    seconds = service.rounds_in(range(last, last + 1)) * max(map(guessed_seconds, service.every_table()))
    most = max(int(min(_SHARD_SECONDS / (seconds or 1), _SHARD_SEATS / (sum(service.seats_on(last)) or 1))), 1)
    return -(-service.days // -(-service.days // most))


def _expected(service: Service, spans: Sequence[range]) -> int:
    """The rounds to allow for in these spans of days, which count through all the worlds."""
    return sum(
        service.rounds_in(range(day, day + 1)) for span in spans for day in (each % service.days for each in span)
    )


def _played(
    place: int, service: Service, world: int, days: range, before: pl.DataFrame | None, halt: Halt
) -> tuple[int, Shard[dict[str, File]]]:
    return place, play_into_files(service, world, days, before, halt)


def fill(runner: Runner, design: Economy, folders: Sequence[WorldsFolder]) -> None:
    """Play in waves. Each takes every unfinished world one shard further, since a day needs the day before."""
    lengths = [_days_in_a_shard(each.plan) for each in folders]
    left = sum(_expected(each.plan, each.gaps()) for each in folders)
    seats = sum(sum(map(len, each.gaps())) * sum(each.plan.seats_on(each.plan.days / 2)) for each in folders)
    check_disk(folders[0].path, size := seats * _SEAT_BYTES * design.plan.tables, logging=False)
    tables, has_forecast = design.tables(), False

    def tasks(wave: Sequence[tuple[int, range]]) -> Iterator[tuple[object, ...]]:
        return ((place, folders[place].plan, *folders[place].task(span)) for place, span in wave)

    with progress_bar(PLAYING, left) as advance:
        while wave := [
            (place, gap[: lengths[place]]) for place, each in enumerate(folders) for gap in each.first_gaps()
        ]:
            for place, shard in runner.map(_played, tasks(wave), tables):
                try:
                    folders[place].commit(shard, shard.result)
                finally:
                    folders[place].roll_back()
                advance(done := _expected(folders[place].plan, [shard.matches]))
                if not has_forecast:
                    seconds = shard.seconds * left / (done or 1) / min(runner.workers.jobs, len(wave))
                    notice(forecast_in_words(seconds + _PAGE_SECONDS * design.reported, size + len(wave) * 30_000))
                    has_forecast = True


def _time_a_day(service: Service, halt: Halt) -> float:
    return play_days(service, 0, range(1), None, halt).seconds


def seconds_to_play(runner: Runner, design: Economy) -> float:
    """Forecast the time that the baseline's worlds take in memory, from one first day."""
    prepare(runner, design)
    service = replace(design.plan, tables=False)
    (seconds,) = runner.map(_time_a_day, [(service,)], design.tables())
    return seconds * service.rounds / (service.rounds_in(range(1)) or 1) / min(runner.workers.jobs, service.matches)


def _whole_world(place: int, service: Service, world: int, halt: Halt) -> tuple[int, Tables]:
    return place, play_days(service, world, range(service.days), None, halt).result.books


def target_figures(
    runner: Runner, design: Economy, key: str, plan: Service, values: Sequence[float]
) -> Iterator[tuple[float, Estimates]]:
    """Play the plan's worlds with each of these values of one knob, and estimate the targets' figures."""
    tried = replace(design, plan=replace(plan, tables=False), variants=[Variant({key: value}) for value in values])
    prepare(runner, tried)
    services, worlds = list(map(tried.service_of, tried.variants)), [list[Tables]() for _ in values]
    tasks = ((place, service, world) for place, service in enumerate(services) for world in range(plan.matches))
    with progress_bar(PLAYING, plan.rounds * len(values)) as advance:
        for place, tables in runner.map(_whole_world, tasks, tried.tables()):
            worlds[place].append(tables)
            advance(plan.rounds // plan.matches)
            if len(worlds[place]) == plan.matches:
                books = Books(
                    services[place], {name: pl.concat(each[name] for each in worlds[place]) for name in BOOKS}
                )
                measures, worlds[place] = measures_of(services[place]), []
                named = (measures[target.metric] for target in design.targets)
                yield values[place], [each.of(books.sums(each)) for each in named]
