"""A study on disk: Optuna's journal, with one writer and one line a trial, so that a kill can tear only the last."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import optuna
from optuna.storages import JournalStorage
from optuna.storages.journal import BaseJournalBackend
from optuna.trial import FrozenTrial

from workbench.errors import InputError
from workbench.files import writing
from workbench.runs.journal import drop_torn_line

STUDY = "tuning"


class _Lines(BaseJournalBackend):
    """Optuna's own file, without its lock file, which a kill would leave behind. The run has locked the folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []

    def read_logs(self, log_number_from: int) -> list[dict[str, Any]]:
        return self.lines[log_number_from:]

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        with writing(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
            file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in logs)
        self.lines += logs


def read_study(path: Path) -> optuna.Study | None:
    """None where the journal holds no study yet."""
    try:
        storage = JournalStorage(_Lines(path))
        return optuna.load_study(study_name=STUDY, storage=storage) if optuna.get_all_study_names(storage) else None
    except (ValueError, KeyError, TypeError, AssertionError):
        raise InputError(f"{path}: damaged, or not a study's journal; choose another --out") from None


class _Stoppable(optuna.Study):
    """Optuna lets a callback stop a study only while Optuna itself runs the trials."""

    is_stopped = False

    def stop(self) -> None:
        self.is_stopped = True


class TrialLog:
    def __init__(self, path: Path, objectives: Sequence[str]) -> None:
        if path.exists():
            with writing(path):
                drop_torn_line(path)
        stored = read_study(path)
        if stored is None or not stored.get_trials(deepcopy=False):
            path.unlink(missing_ok=True)
        storage = JournalStorage(_Lines(path))
        if not path.exists():
            directions = [optuna.study.StudyDirection.MINIMIZE] * len(objectives)
            study = optuna.create_study(study_name=STUDY, storage=storage, directions=directions)
            study.set_user_attr("objectives", list(objectives))
        self._study = _Stoppable(STUDY, storage)
        self.trials = list(self._study.get_trials(deepcopy=False))

    def add(self, trial: FrozenTrial) -> None:
        self._study.add_trial(trial)
        self.trials.append(trial)

    def tell(self, callbacks: Sequence[Callable[..., Any]], trial: FrozenTrial) -> bool:
        """Let the callbacks hear of a trial, and return whether one has stopped the study."""
        for callback in callbacks:
            callback(self._study, trial)
        return self._study.is_stopped


@contextmanager
def quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
