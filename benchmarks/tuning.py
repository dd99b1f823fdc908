"""The share of a study's processor time that goes into searching: python benchmarks/tuning.py"""

import sys
import tempfile
import time
from pathlib import Path

import workbench
from workbench.measure.kernel_searcher import KernelSearcher

PROBLEMS = Path(__file__).with_name("problems")
WANTED = 0.8


def search_share(problem: Path) -> float:
    """Of a whole call with 12,000 searches, its report included."""
    inside: list[float] = []
    search = KernelSearcher.search

    def timed(*arguments):
        counts = search(*arguments)
        inside.extend(count.seconds for count in counts)
        return counts

    with tempfile.TemporaryDirectory() as folder:  # imports and compiles
        workbench.tune(problem, searches=100, out=folder, transfer=[], progress=False)
    KernelSearcher.search = timed
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        workbench.tune(problem, searches=12_000, out=folder, cache=False, progress=False)
        total = time.process_time() - began
    KernelSearcher.search = search
    print(
        f"{problem.stem}: {sum(inside):.1f} of {total:.1f} s of the processor in the search, {sum(inside) / total:.0%}"
    )
    return sum(inside) / total


if __name__ == "__main__":
    shares = [search_share(PROBLEMS / f"tune-{name}.toml") for name in ("table", "hobby", "modern")]
    sys.exit(min(shares) < WANTED)
