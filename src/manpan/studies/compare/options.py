"""What `compare` takes besides the shared options."""

from dataclasses import replace

from manpan.base.options import switch
from manpan.simulate.options import PLAYERS

COMPARED = replace(PLAYERS, metavar="SPEC SPEC...", help="Two or more strategies.", positional=True)
UNTIL_DECIDED = switch("until_decided", "Stop once every pair is decided; the size is the cap.")
ADJUST_LUCK = switch("adjust_luck", "Take the luck of the cards off each result, which is worth it for slow players.")
GAUNTLET = switch("gauntlet", "Play the first strategy against each of the others, and no other pair.")
