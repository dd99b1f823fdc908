"""Searches as data, and the player that runs one with an orderer."""
