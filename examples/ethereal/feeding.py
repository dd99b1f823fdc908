"""Asks whether Ethereal gains if its pruning and reductions read the add-on too. Run it after run.py has trained."""

from build import BUILD, GAMES, build, ethereal, option

import workbench

# A move's bonus, less the mean of its list's, goes into the three histories that the rules read.
LINES = [
    *option("Feed", 200),
    ("movepicker.h", "int stage,", "int value, meanBonus, isScored;"),
    ("movepicker.c", "getHistoryScores(", "mp->meanBonus = -sum(mp);"),
    ("movepicker.c", '#include "glue.h"', "int Feed; static int sum(MovePicker *mp) { int total = 0;"),
    ("movepicker.c", "int total = 0;", "for (int i = 0; i < mp->quietSize; i++) total += mp->values[mp->split + i];"),
    ("movepicker.c", "total += mp->values[", "return total; }"),
    ("movepicker.c", "sample(mp, board),", "mp->meanBonus += sum(mp), mp->isScored = mp->meanBonus != 0;"),
    ("movepicker.c", "mp->isScored =", "mp->meanBonus /= mp->quietSize + !mp->quietSize;"),
    ("movepicker.c", "mp->split + mp->quietSize) - mp->split;", "mp->value = mp->values[mp->split + best];"),
    ("search.c", '#include "uci.h"', "extern int Feed;"),
    (
        "search.c",
        "quietsSeen++;",
        "if (movePicker.stage == STAGE_QUIET && movePicker.isScored) {"
        " int more = (movePicker.value - hist - cmhist - fmhist - movePicker.meanBonus) * Feed / 400;"
        " hist += 2 * more, cmhist += more, fmhist += more; }",
    ),
]

build(BUILD / "trained" / "best.toml", "feeding", LINES)
how = {"nodes": 20_000, "games": 200, "positions": "openings-train", **GAMES}
print(workbench.match(ethereal("feeding", Feed=50), ethereal("feeding"), out=BUILD / "fed", **how))
