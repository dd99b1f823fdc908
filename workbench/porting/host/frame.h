// One node on the path from the root, with what it works out at most once, and the transposition table.
#pragma once

#include <vector>

#include "board.h"

constexpr int MATE = 31000, MATE_BOUND = 30000, MAX_PLY = 100, MAX_DEPTH = 64;
enum Bound : uint8_t { EXACT, LOWER, UPPER };

inline int shift_mate(int score, int plies) {
    return score + (score > MATE_BOUND ? plies : score < -MATE_BOUND ? -plies : 0);
}

struct Entry {
    U64 key;
    Move move;
    int16_t score;
    uint8_t depth;
    Bound bound;
    uint16_t generation;
};

// A new generation empties it without a write.
class Table {
   public:
    explicit Table(int bits) : entries(size_t(1) << bits), mask(entries.size() - 1) {}

    void clear() {
        if (!++generation) std::fill(entries.begin(), entries.end(), Entry{}), generation = 1;
    }
    void prefetch(U64 key) const { __builtin_prefetch(&entries[key & mask]); }
    const Entry* find(U64 key) const {
        const Entry& entry = entries[key & mask];
        return entry.key == key && entry.generation == generation ? &entry : nullptr;
    }
    void store(U64 key, int ply, int depth, int score, Bound bound, Move move) {
        if (mask) entries[key & mask] = {key, move, int16_t(shift_mate(score, ply)), uint8_t(depth), bound, generation};
    }

   private:
    std::vector<Entry> entries;
    U64 mask;
    uint16_t generation = 1;
};

// Frames lie in one array, so a frame's parent is the one before it and its child the one after.
struct Frame {
    Position board;
    const Table* table;
    int ply, depth, alpha, beta;  // depth is 0 at the horizon and past it
    Move move, hash_move;         // `move` led here
    int moved, taken;             // its piece and its victim
    bool cut_node;                // a zero-window node that is expected to fail high
    bool sound;                   // the listed moves are known not to lose material

    void renew(Move m, int piece, int victim) {
        move = m, moved = piece, taken = victim, hash_move = 0;
        sound = knows_checks = knows_threats = knows_exchanges = false;
    }

    Frame& descend(Move m) {
        Frame& child = this[1];
        board.play(m, child.board);
        child.renew(m, board.squares[from(m)], board.victim(m));
        return child;
    }

    // The next frame may hold a child of another node: call this before a node's first `peek`.
    void forget_peek() { this[1].move = 0; }

    // The child after a move, for an orderer to look at. Looking twice plays it once.
    Frame& peek(Move m) {
        Frame& child = this[1].move == m ? this[1] : descend(m);
        child.depth = std::max(depth - 1, 0), child.alpha = -beta, child.beta = -alpha;
        child.cut_node = beta - alpha == 1 && !cut_node;
        return child;
    }

    // The frame that the move of so many plies ago led to, if that was within the search.
    const Frame* earlier(int plies) const { return plies > ply ? nullptr : this + 1 - plies; }

    const Entry* entry() const { return table->find(board.key); }
    int score_of(const Entry& stored) const { return shift_mate(stored.score, -ply); }

    // Whether its entry makes the search of this node needless.
    bool settled_by(const Entry& stored) const {
        if (!ply || stored.depth != depth) return false;
        return stored.bound == EXACT || (stored.bound == LOWER ? score_of(stored) >= beta : score_of(stored) <= alpha);
    }

    int material() const { return board.side == WHITE ? board.material : -board.material; }

    int evaluate() const {
        int kings = board.king_table();
        int score = board.material + board.placement + square_value(WHITE, kings, board.king(WHITE)) -
                    square_value(BLACK, kings, board.king(BLACK));
        return board.side == WHITE ? score : -score;
    }

    // Whether the threats are known, and show that nothing can take back, even through the square that the move leaves.
    bool is_safe(Move m) const {
        if (!knows_threats || board.is_special(m)) return false;
        U64 left = LINE[from(m)][to(m)] & board.colours[board.side ^ 1] ? bit(from(m)) : 0;
        return !(threatened[KING] & (left | bit(to(m))));
    }

    int see(Move m) const { return is_safe(m) ? VALUE[board.squares[to(m)]] : board.see(m); }

    bool see_at_least(Move m, int threshold) const {
        return (threshold <= 0 && (sound || is_safe(m))) || board.see_at_least(m, threshold);
    }

    bool gives_check(Move m) { return board.is_special(m) ? peek(m).board.checkers : plain_move_checks(m); }

    bool plain_move_checks(Move m) {
        if (!knows_checks) find_checks();
        if (check_squares[board.squares[from(m)]] & bit(to(m))) return true;
        return discoverers & bit(from(m)) && !(LINE[board.king(board.side ^ 1)][from(m)] & bit(to(m)));
    }

    // The squares attacked by enemy pieces of this type or a lower one.
    U64 threats(int piece) {
        if (!knows_threats) find_threats();
        return threatened[piece];
    }

    // The most that one capture or queen promotion wins, and how many of them lose nothing.
    int best_exchange() { return find_exchanges(), best_gain; }
    int sound_captures() { return find_exchanges(), sound_count; }

   private:
    bool knows_checks, knows_threats, knows_exchanges;
    int best_gain, sound_count;
    U64 check_squares[7], discoverers, threatened[7];

    void find_checks() {
        int k = board.king(board.side ^ 1);
        check_squares[PAWN] = PAWN_ATTACKS[board.side ^ 1][k], check_squares[KNIGHT] = KNIGHT_ATTACKS[k];
        check_squares[BISHOP] = bishop_attacks(k, board.occupied());
        check_squares[ROOK] = rook_attacks(k, board.occupied());
        check_squares[QUEEN] = check_squares[BISHOP] | check_squares[ROOK], check_squares[KING] = 0;
        discoverers = board.shields(k, board.side);
        knows_checks = true;
    }

    void find_threats() {
        int enemy = board.side ^ 1;
        U64 ahead = forward(enemy, board.types[PAWN] & board.colours[enemy]);
        U64 attacked = threatened[PAWN] = (ahead & ~FILE_A) >> 1 | (ahead & ~FILE_H) << 1;
        for (int piece = KNIGHT; piece <= KING; ++piece) {
            for (U64 b = board.types[piece] & board.colours[enemy]; b;)
                attacked |= piece_attacks(enemy, piece, pop(b), board.occupied());
            threatened[piece] = attacked;
        }
        knows_threats = true;
    }

    void find_exchanges() {
        if (knows_exchanges) return;
        MoveList list;
        board.generate<FORCING>(list);
        best_gain = sound_count = 0;
        for (Move m : list) {
            int gain = board.see(m, -1);
            best_gain = std::max(best_gain, gain), sound_count += gain >= 0;
        }
        knows_exchanges = true;
    }
};
