"""A seed gives the same play in every release."""

import difflib
import runpy
from itertools import islice

import pytest
from helpers import ROOT

GOLDEN = runpy.run_path(str(ROOT / "scripts/record_golden.py"))


@pytest.mark.slow
@pytest.mark.parametrize("name", GOLDEN["NAMES"])
def test_play_is_as_recorded(name):
    was, now = (ROOT / f"tests/cases/golden/{name}.txt").read_text(encoding="utf-8"), GOLDEN["playthrough"](name)
    moved = difflib.unified_diff(was.splitlines(), now.splitlines(), "recorded", "played", lineterm="", n=12)
    assert not (shown := "\n".join(islice(moved, 60))), shown
