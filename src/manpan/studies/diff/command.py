"""The function `manpan.diff` and its options. The help loads this module, so it must not import numba or Polars."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base.commands import Example, Purpose, command
from manpan.base.files import user_path
from manpan.base.language import speaking
from manpan.base.options import Option, path
from manpan.base.progress import showing
from manpan.base.text import Text
from manpan.jobs.parameters import Lang, NoReport, Progress, Title, page_folder, title_of
from manpan.simulate.options import OUT

if TYPE_CHECKING:
    from manpan.report.result import Result

FIRST = Option("first", path, "DIR", Text("The run to start from.", "기준이 되는 실행 폴더."), positional=True)
SECOND = Option("second", path, "DIR", Text("The run to set beside it.", "그것과 견줄 실행 폴더."), positional=True)


@command(
    Purpose.RULES,
    Text("Set two saved runs side by side.", "저장된 실행 두 개를 나란히 놓고 비교합니다."),
    Example("runs/first runs/second", Text("Show how the second run differs.", "두 번째 실행이 어떻게 다른지 봅니다.")),
    details=Text(
        "Nothing is played. Runs with the same seed share their deals and are paired, which narrows the intervals.",
        "새로 치지는 않습니다. 시드가 같은 실행은 패가 같으므로 짝지어 비교하며, 그러면 구간이 좁아집니다.",
    ),
)
def diff(
    first: Annotated[str | Path, FIRST],
    second: Annotated[str | Path, SECOND],
    *,
    out: Annotated[str | Path | None, OUT] = None,
    title: Title = None,
    no_report: NoReport = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Set two saved runs side by side: what differs in their rules and players, and how each figure changes.

    A change is the second run's figure less the first's. `data["clear"]` names the changes that stand after a
    correction for their number.

    >>> runs = [
    ...     manpan.run(players="greedy", rules={"pibak_multiplier": times}, rounds=500, seed=1, no_report=True)
    ...     for times in (2, 1)
    ... ]
    >>> result = manpan.diff(runs[0].folder, runs[1].folder, no_report=True)
    >>> result.data["rules"], result.data["paired"], "mean_points" in result.data["clear"]
    ({'pibak_multiplier': [2, 1]}, True, True)
    """
    from manpan.studies.diff.study import compare_runs

    with speaking(lang), showing(progress):
        folders = [
            user_path(option.parse(each, option.name), Path()) for option, each in ((FIRST, first), (SECOND, second))
        ]
        return compare_runs(folders, page_folder(out, title, no_report), title_of(title), not no_report)
