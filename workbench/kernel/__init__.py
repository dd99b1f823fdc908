"""Compiled chess: the board, move generation, exchanges, evaluation, the table and the search.

Only `settings` and `constants` can be imported without loading Numba.
"""
