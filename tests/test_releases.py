"""The two promises: what a release offered is still there, and what it stored still opens and plays on."""

import gzip
import json
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, cli, cli_json, same_rows

import manpan

RELEASE = ROOT / "tests/cases/release-1"
RECORDER = runpy.run_path(str(ROOT / "scripts/record_release.py"))
INTERFACE = json.loads((RELEASE / "interface.json").read_text())
PRINTED = json.loads(gzip.decompress((RELEASE / "printed.json.gz").read_bytes()))
RUNS = [name for name, job in RECORDER["FOLDERS"].items() if job.startswith("run ")]

pytestmark = pytest.mark.usefixtures("without_charts", "stored")


@pytest.fixture
def stored():
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)


def lost(was, now):
    return {name: gone for name in was if (gone := set(was[name]) - set(now[name]))}


def test_every_function_class_and_argument_is_still_there():
    now = RECORDER["api"]()
    # lang=None is English too, unless MANPAN_LANG is set.
    now = {
        name: [each.replace("lang=None", "lang='en'") for each in found] + list(found) for name, found in now.items()
    }
    assert lost(INTERFACE["api"], now) == {}


def test_every_command_and_flag_is_still_there():
    assert lost(INTERFACE["flags"], RECORDER["flags"](lambda *words: cli(*words).stdout)) == {}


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


def assert_keeps(was, now, may_differ=()):
    """Sentences may be reworded, and an interval corrected. Every key stays, and every other number."""
    now = dict(leaves(now))
    for path, value in leaves(was):
        if path[0] in ("findings", "format_version"):
            continue
        assert path in now
        if not isinstance(value, str) and not {"low", "high", "p_value", *may_differ} & set(path):
            assert now[path] == pytest.approx(value), path


@pytest.mark.slow
@pytest.mark.parametrize("name", RECORDER["FOLDERS"])
def test_a_stored_folder_gives_its_figures(name):
    assert manpan.verify(name).ok
    assert_keeps(PRINTED[f"{RECORDER['FOLDERS'][name]} --out {name}"], cli_json("report", name))


@pytest.mark.slow
@pytest.mark.parametrize("job", PRINTED)
def test_a_command_prints_what_it_did(job):
    # CMA-ES samples along eigenvectors, and where eigenvalues tie, the processor's BLAS kernel picks them.
    searched = ["parameters", "edge", "generations"] if job.startswith("tune") else []
    assert_keeps(PRINTED[job], cli_json(*shlex.split(job.replace("--out ", "--out new-"))), ["parts", *searched])


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_a_stored_seed_gives_the_same_rows_and_plays_on(name):
    Path("again").mkdir()
    shutil.copy(f"{name}/run.json", "again")
    manpan.run(out="again", resume=True, no_report=True)
    assert same_rows(name, "again")
    for folder in (name, "again"):
        manpan.run(out=folder, resume=True, matches=7, no_report=True)
    assert same_rows(name, "again") and manpan.verify(name, run_code=True).ok


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["compare", "balance"])
def test_a_stored_study_is_extended_to_what_a_new_one_finds(kind):
    extended = cli_json(kind, "--resume", "--out", kind, "--matches", 9)
    new = cli_json(*shlex.split(RECORDER["FOLDERS"][kind].replace("--matches 6", "--matches 9")))
    figures = "pairs" if kind == "compare" else "variants"
    assert extended[figures] == new[figures]
