"""`balance --solve`, what it and `tune --fit` refuse, and the ranking of rules by skill."""

from importlib import import_module

import pytest
from helpers import ROOT, SMALL_SERVICE, cli, cli_json

import manpan
from manpan.stats.estimate import Estimate
from manpan.studies.balance.ranking import ranks

pytestmark = pytest.mark.usefixtures("without_charts")
EXAMPLE = ROOT / "configs/economy/service.toml"
RICH = {"players": "greedy", "stronger": "heuristic", "rules": {"bankroll": 10**9}, "seed": 1}


def solved(span, *targets, **options):
    return manpan.balance(solve=span, target=targets, **{"rounds": 10_000, **RICH, **options})


@pytest.mark.slow
def test_solve_finds_a_known_answer():
    """Rounds have a mission as often as the setting says."""
    found = solved("mission_rate=0..1", "mission_round_rate<=0.3", out="out")
    assert found.data["solution"] == {"key": "mission_rate", "value": pytest.approx(0.29, abs=0.015), "confirmed": True}
    assert found.data["variants"][0]["rules"] == {"mission_rate": found.data["solution"]["value"]}
    assert found.data["solve"]["fresh"][-1]["seed"] != 1 and found.data["solve"]["not_monotone"] == []
    assert manpan.write_report("out").data == manpan.balance(out="out", resume=True).data == found.data
    assert "targets was" in cli("balance", "--resume", "--out", "out", "--target", "go_rate<=1", code=2).stderr


@pytest.mark.parametrize(
    ("study", "words", "span", "target"),
    [
        ("balance", ["--player", "greedy", "--rounds", 1000], "fee_percent=0..5", "fee_per_round<=30"),
        ("economy", [EXAMPLE, *SMALL_SERVICE.split()], "daily.gift=0..9000", "gifts_per_day<=100000"),
    ],
)
def test_an_interrupted_search_ends_as_an_unbroken_one_and_plays_no_value_twice(
    study, words, span, target, monkeypatch
):
    given = [study, *words, "--solve", span, "--target", target, "--seed", 1, "--no-report"]
    module = f"manpan.studies.{study}"
    whole, played, measure = cli_json(*given), [], import_module(f"{module}.measure").target_figures

    def interrupted(runner, design, key, plan, values):
        for value, got in measure(runner, design, key, plan, values):
            played.append((plan.seed, value))
            yield value, got
            if len(played) in (3, 10):
                raise KeyboardInterrupt

    monkeypatch.setattr(f"{module}.study.target_figures", interrupted)
    first = cli(*given, "--out", "out", code=130).stderr
    assert "Expected time of the search" in first and "--resume" in first
    resume = study, "--resume", "--out", "out"
    assert "unfinished" in cli("report", "out", code=2).stderr
    assert "targets was" in cli(*resume, "--target", f"{target}0", code=2).stderr
    assert "solve was" in cli(*resume, "--solve", f"{span}0", code=2).stderr
    cli(*given, *resume[1:], code=130)
    resumed = cli_json(*resume)
    assert all(resumed[key] == whole[key] for key in ("solve", "solution", "baseline", "variants"))
    assert len(played) == len(set(played)) > 10


@pytest.mark.slow
def test_solve_finds_a_window_between_the_values_swept():
    found = solved("mission_rate=0..1", "mission_round_rate>=0.39", "mission_round_rate<=0.46").data
    ((low, high),) = found["solve"]["meeting"]
    assert 0.39 < low < high < 0.46 and low <= found["solution"]["value"] <= high


@pytest.mark.slow
def test_solve_says_when_there_is_no_single_boundary():
    none, every = (solved("fee_percent=0..10", f"fee_per_round{bound}", rounds=1000) for bound in (">=1e6", "<=1e6"))
    assert none.data["solution"] is None and none.findings[0].startswith("No value of fee")
    assert every.data["solution"]["value"] == 10 and every.findings[0].startswith("Every value")
    turning = solved("money_limit=0..5000", "money_per_round<=500", rounds=1000, preset="plain")
    assert "is not monotone" in " ".join(turning.findings)
    assert turning.data["solution"]["value"] == pytest.approx(500, abs=15)


@pytest.mark.slow
def test_a_value_that_fails_its_confirmation_is_not_called_the_answer(monkeypatch):
    monkeypatch.setattr("manpan.optimise.solving._FRESH_SIZE", 1)
    monkeypatch.setattr("manpan.optimise.solving._CONFIRMATIONS", 1)
    studies = (
        solved("mission_rate=0..1", "mission_round_rate<=0.3", rounds=500, seed=n, no_report=True) for n in range(9)
    )
    found = next(each for each in studies if each.data["solution"] and not each.data["solution"]["confirmed"])
    assert found.findings[0].startswith("No value of mission rate is confirmed")
    assert "The answer is" not in " ".join(found.findings)


@pytest.mark.slow
def test_a_target_may_name_a_player():
    table = {"players": ["random", "greedy"], "rules": {}, "rounds": None, "matches": 400, "match_rounds": 10}
    by_number, by_label = (
        solved("point_value=10..10000", f"own_bust_rate[{who}]<=20%", **table).data for who in (1, "random")
    )
    assert by_number["solution"] == by_label["solution"]
    risks = {name: each["own_bust_rate"] for name, each in by_number["variants"][0]["by_strategy"].items()}
    assert risks["greedy"]["high"] < 0.1 < risks["random"]["high"] <= 0.2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("balance --solve point_value=1..5", "needs a target"),
        ("balance --solve point_value=1..5 --vary bombs=no --target go_rate<=1", "place of variants"),
        ("balance --solve point_value=5 --target go_rate<=1", "not a range"),
        ("balance --solve point_value=5..1 --target go_rate<=1", "must be below"),
        ("balance --solve point_value=0..5 --target go_rate<=1", "from 1 to"),
        ("balance --solve push=off..pot --target go_rate<=1", "not a number"),
        ("balance --target bust_rate[1]<=0.1", "Use own_bust_rate"),
        ("balance --target go_rate[3]<=0.1", "from 1 to 2"),
        ("tune --fit go_rate=38", "Write 0.55 or 55%"),
        ("tune --fit go_rat=0.3", "'go_rate'"),
        ("tune --fit mean_points=-3", "never below 0"),
        ("tune random --fit go_rate=0.3", "no parameters"),
        ("tune expert:rollouts=4 --fit go_rate=0.3", "Leave out either"),
    ],
)
def test_refusals(words, said):
    assert said in cli(*words.split(), code=2).stderr


@pytest.mark.slow
def test_skill_is_ranked_on_a_measure_that_doubling_leaves_alone():
    variants = {
        "doubled": {"point_value": 200},
        "lottery": {"chongtong_points": 100, "three_ppeok_points": 100, "target_score": 30},
    }
    found = manpan.balance(variants=variants, rounds=16_000, **RICH).data
    baseline, (doubled, lottery) = found["baseline"], found["variants"]
    assert doubled["details"]["skill_share"] == pytest.approx(baseline["details"]["skill_share"])
    assert (baseline["skill_rank"], doubled["skill_rank"], doubled["skill_tied_with"]) == (1, 1, ["baseline"])
    assert (lottery["skill_rank"], lottery["skill_tied_with"]) == (3, [])


def test_overlapping_intervals_leave_the_order_open():
    found = ranks(
        {name: Estimate(value, value - 1, value + 1, 9) for name, value in zip("abcd", (5, 9, 4, 2.5), strict=True)}
    )
    assert {name: str(rank) for name, rank in found.items()} == {
        "b": "1",
        "a": "between 2 and 3",
        "c": "between 2 and 4",
        "d": "between 3 and 4",
    }


@pytest.mark.slow
@pytest.mark.usefixtures("without_charts")
def test_a_charts_variant_is_the_chart_under_that_rule():
    size = {"players": "heuristic", "matches": 300, "match_rounds": 20, "seed": 1}
    varied = manpan.chart(vary={"gobak_multiplier": "10"}, out="varied", **size)
    (variant,) = varied.data["variants"]
    assert variant["charts"] == manpan.chart(rules={"gobak_multiplier": 10}, out="alone", **size).data["charts"]
    assert varied.data["charts"] == manpan.chart(out="plain", **size).data["charts"] != variant["charts"]
    assert (
        varied.findings[0].startswith("With go-bak multiplier 10,")
        and manpan.write_report("varied").data == varied.data
    )
    with pytest.raises(manpan.InputError, match="limit of 12"):
        manpan.chart(vary={"target_score": range(3, 16)})
