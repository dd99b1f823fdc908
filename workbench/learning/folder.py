"""A training's folder: its journal with a line a round, each round's orderer, and its samples while it runs.

`best.toml` has its weights beside it, in a versioned `.npz` of float arrays that loads without pickle. `epochs.csv` has
the losses, `training.json` the plan and the sets' hashes, and `rounds.jsonl` (format 1) a line for each `round-N.toml`.
"""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.files import sole_writer
from workbench.journal import Journal

FORMAT = 1
ROUNDS, SAMPLES = "rounds.jsonl", "samples"
JOURNALS = (ROUNDS, "study.log", "spsa.jsonl")  # of the runs that write a best.toml
RESULTS = ("best.toml", "epochs.csv", "training.json")


@dataclass(frozen=True)
class Round:
    epochs: list[dict[str, Any]]
    random: dict[str, Any]  # the state of the generator after it


def _journal(folder: Path) -> Journal[Round]:
    return Journal(folder / ROUNDS, FORMAT, lambda line: Round(**line), "a training's journal")


def _obstacle(folder: Path, identity: Mapping[str, str]) -> str:
    if documents.exists(folder / ROUNDS):
        journal = _journal(folder)
        changed = [name for name in identity if journal.header.get("identity", {}).get(name) != identity[name]]
        return f"{folder}: holds another training, which differs in {changed[0]}" if changed and journal.entries else ""
    taken = [name for name in (*RESULTS, SAMPLES, "round-1.toml", *JOURNALS) if documents.exists(folder / name)]
    return f"{folder / taken[0]}: is no part of this training, and would be overwritten" if taken else ""


def holds(folder: Path, identity: Mapping[str, str]) -> bool:
    return documents.exists(folder / ROUNDS) and _journal(folder).header.get("identity") == identity


def own_folder(identity: Mapping[str, str]) -> Path:
    """runs/train, or else runs/train-2 and so on: the first that is free, or holds this very training."""
    folders = (Path("runs", f"train-{number}" if number > 1 else "train") for number in count(1))
    return next(folder for folder in folders if not _obstacle(folder, identity))


@contextmanager
def opened(folder: Path | None, identity: Mapping[str, str]) -> Iterator[tuple[Path, Journal[Round]]]:
    """Checked before any work. Without a folder, all is kept in a temporary one."""
    with TemporaryDirectory() as scratch, sole_writer(folder := folder or Path(scratch)):
        if obstacle := _obstacle(folder, identity):
            raise InputError(f"{obstacle}; choose another --out")
        journal = _journal(folder)
        if journal.header.get("identity") != identity:
            shutil.rmtree(folder / SAMPLES, ignore_errors=True)
        journal.begin({"format": FORMAT, "identity": identity})
        (folder / SAMPLES).mkdir(exist_ok=True)
        yield folder, journal
        shutil.rmtree(folder / SAMPLES)
