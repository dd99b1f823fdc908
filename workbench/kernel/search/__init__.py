"""The searches over the board."""
