// A yardstick for node counts and speed: the C++ search, with the ladder's orderers written by hand.
// Usage: yardstick ORDERER DEPTH [SETTING=VALUE ...] < FENS, or yardstick perft DEPTH < FENS
#include <cstring>

#include "commands.h"

enum Level { UNORDERED, MVV_LVA, HASH, KILLERS, HISTORY, SEE, CLASSICAL };
const std::vector<std::string> LEVELS = {"none", "mvv-lva", "hash", "killers", "history", "see", "classical"};

struct Ladder {
    const int level;
    const bool HASH_MOVE = level >= HASH;
    static constexpr int STAGED = 0, STAGE_FLOOR = 0, TIE_SEED = 0;
    Move killers[MAX_PLY + 1][2] = {}, countermove[2][4096] = {};
    int history[2][4096] = {};

    void clear() {
        std::memset(killers, 0, sizeof killers);
        std::memset(countermove, 0, sizeof countermove);
        std::memset(history, 0, sizeof history);
    }

    int score(const Frame& f, Move move) const {
        const Position& p = f.board;
        if (p.is_tactical(move)) {
            if (level < MVV_LVA) return 0;
            int mvv_lva = 8 * p.victim(move) - p.squares[from(move)] + (promotion(move) == QUEEN ? 40 : 0);
            return (level >= SEE && !f.see_at_least(move, 0) ? -1000000 : 3000000) + mvv_lva;
        }
        if (level >= KILLERS && move == killers[f.ply][0]) return 2000002;
        if (level >= KILLERS && move == killers[f.ply][1]) return 2000001;
        if (level >= CLASSICAL && move == countermove[p.side][f.move >> 3]) return 2000000;
        return level >= HISTORY ? history[p.side][move >> 3] : 0;
    }

    void on_cutoff(const Frame& f, Move move) {
        if (f.board.is_tactical(move)) return;
        if (killers[f.ply][0] != move) killers[f.ply][1] = killers[f.ply][0], killers[f.ply][0] = move;
        int& cell = history[f.board.side][move >> 3];
        cell = std::min(cell + f.depth * f.depth, 1000000);
        if (f.move) countermove[f.board.side][f.move >> 3] = move;
    }

    int score_horizon(const Frame& f, Move move) const { return score(f, move); }
    static bool at_once(const Frame&) { return false; }
    static void on_failure(const Frame&, Move) {}
    static void on_new_search(const Frame&) {}
};

int main(int argc, char** argv) {
    std::vector<std::string> words(argv + 1, argv + argc);
    int level = words.empty() ? 0 : std::find(LEVELS.begin(), LEVELS.end(), words[0]) - LEVELS.begin();
    if (!words.empty() && level <= CLASSICAL) words.erase(words.begin());
    Ladder ladder{level};
    return run_command(ladder, words);
}
