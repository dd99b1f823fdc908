from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check, Tally, Verdict
from workbench.diagnosing.scene import Scene

# The groups
LOSING = "losing"  # captures that plainly lose material, which are no cases
WINNING = "winning"
WINNING_LATER = "winning in large searches"
LARGE = 16_384  # tries
PLAINLY_BROKEN = 0.7


class Captures(Check):
    """A case is a capture that wins material or trades evenly, at a node where quiet moves were tried too.

    Some engines try their killers before even trades, so that does not count against an even trade.
    """

    name = "captures"
    rank = 20
    expects = "a capture that loses nothing comes before the quiet moves"
    causes = (
        "Captures have no base score above the killers and the history, a history outgrows its range, the scores "
        "overflow their type, or the moves are sorted lowest first."
    )

    def cases(self, scene: Scene) -> Iterator[Case]:
        if not (scene.captures and scene.quiets) or scene.is_in_check:
            return
        for place in scene.captures:
            gain = scene.victim(place) - scene.attacker(place)
            rivals = scene.quiets if gain > 0 else scene.plain_quiets
            ahead = [quiet for quiet in rivals if quiet < place]
            if gain > 0:
                group = WINNING if scene.node.end < LARGE else WINNING_LATER
                is_excusable = ahead == [0]  # some engines try the principal variation's move of this ply everywhere
                yield Case(place, ahead, is_last=scene.is_among_the_last(place), group="" if is_excusable else group)
            elif gain == 0:
                yield Case(place, ahead, bool(rivals), scene.is_among_the_last(place))
            elif gain < -3 and rivals and place != scene.cutter and scene.is_defended(place):
                yield Case(place, ahead, counts=False, group=LOSING)

    def is_fault(self, verdict: Verdict, tally: Tally) -> bool:
        """A strong engine may put off an even trade that has a bad history, but not a capture that wins material."""
        return any(tally.groups[group].is_below(PLAINLY_BROKEN) for group in (WINNING, WINNING_LATER))
