import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, is_a_little_wider, quick_run, table, write
from scipy import stats

import manpan
from manpan.games.registry import find_game
from manpan.studies.balance import pictures, retune

pytestmark = pytest.mark.usefixtures("without_charts", "few_replays")


def study(**options):
    return manpan.balance(
        **{"seed": 1, "players": "heuristic", "stronger": "heuristic", "matches": 100, "match_rounds": 20, **options}
    ).data


def changes(variant):
    return variant["changes"] | variant["detail_changes"]


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_variant_equal_to_the_baseline_changes_nothing(game):
    (variant,) = study(game=game, vary={"point_value": [100]})["variants"]
    assert (variant["rules"], variant["status"]) == ({"point_value": 100}, "same_as_baseline")
    assert {(each["value"], each["low"], each["high"]) for each in changes(variant).values()} - {(None,) * 3} == {
        (0, 0, 0)
    }


@pytest.mark.slow
def test_a_variant_is_a_plain_run_and_its_change_is_paired():
    found = study(vary={"pibak_limit": "5"}, matches=None, match_rounds=None, rounds=5000, out="out")
    (variant,) = found["variants"]
    assert (
        variant["metrics"]
        == quick_run("plain", players="heuristic", rounds=5000, rules={"pibak_limit": 5}).data["metrics"]
    )
    oracle = stats.ttest_rel(*(table(f"out/arms/{arm}", "rounds")["money"] for arm in (variant["arm"], "baseline")))
    assert is_a_little_wider(variant["changes"]["money_per_round"], oracle.confidence_interval())
    assert "pibak_rate" in variant["clear"] and "pi-bak falls from" in variant["finding"]


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_rule_that_is_off_never_happens():
    (variant,) = study(vary={"chongtong_points": [0]})["variants"]
    assert variant["metrics"]["chongtong_rate"]["value"] == 0 < variant["metrics"]["chongtong_rate"]["high"]


@pytest.mark.slow
def test_it_says_when_a_rule_never_came_into_play_or_is_too_rare():
    vary = {"carry_limit": [2], "gobak_multiplier": [1], "three_ppeok_points": [0]}
    result = manpan.balance(vary=vary, rounds=1000, seed=1, players="greedy")
    carry, gobak, rare = result.data["variants"]
    assert [each["status"] for each in (carry, gobak, rare)] == ["never_in_play", "never_in_play", "few_differences"]
    assert "never came into play: no difference in 1,000 deals" in gobak["finding"] and "Go-rate" in gobak["finding"]
    for variant in (gobak, rare):
        change = variant["changes"]["mean_points"]
        assert (change["low"], change["high"]) == (None, None) and "mean_points" in variant["unreliable"]
        assert variant["changes"]["dealer_win_rate"]["low"] < 0 < variant["changes"]["dealer_win_rate"]["high"]
    assert f"needs about {rare['matches_needed']:,} matches" in rare["finding"] and "over 45,000" in gobak["finding"]


@pytest.mark.slow
def test_without_a_size_it_plays_on_until_a_rare_rule_has_an_interval(monkeypatch):
    asked = {"vary": {"three_ppeok_points": [0]}, "matches": None, "match_rounds": 1, "no_report": True}
    found = study(**asked, tables="none", out="out")
    assert 2000 < found["matches"] < 100_000 and found["extended_from"] is None
    assert found["variants"][0]["changes"]["money_per_round"]["low"] is not None
    assert manpan.balance(out="out", resume=True).data == found
    assert study(**asked | {"matches": found["matches"]})["variants"] == found["variants"]
    monkeypatch.setattr("manpan.jobs.sizing._CAP_ROUNDS", 2)
    capped = study(**asked)
    assert capped["matches"] <= 4000 < capped["variants"][0]["matches_needed"]


@pytest.mark.slow
def test_an_extended_study_allows_for_the_look_that_came_before():
    asked = {"vary": {"pibak_limit": [5]}, "target": ["go_rate<=0.9"], "no_report": True}
    study(**asked, out="out")
    extended, fresh = manpan.balance(out="out", resume=True, matches=200), study(**asked, matches=200)
    assert extended.data["extended_from"] == 100 and "extended from 100 matches" in extended.findings[-1]
    for part, name in (("changes", "money_per_round"), ("changes", "go_rate"), ("metrics", "go_rate")):
        wide, usual = (each["variants"][0][part][name] for each in (extended.data, fresh))
        assert wide["value"] == usual["value"] and wide["high"] - wide["low"] > 1.5 * (usual["high"] - usual["low"])


def test_a_target_on_the_tail_is_not_met_by_a_sample_that_has_hardly_seen_it():
    asked = {"vary": {"point_value": [100]}, "target": ["top_1_percent_share<=25%"], "no_report": True}
    found = study(**asked, matches=None, match_rounds=None, rounds=1000, seed=2)["baseline"]
    assert found["details"]["top_1_percent_share"]["value"] < 0.25 and [*found["targets"].values()] == ["undecided"]


@pytest.mark.slow
def test_the_default_player_gets_the_sign_of_a_lower_target_right():
    """With heuristic, the money in a round falls by about 500 won."""
    found = manpan.balance(vary={"target_score": [3]}, matches=300, seed=1, no_report=True, tables="none").data
    assert (
        found["strategies"][0]["label"] == "expert" and found["variants"][0]["changes"]["money_per_round"]["value"] > 0
    )


@pytest.mark.slow
def test_a_figure_that_an_arm_does_not_measure_is_never_zero():
    missions = {"missions": [{"name": "mine", "cards": ["1g", "3g"]}], "mission_unconditional_share": 0.25}
    variants = {"listed": missions, "refilled": {"refills": 1}}
    rules = {"mission_unconditional_share": 0.25, "fee_percent": 5, "bankroll": 5000}
    targets = ["mission:unconditional:drawn<=0.01", "money_growth_per_round>=0"]
    found = study(variants=variants, rules=rules, target=targets, no_report=True)
    (listed, refilled), baseline = found["variants"], found["baseline"]
    assert listed["details"]["mission:unconditional:drawn"]["low"] > 0.05
    assert listed["detail_changes"]["mission:unconditional:drawn"] == {"value": None, "low": None, "high": None, "n": 0}
    assert not any(name.startswith("mission:") for name in listed["clear"])
    assert [*baseline["targets"].values()] == ["undecided", "misses"]
    growth = [each["details"]["money_growth_per_round"]["value"] for each in (baseline, refilled)]
    assert growth[0] == -baseline["metrics"]["fee_per_round"]["value"]
    assert refilled["detail_changes"]["money_growth_per_round"]["value"] == pytest.approx(growth[1] - growth[0])


@pytest.mark.slow
def test_every_arm_has_a_label_of_its_own_and_notable_rounds_carry_it():
    variants = {"baseline": {"shake_multiplier": 10}, "pibak_limit=5": {"pibak_limit": 6}}
    found = study(vary={"pibak_limit": [5]}, variants=variants, out="out")
    labels = ["pibak_limit=5", "baseline #2", "pibak_limit=5 #2"]
    assert [variant["name"] for variant in found["variants"]] == labels
    biggest = pl.read_csv("out/report/tables/notable_rounds.csv").filter(pl.nth(0) == "Most points").rows()
    arms = dict(zip(["baseline", *labels], ["baseline", *(each["arm"] for each in found["variants"])], strict=True))
    assert {label: value for _, value, label, _ in biggest} == {
        label: table(f"out/arms/{arm}", "rounds")["points"].max() for label, arm in arms.items()
    }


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
        "--player",
        "heuristic",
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


@pytest.mark.slow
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
    assert other["changes_with"].keys() == {"cautious", "bold", "heuristic", "expert", "retuned"}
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
    monkeypatch.setattr(pictures, "_MOST_ROWS", 4)
    monkeypatch.setattr(pictures, "_MOST_LINES", 2)
    vary = {"point_value": [150, 50, 200], "bankroll": [10**8, 5000, 10]}
    found = study(vary=vary, grid=True, matches=10, out="out")
    html = Path("out/report/index.html").read_text(encoding="utf-8")
    ranked = sorted(found["variants"], key=lambda variant: variant["changes"]["money_per_round"]["value"])
    alt = re.search(r'alt="(Change: Money moved per round \(the 4 highest and lowest of 9 variants.*?)"', html)[1]
    assert ranked[-1]["rules"] == {"point_value": 200, "bankroll": 10**8}
    assert "Highest: point value 200 won, bankroll 100,000,000 won:" in alt and re.search(
        "Lowest: .*bankroll 10 won:", alt
    )
    assert "(the first 2 of 3 lines)" in html and "(the 5 of 9 variants" in html


@pytest.mark.slow
def test_the_findings_do_not_tell_that_what_is_switched_off_falls_to_0():
    found = manpan.balance(vary={"bombs": [False]}, players="greedy", rounds=20_000, seed=1, no_report=True)
    (variant,) = found.data["variants"]
    assert "bomb_per_round" in variant["clear"] and "money moved" in variant["finding"]
    assert "bomb per round" not in " ".join(found.findings)


@pytest.mark.parametrize("typed", ["12,500", "100,000", "12,500,25,500", "12,500원", "5, 12,500"])
def test_a_list_that_also_reads_as_one_number_is_refused(typed):
    for words in (("balance", "--vary", f"bankroll={typed}"), ("run", "--bankrolls", typed)):
        assert "mark thousands" in cli(*words, "--rounds", 5, code=2).stderr
    with pytest.raises(manpan.InputError, match="mark thousands"):
        manpan.balance(vary={"bankroll": typed})


@pytest.mark.slow
def test_a_list_that_can_be_read_only_one_way_is_taken_and_printed_so():
    vary = {"bankroll": "12, 500", "point_value": "1000,200", "carry_limit": "8,128"}
    found = study(vary=vary, matches=2, out="out")
    assert [value for each in found["variants"] for value in each["rules"].values()] == [12, 500, 1000, 200, 8, 128]
    assert "'bankroll=12, 500'" in Path("out/report/report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["", "# to do\n", "\ufeff[rules]\n"])
@pytest.mark.parametrize("command", ["run", "balance"])
def test_an_empty_config_is_refused(command, text):
    assert "sets nothing" in cli(command, write(Path("empty.toml"), text), code=2).stderr


def test_a_study_takes_twelve_targets():
    assert "limit of 12" in cli("balance", *["--target", "go_rate<=0.5"] * 13, code=2).stderr


@pytest.mark.slow
def test_without_a_report_the_figures_are_the_same():
    found = manpan.balance(vary={"bombs": [False]}, players="greedy", rounds=200, seed=1, no_report=True, out="out")
    assert found.report is None and not (found.folder / "report").exists()
    assert manpan.write_report("out").data["variants"] == found.data["variants"]
