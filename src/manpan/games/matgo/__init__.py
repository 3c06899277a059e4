"""Private. Matgo (맞고). The package holds this folder's modules, all those of `hwatu/`, and the engine's templates."""

from manpan.engine import templates
from manpan.games import hwatu

__path__ = [*__path__, *hwatu.__path__, *templates.__path__]
