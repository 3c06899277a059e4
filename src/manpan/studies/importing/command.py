"""The function `manpan.import_log` and its options.

The help loads this module, so it must not import numba or Polars.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base import limits
from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import InputError, check_count
from manpan.base.files import user_path
from manpan.base.language import speaking
from manpan.base.options import Option, Shape, each, path
from manpan.base.progress import showing
from manpan.base.text import Text
from manpan.jobs.parameters import Lang, NoReport, Progress, Title, title_of
from manpan.simulate.options import GAME, JOBS, OUT

if TYPE_CHECKING:
    from manpan.report.result import Result

SOURCE = Option(
    "source",
    partial(each, path),
    "LOG.toml|FILE...",
    Text(
        "The log's description, or its data files to get a first description.",
        "로그의 설명 파일. 데이터 파일을 주면 설명의 초안을 씁니다.",
    ),
    Shape.WORDS,
    positional=True,
)
_OUT = replace(
    OUT,
    help=Text(
        "The folder to write (a new one under runs/), or the file for a first description (log.toml).",
        "저장할 폴더 (runs/ 아래의 새 폴더), 또는 설명의 초안을 쓸 파일 (log.toml).",
    ),
)
_GAME = replace(
    GAME,
    help=Text(
        "The game of a first description (guessed from the files).", "설명의 초안에 적을 게임 (파일을 보고 추측)."
    ),
)


@command(
    Purpose.LIVE,
    Text("Make a run folder from a live service's log.", "실제 서비스의 로그로 실행 폴더를 만듭니다."),
    Example(
        "configs/log/rounds.csv configs/log/events.csv.gz",
        Text("Write a first description of two files, to edit.", "두 파일에 대한 설명의 초안을 씁니다."),
    ),
    Example(
        "configs/log/log.toml --out runs/live",
        Text("Import the log that a file describes.", "설명 파일에 적힌 로그를 가져옵니다."),
    ),
    details=Text(
        "Every round that has events is replayed. The log's own files are never changed.",
        "이벤트가 있는 판은 모두 다시 쳐 봅니다. 로그 파일은 건드리지 않습니다.",
    ),
    name="import",
)
def import_log(
    source: Annotated[str | Path | Sequence[str | Path], SOURCE],
    *,
    out: Annotated[str | Path | None, _OUT] = None,
    game: Annotated[str | None, _GAME] = None,
    title: Title = None,
    no_report: NoReport = None,
    jobs: Annotated[int | str | None, JOBS] = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Make a run folder from a live service's log, which the TOML file `source` describes.

    If `source` is the log's data files instead, write a first description of them, to edit.

    >>> from pathlib import Path
    >>> _ = Path("rounds.csv").write_text("dealer,winner,net_0,net_1\\n0,0,700,-700\\n0,1,-900,900\\n")
    >>> manpan.import_log("rounds.csv").data["file"]
    'log.toml'
    >>> result = manpan.import_log("log.toml", no_report=True)
    >>> result.data["rounds"], result.metrics["money_per_round"].value
    (2, 800.0)
    """
    with speaking(lang), showing(progress):
        paths = [user_path(each, Path()) for each in SOURCE.parse(source, SOURCE.name)]
        check_count(SOURCE.name, paths, limits.LOG_FILES)
        place = None if out is None else user_path(OUT.parse(out, "--out"), Path())
        described = [each.suffix.lower() == ".toml" for each in paths]
        if described == [True] and game is None:
            from manpan.studies.importing.study import import_described

            workers = None if jobs is None else JOBS.parse(jobs, JOBS.name)
            return import_described(paths[0], place, title_of(title), not no_report, workers)
        if any(described) or not paths or title or no_report or jobs:
            raise InputError(
                Text(
                    "Give either one description, without --game, or only data files, with no flags but --game and "
                    "--out.",
                    "설명 파일 하나를 --game 옵션 없이 주거나, 데이터 파일만 주세요. 데이터 파일에는 --game, --out "
                    "옵션만 쓸 수 있습니다.",
                )
            )
        from manpan.studies.importing.draft import draft

        file = place or Path("log.toml")
        return draft(paths, file / "log.toml" if file.is_dir() else file, game and GAME.parse(game, "--game"))
