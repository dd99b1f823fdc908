"""Gets Ethereal 12.00 from Debian, puts the add-on in, and builds it as build/ethereal.

It needs a `deb-src` line among apt's sources, and the package libfathom-dev.
"""

import shutil
import subprocess
from pathlib import Path

import workbench

HERE = Path(__file__).resolve().parent
BUILD = HERE / "build"


# A file, the words of one of its lines, and our line to put after that one.
LINES = [
    ("movepicker.h", "int stage,", "int depth, lead, beta, zeroWindow;"),
    ("movepicker.c", '"thread.h"', '#include "glue.h"'),
    ("movepicker.c", "getHistoryScores(", "sample(mp, board), addOn(mp, board);"),
    ("search.c", "initMovePicker(&", "movePicker.depth = depth, movePicker.lead = eval - beta;"),
    ("search.c", "initMovePicker(&", "movePicker.beta = beta, movePicker.zeroWindow = !PvNode;"),
    (
        "search.c",
        "initSingularMovePicker(&",
        "movePicker.depth = depth / 2, movePicker.lead = movePicker.zeroWindow = 0;",
    ),
    # Ethereal has no `go nodes`.
    ("uci.h", "int limitedByDepth", "uint64_t nodeLimit;"),
    ("board.c", "Limits limits;", "limits.nodeLimit = 0;"),
    ("uci.c", "Limits limits;", "limits.nodeLimit = 0;"),
    (
        "uci.c",
        '(ptr, "infinite")',
        'if (strEquals(ptr, "nodes")) limits.nodeLimit = atoll(strtok(NULL, " ")), infinite = 1;',
    ),
    (
        "time.c",
        "= thread->limits;",
        "if (limits->nodeLimit) return thread->depth > 1 && thread->nodes >= limits->nodeLimit;",
    ),
]
for name, most in {"AddOnScale": 100_000, "AddOnDepth": 20, "AddOnMargin": 30_000, "Samples": 10**6}.items():
    start = f'"setoption name {name} value "'
    declared = f'printf("option name {name} type spin default %d min 0 max {most}\\n", {name});'
    LINES += [
        ("uci.c", '"zobrist.h"', f"extern int {name};"),
        ("uci.c", '"option name Hash', declared),
        ("uci.c", "void uciSetOption(", f"if (strStartsWith(str, {start})) {name} = atoi(str + strlen({start}));"),
    ]


def build(orderer):
    if not any(BUILD.glob("ethereal-chess-12.00*/src")):
        BUILD.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "source", "-qq", "ethereal-chess"], cwd=BUILD, check=True)
    source = shutil.copytree(next(BUILD.glob("ethereal-chess-12.00*/src")), BUILD / "src", dirs_exist_ok=True)
    for file, words, ours in LINES:
        lines = (source / file).read_text().splitlines()
        [at] = [at for at, line in enumerate(lines, 1) if words in line]
        (source / file).write_text("\n".join([*lines[:at], ours, *lines[at:], ""]))
    shutil.copy(HERE / "glue.h", source)
    workbench.export(orderer, "c", add_on=True).save(source / "add_on.h")
    subprocess.run(["make", "-s", "SRC=*.c", "LIBS=-lpthread -lm -lfathom", "EXE=../ethereal"], cwd=source, check=True)
