"""Builds the example's Ethereal with the probe's audit, and with a switch for each rule that its author measured."""

import sys
from pathlib import Path

import workbench

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "ethereal"))
from build import build, option

# What is switched off, and the Elo that this costs at 12+0.12, by Andrew Grant's comments in search.c.
RULES = {
    "history updates": -760,
    "late move reductions": -249,
    "all pruning of quiet moves": -175,
    "null move": -93,
    "late move pruning": -77,
    "extensions": -60,
    "SEE pruning": -42,
    "reverse futility": -32,
    "ProbCut": -9,
    "countermove pruning": -8,
    "futility with history": -3,
    "futility": -2.5,
    "follow-up pruning": -1.5,
}
CONTROLS = 5

AUDIT = """
#define WORKBENCH_PROBE
#include "probe.h"
int Off, Seed, Reduction = 1;

static int leaves(Thread *thread, const char *rule, int beta, int depth, int height) {
    PVariation line;
    if (PROBE_AUDIT_EXIT(depth, rule, thread->board.hash, thread->nodes))
        thread->nodes = PROBE_AUDIT_END(search(thread, &line, beta - 1, beta, depth, height) < beta);
    return 1;
}

static int misses(Thread *thread, uint16_t *searched, int count, int beta, int depth, int height) {
    uint16_t moves[MAX_MOVES];
    int size = 0, missed = 0;
    PVariation line;
    genAllLegalMoves(&thread->board, moves, &size);
    for (int i = 0; i < size && !missed; i++) {
        int is_suspect = 1;
        for (int j = 0; j < count; j++) is_suspect &= searched[j] != moves[i];
        if (!PROBE_SUSPECT(moves[i], is_suspect) || !apply(thread, &thread->board, moves[i], height)) continue;
        missed = -search(thread, &line, -beta, 1 - beta, depth - 1, height + 1) >= beta;
        revert(thread, &thread->board, moves[i], height);
    }
    return missed;
}"""
AFTER_MOVES = """PROBE_SKIP_QUIETS("moves");
if (!PvNode && abs(beta) < MATE_IN_MAX && PROBE_AUDIT_MOVES(depth, best >= beta, board->hash, thread->nodes))
    thread->nodes = PROBE_AUDIT_END(misses(thread, searched, searchedCount, beta, depth, height));"""
PROBE = '#define WORKBENCH_PROBE\n#include "probe.h"\nextern int Off, Seed;'
MAY_LEAVE, LEAVES = "&& PROBE_MAY_LEAVE(board->hash)", 'leaves(thread, "{}", beta, depth, height)'.format


def on(rule):
    return f"Off != {list(RULES).index(rule) + 1}"


# As in the example: a file, some of its words, and our line to put after theirs.
LINES = [
    *((file, '#include "types.h"', PROBE) for file in ("uci.c", "history.c", "transposition.c", "movepicker.c")),
    *option("Off", len(RULES)),
    *option("Seed", 1000),
    *option("Reduction", 2),
    ("uci.c", "while (getInput(str)) {", "if (PROBE_COMMAND(str)) continue;"),
    ("uci.c", "getBestMove(threads, board, &limits", "PROBE_REPORT();"),
    ("transposition.c", "if (slots[i].hash16 == hash16) {", "if (!PROBE_FROZEN())"),
    ("transposition.c", "void storeTTEntry(", "if (PROBE_FROZEN()) return;"),
    ("history.c", "void updateHistoryHeuristics(", f"if (PROBE_FROZEN() || !({on('history updates')})) return;"),
    (
        "movepicker.c",
        "sample(mp, board),",
        "for (int i = mp->split; Seed && i < mp->split + mp->quietSize; i++)"
        " mp->values[i] += probe_mix(board->hash + mp->moves[i] + (Seed << 16)) >> 58;",
    ),
    ("search.c", '#include "uci.h"', AUDIT),
    ("search.c", "improving = height >= 2", "if (!PROBE_FROZEN()) {"),
    ("search.c", "thread->killers[height+1][1] =", "}"),
    ("search.c", "depth <= BetaPruningDepth", f"&& {on('reverse futility')} {MAY_LEAVE}"),
    ("search.c", "eval - BetaMargin * depth > beta)", f"if ({LEAVES('reverse futility')})"),
    ("search.c", "depth >= NullMovePruningDepth", f"&& {on('null move')} {MAY_LEAVE}"),
    ("search.c", "revert(thread, board, NULL_MOVE", f"if (value >= beta) {LEAVES('null move')};"),
    ("search.c", "depth >= ProbCutDepth", f"&& {on('ProbCut')} {MAY_LEAVE}"),
    ("search.c", "depth-4, height+1);\n", f"if (value >= rBeta) {LEAVES('ProbCut')};"),
    ("search.c", "initMovePicker(&", "PROBE_NODE(thread->nodes); uint16_t searched[MAX_MOVES]; int searchedCount = 0;"),
    ("search.c", "if (isQuiet && best > MATED_IN_MAX) {", f"if ({on('all pruning of quiet moves')}) {{"),
    ("search.c", "&& eval + futilityMargin <= alpha", f"&& {on('futility with history')}"),
    ("search.c", "FutilityMarginNoHistory <= alpha)", f"if ({on('futility')})"),
    ("search.c", "depth <= LateMovePruningDepth", f"&& {on('late move pruning')}"),
    ("search.c", "depth <= CounterMovePruningDepth[", f"&& {on('countermove pruning')}"),
    ("search.c", "depth <= FollowUpMovePruningDepth[", f"&& {on('follow-up pruning')}"),
    ("search.c", "fmhist < FollowUpMoveHistoryLimit[improving])\n", "}"),
    ("search.c", "depth <= SEEPruningDepth", f"&& {on('SEE pruning')}"),
    ("search.c", "R += !PvNode + !improving;", f"R += {on('late move reductions')} ? Reduction - 1 : -99;"),
    ("search.c", "&&  depth >= 8", f"&& {on('extensions')}"),
    ("search.c", "newDepth = depth + (", f"if (!({on('extensions')})) newDepth = depth;"),
    ("search.c", "if (R != 1) value =", "if (R == 1 || value > alpha) searched[searchedCount++] = move;"),
    ("search.c", "if (played == 0) return", AFTER_MOVES),
]


def changes():
    """Each with its name, its Elo, and the engines before and after."""
    program = build("tournament", "switched", LINES, {"probe.h": workbench.probe("c")})
    plain = f"uci:'{program}',AddOnScale=0"
    found = [(f"no {rule}", elo, plain, f"{plain},Off={at}") for at, (rule, elo) in enumerate(RULES.items(), 1)]
    return found + [(f"control {seed}", 0, plain, f"{plain},Seed={seed}") for seed in range(1, CONTROLS + 1)]
