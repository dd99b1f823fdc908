"""Side: an orderer in a search, an engine or a search of the user's own, with one identity and one name."""
