// The exact search of docs/search.md, with the kernel's shortcuts, none of which changes a count.
// The TRACE lines are those that any engine adds for `workbench diagnose`. They print only if PRINT_TRACE is defined.
#pragma once

#include <cstdio>
#include <functional>

#include "picker.h"

#ifdef PRINT_TRACE
#define TRACE(...) std::printf(__VA_ARGS__)
#else
#define TRACE(...) void()
#endif

struct Settings {
    int table_bits = 18;
    uint64_t max_nodes = 200'000'000;
    bool pvs = true, deepening = true, quiescence = true, piece_squares = true, trace = false;
};

// Other reductions make the search inexact.
struct NoReductions {
    int operator()(Frame&, Move, int, bool) const { return 0; }
};

template <class Orderer, class Reductions = NoReductions>
class Search {
   public:
    Settings settings;
    Orderer& orderer;
    Table table;
    Reductions reduction_of;
    std::function<bool()> must_stop = [] { return false; };  // asked every thousand nodes or so
    uint64_t nodes = 0, quiescence_nodes = 0, path_draws = 0;
    int best_score = 0;  // of the last whole iteration, like `best_move`
    Move best_move = 0;

    Search(Orderer& orderer, Settings settings) : settings(settings), orderer(orderer), table(settings.table_bits) {
        for (int ply = 0; ply < int(frames.size()); ++ply) frames[ply].ply = ply, frames[ply].table = &table;
    }

    Frame& root() { return frames[0]; }

    void forget() { table.clear(), orderer.clear(); }

    // Makes the root of a FEN, which the word "moves" and moves may follow.
    void set_up(const std::string& line) {
        size_t at = line.find(" moves ");
        std::istringstream words(at == std::string::npos ? "" : line.substr(at + 7));
        root().board = Position::from_fen(line.substr(0, at));
        root().renew(0, EMPTY, EMPTY);
        keys.clear();
        for (std::string word; words >> word;) {
            keys.push_back(root().board.key);
            root().board = root().descend(root().board.parse(word)).board;
        }
        played = keys.size();
        keys.resize(played + MAX_DEPTH + 1);
    }

    // Searches to a depth, and calls `report` after each iteration. False if it was stopped, or spent `max_nodes`.
    bool run(int depth, auto report) try {
        nodes = quiescence_nodes = path_draws = checkpoint = best_score = best_move = 0;
        for (int now = settings.deepening ? 1 : depth; now <= depth; ++now) {
            root_move = 0;
            best_score = search(root(), now, -INF, INF, false), best_move = root_move;
            report(now);
        }
        return true;
    } catch (const Stopped&) {
        return false;
    }

   private:
    struct Stopped {};
    static constexpr int UNKNOWN = INF;
    static constexpr int SHORTEST_REPETITION = 8;  // plies from a position's first occurrence to its third

    std::vector<Frame> frames = std::vector<Frame>(MAX_PLY + 3);
    std::vector<U64> keys;  // of the game's positions, and then of the path's
    int played = 0;
    uint64_t checkpoint = 0;
    Move root_move = 0;

    void count_node() {
        if (nodes >= checkpoint) [[unlikely]] {
            if (nodes >= settings.max_nodes || must_stop()) throw Stopped();
            checkpoint = std::min(nodes + 1024, settings.max_nodes);
        }
        ++nodes;
    }

    void trace(char kind, const Frame& frame, int alpha, int beta) const {
        if (settings.trace) [[unlikely]]
            std::printf("%c %d %s %d %d\n", kind, frame.ply, uci(frame.move).c_str(), alpha, beta);
    }

    int evaluate(const Frame& frame) const { return settings.piece_squares ? frame.evaluate() : frame.material(); }

    static int game_over_score(const Frame& frame) { return frame.board.checkers ? -MATE + frame.ply : 0; }

    bool drawn_by_rule(const Frame& frame) const {
        const Position& p = frame.board;
        if (p.halfmoves >= 100 && (!p.checkers || p.has_move())) return true;
        int seen = 0, now = played + frame.ply;
        for (int back = 4; back <= std::min(p.halfmoves, now); back += 2) seen += keys[now - back] == p.key;
        return seen >= 2;
    }

    // Most leaves stand pat, and that can be seen without playing the move. This is the node's evaluation, if no child
    // can be a draw by rule or a stalemate.
    int leaf_base(const Frame& frame) const {
        const Position& p = frame.board;
        if (settings.trace || std::min(p.halfmoves, played + frame.ply) + 1 >= SHORTEST_REPETITION) return UNKNOWN;
        U64 steps = p.free_pawn_steps(p.side ^ 1);  // one move can stop only one pawn
        return p.halfmoves < 99 && steps & (steps - 1) ? evaluate(frame) : UNKNOWN;
    }

    // The evaluation after a move, if the opponent may stand pat on it. Taking a queen may switch the kings' table.
    int leaf_score(Frame& frame, Move move, int base) const {
        const Position& p = frame.board;
        int victim = p.squares[to(move)];
        if (base == UNKNOWN || victim == QUEEN || p.is_special(move) || frame.plain_move_checks(move)) return UNKNOWN;
        if (!settings.piece_squares) return base + VALUE[victim];
        return base + VALUE[victim] + p.placement_gain(move) + square_value(p.side ^ 1, victim, to(move));
    }

    int horizon(Frame& frame, int alpha, int beta) {
        int best = -INF;
        bool last = !settings.quiescence || frame.ply >= MAX_PLY;
        if (last || !frame.board.checkers) {
            if (!frame.board.has_move()) return game_over_score(frame);
            best = evaluate(frame);
            if (last || best >= beta) return best;
            alpha = std::max(alpha, best);
        }
        frame.depth = 0, frame.alpha = alpha, frame.beta = beta, frame.cut_node = false;
        Picker picker(orderer, frame);
        picker.begin_horizon();
        while (Move move = picker.next()) {
            TRACE("qtry %d %s\n", frame.ply, uci(move).c_str());
            Frame& child = frame.descend(move);
            count_node(), ++quiescence_nodes, trace('q', child, -beta, -alpha);
            int score = -horizon(child, -beta, -alpha);
            best = std::max(best, score), alpha = std::max(alpha, score);
            if (alpha < beta) continue;
            TRACE("cut %d\n", frame.ply);
            break;
        }
        return best == -INF ? game_over_score(frame) : best;
    }

    int search(Frame& frame, int depth, int alpha, int beta, bool cut_node) {
        count_node(), trace('m', frame, alpha, beta);
        if (frame.ply && drawn_by_rule(frame)) return ++path_draws, 0;
        if (!depth) return horizon(frame, alpha, beta);
        frame.depth = depth, frame.alpha = alpha, frame.beta = beta, frame.cut_node = cut_node;
        const Entry* entry = frame.entry();
        if (entry && frame.settled_by(*entry)) return frame.score_of(*entry);
        frame.hash_move = entry ? entry->move : 0;
        keys[played + frame.ply] = frame.board.key;
        return search_moves(frame, depth, alpha, beta, cut_node);
    }

    int search_moves(Frame& frame, int depth, int alpha, int beta, bool cut_node) {
        const bool principal = beta - alpha > 1;
        int best = -INF, base = UNKNOWN;
        Move best_here = 0;
        Picker picker(orderer, frame);
        picker.begin_main();
        while (Move move = picker.next()) {
            TRACE("try %d %s\n", frame.ply, uci(move).c_str());
            if (depth > 1) {
                table.prefetch(frame.board.likely_key(move));
                table.prefetch(frame.board.likely_key(picker.likely_next()));
            } else if (picker.tried == 2) {  // not before: most cutoffs come with the first move
                base = leaf_base(frame);
            }
            int score = leaf_score(frame, move, base);
            if (score <= alpha) {
                count_node(), best = std::max(best, score);
                continue;
            }

            const int reduction = reduction_of(frame, move, picker.tried, principal);
            Frame& child = frame.descend(move);
            if (reduction) {
                score = -search(child, depth - 1 - reduction, -alpha - 1, -alpha, !cut_node);
                if (score <= alpha) {
                    best = std::max(best, score);
                    continue;
                }
            }
            bool scout = settings.pvs && picker.tried > 1;
            if (scout) score = -search(child, depth - 1, -alpha - 1, -alpha, !cut_node);
            if (!scout || (alpha < score && score < beta))
                score = -search(child, depth - 1, -beta, -alpha, !(principal || cut_node));

            best = std::max(best, score);
            if (score > alpha) alpha = score, best_here = move;
            if (alpha >= beta) {
                TRACE("cut %d\n", frame.ply);
                orderer.on_cutoff(frame, move);
                for (int i = 0; i < picker.tried - 1; ++i) orderer.on_failure(frame, picker.listed(i));
                break;
            }
            frame.alpha = alpha;
        }
        if (best == -INF) return game_over_score(frame);
        if (!frame.ply) root_move = best_here;
        Bound bound = best >= beta ? LOWER : best_here ? EXACT : UPPER;
        table.store(frame.board.key, frame.ply, depth, best, bound, best_here ? best_here : frame.hash_move);
        return best;
    }
};
