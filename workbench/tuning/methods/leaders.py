"""The sampler `climb` and `--grow` record their work as Optuna trials, so that Optuna's plots can show it.

Both methods keep a *leader*, which is the best candidate so far. The first leader is the *start*: the orderer or engine
before tuning. Every candidate that was compared with a leader becomes a trial.

**A trial's value** estimates the candidate's cost as a ratio to the start's. Candidates are measured on different
positions, so the value is calculated by way of a leader. A new leader's value is the previous leader's value, times the
ratio between the two on fresh positions. Any other candidate's value is the value of the leader that it was compared
with, times the ratio between the two on the positions that both have searched.

**A trial's state** matters because Optuna's plots read only complete trials. Three kinds of trial are marked complete:

- the leaders;
- the candidates of the first scan or round, each of which changes one parameter of the start, or adds one step to it;
- any other candidate that differs from the start by a single change, and beats the start.

So the plots show what each change does alone. All other trials are marked pruned. Otherwise Optuna would credit a
change with the gain that an earlier leader had made.

Optuna's measure of a parameter's importance asks only what sets the best trials apart, so it would rank the last small
change above a large change that came before it. To prevent that, if changing a parameter gained little, a leader's
trial records that parameter as a constant, with a range of one value.

Two kinds of trial are recorded without a value: a candidate that seems better than the leader but has not proved it,
and a candidate that seems better than the start but was searched on only a few positions. This ensures that Optuna's
best trial is always the leader.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from optuna.distributions import FloatDistribution, IntDistribution
from optuna.trial import TrialState, create_trial

from workbench.measure.estimates import Estimate
from workbench.tuning.findings import StopReason
from workbench.tuning.methods.probes import Groups, Prober
from workbench.tuning.methods.racing import NEGLIGIBLE, Gap, gap_on, gap_so_far
from workbench.tuning.methods.trial_log import TrialLog
from workbench.tuning.methods.trial_notes import DIGITS, TrialNotes, add_notes, notes_of
from workbench.tuning.planning import optuna_parts
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.space import Point

MINOR = 1 / 3  # of the largest gain that any one value has brought
NO_GAP = Gap(0, 0, 0)


@dataclass(frozen=True)
class Leader:
    point: Point
    trial: int = 0
    gap: Gap = NO_GAP  # to the start
    positions: int = 0  # on which it and the leaders before it proved themselves

    @property
    def estimate(self) -> Estimate:
        return self.gap.estimate(self.positions)


class Leaders:
    def __init__(self, prober: Prober, log: TrialLog) -> None:
        self.prober = prober
        assert not isinstance(prober.plan.space, FunctionSpace)
        self.space = prober.plan.space
        self.path = [Leader(self.space.start)]  # the start, and each leader since
        self.stop_reason: StopReason | None = None
        self._log = log
        self._callbacks = [optuna_parts.build("callbacks", given) for given in prober.plan.spec.callbacks]
        self._numbers = {}  # of the journal's trials, by a point's key and whether it is a leader's trial
        for trial in log.trials:
            notes = notes_of(trial)
            self._numbers[notes.point, notes.train is not None] = trial.number
        self._shown = {prober.key(self.space.start)}
        self._trials_since_a_gain = 0
        if not log.trials:
            self._add_leader(self.leader)

    @property
    def leader(self) -> Leader:
        return self.path[-1]

    def promote(self, point: Point, groups: Groups) -> None:
        """Make a point the leader, since it has beaten the last one on these groups."""
        last = self.leader
        gap = gap_on(self.prober, point, last.point, groups)
        leader = Leader(point, gap=last.gap.followed_by(gap), positions=last.positions + self.prober.size_of(groups))
        self.path.append(replace(leader, trial=self._add_leader(leader)))
        self._shown.add(self.prober.key(point))
        self._trials_since_a_gain = 0

    def show(self, points: Iterable[Point], against: Leader, is_survey: bool = False) -> None:
        """Make a trial of each of these points that has been measured, and has no trial yet.

        The points of a survey were chosen before any of them was measured.
        """
        for point in points:
            key = self.prober.key(point)
            if key in self._shown or not self.prober.groups_of(point):
                continue
            self._shown.add(key)
            if error := self.prober.errors.get(key):
                self._add(point, TrialState.FAIL, TrialNotes(point=key, error=error))
                continue
            gap = gap_so_far(self.prober, point, against.point)
            log_ratio = against.gap.mean + gap.mean
            least = self.leader.gap.mean if gap.is_reliable else 0
            has_value = gap.groups and log_ratio >= least
            ratio = round(math.exp(log_ratio), DIGITS) if has_value else None
            changes = [name for name, value in point.items() if value != self.space.start.get(name)]
            is_complete = has_value and len(changes) == 1 and (is_survey or log_ratio < -NEGLIGIBLE)
            state = TrialState.COMPLETE if is_complete else TrialState.PRUNED
            positions = self.prober.size_of(self.prober.groups_of(point))
            self._add(point, state, TrialNotes(positions, point=key, train_ratio=ratio))
            self._count_patience()

    def _count_patience(self) -> None:
        self._trials_since_a_gain += 1
        if 0 < (self.prober.plan.spec.patience or 0) <= self._trials_since_a_gain:
            self._stop("patience")

    def _stop(self, reason: StopReason) -> None:
        self.stop_reason = reason
        self.prober.is_stopped = True

    def _add_leader(self, leader: Leader) -> int:
        positions = self.prober.size_of(self.prober.groups_of(leader.point))
        ratio = round(leader.estimate.ratio, DIGITS)
        notes = TrialNotes(positions, point=self.prober.key(leader.point), train=leader.estimate, train_ratio=ratio)
        return self._add(leader.point, TrialState.COMPLETE, notes, self._minor_changes(leader))

    def _minor_changes(self, newest: Leader) -> list[str]:
        """Name the values that gained little on the path to a leader. Values that moved together share their gain."""
        gains = defaultdict[str, float](float)
        for before, after in pairwise([*self.path, newest]):
            moved = [name for name, value in after.point.items() if value != before.point.get(name)]
            for name in moved:
                gains[name] += (before.gap.mean - after.gap.mean) / len(moved)
        return [name for name, gain in gains.items() if gain < MINOR * max(gains.values())]

    def _add(self, point: Point, state: TrialState, notes: TrialNotes, fixed: Collection[str] = ()) -> int:
        """Return the trial's number. A resumed study has some of its trials in the journal already."""
        entry = notes.point, notes.train is not None
        if entry in self._numbers:
            return self._numbers[entry]
        params, distributions = self.space.as_trial(point)
        for name in fixed:
            if isinstance(distributions.get(name), IntDistribution):
                distributions[name] = IntDistribution(params[name], params[name])
            elif isinstance(distributions.get(name), FloatDistribution):
                distributions[name] = FloatDistribution(params[name], params[name])
        trial = create_trial(state=state, value=notes.train_ratio, params=params, distributions=distributions)
        trial.number = self._numbers[entry] = len(self._log.trials)
        add_notes(trial, notes)
        self._log.add(trial)
        if self._log.tell(self._callbacks, trial):
            self._stop("optuna")
        return trial.number
