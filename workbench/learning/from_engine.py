"""Fits the add-on to nodes that a user's engine draws from its own games, on top of that engine's history.

The engine plays 12 plies from each position, and samples count from the third, when its histories are warm. Its option
`Samples` is set to 20,000 over the density. A sample is `info string workbench-sample 1`, and then nine numbers for
each move: whether it refutes, its history, and the seven cells that it reads. Only the order is learned.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.errors import InputError
from workbench.learning.losses import Labels
from workbench.learning.models import Linear
from workbench.learning.patterns import STARTS, Patterns
from workbench.learning.ranking import NODES_A_BATCH, fit_ranking
from workbench.learning.sampling import Samples
from workbench.learning.trainer import Course
from workbench.matches.scoresheet import by_rule
from workbench.measure import paired
from workbench.measure.runner import Runner
from workbench.measure.searcher import Stop
from workbench.orderers.orderer import Orderer
from workbench.orderers.terms._vectors import OUTPUT_UNIT
from workbench.orderers.terms.patterns import SHAPES
from workbench.progress import progress_bar
from workbench.suites import Position, Suite
from workbench.uci.external import UciEngine

PREFIX, OPTION = "info string workbench-sample 1", "Samples"
TURNS, COLD_TURNS = 12, 2  # of the game from each position; the first only fill the engine's histories
ONE_IN = 20_000  # nodes, at a density of 1
LEAST_NODES = 100


def _node(line: str, name: str) -> Any:
    """A row a move: whether it refutes, its history, and its cell in each table but `outlook`."""
    try:
        rows = np.array(line.split()[4:], np.int32).reshape(-1, len(SHAPES) + 1)
        if np.isin(rows[:, 0], (0, 1)).all() and ((STARTS[1:-1] <= rows[:, 2:]) & (rows[:, 2:] < STARTS[2:])).all():
            return rows
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{name}: printed a sample that the add-on cannot have written: {line[:100]!r}")


def _game(engine: UciEngine, opening: Position, depth: int, stop: Stop) -> list[Any]:
    """The sampled nodes where the order matters: some moves refute, and some do not."""
    board, texts = opening.board(), list[str]()
    with engine.running(stop) as client:
        client.new_game(stop)
        for turn in range(TURNS):
            if by_rule(board):
                break
            position = " ".join([board.root().fen(), "moves", *map(str, board.move_stack)]).removesuffix(" moves")
            answer = client.go(
                position, f"depth {depth}", stop, engine.timeout, texts.append if turn >= COLD_TURNS else None
            )
            board.push(client.legal(answer, board))
    nodes = [_node(line, engine.name) for text in texts for line in text.splitlines() if line.startswith(PREFIX)]
    return [rows for rows in nodes if 0 < rows[:, 0].sum() < len(rows)]


def _draw(engine: UciEngine, suite: Suite, depth: int, runner: Runner) -> tuple[Samples, Any]:
    """With the game that each node is from. The features are the history, and a cell of each table."""
    nodes, games = list[Any](), list[object]()
    tasks = ((_game, engine, opening, depth, runner.stop) for opening in suite.positions)
    with progress_bar(len(suite.positions), "games", runner.progress) as bar:
        for game, found in zip(paired.clusters(suite.positions), runner.workers.in_order(tasks), strict=True):
            nodes, games = nodes + found, games + [game] * len(found)
            bar.update()
    if len(nodes) < LEAST_NODES:
        raise InputError(f"{engine.name}: gave {len(nodes)} samples in {suite.name}; raise the density or the limit")
    rows, first = np.concatenate(nodes), np.concatenate([np.arange(len(it)) == 0 for it in nodes])
    ones = np.ones(len(rows), np.int32)
    return Samples(np.insert(rows[:, 1:], 1, 0, axis=1), first, rows[:, 0] > 0, ones, ones), games


def _batches(samples: Samples, features: Any) -> list[Samples]:
    ends, columns = [*np.flatnonzero(samples.first)[::NODES_A_BATCH], None], vars(replace(samples, features=features))
    return [Samples(*(column[start:end] for column in columns.values())) for start, end in pairwise(ends)]


def _tries(samples: Samples, scores: Any) -> Any:
    """For each node, the place of its first refutation. A tie with one counts half."""
    labels = Labels(np.flatnonzero(samples.first), samples.chosen, samples.cost)
    best = labels.spread(np.maximum.reduceat(np.where(samples.chosen, scores, -np.inf), labels.starts))
    return 1 + labels.total(~samples.chosen * (np.sign(scores - best) + 1) / 2)


def train(
    engine: UciEngine, shipped: Orderer, sets: Sequence[Suite], course: Course, runner: Runner
) -> tuple[list[Orderer], list[dict[str, Any]], list[dict[str, Any]]]:
    """The orderers, their rows and the epochs. Round 1 fits the scale of the shipped tables, and round 2 new ones."""
    if OPTION not in engine.parameters:
        raise InputError(
            f"{engine.name}: has no spin option {OPTION}, so it cannot be trained on; see docs/your-engine.md"
        )
    engine = engine.with_parameters({OPTION: max(round(ONE_IN / course.density), 1)})
    (own, _), (held_out, games) = (_draw(engine, suite, course.depth, runner) for suite in sets)
    tables, chance = shipped.terms["patterns"].arrays, np.random.default_rng(course.seed)
    cells = np.concatenate([tables[name].ravel() for name in SHAPES]).astype(np.float32) / OUTPUT_UNIT
    made, rows, epochs = list[Orderer](), list[dict[str, Any]](), list[dict[str, Any]]()

    def fit(model: Linear | Patterns, features: Sequence[Any]) -> None:
        batches = (_batches(*pair) for pair in zip((own, held_out), features, strict=True))
        found = fit_ranking(model, next(batches), next(batches), "best", course.epochs, chance)
        epochs.extend({"round": len(rows) + 1} | row for row in found)

    def keep(cells: Any, scale: float, changes: dict[str, Any]) -> None:
        if not 0 < scale < 10**6:
            raise InputError(f"{engine.name}: the histories in its samples say nothing of which moves refute")
        history = held_out.features[:, 0]
        ours, alone = (
            _tries(held_out, history + scale * cells[held_out.features[:, 2:]].sum(1)),
            _tries(held_out, history),
        )
        rates = {"first_move_rate": np.mean(ours == 1).item(), "baseline_first_move_rate": np.mean(alone == 1).item()}
        rows.append(
            {"round": len(rows) + 1, "scale": round(scale)} | paired.ratio_of_totals(ours, alone, games).figures | rates
        )
        document = shipped.document()
        document["description"] = "Tables for the add-on, fitted to what an engine's history misses."
        document["rule"][-1]["add"] = {"history": 1, "patterns": {"weight": round(scale), "divide": OUTPUT_UNIT}}
        document["terms"]["patterns"] |= changes
        made.append(shipped.rebuilt(**document))

    sums = [np.column_stack([it.features[:, 0], cells[it.features[:, 2:]].sum(1)]) for it in (own, held_out)]
    fit(linear := Linear(sums[0]), sums)
    history, share = map(float, linear.factors)
    keep(cells, share / (history or np.nan), {})
    if course.model == "patterns":
        model = Patterns(own.features)
        model.arrays["cells"][:], model.arrays["weights"][:] = share * cells, history * model.linear.scales
        fit(model, [own.features, held_out.features])
        model.arrays["cells"][: STARTS[1]] = cells[: STARTS[1]]  # `outlook` is the same for all of a node's moves
        keep(model.arrays["cells"], 1 / float(model.linear.factors[0]), {"weights": model.weights})
    return made, rows, epochs
