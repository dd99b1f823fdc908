"""Orderers to and from other engines' source."""
