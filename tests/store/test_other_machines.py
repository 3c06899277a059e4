"""Full disks, files held open, what file managers leave behind, and caches that are damaged or shared."""

import errno
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import matplotlib.style
import pytest
import typer.core
from helpers import COMMAND, cli, quick_run, snapshot, start

import manpan
from manpan.base import disk
from manpan.cli import main

LITTER = ("._000000000000.json", "._000000000000.parquet", ".DS_Store", "Thumbs.db", "desktop.ini", "Desktop.ini")


def scatter(root):
    for folder in [path for path in (Path(root), *Path(root).rglob("*")) if path.is_dir()]:
        for name in LITTER:
            (folder / name).write_bytes(b"\0\5\26\7")


@pytest.mark.slow
@pytest.mark.usefixtures("few_replays")
def test_what_file_managers_leave_is_no_damage(without_charts):
    Path("out").mkdir()
    scatter("out")
    before = manpan.compare(["greedy", "random"], rounds=20, seed=1, out="out").data
    scatter("out")
    assert manpan.verify("out").ok and manpan.write_report("out").data == before
    manpan.compare(resume=True, out="out", rounds=30)
    assert not list(Path("out").rglob("set-aside"))


def test_patterns_are_not_expanded_on_windows(monkeypatch, capsys):
    Path("hoola").touch()
    monkeypatch.setattr("sys.argv", ["manpan", "rules", "hoo*"])
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for name in ("signal.signal", "gc.set_threshold", "gc.freeze", "os.environ.setdefault"):
        monkeypatch.setattr(name, lambda *_: None)
    with pytest.raises(SystemExit):
        main.main()
    assert "'hoo*'" in capsys.readouterr().err


@pytest.fixture
def hold(monkeypatch):
    """Refuse, as Windows does, so many renames from or onto a file of this name."""
    monkeypatch.setattr(disk.time, "sleep", lambda _: None)
    real = Path.replace

    def held(name, times):
        refusals = iter(range(times))

        def replace(source, target):
            if name in (source.name, target.name) and next(refusals, None) is not None:
                raise PermissionError(errno.EACCES, "The file is in use", str(source), None, str(target))
            return real(source, target)

        monkeypatch.setattr(Path, "replace", replace)

    return held


@pytest.mark.usefixtures("few_replays")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["run.json", "000000000000.parquet", "000000000000.json", "index.html"])
def test_a_file_that_is_held_briefly_is_waited_for(hold, name, without_charts):
    hold(name, 3)
    assert quick_run("out", rounds=5, no_report=False).report.exists() and manpan.verify("out").ok


@pytest.mark.slow
def test_a_file_that_stays_held_is_named_and_the_report_stays_whole(hold, without_charts):
    quick_run("out", rounds=5, no_report=False)
    before = snapshot("out")
    hold("money.csv", 100)
    errors = cli("report", "out", "--lang", "ko", code=1).stderr
    assert "money.csv 경로에 쓸 수 없습니다" in errors and "프로그램을 닫" in errors and snapshot("out") == before


@pytest.mark.slow
def test_a_full_disk_leaves_the_report_as_it_was(monkeypatch, without_charts):
    quick_run("out", rounds=5, no_report=False)
    Path("out/report/notes.txt").write_text("mine")
    before, writes, real = snapshot("out"), iter(range(1000)), Path.write_bytes

    def filling(path, data):
        if next(writes) > 20:
            real(path, data[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        assert "디스크 공간을 확보" in cli("report", "out", "--lang", "ko", code=1).stderr
    assert snapshot("out") == before
    cli("report", "out", "--lang", "ko")
    assert Path("out/report/notes.txt").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
@pytest.mark.parametrize("words", ["rules --json", "rules", "--help"])
def test_standard_output_on_a_full_disk(words):
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1 and "No space left" in ended.stderr and len(ended.stderr.splitlines()) == 1


@pytest.mark.slow
def test_a_damaged_compile_cache_is_rebuilt(tmp_path):
    def score():
        settings = {**os.environ, "MANPAN_CACHE_DIR": str(tmp_path / "cache")}
        process = start("score", "hoola", "--loser", "2s", env=settings)
        out, errors = process.communicate()
        assert process.returncode == 0 and "Points: 2," in out
        return "Compiling" in errors

    assert score()
    for ending, kept in (("nbi", 0), ("nbc", 0.5)):
        for file in tmp_path.rglob(f"*.{ending}"):
            file.write_bytes(file.read_bytes()[: int(file.stat().st_size * kept)])
        assert score()
    assert not score()


@pytest.mark.slow
def test_charts_neither_depend_on_the_callers_style_nor_change_it():
    def pictures():
        return [file.read_bytes() for file in sorted(manpan.write_report("out").report.parent.glob("*.png"))]

    manpan.compare(["greedy", "random", "heuristic"], rounds=20, seed=1, out="out")
    plain = pictures()
    odd = {"text.usetex": True, "font.size": 30, "savefig.dpi": 9, "savefig.bbox": "tight", "axes.facecolor": "red"}
    with matplotlib.style.context(["dark_background", odd]):
        before = dict(dict.items(matplotlib.rcParams))
        assert pictures() == plain and len(plain) == 4
        assert dict(dict.items(matplotlib.rcParams)) == before
