"""Record what the release offers and counts, from a checkout of it:

    git worktree add ../release 93ccf95
    PYTHONPATH=../release python tests/release/record.py

It also kills studies and a match part-way, for tests/formats/unfinished-1, unless their samples are there already.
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

RELEASE = "93ccf95"
HERE = Path(__file__).parent
UNFINISHED = survey.TESTS / "formats" / "unfinished-1"
SEARCHES = [
    {"null_move": True},
    {"null_move": True, "null_depth": 2, "null_reduction": 1, "null_deep_depth": 4, "null_deep_reduction": 2},
    {"lmr": True},
    {"lmr": True, "lmr_depth": 2, "lmr_after": 2, "lmr_after_pv": 3, "lmr_divisor": 1.5, "lmr_pv_relief": 0},
    {"lmr": True, "lmr_history": 10, "lmr_history_relief": 2},
    {"null_move": True, "lmr": True},
    {"null_move": True, "lmr": True, "memory": "game"},
    {"memory": "game"},
    {"algorithm": "alphabeta", "table_bits": 8, "max_nodes": 10**7},
    {"deepening": False, "quiescence": False, "evaluation": "material"},
]


def write(name, value):
    """An entry a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in value.items()]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def finish(name, folder):
    if name == "match":
        return survey.finish_match(folder)
    workbench.load_plugin(UNFINISHED / "plugin.py")
    return survey.finish_study(UNFINISHED / f"{name}.toml", folder)


def leave_unfinished(name, journal, lines):
    run = multiprocessing.get_context("spawn").Process(target=finish, args=(name, journal.parent))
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

    cases = [(name, {}) for name in workbench.list_orderers().frame.orderer]
    cases += [(name, search) for name in ("classical", "modern") for search in SEARCHES]
    write("counts.json", {f"{name} {json.dumps(search)}": survey.counts(name, search) for name, search in cases})

    journals = {path.stem: ("study.log", 8) for path in sorted(UNFINISHED.glob("*.toml"))}
    journals["match"] = ("match.jsonl", 3)
    write("finished.json", {name: finish(name, scratch / name) for name in journals})
    for name, (journal, lines) in journals.items():
        if not (UNFINISHED / name).exists():
            leave_unfinished(name, scratch / "killed" / name / journal, lines)
            shutil.copytree(scratch / "killed" / name, UNFINISHED / name)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
