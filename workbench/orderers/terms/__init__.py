"""The built-in terms, one heuristic a file. `known_terms` finds every file here."""
