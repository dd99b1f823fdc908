"""A study on disk: Optuna's journal, with one writer and one line a trial, so that a kill can tear only the last."""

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
from workbench.files import digest
from workbench.journal import drop_torn_line, writing
from workbench.tuning.experiment import NO_STRENGTH

FORMAT = 1
JOURNAL, STUDY = "study.log", "tuning"
OPENING = b'{"op_code":'  # of each of Optuna's lines
LATER = PLUG_INS, COMPUTED = "start's plug-ins", "what the start computes"  # not in an earlier release's identities


class _Held(JournalFileOpenLock):
    """Stands in for Optuna's lock file, which a kill would leave behind. The system frees the folder's own lock."""

    def __init__(self) -> None:
        pass

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


def _mend(path: Path) -> None:
    with path.open("ab+") as file:
        file.seek(0)
        if not OPENING.startswith(file.read(len(OPENING))):
            raise InputError(f"{path}: not a study's journal; choose another --out")
    drop_torn_line(path)


def _changes(stored: dict[str, str], identity: dict[str, str]) -> list[str]:
    """The later parts cover the whole start, so they are named only where nothing else differs."""
    changed = [name for name, part in identity.items() if stored.get(name) != part]
    return [name for name in changed if name not in LATER] or [name for name in changed if name in stored]


def another_study(folder: Path, changed: list[str]) -> InputError:
    return InputError(
        f"{folder}: holds a study of another experiment; these differ: {', '.join(changed)}. "
        "Choose another --out, or delete the folder."
    )


def followed(folder: Path, stored: dict[str, str], *identities: dict[str, str]) -> dict[str, str]:
    """The identity that the stored study has. It is refused if that is none of these."""
    if stored.get("objective") == digest("strength"):
        raise InputError(f"{folder}: holds a study whose objective {NO_STRENGTH}. Choose another --out.")
    identity = min(identities, key=lambda it: len(_changes(stored, it)))
    if changed := _changes(stored, identity):
        raise another_study(folder, changed)
    return identity


class TrialLog:
    """Open it only within `sole_writer`. A study that is under way may have one of the `earlier` identities instead."""

    def __init__(self, folder: Path, identity: dict[str, str], *earlier: dict[str, str]) -> None:
        self.path = folder / JOURNAL
        with writing(self.path):
            _mend(self.path)
            self._study = self._open()
            self.trials = list(self._study.get_trials(deepcopy=False))
            header = self._study.user_attrs.get("workbench")
            if not header or (not self.trials and header["identity"] != identity):  # with no trial, nothing can mix
                header = {"format": FORMAT, "id": uuid.uuid4().hex[:16], "identity": {} if self.trials else identity}
                self._study.set_user_attr("workbench", header)
        documents.check_format(header, str(self.path), FORMAT)
        self.identity = followed(folder, header["identity"], identity, *earlier)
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
        with writing(self.path):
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
