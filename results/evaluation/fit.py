"""Fits the tapered evaluation to the labels that label.py wrote, and writes its weights into the kernel."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special
from threadpoolctl import threadpool_limits

from workbench.kernel.evaluation import features, tapered
from workbench.kernel.evaluation.piece_squares import full_evaluation
from workbench.kernel.machine import Machine
from workbench.kernel.settings import Settings

WIDTH = 280  # centipawns that multiply the odds of a win by e
RIDGE = 1.0  # draws each weight but the material's toward 0, so that a rare cell stays small
HEADER = "# Written by results/evaluation/fit.py. features.py says what the cells mean.\n"


def examples(path: Path) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """A row of middlegame and endgame counts for each position, its label, and the simple evaluation's score."""
    machine, counts, rows, facts = Machine(Settings(table_bits=0)), np.zeros((2, features.CELLS), np.int16), [], []
    for fen, label in pd.read_csv(path, header=None).itertuples(index=False):
        machine.set_up(fen)
        counts.fill(0)
        if (phase := tapered.count_features(machine.address, counts[0].ctypes.data, counts[1].ctypes.data)) >= 0:
            rows.append(counts[0] - counts[1])
            facts.append((phase / tapered.OPENING_PHASE, label, full_evaluation(machine.root["board"])))
    lead, (share, labels, simple) = sparse.csr_array(np.array(rows)), np.array(facts).T
    return sparse.hstack([lead * share[:, None], lead * (1 - share[:, None])], format="csr"), labels, simple


def errors(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return special.expit(scores / WIDTH) - special.expit(labels / WIDTH)


def fit(counts: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    ridge = np.tile(np.where(np.arange(features.CELLS) < features.SIZES["material"], 0, RIDGE), 2) / WIDTH**2
    steps = WIDTH / np.sqrt(counts.power(2).sum(axis=0) + 10)  # so that common and rare cells converge alike

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights = point * steps
        scores = counts @ weights
        error, chance = errors(scores, labels), special.expit(scores / WIDTH)
        slope = counts.T @ (error * chance * (1 - chance) / WIDTH) + ridge * weights
        return error @ error + ridge @ weights**2, 2 * slope * steps

    with threadpool_limits(1):
        found = optimize.minimize(loss, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options={"maxiter": 300})
    return np.round(found.x * steps).astype(int)


def main(folder: Path) -> None:
    sets = {name: examples(folder / f"{name}.csv") for name in ("train", "validation")}
    weights = fit(*sets["train"][:2])
    features.WEIGHTS_FILE.write_text(HEADER + features.spell_weights(weights.reshape(2, -1).T))
    rows = [
        {"set": name, "positions": len(labels), "evaluation": evaluation, "error": errors(scores, labels).std()}
        for name, (counts, labels, simple) in sets.items()
        for evaluation, scores in (("piece-squares", simple), ("tapered", counts @ weights))
    ]
    pd.DataFrame(rows).round(4).to_csv(Path(__file__).with_name("errors.csv"), index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
