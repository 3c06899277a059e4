import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import ROOT, cli, forge, quick_run, same_rows

import manpan
from manpan.simulate import runner

SHARD = "000000000010"
SEATS, RECEIPT = Path("out/seats", f"{SHARD}.parquet"), Path("out/receipts", f"{SHARD}.json")


def flip_a_byte():
    data = bytearray(SEATS.read_bytes())
    data[100] ^= 1
    SEATS.write_bytes(data)


def bring_in_a_foreign_shard():
    quick_run("other", matches=30, match_rounds=10, seed=2, jobs=1)
    for file in Path("other").glob(f"*/{SHARD}.*"):
        shutil.copy(file, Path("out", *file.parts[1:]))


DAMAGE = {
    "is missing": SEATS.unlink,
    "truncated": lambda: SEATS.write_bytes(SEATS.read_bytes()[:200]),
    "altered": flip_a_byte,
    "no receipt": lambda: shutil.copy(SEATS, "out/seats/copy.parquet"),
    "another run": bring_in_a_foreign_shard,
    "10 to 19 is missing": lambda: [file.unlink() for file in Path("out").glob(f"*/{SHARD}.*")],
    "unreadable": lambda: RECEIPT.write_text("{"),
    "decisions": lambda: shutil.rmtree("out/decisions"),
    "money is not conserved": lambda: forge("seats", pl.col("net") + 1, 10),
    "events and rounds tables disagree": lambda: forge("rounds", pl.col("points") + 1, 10),
    "seed does not give": lambda: forge("seats", pl.col("pi") + 1, 10),
    "do not give its results": lambda: forge("events", pl.col("card").replace({"1g": "2p1"}), 10),
}


@pytest.mark.slow
@pytest.mark.parametrize("said", DAMAGE)
def test_verify_finds_damage_and_resume_rebuilds_it(said, monkeypatch):
    monkeypatch.setattr(runner, "rounds_in_memory", lambda seats: 100)
    monkeypatch.setattr("manpan.replays.verify._SAMPLE_MATCHES", 4)
    quick_run("whole", matches=30, match_rounds=10, jobs=1)
    shutil.copytree("whole", "out")
    DAMAGE[said]()
    assert said in cli("verify", "out", code=1).stdout
    cli("run", "--resume", "--out", "out")
    assert "No damage" in cli("verify", "out").stdout and same_rows("whole", "out")
    assert said != "no receipt" or len(list(Path("out/set-aside").iterdir())) == 1


def test_a_report_on_a_damaged_folder_says_how_to_mend_it():
    quick_run("out", rounds=10)
    next(Path("out/seats").iterdir()).write_bytes(b"PAR1")
    assert "run --resume --out out" in cli("report", "out", code=2).stderr


@pytest.mark.usefixtures("charts_only_in_a_soak")
@pytest.mark.slow
@pytest.mark.parametrize(
    "folder", sorted(ROOT.glob("tests/cases/format-*/*")), ids=lambda path: "/".join(path.parts[-2:])
)
def test_a_stored_run_opens_and_its_seed_gives_the_same_rows(folder):
    shutil.copytree(folder, "stored")
    stored = json.loads(Path("stored/run.json").read_text())
    assert manpan.verify("stored").ok
    figures = manpan.write_report("stored").data
    assert figures["matches_played"] == stored["matches"]
    kept = {key: stored[key] for key in ("game", "rules", "matches", "match_rounds", "seed")}
    bankrolls = [each["bankroll"] for each in stored["strategies"] if each.get("bankroll")] or None
    quick_run("again", players=[each["spec"] for each in stored["strategies"]], bankrolls=bankrolls, **kept)
    if Path("stored/rounds").exists():
        assert same_rows("stored", "again")
    else:  # Its sums are all that it has, so they must still mean the same.
        again = manpan.write_report("again").data
        kept = {name: each for name, each in (figures["metrics"] | figures["details"]).items() if each["n"]}
        assert len(kept) > 40 and figures["points"] == again["points"]
        assert all(each["value"] == (again["metrics"] | again["details"])[name]["value"] for name, each in kept.items())
