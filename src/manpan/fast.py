"""Helpers for compiled strategies, which run as fast as the built-in ones.

In a compiled strategy, a set of cards is an integer with one bit for each card, and a move is an integer too. The
examples assume `import manpan` and `from manpan import fast`. docs/guides/compiled-strategies.md is the guide.
"""

from collections.abc import Callable
from typing import TypeVar

from manpan.base.errors import unknown
from manpan.base.text import Text
from manpan.engine.core import steps
from manpan.games.registry import find_game
from manpan.kernel import bits, jit, streams
from manpan.kernel.record import Stream

__all__ = ["below", "cards", "cards_of", "compiled", "count", "kind", "kind_of", "question", "uniform"]

_F = TypeVar("_F", bound=Callable[..., object])


def compiled(function: _F) -> _F:
    """Compile a strategy, or a helper that a strategy calls, with numba.

    >>> @fast.compiled
    ... def first(view, rng):
    ...     return view.moves[0]
    >>> manpan.Match("matgo", preset="plain", seed=1).suggest(first)
    'play 1g'
    """
    return jit.compiled_for_user(function)


def cards(game: str, names: str) -> int:
    """Return the set of the named cards. Call this outside compiled code, and keep the result as a constant.

    >>> gwang = fast.cards("matgo", "1g 3g 8g 11g 12g")
    >>> bool(gwang & fast.cards("matgo", "8g"))
    True
    """
    return find_game(game).notation.CARDS.parse(names)


def kind(game: str, name: str) -> int:
    """Return the code of a kind of move, such as "go", to compare with `kind_of`. Call this outside compiled code.

    >>> GO, STOP = fast.kind("matgo", "go"), fast.kind("matgo", "stop")
    >>> GO == STOP
    False
    """
    return _code(game, "answer", name)


def question(game: str, name: str) -> int:
    """Return the code of a question, such as "lead", to compare with `view.question`. Call this outside compiled code.

    >>> LEAD, GO = fast.question("matgo", "lead"), fast.question("matgo", "go")
    >>> LEAD == GO
    False
    """
    return _code(game, "question", name)


def _code(game: str, column: str, name: str) -> int:
    names = find_game(game).names[column]
    if name not in names[1:]:
        raise unknown(Text("answer", "수의 종류") if column == "answer" else Text("question", "질문"), name, names[1:])
    return names.index(name)


@compiled
def kind_of(move: int) -> int:
    """Return the code of a move's kind, to compare with a result of `kind`.

    >>> STOP = fast.kind("matgo", "stop")
    >>> @fast.compiled
    ... def stopper(view, rng):
    ...     for move in view.moves:
    ...         if fast.kind_of(move) == STOP:
    ...             return move
    ...     return view.moves[0]
    >>> manpan.run(players=stopper, rounds=50, seed=1, no_report=True).metrics["go_rate"].value
    0.0
    """
    return steps.kind_of(move)


@compiled
def cards_of(move: int) -> int:
    """Return the set of the cards that a move plays, takes or lays.

    >>> BIRDS = fast.cards("matgo", "2a 4a 8a")
    >>> @fast.compiled
    ... def birder(view, rng):
    ...     for move in view.moves:
    ...         if fast.cards_of(move) & BIRDS:
    ...             return move
    ...     return view.moves[0]
    >>> manpan.Match("matgo", preset="plain", seed=1).suggest(birder)
    'play 4a'
    """
    return steps.cards_of(move)


@compiled
def count(cards: int) -> int:
    """Return the number of cards in a set.

    >>> fast.count(fast.cards("matgo", "2a 4a 8a"))
    3
    """
    return bits.count(cards)


@compiled
def below(rng: Stream, bound: int) -> int:
    """Draw a random whole number from 0 to `bound` - 1. `rng` is the strategy's second argument.

    >>> @fast.compiled
    ... def any_move(view, rng):
    ...     return view.moves[fast.below(rng, len(view.moves))]
    >>> manpan.Match("matgo", preset="plain", seed=1).suggest(any_move).kind
    'play'
    """
    if not 0 < bound < 2**31:
        raise ValueError("below() needs a bound from 1 to 2**31 - 1")
    return streams.below(rng, bound)


@compiled
def uniform(rng: Stream) -> float:
    """Draw a random number from 0 up to, but not including, 1. `rng` is the strategy's second argument.

    >>> @fast.compiled
    ... def mostly_first(view, rng):
    ...     return view.moves[0 if fast.uniform(rng) < 0.9 else len(view.moves) - 1]
    >>> manpan.Match("matgo", preset="plain", seed=1).suggest(mostly_first)
    'play 1g'
    """
    return streams.uniform(rng)
