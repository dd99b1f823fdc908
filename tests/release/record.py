"""Record what the latest release offers and counts, from a checkout of it:

    git worktree add ../release edbbab7
    PYTHONPATH=../release python tests/release/record.py

It also kills studies and a match part-way, for tests/formats, unless their samples are there already.
"""

import json
import multiprocessing
import os
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import survey

import workbench

RELEASE = "edbbab7"
HERE, UNFINISHED = Path(__file__).with_name(RELEASE), survey.UNFINISHED[RELEASE]
JOURNALS = {"strength": ("study.log", 7), "games": ("spsa.jsonl", 5), "match": ("match.jsonl", 3)}  # and their lines
ENGINE = {"extends": "engine"}
SEARCHES = [
    ENGINE | {"memory": "game"},
    ENGINE | {"table_bits": 16, "key_bits": 20},
    *(ENGINE | {"drop": [rule]} for rule in workbench.search("engine").rules),
    {"evaluation": "tapered"},
]


def write(name, value):
    """An entry a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in value.items()]
    HERE.mkdir(exist_ok=True)
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def leave_unfinished(name, journal, lines):
    run = multiprocessing.get_context("spawn").Process(target=survey.finish, args=(RELEASE, name, journal.parent))
    run.start()
    while run.is_alive() and not (journal.exists() and journal.read_bytes().count(b"\n") >= lines):
        time.sleep(0.001)
    run.kill()
    run.join()
    (journal.parent / ".lock").unlink(missing_ok=True)


def main(scratch):
    checkout = Path(workbench.__file__).parents[1]
    commit = subprocess.run(["git", "-C", checkout, "rev-parse", "HEAD"], capture_output=True, text=True).stdout
    if not commit.startswith(RELEASE):
        raise SystemExit(f"{checkout} is not a checkout of {RELEASE}; put one on PYTHONPATH")
    os.environ["WORKBENCH_DATA"] = str(scratch / "data")
    (scratch / "calls").mkdir()
    write("surface.json", survey.vocabulary() | survey.flags() | survey.results(scratch / "calls") | survey.names())
    cases = [(name, ENGINE) for name in ("classical", "modern", "modern-tuned", "tournament")]
    cases += [("modern", search) for search in SEARCHES] + [("modern-tuned", {}), ("tournament", {})]
    write("counts.json", {f"{name} {json.dumps(search)}": survey.counts(name, search) for name, search in cases})
    write("finished.json", {name: survey.finish(RELEASE, name, scratch / name) for name in JOURNALS})
    for name, (journal, lines) in JOURNALS.items():
        if not (UNFINISHED / name).exists():
            leave_unfinished(name, scratch / "killed" / name / journal, lines)
            shutil.copytree(scratch / "killed" / name, UNFINISHED / name)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
