"""Playing parts of a stored economy again: a sitting, to tell its rounds, and a day, to check the folder."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.samples import not_repeating, tell
from manpan.simulate.service.plan import MOST_TABLES, SITTINGS, Service
from manpan.simulate.service.world import all_accounts, steps
from manpan.simulate.workers import Workers
from manpan.store.folder import Receipt
from manpan.store.worlds import WorldsFolder, play_into_files


def _played(runner: Runner, folder: WorldsFolder, service: Service, span: range, table: str) -> pl.DataFrame:
    """Play some days again, from the start of a shard, and return one of their tables."""
    runner.prepare(tables := service.every_table())
    (shard,) = runner.map(play_into_files, [(service, *folder.task(span))], tables)
    return pl.read_parquet(shard.result[table].data)


def first_day(runner: Runner, folder: WorldsFolder, service: Service, receipt: Receipt) -> tuple[object, ...]:
    """Play a shard's first day again, and return the figures that `stored_day` gives."""
    return _played(runner, folder, replace(service, tables=False), receipt.span[:1], "days").select(_TELLING).row(0)


_TELLING = ("money", "fees", "rounds", "payouts", "points")


def stored_day(folder: WorldsFolder, receipt: Receipt) -> tuple[object, ...]:
    return folder.read("days", receipt, _TELLING).row(0)


def code_changed() -> InputError:
    return InputError(
        Text(
            "A strategy no longer plays as the folder has it, so its code or something that it reads has changed, or "
            "its play does not repeat. Undo the change, or start a new run in another folder.",
            "전략이 폴더에 저장된 것과 다르게 칩니다. 코드나 코드가 읽는 것이 바뀌었거나, 칠 때마다 결과가 다른 "
            "전략입니다. 바꾼 것을 되돌리거나 다른 폴더에서 새로 실행하세요.",
        )
    )


def check_same_code(runner: Runner, folder: WorldsFolder, service: Service | None = None) -> None:
    """Refuse the user's code if it no longer plays a stored first day in the same way."""
    service = service or folder.plan
    if not service.own_files:
        return
    broken = {path for fault in folder.faults(hashing=True) for path in fault.paths}
    firsts = (each for each in folder.receipts if each.first % service.days == 0)
    receipt = next((each for each in firsts if folder.receipt_file(each.first) not in broken), None)
    if receipt and (now := first_day(runner, folder, service, receipt)) != stored_day(folder, receipt):
        if first_day(runner, folder, service, receipt) == now:
            raise code_changed()
        tell(not_repeating(service))


def bookkeeping_faults(folder: WorldsFolder, receipt: Receipt) -> Iterator[Text]:
    """Check that a shard's days follow from the balances before it, and agree with its sittings."""
    days, (_, _, before), col = folder.read("days", receipt), folder.task(receipt.span), pl.col
    opening = col("money").shift(fill_value=0 if before is None else before["balance"].sum())
    if len(
        days.filter(col("money") != opening + col("joined") + col("gifts") + col("refills") - col("fees") - col("left"))
    ):
        yield Text("money is not conserved", "돈의 합이 맞지 않습니다")
    if folder.plan.tables:
        seats = folder.read(SITTINGS, receipt, ("opening", "closing"))
        if (len(seats), (seats["opening"] - seats["closing"]).sum()) != (days["sat"].sum(), days["fees"].sum()):
            yield Text("the days and sittings tables disagree", "days 표와 sittings 표가 서로 다릅니다")


def last_number(service: Service) -> int:
    return service.matches * service.days * service.slots * MOST_TABLES - 1


def sittings_in(folder: WorldsFolder, service: Service, numbers: range) -> Iterator[pl.DataFrame]:
    """Yield the seats of each sitting that has one of these numbers. Without tables, its days are played again."""
    first, last = (each // MOST_TABLES // service.slots for each in (numbers[0], numbers[-1]))
    for receipt in folder.receipts_of(range(first, last + 1)):
        if folder.plan.tables:
            seats = folder.read(SITTINGS, receipt)
        else:
            with Workers() as workers:
                seats = _played(Runner(workers), folder, service, receipt.span[: last + 1 - receipt.first], SITTINGS)
        yield from seats.filter(pl.col("match").is_between(numbers[0], numbers[-1])).partition_by("match")


def as_a_match(service: Service, seats: pl.DataFrame) -> tuple[Plan, int]:
    """Return a plan, and the number of its match that has the deals and the balances of this sitting."""
    first, players = seats.row(0, named=True), dict(zip(service.groups, service.players, strict=True))
    seated = tuple(replace(players[group], bankroll=won) for group, won in seats.select("group", "opening").iter_rows())
    key = int(all_accounts(service, first["day"])["key"][first["account"]])
    seed = steps().seed_of(service.seed, first["world"], first["day"], first["slot"])
    table = service.table(first["channel"], seated[:1])
    return replace(
        table, players=seated, seed=seed, matches=key + 1, match_rounds=first["most_rounds"], events=None
    ), key
