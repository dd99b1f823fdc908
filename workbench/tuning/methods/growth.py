"""`tune --grow` finds what an orderer lacks. It adds steps one at a time, for as long as a step is worth its cost.

A *step* is one change from a catalogue, such as a new rule or a new term. The *leader* is the best orderer so far,
which at first is the orderer that you gave, the *start*. In a *race*, several orderers search the same training
positions, and those that fall behind drop out as more positions are added. Each round has three stages.

1. **Fitting.** Each step is given scores or weights that suit the leader's move scores. That gives a few variants of
   the step, such as the possible places for a new rule, or the possible weights of a new term. A small race picks each
   step's best variant.
2. **The race.** Those variants race against each other and the leader, on fresh positions. An orderer's cost is the
   geometric mean of its nodes and its time. Time alone would overstate what ordering costs, because a node of the
   workbench's search takes little time. The mean approximates the time in an engine whose nodes take twice as long.
3. **The check.** The winner of the race is compared with the leader again, on positions that had no part in choosing
   it. It becomes the new leader if its cost is clearly lower, by at least half a percent, and it is no slower than the
   start. If it saves no nodes, it must save 3% of the time, since a smaller saving could be an accident of where its
   code lies in memory.

The first round tries all the steps. Each later round tries the eight steps that did best when they were last tried.
Dropping a rule or a term of the leader also counts as a step, and so does halving or doubling one of its weights.

Growth ends when every step has failed against the same leader, or when the budget is spent. The steps that were taken
form a *path* from the start. The orderer after each step is then measured on the validation set. The best of these
orderers is the winner, and any later steps are discarded.

Times vary a little from run to run, so two studies with the same seed may take different paths. A resumed study keeps
the path that it had already taken.
"""

import math

from workbench.errors import warn
from workbench.measure import noise
from workbench.tuning.findings import PassedOver
from workbench.tuning.growing.fitting import DoesNotApply, Fitter
from workbench.tuning.growing.step import Step
from workbench.tuning.methods.leaders import Leaders
from workbench.tuning.methods.probes import Groups, Sample
from workbench.tuning.methods.racing import Gap, Sizes, duel, gap_on, gap_so_far, race, shared_groups
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spaces.space import Point

SCALE_POSITIONS = 12  # on which the leader's scores are sampled
MOST_SCALE_DEPTH = 5
AT_A_TIME = 8  # steps, in a round after the first

FIT_SIZES = Sizes(24, 150)
RACE_SIZES = Sizes(64, 1000)
DUEL_SIZES = Sizes(160, 1600)
FULL_BUDGET = 40_000  # groups, below which all these sizes shrink
LEAST_SIZE = 4

LEAST_GAIN = 0.005
LEAST_GAIN_IN_TIME_ALONE = 1.5 * noise.BETWEEN_RUNS
LEAD = 2  # standard errors


class Grower:
    def __init__(self, leaders: Leaders, space: GrowthSpace) -> None:
        self.leaders = leaders
        self.prober = leaders.prober
        self.space = space
        self.hopes: dict[str, float] = {}  # for each step, the least cost that its last race left room for
        self.failed: set[str] = set()  # the steps that have failed against this leader
        self._last_tries: dict[str, PassedOver] = {}
        self._log_time = 0.0  # the leader's, against the start's
        self._share = 1.0  # of the full sizes
        self._fitter = self._new_fitter()

    @property
    def centre(self) -> Point:
        return self.leaders.leader.point

    @property
    def passed_over(self) -> list[PassedOver]:
        """The steps that were not taken, each as it did when it was last tried."""
        return [last_try for name, last_try in self._last_tries.items() if name not in self.centre]

    def _new_fitter(self) -> Fitter:
        positions = [group[0] for group in self.prober.groups[:SCALE_POSITIONS]]
        depth = min(max(self.prober.plan.depths), MOST_SCALE_DEPTH)
        return Fitter(self.space.orderer(self.centre), positions, depth)

    def _sizes(self, full: Sizes) -> Sizes:
        return Sizes(*(max(round(size * self._share), LEAST_SIZE) for size in full))

    def run(self) -> bool:
        """Spend the prober's allowance. Return whether it ended early, since no step was left that gains."""
        self._share = min(self.prober.left / FULL_BUDGET, 1)
        self.failed.clear()
        while steps := self._next_steps():
            if not self._round(steps):
                return False
        return True

    def _next_steps(self) -> list[Step]:
        """All the catalogue's steps that have never raced, and then the most hopeful of the others."""
        catalogue = self.space.catalogue
        own = catalogue.own_steps(self.space.orderer(self.centre))
        if self.centre:  # what a step has just brought is seldom worth changing
            self.hopes = {step.name: 0 for step in own} | self.hopes
        closed = self.failed | self.centre.keys()
        steps = [step for step in (*catalogue.steps, *own) if step.name not in closed]
        new = [step for step in steps if step.name not in self.hopes]
        known = sorted((step for step in steps if step.name in self.hopes), key=lambda step: self.hopes[step.name])
        return new + known[:AT_A_TIME]

    def _round(self, steps: list[Step]) -> bool:
        """Race these steps, and take the best if it repays its cost. Return whether the budget had room for that."""
        before = self.leaders.leader
        sizes = self._sizes(RACE_SIZES)
        points: list[Point] = []
        for step in steps:
            if self.prober.left < (len(points) + 2) * 2 * sizes.first:  # the race needs the rest
                break
            if point := self._best_variant(step):
                points.append(point)
        if not points:
            return all(step.name in self.failed for step in steps)
        sample = Sample(self.prober)
        finalists = race(self.prober, [before.point, *points], sample, sizes, before.point, LEAST_GAIN)
        if not all(shared_groups(self.prober, point, before.point) for point in points):
            return False
        for point in points:
            self._note(point, shared_groups(self.prober, point, before.point))
        hopeful = [point for point in points if self._is_hopeful(point)]
        self.failed |= {list(point)[-1] for point in points if point not in hopeful}
        ranked = [point for point in finalists if point in hopeful] + sorted(hopeful, key=self._mean_gap)
        has_room = not ranked or self._challenge(ranked[0])
        self.leaders.show(points, before, is_survey=True)
        return has_room

    def _best_variant(self, step: Step) -> Point | None:
        try:
            variants = self._fitter.variants(step)
        except DoesNotApply as cause:
            if step in self.space.catalogue.added and step.name not in self._last_tries:
                warn(f"the step {step.name} cannot be applied to the current orderer: {cause}")
            self._last_tries.setdefault(step.name, PassedOver(step.name, step.description, cause=str(cause)))
            self.failed.add(step.name)
            return None
        points = self.space.add(self.centre, step, variants)
        finalists = race(self.prober, points, Sample(self.prober), self._sizes(FIT_SIZES), negligible=LEAST_GAIN)
        return (finalists or points)[0]

    def _mean_gap(self, point: Point) -> float:
        return gap_so_far(self.prober, point, self.centre).mean

    def _is_hopeful(self, point: Point) -> bool:
        gap = gap_so_far(self.prober, point, self.centre)
        return gap.is_ahead(1) and gap.mean < -LEAST_GAIN

    def _gaps(self, point: Point, groups: Groups) -> tuple[Gap, Gap, Gap]:
        """Against the leader: in cost, in nodes and in time."""
        logs = self.prober.measure([point, self.centre], groups)
        cost = gap_on(self.prober, point, self.centre, groups)
        return cost, Gap.between(*logs.nodes), Gap.between(*logs.times)

    def _note(self, point: Point, groups: Groups) -> None:
        step, variant = self.space.last_step(point)
        cost, nodes, time = self._gaps(point, groups)
        self.hopes[step.name] = cost.mean - cost.error if cost.groups > 1 else math.inf
        if error := self.prober.errors.get(self.prober.key(point)):
            self._last_tries[step.name] = PassedOver(step.name, step.description, cause=error)
            return
        positions = self.prober.size_of(groups)
        figures = nodes.estimate(positions), time.estimate(positions)
        self._last_tries[step.name] = PassedOver(step.name, step.description, variant.fit, *figures)

    def _challenge(self, point: Point) -> bool:
        """Make this point the leader if it repays its cost. Return whether the budget had room to find that out."""
        groups = duel(self.prober, point, self.centre, self._sizes(DUEL_SIZES), LEAST_GAIN)
        if not groups:
            return False
        self._note(point, groups)
        cost, nodes, time = self._gaps(point, groups)
        saves = nodes.is_ahead(LEAD) or time.mean < -LEAST_GAIN_IN_TIME_ALONE
        is_quick = self._log_time + time.mean <= 0
        if cost.is_ahead(LEAD) and cost.mean < -LEAST_GAIN and saves and is_quick:
            self.leaders.promote(point, groups)
            self._log_time += time.mean
            self.failed.clear()
            self._fitter = self._new_fitter()
        else:
            self.failed.add(list(point)[-1])
        return True
