"""What a study by counts has tried, by any method. The verdict begins from this."""

from dataclasses import dataclass, field

from optuna.trial import FrozenTrial

from workbench.tuning.findings import Check, PassedOver, StopReason
from workbench.tuning.spaces.space import Point


@dataclass(frozen=True, kw_only=True)
class Tried:
    trials: list[FrozenTrial]
    finalists: dict[int, Point]  # by the numbers of their trials
    positions: int  # that it searched on the training set
    seconds: float
    stop_reason: StopReason
    idle: list[str]  # the parameters that changed no count
    errors: list[str]  # of the trials that failed
    budget_hits: list[str]
    curve: list[Check] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)  # the steps that growth did not take
