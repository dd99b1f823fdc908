"""Have a release write its samples into tests/formats/RELEASE, from a checkout of it:

    git worktree add ../release RELEASE
    PYTHONPATH=../release python tests/release/record.py RELEASE

A sample that is there already is left as it is. Reports are left out, since `workbench report` makes them again.
"""

import multiprocessing
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from samples import FORMATS, RELEASES, SAMPLES

LEFT_OUT = shutil.ignore_patterns("report.html", ".lock", "*.part")


def has_reached(sample, folder):
    return any(path.read_bytes().count(b"\n") >= sample.lines for path in folder.glob(sample.journal))


def kill_part_way(sample, folder):
    """Whether the run could be killed. Some had no journal in an earlier release."""
    run = multiprocessing.get_context("spawn").Process(target=sample.make, args=(folder,))
    run.start()
    while run.is_alive() and not has_reached(sample, folder):
        time.sleep(0.001)
    was_running = run.is_alive()
    run.kill()
    run.join()
    return was_running


def record(release):
    home = FORMATS / release
    for name, sample in SAMPLES.items():
        can_make_it = RELEASES.index(sample.since) <= RELEASES.index(release) <= RELEASES.index(sample.until)
        if not can_make_it or (home / name).exists():
            continue
        sample.make(Path(name))
        shutil.copytree(name, home / name, ignore=LEFT_OUT)
        unfinished = Path(f"{name}-unfinished")
        if sample.journal and kill_part_way(sample, unfinished):
            shutil.copytree(unfinished, home / unfinished, ignore=LEFT_OUT)
    if not (home / "data").exists():
        shutil.copytree("data", home / "data")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["WORKBENCH_DATA"] = "data"
        record(sys.argv[1])
