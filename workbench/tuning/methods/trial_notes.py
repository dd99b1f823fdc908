"""What a study notes with each of Optuna's trials. The notes are stored as the trial's `user_attrs`."""

import math
from dataclasses import dataclass, field

from optuna.trial import FrozenTrial, Trial, TrialState

from workbench.measure.estimates import Estimate
from workbench.runs import storing
from workbench.tuning.findings import Check

DIGITS = 9  # of a trial's value


@dataclass(frozen=True)
class TrialNotes:
    """A trial of an Optuna sampler searches the training set itself. One of our own methods sums up some probes."""

    positions: int = 0  # that it was searched on
    seconds: float = 0.0
    train: Estimate | None = None  # against the start. Of our own methods' trials, only a leader's has it
    train_ratio: float | None = None  # the same, rounded as the trial's value is
    point: str = ""  # the hash by which the journal of probes knows its values
    error: str = ""  # why its values failed
    budget_hits: list[str] = field(default_factory=list)  # the positions that hit the node budget
    validation: Check | None = None  # the check that followed this trial, if one did


def is_feasible(trial: FrozenTrial) -> bool:
    return all(excess <= 0 for excess in trial.constraints.values())


def loss(trial: FrozenTrial) -> float:
    """A trial's value. It is infinite for a trial that cannot win."""
    return trial.values[0] if trial.state == TrialState.COMPLETE and is_feasible(trial) else math.inf


def notes_of(trial: FrozenTrial) -> TrialNotes:
    with storing.reading(f"trial {trial.number} of the study's journal is damaged"):
        return storing.from_document(TrialNotes, trial.user_attrs)


def add_notes(trial: Trial | FrozenTrial, notes: TrialNotes) -> None:
    """Set the notes that are not at their defaults, and leave the trial's other notes as they are."""
    blank = TrialNotes()
    for name, value in vars(notes).items():
        if value != getattr(blank, name):
            trial.set_user_attr(name, storing.as_document(value))
