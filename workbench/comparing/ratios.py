"""A comparison's rows: each side against the baseline, at each depth and over all of them."""

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from workbench.comparing.counts import Counts
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import cutoffs
from workbench.measure.paired import Paired
from workbench.measure.searcher import Profile
from workbench.rows import Row, frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

FLOATS = ("low", "high", "time_ratio", "time_low", "time_high", "missed_low", "missed_high")


def _figures(paired: Paired, by_nodes: bool) -> Row:
    nodes = paired.nodes
    time = paired.time
    row: Row = {
        "positions": nodes.positions,
        "ratio": nodes.ratio,
        "low": nodes.low,
        "high": nodes.high,
        "time_ratio": time.ratio,
        "verdict": nodes.verdict,
        "total_ratio": paired.total_ratio,
        "positions_needed": nodes.positions_needed,
        "time_low": time.low,
        "time_high": time.high,
        "time_verdict": time.verdict,
    }
    if misses := paired.misses:
        row |= {"missed_ratio": misses.ratio, "missed_low": misses.low, "missed_high": misses.high}
    if by_nodes:
        row |= dict(zip(("deeper", "deeper_low", "deeper_high"), paired.deeper, strict=True))
    return row


def _rates(counts: Counts, name: str, baseline: str, depths: Sequence[int]) -> Row:
    def rate(side: str) -> float:
        return cutoffs.first_move_rate(Profile.total(counts.profiles[side, depth] for depth in depths))

    return {"first_move_rate": rate(name), "baseline_first_move_rate": rate(baseline)}


def _sums(ours: Sequence[Row], theirs: Sequence[Row]) -> Row:
    sums = {
        "nodes": sum(row["nodes"] for row in ours),
        "baseline_nodes": sum(row["nodes"] for row in theirs),
        "budget_hits": sum(row["budget_hit"] or other["budget_hit"] for row, other in zip(ours, theirs, strict=True)),
    }
    if any(row["solved"] is not None for row in (*ours, *theirs)):
        sums["solved"] = sum(bool(row["solved"]) for row in ours)
        sums["baseline_solved"] = sum(bool(row["solved"]) for row in theirs)
    return sums


def _typed(rows: list[Row]) -> "DataFrame":
    frame = frame_of(rows).astype({"positions_needed": "Int64"})
    return frame.astype({name: float for name in FLOATS if name in frame})


def against(counts: Counts, baseline: str) -> dict[str, Paired]:
    names = [name for name in counts._names if name != baseline]
    return {name: counts._paired(name, baseline, len(names)) for name in names}


def by_depth(counts: Counts, baseline: str) -> "DataFrame":
    rows = []
    for name, paired in against(counts, baseline).items():
        for at, depth in enumerate(counts._depths):
            row = {"orderer": name, "depth": depth} | _figures(paired.at_depth(at), depth == MAX_DEPTH)
            row |= _sums(counts._groups[name, depth], counts._groups[baseline, depth])
            rows.append(row | {"baseline": baseline} | _rates(counts, name, baseline, [depth]))
    return _typed(rows)


def by_suite(counts: Counts, baseline: str) -> "DataFrame":
    rows = []
    others = against(counts, baseline)
    for (suite, places), (name, paired) in product(counts._suites.items(), others.items()):
        for at, depth in enumerate(counts._depths):
            row = {"suite": suite, "orderer": name, "depth": depth}
            row |= _figures(paired.at_depth(at).at_positions(places), depth == MAX_DEPTH)
            ours, theirs = ([counts._groups[side, depth][place] for place in places] for side in (name, baseline))
            rows.append(row | _sums(ours, theirs) | {"baseline": baseline})
    return _typed(rows)


def pooled(counts: Counts, baseline: str, dearest_first: bool) -> "DataFrame":
    """The first, and those that cannot be told from it, get `leads`."""
    others = against(counts, baseline)
    rows = []
    for name, paired in others.items():
        row: dict[str, Any] = {"orderer": name} | _figures(paired, counts._depths == [MAX_DEPTH])
        rows.append(row | {"depths_disagree": paired.depths_disagree} | _rates(counts, name, baseline, counts._depths))
    first = str((max if dearest_first else min)(rows, key=lambda row: row["ratio"])["orderer"])
    pairs = max(math.comb(len(others), 2), 1)  # the first is picked after the fact
    for row in rows:
        row["leads"] = counts._paired(str(row["orderer"]), first, pairs).nodes.verdict == "inconclusive"
        row["baseline"] = baseline
    return _typed(rows)
