// Reads nodes, each with its moves and whether they hold, and prints the add-on's whole score for each move.
#include <inttypes.h>
#include <stdio.h>

typedef struct { int origin, target, holds; } Move;

static uint64_t attacks[6][64];  // of the node that was read last
static int pieces[64];

#define MO_MOVE Move
#define MO_ORIGIN(move) (move).origin
#define MO_TARGET(move) (move).target
#define MO_PIECE(board, square) pieces[square]
#define MO_ATTACKS(piece, square, occupied) ((void)(occupied), attacks[piece][square])
#define MO_HOLDS(board, move) (move).holds
#include "add_on.h"

static uint64_t next(void) {
    uint64_t number;
    return scanf("%" SCNu64, &number) == 1 ? number : 0;
}

int main(void) {
    for (int count; (count = (int)next());) {
        MoNode node;
        Move moves[256];
        int scores[256];
        node.board = 0, node.ours = next(), node.theirs = next(), node.black = (int)next();
        node.depth = (int)next(), node.in_check = (int)next(), node.lead = (int)next() - 1000;
        for (int piece = 0; piece < 6; piece++) {
            node.pieces[piece] = next();
            for (int square = 0; square < 64; square++) {
                attacks[piece][square] = next();
                if (node.pieces[piece] >> square & 1) pieces[square] = piece;
            }
        }
        for (int i = 0; i < count; i++) {
            moves[i].origin = (int)next(), moves[i].target = (int)next(), moves[i].holds = (int)next();
            scores[i] = mo_node_part(&node, 1, 0, 0, 2000);
        }
        mo_add(&node, moves, scores, count, 2000);
        for (int i = 0; i < count; i++) printf("%d\n", scores[i]);
    }
}
