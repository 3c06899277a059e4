"""What a game's code must provide.

Each part is a module. mypy checks it against its protocol in the game's `parts.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from manpan.engine.core.columns import CommonTables
from manpan.engine.core.control import Parameters
from manpan.engine.core.logged import LoggedRound
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.learning.records import Options, Position, Sketch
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
"""A compiled strategy. It takes a view, its parameters and its own random stream, and returns a move."""


class Engine(Protocol[S, V, T]):
    """A game's rules, all compiled.

    A round is `shuffle`, then `deal`, then `legal` and `apply` in turn until the view's question is OVER.
    """

    HAND_SIZE: int
    DEAL: int
    STOCK: int
    """The event codes for a card that is dealt to a hand, and for a card that is never drawn from the stock."""
    SECRET_ANSWER: int
    """The event of the answer that the other seats do not see, such as a pass."""
    LAST_ANSWER: int
    """The events from 1 to this code are answers, each under the code of its kind of move."""
    NEEDLESS_ANSWERS: int
    """A bit for each answer that a service may log where these rules do not ask, such as a stop on a last turn."""

    def cards_in_pack(self, view: V) -> int: ...
    def open_match(self, view: V) -> None: ...
    def shuffle(self, state: S) -> None: ...
    def deal(self, state: S) -> None: ...
    def legal(self, view: V, moves: Moves) -> None: ...
    def apply(self, state: S, move: int) -> None: ...
    def next_dealer(self, state: S) -> int: ...

    # Short cuts, and what playouts need. A move of 0 means no move.
    def forced_move(self, view: V) -> int:
        """The only legal move, where that is common and quick to see; otherwise 0."""

    def closing_move(self, view: V) -> int:
        """The move that a playout makes without asking a strategy, or 0."""

    def rounds_ahead(self, view: V) -> int:
        """How many more rounds a playout must play to show what an answer to this question is worth."""

    def charted(self, view: V) -> tuple[int, int, int]:
        """This question's chart cell (-1 if it is not charted), its bold answer and its safe answer."""

    def price_question(self, view: V) -> None:
        """Work out again whatever the view says that an answer would pay, after its rules have been replaced."""

    # Reading a log, or the public history.
    def logged_move(self, view: V, log: Ints) -> int:
        """The move that these log entries begin with.

        The public history leaves out secret answers, such as a pass in Hoola. If the entries hold no answer to the
        view's question, return its secret answer, or 0 if it has none.
        """

    def fits_log(self, view: V, move: int, log: Ints) -> bool:
        """Whether these entries may begin with this legal move. Several fit if the entries leave their values out."""

    def take_up(self, view: V, told: LoggedRound, log: Ints) -> None:
        """Before a logged round is dealt, set whatever else it starts from, such as its carry and its mission."""

    def pass_on(self, state: S, told: LoggedRound, log: Ints) -> None:
        """Set what a logged round passes to the next. `state` is as before the deal, but has the round's result."""

    def cards_shown_by(self, entry: int) -> tuple[int, bool]:
        """The cards that an entry shows, even if they were seen before, and whether it takes the stock's top card."""

    def show_to(self, state: S, seat: int) -> None:
        """Turn the state's view into the view of a seat that is not being asked. Play cannot go on afterwards."""

    def reviewed_kind(self, view: V, move: int) -> int:
        """The kind under which `review` counts a move, as an index into the notation's REVIEWED_KINDS."""

    # Filling the game's own columns. `view_fields` returns what a user's strategy sees, as a NamedTuple that is
    # annotated as `core/fields.py` describes.
    def is_decision(self, view: V) -> bool: ...
    def fill_round(self, tables: T, row: int, state: S) -> None: ...
    def fill_seat(self, tables: T, row: int, state: S, seat: int) -> None: ...
    def fill_decision(self, tables: T, row: int, view: V) -> None: ...
    def fill_event(self, tables: T, row: int, event: int, value: int) -> None: ...
    def view_fields(self, view: V, moves: Moves) -> tuple[object, ...]: ...


class HiddenCards(Protocol[S, V]):
    """The compiled functions with which `search` and `advise` imagine the cards that a seat cannot see."""

    def deal_hidden_cards(self, view: V, dice: Stream, state: S) -> None:
        """Fill `state` with a determinisation: a whole state, drawn at random, that agrees with the view."""

    def worth_trying(self, view: V, move: int) -> bool:
        """Whether a search should spend playouts on this move."""


class Inputs(Protocol[V]):
    """The compiled functions that describe a game's positions to the net.

    They are all that a game supplies for its learned players, and they use only whole numbers.
    """

    BEGINNER: float
    """How far a beginner misjudges a move's value, as a share of what is at stake."""

    MOST_REGRET: float
    """The share of the stake that the policy may lose in an average choice. A higher share makes play faster."""

    EVER_PRESENT: tuple[str, ...]
    """The settings that bear on nearly every move. Only these are given rows of their own in training.

    Such a row is added to every position, so it changes close choices even in rounds where its rule never comes up.
    """

    def list_moves(self, view: V, moves: Moves, inputs_version: int) -> int:
        """List the moves worth weighing and return 0, or return an obvious move to play at once."""

    def is_weighty(self, view: V) -> bool:
        """Whether the value net answers this question alone, because it is rare, decides much, or has a bias dial."""

    def sketch_moves(self, view: V, moves: Moves, sketch: Sketch) -> None:
        """Describe the question and these moves to the policy."""

    def sketch_traits(self, view: V, moves: Moves, sketch: Sketch) -> None:
        """Describe the question and any legal moves to an imitation: as `sketch_moves` does, and by their traits."""

    def is_gamble(self, view: V, moves: Moves) -> bool:
        """Whether these legal moves are of a safe kind and a bold kind, between which the payouts should decide."""

    def looks_natural(self, view: V, move: int) -> bool:
        """Whether a beginner might make this move at a glance, so that it would not strike an opponent as absurd."""

    def offer_options(self, view: V, moves: Moves, options: Options) -> None:
        """Fill `options` with the positions that these moves lead to. A move may lead to several."""

    def after_turn(self, view: V, seat: int, hand: int, position: Position) -> bool:
        """Fill in the position of a seat that is not being asked. Return False if the net cannot value it."""

    def before_deal(self, view: V, position: Position) -> None:
        """Fill in the dealer's position before any card is dealt, from the rules and the money alone."""


class Notation(Protocol[S, V]):
    """Moves and logs as text."""

    @property
    def CARDS(self) -> Spelling: ...
    @property
    def PACK_EVENTS(self) -> frozenset[int]:
        """The events whose cards, taken in the log's order, make up the shuffled pack."""

    @property
    def ROUND_KEYS(self) -> tuple[str, ...]:
        """The keys that a round of a scenario may have besides `deck` and `moves`."""

    @property
    def SPELLED_FROM_THE_TABLE(self) -> tuple[str, ...]:
        """The kinds of move whose text depends on the position."""

    @property
    def REVIEWED_KINDS(self) -> tuple[str, ...]: ...
    @property
    def KOREAN(self) -> Mapping[str, str]:
        """The Korean for each reviewed kind, each question, and every other word of a move that is not a card."""

    def spell(self, move: int, view: V) -> str: ...

    def parse(self, text: str, view: V) -> int:
        """The move that `text` names, legal or not."""

    def every_move(self) -> dict[int, str]:
        """Every move that can be legal under any rules, with its name.

        `env` numbers its actions in this order, so the order must not change.
        """

    def answers(self, log: Sequence[Entry]) -> list[str]:
        """The moves that a round's log records."""

    def stated(self, log: Sequence[Entry], rules: RuleSet) -> dict[str, object]:
        """The values of ROUND_KEYS for a logged round."""

    def set_up(self, view: V, stated: Mapping[str, object], rules: RuleSet) -> None:
        """Apply a scenario's values of ROUND_KEYS to the view, before the deal."""

    def holdings(self, state: S) -> dict[str, list[list[str]]]:
        """Each seat's cards at the end of a round, as `replay` reports them.

        The state may be a bare NumPy record, so read its fields as `state[name]`.
        """

    def position(self, state: S) -> list[str]: ...

    def seen(self, view: V) -> list[str]:
        """The position in words, as the seat that is asked knows it."""

    def narrate(self, log: Sequence[Entry], before: S | None, after: S, rules: RuleSet) -> list[str]:
        """Tell what one move did, or tell the deal if `before` is None.

        Given the public history in place of the full log, it gives away no secret.
        """


class Drawing(Protocol[V]):
    def face(self, card: str) -> str:
        """A card's face as SVG elements, 40 units wide and 60 high."""

    def areas(self, view: V, hands: Mapping[int, int]) -> list[Area]:
        """The middle of the table, then each seat. `hands` holds the hands to show face up, by seat."""


@dataclass(frozen=True)
class Parts(Generic[S, V, T]):
    engine: Engine[S, V, T]
    hidden: HiddenCards[S, V]
    inputs: Inputs[V]
    notation: Notation[S, V]
    drawing: Drawing[V]
    strategies: Mapping[str, Chooser[V]]
    """The strategies that the game writes itself, such as `heuristic`.

    `random` and `search` come from the templates.
    """
    score: Callable[..., Calculation]
    """The function behind `manpan score`. It takes the rules, then keywords annotated with their help texts."""
    position: Callable[..., Assumed]
    """The function behind `manpan advise GAME`.

    It takes a new match's state, the rules, and keywords like those of `score`, and fills the state with the position
    that they describe.
    """
