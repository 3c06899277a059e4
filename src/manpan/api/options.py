"""Parameters that several of the API's functions have."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from manpan.base.options import Spec, switch, word
from manpan.base.text import Text
from manpan.simulate import options

Config = Annotated[str | Path | None, options.CONFIG]
Players = Annotated[Spec | Sequence[Spec] | None, options.PLAYERS]
Bankrolls = Annotated[str | Sequence[int | str] | None, options.BANKROLLS]
Events = Annotated[int | str | None, options.EVENTS]
FixedSeats = Annotated[bool | None, options.FIXED_SEATS]
NoReport = Annotated[bool | None, options.NO_REPORT]
Resume = Annotated[bool | None, options.RESUME]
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
RunCode = Annotated[
    bool,
    switch(
        "run_code",
        Text(
            "Allow running the strategies and programs that the folder names.",
            "폴더에 적힌 전략과 프로그램을 실행하도록 허용합니다.",
        ),
    ),
]
