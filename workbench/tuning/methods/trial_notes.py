"""What a study notes with each of Optuna's trials. The notes are stored as the trial's `user_attrs`."""

from dataclasses import dataclass, field

from optuna.trial import FrozenTrial, Trial

from workbench.measure.estimates import Estimate
from workbench.runs import storing
from workbench.tuning.findings import Check


@dataclass(frozen=True)
class TrialNotes:
    """A whole trial searches the training set, and has `train`. A probe searches a few groups of it, and has `logs`."""

    positions: int = 0  # that it searched
    seconds: float = 0.0
    train: Estimate | None = None  # against the start
    train_ratio: float | None = None  # the same, rounded as the trial's value is
    logs: list[float] | None = None  # for each group, the mean log of its nodes
    first_game: int | None = None  # the number of the first of those groups, under the journal's name for it
    error: str = ""  # why its values were refused
    budget_hits: list[str] = field(default_factory=list)  # the positions that hit the node budget
    validation: Check | None = None  # the check that followed this trial, if one did


def notes_of(trial: FrozenTrial) -> TrialNotes:
    with storing.reading(f"trial {trial.number} of the study's journal is damaged"):
        return storing.from_document(TrialNotes, trial.user_attrs)


def add_notes(trial: Trial | FrozenTrial, notes: TrialNotes) -> None:
    """Set the notes that are not at their defaults, and leave the trial's other notes as they are."""
    blank = TrialNotes()
    for name, value in vars(notes).items():
        if value != getattr(blank, name):
            trial.set_user_attr(name, storing.as_document(value))
