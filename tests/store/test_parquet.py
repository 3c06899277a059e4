"""Our Parquet pages, against three independent readers."""

import io
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from manpan.store.parquet import BOOLEAN, INT32, INT64, STRING, Field, Writer

NAMES = ["", "1광", "=1+1", *map(str, range(60))]
SIZES = st.sampled_from([0, 1, 7, 8, 9, 17, 33, 34, 129, 130, 3000, 41_000])
SPANS = st.sampled_from([1, 2, 3, 5, 16, 17, 63, 256, 257, 5000, 2**31 - 1])


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.lists(st.tuples(SIZES, SPANS, st.sampled_from([0, 0.3, 1])), max_size=3),
    st.sampled_from([1, 100, 10**6]),
    st.integers(0, 2**32),
)
def test_every_reader_gets_back_what_was_written(groups, step, seed):
    dice = np.random.default_rng(seed)
    fields = [
        Field("flag", BOOLEAN),
        Field("name", STRING, nullable=True, names=NAMES),
        Field("maybe", INT32, nullable=True),
        Field("money", INT64, step=step),
        Field("match", INT64, rising=True),
        *(Field(f"small_{number}", INT32) for number in range(14)),
    ]
    writer, expected = Writer(fields), {field.name: [] for field in fields}
    for size, span, missing in groups:
        values, absent = dice.integers(0, span, size), dice.random(size) < missing
        columns = {field.name: (values % 100).astype("i1") for field in fields} | {
            "flag": (values % 2).astype("u1"),
            "name": np.where(absent, -1, values % len(NAMES)).astype("i1"),
            "maybe": np.where(absent, -1, values).astype("i4"),
            "money": (values - span // 2) * step,
            "match": seed + np.cumsum(values * ~absent),
        }
        writer.write(columns, size)
        for field in fields:
            plain = [None if field.nullable and value < 0 else value for value in columns[field.name].tolist()]
            expected[field.name] += [value if value is None or not field.names else NAMES[value] for value in plain]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.parquet")
        path.write_bytes(writer.close())
        frame = pl.read_parquet(path)
        assert frame.to_dict(as_series=False) == expected
        assert frame.equals(pl.from_arrow(pq.read_table(path))) and frame.equals(duckdb.sql(f"from '{path}'").pl())
        for end in (
            (frame["money"].min(), frame["money"].max()) if len(frame) else ()
        ):  # Readers skip by the statistics.
            assert duckdb.sql(f"select count(*) from '{path}' where money = {end}").fetchall() == [
                (expected["money"].count(end),)
            ]


@st.composite
def any_integers(draw):
    """A few values of one type, near each other or far apart, and a step that may or may not divide them."""
    limits, step = np.iinfo(draw(st.sampled_from(["i1", "i2", "i4", "i8"]))), draw(st.integers(1, 2**62) | SPANS)
    anywhere = st.integers(int(limits.min), int(limits.max))
    centre = draw(anywhere)
    near = st.tuples(st.integers(-9, 9), st.sampled_from([0, 0, 0, 1, 65])).map(lambda n: centre + n[0] * step + n[1])
    values = draw(st.lists(draw(st.sampled_from([near, anywhere])), min_size=1, max_size=5))
    return [value for value in values if limits.min <= value <= limits.max], limits.dtype, step


@pytest.mark.slow
@settings(max_examples=300)
@given(any_integers(), st.sampled_from([1, 40, 3000]))
@example(([0, 665], "i8", 100), 40)
@example(([-128, 127], "i1", 3), 3000)
@example(([-(2**63), 2**63 - 1], "i8", 2**62), 40)
def test_any_integers_come_back_whatever_the_step(column, repeats):
    values, kind, step = column
    writer = Writer([Field("money", INT64, step=step)])
    writer.write({"money": np.array(values * repeats, kind)}, len(values) * repeats)
    assert pq.read_table(io.BytesIO(writer.close()))["money"].to_pylist() == values * repeats
