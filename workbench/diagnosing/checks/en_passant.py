from collections.abc import Iterator

import chess

from workbench.diagnosing.check import Case, Check, Tally, Verdict
from workbench.diagnosing.pairs import before_quiets
from workbench.diagnosing.scene import Scene
from workbench.engines.traces.board import TYPE, move_of

PAWN_TRADES = "pawn trades"  # the group of the other captures of pawns by pawns, which are no cases


def _pawn_trades(scene: Scene) -> Iterator[Case]:
    for place in scene.captures if scene.quiets else ():
        if scene.attacker(place) == scene.victim(place) == 1 and place != scene.cutter:
            ahead = [quiet for quiet in scene.quiets if quiet < place]
            yield Case(place, ahead, counts=False, group=PAWN_TRADES)


class EnPassant(Check):
    """A case is any en passant capture.

    If the engine also tries ordinary pawn-takes-pawn captures late, the problem is not en passant. In that case this
    check does not report `absent`.
    """

    name = "en-passant"
    rank = 60
    expects = "a capture en passant comes before the quiet moves, as other captures of pawns do"
    causes = (
        "The scoring looks for a victim on the target square, which is empty, so it takes the move for a quiet one."
    )
    absent_below = 0.75

    def cases(self, scene: Scene) -> Iterator[Case]:
        yield from _pawn_trades(scene)
        node = scene.node
        step = node.previous
        if abs(step.target - step.origin) != 16 or node.squares[step.target] & TYPE != chess.PAWN:
            return
        passed = (step.origin + step.target) // 2
        for origin in (step.target - 1, step.target + 1):
            if node.squares[origin] == chess.PAWN | node.side and chess.square_distance(origin, passed) == 1:
                yield from before_quiets(scene, move_of(chess.Move(origin, passed).uci()), scene.quiets)

    def verdict(self, tally: Tally) -> Verdict:
        verdict = super().verdict(tally)
        if verdict == "holds" or not tally.groups[PAWN_TRADES].is_below(self.holds_from):
            return verdict
        return "partly" if tally.whole.is_at_least(0.5) else "unseen"
