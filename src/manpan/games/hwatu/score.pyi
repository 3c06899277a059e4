from collections.abc import Callable

from manpan.engine.notation.calculation import Calculation

score: Callable[..., Calculation]
