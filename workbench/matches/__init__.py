"""Games between two sides, and the Elo that they show."""
