// Hands out a node's moves, highest score first. The orderer only scores them.
#pragma once

#include "frame.h"

// An orderer has what an export has: HASH_MOVE, STAGED, STAGE_FLOOR and TIE_SEED; score(frame, move),
// score_horizon(frame, move) and at_once(frame); on_cutoff(frame, move), on_failure(frame, move), on_new_search(frame)
// and clear().
template <class Orderer>
class Picker {
   public:
    int tried = 0;

    Picker(Orderer& orderer, Frame& frame) : orderer(orderer), frame(frame), view(frame.board.side ? 007070 : 077770) {}

    void begin_main() {
        stage = orderer.at_once(frame) ? ALL_MOVES : orderer.HASH_MOVE && frame.hash_move ? HASH_MOVE : FIRST_MOVES;
    }

    // All moves in check; otherwise the captures and queen promotions that do not lose material.
    void begin_horizon() {
        MoveList list;
        frame.sound = !frame.board.checkers;
        frame.sound ? frame.board.generate<FORCING>(list) : frame.board.generate<ALL>(list);
        if (frame.sound) {
            int kept = 0;
            for (Move move : list) list.moves[kept] = move, kept += frame.board.see_at_least(move, 0);
            list.size = kept;
        }
        add(list, 0, [&](Move move) { return list.size == 1 ? 0 : orderer.score_horizon(frame, move); });
    }

    // The best untried move, or 0.
    Move next() {
        if (stage != NOTHING) advance();
        if (tried == size) return 0;
        bring_best();
        return listed(tried++);
    }

    Move listed(int index) const { return (keys[index] & 077777) ^ view; }

    // A guess at the move after the one just taken, which is right once the list is sorted.
    Move likely_next() const { return listed(std::min(tried, size - 1)); }

   private:
    // What is still to be done when the listed moves run out.
    enum Stage { HASH_MOVE, FIRST_MOVES, ALL_MOVES, QUIET_MOVES, NOTHING };
    static constexpr int PICKS_BEFORE_SORT = 2;  // most cutoffs come this early
    static constexpr int LANES = 8, SCORE_SHIFT = 32, TIE_SHIFT = 21;

    Orderer& orderer;
    Frame& frame;
    const int view;  // turns a move so that the mover's low squares sort first
    Stage stage = NOTHING;
    int size = 0, sort_at = -1;
    int64_t keys[MAX_MOVES];  // the score, a random tie-break, and the move

    static U64 mix(U64 word) {
        constexpr U64 MIXER = 0x2545F4914F6CDD1D;
        word *= MIXER;
        return (word ^ word >> 32) * MIXER;
    }

    void add(const MoveList& list, Move searched, auto score) {
        if (list.size) frame.forget_peek();
        int end = size;
        for (Move move : list) {
            if (move == searched) continue;
            U64 luck = orderer.TIE_SEED ? mix(mix(orderer.TIE_SEED) ^ frame.board.key ^ move) >> 53 : 0;
            keys[end++] = U64(score(move)) << SCORE_SHIFT | luck << TIE_SHIFT | (move ^ view);
        }
        size = end, sort_at = tried + PICKS_BEFORE_SORT;
    }

    // Flattened, so that the orderer works out what it needs of the node once for all moves.
    [[gnu::flatten]] void add_moves(int kinds, Move searched) {
        MoveList list;
        if (kinds == ALL) frame.board.generate<ALL>(list);
        if (kinds == TACTICAL) frame.board.generate<TACTICAL>(list);
        if (kinds == QUIET) frame.board.generate<QUIET>(list);
        add(list, searched, [&](Move move) { return orderer.score(frame, move); });
    }

    // Lists whatever must be known before the next move can be picked.
    void advance() {
        if (stage == HASH_MOVE) {
            keys[size++] = frame.hash_move ^ view, stage = FIRST_MOVES;
            return;
        }
        Move searched = orderer.HASH_MOVE && stage != ALL_MOVES ? frame.hash_move : 0;
        if (stage != QUIET_MOVES) {
            bool staged = orderer.STAGED && stage == FIRST_MOVES;
            add_moves(staged ? TACTICAL : ALL, searched);
            stage = staged ? QUIET_MOVES : NOTHING;
        }
        if (stage == QUIET_MOVES && (tried == size || bring_best() >> SCORE_SHIFT < orderer.STAGE_FLOOR))
            add_moves(QUIET, searched), stage = NOTHING;
    }

    // Brings the best untried key to the front of the untried ones.
    int64_t bring_best() {
        if (tried == sort_at) {
            sort_rest();
        } else if (tried < sort_at) {
            int64_t best = keys[tried];
            for (int i = tried + 1, end = size; i < end; ++i) {
                int64_t key = keys[i];
                keys[i] = std::min(key, best), best = std::max(key, best);
            }
            keys[tried] = best;
        }
        return keys[tried];
    }

    // Puts each key where the count of higher ones says. It is quadratic, but runs on vectors without branches.
    void sort_rest() {
        int64_t rest[MAX_MOVES + LANES];
        const int count = size - tried, padded = (count + LANES - 1) & -LANES;
        std::fill_n(std::copy_n(keys + tried, count, rest), LANES, INT64_MIN);
        for (int i = 0; i < count; ++i) {
            int64_t higher = 0;
            for (int j = 0; j < padded; ++j) higher += rest[j] > rest[i];
            keys[tried + higher] = rest[i];
        }
        sort_at = -1;
    }
};
