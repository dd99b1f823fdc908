"""A study on disk: Optuna's journal, with one writer and one line a trial, so that a kill can tear only the last."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import optuna
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock
from optuna.trial import FrozenTrial

from workbench import documents
from workbench.errors import InputError

FORMAT = 1
JOURNAL, STUDY = "study.log", "tuning"
OPENING = b'{"op_code":'  # of each of Optuna's lines


class _Held(JournalFileOpenLock):
    """Stands in for Optuna's lock file, which a kill would leave behind. The system frees the folder's own lock."""

    def __init__(self) -> None:
        pass

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written: {error.strerror}. The same command will go on from here."
        ) from None


def _drop_torn_line(path: Path) -> None:
    with path.open("ab+") as file:
        file.seek(0)
        if not OPENING.startswith(file.read(len(OPENING))):
            raise InputError(f"{path}: not a study's journal; choose another --out")
        file.seek(0)
        whole = sum(len(line) for line in file if line.endswith(b"\n"))
    if whole < path.stat().st_size:
        os.truncate(path, whole)


class Journal:
    """Open it only within `sole_writer`. A study that is under way may have the `earlier` identity instead."""

    def __init__(self, folder: Path, identity: dict[str, str], earlier: dict[str, str] | None = None) -> None:
        self.path = folder / JOURNAL
        with _writing(self.path):
            _drop_torn_line(self.path)
            self._study = self._open()
            self.trials = list(self._study.get_trials(deepcopy=False))
            header = self._study.user_attrs.get("workbench")
            if not header or (not self.trials and header["identity"] != identity):  # with no trial, nothing can mix
                header = {"format": FORMAT, "id": uuid.uuid4().hex[:16], "identity": {} if self.trials else identity}
                self._study.set_user_attr("workbench", header)
        documents.check_format(header, str(self.path), FORMAT)
        self.is_earlier = bool(earlier and header["identity"].get("parameters") == earlier["parameters"])
        identity = earlier if earlier and self.is_earlier else identity
        if changed := [name for name, part in identity.items() if header["identity"].get(name) != part]:
            raise InputError(
                f"{folder}: holds a study of another experiment; these differ: {', '.join(changed)}. "
                "Choose another --out, or delete the folder."
            )
        self.id: str = header["id"]

    def _open(self) -> optuna.Study:
        try:
            storage = JournalStorage(JournalFileBackend(str(self.path), _Held()))
            if STUDY in optuna.get_all_study_names(storage):
                return optuna.load_study(study_name=STUDY, storage=storage)
        except (ValueError, KeyError, TypeError, AssertionError):
            raise InputError(f"{self.path}: damaged, or not a study's journal; choose another --out") from None
        return optuna.create_study(study_name=STUDY, storage=storage)

    def add(self, trial: FrozenTrial) -> None:
        with _writing(self.path):
            self._study.add_trial(trial)
        self.trials.append(trial)


@contextmanager
def quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
