"""The two promises: what a release offered is still there, and what it stored still opens and plays on."""

import gzip
import json
import os
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers import OF_INTERVALS, ROOT, TABLES, cli, cli_json, same_rows, sized

import manpan
from manpan.engine.weights import Weights

RECORDER = runpy.run_path(str(ROOT / "scripts/record_release.py"))
RELEASES = {folder.name: folder for folder in sorted(ROOT.glob("tests/cases/release-*"))}
PRINTED = {
    (release, job): printed
    for release, folder in RELEASES.items()
    for job, printed in json.loads(gzip.decompress((folder / "printed.json.gz").read_bytes())).items()
}
FOLDERS = {(release, job.partition(" --out ")[2]): job for release, job in PRINTED if " --out " in job}
RUNS = [folder for folder, job in FOLDERS.items() if job.startswith("run ") and "--precision" not in job]

# What CHANGELOG.md tells users to change. Everything else must work as it did.
NEW_DEFAULTS = {"lang='en'": "lang=None", "player='heuristic'": "player='expert'"}
NEW_LABELS = {"exec:python program.py --level=3": "exec:python program.py"}
DROPPED = {"train": ["--tables", "--scheduler"], **{name: ["--tables"] for name in ("tune", "go-chart", "stop-chart")}}
NEW_WITH_A_FEE = {"dealer_net": "dealer_net_after_fees"}
UPGRADES = {
    ("release-1", "balance"): "--player heuristic --stronger heuristic",
    ("release-1", "tune"): "heuristic --opponent heuristic",
    **{("release-1", command): "--player heuristic" for command in ("go-chart", "stop-chart", "advise")},
}

pytestmark = pytest.mark.usefixtures("without_charts")


@pytest.fixture
def stored(release, monkeypatch):
    shutil.copytree(RELEASES[release], ".", dirs_exist_ok=True)
    for manifest in Path().rglob("run.json"):
        manifest.write_bytes(manifest.read_bytes().replace(RECORDER["HERE"].encode(), Path.cwd().as_posix().encode()))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # For `exec:python`.


def interface(release):
    return json.loads((RELEASES[release] / "interface.json").read_text())


def upgraded(release, job):
    job += ":endgame=0" if job.startswith("advise") and job.endswith("--player expert") else ""
    return shlex.split(f"{job.replace('--out ', '--out new-')} {UPGRADES.get((release, job.split()[0]), '')}")


def lost(was, now):
    return {name: gone for name in was if (gone := set(was[name]) - set(now[name]))}


@pytest.mark.parametrize("release", RELEASES)
def test_every_function_class_and_argument_is_still_there(release):
    now = {
        name: [each.replace(new, old) for each in found for old, new in NEW_DEFAULTS.items()] + found
        for name, found in RECORDER["api"]().items()
    }
    assert lost(interface(release)["api"], now) == {}


@pytest.mark.parametrize("release", RELEASES)
def test_every_command_and_flag_is_still_there(release):
    now = RECORDER["flags"](lambda *words: cli(*words).stdout)
    assert lost(interface(release)["flags"], {name: [*now[name], *DROPPED.get(name, ())] for name in now}) == {}
    assert not any(set(flags) & set(now[name]) for name, flags in DROPPED.items())


@pytest.mark.slow
def test_every_keyword_of_a_job_is_still_taken():
    common = {"game": "matgo", "preset": "plain", "rules": {"bombs": False}, "seed": 1, "jobs": 1, "scheduler": None}
    found = manpan.run(**common, rounds=None, matches=2, match_rounds=3, out="out", lang="ko", progress=False)
    assert (found.folder, found.data["rounds_played"], found.data["rules"]["bombs"]) == (Path("out"), 6, False)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, key))
    else:
        yield path, value


MAY_GROW = ("korean", "korean_names")
MAY_CHANGE = ("format_version", *MAY_GROW)


def assert_keeps(was, now, may_differ=(), numbers=True):
    """Sentences may be reworded, and intervals corrected with what follows from them. Every key stays."""
    renamed, now = NEW_LABELS | (NEW_WITH_A_FEE if was.get("rules", {}).get("fee_percent") else {}), dict(leaves(now))
    starts = {path[:length] for path in now for length in range(1, len(path) + 1)}
    for path, value in leaves(was):
        path = tuple(renamed.get(key, key) for key in path)
        loose = [place for place, key in enumerate(path) if key in {*OF_INTERVALS, *MAY_CHANGE, *may_differ}]
        assert (path[: loose[0] + 1] if loose else path) in starts
        if loose and path[loose[0]] in MAY_GROW and value:
            assert value in (each for at, each in now.items() if at[: loose[0]] == path[: loose[0]]), path
        if numbers and not loose and not isinstance(value, str):
            assert now[path] == pytest.approx(value), path


@pytest.mark.slow
@pytest.mark.parametrize(("release", "name"), FOLDERS)
def test_a_stored_folder_gives_its_figures(release, name, stored):
    assert manpan.verify(name).ok
    assert_keeps(PRINTED[release, FOLDERS[release, name]], cli_json("report", name))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "job"), sized([each for each in PRINTED if each[0] == max(RELEASES)], soak=PRINTED)
)
def test_a_command_prints_what_it_did(release, job, stored, monkeypatch):
    def weights_of_the_release(game):
        (file,) = RELEASES["release-2"].glob(f"{game.name}-expert/weights/*.npz")
        return Weights.of(file.read_bytes())

    monkeypatch.setattr(Weights, "shipped", weights_of_the_release)
    # Searches and training use floating point, so the processor's BLAS kernel moves their results. So do intervals.
    searched = job.startswith(("tune", "train")) or "--solve" in job
    varying = ["fits", "fits_differ_in", "other_strategy_files", "differences", "solve"] if searched else []
    now = cli_json(*upgraded(release, job))
    assert_keeps(PRINTED[release, job], now, ["parts", "cpu_seconds_per_round", *varying], numbers=not searched)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "name"), RUNS)
def test_a_stored_seed_gives_the_same_rows_and_plays_on(release, name, stored):
    def same():
        if Path(name, "rounds").exists():
            return same_rows(name, "again")
        was, now = (cli_json("report", folder)["metrics"] for folder in (name, "again"))
        return all(each == now[key] for key, each in was.items() if key != "zero_rate")  # The stored total lacks it.

    shutil.copytree(name, "again", ignore=shutil.ignore_patterns(*TABLES, "receipts", "totals"))
    manpan.run(out="again", resume=True, run_code=True, no_report=True)
    assert same()
    for folder in (name, "again"):
        manpan.run(out=folder, resume=True, run_code=True, matches=7, no_report=True)
    assert same() and manpan.verify(name, run_code=True).ok


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(("kind", "figures"), [("compare", "pairs"), ("balance", "variants")])
def test_a_stored_study_is_extended_to_what_a_new_one_finds(release, kind, figures, stored):
    extended = cli_json(kind, "--resume", "--out", kind, "--matches", 9)
    cli_json(*upgraded(release, FOLDERS[release, kind]))
    new = cli_json(kind, "--resume", "--out", f"new-{kind}", "--matches", 9)
    for was, now in zip(extended[figures], new[figures], strict=True):
        assert was["changes" if kind == "balance" else "edge"] == now["changes" if kind == "balance" else "edge"]
        # A stored total has a newer figure only for the matches that were added.
        whole = {path[:-1] for path, n in leaves(was) if path[-1] == "n" and n == 9}
        found = dict(leaves(now))
        assert whole and all(
            found[path] == value for path, value in leaves(was) if path[:-1] in whole and path[-1] == "value"
        )


@pytest.mark.slow
@pytest.mark.parametrize("release", ["release-2"])
@pytest.mark.parametrize("file", ["train/strategy.toml", "fit/strategy.toml"])
def test_a_stored_strategy_file_plays(release, file, stored):
    (pair,) = manpan.compare([file, "random"], rounds=500, seed=1, no_report=True).data["pairs"]
    assert pair["edge"]["value"] > 5
