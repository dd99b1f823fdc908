"""The time and size of a large report: 20,000 positions and 10 orderers; and the time of an index of 1,000 runs.

    python benchmarks/reporting.py

The counts are real, from a search to depth 1: a report's cost depends on its rows, and not on their depth.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import workbench
from workbench import suites

SETS = [
    "train",
    "validation",
    *(f"{eco}-{part}" for eco in ("a30", "b84", "d85", "e97") for part in ("train", "validation")),
]
SETS += ["train"]  # the bundled sets, less those for testing, hold only 16,000
ORDERERS = "classical none mvv-lva hash killers history see vipermate chessml rank modern"


def main() -> None:
    warnings.filterwarnings("ignore", "(?s).*duplicated", workbench.InputWarning)
    suite = suites.load(SETS)  # as one suite, since `compare` would count each set of a list apart
    comparison = workbench.compare(*ORDERERS.split(), positions=suite, depth=1, search={"table_bits": 8}, cache=False)
    print(f"{comparison.frame.positions[0]:,} positions, {len(comparison.frame)} orderers and the baseline")
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        report = comparison.save(folder)
        print(f"save, with the report: {time.perf_counter() - start:.1f} s")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "workbench", "report", folder], check=True, stdout=subprocess.DEVNULL)
        print(f"workbench report, in a new process: {time.perf_counter() - start:.1f} s")
        for path in (report, Path(folder, "result.json.gz")):
            print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB")


def index() -> None:
    with tempfile.TemporaryDirectory() as folder:
        workbench.compare("classical", "hash", depth=2, limit=100).save(Path(folder, "0"))
        workbench.match("classical", "hash", nodes=100, games=200, out=Path(folder, "1"))
        for number in range(2, 1000):
            shutil.copytree(Path(folder, str(number % 2)), Path(folder, str(number)))
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "workbench", "report", folder], check=True, stdout=subprocess.DEVNULL)
        print(f"an index of 500 comparisons and 500 matches, in a new process: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    if sys.argv[1:] != ["index"]:
        main()
    index()
