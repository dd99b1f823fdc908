"""What the terms with memory share: which moves enter, and the one update rule of every history."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import PAWN
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import LIMIT, Parameter, one_of

ADMIT = one_of("quiet", "all")
BOUNDED = 1
NO_CELL = -1

# The defaults of the newer histories: a bounded update, with a penalty.
HISTORY = {
    "update": Parameter("bounded", choices=("capped", "bounded")),
    "limit": Parameter(16384, 1, LIMIT),
    "bonus_square": Parameter(32, 0, 10_000),
    "bonus_linear": Parameter(64, 0, 100_000),
    "bonus_constant": Parameter(0, -100_000, 100_000),
    "penalty": Parameter(100, 0, 1000),  # percent of the bonus
    "ageing": Parameter(100, 0, 100),  # percent kept at a new search
}


@inline
def admits(admit: int, move: Move) -> bool:
    return admit != 0 or not move.is_tactical


@inline
def learn(own: Own, cell: int, depth: int, succeeded: bool) -> None:
    """Reward or punish one cell of `own.scores`, unless it is NO_CELL."""
    if cell == NO_CELL or not (succeeded or own.penalty):
        return
    bonus = (own.bonus_square * depth + own.bonus_linear) * depth + own.bonus_constant
    bonus = min(max(bonus if succeeded else -(bonus * own.penalty // 100), -own.limit), own.limit)
    score = own.scores[cell]
    if own.update == BOUNDED:
        pull = abs(score * bonus) // own.limit
        bonus -= pull if score > 0 else -pull
    own.scores[cell] = min(max(score + bonus, -own.limit), own.limit)


@inline
def age(own: Own) -> None:
    if own.ageing < 100:
        for cell in range(len(own.scores)):
            kept = abs(own.scores[cell] * own.ageing) // 100
            own.scores[cell] = kept if own.scores[cell] > 0 else -kept


@inline
def piece_to(node: Node, move: Move) -> int:
    """An index below 768."""
    return (6 * node.side + move.piece - PAWN) * 64 + move.target
