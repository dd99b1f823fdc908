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
    """What each term does, in a sample of a search's zero-window nodes. A row is a term.

    `nodes` counts those where a rule that adds the term scored a move. `changed` counts those where another of that
    rule's moves would be first without the term. Of these, `better` counts those where only the term's move refutes,
    and `worse` those where only the other does.
    """
    import pandas as pd

    depth = documents.integer(depth, "depth", 1, MAX_DEPTH)
    searcher = resolving.kernel_searcher(orderer, search)
    searcher = searcher.with_all_terms()
    if not (terms := added_terms(searcher)):
        raise InputError(f"{searcher.name}: none of its rules adds a term")
    games = by_game(suites.load(positions, limit=limit).positions, searcher.carries_memory)
    with Runner(jobs, cache=False) as runner:
        counts = sum(runner.workers.in_order((measure, searcher, game, depth, runner.stop) for game in games))
    return Rows(pd.DataFrame(counts, pd.Index(terms, name="term"), list(COUNTS)).reset_index())
