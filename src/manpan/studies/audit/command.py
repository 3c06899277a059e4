"""The function `manpan.audit` and its options. The help loads this module, so it must not import numba or Polars."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base import options
from manpan.base.commands import Example, Purpose, command
from manpan.base.files import user_path
from manpan.base.language import speaking
from manpan.base.progress import showing
from manpan.base.text import Text
from manpan.jobs.parameters import Folder, Lang, NoReport, Progress, Title, page_folder, title_of
from manpan.simulate.options import JOBS, OUT

if TYPE_CHECKING:
    from manpan.report.result import Result

_OUT = replace(OUT, help=Text("The folder for the pages (DIR/audit).", "페이지를 저장할 폴더 (DIR/audit)."))


@command(
    Purpose.LIVE,
    Text("Check a log's settlements, shuffle and accounts.", "로그의 정산과 패 섞기, 계정을 검사합니다."),
    Example("runs/live", Text("Audit a log that was imported.", "가져온 로그를 검사합니다.")),
    details=Text(
        "It writes three pages, which name accounts only by pseudonyms. --json gives the real ids.",
        "페이지 세 개를 쓰며, 계정은 가명으로만 적습니다. 실제 식별자는 --json 출력에 나옵니다.",
    ),
)
def audit(
    folder: Folder,
    *,
    out: Annotated[str | Path | None, _OUT] = None,
    title: Title = None,
    no_report: NoReport = None,
    jobs: Annotated[int | str | None, JOBS] = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "Result":
    """Check an imported log: whether it pays what the rules say, whether its shuffle is fair, and who gives money away.

    `data["pairs"]` holds the accounts' real ids, which are personal data. The pages hold only pseudonyms.

    >>> from pathlib import Path
    >>> _ = Path("rounds.csv").write_text("winner,points,net_0,net_1\\n0,7,700,-700\\n1,9,-9000,9000\\n")
    >>> _ = Path("log.toml").write_text('[files]\\nrounds = "rounds.csv"')
    >>> result = manpan.audit(manpan.import_log("log.toml", no_report=True).folder, no_report=True)
    >>> result.data["settlement"]["checked"], result.data["settlement"]["wrong"]
    (2, 1)
    """
    from manpan.studies.audit.study import audit_folder

    with speaking(lang), showing(progress):
        place = page_folder(out, title, no_report)
        workers = None if jobs is None else JOBS.parse(jobs, JOBS.name)
        return audit_folder(
            user_path(options.path(folder, "folder"), Path()), place, title_of(title), not no_report, workers
        )
