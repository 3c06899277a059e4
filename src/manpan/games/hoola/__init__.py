"""Private. Hoola (훌라): what is here, and the engine's templates."""

from manpan.engine import templates

__path__ = [*__path__, *templates.__path__]
