"""An engine's evaluation: placement, mobility, pawn structure, threats and king safety, blended by the phase.

It is linear in its weights, so the same code can note how often each one counts, for fitting. Each side is weighed as
if it were White. A score holds the middlegame's value in its upper half and the endgame's in its lower.
"""

from collections import namedtuple
from typing import Any, NamedTuple

from workbench.kernel.attacks import (
    FILE_A,
    bishop_attacks,
    eastward,
    king_attacks,
    knight_attacks,
    rook_attacks,
    westward,
)
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import BISHOP, KING, KNIGHT, MAX_EVALUATION, MIXER, PAWN, QUEEN, ROOK
from workbench.kernel.evaluation.features import CELLS, STARTS, read_weights
from workbench.kernel.native import (
    bit,
    lookup,
    lowest,
    mirrored,
    multiply,
    pointer_to,
    popcount,
    shift_down,
    without_lowest,
)
from workbench.kernel.records import PAWN_SLOTS, Board, Frame, State, record, state_at

AT: Any = namedtuple("AT", STARTS)(**STARTS)  # each feature's first cell
OPENING_PHASE, FULL_SCALE = 24, 16
DARK_SQUARES, OUTPOST_RANKS, THIRD_RANK = 0xAA55AA55AA55AA55 - 2**64, 0xFFFFFF << 24, 0xFF << 16

_weight = lookup("tapered_weights", read_weights() @ [2**32, 1])
_counts_at = pointer_to(record(cells=("i2", CELLS)))


class Army(NamedTuple):
    """One side's pieces and the squares that they attack, as that side sees the board."""

    men: int
    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    king: int  # its square


class Reach(NamedTuple):
    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    all: int  # the king's too
    twice: int


@inline
def _worth(notes: int, cell: int, times: int) -> int:
    """`notes` is 0, or the address at which the cells are counted."""
    if notes:
        _counts_at(notes).cells[cell] += times
    return _weight(cell) * times


@inline
def _seen_by(side: int, squares: int) -> int:
    return mirrored(squares) if side else squares


@inline
def _army(board: Board, men: int, side: int) -> Army:
    pieces = board.pieces
    return Army(
        _seen_by(side, men),
        _seen_by(side, pieces[PAWN] & men),
        _seen_by(side, pieces[KNIGHT] & men),
        _seen_by(side, pieces[BISHOP] & men),
        _seen_by(side, pieces[ROOK] & men),
        _seen_by(side, pieces[QUEEN] & men),
        lowest(_seen_by(side, pieces[KING] & men)),
    )


@inline
def _beside(squares: int) -> int:
    return westward(squares) | eastward(squares)


@inline
def _and_below(squares: int) -> int:
    squares |= shift_down(squares, 8)
    squares |= shift_down(squares, 16)
    return squares | shift_down(squares, 32)


@inline
def _whole_files(squares: int) -> int:
    files = _and_below(squares) & 0xFF
    files |= files << 8
    files |= files << 16
    return files | files << 32


@inline
def _distance(a: int, b: int) -> int:
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))


@inline
def _from_edge(square: int) -> int:
    return min(square & 7, ~square & 7)


@inline
def _placed(notes: int, piece: int, square: int) -> int:
    cell = 32 * (piece - PAWN) + 4 * (square >> 3) + _from_edge(square)
    return _worth(notes, AT.placement + cell, 1)


@inline
def _by_rank(notes: int, first: int, squares: int) -> int:
    score = 0
    while squares:
        score += _worth(notes, first + (lowest(squares) >> 3), 1)
        squares = without_lowest(squares)
    return score


@inline
def _pawns(notes: int, us: Army, them: Army) -> int:
    score, left = _worth(notes, AT.material, popcount(us.pawns)), us.pawns
    while left:
        score += _placed(notes, PAWN, lowest(left))
        left = without_lowest(left)
    isolated, closed = us.pawns & ~_beside(_whole_files(us.pawns)), _whole_files(them.pawns)
    score += _worth(notes, AT.isolated, popcount(isolated & closed))
    score += _worth(notes, AT.isolated + 1, popcount(isolated & ~closed))
    score += _worth(notes, AT.doubled, popcount(us.pawns & shift_down(_and_below(us.pawns), 8)))
    score += _by_rank(notes, AT.supported, us.pawns & _beside(us.pawns << 8))
    return score + _by_rank(notes, AT.phalanx, us.pawns & eastward(us.pawns))


@inline
def _shelter(notes: int, us: Army, them: Army) -> int:
    score, middle, ahead = _placed(notes, KING, us.king), min(max(us.king & 7, 1), 6), -1 << (us.king & 56)
    for file in range(middle - 1, middle + 2):
        ours, theirs = us.pawns & ahead & FILE_A << file, them.pawns & ahead & FILE_A << file
        score += _worth(notes, AT.shelter + 8 * _from_edge(file) + (lowest(ours) >> 3 if ours else 0), 1)
        score += _worth(notes, AT.storm + (lowest(theirs) >> 3 if theirs else 0), 1)
    return score


@inline
def _activity(notes: int, piece: int, squares: int, occupied: int, safe: int, zone: int, seen: int) -> tuple[int, ...]:
    """One type's score, the squares that it attacks, those of them attacked twice, and its attacks on the zone."""
    score, reached, twice, pressure = _worth(notes, AT.material + piece - PAWN, popcount(squares)), 0, 0, 0
    while squares:
        square, squares = lowest(squares), without_lowest(squares)
        attacks = knight_attacks(square) if piece == KNIGHT else 0
        attacks |= bishop_attacks(square, occupied) if piece == BISHOP or piece == QUEEN else 0  # noqa: SIM109
        attacks |= rook_attacks(square, occupied) if piece >= ROOK else 0
        score += _placed(notes, piece, square)
        score += _worth(notes, AT.mobility + 28 * (piece - KNIGHT) + popcount(attacks & safe), 1)
        twice |= attacks & (reached | seen)
        reached |= attacks
        pressure += popcount(attacks & zone) + (256 if attacks & zone else 0)  # the attackers, from the ninth bit on
    return score, reached, twice, pressure


@inline
def _pieces(notes: int, us: Army, them: Army) -> tuple[int, Reach]:
    occupied, zone = us.men | them.men, king_attacks(them.king)
    guarded, by_pawns = _beside(shift_down(them.pawns, 8)), _beside(us.pawns << 8)
    safe = ~(guarded | bit(us.king) | us.pawns & (shift_down(occupied, 8) | 0xFF00))
    seen = by_pawns | king_attacks(us.king)
    knights = _activity(notes, KNIGHT, us.knights, occupied, safe, zone, seen)
    seen |= knights[1]
    bishops = _activity(notes, BISHOP, us.bishops, occupied ^ us.queens, safe, zone, seen)
    seen |= bishops[1]
    rooks = _activity(notes, ROOK, us.rooks, occupied ^ us.queens ^ us.rooks, safe, zone, seen)
    seen |= rooks[1]
    queens = _activity(notes, QUEEN, us.queens, occupied, safe, zone, seen)
    twice = by_pawns & king_attacks(us.king) | knights[2] | bishops[2] | rooks[2] | queens[2]
    pressure = knights[3] + bishops[3] + rooks[3] + queens[3]

    score = knights[0] + bishops[0] + rooks[0] + queens[0]
    score += _worth(notes, AT.king_attack + (5 if us.queens else 0) + min(pressure >> 8, 4), pressure & 255)
    score += _worth(notes, AT.bishop_pair, without_lowest(us.bishops) != 0)
    colours = (DARK_SQUARES if us.bishops & DARK_SQUARES else 0) | (~DARK_SQUARES if us.bishops & ~DARK_SQUARES else 0)
    score += _worth(notes, AT.bishop_pawns, popcount(us.pawns & colours))
    outposts = OUTPOST_RANKS & by_pawns & ~_and_below(guarded)
    score += _worth(notes, AT.outpost, popcount(us.knights & outposts))
    score += _worth(notes, AT.outpost + 1, popcount(us.bishops & outposts))
    score += _worth(notes, AT.behind_pawn, popcount((us.knights | us.bishops) << 8 & (us.pawns | them.pawns)))
    unblocked, closed = us.rooks & ~_whole_files(us.pawns), _whole_files(them.pawns)
    score += _worth(notes, AT.rook_file, popcount(unblocked & closed))
    score += _worth(notes, AT.rook_file + 1, popcount(unblocked & ~closed))
    return score, Reach(by_pawns, knights[1], bishops[1], rooks[1], queens[1], seen | queens[1], twice)


@inline
def _by_victim(notes: int, first: int, them: Army, attacked: int) -> int:
    score = 0
    if attacked & them.men:
        for index, victims in enumerate((them.pawns, them.knights, them.bishops, them.rooks, them.queens)):
            score += _worth(notes, first + index, popcount(attacked & victims))
    return score


@inline
def _threats(notes: int, us: Army, them: Army, ours: Reach, defended: int) -> int:
    empty, guarded = ~(us.men | them.men), _beside(shift_down(them.pawns, 8))
    score = _by_victim(notes, AT.pawn_threat, them, ours.pawns & ~them.pawns)
    score += _by_victim(notes, AT.minor_threat, them, (ours.knights | ours.bishops) & ~(guarded & them.pawns))
    score += _by_victim(notes, AT.rook_threat, them, ours.rooks & (~guarded | them.queens))
    score += _worth(notes, AT.hanging, popcount(them.men & ours.all & ~defended))
    steps = us.pawns << 8 & empty
    steps = (steps | (steps & THIRD_RANK) << 8 & empty) & ~guarded & (ours.all | ~defended)
    return score + _worth(notes, AT.push_threat, popcount(_beside(steps << 8) & them.men & ~them.pawns))


@inline
def _king_attack(notes: int, us: Army, them: Army, ours: Reach, defended: int, defended_twice: int) -> int:
    occupied, holes = us.men | them.men, king_attacks(them.king) & ours.all & ~defended_twice
    safe = ~us.men & (~defended | holes & ours.twice)
    diagonal, straight = bishop_attacks(them.king, occupied) & safe, rook_attacks(them.king, occupied) & safe
    score = _worth(notes, AT.king_holes + (6 if us.queens else 0) + min(popcount(holes), 5), 1)
    score += _worth(notes, AT.safe_check, knight_attacks(them.king) & safe & ours.knights != 0)
    score += _worth(notes, AT.safe_check + 1, diagonal & ours.bishops != 0)
    score += _worth(notes, AT.safe_check + 2, straight & ours.rooks != 0)
    return score + _worth(notes, AT.safe_check + 3, (diagonal | straight) & ours.queens != 0)


@inline
def _passed_pawns(notes: int, us: Army, them: Army, defended: int, to_move: bool) -> int:
    stopped = shift_down(_and_below(them.pawns | _beside(them.pawns) | us.pawns), 8)
    score, passed, bare = 0, us.pawns & ~stopped, them.men == them.pawns | bit(them.king)
    while passed:
        square, passed = lowest(passed), without_lowest(passed)
        rank, ahead = square >> 3, square + 8
        blocked = bit(ahead) & (us.men | them.men) != 0
        score += _worth(notes, AT.passed + rank, 1) + _worth(notes, AT.passed_blocked + rank, blocked)
        score += _worth(notes, AT.passed_free + rank, not blocked and not bit(ahead) & defended)
        score += _worth(notes, AT.passed_our_king + rank, _distance(us.king, ahead))
        score += _worth(notes, AT.passed_their_king + rank, _distance(them.king, ahead))
        if bare and 7 - rank < _distance(them.king, square | 56) - (not to_move):
            score += _worth(notes, AT.passed_unstoppable, 1)
    return score


@inline
def _interplay(notes: int, us: Army, them: Army, ours: Reach, theirs: Reach, to_move: bool) -> int:
    """What depends on both sides' attacks. `theirs` is as they see the board."""
    defended = mirrored(theirs.all)
    score = _threats(notes, us, them, ours, defended) + _passed_pawns(notes, us, them, defended, to_move)
    return score + _king_attack(notes, us, them, ours, defended, mirrored(theirs.twice))


@inline
def _structure(board: Board, our_notes: int, their_notes: int) -> int:
    """The part of the lead that depends on the pawns and the kings alone."""
    side = board.side & 1
    us, facing_us = _army(board, board.ours, side), _army(board, board.theirs, side)
    them, facing_them = _army(board, board.theirs, side ^ 1), _army(board, board.ours, side ^ 1)
    ours = _pawns(our_notes, us, facing_us) + _shelter(our_notes, us, facing_us)
    return ours - _pawns(their_notes, them, facing_them) - _shelter(their_notes, them, facing_them)


@jit
def _fresh_structure(board: Board) -> int:
    return _structure(board, 0, 0)


@inline
def _known_structure(state: State, board: Board) -> int:
    white, sign = (board.theirs, -1) if board.side else (board.ours, 1)
    pawns, kings = board.pieces[PAWN], board.pieces[KING]
    ours, theirs, squares = pawns & white, pawns & ~white, lowest(kings & white) << 6 | lowest(kings & ~white)
    slot = state.pawn_table[shift_down(multiply(multiply(ours ^ squares, MIXER) ^ theirs, MIXER), 52) % PAWN_SLOTS]
    if (slot.white ^ ours) | (slot.black ^ theirs) | (slot.kings ^ squares):
        slot.white, slot.black, slot.kings, slot.lead = ours, theirs, squares, sign * _fresh_structure(board)
    return sign * slot.lead


@inline
def _lead(board: Board, our_notes: int, their_notes: int) -> int:
    """All but the structure."""
    side = board.side & 1
    us, facing_us = _army(board, board.ours, side), _army(board, board.theirs, side)
    them, facing_them = _army(board, board.theirs, side ^ 1), _army(board, board.ours, side ^ 1)
    ours, our_reach = _pieces(our_notes, us, facing_us)
    theirs, their_reach = _pieces(their_notes, them, facing_them)
    ours += _interplay(our_notes, us, facing_us, our_reach, their_reach, True)
    theirs += _interplay(their_notes, them, facing_them, their_reach, our_reach, False)
    return ours - theirs + _worth(our_notes, AT.tempo, 1)


@inline
def _phase(board: Board, men: int) -> int:
    pieces = board.pieces
    minors = (pieces[KNIGHT] | pieces[BISHOP]) & men
    return popcount(minors) + 2 * popcount(pieces[ROOK] & men) + 4 * popcount(pieces[QUEEN] & men)


@inline
def _scale(board: Board, strong: int, weak: int) -> int:
    """How much of a lead counts, in sixteenths: little without pawns, and half between opposite bishops."""
    ours, theirs, bishops = _phase(board, strong), _phase(board, weak), board.pieces[BISHOP]
    if not board.pieces[PAWN] & strong and ours - theirs <= 1:
        return 0 if ours <= 1 else 2
    if ours == 1 and theirs == 1 and popcount(bishops & DARK_SQUARES) == 1 and popcount(bishops) == 2:
        return FULL_SCALE // 2
    return FULL_SCALE


@inline
def _cornering(board: Board, strong: int, weak: int) -> int:
    """Leads a won game to mate: a bare king belongs in a corner, with the other king near."""
    if without_lowest(weak):
        return 0
    king = lowest(weak)
    inward = _from_edge(king) + min(king >> 3, 7 - (king >> 3))
    return 20 * (6 - inward) + 10 * (7 - _distance(king, lowest(board.pieces[KING] & strong)))


@jit
def evaluate(state: State, frame: Frame, _given: int) -> int:
    """The hook. A frame remembers its last result, since terms may ask once a move."""
    board = frame.board
    if frame.evaluated_key != board.key:
        lead, phase = _lead(board, 0, 0) + _known_structure(state, board), min(_phase(board, -1), OPENING_PHASE)
        middlegame = (lead + 2**31) >> 32
        score = middlegame * phase + (lead - (middlegame << 32)) * (OPENING_PHASE - phase)
        strong, weak = (board.ours, board.theirs) if score > 0 else (board.theirs, board.ours)
        size = (abs(score) // OPENING_PHASE + _cornering(board, strong, weak)) * _scale(board, strong, weak)
        size = min(size // FULL_SCALE, MAX_EVALUATION)
        frame.evaluated_key, frame.evaluated = board.key, size if score > 0 else -size
    return frame.evaluated


@jit
def count_features(address: int, our_counts: int, their_counts: int) -> int:
    """Add the root's features to each side's 16-bit counts. Returns its phase; -1 if a lead would not count in full."""
    board = state_at(address).frames[0].board
    _lead(board, our_counts, their_counts)
    _structure(board, our_counts, their_counts)
    scales = _scale(board, board.ours, board.theirs) + _scale(board, board.theirs, board.ours)
    is_bare = not without_lowest(board.ours) or not without_lowest(board.theirs)
    return -1 if scales < 2 * FULL_SCALE or is_bare else min(_phase(board, -1), OPENING_PHASE)
