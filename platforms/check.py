"""What must work on every system: the pinned counts, the quickstart, a match of two engines, and a kill and resume.

It runs with the Python that has the workbench, and needs nothing else. `platforms/run` starts it under Wine and QEMU.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import workbench
from workbench.files import write_whole

CASES = Path(__file__).parents[1] / "tests/cases"
WORKBENCH = [sys.executable, "-m", "workbench"]


def pinned_counts(_folder):
    with (CASES / "nodes.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        search = dict(word.split("=") for word in row["search"].split())
        position = workbench.Position(row["fen"], tuple(row["moves"].split()))
        found = workbench.count(row["orderer"], position, int(row["depth"]), search=search, cache=False, jobs=1).frame
        assert (found.main_nodes[0], found.score[0]) == (int(row["main_nodes"]), int(row["score"])), row


def quickstart(folder):
    subprocess.run([*WORKBENCH, "tune", "quickstart"], cwd=folder, check=True)
    assert "Decision: use it" in (folder / "runs/quickstart/report.html").read_text(encoding="utf-8")


def a_file_that_is_open(folder):
    write_whole(folder / "open.txt", "old")
    with (folder / "open.txt").open():
        write_whole(folder / "open.txt", "new")
    assert (folder / "open.txt").read_text() == "new"


def engines_in(folder):
    found = []
    for process in psutil.process_iter(["cmdline"]):
        words = " ".join(process.info["cmdline"] or ())
        found += [process] if folder.name in words and "mock.py" in words else []
    return found


def a_match_with_a_kill(folder):
    """The engine's path has a space, and on Windows backslashes."""
    (folder / "my engines").mkdir()
    script = shutil.copy(CASES / "engines/mock.py", folder / "my engines")
    engine = f'uci:"{sys.executable}" "{script}" sound'
    command = [*WORKBENCH, "match", engine, engine, "--nodes", "9", "--draw", "1,20,10", "--out", str(folder / "match")]
    journal = folder / "match/match.jsonl"
    with subprocess.Popen([*command, "--games", "100000"]) as run:
        while not (journal.exists() and journal.read_bytes().count(b"\n") > 2):
            assert run.poll() is None
            time.sleep(0.1)
        assert len(engines_in(folder)) > 1
        run.kill()
    time.sleep(3)
    assert not engines_in(folder)
    stored = journal.read_bytes().rpartition(b"\n")[0]
    games = 2 * stored.count(b"\n") + 4
    subprocess.run([*command, "--games", str(games)], check=True)
    assert journal.read_bytes().startswith(stored) and workbench.load_result(folder / "match").frame.games[0] == games


if __name__ == "__main__":
    for check in (a_file_that_is_open, a_match_with_a_kill, pinned_counts, quickstart):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as place:
            check(Path(place))
        print(f"passed: {check.__name__}", flush=True)
