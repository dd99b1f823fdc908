// Late-move reductions, as docs/search.md defines them, but with no relief for a good history. They are an option.
#pragma once

#include <cmath>

#include "frame.h"

struct Reductions {
    static constexpr int LEAST_DEPTH = 3, AFTER = 3, AFTER_PRINCIPAL = 5;
    bool enabled = false;
    int divisor = 250;  // in hundredths; a lower one reduces more

    // In plies, for the move that is tried as this number, from 1.
    int operator()(Frame& frame, Move move, int number, bool principal) const {
        if (!enabled || frame.depth < LEAST_DEPTH || number <= (principal ? AFTER_PRINCIPAL : AFTER)) return 0;
        if (frame.board.checkers || frame.board.is_tactical(move) || frame.gives_check(move)) return 0;
        const int plies = int(std::log(frame.depth) * std::log(number) / (divisor / 100.0) + 0.5);
        return std::clamp(plies - principal, 0, frame.depth - 2);
    }
};
