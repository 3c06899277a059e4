"""What a designer sends on: a study's decision, its second opinion, abuse, and names in the reader's words."""

import re
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, table, write

import manpan
from manpan.base.text import Text, in_language
from manpan.studies.balance import retune

NO_GO = {"bonuses": [{"name": "Quick stop", "when": "goes = 0", "multiplier": 6}]}
charts_left_out = pytest.mark.usefixtures("without_charts")


def first_screen(folder):
    page = Path(folder, "report/index.html").read_text()
    return re.sub(r"<[^>]*>", " ", page[page.index("<body") : page.index("<nav")])


@pytest.mark.slow
@charts_left_out
def test_a_bonus_that_can_be_farmed_is_told_from_a_change_of_stake(monkeypatch):
    monkeypatch.setattr(retune, "_GENERATIONS", 2)
    players = {"players": "heuristic", "stronger": "heuristic"}
    variants = {"farm": NO_GO, "stake": {"point_value": 50}}
    found = manpan.balance(variants=variants, retune=True, rounds=8000, seed=1, **players)
    farm, stake = found.data["variants"]
    assert farm["adapting_gain"]["low"] > 0 >= stake["adapting_gain"]["low"]
    assert "who has learnt the rule" in found.findings[0] and "calls go less often" in found.findings[0]


@pytest.mark.slow
@charts_left_out
def test_a_finding_that_heuristic_disputes_says_so_and_does_not_lead():
    found = manpan.balance(vary={"pibak_multiplier": [1]}, rounds=20_000, seed=1)
    (variant,) = found.data["variants"]
    assert "heuristic" in variant["changes_with"] and variant["disputed"]
    assert any("depends on who plays" in each for each in found.findings)
    assert "depends on who plays" not in found.findings[0]


@pytest.mark.slow
@charts_left_out
def test_a_clear_but_trivial_change_gets_no_sentence():
    found = manpan.balance(vary={"point_value": [101]}, players="greedy", stronger="greedy", rounds=3000, seed=1)
    assert "money_per_round" in found.data["variants"][0]["clear"] and "little difference" in found.findings[0]


@pytest.mark.slow
@charts_left_out
def test_a_korean_first_screen_has_the_designers_words_and_no_identifiers(tmp_path):
    write(tmp_path / "new_rules.toml", 'name = "새 규칙"\n[rules]\npibak_limit = 5')
    size = ("--matches", 60, "--match-rounds", 20, "--seed", 1, "--lang", "ko", "--player", "heuristic")
    asked = ("--target", "파산 확률<=5%", "--title", "<b>검토</b>")
    cli("balance", "--against", "new_rules.toml", "--against", "민화=plain", *asked, *size, "--out", "a")
    cli("balance", "--solve", "수수료=0..30", "--target", "money_growth_per_round<=-50", *size, "--out", "b")
    cli("run", "--preset", "new_rules.toml", "--rule", "수수료=5", *size, "--out", "c")
    cli("compare", "heuristic", "greedy", "random", "--gauntlet", *size[:-2], "--out", "d")
    cli("ask", "c", "--measure", "net", "--by", "is_dealer", "--lang", "ko", "--out", "e")
    assert all(word in first_screen("a") for word in ("&lt;b&gt;검토", "새 규칙", "민화", "판의 길이", "실력 보상"))
    for folder in "abcde":
        assert re.findall(r"[A-Za-z_]{2,}", re.sub(r"&\w+;", "", first_screen(folder))) == [], folder


@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_figure_is_found_by_its_korean_title(game):
    from manpan.analysis.named import find_metric, measures_of
    from manpan.jobs.request import Request
    from manpan.jobs.resolve import plan_for

    plan = plan_for(Request.of(manpan.run, {"game": game, "rules": {"fee_percent": 5, "refills": 1}}), 1)
    for name, measure in measures_of(plan).items():
        assert find_metric(measure.title.ko, measures_of(plan)) == name


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{x}로 오릅니다", "+789원", "+789원으로 오릅니다"),
        ("{x}으로", "7.5%", "7.5%로"),
        ("{x}으로", 7, "7로"),
        ("“{x}”를 봅니다", "피박", "“피박”을 봅니다"),
        ("{x}은", "수수료(5)", "수수료(5)는"),
        ("{x}이 났다", "Bot", "Bot이 났다"),
        ("{x:,}원", 6_100_300_000, "61억 30만 원"),
        ("{x:,}원", 9_999, "9,999원"),
    ],
)
def test_korean_particles_and_myriads(template, value, expected):
    with in_language("ko"):
        assert Text("", template)(x=value) == expected


@pytest.mark.slow
@charts_left_out
def test_nobody_is_said_to_lead_by_a_negative_amount():
    for pair in (("greedy", "heuristic"), ("random", "random:dice=1"), ("random:dice=1", "random")):
        found = manpan.compare(pair, rounds=2000, seed=1, lang="ko", no_report=True)
        assert not re.search(r"[-−][\d.,]+점[^.]*앞섭", " ".join(found.findings))


@pytest.mark.slow
def test_a_workbook_has_native_charts_and_korean_tabs_and_a_chart_file_fills_a_slide():
    from PIL import Image

    quick_run("out", matches=40, match_rounds=10, lang="ko", no_report=False)
    with zipfile.ZipFile("out/report/tables.xlsx") as book:
        tabs = re.findall(r'<sheet name="([^"]*)"', book.read("xl/workbook.xml").decode())
        charts = [book.read(each).decode() for each in book.namelist() if each.startswith("xl/charts/chart")]
    assert len(charts) > 2 and all("<c:numRef>" in each for each in charts)
    assert tabs and not [each for each in tabs if re.search("[a-z]", each)]
    assert min(Image.open(each).width for each in Path("out/report").glob("*.png")) >= 1920


@pytest.mark.slow
def test_rounds_are_exported_for_a_spreadsheet():
    import openpyxl

    quick_run("out", matches=20, match_rounds=5, players=["random", "@x=greedy"])
    assert cli_json("export", "out", "--out", "rounds.csv")["rows"] == len(rounds := table("out", "rounds"))
    assert pl.read_csv("rounds.csv")["money"].to_list() == rounds["money"].to_list()
    cli("export", "out", "--out", "seats.csv", "--table", "seats")
    assert set(pl.read_csv("seats.csv")["strategy"]) == {"random", "'@x"}
    cli("export", "out", "--out", "seats.xlsx", "--table", "seats")
    head, *rows = openpyxl.load_workbook("seats.xlsx").active.values
    assert [row[head.index("net")] for row in rows] == table("out", "seats")["net"].to_list()
    assert "moves" in cli("export", "out", "--out", "x.csv", "--table", "moves", code=2).stderr


@pytest.mark.slow
def test_quantiles_are_those_of_the_rows_and_lie_in_their_intervals():
    quick_run("out", matches=300, match_rounds=10)
    found = manpan.ask("out", measure="net", by="seat", quantile=[0.25, "90%"], no_report=True).data
    for seat, group in enumerate(found["groups"]):
        nets = table("out", "seats").filter(seat=seat)["net"].to_numpy()
        for level, each in group["quantiles"].items():
            assert (
                each["low"] <= each["value"] == np.quantile(nets, float(level), method="inverted_cdf") <= each["high"]
            )
    assert found["groups"][0]["quantiles"]["0.9"]["low"] < found["groups"][0]["quantiles"]["0.9"]["high"]
    assert "between 0 and 1" in cli("ask", "out", "--measure", "net", "--quantile", "50", code=2).stderr
