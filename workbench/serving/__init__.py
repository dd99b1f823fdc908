"""The command `uci`: our own search with an orderer, served as a UCI engine."""
