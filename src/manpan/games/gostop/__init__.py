"""Private. Go-Stop (고스톱) for three: what is here, all of `hwatu`, and the engine's templates."""

from manpan.engine import templates
from manpan.games import hwatu

__path__ = [*__path__, *hwatu.__path__, *templates.__path__]
