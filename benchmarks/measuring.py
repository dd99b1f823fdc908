"""What the speed benchmarks share: their rows of CSV, whole commands, and the release to stand beside."""

import compileall
import io
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

ROOT, RELEASE = Path(__file__).parents[1], "756c28a"
BENCH = (ROOT / "tests/cases/bench.fen").read_text().splitlines()
HEADER, ROUNDS = "measure,median,low,high,unit", 5
# A child inherits its parent's peak memory, so a small process stands in between.
WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float  # of processor time
    megabytes: float  # at the peak


def show(measure, figures, unit, digits=2):
    summary = (f"{pick(figures):.{digits}f}" for pick in (statistics.median, min, max))
    print(measure, *summary, unit, sep=",", flush=True)


def installed(folder, release=False):
    """A folder with today's package or the release's, compiled to bytecode as an installer leaves it."""
    tree = folder / ("release" if release else "today")
    if not tree.exists():
        if release:
            archive = subprocess.check_output(["git", "archive", RELEASE, "workbench"], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(tree)
        else:
            for part in ("workbench", "positions", "experiments"):
                shutil.copytree(ROOT / part, tree / part)
        compileall.compile_dir(tree, quiet=1)
    return tree


def within(tree, cache=None):
    """The options of a Python process that uses this package, and this cache in place of the usual one."""
    own = {"PYTHONPATH": tree, "WORKBENCH_DATA": tree / "data"} | ({"WORKBENCH_CACHE": cache} if cache else {})
    return {"cwd": tree, "env": os.environ | {name: str(path) for name, path in own.items()}, "text": True}


def command(tree, *words, cache=None):
    words = [sys.executable, "-c", WATCHER, sys.executable, "-m", "workbench", *map(str, words)]
    done = subprocess.run(words, capture_output=True, **within(tree, cache))
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(*map(float, done.stdout.split()))
