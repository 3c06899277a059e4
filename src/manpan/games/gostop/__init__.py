"""Private. Go-Stop (고스톱) for three: what is here, and all of `hwatu`."""

from manpan.games import hwatu

__path__ = [*__path__, *hwatu.__path__]
