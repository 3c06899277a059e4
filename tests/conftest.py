import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_charts(monkeypatch):
    """For tests of the figures alone. tests/report draws every kind of chart."""
    monkeypatch.setattr("manpan.report.write.png", lambda picture: b"")
    monkeypatch.setattr("manpan.report.write.web_font", lambda text: b"")
