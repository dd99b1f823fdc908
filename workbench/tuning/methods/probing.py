"""A study by one of our own methods, which choose their own probes: `climb`, or the growth of an order."""

import math
from datetime import timedelta

from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.tuning.findings import StopReason
from workbench.tuning.methods.allowance import Allowance, allowances
from workbench.tuning.methods.climb.climbing import Climb
from workbench.tuning.methods.growth import Grower
from workbench.tuning.methods.leaders import Leaders
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.probes import Prober
from workbench.tuning.methods.trail import Trail
from workbench.tuning.methods.trial_log import TrialLog
from workbench.tuning.methods.trial_notes import loss, notes_of
from workbench.tuning.methods.tried import Tried
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spaces.space import Point, Space


class Probing:
    def __init__(self, plan: Plan, run: Run, runner: Runner) -> None:
        assert run.folder
        self.plan = plan
        self.run = run
        self.measurer = Measurer(plan, runner)
        log = TrialLog(run.folder / layout.TRIALS_JOURNAL, plan.objective.measures)
        self.finished = log.trials  # it grows with the journal
        self.prober = Prober(self.measurer, run, self._show_progress)
        self.leaders = Leaders(self.prober, log)
        self.method: Climb | Grower
        if isinstance(plan.space, GrowthSpace):
            self.method = Grower(self.leaders, plan.space)
        else:
            assert isinstance(plan.space, Space)
            self.method = Climb(self.leaders, plan.space, plan.spec.seed)
        self.stop_reason: StopReason = "searches"  # `take_missing` sets it
        self._status = Status(self._standing, runner.progress, delay=0)
        self._trail = Trail(run, [{"searches": 0, "the best on train": 1}])

    def point(self, number: int) -> Point:
        """The values of this trial. Trial 0 is the start."""
        leaders = {leader.trial: leader.point for leader in self.leaders.path}
        return leaders.get(number, self.finished[number].params)

    def _spent(self) -> tuple[int, float]:
        """The positions and the seconds of all the probes, and of any trials that searched for themselves."""
        own = [notes for notes in map(notes_of, self.finished) if not notes.point]
        probes = self.prober.probes
        positions = sum(notes.positions for notes in own) + sum(self.prober.size_of(probe.groups) for probe in probes)
        return positions, sum(notes.seconds for notes in own) + sum(probe.seconds for probe in probes)

    def take_missing(self) -> None:
        """Run the method from its beginning. It searches only what the journal lacks."""
        positions, seconds = self._spent()
        spent = Allowance(positions * len(self.plan.depths), seconds)
        with self._status:
            for allowance in allowances(self.plan, self.run, spent):
                self.prober.begin(allowance)
                has_converged = self.method.run()
                self.stop_reason = self.leaders.stop_reason or self._reason(has_converged)

    def _reason(self, has_converged: bool) -> StopReason:
        if has_converged:
            return "converged"
        prober = self.prober
        by_searches = math.inf if prober.allowance.searches is None else prober.allowance.searches - prober.searches
        return "budget" if prober.searches_left < by_searches else "searches"

    @property
    def _share_spent(self) -> float:
        return self.prober.searches / max(self.prober.searches + self.prober.searches_left, 1)

    def _show_progress(self) -> None:
        self._trail.add({"searches": self.prober.searches, "the best on train": self.leaders.leader.estimate.ratio})
        self._status.update(min(self._share_spent, 1))

    def _standing(self) -> str:
        prober = self.prober
        seconds_left = max(prober.searches_left, 0) * prober.seconds / max(prober.searches, 1)
        left = timedelta(seconds=round(seconds_left))
        best = f"best so far {self.leaders.leader.estimate.ratio - 1:+.1%} on train"
        if self.plan.grows and (steps := list(self.leaders.leader.point)):
            best += f", after step {len(steps)}, {steps[-1]}"
        return f"{prober.searches:,} searches: {best}; up to {left} left"

    def _finalists(self) -> list[int]:
        if isinstance(self.method, Grower):
            return [leader.trial for leader in self.leaders.path[1:]]
        milestones = [leader.trial for leader in self.method.milestones]
        best = min(self.finished, key=loss)  # the last leader, unless the journal had trials before this method began
        return sorted({*milestones[:1], *milestones[-1:], best.number} - {0})

    def tried(self) -> Tried:
        positions, seconds = self._spent()
        method = self.method
        probes = self.prober.probes
        return Tried(
            trials=self.finished,
            finalists={number: self.point(number) for number in self._finalists()},
            positions=positions,
            seconds=seconds,
            stop_reason=self.stop_reason,
            idle=method.idle if isinstance(method, Climb) else [],
            errors=list(self.prober.errors.values()),
            budget_hits=[name for probe in probes for name in probe.budget_hits],
            passed_over=method.passed_over if isinstance(method, Grower) else [],
        )
