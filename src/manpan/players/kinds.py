"""The kinds of strategy, in the order in which a SPEC is offered to them."""

from manpan.players.built_in import BuiltIn
from manpan.players.compiled import CompiledFunction
from manpan.players.executable import Executable
from manpan.players.learned import Learned
from manpan.players.python import PythonFunction
from manpan.players.strategy import Strategy

KINDS: tuple[type[Strategy], ...] = (Executable, Learned, BuiltIn, PythonFunction, CompiledFunction)
