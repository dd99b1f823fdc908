// $title
//
// A bonus for quiet moves, to add to your engine's own history. It keeps no state, and serves C99 and C++.
// Squares run from a1 = 0 to h8 = 63. Pieces run from pawn = 0 to king = 5.
//
// Define these before you include it:
//   MO_MOVE                              your type of a move
//   MO_ORIGIN(move), MO_TARGET(move)     its squares; castling goes to the king's new square
//   MO_PIECE(board, square)              the piece that stands there
//   MO_ATTACKS(piece, square, occupied)  the squares that a knight, bishop, rook, queen or king attacks
//   MO_HOLDS(board, move)                whether the move's exchange value (SEE) is 0 or more
//
// Then call mo_add once for each list of quiet moves, when it holds their histories. Skip it unless mo_pays.
// A node costs one MO_ATTACKS for each enemy piece, and up to four for each of ours that is attacked. A move costs
// one, and an MO_HOLDS if only an equal or greater piece attacks its target.

#ifndef MO_ADD_ON_H
#define MO_ADD_ON_H

#include <stdint.h>
#include <stdio.h>

// Make UCI options of these, and tune them by games.
#define MO_SCALE $scale  // the history that e times the odds of a refutation is worth
#define MO_DEPTH 1  // the least depth at which it pays
#define MO_MARGIN 70  // how far below beta it pays, in centipawns for each ply after the first

typedef struct {
    void *board;         // yours, for MO_PIECE and MO_HOLDS
    uint64_t pieces[6];  // of both colours
    uint64_t ours, theirs;
    int black;     // 1 if Black is to move
    int depth;     // the plies that are left
    int in_check;  // 0 or 1
    int lead;      // the static evaluation less beta, in centipawns
} MoNode;

// Where each table begins, and their cells. Each is 1000 times a log of the odds that a move refutes.
$tables

// Your macros, where none of our names can hide yours.
static inline int mo_origin(MO_MOVE mo_move) { return MO_ORIGIN(mo_move); }
static inline int mo_target(MO_MOVE mo_move) { return MO_TARGET(mo_move); }
static inline int mo_piece(const MoNode *mo_node, int mo_at) { return (void)mo_node, MO_PIECE(mo_node->board, mo_at); }
static inline int mo_holds(const MoNode *mo_node, MO_MOVE mo_move) { return (void)mo_node, MO_HOLDS(mo_node->board, mo_move); }
static inline uint64_t mo_attacks(int mo_kind, int mo_at, uint64_t mo_all) { return MO_ATTACKS(mo_kind, mo_at, mo_all); }

static inline int mo_clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
static inline int mo_has(uint64_t squares, int square) { return (int)(squares >> square & 1); }
static inline int mo_depth(const MoNode *node) { return mo_clamp(node->depth, 1, 5) - 1; }
static inline int mo_lead(const MoNode *node) { return node->in_check ? 0 : mo_clamp((node->lead + 275) / 25, 1, 15); }

static inline uint64_t mo_pawn_attacks(uint64_t pawns, int black) {
    const uint64_t ahead = black ? pawns >> 8 : pawns << 8;
    return (ahead >> 1 & 0x7F7F7F7F7F7F7F7FULL) | (ahead << 1 & 0xFEFEFEFEFEFEFEFEULL);
}

// As the mover sees it, with the two wings alike.
static inline int mo_half_board(int square, int black) {
    const int seen = square ^ 56 * black ^ 7 * (square >> 2 & 1);
    return (seen >> 1 & 28) | (seen & 3);
}

// Those of these squares that none of our pieces defends.
static inline uint64_t mo_undefended(const MoNode *node, uint64_t squares) {
    const uint64_t occupied = node->ours | node->theirs, *pieces = node->pieces;
    uint64_t found = squares & ~mo_pawn_attacks(pieces[0] & node->ours, node->black);
    for (squares = found; squares; squares &= squares - 1) {
        const int square = __builtin_ctzll(squares);
        const uint64_t near = (mo_attacks(1, square, occupied) & pieces[1]) | (mo_attacks(5, square, occupied) & pieces[5]);
        if (near & node->ours || mo_attacks(2, square, occupied) & (pieces[2] | pieces[4]) & node->ours ||
            mo_attacks(3, square, occupied) & (pieces[3] | pieces[4]) & node->ours)
            found ^= 1ULL << square;
    }
    return found;
}

// Prey is worth more than its attacker, or has no defender. 1 without any; 2 to 5 by its worth; 6 or 7 for a fork.
static inline int mo_threat(const MoNode *node, uint64_t attacked, uint64_t prey) {
    const uint64_t pieces = prey & ~node->pieces[0];
    const int single = !!attacked + !!prey + !!pieces + !!(prey & node->pieces[3]) + 2 * !!(prey & node->pieces[4]);
    return prey & (prey - 1) ? 6 + !!(pieces & (pieces - 1)) : single;
}

// Finds the seven cells that each move reads. It lists them in `found`, or without that adds them to `scores`.
__attribute__((always_inline)) static inline void mo_find(const MoNode *node, const MO_MOVE *moves, int count,
                                                          int (*found)[7], int *scores, int scale) {
    const uint64_t *pieces = node->pieces, occupied = node->ours | node->theirs, king = node->theirs & pieces[5];
    uint64_t up_to[6], prey[6], hung = 0, attacked = up_to[0] = mo_pawn_attacks(pieces[0] & node->theirs, !node->black);
    for (int piece = 1; piece < 6; up_to[piece++] = attacked)
        for (uint64_t squares = pieces[piece] & node->theirs; squares; squares &= squares - 1)
            attacked |= mo_attacks(piece, __builtin_ctzll(squares), occupied);
    const uint64_t lesser[6] = {0, up_to[0], up_to[0], up_to[2], up_to[3], up_to[4]};
    const uint64_t greater[6] = {~pieces[0], pieces[3] | pieces[4], pieces[3] | pieces[4], pieces[4], 0, 0};
    const uint64_t loose = mo_undefended(node, node->ours & attacked), zone = mo_attacks(5, __builtin_ctzll(king), occupied);
    int hanging = 0;
    for (int piece = 0; piece < 6; piece++) {
        const uint64_t in_danger = node->ours & pieces[piece] & (lesser[piece] | loose);
        prey[piece] = (node->theirs ^ king) & (greater[piece] | ~attacked);
        if (in_danger && piece < 5) hanging = piece + 1, hung = in_danger;
    }
    const int phase = __builtin_popcountll(pieces[1] | pieces[2]) + 2 * __builtin_popcountll(pieces[3]) +
                      4 * __builtin_popcountll(pieces[4]);
    const int stage = phase <= 8 ? 6 : 0, urgency = (16 * mo_depth(node) + mo_lead(node)) / 2;

    for (int i = 0; i < count;) {
        const int origin = mo_origin(moves[i]), piece = mo_piece(node, origin);
        const uint64_t cheap = lesser[piece], its_prey = prey[piece];
        const int leaves = mo_has(attacked, origin) + mo_has(loose | cheap, origin) + mo_has(cheap, origin);
        const int departure = MO_DEPARTURE + 32 * (stage + piece) + mo_half_board(origin, node->black);
        const int rescue = MO_HANGING + 8 * hanging + 4 * mo_has(hung, origin);
        do {  // the moves of one piece mostly stand together
            const int target = mo_target(moves[i]), is_met = mo_has(attacked, target), is_cheap = mo_has(cheap, target);
            const uint64_t attacks = piece ? mo_attacks(piece, target, occupied) : mo_pawn_attacks(1ULL << target, node->black);
            const int lost = is_met == is_cheap ? is_cheap : !mo_holds(node, moves[i]);
            const int check = !!(attacks & king), threat = mo_threat(node, attacks & node->theirs, attacks & its_prey);
            const int cells[7] = {
                MO_URGENCY + 2 * (3 * urgency + check + (check | (threat > 1))) + lost,
                MO_ARRIVAL + 32 * (stage + piece) + mo_half_board(target, node->black),
                departure,
                MO_SAFETY + 4 * (4 * piece + leaves) + is_met + lost + is_cheap,
                MO_THREAT + 2 * (8 * piece + threat) + lost,
                MO_KING_ZONE + 4 * (2 * (stage + piece) + check) + mo_clamp(__builtin_popcountll(attacks & zone), 0, 3),
                rescue + 2 * !!(hung & attacks) + check,
            };
            int total = 0;
            for (int table = 0; table < 7; table++) total += MO_CELLS[cells[table]];
            for (int table = 0; found && table < 7; table++) found[i][table] = cells[table];
            if (!found) scores[i] += (int)((int64_t)total * scale / 1000);
        } while (++i < count && mo_origin(moves[i]) == origin);
    }
}

// In check there is little to order, and far below beta a quiet move hardly ever refutes.
static inline int mo_pays(const MoNode *node, int least_depth, int margin) {
    return !node->in_check && node->depth >= least_depth && node->lead >= -margin * (node->depth - 1);
}

// Adds each move's own part to its score. Only a direct check counts as one.
static inline void mo_add(const MoNode *node, const MO_MOVE *moves, int *scores, int count, int scale) {
    mo_find(node, moves, count, 0, scores, scale);
}

// The part that all of a node's moves share. It changes no order, so add it only where history prunes or reduces.
// `after` is 0 after a null move, 1 after a quiet move and 2 after a capture; `cut_node` and `hash_move` are 0 or 1.
static inline int mo_node_part(const MoNode *node, int cut_node, int hash_move, int after, int scale) {
    const int cell = MO_OUTLOOK + 16 * (3 * (4 * mo_depth(node) + 2 * cut_node + hash_move) + after) + mo_lead(node);
    return (int)((int64_t)($bias + MO_CELLS[cell]) * scale / 1000);
}

// For `workbench train`: prints a zero-window node's quiet moves, with your history of each, and whether it holds beta.
static inline void mo_sample(const MoNode *node, const MO_MOVE *moves, const int *history, const int *refutes, int count) {
    int cells[256][7];
    mo_find(node, moves, count, cells, 0, 0);
    printf("info string workbench-sample 1");
    for (int i = 0; i < count; i++) {
        printf(" %d %d", !!refutes[i], history[i]);
        for (int table = 0; table < 7; table++) printf(" %d", cells[i][table]);
    }
    puts("");
}

#endif
