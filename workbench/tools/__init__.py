"""The small commands: what there is to choose from, position files, `perft` and `uci`."""
