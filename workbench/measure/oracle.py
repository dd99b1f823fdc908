"""The oracle (`compare --oracle`) is an orderer that cheats, to show how good a move order can get. It searches ahead
to learn each move's score and its cost in nodes, and puts the cheapest refutation first. The nodes of that look-ahead
are not counted.

The oracle's node count comes from a real move order in the real search, so that count can really be reached. It is not
a lower bound, and an even better order may exist. The oracle picks the move that is cheapest with the transposition
table as it is at that moment, and ignores what the move's search leaves in the table for later nodes.
"""

from typing import Any

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.compiler import inline, jit, source_digest
from workbench.kernel.constants import INFINITY, MAX_PLY, MAX_SCORE
from workbench.kernel.frames import descend, evaluate
from workbench.kernel.generation import ALL, generate, has_move
from workbench.kernel.native import call
from workbench.kernel.picker import best_listed, list_horizon_moves, move_in, sort_key
from workbench.kernel.records import Frame, State, hook_address
from workbench.kernel.search.endings import drawn_by_rule, game_over_score
from workbench.kernel.table import holds, score_of, settles, slot_of
from workbench.kernel.tally import count_node
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.probing import improves, probe
from workbench.measure.searcher import Stop
from workbench.orderers.compile.hooks import COMPILING
from workbench.orderers.orderer import load
from workbench.searches.player import Player
from workbench.searches.search import Search

NO_PROOF = 2**40
OPEN = INFINITY  # the value of a node that only its moves can settle

# The oracle's own rule comes first, so that its cutoffs are counted under that name; the rest order what is left.
GUIDE = {
    "name": "oracle",
    "hash_move": False,
    "rule": [
        {"name": "hash", "before": "losing-captures", "when": ["is_hash_move"], "base": 10_000_000},
        {"name": "oracle", "before": "hash", "enabled": False},
    ],
}


@inline
def _value_without_moves(state: State, frame: Frame, depth: int, beta: int) -> int:
    """What the search would return before trying any move, or OPEN. `depth` is negative past the horizon."""
    if depth >= 0 and drawn_by_rule(state, frame):
        return 0
    entry = slot_of(state, frame)
    if depth > 0 and holds(state, entry, frame) and settles(state, entry, frame, depth, beta - 1, beta):
        return score_of(entry, frame)
    if not has_move(frame):
        return game_over_score(frame)
    if depth > 0:
        return OPEN
    if not state.quiescence or frame.ply >= MAX_PLY:
        return evaluate(state, frame)
    return beta if not frame.board.checkers and evaluate(state, frame) >= beta else OPEN


@jit
def _proof(state: State, frame: Frame, depth: int, beta: int, holds_beta: bool, limit: int) -> int:
    """The fewest nodes that show whether this node holds beta; NO_PROOF if that is false or takes over `limit`."""
    count_node(state, frame.ply, 0)
    value = _value_without_moves(state, frame, depth, beta)
    if value != OPEN:
        return 1 if (value >= beta) == holds_beta else NO_PROOF
    if holds_beta and limit < 2:
        return NO_PROOF
    if depth > 0:
        state.keys[state.played + frame.ply] = frame.board.key
        frame.size, frame.tried = generate(frame, 0, ALL), 0
    else:
        list_horizon_moves(frame)

    if not holds_beta:  # every move must be refuted, each by at least one node
        total = 1 + frame.size
        for index in range(frame.size):
            if total > limit:
                break
            child = descend(frame, frame.moves[index])
            total += _proof(state, child, depth - 1, 1 - beta, not holds_beta, limit - total + 1) - 1
        return total if total <= limit else NO_PROOF

    best = NO_PROOF
    frame.depth, frame.alpha, frame.beta, frame.sort_at = max(depth, 0), beta - 1, beta, 1
    call(state.observer, state, frame, 0)
    while frame.tried < frame.size and best > 2:
        child = descend(frame, move_in(frame, best_listed(state, frame)))
        frame.tried += 1
        best = min(best, 1 + _proof(state, child, depth - 1, 1 - beta, not holds_beta, min(limit, best - 1) - 1))
    return best


@jit
def _cheapest_refutation(state: State, frame: Frame) -> int:
    """Its index in the list, or -1. The limit doubles, up to what the plain search of some refutation took."""
    chosen, ceiling = -1, 0
    for index in range(frame.size):
        score, ceiling = probe(state, frame, move_in(frame, frame.moves[index]), frame.alpha, frame.beta)
        if score >= frame.beta:
            chosen = index
            break
    nodes, checkpoint, state.frozen = state.nodes, state.checkpoint, True
    best, limit = NO_PROOF, 0
    while chosen >= 0 and best == NO_PROOF and limit < ceiling:
        limit = min(2 * limit + 2, ceiling)
        for index in range(frame.size):
            if best > 1:
                child = descend(frame, move_in(frame, frame.moves[index]))
                cost = _proof(state, child, frame.depth - 1, 1 - frame.beta, False, min(limit, best - 1))
                if cost < best:
                    best, chosen = cost, index
    state.nodes, state.checkpoint, state.frozen = nodes, checkpoint, False
    return chosen


@jit
def _best_move(state: State, frame: Frame) -> int:
    chosen, best = -1, frame.alpha
    for index in range(frame.size):
        if best < frame.beta:
            score = improves(state, frame, move_in(frame, frame.moves[index]), best, frame.beta)
            if score > best:
                chosen, best = index, score
    return chosen


@jit
def _score(state: State, frame: Frame, start: int) -> int:
    call(state.observer, state, frame, start)
    if not state.frozen:
        frame.sort_at = 0
        best_listed(state, frame)  # sorts them all
        chosen = _cheapest_refutation(state, frame) if frame.beta - frame.alpha == 1 else _best_move(state, frame)
        if chosen >= 0:
            frame.moves[chosen] = sort_key(frame, move_in(frame, frame.moves[chosen]), MAX_SCORE, 0)
    return 0


class Oracle(KernelSearcher):
    def __init__(self, search: Search) -> None:
        if not search.exact:
            raise InputError("oracle: it needs the exact search, with null_move and lmr off")
        super().__init__(load("classical").extended(GUIDE), search)
        self.fingerprint = digest(self.fingerprint, source_digest("measure"))
        self.parameters, self.declarations = {}, {}

    def describe(self) -> dict[str, Any]:
        return {"search": super().describe()["search"]}

    def player(self, stop: Stop) -> Player:
        player = super().player(stop)
        with COMPILING:
            player.state["observer"] = player.state["score"]
            player.state["score"] = player.state["score_horizon"] = hook_address(_score)
        return player
