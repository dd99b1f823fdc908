from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.scene import Scene

MOST_HEIGHT = 3


class HashMove(Check):
    """A case is a position that is visited again, after every earlier visit ended in a cutoff by the same move.

    On the first visit, the engine must have tried a capture before that move. If the move comes first now, only the
    transposition table can explain it. Positions whose visits ended in different ways are left out, because the table
    may have kept the move of a deeper visit. Nodes with deep subtrees are left out too. There the extra search of a
    singular extension, which skips the hash move, would look like a visit without a hash move.
    """

    name = "hash-move"
    rank = 10
    expects = "the hash move, which caused a cutoff in the same position earlier, comes first"
    causes = (
        "The hash move is not stored at a cutoff, is not passed to the ordering, or scores less than other moves. "
        "A tiny transposition table looks the same, and so does ProbCut, which tries captures before the main loop."
    )
    holds_from = 0.8
    absent_below = 0.2

    def cases(self, scene: Scene) -> Iterator[Case]:
        stored = scene.table_move
        if stored:
            place = scene.place_of(stored.move)
            yield Case(place, range(place), stored.makes_a_case and scene.node.height <= MOST_HEIGHT)
