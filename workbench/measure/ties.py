"""What a tie seed alone is worth in a search that prunes.

Without a seed, equal moves go by their squares, so late-move pruning cuts the same pieces' moves at every node. Any
change that breaks those ties then looks like a gain. results/ties has the games.

The baseline is tried with `tie_seed=1` on 160 turns of `turns-validation`, at depths 5 and 6.
"""

import numpy as np

from workbench import suites
from workbench.measure import audit, paired, strength
from workbench.measure.kernel_searcher import kernel_within
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher

SEED = {"tie_seed": 1}
POSITIONS, TURNS, DEPTHS = "turns-validation", 160, (5, 6)


def lacks_seed(searcher: Searcher) -> bool:
    kernel = kernel_within(searcher)
    return bool(kernel and kernel.settings.selective and not kernel.parameters["tie_seed"])


def seed_gain(searcher: Searcher, runner: Runner) -> paired.Estimate | None:
    """The seeded searcher's effective nodes against its own, if they are clearly fewer."""
    if not (lacks_seed(searcher) and (kernel := kernel_within(searcher))):
        return None
    plain, positions = kernel.with_settings(memory="game"), suites.load(POSITIONS, limit=TURNS).positions
    sides = [audit.audited(side) for side in (plain.with_parameters(SEED), plain)]
    counts = runner.run_all([(side, depth) for depth in DEPTHS for side in sides], positions, progress=False)
    logs = np.mean(list(map(strength.log_costs, counts[::2], counts[1::2])), axis=0)
    found = paired.estimate(logs, paired.clusters(positions))
    return found if found.verdict == "better" else None
