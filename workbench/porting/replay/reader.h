// Plays the script of `workbench export --to replay` to your orderer. It serves C99 and C++.
//
// Fill in a `Replay` with your functions, and call replay_script. Moves are in UCI notation, and "-" is no move.
// While the script plays, let your orderer take its SEE from replay_see and its evaluation from `evaluation`, in place
// of your engine's. Then the script proves the port, whatever your piece values are.

#ifndef REPLAY_READER_H
#define REPLAY_READER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    void *engine;                                     // yours; each function gets it
    void (*clear)(void *engine);                      // empty the orderer's memory
    void (*root)(void *engine, const char *fen);      // make this the node, at ply 0, and empty the hash table
    void (*play)(void *engine, const char *move);     // go one ply down
    void (*node)(void *engine, int depth, int alpha, int beta, int cut_node, const char *hash_move);
    // Store an entry for the node after the move, or for this one. The bound is 0 exact, 1 lower or 2 upper.
    void (*entry)(void *engine, const char *move, int depth, int score, int bound);
    void (*cutoff)(void *engine, const char *move);
    void (*failure)(void *engine, const char *move);  // after `cutoff`, for each move that was searched before it
    void (*new_search)(void *engine);
    long long (*score)(void *engine, const char *move, int past_horizon);
    // These two may be 0, and their lines are then skipped.
    long long (*history)(void *engine, const char *move);
    int (*is_nth)(void *engine, int n, const char *move);  // whether your picker gives this move after n others

    // What the script gives of the node.
    int evaluation, exchanges;
    struct { char move[6]; int value; } exchange[256];
} Replay;

static inline int replay_see(const Replay *replay, const char *move) {
    for (int i = 0; i < replay->exchanges; i++)
        if (!strcmp(replay->exchange[i].move, move)) return replay->exchange[i].value;
    return 0;
}

enum { REPLAY_DONE, REPLAY_MET, REPLAY_NOT_MET, REPLAY_BAD };

static inline int replay_expect(long long found, long long wanted, long long *shown) {
    return (*shown = found) == wanted ? REPLAY_MET : REPLAY_NOT_MET;
}

static inline int replay_line(Replay *it, const char *command, const char *rest, long long *found) {
    char move[6];
    int a, b, c, d, used;
    long long wanted;
    if (!strcmp(command, "root")) {
        it->root(it->engine, rest);
    } else if (!strcmp(command, "#given") && sscanf(rest, "%d%n", &it->evaluation, &used) == 1) {
        for (a = 0; a < 256 && sscanf(rest += used, "%5s %d%n", it->exchange[a].move, &it->exchange[a].value, &used) == 2;) a++;
        it->exchanges = a;
    } else if (!strcmp(command, "play") && sscanf(rest, "%5s", move) == 1) {
        it->play(it->engine, move);
    } else if (!strcmp(command, "node") && sscanf(rest, "%d %d %d %d %5s", &a, &b, &c, &d, move) == 5) {
        it->node(it->engine, a, b, c, d, move);
    } else if (!strcmp(command, "entry") && sscanf(rest, "%5s %d %d %d", move, &a, &b, &c) == 4) {
        it->entry(it->engine, move, a, b, c);
    } else if (!strcmp(command, "cutoff") && sscanf(rest, "%5s%n", move, &used) == 1) {
        it->cutoff(it->engine, move);
        while (sscanf(rest += used, "%5s%n", move, &used) == 1) it->failure(it->engine, move);
    } else if (!strcmp(command, "new_search")) {
        it->new_search(it->engine);
    } else if (!strcmp(command, "order")) {  // it finds how many of the moves are in their place
        for (*found = 0; it->is_nth && sscanf(rest, "%5s%n", move, &used) == 1; rest += used, ++*found)
            if (!it->is_nth(it->engine, (int)*found, move)) return REPLAY_NOT_MET;
        return it->is_nth ? REPLAY_MET : REPLAY_DONE;
    } else if (sscanf(rest, "%5s %lld", move, &wanted) != 2) {
        return REPLAY_BAD;
    } else if (!strcmp(command, "score") || !strcmp(command, "horizon")) {
        return replay_expect(it->score(it->engine, move, *command == 'h'), wanted, found);
    } else if (strcmp(command, "history")) {
        return REPLAY_BAD;
    } else if (it->history) {
        return replay_expect(it->history(it->engine, move), wanted, found);
    }
    return REPLAY_DONE;
}

// Prints each line that is not met, and returns how many there were. For a bad script it returns -1.
static inline int replay_script(Replay *it, FILE *script) {
    char line[4096], command[16];
    int number = 0, has_root = 0, counts[4] = {0}, used;
    while (fgets(line, sizeof line, script)) {
        number++, line[strcspn(line, "\r\n")] = 0;
        if (sscanf(line, "%15s %n", command, &used) != 1 || (*command == '#' && strcmp(command, "#given"))) continue;
        char rest[sizeof line];
        long long found = 0;
        strcpy(rest, line + used), rest[strcspn(rest, "#")] = 0;
        int result = REPLAY_DONE;
        has_root |= !strcmp(command, "root");
        if (!strcmp(command, "replay")) result = atoi(rest) == 1 ? REPLAY_DONE : REPLAY_BAD;
        else if (!strcmp(command, "clear")) it->clear(it->engine);
        else result = has_root ? replay_line(it, command, rest, &found) : REPLAY_BAD;
        if (result == REPLAY_BAD) return fprintf(stderr, "line %d: not a line of format 1 here: %s\n", number, line), -1;
        if (result == REPLAY_NOT_MET) printf("line %d: found %lld: %s\n", number, found, line);
        counts[result]++;
    }
    const int expected = counts[REPLAY_MET] + counts[REPLAY_NOT_MET];
    if (!expected) return fputs("the script expects nothing\n", stderr), -1;
    printf("%d of %d expectations met\n", counts[REPLAY_MET], expected);
    return counts[REPLAY_NOT_MET];
}

#endif
