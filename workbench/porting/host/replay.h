// Joins the search to the reader of replay scripts. Its SEE and evaluation are the workbench's, so it needs none given.
#pragma once

#include "reader.h"
#include "search.h"

template <class Orderer>
struct Replayer {
    Search<Orderer>& search;
    Frame* frame = nullptr;

    using Text = const char*;
    Move move(Text name) const { return *name == '-' ? Move(0) : frame->board.parse(name); }
    void clear() { search.forget(); }
    void root(Text fen) { search.set_up(fen), search.table.clear(), frame = &search.root(); }
    void play(Text name) {
        if (frame->ply == MAX_DEPTH) throw std::invalid_argument("the script's path is too long");
        frame = &frame->descend(frame->board.parse(name));
    }
    void node(int depth, int alpha, int beta, int cut_node, Text hash_move) {
        frame->depth = depth, frame->alpha = alpha, frame->beta = beta, frame->cut_node = cut_node;
        frame->hash_move = move(hash_move), frame->forget_peek();
    }
    void entry(Text name, int depth, int score, int bound) {
        const Frame& owner = move(name) ? frame->peek(move(name)) : *frame;
        search.table.store(owner.board.key, owner.ply, depth, score, Bound(bound), 0);
    }
    void cutoff(Text name) { search.orderer.on_cutoff(*frame, frame->board.parse(name)); }
    void failure(Text name) { search.orderer.on_failure(*frame, frame->board.parse(name)); }
    void new_search() { search.orderer.on_new_search(*frame); }
    long long score(Text name, int past_horizon) {
        const Move scored = frame->board.parse(name);
        return past_horizon ? search.orderer.score_horizon(*frame, scored) : search.orderer.score(*frame, scored);
    }
    long long history(Text name) { return search.orderer.history_sum(*frame, frame->board.parse(name)); }
    int is_nth(int n, Text name) {
        Picker picker(search.orderer, *frame);
        for (picker.begin_main(); n; --n) picker.next();
        return uci(picker.next()) == name;
    }
};

template <class Orderer>
int replay(Search<Orderer>& search, FILE* script) {
    Replayer<Orderer> replayer{search};
    Replay it{};
    it.engine = &replayer;
#define JOIN(name) it.name = [](void* engine, auto... given) { return static_cast<Replayer<Orderer>*>(engine)->name(given...); }
    JOIN(clear), JOIN(root), JOIN(play), JOIN(node), JOIN(entry), JOIN(cutoff), JOIN(failure), JOIN(new_search);
    JOIN(score), JOIN(is_nth);
    if constexpr (requires { search.orderer.history_sum(search.root(), Move()); }) JOIN(history);
#undef JOIN
    return replay_script(&it, script);
}
