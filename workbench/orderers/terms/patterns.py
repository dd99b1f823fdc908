"""Small tables over what a quiet move does, which `train` fills.

All that a node's moves share is worked out once, into `notes`. A move then costs a few bit tests and table reads.
"""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import BISHOP, KING, MAX_PLY, PAWN, QUEEN, ROOK
from workbench.kernel.native import lowest, without_lowest
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own, count_squares, square_set

LEADS, LEAD_STEP, LEAST_LEAD = 16, 25, -275  # a lead is the evaluation less beta, in steps; 0 stands for a check
DEEPEST = 5
ENDGAME_PHASE = 8

# A square is free, attacked but held, lost in the exchange, or attacked by a lesser piece: 0 to 3.
SHAPES = {
    "outlook": (DEEPEST, 2, 2, 3, LEADS),  # depth, cut node, hash move, after a pass or a quiet move or a capture, lead
    "urgency": (DEEPEST * LEADS // 2, 3, 2),  # depth and lead; a plain move, a threat or a check; loses the piece
    "arrival": (12, 32),  # endgame and piece, square
    "departure": (12, 32),
    "safety": (6, 4, 4),  # piece, the origin's state, the target's
    "threat": (6, 8, 2),  # piece, what it attacks, loses the piece
    "king_zone": (12, 2, 4),  # endgame and piece, check, squares attacked beside the king
    "hanging": (6, 4, 2),  # our best piece in danger; the move defends it, moves it, both or neither; check
}

# The columns of `notes`. The last two have one for each piece.
STAMP, OUTLOOK, URGENCY, STAGE, ZONE, ATTACKED, LOOSE, HANGING, HUNG, LESSER, PREY = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15


@inline
def _note_outlook(node: Node, own: Own) -> None:
    depth, lead, last = min(max(node.depth, 1), DEEPEST) - 1, 0, node.previous(1)
    if not node.in_check:
        lead = min(max((node.evaluation - node.beta - LEAST_LEAD) // LEAD_STEP, 1), LEADS - 1)
    after = int(last.piece != 0) + int(last.victim != 0)
    outlook = own.outlook[depth, int(node.cut_node), int(node.has_hash_move), after, lead]
    own.notes[node.ply, OUTLOOK] = own.bias + outlook
    own.notes[node.ply, URGENCY] = (depth * LEADS + lead) >> 1
    own.notes[node.ply, STAGE] = 6 * int(node.phase <= ENDGAME_PHASE)


@inline
def _undefended(node: Node, squares: int) -> int:
    found = 0
    while squares:
        square, squares = lowest(squares), without_lowest(squares)
        found |= 0 if node.attackers(square) & node.ours else square_set(square)
    return found


@inline
def _note_attacks(node: Node, own: Own) -> None:
    ply, attacked, hanging, hung = node.ply, node.threats(KING), 0, 0
    loose = _undefended(node, node.ours & attacked)
    for piece in range(PAWN, KING + 1):
        lesser = 0 if piece == PAWN else node.threats(PAWN if piece <= BISHOP else piece - 1)
        greater = node.pieces(QUEEN) if piece <= ROOK else 0
        greater |= node.pieces(ROOK) if piece <= BISHOP else 0
        greater |= ~node.pieces(PAWN) if piece == PAWN else 0
        own.notes[ply, LESSER + piece - PAWN] = lesser
        own.notes[ply, PREY + piece - PAWN] = node.theirs & ~node.pieces(KING) & (greater | ~attacked)
        squares = node.ours & node.pieces(piece) & (lesser | loose)
        if squares and piece != KING:
            hanging, hung = piece, squares
    own.notes[ply, ATTACKED], own.notes[ply, LOOSE] = attacked, loose
    own.notes[ply, HANGING], own.notes[ply, HUNG] = hanging, hung
    own.notes[ply, ZONE] = node.attacks(KING, lowest(node.theirs & node.pieces(KING)))


@inline
def _half_board(node: Node, square: int) -> int:
    """As the mover sees it, with the two wings alike."""
    seen = square ^ 56 * node.side ^ 7 * (square >> 2 & 1)
    return seen >> 1 & 28 | seen & 3


@inline
def _threat(node: Node, attacked: int, prey: int) -> int:
    """Prey is worth more than the attacker, or has no defender. 1 without any; 2 to 5 by its worth; 6, 7 for a fork."""
    pieces, queens = prey & ~node.pieces(PAWN), prey & node.pieces(QUEEN)
    single = int(attacked != 0) + int(prey != 0) + int(pieces != 0) + int(prey & node.pieces(ROOK) != 0)
    return 6 + int(without_lowest(pieces) != 0) if without_lowest(prey) else single + 2 * int(queens != 0)


@term(parameters={"bias": 0})
def patterns(node: Node, move: Move, own: Own) -> int:
    """1000 times the learned log odds that a quiet move causes a cutoff, plus `bias`; 0 for any other move.

    The estimate is a sum of small tables that `train` learns, over features such as the move's squares, its safety and
    its threats. The key `weights` names the file that holds the tables.
    """
    if move.is_tactical:
        return 0
    after = node.previous(1)
    context = 16 * node.depth + 8 * node.cut_node + 4 * node.has_hash_move + (after.piece != 0) + (after.victim != 0)
    ply, stamp = node.ply, node.key ^ (4096 * node.beta + context)
    if own.notes[ply, STAMP] != stamp:
        own.notes[ply, STAMP] = stamp
        _note_outlook(node, own)
        _note_attacks(node, own)
    piece, origin, target = (move.piece - PAWN) & 7, move.origin, move.target
    staged, check = (own.notes[ply, STAGE] + piece) & 15, int(move.gives_check)
    total = own.notes[ply, OUTLOOK] + own.arrival[staged, _half_board(node, target)]
    total += own.departure[staged, _half_board(node, origin)]

    attacked, lesser = own.notes[ply, ATTACKED], own.notes[ply, LESSER + piece]
    lost = lesser >> target & 1
    if (attacked & ~lesser) >> target & 1:
        lost = int(not move.see_at_least(0))
    leaves = (attacked >> origin & 1) + ((own.notes[ply, LOOSE] | lesser) >> origin & 1) + (lesser >> origin & 1)
    total += own.safety[piece, leaves, (attacked >> target & 1) + lost + (lesser >> target & 1)]

    attacks = node.attacks(move.piece, target)
    threat = _threat(node, attacks & node.theirs, attacks & own.notes[ply, PREY + piece])
    total += own.threat[piece, threat, lost]
    total += own.urgency[own.notes[ply, URGENCY] & 63, max(2 * check, int(threat > 1)), lost]
    total += own.king_zone[staged, check, min(count_squares(attacks & own.notes[ply, ZONE]), 3)]
    hung = own.notes[ply, HUNG]
    return total + own.hanging[own.notes[ply, HANGING] & 7, 2 * (hung >> origin & 1) + int(hung & attacks != 0), check]


patterns.layout, patterns.weight_type = lambda _weights: SHAPES, "i2"
patterns.notes = (MAX_PLY + 2, PREY + 6)
