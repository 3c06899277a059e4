"""Private. `train --imitate`: a player that answers as the players in a run or a log did."""
