from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.scene import Scene

MOST_HEIGHT = 3


class HashMove(Check):
    """A case is a position whose visits have all ended in a cutoff by one move, which a capture once came before.

    Only a table would put that move first. Where visits ended in other ways, a table may have kept a deeper one's move.
    Deep nodes are no cases. There a singular search, which leaves out the table's move, looks like a visit without it.
    """

    name = "hash-move"
    rank = 10
    expects = "the move that cut off in this position before comes first"
    causes = (
        "The table's move is not stored at a cutoff, is not passed to the ordering, or scores less than other moves. "
        "A table that is far too small looks the same, and so does ProbCut, which tries captures before the main loop."
    )
    holds_from = 0.8
    absent_below = 0.2

    def cases(self, scene: Scene) -> Iterator[Case]:
        stored = scene.table_move
        if stored:
            place = scene.place_of(stored.move)
            yield Case(place, range(place), stored.makes_a_case and scene.node.height <= MOST_HEIGHT)
