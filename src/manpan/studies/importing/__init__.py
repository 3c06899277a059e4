"""Private. What did a live service play? Its log becomes a run folder."""
