from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, is_a_little_wider, quick_run, snapshot, table
from scipy import stats

import manpan

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]


def diff(first="a", second="b", **options):
    return manpan.diff(first, second, **{"no_report": True, **options})


@pytest.mark.parametrize(("game", "rule"), list(zip(EVERY_GAME, [{"point_value": 300}] * 3, strict=True)))
def test_paired_runs_give_the_figures_of_balance(game, rule):
    size = {"game": game, "players": "heuristic", "matches": 100, "match_rounds": 20}
    quick_run("a", **size)
    quick_run("b", rules=rule, **size)
    (variant,) = manpan.balance(variants={"v": rule}, seed=1, no_report=True, stronger="heuristic", **size).data[
        "variants"
    ]
    before, found = snapshot("a"), diff().data
    assert found["paired"] and found["rules"] == {"point_value": [100, 300]} and snapshot("a") == before
    expected = variant["changes"] | variant["detail_changes"]
    shared = expected.keys() & found["changes"].keys()
    assert len(shared) > 20 and all(found["changes"][key] == expected[key] for key in shared)
    assert "money_per_round" in found["clear"]


def test_runs_with_other_deals_are_compared_as_wholes():
    quick_run("a", rounds=4000)
    quick_run("b", rounds=6000, seed=2)
    found = diff()
    oracle = stats.ttest_ind(*(table(each, "rounds")["money"] for each in "ba"), equal_var=False)
    assert is_a_little_wider(found.data["changes"]["money_per_round"], oracle.confidence_interval())
    assert not found.data["paired"] and not found.data["clear"] and not found.data["rules"]


def test_only_the_matches_that_both_have_are_paired():
    quick_run("a", rounds=500)
    quick_run("b", rounds=800)
    found = diff().data
    assert found["first"]["matches"] == found["second"]["matches"] == 500
    assert {each["value"] for each in found["changes"].values()} <= {0, None}


def test_runs_without_tables_are_compared_by_their_summaries():
    quick_run("a", rounds=3000, tables="none")
    quick_run("b", rounds=3000, tables="none", rules={"point_value": 200})
    found = diff().data
    assert not found["paired"] and "money_per_round" in found["clear"]


def test_the_page_names_the_players_and_keeps_titles_as_text():
    quick_run("a", rounds=3000, title="<i>Now</i>")
    quick_run("b", rounds=3000, players=["New=heuristic", "greedy"], title="Next")
    found = cli_json("diff", "a", "b", "--out", "out", "--title", "<script>")
    page = Path("out/report/index.html").read_text()
    assert "net_per_round[1]" in found["clear"] and "greedy → New" in page
    assert "&lt;i&gt;Now" in page and "<i>Now" not in page and "<title>&lt;script&gt;" in page


@pytest.mark.parametrize(
    ("words", "said"),
    [("a hoola", "one game"), ("a nowhere", "nowhere"), ("a a --out a", "a"), ("a a --no-report --title x", "--title")],
)
def test_refusals(words, said):
    quick_run("a", rounds=50)
    quick_run("hoola", rounds=50, game="hoola")
    before = snapshot(".")
    assert said in cli("diff", *words.split(), code=2).stderr and snapshot(".") == before
