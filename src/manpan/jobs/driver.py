"""The kinds of folder. Each one's module is imported when it is needed."""

import contextlib
import importlib
from dataclasses import replace
from pathlib import Path
from typing import Protocol, cast

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, ManpanError, unknown
from manpan.base.language import speaking
from manpan.base.models import located
from manpan.base.text import Text
from manpan.jobs.request import Request
from manpan.players.player import with_players_shown
from manpan.report.result import Result
from manpan.simulate.failure import SavedFailure
from manpan.store.manifest import MANIFEST, kind_of

_MODULES = {kind: f"{kind}.study" for kind in ("balance", "chart", "compare", "run", "train", "tune")}


class Study(Protocol):
    def conduct(self, request: Request) -> Result: ...
    def report_again(self, folder: Path) -> Result: ...


def study_of(kind: str) -> Study:
    return cast(Study, importlib.import_module(f"manpan.studies.{_MODULES[kind]}"))


def _shown(result: Result) -> Result:
    return replace(result, data=with_players_shown(result.data))


def conduct(kind: str, request: Request) -> Result:
    try:
        return _shown(study_of(kind).conduct(request))
    except SavedFailure as failure:
        with speaking(failure._lang), contextlib.suppress(InputError):  # Trouble with it must not hide the failure.
            _draw(failure)
        raise


def _draw(failure: SavedFailure) -> None:
    from manpan.replays.scenario import played_through, read_scenarios
    from manpan.report.stepping import Album
    from manpan.report.write import write_page

    file, album = failure.file.with_suffix(".html"), Album()
    played_through(read_scenarios(failure.file)[0], True, None, album)
    write_page(file, album.page(failure.headline), replaceable=False)


def report_on(folder: Path) -> Result:
    if (kind := kind_of(folder)) not in _MODULES:
        with located(folder / MANIFEST):
            raise unknown(Text("kind", "작업 종류"), kind, _MODULES)
    try:
        return _shown(study_of(kind).report_again(folder))
    except OSError as error:
        raise ManpanError(
            Text("{trouble} The report is as it was.", "{trouble} 보고서는 그대로 두었습니다."),
            trouble=trouble_with(error, folder),
        ) from None
