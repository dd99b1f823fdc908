"""`compare`: each orderer against a baseline, position by position."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench import documents, suites
from workbench.api import repeating
from workbench.api.ablating import ablations
from workbench.api.comparison import Comparison
from workbench.api.count import Searches, search_all, solved, tabulate
from workbench.api.resolving import searcher, searchers
from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import paired
from workbench.measure.runner import Runner, check_depths
from workbench.measure.searcher import Count, Searcher
from workbench.suites import Position, Suite

__all__ = ["Comparison", "compare"]


def _row(positions: Sequence[Position], counts: list[Count], base: list[Count], comparisons: int) -> dict[str, Any]:
    found = paired.compare_counts(counts, base, positions, comparisons)
    nodes, base_nodes = sum(count.nodes for count in counts), sum(count.nodes for count in base)
    return {
        "positions": found.positions,
        "ratio": found.ratio,
        "low": found.low,
        "high": found.high,
        "time_ratio": paired.time_ratio(counts, base),
        "verdict": found.verdict,
        "total_ratio": nodes / max(base_nodes, 1),
        "nodes": nodes,
        "baseline_nodes": base_nodes,
        "positions_needed": found.positions_needed,
        "budget_hits": sum(count.budget_hit or other.budget_hit for count, other in zip(counts, base, strict=True)),
    }


def _quality(positions: Sequence[Position], counts: list[Count], reference: list[Count] | None) -> dict[str, float]:
    figures = paired.agreement(counts, reference) if reference else {}
    if any(position.best_moves or position.avoid_moves for position in positions):
        figures["solved"] = sum(
            bool(solved(position, count)) for position, count in zip(positions, counts, strict=True)
        )
    return figures


def _compare(runner: Runner, measured: list[Searcher], suite: Suite, depths: list[int]) -> Comparison:
    import pandas as pd

    baseline, *others = measured
    positions, searches = suite.positions, search_all(runner, measured, suite, depths)
    references = {}
    if not all(paired.must_agree(other, baseline) for other in others) and _has_moves(searches):
        judge = baseline.reference()
        references = {depth: runner.run(judge, positions, min(depth + 1, MAX_DEPTH)) for depth in depths}
    rows = []
    for other in others:
        for depth in depths:
            counts, base, reference = searches[other.name, depth], searches[baseline.name, depth], references.get(depth)
            paired.check_scores(other, counts, baseline, base, positions)
            row = {"orderer": other.name, "depth": depth, **_row(positions, counts, base, len(others))}
            own = {f"baseline_{name}": value for name, value in _quality(positions, base, reference).items()}
            rows.append(row | {"baseline": baseline.name} | _quality(positions, counts, reference) | own)
    kinds = {"low": float, "high": float, "time_ratio": float, "positions_needed": "Int64"}
    return Comparison(pd.DataFrame(rows).astype(kinds), baseline.name, tabulate(suite, measured, searches))


def _has_moves(searches: Searches) -> bool:
    return any(count.best_move for counts in searches.values() for count in counts)


def _with_gap(limit: Comparison, oracle: str) -> Comparison:
    frame = limit.frame
    possible = frame.depth.map(1 - frame[frame.orderer == oracle].set_index("depth").ratio)
    frame["gap_closed"] = (1 - frame.ratio) / possible.where(possible > 0)
    return limit


def compare(
    baseline: Any,
    *others: Any,
    positions: Any = "validation",
    depth: int | Sequence[int] | str = 5,
    search: Mapping[str, Any] | None = None,
    ablate: bool = False,
    oracle: int = 0,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Comparison:
    """Compare orderers, or any `Searcher`s, with a baseline.

    `ablate` adds the baseline without each of its parts. `oracle` also runs the oracle, on that many positions.
    """
    depths, measured = check_depths(depth), searchers([baseline, *others], search)
    sample = documents.integer(oracle, "oracle", low=0)
    named, measured = measured, measured + (ablations(measured[0]) if ablate else [])
    if len(measured) < 2:
        raise InputError(
            "compare needs something to hold against the baseline: another orderer, --set, --drop or --ablate"
        )
    with_oracle = searchers([*measured, searcher("oracle", search)], search) if sample else []
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        comparison = _compare(runner, measured, suite, depths)
        if sample:
            limit_run = _compare(runner, with_oracle, Suite(suite.name, suite.positions[:sample]), depths)
            comparison.limit = _with_gap(limit_run, with_oracle[-1].name)
    command = ["compare", *(["--ablate"] if ablate else []), *(["--oracle", str(sample)] if sample else [])]
    counts, comparison.ablation = comparison.counts, ablate and len(named) == 1
    counts.inputs = repeating.record(counts.provenance, command, named, search, positions, suite, limit)
    return comparison
