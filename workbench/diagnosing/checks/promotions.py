from collections.abc import Iterator

import chess

from workbench.diagnosing.check import Case, Check
from workbench.diagnosing.pairs import before_quiets
from workbench.diagnosing.scene import Scene
from workbench.engines.traces.board import BLACK, is_attacked, move_of


class Promotions(Check):
    """A case is a promotion to a queen that captures nothing, on a square that the opponent does not attack.

    Some engines try their killers before promotions, so a killer that comes first does not count against the case.
    """

    name = "promotions"
    rank = 50
    expects = "a safe promotion to a queen comes before the ordinary quiet moves"
    causes = "The scoring asks only whether a move captures, so a promotion is scored as a quiet move."
    absent_below = 0.7

    def cases(self, scene: Scene) -> Iterator[Case]:
        squares = scene.node.squares
        side = scene.node.side
        seventh_rank, forward = (chess.A2, -8) if side else (chess.A7, 8)
        if squares.find(chess.PAWN | side, seventh_rank, seventh_rank + 8) < 0:
            return
        for origin in range(seventh_rank, seventh_rank + 8):
            target = origin + forward
            can_promote = squares[origin] == chess.PAWN | side and not squares[target]
            if can_promote and not is_attacked(squares, target, side ^ BLACK, origin):
                yield from before_quiets(
                    scene, move_of(chess.Move(origin, target, chess.QUEEN).uci()), scene.plain_quiets
                )
