"""The journal of a study by games: its identity, and then a line a step, so that a kill can tear only the last."""

import json
import os
import uuid
from pathlib import Path
from typing import NamedTuple

from workbench import documents
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.tuning.journal import refuse_changes, writing

FORMAT = 1
STEPS = "spsa.jsonl"


class Step(NamedTuple):
    signs: list[int]  # of each value's shift on the first side
    lead: int  # the first side's wins less its losses
    seconds: float
    error: str = ""  # why no games were played


def _step(line: bytes, size: int) -> Step:
    step = Step(**json.loads(line))
    if len(step.signs) != size or set(step.signs) - {1, -1} or step.lead not in range(-2, 3) or step.seconds < 0:
        raise ValueError
    return step


class Steps:
    """Open it only within `sole_writer`. `size` is the number of parameters."""

    def __init__(self, folder: Path, identity: dict[str, str], size: int) -> None:
        self.path, self.steps, number = folder / STEPS, list[Step](), 1
        with writing(self.path):
            stored = self.path.read_bytes() if self.path.exists() else b""
        *lines, torn = stored.split(b"\n")
        try:
            header = documents.table(json.loads(stored.partition(b"\n")[0] or "{}"), f"{self.path}:1")
            documents.check_format(header, str(self.path), FORMAT)
            self.id: str = header["id"] if stored else uuid.uuid4().hex[:16]
            if len(lines) > 1:  # with no step, nothing can mix
                refuse_changes(folder, dict(header["identity"]), identity)
            for number in range(2, len(lines) + 1):
                self.steps.append(_step(lines[number - 1], size))
        except InputError:
            raise
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{self.path}:{number}: damaged, or not a study's journal; choose another --out") from None
        if self.steps:
            with writing(self.path):
                os.truncate(self.path, len(stored) - len(torn))
        else:
            write_whole(self.path, json.dumps({"format": FORMAT, "id": self.id, "identity": identity}) + "\n")

    def add(self, step: Step) -> None:
        with writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(step._asdict()) + "\n")
        self.steps.append(step)
