"""Reading a log's events into shards on disk, and putting one shard's events in order."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.engine.core.columns import ROOM_FOR_A_ROUND
from manpan.engine.core.packing import join_entry
from manpan.engine.core.state import NOBODY
from manpan.stats.moments import Values
from manpan.store.spill import Spill
from manpan.studies.importing.cells import Chunk, times, wholes
from manpan.studies.importing.columns import number_column
from manpan.studies.importing.description import IGNORED, Description
from manpan.studies.importing.rounds import Rounds, keys_of
from manpan.studies.importing.sources import Source

_LARGEST_NUMBER = 127
_A_SEAT = Text(
    "a seat from {first} to {last}. If seats count from 1, put first_seat = 1 at the top of the description.",
    "{first}~{last}번 자리여야 합니다. 자리를 1부터 센다면 설명 파일 맨 위에 first_seat = 1을 적으세요.",
)


class InOrder(NamedTuple):
    log: Values
    rows: Values
    """The row of the shard's rounds to which each entry belongs."""
    orphaned: int
    repeated: int


class Events:
    def __init__(
        self,
        description: Description,
        sources: Sequence[Source],
        rounds: Rounds,
        scratch: Path,
        advance: Callable[[int], None],
    ) -> None:
        self._description, self._shards, self.orphaned = description, Spill(scratch / "events"), 0
        self._has_seq, names = all("seq" in each.places for each in sources), description.game.names["event"]
        seen = np.zeros(len(names), bool)
        for chunk in (chunk for source in sources for chunk in source.chunks()):
            codes = chunk.meanings("event", self._event).to_numpy()
            if len((chunk := chunk.where(codes != IGNORED)).rows):
                codes, (sittings, keys) = codes[codes != IGNORED], keys_of(chunk)
                seen[codes] = True
                starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
                shards = rounds.shard_of(sittings[starts]).repeat(np.diff(starts, append=len(keys)))
                frame = pl.DataFrame({"key": keys, "entry": self._entries(chunk, codes), **self._seq(chunk)})
                self._shards.add(frame.filter(shards >= 0), shards[shards >= 0])
                self.orphaned += int((shards < 0).sum())
                advance(int((codes == description.game.engine.DEAL).sum()) // self._dealt)
        self.kinds = [name for name, is_seen in zip(names, seen, strict=True) if is_seen]

    @property
    def _dealt(self) -> int:
        return self._description.game.seats(self._description.rules) * self._description.game.engine.HAND_SIZE

    def _event(self, word: str | None) -> int:
        if (code := self._description.code("event", self._description.game.names["event"], {}, word)) is None:
            raise InputError(
                Text(
                    "The event is missing. Fill it in, or remove the row.",
                    "이벤트가 비어 있습니다. 채우거나 그 행을 지우세요.",
                )
            )
        return code

    def _entries(self, chunk: Chunk, codes: Values) -> Values:
        game, first = self._description.game, self._description.first_seat
        last, typed = first + game.seats(self._description.rules) - 1, wholes(chunk.columns["seat"].words)
        seats = (
            (typed - first).set(typed == NOBODY, NOBODY).set(~typed.is_between(first, last) & (typed != NOBODY), None)
        )
        seats = chunk.checked("seat", seats, _A_SEAT.filled(first=first, last=last)).fill_null(NOBODY).cast(pl.Int32)
        cards = chunk.meanings("card", self._description.card).to_numpy()
        numbers: Values = np.zeros(1, np.int32)
        if (name := number_column(game)) in chunk.columns:
            numbers = chunk.wholes(name, 0, _LARGEST_NUMBER).fill_null(0).cast(pl.Int32).to_numpy()
        return join_entry(codes, seats.to_numpy()[chunk.columns["seat"].codes], cards, numbers)

    def _seq(self, chunk: Chunk) -> dict[str, pl.Series]:
        if not self._has_seq:
            return {}
        numbers = wholes(words := chunk.columns["seq"].words)
        if numbers.is_null().all():
            numbers = times(words, self._description.day_first).to_physical()
        wanted = Text("a whole number or a time.", "정수나 시각이어야 합니다.")
        return {"seq": chunk.of_rows("seq", chunk.checked("seq", numbers, wanted, required=True))}

    def in_order(self, shard: int, rounds: pl.DataFrame) -> InOrder:
        """Sort a shard's events by round, and then by `seq` or else as the files had them."""
        if (events := self._shards.read(shard)) is None:
            return InOrder(np.zeros(0, int), np.zeros(0, int), 0, 0)
        own = rounds.select("key").with_row_index("row")
        known = events.join(own, on="key", maintain_order="left").drop("key")
        ordered = known.sort(["row", "seq"] if self._has_seq else "row", maintain_order=True)
        if self._has_seq:
            ordered = ordered.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))
        rows = ordered["row"].to_numpy()
        if (sizes := np.bincount(rows, minlength=1)).max() > ROOM_FOR_A_ROUND:
            raise InputError(
                Text(
                    "The round {id} has {n:,} events, and the limit is {most:,}. Check `match` and `round` under "
                    "[columns].",
                    "{id} 판의 이벤트가 {n:,}개로 한도인 {most:,}개를 넘습니다. [columns]의 `match`와 `round`를 "
                    "확인하세요.",
                ),
                id=quoted(rounds["log_round"][int(sizes.argmax())]),
                n=sizes.max(),
                most=ROOM_FOR_A_ROUND,
            )
        return InOrder(
            ordered["entry"].to_numpy().astype(np.int64), rows, len(events) - len(known), len(known) - len(rows)
        )
