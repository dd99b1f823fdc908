from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check, Tally, Verdict
from workbench.diagnosing.scene import Scene
from workbench.engines.traces.board import Move

SECOND = "second"  # the group of the killer before the latest, which is no case
OVERTAKING = "overtaking"  # the group of a killer beside moves that once came before it, which is no case either
CLEARLY_MORE = 1.5  # times the killer's history, from which history alone would put another move first


def _rival(scene: Scene, killer: Move) -> Move | None:
    """Find a quiet move of this position that is no killer, and that history alone would put before the killer."""
    memory = scene.memory
    side = scene.node.side
    least = CLEARLY_MORE * memory.history[side].get(killer, 0)
    killers = [recent.move for recent in memory.killers[scene.node.ply]]
    for move in memory.leaders[side]:
        has_more = memory.history[side][move] > least and memory.balance(side, move) > memory.balance(side, killer)
        if has_more and move not in killers and scene.could_try_quietly(move):
            return move
    return None


def _overtaking(scene: Scene, killer: Move) -> Iterator[Case]:
    place = scene.place_of(killer)
    once_ahead = scene.memory.overtaken[scene.node.side].get(killer, ())
    rivals = [quiet for quiet in scene.plain_quiets if scene.moves[quiet] in once_ahead]
    if rivals and place < len(scene.moves):
        yield Case(place, [rival for rival in rivals if rival < place], counts=False, group=OVERTAKING)


def _is_fixed_order(tally: Tally) -> bool:
    """Whether the killers came early only because a fixed score, such as of squares, always puts them there."""
    return tally.groups[OVERTAKING].is_below(0.3)


class Killers(Check):
    """A case compares the killer from a sibling node with another quiet move whose history is clearly better.

    The case agrees if the killer comes first. At least one of the two moves must have been tried, and a move that was
    not tried counts as the later one. Killers can also come early just because of a fixed order. So the verdict is
    `absent` if, after becoming a killer, a move seldom overtakes the moves that used to come before it.
    """

    name = "killers"
    rank = 70
    expects = "the quiet move that last cut off at this ply comes before the other quiet moves"
    causes = (
        "Killers are never stored, are stored under the depth or under another ply, or score less than the history. "
        "Some strong engines have none on purpose."
    )
    holds_from = 0.85
    absent_below = 0.6

    def cases(self, scene: Scene) -> Iterator[Case]:
        node = scene.node
        if not (scene.quiets and node.parent and node.parent.starts):
            return
        for slot, killer in enumerate(scene.memory.killers[node.ply][:2]):
            is_from_a_sibling = killer.since > node.parent.starts[0]  # some engines clear older killers
            if not (is_from_a_sibling and scene.could_try_quietly(killer.move)):
                continue
            place = scene.place_of(killer.move)
            if place == scene.cutter and (ahead := [quiet for quiet in scene.plain_quiets if quiet < place]):
                yield Case(place, ahead, counts=False)
            if not slot:
                yield from _overtaking(scene, killer.move)
            rival = _rival(scene, killer.move) if scene.has_exact_history else None
            if rival is None or scene.place_of(rival) == place or scene.is_in_check:
                continue
            if place == len(scene.moves) and not scene.is_legal(killer.move):
                continue
            ahead = [scene.place_of(rival)] if scene.place_of(rival) < place else []
            yield Case(place, ahead, counts=not slot, group=SECOND if slot else "")

    def verdict(self, tally: Tally) -> Verdict:
        return "absent" if _is_fixed_order(tally) and tally.whole.cases else super().verdict(tally)

    def remark(self, tally: Tally) -> str:
        if _is_fixed_order(tally) and tally.whole.is_at_least(self.absent_below):
            return "But a killer stays behind the moves that once came before it, as in a fixed order."
        return ""
