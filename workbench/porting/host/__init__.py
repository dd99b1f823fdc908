"""The one C++ board and search: the host of `export --check`, of the example engine and of the yardstick."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.kernel.evaluation.piece_squares import PIECE_SQUARES

FOLDER = Path(__file__).parent
# By the variable that names another.
COMPILERS = {"CC": ("cc", "gcc", "clang"), "CXX": ("c++", "g++", "clang++"), "RUSTC": ("rustc",)}


def compiler(variable: str) -> list[str]:
    """The command of the C, C++ or Rust compiler."""
    named = os.environ.get(variable, "").strip()
    for command in [shlex.split(named)] if named else [[name] for name in COMPILERS[variable]]:
        if shutil.which(command[0]):
            return command
    tried = named or " or ".join(COMPILERS[variable])
    raise InputError(f"no compiler: {tried} is not on the PATH; install one, or name it in {variable}")


def run_compiler(variable: str, *words: str | Path) -> None:
    command = compiler(variable)
    done = subprocess.run([*command, *words], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise InputError("\n".join([f"{command[0]} failed:", *done.stderr.splitlines()[:30]]))


def headers() -> dict[str, str]:
    """By file name. The tables are the kernel's own."""
    keys = ",".join(f"{key}ULL" for key in POLYGLOT_RANDOM_ARRAY)
    rows = ",".join("{" + ",".join(map(str, table)) + "}" for table in PIECE_SQUARES)
    tables = f"constexpr uint64_t POLYGLOT[] = {{{keys}}};\nconstexpr int8_t PIECE_SQUARES[8][64] = {{{rows}}};\n"
    own = {path.name: path.read_text() for path in sorted(FOLDER.glob("*.h"))}
    reader = (FOLDER.parent / "replay" / "reader.h").read_text()
    return {"tables.h": tables, "reader.h": reader} | own


def write_headers(folder: Path) -> None:
    for name, text in headers().items():
        write_whole(folder / name, text)


def build(source: Path, output: Path, flags: Sequence[str | Path] = ("-O3", "-march=native")) -> None:
    """Compile a C++ file that includes the host's headers."""
    with tempfile.TemporaryDirectory() as folder:
        write_headers(Path(folder))
        run_compiler("CXX", "-std=c++20", *flags, "-I", folder, source, "-o", output)
