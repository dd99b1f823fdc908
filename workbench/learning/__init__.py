"""Learning to order from the search's own tree, and the oracle that shows how far that could go."""
