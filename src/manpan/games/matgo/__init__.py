"""Private. Matgo (맞고): what is here, and all of `hwatu`."""

from manpan.games import hwatu

__path__ = [*__path__, *hwatu.__path__]
