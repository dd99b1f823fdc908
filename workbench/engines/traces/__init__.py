"""A trace is the lines that an engine prints while it searches, from which `diagnose` rebuilds the search tree.

| line | where the engine prints it |
|---|---|
| `try PLY MOVE` | in the main search, just before each move is searched |
| `qtry PLY MOVE` | in the quiescence search, just before each move is searched. This line is optional |
| `cut PLY` | where a move fails high |

`PLY` is the distance from the root. The root may be ply 0 or ply 1. `MOVE` is in UCI notation, such as `e2e4`. Each
line goes to standard output, and may begin with `info string`. All other output is ignored.

The usual features of a search need no extra lines:

- A null move needs no line, whether or not the engine counts it as a ply. It is inferred when the same colour moves
  twice, or when a ply is skipped. You may also print it as the move `0000`.
- If a move appears twice in a row at a node, that move is taken to be searched again, as after a reduction. If it
  appears again after other moves, the whole node is taken to be searched again.
- A move may be printed before the engine finds that it is illegal.

Two things can make a trace ambiguous. One is a null move at the start of a node's re-search. The other is the extra
search of a singular extension, if it runs after a move's `try` line but before the search of that move. `diagnose`
notices either only when a later move is impossible on the board that it has rebuilt. It then tries both explanations,
and leaves the doubtful nodes out of its checks. A line that nothing explains is skipped together with its subtree, and
the result says so. If more than 0.2% of the lines cannot be explained, the trace is refused.
"""
