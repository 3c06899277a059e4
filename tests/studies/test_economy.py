import json
import signal
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import EVERY_GAME, ROOT, cli, cli_json, forge, same_rows, sized, start, table, wait_until, write
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import manpan
from manpan.simulate.service.tables import inequality

pytestmark = pytest.mark.usefixtures("without_charts")
ALL = ("days", "groups", "channels", "seating", "flows", "sittings")
LOW, HIGH = (
    {"name": "low", "entry": 700, "rules": {"fee_percent": 5}},
    {"name": "high", "entry": 7000, "rules": {"point_value": 1000, "fee_percent": 10}},
)
WEAK = {"name": "weak", "player": "random", "count": 30, "bankroll": 3000, "sittings": 2, "rounds": 5, "cushion": 3}
STRONG = WEAK | {"name": "strong", "player": "greedy", "count": 20, "bankroll": 50_000, "rounds": 8}
SERVICE = {"channels": [LOW, HIGH], "groups": [WEAK, STRONG], "daily": {"refills": 2, "refill_amount": 3000}}
FILE = """
    days = 3
    worlds = 2
    seed = 1
    [[channels]]
    name = "low"
    entry = 700
    [[groups]]
    name = "all"
    player = "greedy"
    count = 10
    bankroll = 5000
    sittings = 2
    rounds = 5
"""


def played(out=None, **options):
    return manpan.economy(**SERVICE | {"days": 4, "worlds": 3, "seed": 1, "no_report": True, "out": out} | options)


@pytest.fixture
def short_shards(monkeypatch):
    monkeypatch.setattr("manpan.studies.economy.measure._SHARD_SEATS", 250)


@st.composite
def services(draw):
    scale, small = draw(st.sampled_from([1, 10**5])), st.integers(0, 3)

    def won(*amounts):
        return draw(st.sampled_from(amounts)) * scale

    def channel(name):
        rules = {"point_value": won(1, 100), "fee_percent": draw(st.sampled_from([0, 7.25, 50]))}
        entry = won(0, 500, 3000)
        return {
            "name": name,
            "entry": entry,
            "ceiling": won(0, 0, 3000, 9000),
            "rules": rules | {"win_cap": draw(small) * 33},
        }

    def group(name):
        sizes = {"count": draw(st.integers(0, 12)), "joining": draw(small), "quits_after": draw(small)}
        habits = {
            "sittings": draw(st.floats(0, 4)),
            "rounds": draw(st.integers(1, 9)),
            "cushion": draw(st.floats(0, 4)),
        }
        return {"name": name, "player": "greedy", "bankroll": won(0, 600, 3000, 10**7), **sizes, **habits}

    return {
        "game": draw(st.sampled_from(EVERY_GAME)),
        "daily": {
            "refills": draw(small),
            "refill_amount": won(3000, 10**7),
            "gift": won(0, 300),
            "loss_limit": won(0, 400),
        },
        "channels": [channel(name) for name in "abc"[: draw(st.integers(1, 3))]],
        "groups": [group(name) for name in "abc"[: draw(st.integers(1, 3))]],
    }


def check_choice(seat, channels, cushion):
    admitting = [
        each for each in channels.values() if max(each["entry"], 1) <= seat["opening"] <= (each["ceiling"] or 10**18)
    ]
    allowed = [each["entry"] for each in admitting if cushion * max(each["entry"], 1) <= seat["opening"]]
    taken = channels[seat["channel"]]
    assert taken in admitting and taken["entry"] == (
        max(allowed) if allowed else min(each["entry"] for each in admitting)
    )


def check_account(seats, group, daily, lowest):
    """Follow one account from sitting to sitting."""
    all_ins, day, balance = 0, None, None
    for seat in seats:
        assert not 0 < group["quits_after"] <= all_ins
        if seat["day"] != day:
            balance = None if day is None else balance + (seat["day"] - day) * daily["gift"]
            day, net, refills = seat["day"], 0, 0
        assert not 0 < daily["loss_limit"] <= -net
        if (
            balance is not None and seat["opening"] != balance
        ):  # It may also have been refilled on a day without a seat.
            refills += seat["opening"] == daily["refill_amount"]
            assert balance < lowest and 0 < daily["refills"] >= refills and seat["opening"] >= daily["refill_amount"]
        balance, net, all_ins = seat["closing"], net + seat["closing"] - seat["opening"], all_ins + seat["all_in"]
        assert seat["all_in"] == (balance < lowest) and balance >= 0
        yield seat["match"], balance < seat["entry"] or 0 < daily["loss_limit"] <= -net


@pytest.mark.slow
@settings(max_examples=sized(25, soak=2000), deadline=None)
@given(services())
def test_any_service_keeps_its_books_and_its_limits(tmp_path_factory, service):
    try:
        folder = manpan.economy(
            **service, days=4, worlds=1, slots=4, seed=1, no_report=True, out=tmp_path_factory.mktemp("e")
        ).folder
    except manpan.InputError as error:
        assume(not any(cause in str(error) for cause in ("admits", "A table needs")))
        raise
    days, seats, money = table(folder, "days"), table(folder, "sittings"), 0
    channels, groups = ({each["name"]: each for each in service[kind]} for kind in ("channels", "groups"))
    for day in days.iter_rows(named=True):
        money += day["joined"] + day["gifts"] + day["refills"] - day["fees"] - day["left"]
        today = seats.filter(day=day["day"])
        assert (
            day["money"] == money and (today["opening"] - today["closing"]).sum() == day["fees"] == today["fees"].sum()
        )
        assert day["rounds"] == today.filter(seat=0)["rounds"].sum()
    assert table(folder, "balances").filter(day=3)["balance"].sum() == money
    assert not seats.select("day", "slot", "account").is_duplicated().any()
    entries = {name: max(each["entry"], 1) for name, each in channels.items()}
    seats, had_to_leave = (
        seats.with_columns(entry=pl.col("channel").replace_strict(entries, return_dtype=pl.Int64)),
        set(),
    )
    for rows in (each.to_dicts() for each in seats.partition_by("account")):
        group = groups[rows[0]["group"]]
        had_to_leave |= {
            match for match, must in check_account(rows, group, service["daily"], min(entries.values())) if must
        }
        for seat in rows:
            check_choice(seat, channels, group["cushion"])
    for (match,), rows in seats.partition_by("match", as_dict=True).items():
        most = min(groups[name]["rounds"] for name in rows["group"])
        assert rows["rounds"][0] == most or (0 < rows["rounds"][0] < most and match in had_to_leave)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_one_channel_and_one_group_give_the_figures_of_a_run(game):
    rules, group = {"fee_percent": 5}, STRONG | {"count": 240, "bankroll": 10**9, "sittings": 3}
    own = played(game=game, rules=rules, channels=[{"name": "a", "entry": 1}], groups=[group], daily={}, worlds=10)
    run = manpan.run(
        game=game,
        rules=rules | {"bankroll": 10**9},
        players="greedy",
        matches=10_000,
        match_rounds=8,
        seed=2,
        no_report=True,
    )
    for name in ("money_per_round", "fee_per_round", "mean_points", "dealer_win_rate"):
        one, other = own.metrics[name], run.metrics[name]
        assert not one.is_above(other) and not other.is_above(one) and one.reach < 0.05 * one.value
    assert own.metrics["seats_per_day"].value + own.metrics["waiting_per_day"].value == pytest.approx(720, rel=0.02)
    assert own.metrics["money_growth_per_day"].value == -own.metrics["fees_per_day"].value


def test_a_sitting_ends_with_the_first_round_that_makes_somebody_leave():
    seats = table(played("out", daily={"loss_limit": 2000}, days=1, slots=2, worlds=1).folder, "sittings").filter(
        slot=0
    )
    for rows in seats.partition_by("match")[::3]:
        (replay,) = manpan.replay("out", rows["match"][0], story=False)
        floors = np.maximum(rows["opening"] - 1999, 700 if rows["channel"][0] == "low" else 7000).to_numpy()
        below = [(np.array(each["balances"]) < floors).any() for each in replay.rounds]
        assert replay.rounds[-1]["balances"] == rows["closing"].to_list() and not any(below[:-1])
        assert below[-1] or len(below) == rows["most_rounds"][0]
    assert (seats["rounds"] < seats["most_rounds"]).any()


def test_each_group_has_its_own_player_and_the_flows_say_who_wins():
    rich = [each | {"bankroll": 10**9} for each in (WEAK, STRONG | {"player": "heuristic"})]
    data = played(groups=rich, channels=[LOW | {"rules": {}}], daily={}, worlds=5).data
    (flow,) = data["won_from"]
    assert flow["group"] == "weak" and flow["won_per_day"]["high"] < 0
    assert flow["won_per_day"]["value"] == pytest.approx(data["by_group"]["weak"]["net_per_day"]["value"])
    assert data["metrics"]["money_growth_per_day"] == {"value": 0, "low": 0, "high": 0, "n": 5}


def test_the_headline_figures_follow_from_the_tables():
    result = played(groups=[WEAK | {"joining": 2, "quits_after": 2}, STRONG], daily=SERVICE["daily"] | {"gift": 50})
    days, seats, metrics = table(result.folder, "days"), table(result.folder, "sittings"), result.metrics
    assert metrics["money_growth_per_day"].value == pytest.approx((days.filter(day=3)["money"].mean() - 1_090_000) / 4)
    assert metrics["refills_per_day"].value == pytest.approx(days["refills"].mean()) and days["left"].sum() > 0
    by_day = seats.group_by("world", "day", "account", "group").agg((pl.col("closing") < 700).any())
    assert metrics["all_in_rate"].value == pytest.approx(by_day["closing"].mean())
    assert result.data["by_group"]["weak"]["all_in_rate"]["value"] == pytest.approx(
        by_day.filter(group="weak")["closing"].mean()
    )
    assert result.data["by_channel"]["high"]["fees_per_day"]["value"] == pytest.approx(
        seats.filter(channel="high")["fees"].sum() / 12
    )
    assert all(each.low <= each.value <= each.high for each in metrics.values())


def test_the_gini_coefficient():
    assert inequality(np.array([5] * 20)) == (0, 5, 10)
    assert inequality(np.array([0, 0, 8, 0])) == (0.75, 0, 8)


def test_rows_are_the_same_on_any_workers_in_any_shards_and_after_more_worlds(monkeypatch):
    whole = played("whole", jobs=1)
    monkeypatch.setattr("manpan.studies.economy.measure._SHARD_SEATS", 1)
    played("parts", worlds=2, jobs=2)
    again = manpan.economy(out="parts", resume=True, worlds=3)
    assert same_rows("whole", "parts", ALL) and whole.metrics == again.metrics and again.report is None
    assert played("bare", tables="none").metrics == whole.metrics and not Path("bare/sittings").exists()
    match = table("whole", "sittings")["match"][-1]
    assert manpan.scenarios("bare", match) == manpan.scenarios("parts", match)
    assert played("copy", config="whole/service.toml", **dict.fromkeys(SERVICE)).metrics == whole.metrics


@pytest.mark.slow
def test_rows_are_the_same_after_a_kill():
    write(Path("s.toml"), FILE.replace("count = 10", "count = 4000").replace("worlds = 2", "worlds = 12"))
    process = start("economy", "s.toml", "--out", "killed", "--no-report", "--jobs", 1)
    wait_until(lambda: any(Path("killed/receipts").glob("*.json")), process)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert "unfinished" in cli("ask", "killed", "--measure", "net", code=2).stderr
    cli("economy", "--resume", "--out", "killed")
    assert same_rows(manpan.economy("s.toml", no_report=True).folder, "killed", ALL)


def test_damage_is_found_and_repaired(short_shards):
    played("whole"), played("out")
    assert manpan.verify("out").ok
    Path("out/balances/000000000004.parquet").write_bytes(b"")
    assert "truncated" in manpan.verify("out").problems[0] and "--resume" in cli("report", "out", code=2).stderr
    manpan.economy(out="out", resume=True)
    forge("days", pl.col("gifts") + 1, 2)
    assert "not conserved" in manpan.verify("out").problems[0]
    manpan.economy(out="out", resume=True)
    assert same_rows("whole", "out", ALL) and manpan.verify("out").ok


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"days": 5}, "days was 4"),
        ({"rules": {"daily.gift": 1}}, "daily.gift"),
        ({"worlds": 2}, "shrink"),
        ({"seed": 2}, "seed"),
    ],
)
def test_a_resume_must_be_the_same_service(change, cause):
    played("out")
    with pytest.raises(manpan.InputError, match=cause):
        manpan.economy(out="out", resume=True, **change)


def test_a_python_strategy_sees_each_sitting_afresh_and_its_code_is_checked(monkeypatch):
    source = """
        import os
        class Bot:
            rounds = ()
            def __call__(self, view, rng):
                assert all(each <= view.round for each in self.rounds)
                self.rounds = (view.round,)
                return view.moves[int(os.environ["PICK"])]
    """
    write(Path("bot.py"), source)
    monkeypatch.setenv("PICK", "0")
    played("out", groups=[WEAK | {"player": "bot.py:Bot", "count": 6}, STRONG | {"count": 4}], worlds=1)
    assert "--run-code" in cli("economy", "--resume", "--out", "out", "--worlds", 2, code=2).stderr
    monkeypatch.setenv("PICK", "-1")
    assert "no longer plays" in cli("economy", "--resume", "--out", "out", "--run-code", code=2).stderr
    monkeypatch.setenv("PICK", "99")
    with pytest.raises(manpan.StrategyError, match="py:Bot"):
        played("failed", groups=[STRONG, WEAK | {"player": "bot.py:Bot"}])
    assert manpan.replay("failed/failure.json")[0].error is None


def test_variants_are_paired_and_each_is_an_economy_of_its_own():
    vary = {"channels.low.fee_percent": [5, 30], "groups.weak.player": ["greedy"]}
    result = played("out", vary=vary, target=["fees_per_day[low]<=1"], worlds=6, no_report=False)
    same, dearer, stronger = result.data["variants"]
    assert same["changes"]["fees_per_day"] == {"value": 0, "low": 0, "high": 0, "n": 6} and not same["clear"]
    assert dearer["changes_by_channel"]["low"]["fees_per_day"]["low"] > 0 and "fees_per_day[low]" in dearer["clear"]
    assert dearer["rules"] == {"channels.low.fee_percent": 30} and dearer["targets"] == {
        "fees_per_day[low]<=1": "misses"
    }
    alone = played("alone", rules=stronger["rules"], worlds=6)
    assert same_rows("alone", "out/arms/variant-003", ALL) and alone.data["metrics"] == stronger["metrics"]
    assert manpan.verify("out").ok and manpan.write_report("out/arms/variant-002").data["metrics"] == dearer["metrics"]
    more = manpan.economy(out="out", resume=True, worlds=7)
    assert len(more.data["variants"]) == 3 and any("extended from 6" in each for each in more.findings)


def test_a_shared_rule_yields_to_a_channels_own_unless_it_would_then_be_lost():
    data = played(rules={"point_value": 50, "fee_percent": 1}, days=1).data
    assert [each["rules"] for each in data["channels"]] == [{"fee_percent": 1}, {"point_value": 1000, "fee_percent": 1}]
    assert data["rules"]["point_value"] == 50


def test_solving_finds_the_gift_that_makes_up_for_the_fees_and_a_round_number():
    service = {"channels": [LOW], "groups": [STRONG | {"bankroll": 10**8}], "daily": {}, "worlds": 10}
    data = played(**service, solve="daily.gift=0..5000", target=["money_growth_per_day>=0"]).data
    solution, fees = data["solution"], data["baseline"]["metrics"]["fees_per_day"]["value"] / 20
    assert solution["confirmed"] and fees < solution["value"] < 1.2 * fees
    assert abs(data["solve"]["round"]["value"] - solution["value"]) < 50 and data["solve"]["round"]["value"] % 10 == 0
    assert data["variants"][0]["metrics"]["gifts_per_day"]["value"] == 20 * solution["value"]


@pytest.mark.parametrize(("gift", "days", "settled"), [(0, 16, True), (10**8, 16, False), (0, 4, None)])
def test_it_says_whether_it_has_settled(gift, days, settled):
    group = STRONG | {"bankroll": 10**9, "sittings": 12, "rounds": 1}
    data = played(
        channels=[LOW],
        groups=[group, group | {"name": "b", "bankroll": 10**7}],
        daily={"gift": gift},
        days=days,
        worlds=8,
    ).data
    assert data["settled"] is settled and ("money" in data["still_moving"]) == bool(gift)


def test_few_worlds_get_fitting_words_and_possible_intervals():
    assert "the play" not in " ".join(played(worlds=1).findings)
    assert played(worlds=2, days=1, groups=[WEAK | {"count": 4}]).metrics["gini"].high <= 1
    result = played(worlds=4, vary={"daily.gift": ["1만", "2만", "3만"]})
    assert all("money_growth_per_day" in each["clear"] for each in result.data["variants"])


def test_what_a_file_states_to_no_effect_is_pointed_out():
    unused = "[rules]\nfee_percent = 9\nbankroll = 9\n[daily]\nrefill_amount = 900\n"
    text = FILE.replace("entry = 700", "entry = 700\nrules = { fee_percent = 1 }") + unused
    said = cli("economy", write(Path("s.toml"), text), "--no-report").stderr
    assert all(each in said for each in ("own fee_percent", "groups.NAME.bankroll", "daily.refills is 0"))


def test_a_seed_keeps_its_rows():
    """A stored economy must extend with the same rows in every later release."""
    seats = table(played(days=2, worlds=2).folder, "sittings")
    assert seats.select(pl.len(), (pl.col("closing") * pl.col("account")).sum()).row(0) == (338, 240520630)


def test_ask_counts_worlds_and_reads_them_in_parts(short_shards):
    seats = table(played("out", worlds=4).folder, "sittings").with_columns(net=pl.col("closing") - pl.col("opening"))
    answer = manpan.ask("out", "net", by="그룹", where="channel = 'low' AND account > 3", quantile=0.5).data
    for each in answer["groups"]:
        nets = seats.filter(pl.col("account") > 3, channel="low", group=each["by"][0])["net"]
        assert each["estimate"]["value"] == pytest.approx(nets.mean()) and each["rows"] == len(nets)
        assert each["estimate"]["n"] == 4 and each["estimate"]["low"] < nets.mean()
        assert each["quantiles"]["0.5"]["value"] == nets.sort()[(len(nets) - 1) // 2]
    assert len(answer["groups"]) == 2 and "all_in" in cli("ask", "out").stdout
    assert "column match" in cli("replay", "out", "--match", 999, code=2).stderr


def test_a_file_may_be_in_korean():
    korean = """
        "일수" = "3"
        "세계 수" = 2
        "시드" = 1
        "규칙" = { "점당" = "백 냥" }
        [["채널"]]
        "이름" = "low"
        "입장 금액" = "7백원"
        [["그룹"]]
        "이름" = "all"
        "전략" = "greedy"
        "인원" = "10명"
        "밑천" = "5천냥"
        "하루 매치 수" = 2
        "판 수" = "5판"
    """
    one = cli_json(
        "economy", write(Path("ko.toml"), korean), "--rule", "그룹.all.밑천=61억냥", "--rule", "하루.선물=30만"
    )
    other = cli_json(
        "economy",
        write(Path("en.toml"), FILE),
        "--rule",
        "groups.all.bankroll=6100000000",
        "--rule",
        "daily.gift=300000",
    )
    assert one["metrics"] == other["metrics"] and one["metrics"]["money"]["value"] == 61_009_000_000


@pytest.mark.parametrize(
    ("was", "now", "flags", "cause"),
    [
        ("5000", "600", "", "No channel admits the group 'all'"),
        ("entry = 700", "entry = 700\nceiling = 900", "", "No channel admits the group 'all'"),
        ("entry = 700", "entry = 700\nceiling = 9", "", "'low' admits nobody"),
        ("entry = 700", "entry = 700\npoint_value = 9", "", "is a rule"),
        ("entry = 700", "", "", "The channel 'low': The key 'entry' is missing"),
        ("count", "cuont", "", "'count'"),
        ("count = 10", "count = 1", "", "A table needs 2"),
        ("sittings = 2", "sittings = 13", "", "12 slots"),
        ("[[groups]]", "[[channels]]\nname = 'LOW'\nentry = 1\n[[groups]]", "", "Two channels"),
        ("[[groups]]", "[[channels]]\nname = 'a'\nentry = 1\n" * 16 + "[[groups]]", "", "limit of 16"),
        ("", "", "--rule refills=1", "[daily]"),
        ("", "", "--rule daily.refills=1", "lowest entry, 700"),
        ("", "", "--rule bankroll=1", "groups.NAME.bankroll"),
        ("", "", "--rule groups.all.joining=999999", "accounts"),
        ("", "", "--rule groups.all.count=20000 --rule groups.all.bankroll=1조", "won in bankrolls"),
        ("", "", "--rule gift=1", "daily.gift"),
        ("count = 10", "count = 10\nloss_limit = 9", "", "daily.loss_limit"),
        ("", "", "--vary daily.refill_amount=900", "daily.refills is 0"),
        ("", "", "--days 3651", "3,650"),
        ("", "", "--vary channels.lwo.entry=1", "'low'"),
        ("", "", "--vary channels.low=1", "channels.NAME.KEY"),
        ("", "", "--vary channels.low.entry=9000", "The variant"),
        ("", "", "--solve daily.gift=0..9", "needs a target"),
        ("", "", "--solve groups.all.player=a..b --target gini<=1", "not a number"),
        ("", "", "--target all_in_rate[al]<=5%", "all_in_rate[all]"),
    ],
)
def test_a_service_that_cannot_work_is_refused_before_a_folder_is_made(was, now, flags, cause):
    file = write(Path("s.toml"), FILE.replace(was, now) if was else FILE)
    assert cause in " ".join(cli("economy", file, *flags.split(), "--out", "made", code=2).stderr.split())
    assert not Path("made").exists()


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_example_gets_its_page_and_names_stay_text(lang):
    source = (ROOT / "configs/economy/service.toml").read_text(encoding="utf-8").replace('"low"', '"<b>{0}$x"')
    rules = {f"groups.{name}.count": 8 for name in ("beginner", "regular", "shark")}
    result = manpan.economy(write(Path("s.toml"), source), rules=rules, days=8, worlds=2, slots=4, lang=lang)
    page = result.report.read_text(encoding="utf-8")
    assert "<b>{0}" not in page and "&lt;b&gt;{0}$x" in page
    assert (
        json.loads((result.report.parent / "report.json").read_text(encoding="utf-8"))["metrics"]
        == result.data["metrics"]
    )


def test_scenarios_takes_a_sitting_and_says_when_its_folder_is_no_run():
    seats = table(played("out").folder, "sittings")
    (scenario,) = manpan.scenarios("out", seats["match"][0])
    assert len(scenario["rounds"]) == seats["rounds"][0]
    with pytest.raises(manpan.InputError, match="nowhere is not a run folder"):
        manpan.scenarios("nowhere", 0)
