"""Builds exported code into the C++ search, and compares its counts with the kernel's."""

import csv
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from workbench.errors import InputError, ScoreMismatch
from workbench.files import cache_folder, digest, write_whole
from workbench.measure.searcher import Count
from workbench.porting import host
from workbench.porting.code.writing import Writer
from workbench.suites import Position

MAX_NODES = 2_000_000  # a position; both searches stop there, and must agree on all that came before
COMPILERS = {"c": "CC", "cpp": "CXX", "rust": "RUSTC"}
COMPARED = ("nodes", "quiescence_nodes", "score", "best_move", "path_draws")
# As an engine is built, which lets the compiler fuse multiplications and additions if the code does not forbid it.
NATIVE = ["-O2", *["-march=native"] * (platform.machine().lower() in ("x86_64", "amd64"))]
# The check stops at what C leaves undefined, or a debug build of Rust would panic at. A trap needs no library.
SANITIZERS = dict.fromkeys(("c", "cpp"), ("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"))
SANITIZERS["rust"] = "-Coverflow-checks=on", "-Cdebug-assertions=on"


def require_compilers(language: str) -> None:
    host.compiler(COMPILERS[language])
    host.compiler("CXX")


def _host_object() -> Path:
    """It is compiled once."""
    source = host.FOLDER / "check.cpp"
    key = digest(host.headers(), source.read_text(), host.compiler("CXX"), platform.machine())
    path = cache_folder() / "compiled" / f"host-{key}.o"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            host.build(source, Path(folder, "host.o"), ["-O2", "-fPIC", "-c"])
            write_whole(path, Path(folder, "host.o").read_bytes())
    return path


def write_sources(writer: Writer, text: str, folder: Path) -> Path:
    """Write the export, and the adapter that joins it to the host. Returns the adapter."""
    language = writer.language
    given = re.findall(r"^VIEW\((\w+)", (host.FOLDER / "check.cpp").read_text(), re.MULTILINE)
    if lacking := [view.name for view in writer.views if view.section == "asked" and view.name not in given]:
        raise InputError(
            f"{writer.orderer.name}: cannot be checked: its code reads {lacking[0]}, which the C++ search "
            "of --check does not provide"
        )
    adapter = folder / f"adapter.{'rs' if language.name == 'rust' else language.name}"
    write_whole(folder / language.file, text)
    write_whole(adapter, writer.render(f"{language.name}-adapter.jinja"))
    return adapter


def build(writer: Writer, text: str, folder: Path, flags: Sequence[str] = ()) -> Path:
    """The host with this text of the writer's export. `flags` go to the export's compiler."""
    adapter = write_sources(writer, text, folder)
    name = writer.language.name
    built = folder / ("adapter.a" if name == "rust" else "adapter.o")
    program = folder / "host"
    usual = {
        "c": [*NATIVE, "-fPIC", "-c"],
        "cpp": ["-std=c++20", *NATIVE, "-fPIC", "-c"],
        "rust": ["--edition=2021", "-Copt-level=2", "-Cpanic=abort", "--crate-type=staticlib"],
    }
    host.run_compiler(COMPILERS[name], *usual[name], *flags, adapter, "-o", built)
    libraries = ["-pthread", "-ldl"] * (name == "rust" and sys.platform == "linux")
    host.run_compiler("CXX", _host_object(), built, *libraries, "-o", program)
    return program


def _run(program: Path, words: Sequence[str], given: str) -> list[str]:
    done = subprocess.run([program, *words], input=given, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = (done.stdout if done.returncode == 1 else done.stderr).splitlines()[:5]
        said = said or ["it crashed, or ran into undefined behaviour"]
        raise ScoreMismatch("\n".join(["the exported code fails its check:", *said]))
    return done.stdout.splitlines()


def replay(program: Path, script: str) -> str:
    """How many of the script's expectations were met, which is all of them."""
    return _run(program, ["replay"], script)[-1]


def compare(program: Path, positions: Sequence[Position], depth: int, counts: Sequence[Count]) -> None:
    """`counts` are the kernel's, with a budget of MAX_NODES."""
    lines = [" ".join([position.fen, *["moves"] * bool(position.moves), *position.moves]) for position in positions]
    rows = csv.DictReader(_run(program, [str(depth), f"max_nodes={MAX_NODES}"], "\n".join(lines)))
    for line, row, count in zip(lines, rows, counts, strict=True):
        for key in COMPARED:
            if getattr(count, key) is not None and row[key] != str(getattr(count, key)):
                raise ScoreMismatch(
                    f"the exported code fails its check: {key} is {row[key]}, and the workbench's is "
                    f"{getattr(count, key)}, at depth {depth} in {line}"
                )
