import re
import shutil
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, strict_json, table, write
from scipy import stats

import manpan
from manpan.games.registry import find_game
from manpan.studies.balance import charts, retune

pytestmark = pytest.mark.usefixtures("without_charts")


def study(**options):
    return manpan.balance(**{"seed": 1, "matches": 100, "match_rounds": 20, **options}).data


def changes(variant):
    return variant["changes"] | variant["detail_changes"]


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_variant_equal_to_the_baseline_changes_nothing(game):
    (variant,) = study(game=game, vary={"point_value": [100]})["variants"]
    assert (variant["rules"], variant["status"]) == ({"point_value": 100}, "same_as_baseline")
    assert {(each["value"], each["low"], each["high"]) for each in changes(variant).values()} - {(None,) * 3} == {
        (0, 0, 0)
    }


def test_a_variant_is_a_plain_run_and_its_change_is_paired():
    found = study(vary={"pibak_limit": "5"}, matches=None, match_rounds=None, rounds=5000, out="out")
    (variant,) = found["variants"]
    assert (
        variant["metrics"]
        == quick_run("plain", players="heuristic", rounds=5000, rules={"pibak_limit": 5}).data["metrics"]
    )
    oracle = stats.ttest_rel(*(table(f"out/arms/{arm}", "rounds")["money"] for arm in (variant["arm"], "baseline")))
    change = variant["changes"]["money_per_round"]
    assert (change["low"], change["high"]) == pytest.approx(oracle.confidence_interval())
    assert "pibak_rate" in variant["clear"] and "pi-bak falls from" in variant["finding"]


@pytest.mark.parametrize("game", EVERY_GAME)
def test_doubling_the_stakes_and_the_bankroll_changes_only_money(game):
    found = study(game=game, rules={"bankroll": 20_000}, variants={"double": {"point_value": 200, "bankroll": 40_000}})
    (variant,) = found["variants"]
    moved = {name for name, change in changes(variant).items() if change["value"]}
    assert "money_per_round" in moved and moved <= {
        "money_per_round",
        "unpaid_per_round",
        "dealer_net",
        "next_seat_net",
        "last_seat_net",
        "side_payments_per_round",
        "stop_gain",
    }
    assert (
        variant["metrics"]["money_per_round"]["value"] == 2 * found["baseline"]["metrics"]["money_per_round"]["value"]
    )


def test_a_rule_that_is_off_never_happens():
    (variant,) = study(vary={"chongtong_points": [0]})["variants"]
    assert variant["metrics"]["chongtong_rate"]["value"] == 0 < variant["metrics"]["chongtong_rate"]["high"]


def test_it_says_when_a_rule_never_came_into_play_or_is_too_rare():
    vary = {"carry_limit": [2], "gobak_multiplier": [1], "three_ppeok_points": [0]}
    result = manpan.balance(vary=vary, rounds=1000, seed=1, players="greedy")
    carry, gobak, rare = result.data["variants"]
    assert [each["status"] for each in (carry, gobak, rare)] == ["never_in_play", "never_in_play", "few_differences"]
    assert "never came into play: no difference in 1,000 deals" in gobak["finding"] and "Go-rate" in gobak["finding"]
    assert "mean_points" in rare["unreliable"] and any(
        "Warning" in each and "three_ppeok_points=0" in each for each in result.findings
    )


@pytest.mark.slow
def test_a_bare_study_tries_every_rule_and_ranks_by_money():
    variants = study(game="hoola", matches=30)["variants"]
    tried = {name for name, setting in find_game("hoola").rules.declared().items() if setting.instead is not None}
    sizes = [abs(variant["changes"]["money_per_round"]["value"]) for variant in variants]
    assert {name for variant in variants for name in variant["rules"]} == tried and sizes == sorted(sizes, reverse=True)


@pytest.mark.slow
def test_grids_presets_files_and_targets(tmp_path):
    write(tmp_path / "house.toml", "[rules]\ndan_points = 5")
    write(tmp_path / "s.toml", 'against = ["house.toml", "plain"]\n[variants.Mild]\npoints_limit = 30')
    targets = [
        word
        for target in ("dealer_win_rate<=90%", "mean_points<=5", "dealer_win_rate>=0.555")
        for word in ("--target", target)
    ]
    found = cli_json(
        "balance",
        "s.toml",
        "--grid",
        "--vary",
        "pibak_limit=5,6",
        "--vary",
        "bombs=true,false",
        "--rounds",
        500,
        "--seed",
        1,
        *targets,
    )
    assert [variant["rules"] for variant in found["variants"]][:5] == [
        *({"pibak_limit": limit, "bombs": bombs} for limit in (5, 6) for bombs in (True, False)),
        {"dan_points": 5},
    ]
    assert [variant["name"] for variant in found["variants"]][4:] == ["house.toml", "plain", "Mild"]
    assert list(found["baseline"]["targets"].values()) == ["meets", "misses", "undecided"]


def test_skill_against_luck():
    found = study(vary={"points_limit": [10]}, matches=None, match_rounds=None, rounds=2000, out="out")
    details = found["baseline"]["details"]
    nets = [
        net / 100
        for seat in (0, 1)
        for net in table(f"out/arms/baseline-skill-seat-{seat}", "seats").filter(seat=seat)["net"]
    ]
    assert details["skill_edge"]["value"] == pytest.approx(stats.tmean(nets))
    assert details["rounds_to_be_ahead"]["value"] == pytest.approx(
        1.6449**2 * stats.tvar(nets) / stats.tmean(nets) ** 2, rel=1e-3
    )
    assert found["variants"][0]["detail_changes"]["skill_edge"]["high"] < 0


@pytest.mark.slow
def test_other_players_are_tried_and_sign_changes_flagged(monkeypatch):
    monkeypatch.setattr(retune, "_GENERATIONS", 1)
    same, other = study(game="hoola", vary={"players": [4, 2]}, robust=True, retune=True, out="out")["variants"]
    assert other["changes_with"].keys() == {"cautious", "bold", "expert", "retuned"}
    assert {change["value"] for panel in same["changes_with"].values() for change in panel.values()} == {0}
    flipped = {
        (name, panel)
        for panel, changed in other["changes_with"].items()
        for name, change in changed.items()
        if name in other["clear"] and change["value"] * other["changes"][name]["value"] < 0
    }
    assert {(flag["metric"], flag["players"]) for flag in other["sign_changes"]} == flipped
    quick_run("again", game="hoola", players="out/tuned/baseline.toml", rounds=1)


@pytest.mark.slow
def test_a_study_resumes_and_reports_on_what_it_has():
    whole = study(vary={"pibak_limit": [5, 6]}, out="out")
    shutil.rmtree("out/arms/variant-002")
    assert "unfinished" in manpan.write_report("out").findings[0]
    assert "variants was" in cli("balance", "--resume", "--out", "out", "--vary", "pibak_limit=4", code=2).stderr
    assert cli_json("balance", "--resume", "--out", "out")["variants"] == whole["variants"]
    assert manpan.verify("out").ok and Path("out/report/tables/changes.csv").exists()


@pytest.mark.slow
def test_vary_flags_add_to_a_study_files_and_resuming_keeps_the_language(tmp_path):
    write(tmp_path / "s.toml", "[vary]\nPIBAK_LIMIT = [9]\ndan_points = [4]")
    found = cli_json("balance", "s.toml", "--vary", "pibak_limit=5", "--rounds", 50, "--lang", "ko", "--out", "out")
    assert [variant["rules"] for variant in found["variants"]] == [{"dan_points": 4}, {"pibak_limit": 5}]
    cli("balance", "--resume", "--out", "out", "--rounds", 60)
    assert '<html lang="ko">' in Path("out/report/index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_picture_with_too_many_variants_says_so_and_keeps_both_extremes(monkeypatch):
    monkeypatch.setattr(charts, "_MOST_ROWS", 4)
    monkeypatch.setattr(charts, "_MOST_LINES", 2)
    vary = {"point_value": [150, 50, 200], "bankroll": [10**8, 5000, 10]}
    found = study(vary=vary, grid=True, matches=10, out="out")
    html = Path("out/report/index.html").read_text(encoding="utf-8")
    ranked = sorted(found["variants"], key=lambda variant: variant["changes"]["money_per_round"]["value"])
    alt = re.search(r'alt="(Change: Money moved per round \(the 4 highest and lowest of 9 variants.*?)"', html)[1]
    assert f"Highest: {ranked[-1]['name']}:" in alt and re.search("Lowest: point_value=\\d+, bankroll=10:", alt)
    assert "(the first 2 of 3 lines)" in html and "(the 5 of 9 variants" in html


def test_the_findings_do_not_tell_that_what_is_switched_off_falls_to_0():
    found = manpan.balance(vary={"bombs": [False]}, players="greedy", rounds=20_000, seed=1, no_report=True)
    (variant,) = found.data["variants"]
    assert "bomb_per_round" in variant["clear"] and "money moved" in variant["finding"]
    assert "bomb per round" not in " ".join(found.findings)


def test_a_list_that_looks_like_one_number_is_read_aloud():
    ended = cli("balance", "--vary", "bankroll=12,500", "--rounds", 5, "--json")
    assert "bankroll=12,500 is read as 2 values: 12 and 500" in ended.stderr
    assert [variant["rules"]["bankroll"] for variant in strict_json(ended.stdout)["variants"]] == [12, 500]


def test_without_a_report_the_figures_are_the_same():
    found = manpan.balance(vary={"bombs": [False]}, players="greedy", rounds=200, seed=1, no_report=True, out="out")
    assert found.report is None and not (found.folder / "report").exists()
    assert manpan.write_report("out").data["variants"] == found.data["variants"]
