"""`train` learns how one rule of an orderer should score its moves, from examples that it takes from real searches.

A training runs in rounds. Each round samples nodes, and fits a model to them.

1. **Sampling.** Zero-window nodes are drawn at random from the last two iterations of each search. Nodes with more
   depth left are drawn more often. At each such node, the moves that the rule scores are searched, to find which of
   them cut off and how many nodes each costs. The transposition table and the orderer's memory are frozen meanwhile.
   With `--label cheapest`, only the orderer's first six moves and a random fifth of the others are searched.
2. **Fitting.** The optimiser Adam fits the model until the loss on the validation set stops falling. The loss treats
   the move order as random: each move is picked with a probability in proportion to exp(score), as in a softmax.
   `--label` selects the loss:
   - `cheapest`: the log of the expected number of nodes until the cutoff.
   - `best`: the cross-entropy of the best move.
   - `refutation`: the cross-entropy of the moves that cut off. Besides the moves there is one more choice, with a fixed
     score of 0, which stands for "no move cuts off". So a move's score becomes the log odds that it is a refutation.
3. **The next round** samples another part of the positions with the orderer that the last round made, because a new
   order leads the search to different nodes. The model is then fitted to the samples of all the rounds so far.

At the end, the round whose orderer needs the fewest nodes on the validation set is kept. If no round beats the starting
orderer, that orderer is kept. In a search that prunes, fewer nodes can mislead, so test the result by games.

The same seed gives the same weights on the same kind of processor. The same weights give the same node counts on any
processor.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import chess
import numpy as np

from workbench.errors import InputError
from workbench.files import writing
from workbench.learning import store
from workbench.learning.findings import RoundRatio
from workbench.learning.models import Linear, Network
from workbench.learning.movemap import Examples, MoveMap, fit_movemap
from workbench.learning.patterns import Patterns
from workbench.learning.ranking import NODES_A_BATCH, fit_ranking
from workbench.learning.sampling import Collector, Samples
from workbench.learning.spec import Course
from workbench.learning.target import Target
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.orderers.orderer import Orderer, load
from workbench.orderers.weights import Weights
from workbench.progress import progress_bar
from workbench.runs.journal import Journal
from workbench.searches.search import Search
from workbench.sides.pairing import pair
from workbench.sides.side import Side
from workbench.suites import Suite
from workbench.suites.position import by_game

Made = tuple[Orderer, list[dict[str, Any]]]  # what a round made, and its epochs
SAMPLES = "samples"  # their folder
MOVEMAP_WEIGHT = 0.01  # where a MoveMap first joins a rule; `tune` can improve on it


@dataclass(frozen=True)
class Round:
    epochs: list[dict[str, Any]]
    random: dict[str, Any]  # the state of the generator after it


@dataclass(frozen=True)
class Trainer:
    runner: Runner
    start: Orderer
    train: Suite
    validation: Suite
    course: Course
    search: Search
    folder: Path

    def sample(self, orderer: Orderer, target: Target, suite: Suite, round_index: int) -> Iterator[Samples]:
        """From a round's share of the positions, or of the games where memory is kept along them."""
        course = self.course
        searcher = KernelSearcher(target.with_features(orderer), self.search, all_terms=True)
        where = target.index, target.key == "horizon", target.features
        collector = Collector(searcher, *where, course.label, course.density, course.seed)
        games = by_game(suite.positions, searcher.carries_memory)
        share = games[round_index % len(games) :: course.rounds]
        has_choice = False
        tasks = ((collector.sample, game, course.depth, self.runner.stop) for game in share)
        parts = self.runner.workers.in_order(tasks)
        unit = "games" if searcher.carries_memory else "positions"
        for part in progress_bar(len(share), unit, self.runner.progress, iterable=parts):
            has_choice |= part.first.any()
            yield part
        if not has_choice:
            raise InputError(
                f"no sampled node gave the rule {target.name} a choice between moves, so there is nothing to learn; "
                "use more positions or a greater depth"
            )

    def _model(self, features: Any, random: np.random.Generator) -> Linear | Network | Patterns:
        if self.course.model == "network":
            return Network(features, self.course.units, random)
        return Patterns(features) if self.course.model == "patterns" else Linear(features)

    def _rule_round(self, target: Target, current: Orderer, number: int, random: np.random.Generator) -> Made:
        """It adds samples from the trees of the last round's orderer, since a new order meets new nodes."""
        pools = []
        for name, suite in {"train": self.train, "validation": self.validation}.items():
            paths = [self.folder / SAMPLES / f"{name}-{at + 1}.bin" for at in range(number + 1)]
            if not paths[-1].exists():
                store.write(paths[-1], self.sample(current, target, suite, number))
            pools.append(store.SampleFiles(paths, len(target.features)))
        model = self._model(pools[0].head(), random)
        with writing(self.folder / SAMPLES), TemporaryFile(dir=self.folder / SAMPLES) as scratch:
            train, validation = (pool.batches(NODES_A_BATCH, random, scratch) for pool in pools)
            epochs = fit_ranking(model, train, validation, self.course.label, self.course.most_epochs, random)
        return target.with_model(self.start, model), epochs

    def rounds(self, journal: Journal[Round], target: Target | None, rule: str | None) -> list[Orderer]:
        """Each round's orderer. Those that the journal has are read from the folder. With no `target`, a MoveMap."""
        random = np.random.default_rng(self.course.seed)
        made = list[Orderer]()
        for number in range(self.course.rounds if target else 1):
            path = self.folder / f"round-{number + 1}.toml"
            if number < len(journal.entries):
                orderer = load(path)
                random.bit_generator.state = journal.entries[number].random
            else:
                last = made[-1] if made else self.start
                orderer, epochs = self._rule_round(target, last, number, random) if target else self._movemap(rule)
                orderer.save(path)
                journal.add(Round(epochs, dict(random.bit_generator.state)))
            made.append(orderer)
        return made

    def _best_moves(self, suite: Suite) -> Examples:
        counts = self.runner.run(KernelSearcher(load("classical"), self.search), suite.positions, self.course.depth)
        known = [(at, count.best_move) for at, count in zip(suite.positions, counts, strict=True) if count.best_move]
        if not known:
            raise InputError(f"{suite.name}: no position has a best move to learn")
        return Examples.of([at.board() for at, _ in known], [chess.Move.from_uci(move) for _, move in known])

    def _movemap(self, rule: str | None) -> Made:
        model = MoveMap(self.course.units, np.random.default_rng(self.course.seed))
        epochs = fit_movemap(
            model, self._best_moves(self.train), self._best_moves(self.validation), self.course.most_epochs
        )
        weights = Weights({name: array.astype(np.float16) for name, array in model.arrays.items()})
        changes: dict[str, Any] = {"terms": {"movemap": {"use": "movemap", "weights": weights}}}
        if "movemap" not in self.start.terms:
            name = rule or (self.start.rules[-1].name if self.start.rules else "moves")
            changes["rule"] = [{"name": name.removeprefix("rule."), "add": {"movemap": MOVEMAP_WEIGHT}}]
        return self.start.extended(changes), epochs

    def judge(self, rounds: list[Orderer]) -> list[RoundRatio]:
        """Measure each round's nodes and time against the start's."""
        positions = self.validation.positions
        start, *sides = [Side(KernelSearcher(orderer, self.search), orderer.name) for orderer in (self.start, *rounds)]
        searches = [(side.searcher, self.course.depth) for side in (start, *sides)]
        base, *others = self.runner.run_all(searches, positions, cache=False)
        ratios = []
        for number, (side, counts) in enumerate(zip(sides, others, strict=True), 1):
            paired = pair(side, [counts], start, [base], positions)
            ratios.append(RoundRatio(*paired.nodes.arguments, round=number, time_ratio=paired.time.ratio))
        return ratios
