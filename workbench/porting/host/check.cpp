// The host of `workbench export --check`. It is compiled once, and linked to an export in any language.
#include <array>

#include "commands.h"

// What an export may ask of its host, a line for each. A record is given a field at a time.
#define VIEW(name, answer, ...) \
    extern "C" int64_t host_##name([[maybe_unused]] Frame& f __VA_OPT__(, ) __VA_ARGS__) { return answer; }

static int64_t played(const Frame* f, int64_t field) {
    return f ? std::array{f->moved, from(f->move), to(f->move), f->taken}[field] : 0;
}

static int64_t stored(const Frame& f, const Entry* entry, int64_t field) {
    return entry ? std::array<int, 4>{entry->depth, f.score_of(*entry), entry->bound, f.settled_by(*entry)}[field] : 0;
}

VIEW(side, f.board.side)
VIEW(ours, f.board.colours[f.board.side])
VIEW(theirs, f.board.colours[f.board.side ^ 1])
VIEW(pieces, f.board.types[piece], int64_t piece)
VIEW(key, f.board.key)
VIEW(depth, f.depth)
VIEW(ply, f.ply)
VIEW(alpha, f.alpha)
VIEW(beta, f.beta)
VIEW(cut_node, f.cut_node)
VIEW(has_hash_move, f.hash_move != 0)
VIEW(move_count, f.board.move_count())
VIEW(best_exchange, f.best_exchange())
VIEW(sound_captures, f.sound_captures())
VIEW(previous, played(f.earlier(plies), field), int64_t plies, int64_t field)
VIEW(stored, stored(f, f.entry(), field), int64_t field)
VIEW(origin, from(move), int64_t move)
VIEW(target, to(move), int64_t move)
VIEW(promotion, promotion(move), int64_t move)
VIEW(is_hash_move, move == f.hash_move, int64_t move)
VIEW(after, intptr_t(&f.peek(move)), int64_t move)

// What the export's adapter gives in return.
extern "C" {
int64_t export_switch(int64_t index);
int64_t export_score(Frame&, int64_t move);
int64_t export_score_horizon(Frame&, int64_t move);
int64_t export_history_sum(Frame&, int64_t move);
int64_t export_at_once(Frame&);
void export_on_cutoff(Frame&, int64_t move);
void export_on_failure(Frame&, int64_t move);
void export_on_new_search(Frame&);
void export_clear();
}

struct Linked {
    const int64_t HASH_MOVE = export_switch(0), STAGED = export_switch(1), STAGE_FLOOR = export_switch(2),
                  TIE_SEED = export_switch(3);
    static constexpr auto score = export_score, score_horizon = export_score_horizon;
    static constexpr auto history_sum = export_history_sum;
    static constexpr auto at_once = export_at_once;
    static constexpr auto on_cutoff = export_on_cutoff, on_failure = export_on_failure;
    static constexpr auto on_new_search = export_on_new_search;
    static constexpr auto clear = export_clear;
};

int main(int argc, char** argv) {
    Linked orderer;
    orderer.clear();
    return run_command(orderer, {argv + 1, argv + argc});
}
