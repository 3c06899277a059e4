"""Hoola's rules, gathered into the one module that `engine.contract.Engine` describes."""

from manpan.games.hoola.core.logs import cards_shown_by, fits_log, logged_move, pass_on, reviewed_kind, take_up
from manpan.games.hoola.core.moves import apply, charted, closing_move, forced_move, legal, rounds_ahead
from manpan.games.hoola.core.rows import fill_decision, fill_event, fill_round, fill_seat, is_decision
from manpan.games.hoola.core.settlement import next_dealer, price_question
from manpan.games.hoola.core.state import HAND_SIZE, Event
from manpan.games.hoola.core.turn import cards_in_pack, deal, open_match, shuffle
from manpan.games.hoola.core.view_fields import show_to, view_fields

DEAL: int = Event.DEAL
STOCK: int = Event.STOCK
SECRET_ANSWER: int = Event.PASS
LAST_ANSWER: int = Event.DISCARD
NEEDLESS_ANSWERS: int = 1 << Event.PASS

# fmt: off
__all__ = [
    "DEAL", "HAND_SIZE", "LAST_ANSWER", "NEEDLESS_ANSWERS", "SECRET_ANSWER", "STOCK", "apply", "cards_in_pack",
    "cards_shown_by", "charted", "closing_move", "deal", "fill_decision", "fill_event", "fill_round", "fill_seat",
    "fits_log", "forced_move", "is_decision", "legal", "logged_move", "next_dealer", "open_match", "pass_on",
    "price_question", "reviewed_kind", "rounds_ahead", "show_to", "shuffle", "take_up", "view_fields",
]
# fmt: on
