"""Where SQL says what an expression means, `ask` agrees with DuckDB."""

from itertools import product

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manpan.studies.ask.columns import Column
from manpan.studies.ask.expression import Expression

SAMPLE_ROWS = pl.DataFrame(list(product([None, 0, 1, 2, -3, 7, 49, -250], repeat=2)), ["a", "b"], orient="row")
KNOWN = {name: Column("seats", pl.col(name), None) for name in SAMPLE_ROWS.columns}
NUMBERS = (
    "{0} + {1} | {0} - {1} | {0} * {1} | {0} / 4 | ({0}) % 3 | - ({0}) | abs({0}) | floor({0}) | ceil({0}) | "
    "round({0}) | round({0}, -1) | sign({0}) | least({0}, {1}) | greatest({0}, {1}) | coalesce({0}, {1}) | "
    "nullif({0}, {1}) | power({0}, 2) | if({2}, {0}, {1}) | case when {2} then {0} when {3} then {1} end | "
    "case {0} when 2 then {1} else 1 end"
)
TESTS = (
    "{0} < {1} | {0} <> {1} | {0} is null | {0} not in ({1}, 7) | {0} between {1} and 7 | {2} and {3} | {2} or {3} | "
    "not {2} | ({2}) is not true"
)


def expressions(forms, depth):
    if not depth:
        return st.sampled_from(["a", "b", "2", "0", "0.5e0"] if forms is NUMBERS else ["a > b", "b = 2"])
    parts = [expressions(kind, depth - 1) for kind in (NUMBERS, NUMBERS, TESTS, TESTS)]
    return st.builds(str.format, st.sampled_from(forms.split(" | ")), *parts)


@settings(max_examples=200)
@given(expressions(NUMBERS, 2) | expressions(TESTS, 2))
def test_an_expression_gives_duckdbs_values(typed):
    expected = [value for (value,) in duckdb.sql(f"select {typed} from SAMPLE_ROWS").fetchall()]
    assert Expression.parse(typed, KNOWN).of(SAMPLE_ROWS).values.to_list() == pytest.approx(expected)
