import gc
import os
import random
import shutil

import pytest
from hypothesis import HealthCheck, settings

from manpan.report.canvas import Image

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
for variable in ("MANPAN_LANG", "LC_ALL", "LC_MESSAGES"):
    os.environ.pop(variable, None)
os.environ["LANG"] = "C.UTF-8"  # Without any, Windows would be asked for its language.
gc.set_threshold(100_000)  # As the command does. Compiling makes many objects and little garbage.


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """A job that is given no seed picks the same one every time."""
    monkeypatch.setattr("secrets.randbelow", random.Random(1).randrange)


@pytest.fixture(autouse=True)
def brief_timings(monkeypatch):
    for name in ("_COMPILED_SECONDS", "_PYTHON_SECONDS"):
        monkeypatch.setattr(f"manpan.studies.compare.timing.{name}", 1e-5)


@pytest.fixture
def without_charts(monkeypatch):
    """For tests of the figures alone. tests/report draws every kind of chart."""
    monkeypatch.setattr("manpan.report.write.render", lambda picture, source: Image(b"", 1, 0))
    monkeypatch.setattr("manpan.report.notables._drawn", lambda *given: [])
    monkeypatch.setattr("manpan.report.html.web_font", lambda text: b"")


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
