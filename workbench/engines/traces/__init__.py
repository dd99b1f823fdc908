"""An engine's trace: the lines that it prints while it searches, from which its whole tree can be rebuilt.

| line | where the engine prints it |
|---|---|
| `try PLY MOVE` | before each move that the main search searches |
| `qtry PLY MOVE` | the same in the quiescence search; optional |
| `cut PLY` | where a move fails high |

PLY is the distance from the root, which may be ply 0 or ply 1. MOVE is in UCI's notation. Each line goes to standard
output, and may begin with `info string`. Other lines are passed over.

A null move needs no line, whether or not it counts as a ply: a mover of the wrong colour or a gap in the plies shows
it. It may also be printed as the move `0000`. A move that comes twice at a node shows that the node is searched again,
unless it comes twice in a row. A move may be printed before it is found to be illegal.

A node that is searched again may begin with a null move, and a singular search may come between a move's line and its
search. Neither shows until a later move does not fit the board. Then the other readings are tried, and the nodes that
were in doubt are left out. A line that fits no reading is skipped with the lines below it, and the result says so.
If over 0.2% of the lines fit no reading, the trace is refused.
"""
