"""The rounds of a training run: gather examples, fit, and measure the result on validation."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import chess
import numpy as np

from workbench.errors import InputError
from workbench.learning.models import Linear, Network
from workbench.learning.movemap import Examples, MoveMap, fit_movemap
from workbench.learning.patterns import Patterns
from workbench.learning.ranking import fit_ranking
from workbench.learning.sampling import Collector, Samples
from workbench.learning.target import Target
from workbench.measure import paired, strength
from workbench.measure.audit import audited, can_audit
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.orderers.orderer import Orderer, load
from workbench.orderers.weights import Weights
from workbench.progress import progress_bar
from workbench.searches.search import Search
from workbench.suites import Suite

Round = tuple[Orderer, list[dict[str, Any]]]  # what a round made, and its epochs
MOVEMAP_WEIGHT = 0.01  # where a MoveMap first joins a rule; `tune` can improve on it


@dataclass(frozen=True)
class Course:
    model: str
    label: str
    depth: int
    rounds: int
    epochs: int
    units: int
    density: float
    seed: int


@dataclass(frozen=True)
class Trainer:
    runner: Runner
    start: Orderer
    train: Suite
    validation: Suite
    course: Course
    search: Search

    def sample(self, orderer: Orderer, target: Target, suite: Suite, round_index: int) -> Samples:
        """From a round's share of the positions, or of the games where memory is kept along them."""
        course, searcher = self.course, KernelSearcher(target.with_features(orderer), self.search)
        where = target.index, target.key == "horizon", target.features
        collector = Collector(searcher, *where, course.label, course.density, course.seed)
        runs = groupby(enumerate(suite.positions), lambda it: (searcher.carries_memory and it[1].game) or it[0])
        games = [[position for _, position in run] for _, run in runs]
        share = games[round_index % len(games) :: course.rounds]
        parts = self.runner.workers.executor.map(
            partial(collector.sample, depth=course.depth, stop=self.runner.stop), share
        )
        unit = "games" if searcher.carries_memory else "positions"
        samples = Samples.join(list(progress_bar(len(share), unit, self.runner.progress, iterable=parts)))
        if not samples.first.any():
            raise InputError(f"the rule {target.name} never had a choice to make; use more positions or more depth")
        return samples

    def _model(self, features: Any, random: np.random.Generator) -> Linear | Network | Patterns:
        if self.course.model == "network":
            return Network(features, self.course.units, random)
        return Patterns(features) if self.course.model == "patterns" else Linear(features)

    def rule_rounds(self, target: Target) -> list[Round]:
        """Each round adds samples from the trees of the last one's orderer, since a new order meets new nodes."""
        course, random, current = self.course, np.random.default_rng(self.course.seed), self.start
        pools: tuple[list[Samples], list[Samples]] = [], []
        rounds = []
        for number in range(course.rounds):
            for pool, suite in zip(pools, (self.train, self.validation), strict=True):
                pool.append(self.sample(current, target, suite, number))
            train, validation = map(Samples.join, pools)
            model = self._model(train.features, random)
            epochs = fit_ranking(model, train, validation, course.label, course.epochs, random)
            current = target.with_model(self.start, model)
            rounds.append((current, epochs))
        return rounds

    def _best_moves(self, suite: Suite) -> Examples:
        counts = self.runner.run(KernelSearcher(load("classical"), self.search), suite.positions, self.course.depth)
        known = [(at, count.best_move) for at, count in zip(suite.positions, counts, strict=True) if count.best_move]
        if not known:
            raise InputError(f"{suite.name}: no position has a best move to learn")
        return Examples.of([at.board() for at, _ in known], [chess.Move.from_uci(move) for _, move in known])

    def movemap_rounds(self, rule: str | None) -> list[Round]:
        model = MoveMap(self.course.units, np.random.default_rng(self.course.seed))
        epochs = fit_movemap(model, self._best_moves(self.train), self._best_moves(self.validation), self.course.epochs)
        weights = Weights({name: array.astype(np.float16) for name, array in model.arrays.items()})
        changes: dict[str, Any] = {"terms": {"movemap": {"use": "movemap", "weights": weights}}}
        if "movemap" not in self.start.terms:
            name = rule or (self.start.rules[-1].name if self.start.rules else "moves")
            changes["rule"] = [{"name": name.removeprefix("rule."), "add": {"movemap": MOVEMAP_WEIGHT}}]
        return [(self.start.extended(changes), epochs)]

    def judge(self, rounds: list[Round]) -> list[dict[str, Any]]:
        """Each round's nodes and time against the start's, and its effective nodes where the search can be audited."""
        positions, depth = self.validation.positions, self.course.depth
        searchers = [KernelSearcher(orderer, self.search) for orderer in (self.start, *(made for made, _ in rounds))]
        base, *others = self.runner.run_all([(it, depth) for it in searchers], positions, cache=False)
        rows = []
        for number, (searcher, counts) in enumerate(zip(searchers[1:], others, strict=True), 1):
            paired.check_scores(searcher, counts, searchers[0], base, positions)
            found = paired.compare_counts(counts, base, positions)
            figures = {"positions": found.positions, "ratio": found.ratio, "low": found.low, "high": found.high}
            rows.append({"round": number, **figures, "time_ratio": paired.time_ratio(counts, base)})
        if can_audit(searchers[0]):
            base, *others = self.runner.run_all([(audited(it), depth) for it in searchers], positions)
            for row, counts in zip(rows, others, strict=True):
                found = paired.estimate(strength.log_costs(counts, base), paired.clusters(positions))
                row |= {"effective_ratio": found.ratio, "effective_low": found.low, "effective_high": found.high}
        return rows
