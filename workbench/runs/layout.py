"""The files in each kind of run's folder."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

Kind = Literal["count", "comparison", "match", "study", "training", "experiment", "diagnosis"]

HEADER = "run.json"
REPORT = "report.html"
CARD = "card.json"
PROGRESS = "progress.csv"
RESULT = "result.json.gz"
SUMMARY = "summary.json"
TRAINING = "training.json"
DIAGNOSIS = "diagnosis.json"
MATCH_JOURNAL = "match.jsonl"
SPSA_JOURNAL = "spsa.jsonl"
TRIALS_JOURNAL = "study.log"
PROBES_JOURNAL = "probes.jsonl"
ROUNDS_JOURNAL = "rounds.jsonl"
PGN = "games.pgn"
FAULTS = "faults.txt"
INPUTS = "inputs"
SIZES = "nodes-[0-9]*"  # the folders of a ladder's sizes
HELD_OUT = "match-????????"  # the folders of the matches that check a run
CELLS = "cells"
CELLS_JOURNAL = "cells.jsonl"
TABLE = "summary.csv"
EFFECTS = "effects.csv"
EXPERIMENT = "experiment.toml"
TRIAL_ROWS = "trials.csv"
TEST_ROWS = "test.csv"
SPSA_VALUES = "spsa.txt"

_EVERY = (HEADER, REPORT, CARD)
_ORDERERS = tuple(
    f"{name}{rest}"
    for name in ("start", "start-reference", "best", "trimmed")
    for rest in (".toml", "-search.toml", ".*.npz")
)
_SETS = ("train.epd", "validation.epd", "test.epd", "confirm-openings.epd")
_STUDY = (
    SUMMARY,
    TRIALS_JOURNAL,
    PROBES_JOURNAL,
    SPSA_JOURNAL,
    PROGRESS,
    FAULTS,
    EXPERIMENT,
    TRIAL_ROWS,
    TEST_ROWS,
    SPSA_VALUES,
    "best.patch",
)

# The names that a run of each kind may write, as patterns.
NAMES: dict[Kind, tuple[str, ...]] = {
    "count": (*_EVERY, RESULT, INPUTS),
    "comparison": (*_EVERY, RESULT, INPUTS, HELD_OUT),
    "match": (*_EVERY, MATCH_JOURNAL, PGN, FAULTS, SIZES),
    "study": (*_EVERY, *_STUDY, *_ORDERERS, *_SETS, INPUTS, HELD_OUT),
    "experiment": (*_EVERY, CELLS, CELLS_JOURNAL, TABLE, EFFECTS),
    "diagnosis": (*_EVERY, DIAGNOSIS),
    "training": (*_EVERY, TRAINING, ROUNDS_JOURNAL, "epochs.csv", "best.toml", "best.*.npz", "round-[0-9]*", "samples"),
}
_RESULTS = (RESULT, SUMMARY, TRAINING, DIAGNOSIS, TRIAL_ROWS, TEST_ROWS)
_JOURNALS = (
    MATCH_JOURNAL,
    SPSA_JOURNAL,
    TRIALS_JOURNAL,
    PROBES_JOURNAL,
    ROUNDS_JOURNAL,
    CELLS_JOURNAL,
    f"{SIZES}/{MATCH_JOURNAL}",
    f"{HELD_OUT}/{MATCH_JOURNAL}",
)


def is_reserved(kind: Kind, name: str) -> bool:
    """Whatever its letter case, which some systems ignore."""
    return any(fnmatchcase(name.lower(), pattern) for pattern in NAMES[kind])


def _found(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def data_files(folder: Path) -> list[Path]:
    """All that a run's report is made from."""
    return _found(folder, (HEADER, *_RESULTS, *_JOURNALS))


def has_work(folder: Path) -> bool:
    """Whether it holds a result, or a journal with more than its head."""
    for path in _found(folder, _JOURNALS):
        head = 2 if path.name == TRIALS_JOURNAL else 1  # Optuna's journal names its study first
        with path.open("rb") as file:
            if all(file.readline().endswith(b"\n") for _ in range(head + 1)):
                return True
    return bool(_found(folder, _RESULTS))
