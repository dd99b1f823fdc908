"""The objective that Optuna minimises: a trial's cost on train, as a ratio to the start's."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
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
from workbench.tuning.function_space import FunctionSpace
from workbench.tuning.measuring import Measurer, Positions
from workbench.tuning.splits import first, mixed
from workbench.tuning.walker import Probe

MOST_PARTS = 16
LEAST_PART = 12  # positions
DIGITS = 9  # of a value
AHEAD = 16  # probes that are searched at once


class Misfit(Exception):
    """A trial's values are each in range, but do not fit together. Only that trial fails."""


def _nodes(count: Count) -> float:
    return math.nan if count.is_short else max(count.nodes, 1)


def parts_of(positions: Sequence[Position]) -> list[Positions]:
    """In pieces of about one size, cut between games."""
    games = clusters(positions)
    between = [at for at in range(1, len(games)) if games[at] != games[at - 1]]
    parts = min(MOST_PARTS, len(games) // LEAST_PART)
    cuts = {next((at for at in between if at >= number * len(games) / parts), 0) for number in range(1, parts)}
    return [tuple(positions[first:end]) for first, end in pairwise(sorted({0, *cuts, len(games)}))]


class Weigher:
    def __init__(self, measurer: Measurer) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        positions = mixed(self.plan.sets["train"].positions, self.plan.spec.seed)
        carries_memory = self.plan.start.searcher.carries_memory
        self.games = [list(game) for _, game in groupby(positions, lambda at: (carries_memory and at.game) or object())]
        self.train = positions
        if self.plan.climbs:  # from the end, which its other trials reach last
            backwards = [position for game in reversed(self.games) for position in game]
            self.train = first(backwards, self.plan.train_size, self.plan.whole_games)
        self.parts = [tuple(self.train)] if self.plan.climbs else parts_of(self.train)
        self._ahead: list[list[float] | InputError] = []  # of the probes that were searched beside an earlier one

    def side_of(self, trial: Trial) -> Side:
        try:
            if isinstance(self.plan.space, FunctionSpace):
                self.plan.space.note(trial, self.train, self.plan.spot_depth)
            return self.plan.trial_side(trial.params)
        except InputError as error:
            trial.set_user_attr("positions", 0)
            trial.set_user_attr("error", str(error))
            raise Misfit from None

    def _ratio(self, paired: Paired) -> float:
        return round(self.measurer.cost(paired).ratio, DIGITS)

    def _note(self, trial: Trial, paired: Paired) -> None:
        trial.set_user_attr("train_ratio", self._ratio(paired))
        trial.set_user_attr("train", dict(self.measurer.cost(paired).figures))
        trial.set_user_attr("positions", len(paired.games))

    def _in_parts(self, trial: Trial, side: Side) -> Paired:
        """It reports after each part. Optuna's `WilcoxonPruner` is told that part's own ratio, as it expects."""
        so_far = None
        for part in self.parts:
            own = self.measurer.against_start(side, part, cache=False)
            so_far = so_far + own if so_far else own
            told = own if isinstance(trial.study.pruner, WilcoxonPruner) else so_far
            trial.report(self._ratio(told), len(so_far.games))
            if part is not self.parts[-1] and trial.number and trial.should_prune():
                self._note(trial, so_far)
                raise optuna.TrialPruned
        assert so_far
        return so_far

    def whole(self, trial: Trial) -> list[float]:
        """Its value in each objective. With two, Optuna takes no report on the way."""
        side = self.side_of(trial)
        if self.plan.objective != "nodes,time":
            self._note(trial, paired := self._in_parts(trial, side))
            return [self._ratio(paired)]
        self._note(trial, paired := self.measurer.against_start(side, tuple(self.train)))
        return [self._ratio(paired), round(paired.time.ratio, DIGITS)]

    def _search(self, probes: Sequence[Probe], games: list[list[Position]]) -> list[list[float] | InputError]:
        """For each probe, the mean log of the nodes in each game."""
        sides: dict[int, Side] = {}
        found: dict[int, list[float] | InputError] = {}
        for place, probe in enumerate(probes):
            try:
                sides[place] = self.plan.trial_side(probe.point)
            except InputError as error:
                found[place] = error
        positions = [position for game in games for position in game]
        sizes = np.array([len(game) for game in games])
        counts = self.measurer.search(list(sides.values()), positions, cache=False, progress=False, alike=True)
        for place, by_depth in zip(sides, counts, strict=True):
            logs = np.log([[_nodes(count) for count in row] for row in by_depth]).mean(axis=0)
            found[place] = (np.add.reduceat(logs, sizes.cumsum() - sizes) / sizes).round(5).tolist()
        return [found[place] for place in range(len(probes))]

    def probe(self, trial: Trial, coming: Sequence[Probe]) -> NoReturn:
        """A trial on a few games, which has no value of its own. `coming` begins with it, and all have those games."""
        games = [self.games[number % len(self.games)] for number in coming[0].games or ()]
        self._ahead = self._ahead or self._search(coming[:AHEAD], games)
        logs = self._ahead.pop(0)
        if isinstance(logs, InputError):
            trial.set_user_attr("error", str(logs))
            raise Misfit
        trial.set_user_attr("logs", logs)
        trial.set_user_attr("first_game", (coming[0].games or range(0)).start)
        trial.set_user_attr("positions", sum(map(len, games)))
        trial.report(math.exp(np.nan_to_num(logs).sum() / max(np.isfinite(logs).sum(), 1)), len(games))
        raise optuna.TrialPruned
