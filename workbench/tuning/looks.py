"""The record of looks at each test set, kept outside any study's folder."""

import json
from datetime import UTC, datetime

from workbench.errors import InputError
from workbench.files import data_folder, digest, write_whole
from workbench.suites import Suite, twin_identity

FORMAT = 1


def record_look(test: Suite, name: str, study: str, trials: int) -> int:
    """The number of looks at these positions, in whatever order. A look that is taken up again counts once."""
    folder = data_folder() / "looks" / digest(sorted(map(twin_identity, test.positions)))
    path = folder / f"{digest(study, trials)}.json"
    if not path.exists():
        when = datetime.now(UTC).isoformat(timespec="seconds")
        look = {"format": FORMAT, "experiment": name, "study": study, "trials": trials, "time": when}
        try:
            write_whole(path, json.dumps(look) + "\n")
        except InputError as error:
            raise InputError(f"{error}. It records looks at test sets; WORKBENCH_DATA names another folder.") from None
    return len(list(folder.glob("*.json")))
