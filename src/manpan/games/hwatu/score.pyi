from collections.abc import Callable

from manpan.engine.calculation import Calculation

score: Callable[..., Calculation]
