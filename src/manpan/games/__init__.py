"""Private. The games, and the `Game` object through which the layers above see each."""
