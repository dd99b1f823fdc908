"""A plain alpha-beta search on python-chess, which takes any orderer.

    workbench compare mvv-lva classical --plugin examples/alphabeta.py --search plain --depth 2,3 --limit 20

It counts as the exact search does under `algorithm=alphabeta` and `table_bits=0`.
"""

import workbench

INFINITY, MATE = 32_000, 31_000


@workbench.algorithm(exact=True)
def plain(board, depth, ordering):
    nodes = 0
    counters = {"cutoffs": 0, "stand_pats": 0}  # each becomes a column of the result

    def game_over(ply):
        return -MATE + ply if board.is_check() else 0

    def after(move, depth, ply, alpha, beta, cut_node=False):
        board.push(move)
        score = -search(depth, ply + 1, -beta, -alpha, cut_node)
        board.pop()
        return score

    def search(depth, ply, alpha, beta, cut_node):
        """At depth 0 and below, only captures are tried, and the side to move may stand pat."""
        nonlocal nodes
        nodes += 1
        if not any(board.legal_moves):
            return game_over(ply)
        if ply > 0 and depth >= 0 and (board.is_repetition() or board.is_fifty_moves()):
            return 0
        best = -INFINITY
        if depth <= 0 and not board.is_check():
            best = ordering.evaluate(board)
            alpha = max(alpha, best)
            if best >= beta:
                counters["stand_pats"] += 1
                return best
        expects_a_cutoff = depth > 1 and beta - alpha == 1 and not cut_node  # in the children
        moves = ordering.moves(board, depth, alpha, beta, cut_node=cut_node)
        for move in moves:
            best = max(best, after(move, depth - 1, ply, alpha, beta, expects_a_cutoff))
            if best >= beta:
                if depth > 0:
                    counters["cutoffs"] += 1
                    moves.cutoff(move)
                break
            alpha = max(alpha, best)
            moves.raise_alpha(alpha)
        return best

    scores = [search(iteration, 0, -INFINITY, INFINITY, False) for iteration in range(1, depth + 1)]
    return workbench.Count(nodes, scores[-1], quiescence_nodes=None, counters=counters)
