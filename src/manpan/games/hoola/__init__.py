"""Private. Hoola (훌라). The package holds this folder's modules and the engine's templates."""

from manpan.engine import templates

__path__ = [*__path__, *templates.__path__]
