from collections.abc import Iterator

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.scene import Scene

LEAST_HISTORY = 3  # that a case needs: three cutoffs at depth 1, or one at depth 2


class History(Check):
    """A case is the quiet move with the best history. It should now come before quiet moves that have never cut off.

    Only moves that came before it earlier in the search are compared with it. Without a history heuristic, they would
    still come before it, whatever order the engine generates its moves in.
    """

    name = "history"
    rank = 80
    expects = "a quiet move that has often cut off overtakes those that never have"
    causes = (
        "The history is never read, is written and read under different sides or squares, or is raised only where a "
        "move raises alpha. If it is reversed, its scores overflow or the moves are sorted lowest first."
    )
    holds_from = 0.75
    absent_below = 0.45

    def cases(self, scene: Scene) -> Iterator[Case]:
        if len(scene.quiets) < 2 or len(scene.plain_quiets) < 2:
            return
        moves = scene.moves
        side = scene.node.side
        history = scene.memory.history[side]
        cutoff_targets = scene.memory.cutoff_targets[side]
        best = max(scene.plain_quiets, key=lambda place: history.get(moves[place], 0))
        if history.get(moves[best], 0) < LEAST_HISTORY or scene.is_in_check:
            return
        idle = [place for place in scene.plain_quiets if moves[place].target not in cutoff_targets]
        overtaken = scene.memory.overtaken[side].get(moves[best], ())
        rivals = [place for place in idle if moves[place] in overtaken]
        if rivals and scene.has_exact_history:
            yield Case(best, [place for place in rivals[-1:] if place < best], is_last=scene.is_among_the_last(best))
        if scene.cutter in scene.plain_quiets and moves[scene.cutter] in history:
            yield Case(scene.cutter, idle, counts=False)
