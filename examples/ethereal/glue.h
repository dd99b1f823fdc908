// All that Ethereal needs to use the add-on. build.py includes this in its move picker.

#include "attacks.h"
#include "search.h"

static inline uint64_t attacksOf(int piece, int square, uint64_t occupied) {
    return piece == KNIGHT ? knightAttacks(square)
         : piece == BISHOP ? bishopAttacks(square, occupied)
         : piece == ROOK   ? rookAttacks(square, occupied)
         : piece == QUEEN  ? queenAttacks(square, occupied) : kingAttacks(square);
}

#define MO_MOVE uint16_t
#define MO_ORIGIN(move) MoveFrom(move)
#define MO_TARGET(move) (MoveType(move) == CASTLE_MOVE ? castleKingTo(MoveFrom(move), MoveTo(move)) : MoveTo(move))
#define MO_PIECE(board, square) pieceType(((Board *)(board))->squares[square])
#define MO_ATTACKS attacksOf
#define MO_HOLDS(board, move) staticExchangeEvaluation(board, move, 0)
#include "add_on.h"

// UCI options. A scale of 0 turns the add-on off. `workbench train` sets Samples, to one node in so many.
int AddOnScale = MO_SCALE, AddOnDepth = MO_DEPTH, AddOnMargin = MO_MARGIN, Samples = 0;

static MoNode nodeOf(Board *board, int depth, int lead) {
    MoNode node = {.board = board, .ours = board->colours[board->turn], .theirs = board->colours[!board->turn],
                   .black = board->turn, .depth = depth, .in_check = !!board->kingAttackers, .lead = lead};
    for (int piece = PAWN; piece <= KING; piece++) node.pieces[piece] = board->pieces[piece];
    return node;
}

static void addOn(MovePicker *picker, Board *board) {
    const MoNode node = nodeOf(board, picker->depth, picker->lead);
    if (!AddOnScale || !mo_pays(&node, AddOnDepth, AddOnMargin)) return;
    mo_add(&node, picker->moves + picker->split, picker->values + picker->split, picker->quietSize, AddOnScale);
}

// Searches each untried quiet move of some of the zero-window nodes that have come as far as their list of them.
static void sample(MovePicker *picker, Board *board) {
    static int busy;
    Thread *thread = picker->thread;
    const int depth = picker->depth, height = picker->height, beta = picker->beta;
    if (!Samples || busy || !picker->zeroWindow || depth < 1 || depth > 8 || (board->hash >> 20) % Samples >= 1u * depth) return;
    uint16_t moves[MAX_MOVES];
    int history[MAX_MOVES], refutes[MAX_MOVES], count = 0;
    PVariation line;
    busy = 1;
    for (int at = picker->split; at < picker->split + picker->quietSize; at++) {
        const uint16_t move = moves[count] = picker->moves[at];
        if (move == picker->tableMove || move == picker->killer1 || move == picker->killer2 || move == picker->counter) continue;
        if (!apply(thread, board, move, height)) continue;
        refutes[count] = -search(thread, &line, -beta, 1 - beta, depth - 1, height + 1) >= beta;
        revert(thread, board, move, height);
        history[count++] = picker->values[at];
    }
    busy = 0;
    const MoNode node = nodeOf(board, depth, picker->lead);
    mo_sample(&node, moves, history, refutes, count);
}
