"""What a training finds. The fields are the keys of `training.json`."""

from dataclasses import dataclass
from typing import Any

from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence
from workbench.measure.estimates import Estimate
from workbench.suites import SetLabel


@dataclass(frozen=True, kw_only=True)
class RoundRatio(Estimate):
    """One round's orderer against the start, on the validation set."""

    round: int  # from 1
    time_ratio: float | None = None


@dataclass(frozen=True)
class TrainingFindings:
    version: str  # of the workbench
    unit: str  # of the rounds' ratios
    rounds: list[RoundRatio]
    plan: dict[str, Any]  # the options of the training, with their defaults filled in
    start: dict[str, Any]  # what it says of itself
    sets: list[SetLabel]  # train and validation

    @property
    def best_round(self) -> RoundRatio:
        return min(self.rounds, key=lambda ratio: ratio.ratio)


def decide_training(findings: TrainingFindings) -> Decision:
    best = findings.best_round
    name = f"Round {best.round}"
    evidence = Evidence(name, "the start", cost=best, unit=findings.unit, tuned=True, held_out=False)
    if best.ratio >= 1:
        evidence = Evidence(name, "the start", tuned=True, objection="No round beat the start.")
    return decide(evidence, as_tuned=True)
