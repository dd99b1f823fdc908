// All that joins the engine to an exported orderer. Members that an orderer does not ask for are never called.
#pragma once

#include <tuple>

#include "frame.h"
#include "order.hpp"

struct Host {
    using Move = ::Move;
    Frame* frame;
    Host(Frame& given) : frame(&given) {}
    const Position& board() const { return frame->board; }

    // The position and its moves.
    int side() const { return board().side; }
    U64 ours() const { return board().colours[side()]; }
    U64 theirs() const { return board().colours[side() ^ 1]; }
    U64 pieces(int piece) const { return board().types[piece]; }
    U64 key() const { return board().key; }
    int origin(Move move) const { return from(move); }
    int target(Move move) const { return to(move); }
    int promotion(Move move) const { return ::promotion(move); }

    // The search.
    int depth() const { return frame->depth; }
    int ply() const { return frame->ply; }
    int alpha() const { return frame->alpha; }
    int beta() const { return frame->beta; }
    bool cut_node() const { return frame->cut_node; }
    bool has_hash_move() const { return frame->hash_move; }
    bool is_hash_move(Move move) const { return move == frame->hash_move; }
    std::tuple<int, int, int, int> previous(int plies) const {
        const Frame* then = frame->earlier(plies);
        if (!then) return {};
        return {then->moved, from(then->move), to(then->move), then->taken};
    }

    // For orderers that look a move ahead, as the champions do.
    Host after(Move move) const { return frame->peek(move); }
    int move_count() const { return board().move_count(); }
    int best_exchange() const { return frame->best_exchange(); }
    int sound_captures() const { return frame->sound_captures(); }
    std::tuple<int, int, int, bool> stored() const {
        const Entry* entry = frame->entry();
        if (!entry) return {};
        return {entry->depth, frame->score_of(*entry), entry->bound, frame->settled_by(*entry)};
    }

    // These have defaults, which give the same answers more slowly.
    int code(Move move) const { return move; }
    int piece_at(int square) const { return board().squares[square]; }
    int victim(Move move) const { return board().victim(move); }
    bool in_check() const { return board().checkers; }
    int evaluation() const { return frame->evaluate(); }
    U64 attacks(int piece, int square) const { return piece_attacks(side(), piece, square, board().occupied()); }
    U64 threats(int piece) const { return frame->threats(piece); }
    bool gives_check(Move move) const { return frame->gives_check(move); }
    int see(Move move) const { return frame->see(move); }
    bool see_at_least(Move move, int threshold) const { return frame->see_at_least(move, threshold); }
};

using Orderer = move_order::Orderer<Host>;
