"""`diff`: two saved runs side by side. It only reads, so it does not use the driver."""

from collections.abc import Sequence
from pathlib import Path

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.report.result import Result, publish
from manpan.store.claim import check_unused, new_folder
from manpan.store.folder import RunFolder
from manpan.store.tables import reading
from manpan.studies.diff.findings import Findings
from manpan.studies.diff.measure import compared
from manpan.studies.diff.page import diff_page


def _check(folders: Sequence[RunFolder], out: Path | None) -> None:
    if folders[0].plan.game is not folders[1].plan.game:
        raise InputError(
            Text(
                "The first run is {first} and the second is {second}. Give two runs of one game.",
                "첫 번째 실행은 {first}, 두 번째 실행은 {second}입니다. 같은 게임의 실행 두 개를 주세요.",
            ),
            first=folders[0].plan.game.title,
            second=folders[1].plan.game.title,
        )
    for folder in folders:
        if not folder.played:
            raise folder.holds_nothing()
    if out:
        check_unused(out, resumable=False)


def compare_runs(paths: Sequence[Path], out: Path | None, title: str, reported: bool) -> Result:
    first, second = folders = [RunFolder.open(each) for each in paths]
    _check(folders, out)
    with reading(first), reading(second):
        findings = Findings(folders, compared(first, second))
    if not findings.shared:
        raise InputError(
            Text(
                "These runs have no figure in common. Import more of the log's columns.",
                "두 실행에 함께 있는 수치가 없습니다. 로그의 열을 더 가져오세요.",
            )
        )
    page = diff_page(findings, title)
    if not reported:
        return Result(page.data, page.document.sentences, _tables=page.tables)
    try:
        place = out or new_folder(f"diff-{first.plan.game.name}")
        place.mkdir(parents=True, exist_ok=True)
        return publish(page, place)
    except OSError as error:
        raise InputError(trouble_with(error, out or Path("runs"))) from None
