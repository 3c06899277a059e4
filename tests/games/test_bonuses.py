"""The list `bonuses`, in every game."""

import math
import operator
import tempfile

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, same_rows, sized, table, values_of, write
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.games.registry import find_game

SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RICH = {"bankroll": 10**12, "point_value": 1}
JJOKS = {"name": "쪽 두 번", "when": "jjoks >= 2", "multiplier": 2}
STREAK = {"name": "연승", "when": "wins_before >= 3 and loser_pi < 10", "points": 3}


def bonus(when, **terms):
    return {"bonuses": [{"name": "b", "when": when, **terms}]}


def holds(when, winner, loser):
    def value(fact):
        return loser[fact.removeprefix("loser_")] if fact.startswith("loser_") else winner[fact]

    return all(SIGNS[sign](value(fact), int(n)) for fact, sign, n in map(str.split, when.split(" and ")))


def rounds_with_seats(folder):
    """Each round's row, with its seats' rows. Those gain the facts that no column holds."""
    seats = table(folder, "seats").partition_by("match", "round", as_dict=True)
    for row in table(folder, "rounds").iter_rows(named=True):
        own = seats[row["match"], row["round"]].to_dicts()
        if row["round"] == 0:
            wins, losses = [0] * len(own), [0] * len(own)
        for seat, each in enumerate(own):
            each |= {"is_dealer": seat == row["dealer"], "turns": row["turns"]}
            each |= {"wins_before": wins[seat], "losses_before": losses[seat]}
            each["registered_turn"] = each.get("registered_turn") or 0
            if row["winner"] is not None:
                won = seat == row["winner"]
                wins[seat], losses[seat] = (wins[seat] + 1) * won, (losses[seat] + 1) * (not won)
        yield row, own


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
@settings(max_examples=sized(8, soak=300))
@given(data=st.data())
def test_random_bonuses_can_be_recomputed_from_the_tables(game, data):
    """`random` ignores the rules, so a run without the bonuses has the same play and gives each loser's multiplier."""
    listed = data.draw(values_of("bonuses", find_game(game).rules.declared()["bonuses"]))
    plain = {"hoola": {"scoring": "points", "thank_you_bak": False, "stop_bak": "double"}, "gostop": {"dokbak": False}}
    rules = RICH | plain.get(game, {}) | ({} if game == "hoola" else {"gukjin": "animal"})
    with tempfile.TemporaryDirectory() as folder:
        for name, more in (("with", listed), ("without", [])):
            players = "greedy" if game == "hoola" else "random"
            options = {"players": players, "matches": 12, "match_rounds": 12, "events": 0, "jobs": 1}
            quick_run(f"{folder}/{name}", game=game, rules=rules | {"bonuses": more}, **options)
        both = list(zip(*(rounds_with_seats(f"{folder}/{name}") for name in ("with", "without")), strict=True))
    for (row, seats), (before, seats_before) in both:
        judged = row["winner"] is not None and (game == "hoola" or row["outcome"] == "stop")
        losers = [seat for seat in range(len(seats)) if judged and seat != row["winner"]]
        met = {
            seat: [each for each in listed if holds(each["when"], seats[row["winner"]], seats[seat])] for seat in losers
        }
        for each in listed:
            assert bool(row[f"bonus:{each['name']}"]) == any(each in own for own in met.values())
        if not losers:
            assert row["points"] == before["points"]
        for seat in losers if not any(each.get("side_payments") for each in seats) else ():
            paid, paid_before = (-each[seat]["net"] for each in (seats, seats_before))
            base = seats_before[seat]["base"] if game == "hoola" else base_of(before, seats_before)
            if base and row["outcome"] != "stop_failed":
                added, factor = sum(b["points"] for b in met[seat]), math.prod(b["multiplier"] for b in met[seat])
                assert paid * base == paid_before * (base + added) * factor or paid >= 10**9


def base_of(row, seats):
    return seats[row["winner"]]["score"] + row["go_bonus"] + row["mission_bonus"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "off", "restated"),
    [
        ("matgo", "pibak_multiplier", "pi >= 10 and loser_pi <= 7 and loser_pi > 0"),
        ("matgo", "gwangbak_multiplier", "gwang >= 3 and loser_gwang = 0"),
        ("gostop", "meongbak_multiplier", "animals >= 7"),
        ("hoola", "unregistered_multiplier", "loser_registered_turn = 0"),
    ],
)
def test_restating_a_built_in_rule_settles_the_same_money(game, off, restated):
    rules = {} if game == "hoola" else {"gukjin": "animal"}
    for name, more in (("built-in", {}), ("listed", {off: 1, **bonus(restated, multiplier=2)})):
        quick_run(name, game=game, rules=rules | more, players="greedy", matches=300, events=0)
    assert table("built-in", "seats")["net"].equals(table("listed", "seats")["net"])
    assert table("listed", "rounds")["bonus:b"].sum() > 10


@pytest.mark.slow
@pytest.mark.parametrize("player", ["heuristic", "expert"])
@pytest.mark.parametrize(("game", "when"), [("matgo", "jjoks >= 11"), ("hoola", "wins_before >= 11")])
def test_a_bonus_out_of_reach_changes_no_move(game, when, player):
    for name, rules in (("without", {}), ("with", bonus(when, multiplier=5))):
        quick_run(name, game=game, rules=rules, players=player, matches=100, match_rounds=5, events="all")
    assert same_rows("without", "with")


@pytest.mark.slow
@pytest.mark.parametrize("player", ["heuristic", "expert"])
@pytest.mark.parametrize(
    ("game", "when"), [("matgo", "goes = 0"), ("gostop", "goes >= 2"), ("hoola", "registered_turn >= 4")]
)
def test_the_built_in_players_play_for_a_bonus(game, when, player):
    def met(multiplier):
        rules = bonus(when, multiplier=multiplier)
        quick_run(str(multiplier), game=game, rules=rules, players=player, rounds=6000, events=0)
        return table(str(multiplier), "rounds")["bonus:b"].sum()

    assert met(4) - (usual := met(1)) > 4 * math.sqrt(usual)


def test_score_adds_points_before_the_multipliers_and_names_each_bonus():
    cards = {"rules": {"bonuses": [JJOKS, STREAK]}, "winner": "1g 3g 8g", "loser": "11g", "go": 1}
    found = manpan.score("matgo", fact=["쪽=2", "wins_before=3"], **cards)
    assert found.figures["points"] == (3 + 1 + 3) * 2 and {"쪽 두 번: ×2", "연승: +3"} <= set(found.lines)
    assert manpan.score("matgo", fact=["jjoks=1"], **cards).figures["points"] == 4


def test_each_loser_is_judged_apart_and_may_owe_nothing():
    rules = bonus("loser_pi = 0 and loser_gwang = 0", multiplier=0)
    found = manpan.score("gostop", rules=rules, winner="1g 3g 8g", loser=["", "11g"])
    assert found.figures["points"] == 3


@pytest.mark.parametrize(
    ("when", "said"),
    [
        ("jjok >= 2", "'jjoks'"),
        ("loser_ribon < 1", "'loser_ribbons'"),
        ("layoffs > 1", "layoffs"),
        ("jjoks >= 2 or goes > 0", "write two bonuses"),
        (" and ".join(["goes > 0"] * 5), "1 to 4 comparisons"),
        ("jjoks >= 1.5", "whole number"),
        ("", "comparisons"),
    ],
)
def test_a_bad_condition_is_refused_by_the_name_of_its_bonus(when, said):
    with pytest.raises(manpan.InputError) as refusal:
        quick_run("out", rules={"bonuses": [JJOKS | {"when": when}]})
    assert "쪽 두 번" in str(refusal.value) and said in str(refusal.value)


@pytest.mark.parametrize("when", ["연승 >= 3 그리고 패자 피 < 10장", "ＷＩＮＳ_before≥3 AND 패자의 피<10"])
def test_a_condition_may_be_korean_and_is_read_back_in_words(when, tmp_path):
    preset = write(tmp_path / "mine.toml", f'[[rules.bonuses]]\nname = "연승"\nwhen = "{when}"\npoints = 3')
    assert (
        "연승: +3" in (words := " ".join(cli("rules", "matgo", "--preset", preset).stdout.split()))
        or "3 points" in words
    )
    assert "winning streak is at least 3" in words and "the loser's pi" in words


@pytest.mark.slow
@pytest.mark.usefixtures("without_charts")
def test_a_bonus_is_in_the_report_the_replay_and_ask():
    name = "=1+<b>{x}"
    rules = {"bonuses": [{"name": name, "when": "wins_before >= 1", "points": 2}]}
    found = quick_run("out", rules=rules, matches=30, match_rounds=10, events="all", no_report=False)
    assert {f"bonus:{name}:{each}" for each in ("rate", "contribution", "money")} <= found.data["details"].keys()
    assert "<b>{x}" not in (found.folder / "report/index.html").read_text()
    match, round_ = table("out", "rounds").filter(pl.col(f"bonus:{name}")).select("match", "round").row(0)
    assert f"{name}: +2" in cli("replay", "out", "--match", match, "--round", round_).stdout
    asked = cli_json("ask", "out", "--measure", f'"bonus:{name}"', "--where", "wins and wins_before = 0", "--no-report")
    assert asked["groups"][0]["estimate"]["value"] == 0
    cli("verify", "out")


@pytest.mark.slow
def test_a_bot_sees_the_streaks():
    match = manpan.Match("matgo", seed=1, match_rounds=6, rules=RICH)
    seen = set()
    while not match.over:
        view = match.view
        seen.add((tuple(view.wins_before), tuple(view.losses_before)))
        match.play(view.moves[0])
    assert len(seen) > 2 and all(wins == losses[::-1] for wins, losses in seen)
