"""Every public name has an example in its docstring, and the example prints what it shows."""

import doctest

import pytest

import manpan
from manpan import fast
from manpan.api.environment import Environment

METHODS = {
    manpan.Match: [name for name in vars(manpan.Match) if not name.startswith("_")],
    manpan.View: ["rules", "history", "to_json"],
    manpan.Result: ["metrics", "to_json"],
    manpan.Estimate: ["is_above", "to_json"],
    Environment: ["match", "action_of", "move_of", "reset", "step", "observe", "render"],
}
PUBLIC = {
    "manpan": manpan,
    **{name: getattr(manpan, name) for name in manpan.__all__ if name != "__version__"},
    **{f"fast.{name}": getattr(fast, name) for name in fast.__all__},
    **{f"{owner.__name__}.{name}": getattr(owner, name) for owner, names in METHODS.items() for name in names},
}


def doctest_of(name):
    known = {"manpan": manpan, "fast": fast, "__name__": "__main__"}
    return doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__ or "", known, name, None, 0)


def test_every_public_name_has_an_example():
    assert [name for name in PUBLIC if not doctest_of(name).examples] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC)
def test_an_example_prints_what_it_shows(name, without_charts):
    report = []
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(doctest_of(name), out=report.append)
    assert not outcome.failed, "".join(report)
