"""A *look* is one use of a test set. The more often a test set is used to choose between candidates, the more the
choice overfits it, so the workbench records every look and reports how many there have been.

A set of positions is a test set if its name is `test` or ends in that word, as `a30-test` and `mine/test.epd` do, or if
its positions have already had a look. Using the set with another orderer, search or depth is a new look, and so is
extending a study. Repeating the same command is not.

The record identifies a set by its positions, not by its name. A look at a part of a set counts as a look at that set:
two sets share their looks if at least a tenth of the smaller set is also in the other.

The record is kept in your user data folder, so it survives when the cache is deleted. Set `WORKBENCH_DATA` to use
another folder. Each set has a folder there, with a JSON file for each look. The file `positions-1` in that folder
identifies the set: it holds a four-byte hash of each position.
"""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from workbench.chosen import joined, parted
from workbench.documents import exists
from workbench.errors import InputError
from workbench.files import data_folder, digest, write_whole
from workbench.suites.marks import mark_of
from workbench.suites.position import Position, Suite
from workbench.suites.reader import bundled_names, load
from workbench.suites.sets import twin_identity

FORMAT = 1
MARKS = "positions-1"
TEST_NAME = re.compile(r"(^|[-_./\\ (])test(\)|(\.\w+)*)(, |$)", re.IGNORECASE)  # of one of a suite's sources
LEAST_SHARED = 0.1
ROUND_LIMIT = 50


def _folder(identities: Sequence[str]) -> Path:
    return data_folder() / "looks" / digest(sorted(identities))


def _write_marks(folder: Path, positions: Sequence[Position]) -> None:
    if not exists(folder / MARKS):
        write_whole(folder / MARKS, joined(frozenset(map(mark_of, positions))))


def _mark_bare_folders(name: str) -> None:
    """A stored look may lack its file of positions. Those of a bundled set are found by trying the round limits."""
    is_any_bare = any(not exists(folder / MARKS) for folder in data_folder().glob("looks/*/"))
    if not (is_any_bare and name in bundled_names()):
        return
    positions = load(name).positions
    identities = list(map(twin_identity, positions))
    for size in [*range(ROUND_LIMIT, len(positions), ROUND_LIMIT), len(positions)]:
        folder = _folder(identities[:size])
        if exists(folder):
            _write_marks(folder, positions[:size])


def _related_sets(positions: Sequence[Position]) -> Iterator[tuple[Path, frozenset[bytes]]]:
    """Yield the folder and the marks of each set that shares its looks with these positions."""
    paths = list(data_folder().glob(f"looks/*/{MARKS}"))
    ours = set(map(mark_of, positions)) if paths else set()
    for path in paths:
        theirs = parted(path.read_bytes())
        shared = len(ours & theirs)
        if shared and shared >= LEAST_SHARED * min(len(ours), len(theirs)):
            yield path.parent, theirs


def part_under_test(suite: Suite) -> Suite | None:
    """Pick the positions that belong to a test set, such as `test`, `a30-test` or `mine/test.epd`. None if none do."""
    parts = suite.parts or [suite]
    named = [position for part in parts if TEST_NAME.search(part.name) for position in part.positions]
    if named:
        return Suite(suite.name, tuple(named))
    if exists(_folder(list(map(twin_identity, suite.positions)))):
        return suite
    looked_at = frozenset[bytes]().union(*(marks for _, marks in _related_sets(suite.positions)))
    if not looked_at:
        return None
    return Suite(suite.name, tuple(position for position in suite.positions if mark_of(position) in looked_at))


def record_look(test: Suite, name: str, study: str, trials: int) -> int:
    """Return the number of looks at these positions, in whatever order. A look that is taken up again counts once."""
    folder = _folder(list(map(twin_identity, test.positions)))
    path = folder / f"{digest(study, trials)}.json"
    try:
        _write_marks(folder, test.positions)
        _mark_bare_folders(test.name)
        if not exists(path):
            when = datetime.now(UTC).isoformat(timespec="seconds")
            look = {"format": FORMAT, "experiment": name, "study": study, "trials": trials, "time": when}
            write_whole(path, json.dumps(look) + "\n")
    except InputError as error:
        advice = "That folder records each use of a test set; set WORKBENCH_DATA to use another folder."
        raise InputError(f"{error}. {advice}") from None
    return sum(len(list(related.glob("*.json"))) for related, _ in _related_sets(test.positions))
