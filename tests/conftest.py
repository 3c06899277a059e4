import gc
import os
import pickle
import random
import shutil

import cloudpickle
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
for variable in ("MANPAN_LANG", "LC_ALL", "LC_MESSAGES"):
    os.environ.pop(variable, None)
os.environ["LANG"] = "C.UTF-8"  # Without any, Windows would be asked for its language.
# Two settings that the command makes too. This one must come before NumPy is imported, or idle threads would spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)  # Compiling makes many objects and little garbage.


def pytest_collection_finish():
    gc.freeze()  # The modules stay to the end, so no collection need look at them again.


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """A job that is given no seed picks the same one every time."""
    monkeypatch.setattr("secrets.randbelow", random.Random(1).randrange)


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell the difference. Commands that are started as processes still wait."""
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.fixture(autouse=True)
def brief_timings(monkeypatch):
    """Forecasts and comparisons time the players on a sample. No test needs those times to be exact."""
    monkeypatch.setattr("manpan.jobs.forecast._SAMPLING_SECONDS", 1e-5)
    for name in ("_COMPILED_SECONDS", "_PYTHON_SECONDS"):
        monkeypatch.setattr(f"manpan.studies.compare.timing.{name}", 1e-5)


@pytest.fixture(autouse=True)
def python_strategies_on_a_thread(monkeypatch, request):
    """A worker process takes seconds to start, and every refusal ends it. Tasks are still pickled, as for a process.

    A training against a Python opponent must be marked `processes`, since it keeps this process's strategies to itself.
    """
    from helpers import sized

    from manpan.players.connection import close_idle_programs
    from manpan.simulate.workers import Workers

    def on_a_thread(workers, work, tasks, isolated=False):
        if not (isolated and workers.is_local):
            return in_workers(workers, work, tasks, isolated)
        return workers.in_background(lambda: (work(*pickle.loads(cloudpickle.dumps(task))) for task in tasks))

    if sized(not request.node.get_closest_marker("processes"), soak=False):
        in_workers = Workers.map
        monkeypatch.setattr(Workers, "map", on_a_thread)
    yield
    close_idle_programs()


@pytest.fixture(autouse=True)
def drawing_in_this_process(monkeypatch):
    """Tests replace and watch the drawing, which they could not do in a painter's process."""
    from manpan.report.painters import Painters

    monkeypatch.setattr("manpan.jobs.driver.Painters", lambda most: Painters())


@pytest.fixture(scope="session", autouse=True)
def other_games_first(worker_id):
    """With a cold cache, the workers would all wait for the first game. So all but one begin with the others."""
    from helpers import EVERY_GAME

    from manpan.games.registry import find_game

    if worker_id not in ("master", "gw0"):
        for game in map(find_game, EVERY_GAME[1:]):
            game.compiled.loop(charting=False)


@pytest.fixture
def without_charts(monkeypatch, request):
    """For tests of the figures alone. tests/report draws every kind of chart, and reads every kind of workbook."""
    from manpan.report.canvas import Image

    if not request.node.get_closest_marker("workbook"):
        monkeypatch.setattr("manpan.report.write.workbook", lambda *given: b"")
    monkeypatch.setattr("manpan.report.painters.render", lambda picture, source: Image(b"", b"", 1, 0))
    monkeypatch.setattr("manpan.report.notables._drawn", lambda *given: [])
    monkeypatch.setattr("manpan.report.html.web_font", lambda text: b"")


@pytest.fixture(scope="module")
def without_adapting():
    """Checking and training `expert` under each random rule set takes far longer than the test of those rules."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("manpan.players.adaptations.Adaptations.lack", lambda *arguments: False)
        yield


@pytest.fixture
def few_replays(monkeypatch):
    """For tests that ask `verify` whether the files are sound. It would also play twenty matches again, one by one."""
    monkeypatch.setattr("manpan.replays.verify._SAMPLE_MATCHES", 3)


@pytest.fixture
def charts_only_in_a_soak(request):
    """For a test that meets odd data or names, but whose checks are not about the charts."""
    from helpers import sized

    if sized(True, soak=False):
        request.getfixturevalue("without_charts")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
            )
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Install your system's, or run: playwright install chromium")
