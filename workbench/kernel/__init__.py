"""Compiled chess: the board, move generation, exchanges, evaluation, the table and the search.

Only `settings` and `constants` can be imported without loading Numba.

What Numba needs:

- A search's state is one NumPy record, passed by address. Tuples of arrays are several times slower.
- Bitboards are signed, because Numba turns a mix of signed and unsigned integers into floats.
- Hooks use Numba's own calling convention, so an exception unwinds the search with no check after each call.
- A recursive call must pass exactly the annotated types, and two functions must not call each other.

What makes it fast, and changes no count:

- One scorer is compiled for each orderer's structure, and is called once for a whole list of moves.
- Most leaves stand pat, and are counted without playing the move.
- The first two moves are picked by a scan, and the rest are sorted by vector comparisons.
- The table is emptied without a write, and the coming moves' entries are prefetched.
- Sliders' attacks are computed, since magic tables do not stay in the processor's cache.

Numba is pinned, because some files use its private parts. To move the pin, run the tests and mend these in order:

1. `linking.py`, `store.py` and `compiler.py` optimise a function once, and keep it on disk. Plain `numba.njit` gives
   the same counts, and compiles more slowly: `tests/kernel/test_plain_numba.py` shows how to switch to it.
2. `native.py` calls hooks, and links tables by name. Nothing runs without it, and each part is a few lines of LLVM.
   `records.hook_address` can replace its `address_of`.
3. `orderers/compile/guard.py` finds the line and the index of a plug-in's fault. Without it plug-ins run unchecked.
"""
