"""Two ways of finding cases that several checks share."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from workbench.diagnosing.check import Case
from workbench.diagnosing.scene import Scene
from workbench.engines.traces.board import Move


def among_captures(
    scene: Scene, is_better: Callable[[Scene, int, int], bool], is_ahead: Callable[[Scene, int, int], bool]
) -> Iterator[Case]:
    """Yield a case for each pair of captures of which one is plainly the better.

    The move that cut off is in no pair. The better capture cuts off more often, so such pairs would make an unsorted
    list look reversed. That move gives the waste: all the captures before it of which it `is_ahead` by the textbook.
    """
    failed = [place for place in scene.captures if place != scene.cutter]
    for first, second in combinations(failed, 2):
        if is_better(scene, first, second):
            yield Case(first, ())
        elif is_better(scene, second, first):
            yield Case(second, [first])
    if failed and len(failed) < len(scene.captures):
        yield Case(scene.cutter, [place for place in failed if is_ahead(scene, scene.cutter, place)], counts=False)


def by_victim(scene: Scene) -> Iterator[Case]:
    return among_captures(scene, _is_plainly_better_by_victim, _has_larger_victim)


def _has_larger_victim(scene: Scene, place: int, other: int) -> bool:
    return scene.victim(place) > scene.victim(other)


def _is_plainly_better_by_victim(scene: Scene, place: int, other: int) -> bool:
    """The attackers must be alike. Then orders by victim, by gain and by exchange agree, and chance gives a half."""
    return scene.have_like_attackers(place, other) and _has_larger_victim(scene, place, other) and scene.is_safe(place)


def _has_a_quiet_rival(scene: Scene) -> bool:
    """Whether a quiet move with a history could have been tried. Without one, any move may happen to be first."""
    return any(map(scene.could_try_quietly, scene.memory.leaders[scene.node.side]))


def before_quiets(scene: Scene, move: Move, quiets: Sequence[int]) -> Iterator[Case]:
    """Yield the case of a promotion or a capture en passant, which should come before these quiet moves.

    If it was not tried, it counts only where one of them cut off. An engine that takes it for a quiet move may have
    made it a killer, which would hide that mistake.
    """
    if scene.may_be_table_move(move) or move in scene.memory.odd_killers[scene.node.ply] or scene.is_in_check:
        return
    place = scene.place_of(move)
    ahead = [quiet for quiet in quiets if quiet < place]
    if place == len(scene.moves):
        if scene.cutter in ahead and scene.is_legal(move):
            yield Case(place, ahead)
    elif quiets or (place == scene.cutter and not scene.quiets and _has_a_quiet_rival(scene)):
        yield Case(place, ahead)
