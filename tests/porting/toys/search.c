// A search of a made-up game that makes every call of the probe, each on a line of its own. test_probe.py has its twin.
#include <stdint.h>

#include "probe.h"

uint64_t nodes;

static uint64_t after(uint64_t key, int move) { return (key * 48271 + (uint64_t)move * 7919 + 1) % 2147483647; }

int search(uint64_t key, int depth, int beta) {
    const int value = (int)(key % 201) - 100, moves = 1 + (int)(key % 23);
    int best = -1000;
    ++nodes;
    if (depth <= 0) return value;
    if (PROBE_MAY_LEAVE(key))
        if (value - 70 >= beta) {
            if (PROBE_AUDIT_EXIT(depth, "standing", key, nodes))
                nodes = PROBE_AUDIT_END(search(key, depth, beta) < beta);
            return beta;
        }
    PROBE_NODE(nodes);
    for (int move = 0; move < moves; ++move) {
        if (depth == 1 && move == 5) {
            PROBE_SKIP_QUIETS("late moves");
            break;
        }
        if (move == 2) {
            PROBE_SHORTCUT(move, "futility");
            continue;
        }
        PROBE_MOVE(nodes);
        if (move > 2 && depth > 1 && -search(after(key, move), depth - 2, 1 - beta) < beta) {
            PROBE_SHORTCUT(move, "reduction");
            continue;
        }
        const int score = -search(after(key, move), depth - 1, 1 - beta);
        if (score > best) best = score;
        if (best >= beta) {
            PROBE_CUTOFF(depth, move ? move % 2 ? "an \"odd\"\\\n\xc3\xa9rror" : "even" : "first");
            break;
        }
    }
#ifdef WORKBENCH_PROBE_H
    if (PROBE_AUDIT_MOVES(depth, best >= beta, key, nodes)) {
        int missed = 0;
        for (int move = 0; move < moves && !missed; ++move)
            missed = PROBE_SUSPECT(move, move > 4) && -search(after(key, move), depth - 1, 1 - beta) >= beta;
        nodes = PROBE_AUDIT_END(missed);
    }
#endif
    return best;
}
