"""The biggest and strangest rounds, with the command that replays each."""

from collections.abc import Sequence
from pathlib import Path

from manpan.analysis.notables import Notable
from manpan.base.text import Text, command_line
from manpan.report.document import Command, Section, Table


def notables_section(notables: Sequence[Notable], folder: Path) -> Section:
    rows = [
        (
            each.title,
            each.value,
            Command(command_line("replay", folder / each.arm, "--match", each.match, "--round", each.round)),
        )
        for each in notables
    ]
    head = (Text("What stands out", "눈에 띄는 점"), Text("Value", "값"), Text("Command", "명령"))
    table = Table("notable_rounds", Text("The biggest and strangest rounds", "가장 크고 별난 판"), head, rows)
    return Section(Text("Rounds to replay", "다시 볼 만한 판"), [table])
