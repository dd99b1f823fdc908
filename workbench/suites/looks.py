"""The record of looks at test sets. It outlives the cache, and knows a set by its positions.

A set is a test set if its name is `test` or ends in it, or if its positions have had a look. Another orderer, search or
depth is another look, and so is extending a study; the same command again is not. A part of a set has a count of its
own. The record is in the user's data folder, which `WORKBENCH_DATA` moves.
"""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

from workbench.documents import exists
from workbench.errors import InputError
from workbench.files import data_folder, digest, write_whole
from workbench.suites.position import Suite
from workbench.suites.sets import twin_identity

FORMAT = 1
TEST_NAME = re.compile(r"(^|[-_./\\ (])test(\)|(\.\w+)*)(, |$)", re.IGNORECASE)  # of one of a suite's sources


def _folder(suite: Suite) -> Path:
    return data_folder() / "looks" / digest(sorted(map(twin_identity, suite.positions)))


def is_test_set(suite: Suite) -> bool:
    """By its name, such as `test`, `a30-test` or `mine/test.epd`, or because it has had a look."""
    return bool(TEST_NAME.search(suite.name)) or exists(_folder(suite))


def record_look(test: Suite, name: str, study: str, trials: int) -> int:
    """The number of looks at these positions, in whatever order. A look that is taken up again counts once."""
    folder = _folder(test)
    path = folder / f"{digest(study, trials)}.json"
    if not exists(path):
        when = datetime.now(UTC).isoformat(timespec="seconds")
        look = {"format": FORMAT, "experiment": name, "study": study, "trials": trials, "time": when}
        try:
            write_whole(path, json.dumps(look) + "\n")
        except InputError as error:
            raise InputError(f"{error}. It records looks at test sets; WORKBENCH_DATA names another folder.") from None
    return len(list(folder.glob("*.json")))
