"""The `endgame` dial of a learned player: reading the other hands from their play, and solving the last flips."""
