"""Weighing a trial, which is the objective that Optuna minimises.

A whole trial searches the training set, and its value is its ratio to the start. A probe of the sampler `climb`
searches only a few groups of that set. It notes its counts for the sampler, and ends as pruned.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

import numpy as np
import optuna
from optuna.pruners import WilcoxonPruner
from optuna.trial import Trial

from workbench.errors import InputError
from workbench.measure.estimates import clusters
from workbench.measure.paired import Paired
from workbench.measure.searcher import Count
from workbench.sides.side import Side
from workbench.suites import Position
from workbench.suites.position import by_game
from workbench.tuning.methods.measuring import Measurer, Positions
from workbench.tuning.methods.trial_notes import TrialNotes, add_notes
from workbench.tuning.methods.walker import Proposal
from workbench.tuning.planning.splits import first, mixed
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spec import Objective

MOST_PARTS = 16
LEAST_PART = 12  # positions
DIGITS = 9  # of a value
AHEAD = 16  # probes that are searched at once


class Misfit(Exception):
    """A trial's values are each in range, but do not fit together. Only that trial fails."""


def _nodes(count: Count) -> float:
    return math.nan if count.is_short else max(count.nodes, 1)


def parts_of(positions: Sequence[Position]) -> list[Positions]:
    """Cut the positions into parts of about one size, after each of which a trial can be pruned. No game is cut."""
    games = clusters(positions)
    game_starts = [place for place in range(1, len(games)) if games[place] != games[place - 1]]
    parts = min(MOST_PARTS, len(games) // LEAST_PART)
    cuts = {0, len(games)}
    for number in range(1, parts):
        even_cut = number * len(games) / parts
        cuts.add(next((start for start in game_starts if start >= even_cut), 0))
    return [tuple(positions[start:end]) for start, end in pairwise(sorted(cuts))]


class Weigher:
    def __init__(self, measurer: Measurer) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        positions = mixed(self.plan.sets["train"].positions, self.plan.spec.seed)
        self.groups = by_game(positions, self.plan.start.searcher.carries_memory)
        self.train = positions  # those of a whole trial
        if self.plan.climbs:  # take them from the end of the set, which the probes reach last
            backwards = [position for group in reversed(self.groups) for position in group]
            self.train = first(backwards, self.plan.train_size, self.plan.whole_games)
        self.parts = [tuple(self.train)] if self.plan.climbs else parts_of(self.train)
        self._ahead: list[list[float] | InputError] = []  # the results of the next probes, which are searched already

    def whole(self, trial: Trial) -> list[float]:
        """Weigh a whole trial, and return its value in each objective."""
        side = self._side_of(trial)
        if self.plan.objective == Objective.NODES_AND_TIME:  # Optuna cannot prune a study that has two objectives
            paired = self.measurer.against_start(side, tuple(self.train))
            self._note(trial, paired)
            return [self._ratio(paired), round(paired.time.ratio, DIGITS)]
        paired = self._in_parts(trial, side)
        self._note(trial, paired)
        return [self._ratio(paired)]

    def _side_of(self, trial: Trial) -> Side:
        try:
            if isinstance(self.plan.space, FunctionSpace):
                self.plan.space.note(trial, self.train, self.plan.spot_depth)
            return self.plan.trial_side(trial.params)
        except InputError as error:
            add_notes(trial, TrialNotes(error=str(error)))
            raise Misfit from None

    def _ratio(self, paired: Paired) -> float:
        return round(self.measurer.cost(paired).ratio, DIGITS)

    def _note(self, trial: Trial, paired: Paired) -> None:
        train = self.measurer.cost(paired)
        add_notes(trial, TrialNotes(positions=paired.size, train=train, train_ratio=self._ratio(paired)))

    def _in_parts(self, trial: Trial, side: Side) -> Paired:
        """Search the training set part by part, and let the pruner end the trial after any part but the last."""
        wants_each_part = isinstance(trial.study.pruner, WilcoxonPruner)  # the other pruners want the ratio so far
        so_far = None
        for part in self.parts:
            of_part = self.measurer.against_start(side, part, cache=False)
            so_far = so_far + of_part if so_far else of_part
            trial.report(self._ratio(of_part if wants_each_part else so_far), so_far.size)
            may_be_pruned = trial.number > 0 and part is not self.parts[-1]
            if may_be_pruned and trial.should_prune():
                self._note(trial, so_far)
                raise optuna.TrialPruned
        assert so_far
        return so_far

    def probe(self, trial: Trial, coming: Sequence[Proposal]) -> NoReturn:
        """Weigh a probe. `coming` has this probe and the next ones on the same groups, which are searched with it."""
        numbers = coming[0].groups
        assert numbers
        groups = [self.groups[number % len(self.groups)] for number in numbers]
        if not self._ahead:
            self._ahead = self._search(coming[:AHEAD], groups)
        logs = self._ahead.pop(0)
        if isinstance(logs, InputError):
            add_notes(trial, TrialNotes(error=str(logs)))
            raise Misfit
        add_notes(trial, TrialNotes(positions=sum(map(len, groups)), logs=logs, first_game=numbers.start))
        mean_log = np.nansum(logs) / max(np.isfinite(logs).sum(), 1)
        trial.report(math.exp(mean_log), len(groups))
        raise optuna.TrialPruned

    def _search(self, probes: Sequence[Proposal], groups: list[list[Position]]) -> list[list[float] | InputError]:
        """For each probe, return the mean log of its nodes in each group, or the error that refused its values."""
        sides: dict[int, Side] = {}
        found: dict[int, list[float] | InputError] = {}
        for place, probe in enumerate(probes):
            try:
                sides[place] = self.plan.trial_side(probe.point)
            except InputError as error:
                found[place] = error
        positions = [position for group in groups for position in group]
        sizes = np.array([len(group) for group in groups])
        group_starts = sizes.cumsum() - sizes
        counts = self.measurer.search(list(sides.values()), positions, cache=False, progress=False, alike=True)
        for place, by_depth in zip(sides, counts, strict=True):
            nodes = [[_nodes(count) for count in at_depth] for at_depth in by_depth]
            by_position = np.log(nodes).mean(axis=0)
            by_group = np.add.reduceat(by_position, group_starts) / sizes
            found[place] = by_group.round(5).tolist()
        return [found[place] for place in range(len(probes))]
