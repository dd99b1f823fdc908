"""A history is a table of scores that records which moves have caused cutoffs, so that they can be tried earlier.

The terms `history`, `capture_history`, `continuation` and `pawn_history` all update their tables in the same way. The
move that causes a cutoff gets the bonus `b = bonus_square * depth² + bonus_linear * depth + bonus_constant`. Each move
that was searched before it at that node loses `penalty` percent of that bonus.

The parameter `update` says how a bonus or a loss `b` changes a score `h`:

- `capped` is `h += b`, with the result clamped to ±`limit`.
- `bounded` is `h += b - h * abs(b) / limit`, which is also known as history gravity.

When memory is kept through a game, `ageing` is the percentage of each score that is kept from one turn to the next.
The parameter `admit`, where a term has it, says which moves are recorded: only the `quiet` ones, or `all`.
"""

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

# The histories of 2026: a bonus and a malus that grow with the depth, each up to its own cap.
GRADED = {
    "limit": Parameter(12000, 1, LIMIT),
    "bonus": Parameter(260, 0, 2000),
    "bonus_cap": Parameter(2200, 0, 10_000),
    "malus": Parameter(260, 0, 2000),
    "malus_cap": Parameter(1600, 0, 10_000),
    "fail_low": Parameter(50, 0, 300),  # percent of the bonus, for the move before a node that fails low
}


@inline
def reward(own: Own, depth: int) -> int:
    return min(own.bonus * (3 * depth - 1) // 3, own.bonus_cap)


@inline
def penalty(own: Own, depth: int) -> int:
    return -min(own.malus * (3 * depth - 1) // 3, own.malus_cap)


@inline
def nudge(own: Own, cell: int, amount: int) -> None:
    """Move a cell of `own.scores`, by less the nearer it is to `own.limit`."""
    amount = min(max(amount, -own.limit), own.limit)
    own.scores[cell] += amount - int(own.scores[cell] * abs(amount) / own.limit)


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
