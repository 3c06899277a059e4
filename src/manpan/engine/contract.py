"""What a game's code provides. Each part is a module, which mypy checks in the game's `parts.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from manpan.engine.core.columns import CommonTables
from manpan.engine.core.control import Parameters
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.learning.records import Options, Position
from manpan.engine.notation.calculation import Calculation
from manpan.engine.notation.entries import Entry
from manpan.engine.notation.scene import Area
from manpan.engine.notation.spelling import Spelling
from manpan.engine.notation.typed import Assumed
from manpan.engine.settings.setting import RuleSet
from manpan.kernel.record import Ints, Stream

S = TypeVar("S", bound=CommonState, contravariant=True)
V = TypeVar("V", bound=CommonView, contravariant=True)
T = TypeVar("T", bound=CommonTables, contravariant=True)

Chooser = Callable[[V, Parameters, Stream], int]
"""A compiled strategy."""


class Engine(Protocol[S, V, T]):
    """The rules, all compiled. A round is `shuffle`, `deal`, then `legal` and `apply` until the question is OVER."""

    HAND_SIZE: int
    DEAL: int
    STOCK: int
    """The events for a card that is dealt to a hand, and for one that is never drawn."""

    def cards_in_pack(self, view: V) -> int: ...
    def open_match(self, view: V) -> None: ...
    def shuffle(self, state: S) -> None: ...
    def deal(self, state: S) -> None: ...
    def legal(self, view: V, moves: Moves) -> None: ...
    def apply(self, state: S, move: int) -> None: ...
    def next_dealer(self, state: S) -> int: ...

    # Short cuts and playouts. A move of 0 is none.
    def forced_move(self, view: V) -> int: ...
    def closing_move(self, view: V) -> int: ...
    def rounds_ahead(self, view: V) -> int: ...
    def charted(self, view: V) -> tuple[int, int, int]: ...

    # Reading a log, or the public history.
    def logged_move(self, view: V, log: Ints) -> int:
        """The answer that these entries begin with. If they lack one, it is the answer that is kept secret, or 0."""

    def cards_shown_by(self, entry: int) -> tuple[int, bool]:
        """The cards that an entry lays open, seen before or not; and whether it takes the stock's top card."""

    def show_to(self, state: S, seat: int) -> None:
        """Make the view that of a seat that is not asked. Play cannot go on from there."""

    def reviewed_kind(self, view: V, move: int) -> int:
        """What `review` calls a move, as a place in the notation's REVIEWED_KINDS."""

    # The game's own columns, and the fields of a user's view: a NamedTuple, annotated as `fields.py` says.
    def is_decision(self, view: V) -> bool: ...
    def fill_round(self, tables: T, row: int, state: S) -> None: ...
    def fill_seat(self, tables: T, row: int, state: S, seat: int) -> None: ...
    def fill_decision(self, tables: T, row: int, view: V) -> None: ...
    def fill_event(self, tables: T, row: int, event: int, value: int) -> None: ...
    def view_fields(self, view: V, moves: Moves) -> tuple[object, ...]: ...


class HiddenCards(Protocol[S, V]):
    """What `search` and `advise` need, compiled."""

    def deal_hidden_cards(self, view: V, dice: Stream, state: S) -> None: ...
    def worth_trying(self, view: V, move: int) -> bool: ...


class Inputs(Protocol[V]):
    """All that a game supplies for its learned players, compiled. They use whole numbers alone."""

    BEGINNER: float
    """How far a beginner misjudges a move, as a share of what is at stake."""

    def offer_options(self, view: V, options: Options) -> int:
        """Fill in the options and return 0, or return a move that needs no thought."""

    def after_turn(self, view: V, seat: int, hand: int, position: Position) -> bool:
        """The position of a seat that is not asked, or False if the net knows no such position."""

    def before_deal(self, view: V, position: Position) -> None:
        """The dealer's position, from the rules and the money alone."""


class Notation(Protocol[S, V]):
    """Moves and logs as text."""

    @property
    def CARDS(self) -> Spelling: ...
    @property
    def PACK_EVENTS(self) -> frozenset[int]:
        """The events whose cards, in order, are the pack."""

    @property
    def ROUND_KEYS(self) -> tuple[str, ...]:
        """What a scenario's round may state besides its deck and moves."""

    @property
    def SPELLED_FROM_THE_TABLE(self) -> tuple[str, ...]:
        """The kinds of move whose text depends on the position."""

    @property
    def REVIEWED_KINDS(self) -> tuple[str, ...]: ...
    @property
    def KOREAN(self) -> Mapping[str, str]:
        """For each of those, each question, and any other word of a move that is not a card."""

    def spell(self, move: int, view: V) -> str: ...

    def parse(self, text: str, view: V) -> int:
        """The move that `text` names, legal or not."""

    def every_move(self) -> dict[int, str]:
        """All that can be legal under any rules, with their names. The order numbers `env`'s actions, so it stays."""

    def answers(self, log: Sequence[Entry]) -> list[str]:
        """The moves that a round's log records."""

    def stated(self, log: Sequence[Entry], rules: RuleSet) -> dict[str, object]:
        """A logged round's ROUND_KEYS."""

    def set_up(self, view: V, stated: Mapping[str, object], rules: RuleSet) -> None: ...

    def holdings(self, state: S) -> dict[str, list[list[str]]]:
        """What `replay` reports of each seat's cards at the end of a round. It must read fields as state[name]."""

    def position(self, state: S) -> list[str]: ...

    def seen(self, view: V) -> list[str]:
        """The position as the seat that is asked knows it."""

    def narrate(self, log: Sequence[Entry], before: S | None, after: S, rules: RuleSet) -> list[str]:
        """Tell what one move did, or the deal if `before` is None. The public history tells no secret."""


class Drawing(Protocol[V]):
    def face(self, card: str) -> str:
        """SVG elements, 40 wide and 60 high."""

    def areas(self, view: V, hands: Mapping[int, int]) -> list[Area]:
        """The middle of the table, then each seat. `hands` has those that lie open."""


@dataclass(frozen=True)
class Parts(Generic[S, V, T]):
    engine: Engine[S, V, T]
    hidden: HiddenCards[S, V]
    inputs: Inputs[V]
    notation: Notation[S, V]
    drawing: Drawing[V]
    strategies: Mapping[str, Chooser[V]]
    """`heuristic` and any others. `random` and `search` come from the templates."""
    score: Callable[..., Calculation]
    """`manpan score`: it takes the rules, then keywords that are annotated with their help."""
    position: Callable[..., Assumed]
    """`manpan advise GAME`: it fills a new match's state, given the rules and such keywords."""
