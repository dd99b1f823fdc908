"""How bad a scoring of some nodes' moves is. Each loss returns its mean over the nodes, and the scores' gradient."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Labels:
    starts: Any  # each node's first row
    chosen: Any
    cost: Any

    def spread(self, per_node: Any) -> Any:
        return np.repeat(per_node, np.diff(self.starts, append=len(self.chosen)))

    def total(self, per_move: Any) -> Any:
        return np.add.reduceat(per_move, self.starts)

    def odds(self, scores: Any) -> Any:
        return np.exp(np.maximum(scores - self.spread(np.maximum.reduceat(scores, self.starts)), -60), dtype=float)


def expected_cost(scores: Any, labels: Labels) -> tuple[float, Any]:
    """The log of the nodes spent until the cutoff, if moves are drawn in proportion to exp(score).

    The first refutation drawn is paid for, and so is each failing move that is drawn before them all.
    """
    odds = labels.odds(scores)
    chosen = labels.chosen
    cost = labels.cost
    refuting = labels.spread(labels.total(odds * chosen))
    share = np.where(chosen, odds / refuting, odds / (odds + refuting))
    spent = labels.spread(labels.total(share * cost))
    wasted_slope = ~chosen * cost * share * (1 - share)
    rival = labels.spread(labels.total(chosen * share * cost + wasted_slope))
    slope = np.where(chosen, share * (cost - rival), wasted_slope)
    return float(np.log(spent[labels.starts]).mean()), slope / spent / len(labels.starts)


def cross_entropy(scores: Any, labels: Labels) -> tuple[float, Any]:
    """Minus the log of the chance that a chosen move is drawn first."""
    odds = labels.odds(scores)
    share = odds / labels.spread(labels.total(odds))
    right = labels.total(share * labels.chosen)
    slope = share - labels.chosen * share / labels.spread(right)
    return float(-np.log(right).sum()) / len(labels.starts), slope / len(labels.starts)


def surprise(scores: Any, labels: Labels) -> tuple[float, Any]:
    """Minus the log of the chance that a refutation is drawn first, where giving up is drawn too, with a score of 0.

    Giving up is right at a node with no refutation. So a score means the same at every node, as pruning needs.
    """
    odds = np.exp(scores.clip(-30, 30), dtype=float)
    refuting = labels.total(odds * labels.chosen)
    total = labels.total(odds) + 1
    right = np.where(refuting > 0, refuting, 1)
    slope = odds / labels.spread(total) - labels.chosen * odds / labels.spread(right)
    return float(np.log(total / right).mean()), slope / len(labels.starts)


LOSSES = {"cheapest": expected_cost, "best": cross_entropy, "refutation": surprise}
