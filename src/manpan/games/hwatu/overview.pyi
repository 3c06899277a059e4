from manpan.engine.learning.records import Position

from .core.state import View
from .expert.outlook import Outlook

def note_overview(view: View, outlook: Outlook, position: Position) -> None: ...
