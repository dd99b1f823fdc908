from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.pairs import by_victim
from workbench.diagnosing.scene import Scene


class Victims(Check):
    """A case is two captures by the same kind of piece, where the capture of the more valuable victim loses nothing."""

    name = "victims"
    rank = 30
    expects = "the capture of the larger victim comes first"
    causes = (
        "The table of captures is read with victim and attacker swapped, or by squares in place of pieces. "
        "Or the victim is looked up after the move is made, or the moves are sorted lowest first."
    )
    holds_from = 0.85
    absent_below = 0.62
    reversed_below = 0.2

    def cases(self, scene: Scene) -> Iterator[Case]:
        return by_victim(scene)
