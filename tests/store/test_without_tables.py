"""--tables none."""

import json
import shlex
import shutil
import signal
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, sized, start, table, wait_until

import manpan
from manpan.analysis import measuring
from manpan.simulate import runner
from manpan.store.total import read_packed, write_packed

pytestmark = pytest.mark.usefixtures("without_charts", "few_replays")

TOTAL = Path("none/totals/report.json.gz")


@pytest.fixture
def in_small_pieces(monkeypatch):
    monkeypatch.setattr(measuring, "rounds_in_memory", lambda seats: 400)
    monkeypatch.setattr(runner.Runner, "_shard_matches", lambda *_: 70)


def figures(result):
    timed = json.loads(json.dumps(result.data), object_hook=lambda d: {k: v for k, v in d.items() if "second" not in k})
    return {key: value for key, value in timed.items() if key not in ("tables", "events")}


@pytest.mark.slow
@pytest.mark.parametrize("game", sized(["gostop"], soak=EVERY_GAME))
def test_the_figures_are_those_of_the_tables_however_it_is_extended(game, in_small_pieces):
    seats = len(manpan.Match(game=game).balances)
    options = {"game": game, "players": ["greedy", *["random"] * (seats - 1)], "match_rounds": 10, "seed": 1}
    whole = manpan.run(out="all", matches=200, **options)
    manpan.run(out="none", matches=90, tables="none", no_report=True, **options)
    manpan.run(out="none", matches=200, resume=True)
    assert figures(manpan.write_report("none")) == figures(whole)
    assert {path.name for path in Path("none").iterdir()} == {".lock", "run.json", "totals", "report"}
    assert "--tables none" in Path("none/report/report.md").read_text()


@pytest.mark.slow
def test_the_biggest_rounds_and_any_other_are_played_again_from_the_seed():
    quick_run("all", matches=20, match_rounds=10)
    biggest = quick_run("none", matches=20, match_rounds=10, tables="none", no_report=False).data["notable_rounds"][0]
    (played,) = manpan.replay("none", biggest["match"], round=biggest["round"])
    assert played.rounds[0]["points"] == biggest["value"] == table("all", "rounds")["points"].max()
    assert manpan.scenarios("none", "3-5") == manpan.scenarios("all", "3-5")
    match, index = table("all", "decisions").select("match", "round").row(-1)
    advice = [manpan.advise(folder, match, round=index, rollouts=8).data for folder in ("all", "none")]
    assert advice[0] == advice[1]
    for folder in ("all", "none"):
        manpan.export(folder, f"{folder}.parquet", "0-2")
    assert pl.read_parquet("all.parquet").equals(pl.read_parquet("none.parquet"))


def test_what_needs_tables_says_how_to_get_them():
    assert "Leave --events out" in cli("run", "--tables", "none", "--events", "all", code=2).stderr
    assert "all or none" in cli("run", "--tables", "some", code=2).stderr
    quick_run("none", rounds=5, tables="none")
    assert "--seed 1, --tables all" in cli("run", "--resume", "--out", "none", "--tables", "all", code=2).stderr
    quick_run("all", rounds=5)
    assert "tables was 'all'" in cli("run", "--resume", "--out", "all", "--tables", "none", code=2).stderr


def test_a_total_outlives_the_code_that_made_it(monkeypatch):
    before = quick_run("none", rounds=300, tables="none", no_report=False)
    monkeypatch.setattr("manpan.store.summaries._SOURCE", "a later release")
    monkeypatch.setattr(runner, "play_shard", None)
    assert manpan.write_report("none").data == before.data


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["cut", "flipped", "deleted", "foreign"])
def test_a_damaged_total_is_found_and_played_again(damage):
    before, data = quick_run("none", rounds=300, tables="none"), TOTAL.read_bytes()
    quick_run("other", rounds=300, tables="none", seed=2)
    other = Path("other/totals/report.json.gz").read_bytes()
    TOTAL.unlink()
    if damage != "deleted":
        flipped = data[:500] + bytes([data[500] ^ 1]) + data[501:]
        TOTAL.write_bytes({"cut": data[:-9], "flipped": flipped, "foreign": other}[damage])
    assert not manpan.verify("none").ok
    assert "run --resume --out none" in cli("report", "none", code=2).stderr
    assert manpan.run(out="none", resume=True).data == before.data
    assert manpan.verify("none").ok and Path("none/set-aside").exists() == (damage != "deleted")


def test_verify_replays_the_biggest_rounds():
    assert manpan.verify(quick_run("one", matches=1, tables="none").folder).replayed == 1
    quick_run("none", rounds=300, tables="none")
    assert manpan.verify("none").replayed == 5
    stored = read_packed(TOTAL)
    next(part for key, _, part in stored["parts"] if key[:2] == ["notable", 0])["entries"][0][0] += 1
    write_packed(TOTAL, stored)
    assert "The seed does not give round 0" in manpan.verify("none").problems[0]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, *sized([], soak=[signal.SIGINT])])
def test_an_interrupted_run_carries_on(number):
    words = ("run", "--player", "greedy", "--seed", 1, "--no-report", "--tables", "none", "--rounds")
    process = start(*words, "1e9", "--jobs", 1, "--out", "none")
    wait_until(TOTAL.exists, process)
    process.send_signal(number)
    process.communicate()
    part = cli_json("report", "none")
    assert 0 < part["matches_played"] < 10**9 and not part["complete"] and manpan.verify("none").ok
    size, manifest = part["matches_played"] + 1000, Path("none/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"matches": size}))
    assert cli_json("run", "--resume", "--out", "none")["metrics"] == cli_json(*words, size)["metrics"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "study",
    [
        "compare greedy random greedy:goes=1",
        "compare greedy random --until-decided",
        "compare greedy random --adjust-luck",
        "balance --player greedy --stronger greedy --weaker random --vary bombs=no --vary dan_points=5",
    ],
)
def test_a_study_gives_the_figures_of_its_tables_however_it_is_extended(study, monkeypatch):
    monkeypatch.setattr("manpan.studies.balance.design._SIDE_MATCHES", 10)
    monkeypatch.setattr(measuring, "rounds_in_memory", lambda seats: 300)
    kind, *_ = words = [*shlex.split(study), "--seed", 1, "--match-rounds", 2, "--matches"]
    for tables in ("all", "none"):
        cli(*words, sized(30, soak=100), "--out", tables, "--tables", tables, "--no-report")
        getattr(manpan, kind)(
            out=tables, resume=True, matches=sized(200 if "--until-decided" in words else 50, soak=600), no_report=False
        )
    found = manpan.write_report("none")
    assert figures(found) == figures(manpan.write_report("all"))
    assert not list(Path("none").rglob("*.parquet"))
    assert (checked := manpan.verify("none")).ok and checked.complete and checked.replayed
    report = Path("none/report/report.md").read_text()
    cli(*shlex.split(report[report.index("manpan replay") :].split("`")[0])[1:])
    assert "To play it" in cli("report", next(Path("none/arms").iterdir()), code=2).stderr
    shutil.rmtree("none/totals")
    assert not manpan.verify("none").ok
    assert cli_json(kind, "--resume", "--out", "none")["findings"] == found.findings
