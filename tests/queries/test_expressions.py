"""Where SQL says what an expression means, `ask` agrees with DuckDB."""

from itertools import product

import duckdb
import polars as pl
import pytest
from helpers import cli, quick_run, table
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.queries.columns import Column
from manpan.queries.expression import Expression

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


@pytest.mark.slow
@settings(max_examples=200)
@given(expressions(NUMBERS, 2) | expressions(TESTS, 2))
def test_an_expression_gives_duckdbs_values(typed):
    expected = [value for (value,) in duckdb.sql(f"select {typed} from SAMPLE_ROWS").fetchall()]
    assert Expression.parse(typed, KNOWN).of(SAMPLE_ROWS).values.to_list() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9223372036854775807 + a", 2**63 + 6),
        ("-9223372036854775807 - a", -(2**63) - 6),
        ("cast(9e18 as bigint) + cast(9e18 as bigint) + a", 18 * 10**18 + 7),
        ("3037000501 * 3037000501 * a", 3037000501**2 * 7),
        ("power(a, 41)", 7**41),
        ("power(2, a - 8)", 0.5),
        ("abs(-9223372036854775807 - 1)", 2**63),
        ("-(-9223372036854775807 - 1)", 2**63),
        ("cast(1e19 as int)", 10**19),
        ("(1e30 + a) % 10", 7),
        ("1e30 + a - 1e30", 7),
        ("nullif(round(9_007_199_254_740_993), 9007199254740992)", 2**53 + 1),
        ("1.0 * 1e30 * 1e30 > 1e59", True),
        ("coalesce(a / 0, ln(0), power(0, -1), a % 0, 0.5 % 0, sqrt(-1))", None),
        ("a - -1", 8),
        ("'--' = '/*'", False),
    ],
)
def test_large_numbers_are_exact(typed, meant):
    assert Expression.parse(typed, KNOWN).of(pl.DataFrame({"a": [7]})).values.to_list() == [meant]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *((typed, "last digits") for typed in ("9e37 + 9e37", "-9e37 - 9e37", "1e20 * 1e20 * a", "power(a, 50)")),
        ("round(9007199254740993, 0)", "last digits"),
        *((typed, "last digits") for typed in ("power(3, a + 32)", "1e20 / 3 % 2", "cast(exp(a * 9) as int)")),
        *((typed, "1e308") for typed in ("exp(a * 200)", "power(2.0, 2000)", "1e400", "round(a, 400)")),
        *((typed, "comment") for typed in ("a --1", "a −−1", "a /* b */ + 1", "a // 2", "a # b")),
    ],
)
def test_what_would_be_wrong_is_refused(typed, said):
    with pytest.raises(manpan.InputError, match=said):
        Expression.parse(typed, KNOWN).of(pl.DataFrame({"a": [7]}))


def test_sums_over_rows_and_groups_do_not_wrap():
    quick_run("out", matches=4, match_rounds=5)
    goes = table("out", "seats")["goes"]
    for base in (2**62, 2**63 - 1, -(2**63), 2**64):
        (group,) = manpan.ask("out", f"{base} + goes", no_report=True).data["groups"]
        assert group["estimate"]["value"] == pytest.approx(base, rel=1e-14)
    groups = manpan.ask("out", "net", "1e30 + goes", no_report=True).data["groups"]
    assert [group["by"] for group in groups] == [[10**30 + each] for each in sorted(set(goes))]
    assert "comment" in cli("ask", "out", "--measure", "net --1", code=2).stderr
