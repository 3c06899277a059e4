"""manpan beside a user's own numba code and settings."""

import os

import numba
import pytest
from helpers import start

from manpan.kernel import jit


def test_a_function_without_a_module_compiles_after_manpan_is_imported():
    exec("def double(n): return 2 * n", names := {})
    assert names["double"].__module__ is None and jit.internals and numba.njit(names["double"])(2) == 4


@pytest.mark.slow
def test_numba_that_is_switched_off_is_refused_before_any_work(tmp_path):
    process = start("run", "--seed", 1, "--out", "out", env={**os.environ, "NUMBA_DISABLE_JIT": "1"})
    _, errors = process.communicate()
    assert process.returncode == 2 and "NUMBA_DISABLE_JIT is set" in errors and not (tmp_path / "out").exists()
