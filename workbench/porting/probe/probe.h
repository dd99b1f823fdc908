// The move-ordering workbench's probe, for C99 and C++. It counts a search's cutoffs, and prints them as one
// `info string`. Build with -DWORKBENCH_PROBE; without that, no macro leaves any code. It serves one search thread.
//
// `nodes` is the engine's running count, as in `info nodes`. In the main search, not the quiescence search:
//
//     PROBE_NODE(nodes);                   before the move loop; it declares a local
//     PROBE_MOVE(nodes);                   before each move that is searched
//     PROBE_CUTOFF(depth, "killers");      where a move fails high, with the name of the stage that gave it
//
// and PROBE_REPORT(); before `bestmove`.
//
// The audit is optional. It searches some nodes again, to find the refutations that pruning and reductions missed:
//
//     if (PROBE_COMMAND(line)) continue;   for each line of UCI input; it adds the option `Probe Audit`
//     if (!PROBE_FROZEN()) ...             around every write to the table, a history or a killer
//     PROBE_SHORTCUT(move, "futility");    where a move is skipped, or its reduced search fails low
//     PROBE_SKIP_QUIETS("late moves");     where all the quiet moves left are skipped
//
// After the move loop of a zero-window node, unless beta is a mate score or a move is excluded:
//
//     if (PROBE_AUDIT_MOVES(depth, best >= beta, key, nodes)) {
//         int missed = 0;
//         for (each legal move, until missed)
//             missed = PROBE_SUSPECT(move, is_quiet) && (its score at depth - 1, not reduced) >= beta;
//         nodes = PROBE_AUDIT_END(missed);
//     }
//
// A rule that leaves such a node with a cutoff before its moves, as the null move does:
//
//     if (PROBE_MAY_LEAVE(key) && the rule holds) {
//         if (PROBE_AUDIT_EXIT(depth, "null move", key, nodes))
//             nodes = PROBE_AUDIT_END(search(this node, beta - 1, beta, depth) < beta);
//         return beta;
//     }
#ifndef WORKBENCH_PROBE_H
#define WORKBENCH_PROBE_H

#ifndef WORKBENCH_PROBE

// `sizeof` runs nothing, but keeps the compiler from calling a variable unused.
#define PROBE_NODE(nodes) ((void)sizeof(nodes))
#define PROBE_MOVE(nodes) ((void)sizeof(nodes))
#define PROBE_CUTOFF(depth, stage) ((void)sizeof(depth), (void)sizeof(stage))
#define PROBE_REPORT() ((void)0)
#define PROBE_COMMAND(line) (!sizeof(line))
#define PROBE_FROZEN() 0
#define PROBE_SHORTCUT(move, rule) ((void)sizeof(move), (void)sizeof(rule))
#define PROBE_SKIP_QUIETS(rule) ((void)sizeof(rule))
#define PROBE_AUDIT_MOVES(depth, failed_high, key, nodes) (!sizeof((depth) + (failed_high) + (key) + (nodes)))
#define PROBE_SUSPECT(move, is_quiet) (!sizeof((move) + (is_quiet)))
#define PROBE_MAY_LEAVE(key) (!!sizeof(key))
#define PROBE_AUDIT_EXIT(depth, rule, key, nodes) (!(sizeof((depth) + (key) + (nodes)) + sizeof(rule)))
#define PROBE_AUDIT_END(missed) (!sizeof(missed))

#else

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PROBE_NODE(nodes) ProbeNode probe_node; probe_open(&probe_node, nodes)
#define PROBE_MOVE(nodes) probe_move(&probe_node, nodes)
#define PROBE_CUTOFF(depth, stage) probe_cutoff(&probe_node, depth, stage)
#define PROBE_REPORT() probe_report()
#define PROBE_COMMAND(line) probe_command(line)
#define PROBE_FROZEN() (workbench_probe.frozen != 0)
#define PROBE_SHORTCUT(move, rule) probe_shortcut(&probe_node, move, rule)
#define PROBE_SKIP_QUIETS(rule) probe_skip_quiets(&probe_node, rule)
#define PROBE_AUDIT_MOVES(depth, failed_high, key, nodes) probe_audit_moves(&probe_node, depth, failed_high, key, nodes)
#define PROBE_SUSPECT(move, is_quiet) probe_suspect(move, is_quiet)
#define PROBE_MAY_LEAVE(key) (!PROBE_FROZEN() || workbench_probe.audited_key != (uint64_t)(key))
#define PROBE_AUDIT_EXIT(depth, rule, key, nodes) probe_audit_exit(depth, rule, key, nodes)
#define PROBE_AUDIT_END(missed) probe_audit_end(missed)

// The last place, depth and name each take in all further ones.
enum { PROBE_PLACES = 16, PROBE_DEPTHS = 128, PROBE_NAMES = 32, PROBE_NAME_SIZE = 64 };
enum { PROBE_MAX_MOVES = 256, PROBE_DEEPEST_AUDIT = 6, PROBE_NO_RULE = -1 };

typedef struct {
    uint64_t opened, waste;
    int searched, shortened, quiets_skipped_by;
    uint32_t moves[PROBE_MAX_MOVES];  // those that were skipped or reduced
    uint8_t rules[PROBE_MAX_MOVES];
} ProbeNode;

typedef struct {
    int size;
    char names[PROBE_NAMES][PROBE_NAME_SIZE];
} ProbeNames;

typedef struct {
    ProbeNames stages, rules;
    uint64_t cutoffs_by_index[PROBE_PLACES];
    uint64_t cutoffs_by_depth[PROBE_DEPTHS], first_cutoffs_by_depth[PROBE_DEPTHS], waste_by_depth[PROBE_DEPTHS];
    uint64_t cutoffs_by_stage[PROBE_NAMES], waste_by_stage[PROBE_NAMES];
    uint64_t audited_cutoffs, missed_by_rule[PROBE_NAMES];
} ProbeCounts;

typedef struct {
    ProbeCounts counts;
    int audits, frozen;
    int one_in, suspected_rule;  // these four are of the node that is being audited
    uint64_t audited_key, nodes;
    const ProbeNode* audited;
} Probe;

// All the files that include this share the one.
#ifdef _WIN32
__declspec(selectany) Probe workbench_probe = {0};
#else
__attribute__((weak)) Probe workbench_probe;
#endif

static inline int probe_within(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }

static inline int probe_index_of(ProbeNames* known, const char* name) {
    const int size = known->size, index = probe_within(size, PROBE_NAMES);
    for (int at = 0; at < size; ++at)
        if (!strncmp(known->names[at], name, PROBE_NAME_SIZE - 1)) return at;
    snprintf(known->names[index], PROBE_NAME_SIZE, "%.*s", PROBE_NAME_SIZE - 1, index < size ? "(others)" : name);
    known->size = index + 1;
    return index;
}

// ---- Cutoffs

static inline void probe_open(ProbeNode* node, uint64_t nodes) {
    node->opened = nodes, node->waste = 0;
    node->searched = node->shortened = 0, node->quiets_skipped_by = PROBE_NO_RULE;
}

static inline void probe_move(ProbeNode* node, uint64_t nodes) { node->waste = nodes - node->opened, ++node->searched; }

static inline void probe_cutoff(const ProbeNode* node, int depth, const char* stage) {
    if (workbench_probe.frozen) return;
    ProbeCounts* counts = &workbench_probe.counts;
    const int row = probe_within(depth, PROBE_DEPTHS), named = probe_index_of(&counts->stages, stage);
    counts->cutoffs_by_index[probe_within(node->searched - 1, PROBE_PLACES)] += 1;
    counts->cutoffs_by_depth[row] += 1;
    counts->first_cutoffs_by_depth[row] += node->searched <= 1;
    counts->waste_by_depth[row] += node->waste;
    counts->cutoffs_by_stage[named] += 1;
    counts->waste_by_stage[named] += node->waste;
}

// ---- The audit

static inline int probe_command(const char* line) {
    const char setting[] = "setoption name Probe Audit value ";
    if (!strncmp(line, "uci", 3) && strchr(" \t\r\n", line[3]))
        puts("option name Probe Audit type check default false"), fflush(stdout);
    if (strncmp(line, setting, sizeof setting - 1)) return 0;
    workbench_probe.audits = !strncmp(line + sizeof setting - 1, "true", 4);
    return 1;
}

static inline int probe_is_watching(void) { return workbench_probe.audits && !workbench_probe.frozen; }

static inline void probe_shortcut(ProbeNode* node, uint32_t move, const char* rule) {
    if (!probe_is_watching() || node->shortened == PROBE_MAX_MOVES) return;
    node->moves[node->shortened] = move;
    node->rules[node->shortened++] = (uint8_t)probe_index_of(&workbench_probe.counts.rules, rule);
}

static inline void probe_skip_quiets(ProbeNode* node, const char* rule) {
    if (probe_is_watching()) node->quiets_skipped_by = probe_index_of(&workbench_probe.counts.rules, rule);
}

static inline uint64_t probe_mix(uint64_t word) {
    const uint64_t mixer = 0x2545F4914F6CDD1DULL;
    word *= mixer;
    return (word ^ word >> 32) * mixer;
}

static inline int probe_may_audit(int depth) {
    return probe_is_watching() && depth >= 1 && depth <= PROBE_DEEPEST_AUDIT;
}

// Freezes the search, if this node is drawn. A deep one is dear, but rare.
static inline int probe_draw(int depth, uint64_t key, uint64_t nodes) {
    Probe* probe = &workbench_probe;
    probe->one_in = depth == 1 ? 8 : depth == 2 ? 4 : 2, probe->audited_key = key, probe->nodes = nodes;
    return probe->frozen = (probe_mix(probe_mix(nodes) ^ key) >> 32) % (uint64_t)probe->one_in == 0;
}

static inline int probe_audit_moves(const ProbeNode* node, int depth, int failed_high, uint64_t key, uint64_t nodes) {
    if (!probe_may_audit(depth)) return 0;
    workbench_probe.counts.audited_cutoffs += failed_high != 0;
    if (failed_high || !probe_draw(depth, key, nodes)) return 0;
    workbench_probe.audited = node;
    return 1;
}

// Whether a rule kept this move from a search at the full depth.
static inline int probe_suspect(uint32_t move, int is_quiet) {
    const ProbeNode* node = workbench_probe.audited;
    int rule = is_quiet ? node->quiets_skipped_by : (int)PROBE_NO_RULE;
    for (int at = node->shortened; at--;)
        if (node->moves[at] == move) rule = node->rules[at];
    if (rule != PROBE_NO_RULE) workbench_probe.suspected_rule = rule;
    return rule != PROBE_NO_RULE;
}

static inline int probe_audit_exit(int depth, const char* rule, uint64_t key, uint64_t nodes) {
    if (!probe_may_audit(depth)) return 0;
    workbench_probe.counts.audited_cutoffs += 1;
    workbench_probe.suspected_rule = probe_index_of(&workbench_probe.counts.rules, rule);
    return probe_draw(depth, key, nodes);
}

// Returns the count of nodes as it was before the audit.
static inline uint64_t probe_audit_end(int missed) {
    Probe* probe = &workbench_probe;
    if (missed) probe->counts.missed_by_rule[probe->suspected_rule] += (uint64_t)probe->one_in;
    probe->frozen = 0, probe->audited = NULL;
    return probe->nodes;
}

// ---- The report, which is JSON

static inline void probe_print_list(const char* counter, const uint64_t* cells, int size) {
    while (size && !cells[size - 1]) --size;
    printf(",\"%s\":[", counter);
    for (int at = 0; at < size; ++at) printf("%s%llu", at ? "," : "", (unsigned long long)cells[at]);
    putchar(']');
}

static inline void probe_print_named(const char* counter, const uint64_t* cells, const ProbeNames* known) {
    printf(",\"%s\":{", counter);
    for (int at = 0; at < known->size; ++at) {
        printf("%s\"", at ? "," : "");
        for (const char* letter = known->names[at]; *letter; ++letter) {
            const unsigned byte = (unsigned char)*letter;
            byte < ' ' || byte == '"' || byte == '\\' ? printf("\\u%04x", byte) : putchar(*letter);
        }
        printf("\":%llu", (unsigned long long)cells[at]);
    }
    putchar('}');
}

// Prints the counts since the last report.
static inline void probe_report(void) {
    ProbeCounts* counts = &workbench_probe.counts;
    printf("info string workbench-probe {\"format\":1");
    probe_print_list("cutoffs_by_index", counts->cutoffs_by_index, PROBE_PLACES);
    probe_print_list("cutoffs_by_depth", counts->cutoffs_by_depth, PROBE_DEPTHS);
    probe_print_list("first_cutoffs_by_depth", counts->first_cutoffs_by_depth, PROBE_DEPTHS);
    probe_print_list("waste_by_depth", counts->waste_by_depth, PROBE_DEPTHS);
    probe_print_named("cutoffs_by_stage", counts->cutoffs_by_stage, &counts->stages);
    probe_print_named("waste_by_stage", counts->waste_by_stage, &counts->stages);
    if (workbench_probe.audits) {
        printf(",\"audited_cutoffs\":%llu", (unsigned long long)counts->audited_cutoffs);
        probe_print_named("missed_by_rule", counts->missed_by_rule, &counts->rules);
    }
    puts("}"), fflush(stdout);
    memset(counts, 0, sizeof *counts);
    workbench_probe.frozen = 0;  // the search may have been stopped in an audit
}

#endif
#endif
