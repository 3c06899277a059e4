"""Reading a log's rounds, numbering its sittings, and sorting the rounds into shards on disk."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.base.values import switch
from manpan.engine.core.columns import FLAG, Column, columns_of
from manpan.engine.settings.stakes import MOST_OWED, MOST_POINTS
from manpan.stats.moments import Values
from manpan.store.imported import ACCOUNT, DTYPES, PSEUDONYM, names_of_logs
from manpan.store.spill import Spill
from manpan.studies.importing.cells import BLANKS, Chunk, times, wholes, zones
from manpan.studies.importing.columns import IDS, PLAYER
from manpan.studies.importing.description import Description
from manpan.studies.importing.sources import KEPT, Source

SHARD_ROUNDS = 8_000
_BUCKET_BYTES, _MOST_BUCKETS = 2**21, 1024
_SEATS = ("dealer", "winner", "dokbak", "sole_payer")
_PLACE = ("order", "source", "row")
_KOREAN_MISSIONS = {"none": "없음", "conditional": "조건", "unconditional": "무조건"}
_A_TIME = Text(
    "a date and time, such as 2026-01-31 21:05:09. If the year comes last, put day_first = true or false at the top of "
    "the description.",
    "2026-01-31 21:05:09 같은 날짜와 시각이어야 합니다. 연도가 맨 뒤에 온다면 설명 파일 맨 위에 day_first = true 또는 "
    "false를 적으세요.",
)


def keys_of(chunk: Chunk, order: Values | None = None) -> tuple[Values, Values]:
    """Hash each row's ids: those of its sitting, and those of its round. Its `order` stands in for a missing id."""
    hashes = [chunk.ids(name).hash().to_numpy()[chunk.columns[name].codes] for name in IDS if name in chunk.columns]
    if "round" not in chunk.columns:
        hashes.append(pl.Series(order).hash().to_numpy())
    return hashes[0], hashes[0] * np.uint64(0x9E3779B97F4A7C15) + hashes[-1]


def _past_the_limit(what: Text, most: int) -> InputError:
    return InputError(
        Text(
            "The log is past the limit of {most:,} {what}. Check [columns], or import it in parts.",
            "로그의 {what} 수가 한도인 {most:,}을 넘습니다. [columns]를 확인하거나 나누어 가져오세요.",
        ),
        most=most,
        what=what,
    )


def _flag(name: str, word: str | None) -> int | None:
    return (
        None if word is None else switch({"y": 1, "t": 1, "o": 1, "n": 0, "f": 0, "x": 0}.get(word.lower(), word), name)
    )


class Rounds:
    """The log's rounds. Once it is made, `shards` holds them in order, and `shard_of` finds a sitting's shard."""

    def __init__(self, description: Description, sources: Sequence[Source], scratch: Path) -> None:
        self._description, self._sources, game = description, sources, description.game
        self._seats, self._names = game.seats(description.rules), names_of_logs(game, description.rules)
        (outcomes,) = (each for each in game.catalogue(description.rules).scoring if each.name == "outcomes")
        self._korean = {each.name.removesuffix("_rate"): each.title.ko for each in outcomes.measures} | _KOREAN_MISSIONS
        self.accounts = pl.DataFrame(schema={ACCOUNT: pl.String, PSEUDONYM: pl.Int32})
        self.kept_numbers = {name for name in sources[0].places if name.startswith(KEPT)}
        """The kept columns that hold only whole numbers."""
        self._read = 0
        size = sum(path.stat().st_size for path in description.files["rounds"])
        unsorted, buckets = Spill(scratch / "unsorted"), min(size // _BUCKET_BYTES + 1, _MOST_BUCKETS)
        for number, source in enumerate(sources):
            for frame in (self._frame(chunk, number) for chunk in source.chunks()):
                unsorted.add(frame, frame["sitting"].to_numpy() % buckets)
        if not self._read:
            raise InputError(
                Text(
                    "{source} has no rows of rounds. Is it the right file?",
                    "{source} 파일에 판이 하나도 없습니다. 맞는 파일인지 확인하세요.",
                ),
                source=sources[0].sheet.source,
            )
        self._number([self._beginnings(self._tidied(rows)) for rows in unsorted])
        self.repeated_rows, self.shards = self._read - self.count, Spill(scratch / "rounds")
        for rows in map(self._tidied, unsorted):
            places = np.searchsorted(self._sittings, rows["sitting"].to_numpy())
            numbered = rows.drop("sitting", "instant", *_PLACE).with_columns(match=self._matches[places].astype(int))
            self.shards.add(numbered, self._shards[places])

    def shard_of(self, sittings: Values) -> Values:
        """Give each sitting's shard, or -1 if the log has no round of it."""
        places = np.searchsorted(self._sittings, sittings).clip(max=len(self._sittings) - 1)
        return np.where(self._sittings[places] == sittings, self._shards[places], -1)

    def _frame(self, chunk: Chunk, source: int) -> pl.DataFrame:
        order = np.arange(self._read, self._read + len(chunk.rows))
        self._read += len(order)
        if self._read > limits.LOGGED_ROUNDS:
            raise _past_the_limit(Text("rounds", "판"), limits.LOGGED_ROUNDS)
        sitting, key = keys_of(chunk, order)
        placed = pl.DataFrame({"sitting": sitting, "key": key, "order": order, "row": chunk.rows})
        frame = placed.with_columns(*self._columns(chunk), source=source)
        if "time" not in chunk.columns:
            return frame.with_columns(instant=0)
        zone = chunk.of_rows("time", zones(chunk.columns["time"].words))
        return frame.with_columns(instant=frame["time"].to_physical() - zone)

    def _columns(self, chunk: Chunk) -> Iterator[pl.Series]:
        game, rules = self._description.game, self._description.rules
        players = [name for seat in range(self._seats) if (name := f"{PLAYER}_{seat}") in chunk.columns]
        accounts = [chunk.of_rows(name, chunk.ids(name, required=False)) for name in players]
        yield from (*accounts, *self._pseudonyms(accounts))
        rounds, seats = (columns_of(game.tables, table, rules) for table in ("rounds", "seats"))
        for name in (name for name in chunk.columns if name not in players):
            words, family = chunk.columns[name].words, name if name in rounds else name.rpartition("_")[0]
            if name in IDS:
                yield chunk.of_rows(name, words).alias(f"log_{name}")
            elif name == "time":
                yield chunk.of_rows(name, chunk.checked(name, times(words, self._description.day_first), _A_TIME, True))
            elif name.startswith(KEPT) or family == "strategy":
                yield (texts := chunk.of_rows(name, words))
                self.kept_numbers -= set() if texts.str.contains(r"^-?(0|[1-9]\d{0,17})$").all() else {name}
            elif name in _SEATS:
                yield self._seat(chunk, name, accounts)
            else:
                yield self._figure(chunk, name, family, rounds[name] if name in rounds else seats[family])

    def _figure(self, chunk: Chunk, name: str, family: str, column: Column) -> pl.Series:
        if names := self._names.get(name):
            codes = chunk.meanings(name, partial(self._description.code, name, names, self._korean))
            return pl.Series(name, names, pl.String).gather(codes)
        if column.kind == FLAG:
            return chunk.meanings(name, partial(_flag, name)).cast(pl.Boolean)
        high = limits.LOGGED_WON if column.money else 10 * MOST_POINTS if column.kind == "i8" else 2**30
        high = MOST_OWED if name == "unpaid" else high
        return chunk.wholes(name, -high * (family in ("net", "fee")), high).cast(DTYPES.get(column.kind, pl.Int32))

    def _seat(self, chunk: Chunk, name: str, accounts: Sequence[pl.Series]) -> pl.Series:
        """Read a column that names a seat, either by its number or by its account."""
        words, first = chunk.columns[name].words, self._description.first_seat
        typed, numbers = chunk.of_rows(name, words), chunk.of_rows(name, wholes(words)) - first
        by_number = numbers.set(~numbers.is_between(0, self._seats - 1), None).cast(pl.Int32)
        seated = (pl.when(typed == each).then(seat) for seat, each in enumerate(accounts))
        by_account = pl.select(pl.coalesce(*seated, pl.repeat(None, len(typed), dtype=pl.Int32))).to_series()
        is_blank = typed.str.to_lowercase().is_in([*BLANKS, "-1"]).fill_null(True)
        misses = [each.is_null() & ~is_blank for each in (by_number, by_account)]
        place = int(misses[1].sum() < misses[0].sum())
        if misses[place].any():
            cause = Text(
                "{word} is neither a seat from {first} to {last} nor an account of that row. If seats count from 1, "
                "put first_seat = 1 at the top of the description.",
                "{first}~{last}번 자리도 아니고 그 행의 계정도 아닙니다: {word}. 자리를 1부터 센다면 설명 파일 맨 위에 "
                "first_seat = 1을 적으세요.",
            )
            row = misses[place].arg_true()[0]
        elif not misses[1].any() and (by_number != by_account).any() and not misses[0].any():
            cause = Text(
                "{word} could be a seat or an account. Give the accounts ids that are not seats' numbers.",
                "자리 번호인지 계정인지 알 수 없습니다: {word}. 계정에는 자리 번호와 겹치지 않는 식별자를 쓰세요.",
            )
            row = (by_number != by_account).arg_true()[0]
        else:
            return (by_number, by_account)[place].alias(name)
        raise chunk.refusal(name, row, cause.filled(word=quoted(typed[row]), first=first, last=first + self._seats - 1))

    def _pseudonyms(self, accounts: Sequence[pl.Series]) -> Iterator[pl.Series]:
        """Number the accounts from 1, in the order in which they first appear."""
        if accounts:
            in_order = pl.DataFrame(accounts).select(pl.concat_list(pl.all()).explode().alias(ACCOUNT))
            new = (
                in_order.drop_nulls()
                .unique(maintain_order=True)
                .join(self.accounts, on=ACCOUNT, how="anti", maintain_order="left")
            )
            numbers = pl.int_range(pl.len(), dtype=pl.Int32) + len(self.accounts) + 1
            self.accounts = pl.concat([self.accounts, new.with_columns(numbers.alias(PSEUDONYM))])
            if len(self.accounts) > limits.ACCOUNTS:
                raise _past_the_limit(Text("accounts", "계정"), limits.ACCOUNTS)
        for seat, each in enumerate(accounts):
            found = each.to_frame(ACCOUNT).join(self.accounts, on=ACCOUNT, how="left", maintain_order="left")
            yield found[PSEUDONYM].alias(f"{PSEUDONYM}_{seat}")

    def _tidied(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Drop the rows that repeat another, and number the rounds of each sitting. A bucket holds whole sittings."""
        if rows["key"].n_unique() < len(rows):
            rows = rows.unique([name for name in rows.columns if name not in _PLACE], keep="first", maintain_order=True)
            if len(twice := rows.filter(pl.col("key").is_duplicated())):
                one, other = twice.filter(key=twice["key"][0]).head(2).iter_rows(named=True)
                raise self._one_id(one, other)
        # A coarse time, such as a date alone, leaves ties. The rounds' numbers then know better than the file's order.
        numbers = [pl.col("log_round").cast(pl.Int64, strict=False)] * ({"time", "log_round"} <= {*rows.columns})
        in_order = rows.sort("instant", *numbers, "order")
        return in_order.with_columns(round=pl.int_range(pl.len(), dtype=pl.Int32).over("sitting"))

    def _one_id(self, *rows: Mapping[str, object]) -> InputError:
        place = Text("{source}, row {row:,}", "{source} {row:,}행")
        one, other = (
            place.filled(source=self._sources[int(str(each["source"]))].sheet.source, row=each["row"]) for each in rows
        )
        return InputError(
            Text(
                "{one}, and {other}, are different rows for one round, {id}. Remove one, or check `match` and `round` "
                "under [columns].",
                "{one}과 {other}은 같은 판({id})인데 내용이 다릅니다. 하나를 지우거나 [columns]의 `match`와 `round`를 "
                "확인하세요.",
            ),
            one=one,
            other=other,
            id=" / ".join(quoted(rows[0][f"log_{name}"]) for name in IDS if f"log_{name}" in rows[0]),
        )

    @staticmethod
    def _beginnings(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.group_by("sitting").agg(pl.col("instant", "order").first(), rounds=pl.len())

    def _number(self, beginnings: Sequence[pl.DataFrame]) -> None:
        """Number the sittings in the order in which they begin, and cut them into shards."""
        sittings = pl.concat(beginnings).sort("instant", "order").select("sitting", "rounds")
        lengths, by_key = sittings["rounds"].to_numpy(), sittings["sitting"].arg_sort().to_numpy()
        self.count, self.matches, self.longest = int(lengths.sum()), len(lengths), int(lengths.max())
        if self.longest > limits.SITTING_ROUNDS:
            raise _past_the_limit(Text("rounds in one sitting", "한 매치의 판"), limits.SITTING_ROUNDS)
        self._sittings, self._matches = sittings["sitting"].to_numpy()[by_key], by_key
        self._shards = ((lengths.cumsum(dtype=np.int32) - lengths) // SHARD_ROUNDS).astype(np.int32)[by_key]
