from collections.abc import Iterator

from chess import KING

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.pairs import among_captures
from workbench.diagnosing.scene import WORTH, Scene


def _has_smaller_attacker(scene: Scene, place: int, other: int) -> bool:
    """A king's capture risks nothing, so engines put it where they like."""
    return scene.have_like_victims(place, other) and scene.attacker(place) < scene.attacker(other) < WORTH[KING]


def _is_plainly_better(scene: Scene, place: int, other: int) -> bool:
    return _has_smaller_attacker(scene, place, other) and scene.is_safe(place)


class Attackers(Check):
    """A case is two captures of the same kind of piece, where the one by the less valuable attacker loses nothing."""

    name = "attackers"
    rank = 40
    expects = "of two captures of equal victims, the one by the smaller piece comes first"
    causes = (
        "The attacker's value is added where it should be taken away, or is left out. "
        "Strong engines often leave it out on purpose, and let a history of captures decide."
    )
    absent_below = 0.68
    reversed_below = 0.15

    def cases(self, scene: Scene) -> Iterator[Case]:
        return among_captures(scene, _is_plainly_better, _has_smaller_attacker)
