import itertools

import chess
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import workbench
from tests.support import BENCH, search_one
from workbench import Position
from workbench.learning.losses import LOSSES, Labels, expected_cost
from workbench.learning.models import Linear, Network
from workbench.learning.movemap import Examples, MoveMap
from workbench.learning.patterns import Patterns
from workbench.learning.ranking import fit_ranking
from workbench.learning.sampling import Collector, Samples
from workbench.learning.target import Target
from workbench.measure.searcher import Stop
from workbench.orderers.terms.movemap import INPUTS, OUTPUT_OF, OUTPUTS

LABELS = Labels(np.array([0, 4]), np.array([0, 1, 0, 0, 0, 0, 1], bool), np.array([3, 20, 5, 1, 9, 2, 40]))
SEVERAL = Labels(LABELS.starts, np.array([1, 1, 0, 1, 0, 1, 1], bool), LABELS.cost)
HOPELESS = Labels(LABELS.starts, np.array([1, 1, 0, 1, 0, 0, 0], bool), LABELS.cost)  # its second node is not refuted


def check_gradient(model, inputs, loss, labels, random):
    model.arrays.update({name: random.normal(0, 0.5, array.shape) for name, array in model.arrays.items()})
    scores, backward = model.forward(inputs)
    gradient = backward(loss(scores, labels)[1])
    for name, array in model.arrays.items():
        direction, losses = random.normal(size=array.shape), []
        for step in (1e-6, -1e-6):
            model.arrays[name] = array + step * direction
            losses.append(loss(model.forward(inputs)[0], labels)[0])
        model.arrays[name] = array
        assert (gradient[name] * direction).sum() == pytest.approx(
            (losses[0] - losses[1]) / 2e-6, rel=1e-4, abs=1e-7
        ), name


@pytest.mark.parametrize(("label", "labels"), [("cheapest", SEVERAL), ("best", LABELS), ("refutation", HOPELESS)])
def test_gradients_match_finite_differences(label, labels):
    random = np.random.default_rng(0)
    features = random.integers(0, 9, (7, 12))
    for model in (Linear(features), Network(features, 4, random), Patterns(features)):
        check_gradient(model, model.prepare(features), LOSSES[label], labels, random)


def test_the_movemap_gradient_matches_finite_differences():
    boards, random = [chess.Board(fen) for fen in BENCH[:4]], np.random.default_rng(1)
    examples = Examples.of(boards, [next(iter(board.legal_moves)) for board in boards])
    check_gradient(MoveMap(4, random), examples, LOSSES["best"], examples.labels, random)


def test_expected_cost_is_the_mean_over_all_orders():
    scores, chosen, cost = np.array([0.3, -1, 2, 0.5]), SEVERAL.chosen[:4], SEVERAL.cost[:4]
    mean = 0
    for order in map(list, itertools.permutations(range(4))):
        odds = np.exp(scores[order])
        mean += np.prod(odds / odds[::-1].cumsum()[::-1]) * cost[order][: chosen[order].argmax() + 1].sum()
    assert expected_cost(scores, Labels(np.array([0]), chosen, cost))[0] == pytest.approx(np.log(mean))


def test_the_kernels_network_equals_a_numpy_forward_pass():
    champion = workbench.orderer("champion")
    frame = workbench.explain(champion, BENCH[0], depth=4).frame
    for name in ("deep_network", "frontier_network"):
        weights = champion.terms[name].weights
        arrays, values = weights.arrays, frame[list(weights.inputs)].to_numpy(float)
        hidden = values / (abs(values) + arrays["scales"]) @ arrays["hidden_weights"] + arrays["hidden_bias"]
        assert frame[name].to_numpy() == pytest.approx(1000 * np.maximum(hidden, 0) @ arrays["output_weights"], abs=1.1)


def test_the_kernels_movemap_equals_a_numpy_forward_pass():
    arrays = {
        name: array.astype(float)
        for name, array in workbench.orderer("movemap").terms["movemap"].weights.arrays.items()
    }
    assert (INPUTS, OUTPUTS) == (385, 1792)
    for fen in BENCH[3:6]:
        board, frame = chess.Board(fen), workbench.explain("movemap", fen).frame
        pieces = [
            [(square in board.pieces(kind, True)) - (square in board.pieces(kind, False)) for kind in range(1, 7)]
            for square in range(64)
        ]
        hidden = np.maximum(
            np.append(pieces, 1 if board.turn else -1) @ arrays["hidden_weights"] + arrays["hidden_bias"], 0
        )
        outputs = 1000 * (arrays["output_weights"] @ hidden + arrays["output_bias"])
        moves = map(chess.Move.from_uci, frame.move)
        assert frame.movemap.tolist() == pytest.approx(
            [outputs[OUTPUT_OF[it.from_square, it.to_square]] for it in moves], abs=1.1
        )


@pytest.mark.parametrize("label", ["cheapest", "best", "refutation"])
def test_sampling_leaves_the_search_as_it_was(label):
    classical = workbench.orderer("classical")
    target = Target.find(classical, "quiets", ["history", "piece_square", "safe_check"])
    searcher = workbench.searcher(target.with_features(classical))
    state = searcher.player(Stop()).state
    samples = Collector(searcher, target.index, False, target.terms, label, 5000, 0).sample(
        [Position(BENCH[0])], 5, Stop()
    )
    assert state["nodes"] + 0 == search_one(classical, BENCH[0], 5).nodes
    chosen_a_node = np.add.reduceat(samples.chosen.astype(int), np.flatnonzero(samples.first))
    assert chosen_a_node.min() == (label != "refutation")
    assert (chosen_a_node.max() == 1) == (label == "best")


def test_training_is_seeded_and_finds_a_gain(tmp_path):
    how = {
        "terms": ["history", "piece_square", "safe_check"],
        "limit": 60,
        "validation_limit": 60,
        "depth": 4,
        "density": 3000,
    }
    first, second = (workbench.train("classical", **how, rounds=1, jobs=jobs, out=tmp_path) for jobs in (1, 2))
    assert first.best.parameters == second.best.parameters == workbench.orderer(tmp_path / "best.toml").parameters
    assert first.best.parameters["rule.quiets.add.piece_square"] > 0
    assert first.frame.high[0] < 1


def test_weights_do_not_depend_on_the_number_of_cores():
    def fitted(cores):
        random, moves = np.random.default_rng(0), np.arange(33 * 250)
        features = random.normal(size=(len(moves), 12))
        samples = Samples(features, moves % 33 == 0, moves % 33 == 5, 1 + moves % 7, np.ones_like(moves))
        model = Network(features, 32, random)
        with threadpool_limits(cores, "blas"):
            fit_ranking(model, [samples], [samples], "cheapest", 3, random)
        return [array.tobytes() for array in model.arrays.values()]

    assert fitted(1) == fitted(2)


def test_movemap_training_learns():
    training = workbench.train(
        "classical", model="movemap", positions="b84-train", validation="b84-validation", limit=500, depth=2
    )
    kept = next(row for row in training.epochs if row["kept"])
    assert kept["validation_loss"] < training.epochs[0]["validation_loss"] - 0.05
    assert "movemap" in training.best.terms


def test_the_oracle_beats_the_champion_with_the_same_scores():
    limit = workbench.compare("classical", "champion", positions=BENCH[:8], depth=4, oracle=8).limit.frame.set_index(
        "orderer"
    )
    assert limit.ratio["oracle"] < limit.ratio["champion"] < 1
    assert 0 < limit.gap_closed["champion"] < limit.gap_closed["oracle"] == 1
