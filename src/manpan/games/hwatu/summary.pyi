from manpan.engine.learning.records import Position

from .expert.outlook import Outlook
from .state import View

def note_summary(view: View, outlook: Outlook, position: Position) -> None: ...
