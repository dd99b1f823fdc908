// An engine with no board, whose orderer adds what the script gives.
#include "reader.h"

static Replay replay;
static void nothing(void *engine) { (void)engine; }
static void text(void *engine, const char *words) { (void)engine, (void)words; }
static void node(void *engine, int a, int b, int c, int d, const char *move) { (void)(a + b + c + d), text(engine, move); }
static void entry(void *engine, const char *move, int a, int b, int c) { node(engine, a, b, c, 0, move); }
static long long score(void *engine, const char *move, int past_horizon) {
    return (void)engine, (void)past_horizon, 3 * replay_see(&replay, move) + replay.evaluation;
}

int main(void) {
    replay.clear = replay.new_search = nothing, replay.root = replay.play = replay.cutoff = replay.failure = text;
    replay.node = node, replay.entry = entry, replay.score = score;
    const int wrong = replay_script(&replay, stdin);
    return wrong < 0 ? 2 : wrong > 0;
}
