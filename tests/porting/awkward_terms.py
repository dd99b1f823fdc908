"""Terms made of all that differs between Python, C and Rust. The kernel says what they are worth."""

import math

import numba
import numpy as np

from workbench import KING, KNIGHT, PAWN, count_squares, square_set, term

LAST_FILE = 0x8080808080808080
STEPS = np.array([[3, -5], [-7, 2**33]])
SHARES = (0.1, -0.7)


@numba.njit
def _euclid(a, b=12):
    while b:
        a, b = b, a % b
    return a


@numba.njit
def _bump(cells, at, by):
    cells[at] += by


@numba.njit
def _gain(move):
    return move.victim - move.piece


@term(parameters={"by": -7, "scale": 0.3}, memory={"cells": 64, "grid": (2, 3)})
def double(node, move, own):
    """Its name and its variables are keywords elsewhere. */ \\"""
    signed = move.target - move.origin
    fn = signed // 5 + 3 * (signed // own.by) + 5 * (signed % 6) + 7 * (signed % own.by) + (signed >> 1) + (signed << 3)
    fn += (node.ours | node.theirs) >> 58  # the sign comes down with it
    fn += (node.theirs < 0) + ((1 << move.target) & LAST_FILE != 0) + (square_set(move.target) >> 40) % 11
    fn += own.cells[move.target] * own.cells[move.origin] // 2**3 % 1001 + STEPS[node.side, move.piece & 1] * 9 % 13
    fn += count_squares(node.ours & -node.ours | node.theirs & (node.theirs - 1)) + (~signed & 5) + _euclid(signed)
    fn += (move.victim and signed) + (move.promotion or 17) + (2 <= move.piece < 5) + (move.piece not in (PAWN, KING))
    if signed > 9:
        found = 1
        fn -= own.grid[node.side, 2]
    elif not -9 < signed < 0:
        found = _gain(move) ** 2
    else:
        return signed / 3
    for step in range(found, -4, -3):
        if step == 1:
            continue
        found += step
    return fn + found + int(signed * own.scale) + math.ceil(SHARES[node.side] * signed) + abs(signed) * -0.37


@double.on_cutoff
def _learn(node, move, own):
    _bump(own.cells, move.target, 2**30 + node.depth)  # it wraps at 32 bits
    own.grid[node.side, 2] -= node.depth


@double.on_new_search
def _refill(node, own):
    own.grid.fill(3)


@term
def views(node, move):
    """Those that no preset reads."""
    total = node.pawn_key % 97 + node.key % 89 + count_squares(node.attackers(move.target) & node.ours)
    return total + node.previous(3).victim + count_squares(move.after.threats(KNIGHT)) + move.evaluation + node.phase


@term(memory={"history": 64})
def overflows(node, move, own):
    """All that C leaves undefined in a signed number, and a debug build of Rust panics at."""
    history, key = own.history[move.target] - 5, node.key % 2**61 + 1
    hashed = (history << 4) + (history * 6364136223846793005 >> 50) + (key * key + key - -key * 7 >> 55)
    least = (history | 1) << 63
    return hashed + (abs(least) >> 62) + (-least >> 61) + (least + 3) % 97 + (history << move.target) % 13


@overflows.on_failure
def _fail(node, move, own):
    own.history[move.target] -= node.depth
