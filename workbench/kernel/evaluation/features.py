"""What the tapered evaluation counts, and the weights that were fitted to it. Each has one for the middlegame and one
for the endgame."""

from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WEIGHTS_FILE = Path(__file__).with_name("tapered.txt")

# Each feature's number of cells, and what picks one.
SIZES = {
    "material": 6,  # piece
    "placement": 6 * 32,  # piece, rank, and file from the nearer edge
    "mobility": 4 * 28,  # piece from the knight on, and its safe squares
    "doubled": 1,
    "isolated": 2,  # whether its file is half open
    "supported": 8,  # rank
    "phalanx": 8,
    "passed": 8,
    "passed_free": 8,  # rank, where the square ahead is empty and not attacked
    "passed_blocked": 8,
    "passed_our_king": 8,  # rank; counted for each step from the king to the square ahead
    "passed_their_king": 8,
    "passed_unstoppable": 1,
    "bishop_pair": 1,
    "bishop_pawns": 1,  # own pawns on its colour
    "outpost": 2,  # knight or bishop
    "behind_pawn": 1,
    "rook_file": 2,  # half open or open
    "pawn_threat": 5,  # victim
    "minor_threat": 5,
    "rook_threat": 5,
    "hanging": 1,
    "push_threat": 1,
    "shelter": 4 * 8,  # file from the nearer edge, and the rank of the own pawn nearest to the king
    "storm": 8,  # the rank of the nearest enemy pawn on those files
    "king_attack": 2 * 5,  # whether there is a queen, and the attackers; counted for each attack next to the king
    "king_holes": 2 * 6,  # likewise, and the attacked squares next to the king that only it defends
    "safe_check": 4,  # piece from the knight on
    "tempo": 1,
}
CELLS = sum(SIZES.values())
STARTS = dict(zip(SIZES, accumulate(SIZES.values(), initial=0), strict=False))


def read_weights() -> NDArray[np.int64]:
    """A row a cell. The file has two lines a feature, each with its name, its phase and its cells."""
    lines = [line.split()[2:] for line in WEIGHTS_FILE.read_text().splitlines() if not line.startswith("#")]
    return np.array([np.concatenate(lines[phase::2]) for phase in (0, 1)]).astype(np.int64).T


def spell_weights(weights: NDArray[np.int64]) -> str:
    return "".join(
        f"{name} {phase} {' '.join(map(str, weights[start : start + SIZES[name], column]))}\n"
        for name, start in STARTS.items()
        for column, phase in enumerate(("middlegame", "endgame"))
    )
