"""Parameters that several of the API's functions have."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from manpan.base.options import Spec, switch, word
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
Folder = Annotated[str | Path, word("folder", "DIR", "A folder that manpan wrote.", positional=True)]
Source = Annotated[
    str | Path | Mapping[str, object],
    word("source", "FILE|DIR", "A scenario file (JSON or JSON Lines), or a run folder.", positional=True),
]
RunCode = Annotated[bool, switch("run_code", "Allow running the strategies and programs that the folder names.")]
