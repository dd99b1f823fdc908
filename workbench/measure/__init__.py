"""Running any `Searcher` over positions, and comparing the counts."""
