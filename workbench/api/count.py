"""`count`: a row for each position, orderer and depth."""

from collections.abc import Sequence

from workbench import __version__, suites
from workbench.api import cutoffs, repeating
from workbench.api.arguments import Depths, Positions, SearcherSources, SearchSource
from workbench.api.counts import Counts
from workbench.api.resolving import searchers
from workbench.errors import warn
from workbench.measure import timing
from workbench.measure.runner import Runner, check_depths
from workbench.measure.searcher import Count, Profile, Searcher
from workbench.measure.strength import AUDIT
from workbench.reports.rows import Row
from workbench.suites import Position, Suite

Searches = dict[tuple[str, int], list[Count]]  # by orderer and depth


def _audit_of(count: Count) -> dict[str, int]:
    counters = count.profile.counters if count.profile else {}
    return {name: counters.get(name, 0) for name in AUDIT} if "audited_cutoffs" in counters else {}


def _rows(positions: Sequence[Position], searches: Searches) -> list[Row]:
    facts = [(position, position.root_fen, position.phase) for position in positions]
    return [
        {
            "id": position.id,
            "fen": fen,
            "orderer": name,
            "depth": depth,
            "nodes": count.nodes,
            "main_nodes": None if count.quiescence_nodes is None else count.nodes - count.quiescence_nodes,
            "quiescence_nodes": count.quiescence_nodes,
            "score": count.score,
            "best_move": count.best_move,
            "path_draws": count.path_draws,
            "budget_hit": count.budget_hit,
            "seconds": count.seconds,
            "solved": position.solved_by(count.best_move, count.score),
            "phase": phase,
            "game": position.game,
            "first_move_rate": cutoffs.first_move_rate(count.profile),
            **_audit_of(count),
        }
        for (name, depth), counts in searches.items()
        for (position, fen, phase), count in zip(facts, counts, strict=True)
    ]


def tabulate(runner: Runner, suite: Suite, measured: Sequence[Searcher], searches: Searches) -> Counts:
    """The searches as a result. If some came from the cache, a sample is timed."""
    by_name = {searcher.name: searcher for searcher in measured}
    wanted = [(by_name[name], depth) for name, depth in searches]
    sample = timing.time_sample(runner, wanted, suite.positions, list(searches.values()))
    profiles = {
        key: Profile.total(count.profile for count in counts if count.profile) for key, counts in searches.items()
    }
    provenance = {
        "version": __version__,
        "positions": suite.provenance,
        "depths": list(dict.fromkeys(depth for _, depth in searches)),
        "searchers": {searcher.name: searcher.describe() for searcher in measured},
    }
    return Counts(_rows(suite.positions, searches), profiles, provenance, sample=sample)


def search_all(runner: Runner, measured: Sequence[Searcher], suite: Suite, depths: Sequence[int]) -> Searches:
    """Search, and name the positions that hit the node budget."""
    wanted = [(searcher, depth) for searcher in measured for depth in depths]
    found = runner.run_all(wanted, suite.positions)
    searches = {(searcher.name, depth): counts for (searcher, depth), counts in zip(wanted, found, strict=True)}
    for (name, depth), counts in searches.items():
        if ids := [position.id for position, count in zip(suite.positions, counts, strict=True) if count.budget_hit]:
            listed = ", ".join(ids[:10]) + (f" and {len(ids) - 10} more" if len(ids) > 10 else "")
            warn(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed}")
    return searches


def count(
    orderer: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    *,
    search: SearchSource | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Counts:
    """Count the nodes of an orderer, of any `Searcher`, or of each in a list.

    `limit` takes only the first positions, and `skip_invalid` goes on without those that are refused. `search` sets
    up the search. It runs on `jobs` threads (default: all cores), or on the Dask cluster at `scheduler`. Counts from
    the cache have no time of their own, so `totals` estimates it from a sample; `cache=False` searches them all again.
    """
    depths, measured = check_depths(depth), searchers([orderer], search)
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        counts = tabulate(runner, suite, measured, search_all(runner, measured, suite, depths))
    counts.inputs = repeating.record(counts.provenance, ["count"], measured, positions, suite, limit)
    return counts
