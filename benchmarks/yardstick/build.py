"""Compile the yardstick: `python benchmarks/yardstick/build.py OUTPUT`. Needs g++ and a processor with BMI2."""

import subprocess
import sys
import tempfile
from pathlib import Path

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

from workbench.kernel.evaluation.piece_squares import PIECE_SQUARES


def build(output: Path) -> None:
    rows = ",".join("{" + ",".join(map(str, table)) + "}" for table in PIECE_SQUARES)
    keys = ",".join(f"{key}ULL" for key in POLYGLOT_RANDOM_ARRAY)
    with tempfile.TemporaryDirectory() as folder:
        tables = f"constexpr uint64_t POLYGLOT[] = {{{keys}}};\nconstexpr int PIECE_SQUARES[8][64] = {{{rows}}};\n"
        Path(folder, "tables.h").write_text(tables)
        flags = ["-std=c++20", "-O3", "-march=native", "-I", folder]
        subprocess.run(["g++", *flags, Path(__file__).with_name("yardstick.cpp"), "-o", output], check=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
