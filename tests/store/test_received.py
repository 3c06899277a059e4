"""A folder from somebody else runs no code unasked, and leads to no file outside it."""

import json
import os
import shutil
from pathlib import Path

import pytest
from helpers import cli, each_once, quick_run, snapshot, write

import manpan
from manpan.jobs.interruption import explaining_interruptions

pytestmark = pytest.mark.usefixtures("without_charts")

TELLTALE = "open('ran', 'w').close()\ndef f(view, rng):\n    return view.moves[0]\n"
JOBS = {
    "run": "run --player greedy --no-report",
    "compare": "compare greedy random --no-report",
    "balance": "balance --player greedy --stronger greedy --vary bombs=false --no-report",
}
PROGRAM = {"command": "touch ran", "folder": ".", "files": {}, "move_seconds": 10}


def make(kind, *more):
    cli(*JOBS[kind].split(), "--rounds", 4, "--seed", 1, "--out", "out", *more)
    return json.loads(Path("out/run.json").read_text())


def refused(kind, manifest, *more):
    Path("out/run.json").write_text(json.dumps(manifest))
    before = snapshot("out")
    errors = cli(kind, "--resume", "--out", "out", "--rounds", 6, *more, code=2).stderr
    assert snapshot("out") == before and not Path("ran").exists()
    return errors


@pytest.mark.slow
@pytest.mark.parametrize("way", ["file", "function", "program"])
@pytest.mark.parametrize(
    ("kind", "key"), [("run", "strategies"), ("compare", "compared"), ("balance", "strategies"), ("balance", "weaker")]
)
def test_resuming_runs_no_code_that_only_the_folder_names(kind, key, way):
    manifest = make(kind)
    write(Path("out/bad.py"), TELLTALE)
    write(Path("out/bad.toml"), 'base = "bad.py:f"')
    code = {"file": "out/bad.py", "function": "f", "sha256": "", "compiled": False}
    forged = {
        "file": {"spec": "out/bad.toml"},
        "function": {"strategy": None, "code": code},
        "program": {"strategy": None, "program": PROGRAM | {"command": "touch"}},
    }
    (manifest[key] if key == "weaker" else manifest[key][-1]).update(forged[way])
    errors = refused(kind, manifest)
    assert "--run-code" in errors and ("touch" if way == "program" else "bad.py") in errors


def test_a_refusal_names_all_the_code_that_the_flag_would_allow():
    manifest = make("run")
    write(Path("out/bad.toml"), 'base = "bad.py:f"')
    manifest["strategies"][0].update(strategy=None, program=PROGRAM | {"command": "touch"})
    manifest["strategies"][1].update(spec="out/bad.toml")
    for said in (refused("run", manifest), cli("verify", "out").stdout):
        assert "exec:touch" in said and "bad.py" in said


def test_a_program_among_a_studys_styles_is_never_started():
    manifest = make("balance")
    manifest["styles"] = {"bold": manifest["weaker"] | {"strategy": None, "program": PROGRAM}}
    assert "was altered" in refused("balance", manifest, "--run-code")


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "run --player bot.py:f --no-report",
        "compare bot.py:f greedy --no-report",
        pytest.param("train --opponent bot.py:f", marks=pytest.mark.processes),
    ],
)
def test_naming_the_code_or_allowing_it_resumes(words, monkeypatch):
    monkeypatch.setattr("manpan.studies.train.study._CHEAP_SECONDS", 0)
    write(Path("bot.py"), TELLTALE)
    kind, *_ = words = [*words.split(), "--rounds", 4, "--seed", 1, "--jobs", 1, "--out", "out"]
    cli(*words)
    Path("ran").unlink()
    assert "bot.py" in cli(kind, "--resume", "--out", "out", code=2).stderr and not Path("ran").exists()
    assert kind == "train" or "bot.py" in cli("verify", "out").stdout
    cli(*words, "--resume")
    Path("ran").unlink()
    getattr(manpan, kind)(out="out", resume=True, run_code=True, jobs=1)
    assert Path("ran").exists()
    with (
        pytest.raises(KeyboardInterrupt, match=r"--run-code\n.*bot.py"),
        explaining_interruptions(Path("out"), kind, True),
    ):
        raise KeyboardInterrupt


LINKS = (
    ".lock .staging set-aside weights summaries totals asked report report/tables rounds run.json.partial "
    "receipts/000000000000.rejected"
)


@pytest.mark.parametrize(("name", "target"), each_once(LINKS.split(), ["mine", "mine/notes.txt", "mine/new"]))
def test_a_link_is_refused(name, target):
    make("run")
    Path("mine").mkdir()
    write(Path("mine/notes.txt"), "mine")
    (link := Path("out", name)).parent.mkdir(exist_ok=True)
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.symlink_to(Path(target).absolute())
    before = snapshot("mine")
    for words in ("report out", "verify out", "ask out --measure wins", "run --resume --rounds 6 --out out"):
        assert f"{link} is a link" in cli(*words.split(), code=2).stderr
    assert snapshot("mine") == before


@pytest.mark.slow
def test_links_in_and_around_an_arm_and_in_an_empty_folder():
    make("compare")
    Path("mine").mkdir()
    arm = next(Path("out/arms").iterdir())
    for link, words in (
        (arm / "set-aside", ("compare", "--resume", "--out", "out")),
        (Path("out/weights"), ("run", "--resume", "--out", arm)),
        (Path("new/.lock"), ("run", "--player", "greedy", "--rounds", 1, "--out", "new")),
    ):
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(Path("mine").absolute())
        assert "is a link" in cli(*words, code=2).stderr
        link.unlink()
    Path("latest").symlink_to("out")
    assert manpan.verify("latest").ok


def test_writing_never_goes_through_another_name_of_a_file():
    make("run")
    mine = write(Path("mine"), "mine")
    os.link(mine, "out/run.json.partial")
    for name in ("page.html.partial", "all.parquet.partial"):
        Path(name).symlink_to(mine)
    cli("run", "--resume", "--out", "out", "--rounds", 6)
    cli("replay", "out", "--match", 0, "--html", "page.html")
    cli("export", "out", "--out", "all.parquet")
    assert mine.read_text() == "mine"


def test_an_arms_name_cannot_lead_outside():
    manifest = make("balance")
    manifest["styles"], manifest["arms"] = {"x/../../../elsewhere": manifest["weaker"]}, ["../../elsewhere"]
    assert "would lead out" in refused("balance", manifest) and not Path("elsewhere").exists()
    assert "would lead out" in cli("verify", "out", code=2).stderr


def test_html_replaces_its_own_page_but_no_copy_of_a_report():
    saved = Path(shutil.copy(quick_run("out", rounds=2, no_report=False).report, "saved.html"))
    before = saved.read_bytes()
    assert "not a page" in cli("replay", "out", "--match", 0, "--html", saved, code=2).stderr
    assert saved.read_bytes() == before
    for match in (0, 1):
        manpan.replay("out", match, html="page.html")
