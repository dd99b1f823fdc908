"""Most valuable victim, least valuable attacker."""

from workbench.kernel.constants import KING, PAWN, PIECE_NAMES, QUEEN
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter

TABLE = [[8 * victim - attacker for attacker in range(PAWN, KING + 1)] for victim in range(PAWN, QUEEN + 1)]


@term(parameters={"table": Parameter(TABLE, labels=(PIECE_NAMES[:5], PIECE_NAMES)), "no_victim": -1, "queening": 40})
def mvv_lva(node: Node, move: Move, own: Own) -> int:
    """A capture's cell in a table by victim and attacker (`no_victim` for a plain promotion), plus `queening`.

    The default `table` orders by most valuable victim, then least valuable attacker. A promotion that captures nothing
    scores `no_victim` in place of a cell. `queening` is added only for a promotion to a queen. A quiet move scores 0.
    """
    if not move.is_tactical:
        return 0
    cell = own.table[move.victim - PAWN, move.piece - PAWN] if move.victim else own.no_victim
    return cell + (own.queening if move.promotion == QUEEN else 0)
