"""Checks and times the exported code: `python -m benchmarks.porting [check [NAME ...] | speed]`.

`check` puts every preset, and the plug-in of docs/plugins.md, through `export --check` in each language, and refuses
any warning. `speed` times the example engine and the yardstick beside the kernel.
"""

import argparse
import io
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import workbench
from benchmarks.speed import DEPTH, SHARES, count, in_turns
from workbench.orderers.reading import preset_names
from workbench.porting import checking, host
from workbench.porting.code.writing import LANGUAGES, Writer

ROOT = Path(__file__).parents[1]
STRICT = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
LINTERS = {
    "c": ["gcc", "-std=c99", "-pedantic", *STRICT],
    "cpp": ["g++", "-std=c++20", "-pedantic", *STRICT],
    "rust": ["clippy-driver", "--edition=2021", "--crate-type=staticlib", "--emit=metadata", "-Dwarnings"],
}


def warnings_of(orderer, language, folder):
    writer = Writer(orderer, LANGUAGES[language](""))
    adapter = checking.write_sources(writer, writer.text(""), folder)
    done = subprocess.run([*LINTERS[language], adapter], cwd=folder, capture_output=True, text=True, check=False)
    return done.stderr or "it failed" * bool(done.returncode)


def with_outpost(folder):
    source = re.search(r"^# outposts\.py\n(.*?)^```", (ROOT / "docs/plugins.md").read_text(), re.MULTILINE | re.DOTALL)
    (folder / "outposts.py").write_text(source[1])
    workbench.load_plugin(folder / "outposts.py")
    return workbench.orderer("classical").with_term("outpost")


def build_example(folder, *variables):
    words = ["make", "-s", "-C", ROOT / "examples/engine", f"BUILD={folder}", f"PYTHON={sys.executable}", *variables]
    subprocess.run([*words, "CXXFLAGS=-O3 -march=native -Werror"], check=True)
    return folder / "engine"


def check(folder, names):
    for name in names or [*(it for it in preset_names() if it != "modern-2026"), "outpost"]:
        orderer = with_outpost(folder) if name == "outpost" else workbench.orderer(name)
        for language in LANGUAGES:
            if warnings := warnings_of(orderer, language, folder):
                sys.exit(warnings)
            print(workbench.export(orderer, language, check=True).verdict, flush=True)


def speed(folder, _names):
    """By processor time, in short turns, with every count compared."""
    host.build(ROOT / "benchmarks/yardstick.cpp", folder / "yardstick")
    sides = {
        "`modern` in the example engine": ("modern", [build_example(folder, "ORDERER=modern")]),
        "`classical` in the example engine": ("classical", [build_example(folder / "other", "ORDERER=classical")]),
        "`classical` by hand, in the yardstick": ("classical", [folder / "yardstick", "classical"]),
    }
    print("| against the kernel | speed | range |\n|---|---|---|")
    for title, (name, command) in sides.items():

        def theirs(fens, command=command):
            done = subprocess.run(
                [*command, str(DEPTH)], input="\n".join(fens), capture_output=True, text=True, check=True
            )
            return pd.read_csv(io.StringIO(done.stdout))

        rounds = [in_turns(fens[:20], lambda fens, name=name: count(fens, name), theirs) for fens in SHARES]
        ratios = [kernel / other for _, kernel, other in rounds]
        print(f"| {title} | {statistics.median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["check", "speed"])
    parser.add_argument("names", nargs="*", metavar="NAME", help="the orderers to check; default: all")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        {"check": check, "speed": speed}[arguments.job](Path(scratch), arguments.names)
