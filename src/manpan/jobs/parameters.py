"""Parameters that several of the API's functions have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from manpan.base.errors import InputError
from manpan.base.files import user_path
from manpan.base.options import Spec, word
from manpan.base.text import Text
from manpan.simulate import options

Number = int | str | None
Config = Annotated[str | Path | None, options.CONFIG]
Players = Annotated[Spec | Sequence[Spec] | None, options.PLAYERS]
Bankrolls = Annotated[str | Sequence[int | str] | None, options.BANKROLLS]
Events = Annotated[int | str | None, options.EVENTS]
FixedSeats = Annotated[bool | None, options.FIXED_SEATS]
NoReport = Annotated[bool | None, options.NO_REPORT]
Resume = Annotated[bool | None, options.RESUME]
Title = Annotated[str | None, options.TITLE]
Lang = Annotated[str | None, options.LANG]
Progress = Annotated[bool, options.PROGRESS]
Html = Annotated[
    str | Path | None,
    word("html", "FILE", Text("Also write a page that shows the cards.", "패를 그림으로 보여 주는 페이지도 씁니다.")),
]
Folder = Annotated[
    str | Path, word("folder", "DIR", Text("A folder that manpan wrote.", "manpan이 만든 폴더."), positional=True)
]
Source = Annotated[
    str | Path | Mapping[str, object],
    word(
        "source",
        "FILE|DIR",
        Text(
            "A scenario file (JSON or JSON Lines), or a run folder.",
            "시나리오 파일(JSON 또는 JSON Lines)이나 실행 폴더.",
        ),
        positional=True,
    ),
]
RunCode = Annotated[bool, options.RUN_CODE]
PlayersAgain = Annotated[
    Spec | Sequence[Spec] | None,
    replace(
        options.PLAYERS,
        help=Text(
            "A player of the run, named again so that it may play the matches without events. Repeatable.",
            "이벤트가 없는 매치를 다시 칠 수 있도록 실행의 플레이어를 다시 적습니다. 여러 번 줄 수 있습니다.",
        ),
    ),
]


def title_of(typed: object) -> str:
    return "" if typed is None else options.TITLE.parse(typed, options.TITLE.name)


def page_folder(out: object, title: object, no_report: object) -> Path | None:
    """Resolve --out for a command that writes nothing but pages."""
    if no_report and (out is not None or title is not None):
        raise InputError(
            Text(
                "--out and --title are for the page, which --no-report leaves out. Give one or the other.",
                "--out, --title 옵션은 페이지에 쓰이는데 --no-report 옵션을 주면 페이지를 쓰지 않습니다. 한쪽만 "
                "주세요.",
            )
        )
    return None if out is None else user_path(options.OUT.parse(out, "--out"), Path())
