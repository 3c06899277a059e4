"""`import`: a run of ours comes back as it was, however its log is saved, and what is unclear is refused."""

import errno
import gzip
import json
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, ROOT, cli, cli_json, quick_run, rule_sets, sized, snapshot, table, without_intervals
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from mock_service import IDS, describe, of_run, save, with_accounts

import manpan
from manpan.store.imported import KEY_FILE
from manpan.studies.importing.cells import times, wholes

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]
SAMPLE = ROOT / "configs/log"


def imported(description, out="live", **options):
    return manpan.import_log(description, out=out, **{"no_report": True, **options})


def same_tables(run, log, tables=("rounds", "seats", "decisions", "events")):
    for name in tables:
        ours, theirs = table(run, name).drop("strategy", strict=False), table(log, name)
        if name == "events" and "stock" not in theirs["event"]:
            ours = ours.filter(pl.col("event") != "stock")
        assert theirs.select(ours.columns).rows() == ours.rows(), name


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    run = quick_run(
        tmp_path_factory.mktemp("log") / "run", players="heuristic", matches=12, match_rounds=5, events="all"
    )
    rounds, events = of_run(run.folder)
    return with_accounts(rounds, 2, 6), events


@pytest.fixture(scope="module")
def clean(log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return imported(save(folder, *log), folder / "live").folder


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_run_comes_back_with_the_same_tables_and_figures_and_a_clean_audit(game):
    @settings(max_examples=sized(6, soak=150), phases=[Phase.generate])
    @given(rule_sets(game), st.sampled_from(["random", "heuristic"]), st.booleans())
    def check(rules, player, tells_all):
        with tempfile.TemporaryDirectory() as name:
            folder, options = Path(name), {"game": game, "rules": rules, "matches": 40, "match_rounds": 6}
            run = quick_run(folder / "run", players=player, events="all", **options)
            own = ["dealer", "outcome", "winner", "points", *{"mission_name"} & {*table(run.folder, "rounds").columns}]
            rounds, events = of_run(run.folder, columns=own)
            if game == "hoola":  # Without the melds' numbers, a seven may be read in two ways that end alike.
                events = events.with_columns(
                    table(run.folder, "events").filter(pl.col("event").is_in(events["event"].implode()))["meld"]
                )
            if tells_all:
                of_rounds, of_seats = (table(run.folder, name).drop(IDS).columns for name in ("rounds", "seats"))
                rounds, events = of_run(run.folder, "*", of_rounds, of_seats[2:])[0], table(run.folder, "events")
            live = imported(save(folder, rounds, events, game=game, rules=rules), folder / "live")
            assert live.data["not_replayed"] == 0
            same_tables(run.folder, live.folder)
            assert without_intervals(live.data["metrics"]) == without_intervals(run.data["metrics"])
            results = imported(save(folder / "results", rounds, None, game=game, rules=rules), folder / "alone")
            for each in (live, results):
                assert settled(each.folder) == (len(rounds), 0)

    check()


def settled(folder):
    from manpan.store.folder import RunFolder
    from manpan.studies.audit.evidence import Evidence
    from manpan.studies.audit.settlements import Checked, gaps_in

    run = RunFolder.open(folder)
    checked = Checked.of(Evidence.read(run, range(run.plan.matches)))
    assert not len(gaps_in(checked.evidence))
    return checked.covered.sum(), len(checked.differences) and checked.wrong_rounds().rows()


def test_hoola_needs_no_meld_numbers():
    run = quick_run("run", game="hoola", players="heuristic", matches=60, match_rounds=3, events="all")
    live = imported(save(Path(), *of_run(run.folder), game="hoola"))
    assert live.data["not_replayed"] == 0
    assert table("live", "seats")["penalty"].equals(table("run", "seats")["penalty"])


def test_a_log_of_many_shards_with_its_sittings_interleaved(log, clean, monkeypatch):
    monkeypatch.setattr("manpan.studies.importing.rounds.SHARD_ROUNDS", 7)
    monkeypatch.setattr("manpan.studies.importing.rounds._BUCKET_BYTES", 1000)
    monkeypatch.setattr("manpan.studies.importing.sheets._CHARACTERS", 5000)
    rounds, events = log
    events = events.with_row_index("seq").sample(fraction=1, shuffle=True, seed=1)
    imported(save(Path(), rounds.sort("round", "match"), events, "csv"))
    assert len(list(Path("live/rounds").iterdir())) > 5
    for name in ("rounds", "decisions", "events"):
        assert table("live", name).equals(table(clean, name))
    assert manpan.verify("live").ok


def _money(rounds):
    return rounds.with_columns(pl.col("^(net|balance)_.$").map_elements(lambda won: f"{won:,}원", pl.String))


SAVED = {
    "cp949": ("csv", lambda rows: _money(rows).rename({"dealer": "선"}).write_csv().encode("cp949")),
    "bom": ("csv", lambda rows: rows.write_csv(line_terminator="\r\n").encode("utf-8-sig")),
    "semicolons": ("csv", lambda rows: _money(rows).write_csv(separator=";").encode()),
    "utf-16": ("txt", lambda rows: rows.write_csv(separator="\t").encode("utf-16")),
    "title": ("csv", lambda rows: ("3월 정산 내역,,\n\n" + rows.write_csv().replace("\n3,", "\n,,,\n\n3,")).encode()),
    "gzip": ("tsv.gz", lambda rows: gzip.compress(rows.write_csv(separator="\t").encode())),
    "twice": ("csv", lambda rows: (rows.write_csv() + rows.head(3).write_csv()).encode()),
    "json": ("jsonl", lambda rows: rows.write_ndjson().encode()),
    "floats": ("csv", lambda rows: rows.cast({"match": float, "winner": float, "points": float}).write_csv().encode()),
}


@pytest.mark.parametrize("way", [*SAVED, "xlsx"])
def test_a_file_as_people_save_it_gives_the_same_tables(log, clean, way):
    save(Path(), *log)
    suffix, encode = SAVED.get(way, (way, None))
    file = Path(f"saved.{suffix}")
    file.write_bytes(encode(log[0])) if encode else log[0].write_excel(file, position="B3")
    before = snapshot(".")
    imported(describe(Path(), files={"rounds": file.name, "events": "events.parquet"}))
    for name in ("rounds", "seats", "events"):
        assert table("live", name).equals(table(clean, name))
    assert {name: each for name, each in before.items() if name.suffix != ".toml"}.items() <= snapshot(".").items()


def test_numbers_and_times_as_people_write_them():
    words = ["1,330원", "-1330", "(1,330)", "₩ 1 330", "3만", "1330.00", "1.330", "1,33", "many"]
    assert wholes(pl.Series(words)).to_list() == [1330, -1330, -1330, 1330, 30_000, 1330, None, None, None]
    evening = [
        "2026-03-02 21:05",
        "2026. 3. 2. 오후 9:05",
        "2026/3/2 9:05:00 PM",
        "20260302210500",
        "46083.87847222222",
    ]
    assert times(pl.Series(evening), None).dt.round("1s").to_list() == [datetime(2026, 3, 2, 21, 5)] * len(evening)
    assert times(pl.Series(["3/2/2026"]), None).to_list() == [None]
    assert times(pl.Series(["3/2/2026"]), True).to_list() == [datetime(2026, 2, 3)]


def test_ids_keep_their_zeros_and_times_order_the_rounds(log):
    start = datetime(2026, 3, 2, 23) + pl.col("match") * timedelta(hours=1) + pl.col("round") * timedelta(minutes=1)
    rounds = log[0].with_columns(time=start, match=pl.col("match").cast(str).str.zfill(4), player_0=pl.lit("007"))
    imported(save(Path(), rounds.reverse(), None, "csv"))
    rows = table("live", "rounds")
    assert rows.select(IDS).rows() == log[0].select(IDS).rows()
    assert rows.select("log_match", "day", "hour").row(5) == ("0001", "2026-03-03", 0)
    assert table("live", "seats")["account"][0] == "007"


def test_rounds_with_the_same_time_go_by_their_numbers(log):
    imported(save(Path(), log[0].with_columns(time=pl.lit("2026-03-02")).reverse(), None))
    assert table("live", "rounds")["log_round"].cast(int).equals(table("live", "rounds")["round"])


def _changed(rows, row, **values):
    cells = {
        name: pl.when(pl.int_range(pl.len()) == row).then(pl.lit(value)).otherwise(pl.col(name).cast(str))
        for name, value in values.items()
    }
    return rows.with_columns(**cells)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda r, e: (_changed(r, 3, net_0="1.330"), e), "rounds.csv, row 5, column 'net_0'"),
        (lambda r, e: (_changed(r, 3, winner="2"), e), "first_seat"),
        (lambda r, e: (_changed(r, 3, outcome="quit"), e), "[values]"),
        (lambda r, e: (_changed(r, 3, player_0="1.23E+15"), e), "Excel"),
        (lambda r, e: (_changed(r, 3, round="2"), e), "different rows for one round"),
        (lambda r, e: (_changed(r, 3, match=""), e), "a total or a note"),
        (lambda r, e: (r.drop("net_1"), e), "net_1"),
        (lambda r, e: (r.head(0), e), "no rows"),
        (lambda r, e: (r, _changed(e, 7, event="chat")), "`ignore`"),
        (lambda r, e: (r, _changed(e, 7, card="1p")), "events.csv, row 9"),
        (lambda r, e: (r, e.with_columns(match=pl.lit("x"))), "No event"),
    ],
)
def test_what_is_unclear_is_refused_and_leaves_no_folder(log, spoil, words):
    assert words in cli("import", save(Path(), *spoil(*log), "csv"), "--out", "live", code=2).output
    assert not Path("live").exists()


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize(
    "step", ["store.spill.Spill.add", "store.folder.RunFolder.commit", "store.folder.RunFolder.save"]
)
def test_an_import_that_is_cut_short_leaves_no_folder(log, monkeypatch, step, trouble):
    def fail(*given):
        raise trouble

    monkeypatch.setattr(f"manpan.{step}", fail)
    with pytest.raises((manpan.ManpanError, KeyboardInterrupt), match="Nothing was kept"):
        imported(save(Path(), *log))
    assert not Path("live").exists()


def test_a_round_that_cannot_be_replayed_keeps_its_results_and_spoils_no_other(log, clean):
    rounds, events = log
    first = events.with_row_index().filter(match=2, round=1)["index"][0]
    events = _changed(events, first, card=events["card"][first + 1]).filter(
        (pl.col("match") != 4) | (pl.col("round") != 0)
    )
    result = imported(save(Path(), rounds, events), no_report=False)
    rows, sound = table("live", "rounds"), table("live", "rounds")["fault"].is_null()
    assert result.data["not_replayed"] == 2
    assert rows["fault"].drop_nulls().to_list() == ["repeated_card", "no_events"]
    assert rows.filter(sound).equals(table(clean, "rounds").filter(sound))
    assert rows["points"].equals(rounds["points"])
    assert "A card comes twice" in result.report.read_text()
    assert "cannot be replayed" in cli("replay", "live", "--match", 2, "--round", 1, code=2).output
    assert len(manpan.replay("live", 2)[0].rounds) == 4
    assert manpan.verify("live").ok and manpan.review("live").findings


def test_the_other_commands_work_on_a_log(clean, log):
    run = quick_run("run", players="heuristic", matches=12, match_rounds=5, events="all")
    assert cli_json("diff", run.folder, clean, "--no-report")["changes"]["mean_points"]["value"] == 0
    assert manpan.replay(clean, 3)[0].rounds == manpan.replay("run", 3)[0].rounds
    assert manpan.export(clean, out="log.parquet").data["rows"] == manpan.export("run", out="run.parquet").data["rows"]
    assert cli_json("advise", clean, "--match", 1, "--round", 2)["moves"]
    assert "live play" in cli("review", clean).stdout
    assert cli_json("verify", clean)["replayed"] == 12


def test_results_alone_give_what_they_allow_and_name_the_rest(log, clean):
    result = imported(save(Path(), log[0], None), no_report=False)
    assert result.metrics["mean_points"] == manpan.write_report(clean).metrics["mean_points"]
    assert "go_rate" in result.data["left_out"] and result.data["not_replayed"] == len(log[0])
    assert "score" not in table("live", "rounds").columns
    assert manpan.verify("live").ok and "go_rate" not in manpan.diff(clean, "live").data["changes"]
    for command in (["replay", "--match", 0], ["review"]):
        assert "events" in cli(command[0], "live", *command[1:], code=2).output


@pytest.mark.parametrize("columns", [["winner"], ["net_0", "net_1"], ["match", "points", "dealer"], ["outcome"]])
def test_the_barest_logs_get_a_report_and_an_audit(log, columns):
    result = imported(save(Path(), log[0].select(columns).drop_nulls(), None), no_report=False)
    assert result.data["left_out"]
    assert manpan.audit("live").data["settlement"]["wrong"] == 0


@pytest.mark.workbook
def test_accounts_get_pseudonyms_and_a_logs_text_stays_text(log):
    evil = '=1+1<script>"'
    rounds = log[0].with_columns(channel=pl.lit(evil), player_0=pl.format("=secret{}", "player_0"))
    imported(save(Path(), rounds, log[1], keep=["channel"]), no_report=False)
    by_channel, by_account = (manpan.ask("live", measure="net", by=each, out=each) for each in ("channel", "account"))
    assert "secret" not in json.dumps(by_account.to_json()) + by_account.report.read_text()
    assert '<script>"' not in by_channel.report.read_text() and "=1+1" in json.dumps(by_channel.to_json())
    manpan.audit("live")
    telling = [file for file, (data, _) in snapshot("live").items() if b"secret" in data and file.suffix != ".parquet"]
    assert telling == [Path("live", KEY_FILE)]
    assert (
        "already read"
        in cli("import", save(Path(), log[0].rename({"player_0": "유저0"}), None, keep=["유저0"]), code=2).output
    )
    assert ",'=secret" in telling[0].read_text()


def test_a_first_description_lists_what_the_files_hold():
    manpan.import_log([SAMPLE / "rounds.csv", SAMPLE / "events.csv.gz"])
    text = Path("log.toml").read_text()
    assert '"net_1" = "손익2"' in text and '"lay" = ""' in text and '"스톱" = ""' in text
    assert "already exists" in cli("import", SAMPLE / "rounds.csv", code=2).output
    assert "'lay'" in cli("import", "log.toml", code=2).output


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_first_description_of_our_own_tables_needs_no_editing(game):
    quick_run("run", game=game, matches=8, match_rounds=2, events="all")
    for name in ("rounds", "events"):
        manpan.export("run", out=f"{name}.csv", table=name)
    assert manpan.import_log(["rounds.csv", "events.csv"]).data["game"] == game
    assert imported("log.toml").data["not_replayed"] == 0
