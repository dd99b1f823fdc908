from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.pairs import by_victim
from workbench.diagnosing.scene import Scene


class Quiescence(Check):
    """The cases are the same as for `victims`, but in the quiescence search. The trace must have `qtry` lines."""

    name = "quiescence"
    rank = 90
    expects = "in the quiescence search, the capture of the larger victim comes first"
    causes = "The quiescence search does not sort its moves, or it scores them with the same error as the main search."
    is_of_quiescence = True
    holds_from = 0.85
    absent_below = 0.66
    reversed_below = 0.2

    def cases(self, scene: Scene) -> Iterator[Case]:
        return by_victim(scene)
