"""From searchers and positions to the rows of a count or a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench import __version__
from workbench.errors import warn
from workbench.judging.comparisons import listed
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import audit, cutoffs, paired, timing
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Profile, Searcher
from workbench.results.comparison import Comparison
from workbench.results.counts import Counts
from workbench.rows import Row
from workbench.suites import Position, Suite

Searches = dict[tuple[str, int], list[Count]]  # by orderer and depth


def _audit_of(count: Count) -> dict[str, int]:
    counters = count.profile.counters if count.profile else {}
    return {name: counters.get(name, 0) for name in audit.AUDIT} if "audited_cutoffs" in counters else {}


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
            **({"reached": count.reached or None} if depth == MAX_DEPTH else {}),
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
    counts = Counts(_rows(suite.positions, searches), profiles, provenance, sample=sample)
    counts._fill_seconds()
    return counts


def search_all(runner: Runner, measured: Sequence[Searcher], suite: Suite, depths: Sequence[int]) -> Searches:
    """Search, and name the positions that hit the node budget."""
    wanted = [(searcher, depth) for searcher in measured for depth in depths]
    found = runner.run_all(wanted, suite.positions)
    searches = {(searcher.name, depth): counts for (searcher, depth), counts in zip(wanted, found, strict=True)}
    for (name, depth), counts in searches.items():
        ids = [position.id for position, count in zip(suite.positions, counts, strict=True) if count.budget_hit]
        if ids and depth < MAX_DEPTH:
            warn(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed(ids, 10)}")
    return searches


def _row(positions: Sequence[Position], counts: list[Count], base: list[Count], comparisons: int) -> dict[str, Any]:
    found = paired.compare_counts(counts, base, positions, comparisons)
    nodes, base_nodes = sum(count.nodes for count in counts), sum(count.nodes for count in base)
    return {
        "positions": found.positions,
        "ratio": found.ratio,
        "low": found.low,
        "high": found.high,
        "time_ratio": None,  # holds the column's place until the times are known
        "verdict": found.verdict,
        "total_ratio": nodes / max(base_nodes, 1),
        "nodes": nodes,
        "baseline_nodes": base_nodes,
        "positions_needed": found.positions_needed,
        "budget_hits": sum(count.budget_hit or other.budget_hit for count, other in zip(counts, base, strict=True)),
    }


def _quality(positions: Sequence[Position], counts: list[Count], reference: list[Count] | None) -> dict[str, float]:
    figures = paired.agreement(counts, reference) if reference else {}
    if any(position.has_target for position in positions):
        figures["solved"] = sum(
            bool(position.solved_by(count.best_move, count.score))
            for position, count in zip(positions, counts, strict=True)
        )
    return figures


def _with_audit(
    runner: Runner, measured: list[Searcher], searches: Searches, positions: Sequence[Position]
) -> Searches:
    """The audit is a run of its own, since it would spoil the times."""
    audited = {searcher.name: audit.audited(searcher) for searcher in measured}
    found = runner.run_all([(audited[name], depth) for name, depth in searches], positions)
    return {
        key: [replace(count, profile=twin.profile) for count, twin in zip(counts, twins, strict=True)]
        for (key, counts), twins in zip(searches.items(), found, strict=True)
    }


def compare_all(
    runner: Runner, measured: list[Searcher], suite: Suite, depths: list[int], audits: bool = False
) -> Comparison:
    import pandas as pd

    baseline, *others = measured
    positions, searches = suite.positions, search_all(runner, measured, suite, depths)
    references = {}
    if audits:
        searches = _with_audit(runner, measured, searches, positions)
    elif (
        not all(paired.must_agree(other, baseline) for other in others)
        and not all(map(audit.can_audit, measured))
        and _has_moves(searches)
        and MAX_DEPTH not in depths
    ):
        judge = baseline.reference()
        references = {depth: runner.run(judge, positions, depth + 1) for depth in depths}
    rows = []
    for other in others:
        for depth in depths:
            counts, base, reference = searches[other.name, depth], searches[baseline.name, depth], references.get(depth)
            paired.check_scores(other, counts, baseline, base, positions)
            row = {"orderer": other.name, "depth": depth, **_row(positions, counts, base, len(others))}
            own = {f"baseline_{name}": value for name, value in _quality(positions, base, reference).items()}
            rows.append(row | {"baseline": baseline.name} | _quality(positions, counts, reference) | own)
    kinds = {"low": float, "high": float, "positions_needed": "Int64"}
    frame, table = pd.DataFrame(rows).astype(kinds), tabulate(runner, suite, measured, searches)
    pool = table._pool(baseline.name)
    table.provenance["exact"] = [other.name for other in others if paired.must_agree(other, baseline)]
    return Comparison(frame.assign(**pool.times(frame), **pool.rates(frame)), baseline.name, table)


def _has_moves(searches: Searches) -> bool:
    return any(count.best_move for counts in searches.values() for count in counts)


def with_gap(limit: Comparison, oracle: str) -> Comparison:
    frame = limit.frame
    possible = frame.depth.map(1 - frame[frame.orderer == oracle].set_index("depth").ratio)
    frame["gap_closed"] = (1 - frame.ratio) / possible.where(possible > 0)
    return limit
