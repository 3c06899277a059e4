"""`audit`: each planted fault is found, and nothing else."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import EVERY_GAME, ROOT, cli, cli_json, quick_run
from mock_service import joker_to_the_poorest, of_run, played, population, save, with_accounts

import manpan
from manpan.stats.surprise import Sum, either_way

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]
RICH = {"bankroll": 10**7}


@pytest.fixture(autouse=True)
def few_imagined_cards(monkeypatch):
    monkeypatch.setattr("manpan.studies.audit.study._MOST_OTHERS", 1)


def audited(rounds, events, **keys):
    manpan.import_log(save(Path(), rounds, events, **keys), out="live", no_report=True)
    return manpan.audit("live").data


def alarms(data):
    settlement = data["settlement"]
    rung = {"wrong": settlement["wrong"], "faults": settlement["not_replayed"], "gaps": settlement["balance_gaps"]}
    return {
        name for name, each in (rung | {"shuffle": data["shuffle"]["biased"], "pairs": data["pairs"]}).items() if each
    }


def log_of(game="matgo", matches=100, **rules):
    run = quick_run("run", game=game, rules=rules, players="heuristic", matches=matches, match_rounds=10, events="all")
    rounds, events = of_run(run.folder)
    return with_accounts(rounds, sum(name.startswith("net") for name in rounds.columns), 12), events


@pytest.mark.parametrize("game", EVERY_GAME)
def test_an_honest_log_rings_no_alarm(game):
    rounds, events = log_of(game, fee_percent=3.3, bankroll=20_000, refills=1)
    data = audited(rounds, events, game=game, rules={"fee_percent": 3.3, "refills": 1})
    assert not alarms(data) and data["settlement"]["explained_by"] is None
    assert data["settlement"]["checked"] == data["shuffle"]["rounds"] == len(rounds)
    assert len(data["shuffle"]["questions"]) == 7
    for each in data["shuffle"]["rare_events"]:
        assert abs(each["seen"] - each["expected"]) < 4 * each["expected"] ** 0.5 + 1
    for each in data["accounts"]["busiest"]:
        assert each["luck"]["value"] + each["skill"]["value"] == pytest.approx(each["net"] / each["rounds"])
    assert not alarms(manpan.audit("run", no_report=True).data)


@pytest.mark.parametrize(
    ("game", "setting", "value", "rung"),
    [
        ("matgo", "pibak_limit", 6, {"wrong"}),
        ("matgo", "fee_percent", 7.25, {"wrong"}),
        ("matgo", "target_score", 8, None),
        ("gostop", "point_value", 350, {"wrong"}),
        ("hoola", "money_limit", 3300, {"wrong"}),
    ],
)
def test_the_setting_that_the_server_plays_is_named(game, setting, value, rung):
    data = audited(*log_of(game, **RICH, **{setting: value}), game=game)
    assert data["settlement"]["explained_by"] == {setting: value}
    assert alarms(data) == rung if rung else alarms(data) - {"wrong"} == {"faults"}
    assert f"the server plays {setting}={value}" in Path("live/audit/settlements/index.html").read_text()


@pytest.mark.parametrize("with_events", [True, False])
def test_one_wrong_payment_is_listed_with_its_money(with_events):
    rounds, events = log_of(matches=20, **RICH, push="off")
    row = rounds.with_row_index().filter(winner=0, round=9)["index"][0]
    extra = (pl.int_range(pl.len()) == row) * 12_345
    rounds = rounds.with_columns(pl.col("net_0", "balance_0") + extra, pl.col("net_1", "balance_1") - extra)
    data = audited(rounds, events if with_events else None, rules={"push": "off"})
    assert alarms(data) == {"wrong"} and data["settlement"]["explained_by"] is None
    assert (data["settlement"]["wrong"], data["settlement"]["at_stake"]) == (1, 12_345)
    assert pl.read_csv("live/audit/settlements/wrong_rounds.csv").select("match", "round").row(0) == (row // 10, 9)
    assert "'" not in Path("live/audit/settlements/wrong_rounds.csv").read_text()


def test_a_carry_that_the_log_cannot_show_is_no_fault():
    rounds, events = (
        each.with_columns(round=pl.col("match") * 10 + pl.col("round")).drop("match") for each in log_of(**RICH)
    )
    data = audited(rounds, events)
    assert not alarms(data) and 0.7 * len(rounds) < data["settlement"]["checked"] < len(rounds)


def test_results_alone_show_another_fee():
    data = audited(log_of(matches=20, **RICH, fee_percent=6)[0], None, rules={"fee_percent": 5})
    assert data["settlement"]["explained_by"] == {"fee_percent": 6} and not data["shuffle"]["questions"]


def test_illegal_moves_and_gaps_in_balances_are_listed():
    rounds, events = log_of(matches=20, **RICH)
    row = events.with_row_index().filter(match=3, round=2, event="play")["index"][0]
    events = events.with_columns(seat=pl.when(pl.int_range(pl.len()) == row).then(1 - pl.col("seat")).otherwise("seat"))
    rounds = rounds.with_columns(pl.col("balance_1") + 500 * ((pl.col("match") == 5) & (pl.col("round") >= 4)))
    data = audited(rounds, events)
    assert alarms(data) == {"faults", "gaps"} and data["settlement"]["explained_by"] is None
    faults, gaps = (pl.read_csv(f"live/audit/settlements/{name}.csv") for name in ("not_replayed", "balance_gaps"))
    assert faults.select("match", "round", "fault", "card").rows() == [(3, 2, "illegal_move", events["card"][row])]
    assert gaps.select("match", "round", "seat", "gap").rows() == [(5, 4, 1, 500)]


def _keep_months_together(match, deck, dice):
    if dice.random() < 0.1:
        deck.sort(key=lambda card: (card.bit_length() - 1) // 4 * 7 % 13)
        deck[:] = deck[(cut := dice.randrange(len(deck))) :] + deck[:cut]


def _reuse_a_pack(match, deck, dice):
    if dice.random() < 0.005:
        deck.sort(key=lambda card: card * 12345 % 101)


def _favour_the_dealer(match, deck, dice):
    if dice.random() < 0.4:
        deck.insert(0, deck.pop(deck.index(1)))


@pytest.mark.parametrize(
    ("rig", "question"),
    [
        (joker_to_the_poorest(0.3), "balance"),
        (_keep_months_together, "clumps"),
        (_reuse_a_pack, "repeats"),
        (_favour_the_dealer, "places"),
    ],
)
def test_a_rigged_shuffle_is_found(rig, question):
    tables = [[(f"a{number % 7}", "greedy"), (f"b{number % 5}", "greedy")] for number in range(100)]
    data = audited(*played("matgo", RICH, tables, 10, 1, rig))
    assert alarms(data) == {"shuffle"} and data["shuffle"]["questions"][question]["biased"]
    assert "live" not in Path("live/audit/shuffle/report.md").read_text()


@pytest.mark.parametrize(("game", "seats"), [("matgo", 2), ("gostop", 3)])
def test_a_pair_that_dumps_money_is_a_lead_and_no_bystander_is(game, seats):
    data = audited(*played(game, RICH, population(120, 12, seats, 1, dumps=12), 10, 1), game=game)
    assert alarms(data) == {"pairs"}
    assert [(each["from"], each["to"]) for each in data["pairs"]] == [("user0", "user1")]
    assert "not proof" in Path("live/audit/accounts/index.html").read_text()
    assert "user0" not in Path("live/audit/accounts/report.json").read_text()


def test_the_sample_gives_the_answers_that_the_manual_shows():
    cli("import", ROOT / "configs/log/log.toml", "--out", "live", "--no-report")
    data = cli_json("audit", "live", "--lang", "ko", "--title", "<b>3월", "--out", "pages")
    assert alarms(data) == {"wrong", "pairs"} and data["settlement"]["explained_by"] == {"pibak_limit": 6}
    assert all("&lt;b&gt;3월" in Path(each).read_text() for each in data["pages"].values())
    assert "already exists" in cli("audit", "live", "--out", "pages", code=2).output


def test_rare_counts_are_not_overstated():
    counts = np.random.default_rng(1).poisson(0.05, 200_000)
    z = Sum(counts, 0.05, 0.05, 0.0, 0.05, 1).z
    for level in (0.01, 0.001):
        assert np.mean([either_way(each) < level for each in z]) <= 1.3 * level
    assert either_way(Sum.of_count(5, 0.05, 1).z) < 1e-6


@pytest.mark.parametrize(
    ("game", "rules", "spoil"),
    [
        ("matgo", {"double_jokers": 0, "triple_jokers": 0}, lambda r, e: (r, e)),
        ("hoola", {"players": 2, "upcard": False}, lambda r, e: (r.drop("^player.*$"), e)),
        ("matgo", {}, lambda r, e: (r.head(1), e)),
        ("matgo", {}, lambda r, e: (r, e.filter(pl.col("event") != "deal"))),
        ("matgo", {}, lambda r, e: (r, e.filter(pl.col("event") == "deal"))),
        ("gostop", {}, lambda r, e: (r.select("match", "round", "^player.*$"), e.filter(pl.col("match") != 2))),
        (
            "matgo",
            {},
            lambda r, e: (r.with_columns(player_0=None, net_1=pl.when(pl.col("round") > 1).then("net_1")), e),
        ),
    ],
)
def test_odd_logs_get_their_pages_and_no_false_alarm(game, rules, spoil, monkeypatch):
    monkeypatch.setattr("manpan.studies.audit.study.sound", lambda game, rules, player, *more: player)
    monkeypatch.setattr("manpan.studies.audit.study.explanations", lambda *given: [])
    data = audited(*spoil(*log_of(game, 12, **RICH, **rules)), game=game, rules=RICH | rules)
    assert alarms(data) <= {"faults"} and json.dumps(data, allow_nan=False)
    assert manpan.write_report("live").findings
