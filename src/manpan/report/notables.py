"""The report's section on the biggest and strangest rounds.

The first round of each kind is drawn, and every round is listed with the command that replays it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from manpan.analysis.notables import Notable
from manpan.base.errors import InputError
from manpan.base.progress import without_bar
from manpan.base.text import Text, command_line
from manpan.replays.scenario import played_through
from manpan.replays.stored import stored_matches
from manpan.report.document import Cards, Command, Section, Table, when
from manpan.report.names import player_name
from manpan.report.stepping import Album
from manpan.simulate.forecast import guessed_seconds
from manpan.store.folder import RunFolder
from manpan.store.manifest import ARMS

_MOST_SECONDS = 1.0


def _drawn(notable: Notable, label: str | None, path: Path, number: int) -> list[Cards]:
    """Replay a round and draw its end. Return nothing if replaying is slow, needs users' code or is not possible."""
    match, index = notable.match, notable.round
    try:
        folder = RunFolder.open(path / notable.arm)
        plan = folder.plan
        if match >= plan.logged_matches and guessed_seconds(plan) * (index + 1) > _MOST_SECONDS:
            return []
        with without_bar():
            (stored,) = stored_matches(folder, range(match, match + 1), False, range(index, index + 1))
        seated = plan.strategy_in(np.array(match), np.arange(plan.seats))
        album = Album([player_name(plan.game, plan.labels[place]) for place in seated])
        played_through(stored.scenario(), True, None, album)
    except InputError:
        return []
    (told,) = album.rounds
    last = told.frames[-1]
    title = f"{notable.title}: {notable.value:,}" + (f" ({label})" if label else "")
    scene = last.scene._replace(marked=0)
    return [Cards(title, plan.game, scene, [told.name, last.told[-1]], told, f"rounds/{number}.html")]


def notables_section(
    notables: Sequence[Notable], folder: Path, draw: bool = True, arms: Mapping[str, str] | None = None
) -> Section:
    """Make the section. In a study, `arms` maps each arm's name to a label that says what the arm plays."""
    labels = {f"{ARMS}/{name}": label for name, label in (arms or {}).items()}
    notables = [each for each in notables if each.arm in labels or not labels]
    rows = [
        (
            each.title,
            each.value,
            *when(labels, labels.get(each.arm)),
            Command(command_line("replay", folder / each.arm, "--match", each.match, "--round", each.round)),
        )
        for each in notables
    ]
    where = when(labels, Text("Played under", "나온 곳"))
    head = (Text("What stands out", "눈에 띄는 점"), Text("Value", "값"), *where, Text("Command", "명령"))
    table = Table("notable_rounds", Text("The biggest and strangest rounds", "가장 크고 별난 판"), head, rows)
    firsts = [each for place, each in enumerate(notables) if not place or notables[place - 1].title != each.title]
    drawn = [
        cards
        for number, each in enumerate(firsts if draw else (), 1)
        for cards in _drawn(each, labels.get(each.arm), folder, number)
    ]
    return Section(Text("Rounds to replay", "다시 볼 만한 판"), [*drawn, table])
