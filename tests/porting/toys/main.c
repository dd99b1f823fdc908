// In a file of its own, as an engine's UCI loop is.
#include <stdint.h>
#include <stdio.h>

#include "probe.h"

extern uint64_t nodes;
int search(uint64_t key, int depth, int beta);

int main(void) {
    for (char line[100]; fgets(line, sizeof line, stdin);) {
        if (PROBE_COMMAND(line) || line[0] != 'g') continue;
        nodes = 0;
        for (int key = 1; key <= 300; ++key) search((uint64_t)key * 1000003, 1 + key % 7, key % 181 - 90);
        PROBE_REPORT();
        printf("nodes %llu\n", (unsigned long long)nodes);
    }
    return 0;
}
