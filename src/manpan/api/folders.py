"""The public functions that read a whole stored run."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import InputError
from manpan.base.files import user_path
from manpan.base.language import speaking
from manpan.base.options import Option, path, word
from manpan.base.progress import showing
from manpan.base.text import Text
from manpan.base.values import folded
from manpan.jobs.parameters import (
    Folder,
    Html,
    Lang,
    NoReport,
    Number,
    PlayersAgain,
    Progress,
    RunCode,
    Title,
    page_folder,
    title_of,
)
from manpan.simulate.options import JOBS
from manpan.studies.ask.options import BY, MEASURE, PAGE_FOLDER, QUANTILE, WHERE

if TYPE_CHECKING:
    from manpan.replays.verify import Verification
    from manpan.report.result import Result

Matches = Annotated[
    Number, word("match", "N[-M]", Text("Only these matches, counted from 0.", "이 매치만 다룹니다. 0부터 셉니다."))
]
TABLE = word(
    "table",
    "NAME",
    Text(
        "rounds, seats, decisions, events or, for Parquet, moves (rounds, or moves for Parquet).",
        "rounds, seats, decisions, events 가운데 하나. Parquet라면 moves도 됩니다 (rounds, Parquet는 moves).",
    ),
)
Run = Annotated[str | Path, word("folder", "DIR", Text("A run folder.", "실행 폴더."), positional=True)]


@command(
    Purpose.SIMULATE,
    Text("Write the report of a stored run or study again.", "저장된 실행이나 실험의 보고서를 다시 씁니다."),
    Example(
        "runs/first --lang ko",
        Text("Write the report of runs/first in Korean.", "runs/first의 보고서를 한국어로 씁니다."),
    ),
    name="report",
)
def write_report(folder: Folder, *, title: Title = None, lang: Lang = None, progress: Progress = False) -> "Result":
    """Write the report of a stored run or study again, using only its folder.

    Use this to get the report in another language or under another title, or after a run with `no_report`.

    >>> run = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> manpan.write_report(run.folder, lang="ko").report.name
    'index.html'
    """
    from manpan.jobs.driver import report_on

    with speaking(lang), showing(progress):
        return report_on(Path(folder), title_of(title))


@command(
    Purpose.SIMULATE,
    Text("Check a stored run or study for damage.", "저장된 실행이나 실험에 손상이 없는지 검사합니다."),
    Example("runs/first", Text("Check the folder runs/first.", "runs/first 폴더를 검사합니다.")),
    details=Text(
        "The command checks the files and the money, and replays a sample of the matches. It exits with code 1 "
        "if it finds damage.",
        "파일과 돈을 검사하고 매치 일부를 다시 쳐 봅니다. 손상이 있으면 종료 코드는 1입니다.",
    ),
)
def verify(folder: Folder, *, run_code: RunCode = False, progress: Progress = False) -> "Verification":
    """Check a stored run or study for damage.

    The files are checked against their hashes, the money must add up, and a sample of the matches is replayed. Damage
    raises no error, but is listed in the result's `problems`.

    >>> run = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> manpan.verify(run.folder).ok
    True
    """
    from manpan.replays.verify import verify_folder

    with speaking(None), showing(progress):
        return verify_folder(Path(folder), run_code)


@command(
    Purpose.SIMULATE,
    Text(
        "Work out any mean, rate or quantile of a run, by any grouping.",
        "실행에서 원하는 평균, 비율, 분위수를 그룹별로 구합니다.",
    ),
    Example("runs/first", Text("List the columns that you can ask about.", "물어볼 수 있는 열을 봅니다.")),
    Example(
        "runs/first --measure wins --by dealt_jokers",
        Text("Give the win rate by the number of jokers dealt.", "처음 받은 조커 수에 따른 승률을 구합니다."),
    ),
)
def ask(
    folder: Run,
    measure: Annotated[str | None, MEASURE] = None,
    by: Annotated[str | Sequence[str] | None, BY] = None,
    where: Annotated[str | None, WHERE] = None,
    *,
    quantile: Annotated[float | str | Sequence[float | str] | None, QUANTILE] = None,
    title: Title = None,
    out: Annotated[str | Path | None, PAGE_FOLDER] = None,
    no_report: NoReport = None,
    jobs: Annotated[Number, JOBS] = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Work out any mean, rate or quantile of a run, by any grouping, with confidence intervals.

    `measure`, `by` and `where` are SQL expressions over the run's columns. Without a measure, the result lists those
    columns. This example gives the win rate of the dealer and of the other seat.

    >>> run = manpan.run(players="greedy", rounds=1000, seed=1, no_report=True)
    >>> answer = manpan.ask(run.folder, "wins", by="is_dealer", no_report=True)
    >>> [(group["by"], group["estimate"]["value"]) for group in answer.data["groups"]]
    [([False], 0.466), ([True], 0.53)]
    """
    from manpan.store.worlds import open_folder
    from manpan.studies.ask.study import answer, list_columns, question_of

    with speaking(lang), showing(progress):
        opened, groupings = open_folder(Path(folder)), BY.parse(() if by is None else by, "--by")
        if measure is None and not groupings and (where, quantile, title, out) == (None,) * 4:
            return list_columns(opened)
        if measure is None:
            raise InputError(
                Text("Say what to measure, as in --measure wins.", "--measure wins처럼 무엇을 잴지 적으세요.")
            )
        place = page_folder(out, title, no_report)
        condition = None if where is None else WHERE.parse(where, "--where")
        threads = None if jobs is None else JOBS.parse(jobs, JOBS.name)
        question = question_of(opened, MEASURE.parse(measure, "--measure"), groupings, condition, quantile, threads)
        return answer(question, place, title_of(title), not no_report, threads)


@command(
    Purpose.STRATEGIES,
    Text("Find where the strategies of a run lose their money.", "실행의 전략이 어디서 돈을 잃는지 복기합니다."),
    Example(
        "runs/first --match 0-9",
        Text(
            "Have expert judge every move of the first ten matches.",
            "처음 열 매치의 모든 수를 expert의 눈으로 평가합니다.",
        ),
    ),
)
def review(
    folder: Run,
    match: Matches = None,
    *,
    strategy: Annotated[
        str | None,
        word(
            "strategy",
            "LABEL",
            Text("Only this strategy, by its label in the run.", "이 전략만 다룹니다. 실행에서 쓴 이름으로 적습니다."),
        ),
    ] = None,
    run_code: RunCode = False,
    players: PlayersAgain = None,
    html: Html = None,
    jobs: Annotated[Number, JOBS] = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Find where the strategies of a run lose their money.

    The built-in `expert` judges each move against the other legal moves. `match` and `strategy` narrow the review, and
    `html` names a page on which to draw the costliest moves.

    >>> run = manpan.run(players="greedy", rounds=1, seed=1, no_report=True)
    >>> manpan.review(run.folder, html="review.html").report.name
    'review.html'
    """
    from manpan.replays.stored import open_run
    from manpan.report.result import with_page
    from manpan.studies.review.study import review_run

    with speaking(lang), showing(progress):
        workers = None if jobs is None else JOBS.parse(jobs, JOBS.name)
        return with_page(html, lambda: review_run(open_run(Path(folder), players), match, strategy, run_code, workers))


@command(
    Purpose.SIMULATE,
    Text(
        "Write a run's rounds for Excel, or its moves for machine learning.",
        "실행의 판을 엑셀용으로, 또는 모든 수를 머신러닝용으로 내보냅니다.",
    ),
    Example("runs/first --out rounds.csv", Text("Write a row for each round.", "판마다 한 행씩 저장합니다.")),
    Example(
        "runs/first --match 0-9 --out moves.parquet",
        Text("Export the moves of the first ten matches.", "처음 열 매치의 수를 내보냅니다."),
    ),
    details=Text(
        "A row of the moves holds what the player saw, the legal moves, the move chosen and the result.",
        "수의 표에는 행마다 플레이어가 본 상황, 할 수 있던 수, 고른 수, 결과가 들어 있습니다.",
    ),
)
def export(
    folder: Run,
    out: Annotated[
        str | Path,
        Option(
            "out",
            path,
            "FILE",
            Text("The .csv, .xlsx or .parquet file to write.", "저장할 .csv, .xlsx, .parquet 파일."),
        ),
    ],
    match: Matches = None,
    *,
    table: Annotated[str | None, TABLE] = None,
    run_code: RunCode = False,
    players: PlayersAgain = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Write one table of a run to a CSV, Excel or Parquet file, as the name `out` says.

    The table is `rounds` by default. For Parquet it is `moves`, in which each row holds a player's view, the legal
    moves, the move chosen and the result of the round.

    >>> run = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> manpan.export(run.folder, "moves.parquet", match="0-4").findings
    ['Wrote 76 answers from 5 matches to moves.parquet']
    """
    from manpan.api.export import MOVES, export_file
    from manpan.replays.stored import open_run
    from manpan.report.result import Result

    wrote = Text(
        "Wrote {rows:,} {what} from {matches:,} matches to {file}",
        "매치 {matches:,}번의 {what} {rows:,}개를 저장했습니다: {file}",
    )
    with speaking(lang), showing(progress):
        file = user_path(path(out, "out"), Path())
        wanted = None if table is None else folded(TABLE.parse(table, "--table"))
        data = export_file(open_run(Path(folder), players), file, wanted, match, run_code)
        rows = Text("answers", "선택") if data["table"] == MOVES else Text("rows", "행")
        return Result({"kind": "export", **data}, [wrote(what=rows, **data)])
