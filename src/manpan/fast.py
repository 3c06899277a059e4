"""For strategies that are compiled, and so run as fast as the built-in ones. See docs/guides/compiled-strategies.md.

In a compiled strategy a set of cards is an integer with a bit for each card, and a move is an integer too.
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
    """Compile a strategy, or a helper that it calls, with numba."""
    return jit.compiled_for_user(function)


def cards(game: str, names: str) -> int:
    """The set of the cards named. Call it outside compiled code."""
    return find_game(game).notation.CARDS.parse(names)


def kind(game: str, name: str) -> int:
    """The code of a kind of move, such as "go". Call it outside compiled code."""
    return _code(game, "answer", name)


def question(game: str, name: str) -> int:
    """The code of a question, such as "lead". Call it outside compiled code."""
    return _code(game, "question", name)


def _code(game: str, column: str, name: str) -> int:
    names = find_game(game).names[column]
    if name not in names[1:]:
        raise unknown(Text("answer", "수의 종류") if column == "answer" else Text("question", "질문"), name, names[1:])
    return names.index(name)


@compiled
def kind_of(move: int) -> int:
    return steps.kind_of(move)


@compiled
def cards_of(move: int) -> int:
    """The cards that a move plays, takes or lays."""
    return steps.cards_of(move)


@compiled
def count(cards: int) -> int:
    return bits.count(cards)


@compiled
def below(rng: Stream, bound: int) -> int:
    """A random whole number from 0 to bound - 1."""
    if not 0 < bound < 2**31:
        raise ValueError("below() needs a bound from 1 to 2**31 - 1")
    return streams.below(rng, bound)


@compiled
def uniform(rng: Stream) -> float:
    """A random number from 0 up to, but not including, 1."""
    return streams.uniform(rng)
