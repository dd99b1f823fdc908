"""`influence`: how often each term changes the first move, and how often for the better."""

from workbench import documents, suites
from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.learning.influence import COUNTS, added_terms, measure
from workbench.measure.runner import Runner
from workbench.reports.result import Rows
from workbench.sides import resolving
from workbench.sides.arguments import OrdererSource, Positions, SearchSource
from workbench.suites.position import by_game


def influence(
    orderer: OrdererSource,
    positions: Positions = "validation",
    depth: int = 5,
    *,
    search: SearchSource | None = None,
    limit: int | None = 100,
    jobs: int | None = None,
) -> Rows:
    """Measure how often each term changes which move goes first, and whether that helps.

    The function searches the positions and samples their zero-window nodes. Each row of the result is a term, with
    these counts:

    - `nodes`: the sampled nodes at which a rule that adds the term scored a move.
    - `changed`: the nodes at which, without the term, another of that rule's moves would go first.
    - `better`: the changed nodes at which that first move causes a cutoff with the term, but would not without it.
    - `worse`: the changed nodes at which that first move would cause a cutoff without the term, but does not with it.
    """
    import pandas as pd

    depth = documents.integer(depth, "depth", 1, MAX_DEPTH)
    searcher = resolving.kernel_searcher(orderer, search)
    searcher = searcher.with_all_terms()
    if not (terms := added_terms(searcher)):
        raise InputError(f"{searcher.name}: none of its rules adds a term, so there is no influence to measure")
    games = by_game(suites.load(positions, limit=limit).positions, searcher.carries_memory)
    with Runner(jobs, cache=False) as runner:
        counts = sum(runner.workers.in_order((measure, searcher, game, depth, runner.stop) for game in games))
    return Rows(pd.DataFrame(counts, pd.Index(terms, name="term"), list(COUNTS)).reset_index())
