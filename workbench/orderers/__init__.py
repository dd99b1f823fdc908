"""Orderers as data: terms, the rules that combine them, and the compiled scorer made from both."""
