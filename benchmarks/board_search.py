"""The search of docs/search.md with the orderer `classical`, on `chess.Board`, sharing no code with the kernel.

The benchmark times it, and the tests hold the kernel to it node for node.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import chess
from chess.polyglot import zobrist_hash

VALUES = (0, 100, 320, 330, 500, 900, 0)
INFINITY, MATE, MATE_BOUND = 32000, 31000, 30000
_LINES = (Path(__file__).parents[1] / "workbench/kernel/evaluation/piece-squares.txt").read_text().splitlines()
_NUMBERS = [int(word) for line in _LINES if line[0] in " -" for word in line.split()]


def square_value(table: int, colour: bool, square: int) -> int:
    return _NUMBERS[64 * (table - 1) + (square ^ 56 if colour == chess.WHITE else square)]


def evaluate(board: chess.Board) -> int:
    score = 0
    for square, piece in board.piece_map().items():
        table = piece.piece_type + (piece.piece_type == chess.KING and not board.queens)
        worth = VALUES[piece.piece_type] + square_value(table, piece.color, square)
        score += worth if piece.color == board.turn else -worth
    return score


def victim(board: chess.Board, move: chess.Move) -> int:
    return chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square) or 0


def is_tactical(board: chess.Board, move: chess.Move) -> bool:
    return bool(move.promotion) or board.is_capture(move)


def see(board: chess.Board, move: chess.Move) -> int:
    target = move.to_square

    def recapture(colour: bool, standing: int, left: int) -> int:
        ready = chess.SquareSet(board.attackers_mask(colour, target, left) & left)
        if not ready:
            return 0
        origin = min(ready, key=lambda at: (board.piece_type_at(at), at if colour == chess.WHITE else at ^ 56))
        piece, left = board.piece_type_at(origin) or 0, left ^ 1 << origin
        if piece == chess.KING and board.attackers_mask(not colour, target, left) & left:
            return 0
        arriving = chess.QUEEN if piece == chess.PAWN and chess.square_rank(target) in (0, 7) else piece
        return max(0, VALUES[standing] + VALUES[arriving] - VALUES[piece] - recapture(not colour, arriving, left))

    if board.is_castling(move):
        return 0
    piece = board.piece_type_at(move.from_square) or 0
    left = board.occupied ^ 1 << move.from_square ^ (1 << (target ^ 8) if board.is_en_passant(move) else 0)
    gain = VALUES[victim(board, move)] + VALUES[move.promotion or piece] - VALUES[piece]
    return gain - recapture(not board.turn, move.promotion or piece, left)


def shift_mate(score: int, plies: int) -> int:
    return score + plies * ((score > MATE_BOUND) - (score < -MATE_BOUND))


@dataclass
class BoardSearch:
    board: chess.Board
    staged: bool = False
    null_move: bool = False
    lmr: bool = False
    lmr_history: int = 1000
    algorithm: str = "pvs"
    aspiration_window: int = 0
    root_order: str = "orderer"
    iid: str = "off"
    iid_depth: int = 4

    def run(self, depth: int) -> int:
        self.nodes, self.table, self.path = 0, {}, []
        self.killers, self.history, self.countermoves = defaultdict(list), defaultdict(int), {}
        self.worths, self.leader, score = {}, None, None
        for iteration in range(1, depth + 1):
            score = (self.mtdf if self.algorithm == "mtdf" else self.aspire)(iteration, score)
        return score

    def mtdf(self, depth: int, last: int | None) -> int:
        score, lower, upper = last or 0, -INFINITY, INFINITY
        while lower < upper:
            beta = score + 1 if score == lower else score
            score = self.search(depth, 0, beta - 1, beta)
            lower, upper = (lower, score) if score < beta else (score, upper)
        return score

    def aspire(self, depth: int, last: int | None) -> int:
        margin = self.aspiration_window
        alpha, beta = (last - margin, last + margin) if margin and last is not None else (-INFINITY, INFINITY)
        while not alpha < (score := self.search(depth, 0, max(alpha, -INFINITY), min(beta, INFINITY))) < beta:
            margin *= 2
            alpha, beta = (score - margin, beta) if score <= alpha else (alpha, score + margin)
        return score

    def slot(self, move: chess.Move) -> tuple[bool, int, int]:
        return self.board.turn, move.from_square, move.to_square

    def score(self, move: chess.Move, ply: int) -> int:
        board = self.board
        if is_tactical(board, move):
            mvv_lva = (
                8 * victim(board, move) - board.piece_type_at(move.from_square) + 40 * (move.promotion == chess.QUEEN)
            )
            return mvv_lva + (3_000_000 if see(board, move) >= 0 else -1_000_000)
        if move in self.killers[ply]:
            return 2_000_002 - self.killers[ply].index(move)
        if ply and board.peek() and self.countermoves.get(self.slot(board.peek())) == move:
            return 2_000_000
        return self.history[self.slot(move)]

    def ordered(self, moves, ply):
        flip = 0 if self.board.turn == chess.WHITE else 56
        return sorted(
            moves,
            key=lambda it: (-self.score(it, ply), it.from_square ^ flip, it.to_square ^ flip, -(it.promotion or 0)),
        )

    def moves(self, hash_move, ply):
        if ply == 0 and self.root_order != "orderer":
            moves = self.ordered(self.board.legal_moves, 0)
            yield from sorted(moves, key=lambda move: (move != self.leader, -self.worths.get(move, -math.inf)))
            return
        if hash_move:
            yield hash_move
        rest = [move for move in self.board.legal_moves if move != hash_move]
        early = [it for it in rest if self.staged and is_tactical(self.board, it) and self.score(it, ply) >= 0]
        yield from self.ordered(early, ply)
        yield from self.ordered([move for move in rest if move not in early], ply)

    def after(self, move, search, *arguments):
        self.board.push(move)
        score = -search(*arguments)
        self.board.pop()
        return score

    def horizon(self, ply: int, alpha: int, beta: int) -> int:
        board, best, moves = self.board, -INFINITY, self.board.legal_moves
        if not any(moves):
            return -MATE + ply if board.is_check() else 0
        if not board.is_check():
            best = evaluate(board)
            if best >= beta:
                return best
            moves = [it for it in moves if is_tactical(board, it) and it.promotion in (None, chess.QUEEN)]
            moves = [move for move in moves if see(board, move) >= 0]
        for move in self.ordered(moves, ply):
            self.nodes += 1
            best = max(best, self.after(move, self.horizon, ply + 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best

    def passing_holds(self, depth: int, ply: int, beta: int) -> bool:
        board = self.board
        pieces = board.occupied_co[board.turn] & ~board.pawns & ~board.kings
        if not (self.null_move and depth >= 3 and ply and board.peek() and pieces) or abs(beta) >= MATE_BOUND:
            return False
        if board.is_check() or not any(board.legal_moves):
            return False
        board.push(chess.Move.null())
        board.halfmove_clock = 0
        score = -self.search(max(depth - 1 - (3 if depth > 6 else 2), 0), ply + 1, -beta, 1 - beta)
        board.pop()
        return score >= beta

    def reduction(self, move: chess.Move, number: int, depth: int, principal: bool) -> int:
        board = self.board
        if not self.lmr or depth < 3 or number <= (5 if principal else 3):
            return 0
        if board.is_check() or is_tactical(board, move) or board.gives_check(move):
            return 0
        plies = round(math.log(depth) * math.log(number) / 2.5) - principal
        return max(min(plies - (self.history[self.slot(move)] > self.lmr_history), depth - 2), 0)

    def reward(self, move: chess.Move, depth: int, ply: int) -> None:
        if self.killers[ply][:1] != [move]:
            self.killers[ply] = [move, *self.killers[ply][:1]]
        self.history[self.slot(move)] = min(self.history[self.slot(move)] + depth * depth, 1_000_000)
        if ply and self.board.peek():
            self.countermoves[self.slot(self.board.peek())] = move

    def search(self, depth: int, ply: int, alpha: int, beta: int) -> int:
        self.nodes += 1
        board, key, clock = self.board, zobrist_hash(self.board), self.board.halfmove_clock
        if ply and (self.path[::-1][:clock].count(key) >= 2 or (clock >= 100 and not board.is_checkmate())):
            return 0
        if depth == 0:
            return self.horizon(ply, alpha, beta)
        stored_key, stored_depth, score, bound, hash_move = self.table.get(key % 2**18, (None,) * 5)
        if stored_key != key:
            hash_move = None
        elif ply and stored_depth == depth:
            score = shift_mate(score, -ply)
            if bound == "exact" or (score >= beta if bound == "lower" else score <= alpha):
                return score
        if self.passing_holds(depth, ply, beta):
            return beta
        if ply and not hash_move and depth >= self.iid_depth and self.iid in ("all", "principal" * (beta - alpha > 1)):
            self.search(max(depth - 2, 1), ply, alpha, beta)
            entry = self.table.get(key % 2**18)
            hash_move = entry[4] if entry and entry[0] == key else None

        best, best_move, principal = -INFINITY, None, beta - alpha > 1
        self.path.append(key)
        for number, move in enumerate(self.moves(hash_move, ply), 1):
            before = self.nodes
            less = self.reduction(move, number, depth, principal)
            score = self.after(move, self.search, depth - 1 - less, ply + 1, -alpha - 1, -alpha) if less else INFINITY
            if score > alpha:
                if number > 1:
                    score = self.after(move, self.search, depth - 1, ply + 1, -alpha - 1, -alpha)
                if number == 1 or alpha < score < beta:
                    score = self.after(move, self.search, depth - 1, ply + 1, -beta, -alpha)
            best = max(best, score)
            if ply == 0:
                self.worths[move] = score if self.root_order == "scores" else self.nodes - before
            if score > alpha:
                alpha, best_move = score, move
                self.leader = self.leader if ply else move
            if alpha >= beta:
                if not is_tactical(board, move):
                    self.reward(move, depth, ply)
                break
        self.path.pop()
        if best == -INFINITY:
            return -MATE + ply if board.is_check() else 0
        bound = "lower" if best >= beta else "exact" if best_move else "upper"
        self.table[key % 2**18] = key, depth, shift_mate(best, ply), bound, best_move or hash_move
        return best
