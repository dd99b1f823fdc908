"""`count`: a row for each position, orderer and depth."""

from workbench import suites
from workbench.api.arguments import Depths, Positions, SearcherSources, SearchSource
from workbench.api.resolving import searchers, sized
from workbench.measure.runner import Runner
from workbench.results import repeating
from workbench.results.counts import Counts
from workbench.results.tabulating import search_all, tabulate


def count(
    orderer: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    *,
    nodes: int | None = None,
    search: SearchSource | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Counts:
    """Count the nodes of an orderer, of any `Searcher`, or of each in a list.

    With `nodes`, each position is searched to that many in place of a depth.
    `limit` takes only the first positions, and `skip_invalid` goes on without those that are refused. `search` sets
    up the search. It runs on `jobs` threads (default: all cores), or on the Dask cluster at `scheduler`. Counts from
    the cache have no time of their own, so `totals` estimates it from a sample; `cache=False` searches them all again.
    """
    depths, search = sized(depth, nodes, search)
    measured = searchers([orderer], search)
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        counts = tabulate(runner, suite, measured, search_all(runner, measured, suite, depths))
    counts.inputs = repeating.record(counts.provenance, ["count"], measured, positions, suite, limit)
    return counts
