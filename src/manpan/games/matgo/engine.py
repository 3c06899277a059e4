"""The verbs through which the code in `engine/templates` plays Matgo."""

from manpan.games.matgo.deal import cards_in_pack, deal, open_match, shuffle
from manpan.games.matgo.moves import apply, charted, closing_move, forced_move, legal, rounds_ahead
from manpan.games.matgo.rows import fill_decision, fill_event, fill_round, fill_seat, is_decision
from manpan.games.matgo.state import HAND_SIZE, Event, State
from manpan.games.matgo.view_fields import ViewFields, view_fields

# fmt: off
__all__ = [
    "HAND_SIZE",
    "Event",
    "State",
    "ViewFields",
    "apply",
    "cards_in_pack",
    "charted",
    "closing_move",
    "deal",
    "fill_decision",
    "fill_event",
    "fill_round",
    "fill_seat",
    "forced_move",
    "is_decision",
    "legal",
    "open_match",
    "rounds_ahead",
    "shuffle",
    "view_fields",
]
# fmt: on
