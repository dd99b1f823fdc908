"""Moves that caused a cutoff at the same ply."""

from workbench.kernel.constants import MAX_PLY
from workbench.orderers.term import term
from workbench.orderers.terms._memory import ADMIT, admits
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter, one_of

MAX_SLOTS = 4
STAYS = 1


@term(
    parameters={"slots": Parameter(2, 1, MAX_SLOTS), "repeat": one_of("to-front", "stays"), "admit": ADMIT},
    memory={"moves": (MAX_PLY + 2, MAX_SLOTS)},
)
def killer(node: Node, move: Move, own: Own) -> int:
    """Scores this ply's killers: the newest gets the value of `slots`, and each older one gets 1 less. Others get 0.

    A killer is a move that caused a cutoff at the same ply, and `slots` is how many are kept. `repeat` says what
    happens to a killer that cuts off again: it moves `to-front`, or it `stays` in its slot.
    """
    for slot in range(MAX_SLOTS):  # unused slots hold no move
        if own.moves[node.ply, slot] == move.code:
            return own.slots - slot
    return 0


@killer.on_cutoff
def _remember(node: Node, move: Move, own: Own) -> None:
    if not admits(own.admit, move):
        return
    slot = 0
    while slot < own.slots - 1 and own.moves[node.ply, slot] != move.code:
        slot += 1
    if own.repeat == STAYS and own.moves[node.ply, slot] == move.code:
        return
    for later in range(slot, 0, -1):
        own.moves[node.ply, later] = own.moves[node.ply, later - 1]
    own.moves[node.ply, 0] = move.code


@killer.on_new_search
def _clear(node: Node, own: Own) -> None:
    own.moves.fill(0)
