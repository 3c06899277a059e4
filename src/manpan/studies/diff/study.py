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


def _check(folders: Sequence[RunFolder], out: Path | None, title: str, reported: bool) -> None:
    if not reported and (out or title):
        raise InputError(
            Text(
                "--out and --title are for the page, which --no-report leaves out. Give one or the other.",
                "--out, --title 옵션은 페이지에 쓰이는데 --no-report 옵션을 주면 페이지를 쓰지 않습니다. 한쪽만 "
                "주세요.",
            )
        )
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
        check_unused(out)


def compare_runs(paths: Sequence[Path], out: Path | None, title: str, reported: bool) -> Result:
    first, second = folders = [RunFolder.open(each) for each in paths]
    _check(folders, out, title, reported)
    with reading(first), reading(second):
        page = diff_page(Findings(folders, compared(first, second)), title)
    if not reported:
        return Result(page.data, page.document.sentences, _tables=page.tables)
    try:
        place = out or new_folder(f"diff-{first.plan.game.name}")
        place.mkdir(parents=True, exist_ok=True)
        return publish(page, place)
    except OSError as error:
        raise InputError(trouble_with(error, out or Path("runs"))) from None
