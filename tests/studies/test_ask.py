import math
import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from helpers import cli, cli_json, quick_run, snapshot, some_games, table
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.store import summaries
from manpan.store.folder import RunFolder

pytestmark = pytest.mark.usefixtures("without_charts", "few_replays")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return quick_run(
        tmp_path_factory.mktemp("run"), players=["heuristic", "greedy"], matches=300, match_rounds=8
    ).folder


def asked(folder, measure, by=None, where=None):
    groups = manpan.ask(folder, measure, by, where, no_report=True).data["groups"]
    return {tuple(each["by"]): each["estimate"] for each in groups}


@pytest.mark.slow
@pytest.mark.parametrize("match_rounds", [1, 12])
def test_it_gives_the_reports_figures_exactly(match_rounds):
    data = manpan.run(players=["heuristic", "greedy"], matches=400, match_rounds=match_rounds, seed=2, out="out").data
    figures, won = data["metrics"] | data["details"], "winner is not null"
    questions = {
        "dealer_win_rate": ("winner = dealer", None),
        "mean_points": ("points", won),
        "money_per_round": ("money", None),
        "nagari_rate": ("outcome = 'nagari'", None),
        "pibak_rate": ("pibak_multiplier > 1", "outcome = 'stop'"),
        "dealer_net": ("net", "is_dealer"),
    }
    for name, (measure, where) in questions.items():
        assert asked("out", measure, where=where)[()] == figures[name], name
    for (label,), estimate in asked("out", "net", "strategy").items():
        assert estimate == data["by_strategy"][label]["details"]["net_per_round"]
    worth = data["breakdowns"]["players_by_dealt_jokers"]
    assert asked("out", "wins", "least(dealt_jokers, 2)", won)[1,] == worth["1"]["win_rate"]
    (offered,) = re.findall("manpan (ask .*)", Path("out/report/report.md").read_text(encoding="utf-8"))
    assert cli_json(*shlex.split(offered), "--no-report")["groups"][1]["estimate"] == worth["1"]["win_rate"]


def test_the_share_of_hands_with_a_joker():
    quick_run("out", rounds=60_000, events="none")
    (found,) = cli_json("ask", "out", "--measure", "dealt_jokers > 0")["groups"]
    assert found["estimate"]["low"] < 1 - math.comb(48, 10) / math.comb(50, 10) < found["estimate"]["high"]


@pytest.mark.slow
@some_games("gostop")
def test_every_listed_column_can_be_asked_of(game):
    quick_run("out", game=game, matches=3, match_rounds=3)
    names = [each["name"] for each in cli_json("ask", "out")["columns"]]
    assert asked("out", " + ".join(f"({name} is null)" for name in names[:25]) + " >= 0")[()]["value"] == 1
    for name in names:
        assert asked("out", "1", name)


def test_the_hands_are_those_that_were_dealt(folder):
    jokers = table(folder, "events").filter(
        pl.col("event") == "deal", pl.col("card").cast(pl.String).str.starts_with("j")
    )
    assert asked(folder, "dealt_jokers")[()]["value"] == len(jokers) / len(table(folder, "seats"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("goes and shakes + 1", pl.col("goes") > 0),
        ("NOT Goes OR pi between 2 AND 9", (pl.col("goes") == 0) | pl.col("pi").is_between(2, 9)),
        ("if(goes, 7 / 2, 0)", (pl.col("goes") > 0) * 3.5),
        ("case goes when 2 then 1 else 0 end", pl.col("goes") == 2),
        ("case when not (goes) then 5 else 0 end", (pl.col("goes") == 0) * 5),
        ("strategy = ‘greedy’", pl.col("strategy") == "greedy"),
        ("goes not in (0, 1)", pl.col("goes") > 1),
        ("balance * balance * balance * balance > 1e19", pl.col("balance") > 56_234),
        ("is_dealer + is_dealer = true", pl.col("goes") < 0),
        ("power(balance, 4) + power(2, -1)", pl.col("balance").cast(float) ** 4),
        ("goes is true", pl.col("goes") > 0),
        ("not not goes is not false", pl.col("goes") > 0),
        ("abs((goes > 0) - (shakes > 0))", (pl.col("goes") > 0) ^ (pl.col("shakes") > 0)),
        ("(goes > 0) in (1, null)", pl.lit(1)),
        ("if(strategy = 'greedy', 'a', 'b') = 'a'", pl.col("strategy") == "greedy"),
        ("strategy not like '_r%' and strategy like 'heuristic'", pl.col("strategy") != "greedy"),
        ("goes / 10 = 0.3 or goes * 0.1 + 0.2 = 0.3", pl.col("goes").is_in([1, 3])),
        ("floor(goes * 49 / 49) + cast(goes * 0.1 * 10 as int)", 2 * pl.col("goes")),
        ("round(goes / 2) + round(250, -2) + round(0.125, 2)", (pl.col("goes") + 1) // 2 + 300.13),
        ("- - -goes % 2", -(pl.col("goes") % 2)),
        ("coalesce(nullif(goes, 0), sqrt(-1), 1 % 0, greatest(null, 9, 2.5))", pl.col("goes").replace(0, 9)),
        ("case when goes > 1 then true when goes then false end", pl.when(pl.col("goes") > 0).then(pl.col("goes") > 1)),
        ("pi / goes", pl.when(pl.col("goes") > 0).then(pl.col("pi") / pl.col("goes"))),
    ],
)
def test_expressions_mean_what_analysts_expect(folder, typed, meant):
    assert asked(folder, typed)[()]["value"] == pytest.approx(table(folder, "seats").select(meant.mean()).item())


def test_fractions_that_are_equal_make_one_group(folder):
    groups = [key for (key,) in asked(folder, "net", "goes * 0.1 + pi * 0.1")]
    assert groups == [round(each, 1) for each in groups] and 0.3 in groups


@pytest.mark.slow
def test_the_pieces_change_nothing(monkeypatch):
    quick_run("out", matches=3, match_rounds=2)
    quick_run("out", matches=90, match_rounds=2, resume=True)
    whole = asked("out", "net", ["goes", "outcome"], "pi > 9")
    monkeypatch.setattr("manpan.store.summaries.rounds_in_memory", lambda seats: 1)
    assert asked("out", "net", ["goes", "outcome"], "pi > 9") == whole


def test_pieces_join_small_shards_and_cut_large_ones(monkeypatch):
    for size in (10, 20, 30, 40, 140):
        quick_run("out", rounds=size, resume=size > 10, jobs=1)
    monkeypatch.setattr(summaries, "rounds_in_memory", lambda seats: 25)
    pieces = summaries.pieces_of(RunFolder.open(Path("out")), [range(140)])
    assert list(pieces) == [range(20), range(20, 40), *(range(start, start + 25) for start in (40, 65, 90, 115))]


def test_an_unseen_event_is_bounded_by_rounds_only_if_they_are_fresh(folder):
    rounds = len(table(folder, "rounds"))
    assert asked(folder, "goes > 50")[()]["high"] == pytest.approx(3.84 / rounds, rel=0.01)
    assert asked(folder, "balance < 0")[()]["high"] > 3 / 300


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--measure", "wnis"], "'wins'"),
        (["--measure", "avg(net)"], "takes the mean itself"),
        (["--measure", "outcome = 'stpo'"], "'stop'"),
        (["--measure", "outcome = stop"], "single quotes"),
        (["--measure", "outcome"], "gives text"),
        (["--measure", "net points"], "one SQL expression"),
        (["--measure", "net; drop table seats"], "has no place"),
        (["--measure", "net) from read_csv('x') where (1"], "Unknown column"),
        (["--measure", "net) + (1"], "out of place"),
        (["--measure", "(net"], "ends too soon"),
        (["--measure", "(" * 33 + "net" + ")" * 33], "32 deep"),
        (["--measure", "net", "--where", "1 <= goes <= 3"], "BETWEEN"),
        (["--measure", "outcome in ('stop', 'greedy') and strategy = 'greedy'"], "Unknown value"),
        (["--measure", "outcome = 1"], "gives text"),
        (["--measure", "if(goes, 1)"], "not 2"),
        (["--measure", "net in (select 1 from read_csv('x'))"], "Unknown column"),
        (["--measure", "read_csv('x')"], "Unknown function"),
        (["--measure", "1+" * 600 + "1"], "characters"),
        (["--measure", "1e40"], "Scale it down"),
        (["--measure", "net", "--by", "seat, goes"], "repeated"),
        (["--measure", "net", "--by", "match * 10 + round"], "1,000 groups"),
        (["--measure", "net", *["--by", "seat"] * 5], "limit of 4"),
        (["--by", "seat"], "--measure wins"),
    ],
)
def test_bad_questions_are_refused_and_write_nothing(folder, words, said):
    before = snapshot(folder)
    assert said in cli("ask", folder, *words, code=2).stderr and snapshot(folder) == before


WORDS = (
    "net wins is_dealer outcome 'stop' 1 2.5 ( ) , + - * / % = < "
    "and or not is null in between case when then end if abs round least nullif like cast as int"
)


@pytest.mark.slow
@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(" ".join))
def test_any_words_give_an_answer_or_a_refusal(folder, typed):
    try:
        assert asked(folder, typed)
    except manpan.InputError as error:
        assert "--measure" in str(error)


def test_a_folder_without_tables_says_how_to_get_them():
    quick_run("out", rounds=10, tables="none")
    command = cli("ask", "out", "--measure", "wins", code=2).stderr.splitlines()[-1].split()[1:]
    cli(*command, "--out", "again", "--no-report")
    assert asked("again", "wins")[()]["n"] == 10


def test_the_page_leaves_the_run_sound():
    quick_run("out", rounds=10)
    page = manpan.ask("out", "wins", "seat").report
    assert page.is_relative_to(Path("out/asked")) and page.exists() and manpan.verify("out").ok
