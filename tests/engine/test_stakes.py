"""Fees, caps, refills and unequal bankrolls, from the settlement to the report."""

import json
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest
from helpers import ROOT, cases, cli, cli_json, forge, quick_run, some_games, table

import manpan

pytestmark = pytest.mark.usefixtures("without_charts")
CHONGTONG = next(case for case in cases("matgo") if case["name"] == "fee-rounded-down")
ROOM = {"fee_percent": 8, "refills": 2, "refill_amount": 3000, "bankroll": 5000}


@pytest.mark.parametrize(
    ("rules", "before", "after", "told"),
    [
        ({"fee_percent": 8}, [1000, 1000], [1644, 300], "The house takes 56 won, or 8%"),
        ({"fee_percent": "8%", "win_cap": 1}, [300, 1000], [576, 700], "400 won stays unpaid"),
        ({"money_limit": 650}, [1, 1000], [651, 350], "capped by the balance and by money_limit"),
    ],
)
def test_a_win_of_700_won(rules, before, after, told):
    (replay,) = manpan.replay({**CHONGTONG, "rules": {"chongtong_points": 7, **rules}, "start": {"balances": before}})
    assert replay.rounds[0]["balances"] == after
    assert told in "\n".join(replay.story)


@pytest.mark.slow
def test_nothing_wraps_at_the_limits():
    most = {"point_value": 10**7, "bankroll": 10**12, "refill_amount": 10**12, "refills": 1000, "fee_percent": 49.99}
    huge = [{"name": str(place), "cards": f"{place}p1 {place}p2", "need": 1, "multiplier": 10} for place in range(1, 9)]
    rules = {
        **most,
        "combinations": huge,
        "mission_card_multiplier": 10,
        "go_double_from": 1,
        "push": "pot",
        "win_cap": 100,
    }
    quick_run("out", rules=rules | {"pibak_multiplier": 10}, players="random", matches=4, match_rounds=1500)
    rounds, seats = table("out", "rounds"), table("out", "seats")
    assert (rounds["points"].max(), rounds["unpaid"].max() > 0.99e18, rounds["unpaid"].min()) == (10**12, True, 0)
    paid = seats.filter(pl.col("net") < -(10**11)).join(rounds, on=["match", "round"]).filter(pl.col("fee") > 0)
    assert all(abs(fee + net * 4999 // 10000) <= 10**9 for fee, net in paid.select("fee", "net").rows())
    assert len(paid) > 1000 and manpan.verify("out").ok
    position = {"winner": " ".join(f"{month}p1 {month}p2" for month in range(1, 11)), "loser": "12d", "go": 20}
    assert manpan.score("matgo", rules=rules, **position).figures["amount"] == 10**18


@pytest.mark.parametrize("value", ["7.255", 51, -1, "much", True])
def test_a_fee_is_a_percentage_with_two_decimals(value):
    with pytest.raises(manpan.InputError, match="fee_percent must be a percentage"):
        manpan.rules(rules={"수수료": value})


@pytest.mark.slow
@some_games("matgo", "hoola")
def test_the_economy_follows_from_the_tables(game):
    seats = len(quick_run("seats", game=game, rounds=1).data["strategies"])
    bankrolls = [2000, *[9000] * (seats - 1)]
    found = manpan.run(
        game=game, players="greedy", rules=ROOM, bankrolls=bankrolls, matches=300, match_rounds=20, seed=1, out="out"
    )
    rounds, rows = table("out", "rounds"), table("out", "seats")
    figures = {name: each["value"] for name, each in (found.data["metrics"] | found.data["details"]).items()}
    assert figures["fee_per_round"] == pytest.approx(rounds["fee"].mean())
    assert figures["refill_per_round"] == pytest.approx(rows["refill"].sum() / len(rounds))
    assert figures["break_even_edge"] == pytest.approx(-rows["net"].mean() / 100)
    last = rounds.group_by("match").agg(pl.col("bust").last(), ever=pl.col("bust").max())
    assert figures["bust_rate"] == pytest.approx((last["bust"] > 0).mean()) != pytest.approx((last["ever"] > 0).mean())

    opening = rows.filter(round=0).group_by("strategy").agg((pl.col("balance") - pl.col("net")).unique())
    assert dict(opening.rows()) == {"greedy (2,000)": [2000], "greedy (9,000)": [9000]}
    assert set(rows.filter(strategy="greedy (2,000)")["seat"]) == set(range(seats))
    own, poor = found.data["by_strategy"]["greedy (2,000)"], rows.filter(strategy="greedy (2,000)")
    ended = (poor.group_by("match").agg(pl.col("balance").last())["balance"] == 0).mean()
    assert own["details"]["own_bust_rate"]["value"] == pytest.approx(ended)
    assert own["over_time"]["20"]["survival"]["value"] == pytest.approx(1 - ended)
    assert own["over_time"]["2"]["survival"]["value"] == 1
    assert own["details"]["refills_used"]["value"] == pytest.approx((poor["refill"] > 0).sum() / 300)
    assert own["details"]["edge_per_round"]["value"] == pytest.approx((poor["net"].mean() - rows["net"].mean()) / 100)
    assert "break even" in " ".join(found.findings) and "economy" in found.report.read_text()

    late = rows.filter(pl.col("refill") > 0).sort("round").row(-1, named=True)
    (whole,), (alone,) = (manpan.replay("out", late["match"], round=only) for only in (None, late["round"]))
    assert alone.rounds == [whole.rounds[late["round"]]] and "is refilled with 3,000 won" in "\n".join(whole.story)
    assert manpan.run(out="out", resume=True, matches=301).data["strategies"][0]["bankroll"] == 2000
    assert (
        "its bankroll was 2000"
        in cli("run", "--resume", "--out", "out", "--bankrolls", ",".join("5" * seats), code=2).stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize(("name", "column"), [("rounds", "fee"), ("seats", "refill")])
def test_verify_checks_the_new_money(name, column):
    quick_run("out", rules=ROOM, matches=20, match_rounds=20, jobs=1)
    assert manpan.verify("out").ok
    forge(name, pl.col(column) * 2, 0)
    assert not manpan.verify("out").ok


@pytest.mark.slow
@some_games("gostop")
def test_a_fee_lowers_the_net_but_not_the_edge(game):
    def pair(*players, fee):
        return manpan.compare(players, game=game, rules={"fee_percent": fee}, rounds=1500, seed=1).data["pairs"][0]

    even, free, charged = (
        pair("greedy", "greedy", fee=10),
        pair("greedy", "random", fee=0),
        pair("greedy", "random", fee=10),
    )
    assert even["edge"]["value"] == 0 > even["net"]["high"]
    assert free["edge"] == free["net"]
    assert charged["net"]["value"] < charged["edge"]["value"] == pytest.approx(free["edge"]["value"], rel=0.1)
    assert sum(part["value"] for part in charged["parts"].values()) == pytest.approx(charged["edge"]["value"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run --bankrolls 5000", "lists 1 for 2 players"),
        ("run --bankrolls 5,000,3,000", "commas could split values"),
        ("run --bankrolls 0,5", "from 1 to 1,000,000,000,000"),
        ("balance --bankrolls 5,6 --vary bankroll=7", "would change nothing"),
    ],
)
def test_refusals(words, said):
    assert said in cli(*words.split(), code=2).stderr


@pytest.mark.slow
def test_a_folder_of_release_1_keeps_its_columns_and_its_preset():
    shutil.copytree(ROOT / "tests/cases/release-1/matgo-heuristic", "old")
    stored = json.loads(Path("old/run.json").read_text())
    extended = cli_json("run", "--resume", "--out", "old", "--matches", 40)
    assert extended["metrics"]["fee_per_round"] == {"value": 0, "low": 0, "high": 0, "n": 40}
    for name in ("rounds", "seats", "decisions", "events"):
        count = duckdb.sql(f"select count(*) from 'old/{name}/*.parquet'").fetchall()[0][0]
        assert len(pl.scan_parquet(f"old/{name}/*.parquet").collect()) == count > 0
    assert "fee" not in table("old", "rounds").columns and manpan.verify("old").ok

    assert extended["rules"].items() >= stored["rules"].items() and extended["rules"]["joker_chongtong"] == "off"
    assert "fee_percent was 0.0" in cli("run", "--resume", "--out", "old", "--rule", "fee_percent=1", code=2).stderr
