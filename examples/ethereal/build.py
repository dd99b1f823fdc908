"""Gets Ethereal 12.00 from Debian, puts the add-on in, and builds it as build/ethereal.

It needs a `deb-src` line among apt's sources, and the package libfathom-dev.
"""

import shutil
import subprocess
from pathlib import Path

import workbench

HERE = Path(__file__).resolve().parent
BUILD = HERE / "build"
GAMES = {"adjudicate": 500, "draw": (35, 6, 12)}  # when a game is ended early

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


def option(name, most):
    """The lines that make a UCI option of a global."""
    start = f'"setoption name {name} value "'
    declared = f'printf("option name {name} type spin default %d min 0 max {most}\\n", {name});'
    return [
        ("uci.c", '"zobrist.h"', f"extern int {name};"),
        ("uci.c", '"option name Hash', declared),
        ("uci.c", "void uciSetOption(", f"if (strStartsWith(str, {start})) {name} = atoi(str + strlen({start}));"),
    ]


LINES += option("AddOnScale", 100_000) + option("AddOnDepth", 20) + option("AddOnMargin", 30_000)
LINES += option("Samples", 10**6)


def build(orderer, name="ethereal", more_lines=()):
    if not any(BUILD.glob("ethereal-chess-12.00*/src")):
        BUILD.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "source", "-qq", "ethereal-chess"], cwd=BUILD, check=True)
    source = shutil.copytree(next(BUILD.glob("ethereal-chess-12.00*/src")), BUILD / f"{name}-src", dirs_exist_ok=True)
    shutil.copy(HERE / "glue.h", source)
    (source / "add_on.h").write_text(workbench.export(orderer, "c", add_on=True).text)
    for file, words, ours in [*LINES, *more_lines]:
        text = (source / file).read_text()
        assert text.count(words) == 1, f"{file} should say {words!r} once"
        end = text.index("\n", text.index(words) + len(words))
        (source / file).write_text(f"{text[:end]}\n{ours}{text[end:]}")
    subprocess.run(["make", "-s", "SRC=*.c", "LIBS=-lpthread -lm -lfathom", f"EXE=../{name}"], cwd=source, check=True)
    return BUILD / name


def ethereal(name="ethereal", **options):
    """A build as a side of a match."""
    return workbench.searcher(f"uci:'{BUILD / name}',uci.timeout=20").with_parameters({"MoveOverhead": 10, **options})
