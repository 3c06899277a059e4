import subprocess
import sys

import pytest

_SCRIPT = """
import gc
from manpan.base.interpreter import importing

with importing():
    made = []
    assert not gc.isenabled()
assert gc.isenabled() and not gc.get_freeze_count() and not any(each is made for each in gc.get_objects(0))
gc.disable()
with importing():
    pass
assert not gc.isenabled()
gc.enable()
gc.freeze()
with importing():
    pass
assert gc.get_freeze_count()
"""


@pytest.mark.slow
def test_importing_leaves_the_collector_as_the_program_set_it():
    subprocess.run([sys.executable, "-c", _SCRIPT], check=True)
