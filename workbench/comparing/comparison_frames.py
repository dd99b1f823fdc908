"""A comparison's findings as frames, for users and for charts. No decision is read from a frame."""

from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from workbench import columns
from workbench.comparing import count_frames
from workbench.comparing.findings.comparisons import ComparisonFindings, Rival, RuleMisses
from workbench.comparing.findings.counts import CountFindings
from workbench.comparing.findings.ratios import Ratio, RatioAtDepth
from workbench.rows import Row, frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

FLOATS = ("low", "high", "time_ratio", "time_low", "time_high", "missed_low", "missed_high", "gap_closed")
RATES = ("first_move_rate", "baseline_first_move_rate")
MATCH_FLOATS = ("match_elo", "match_low", "match_high")


def _ratio_cells(ratio: Ratio) -> Row:
    row: Row = {
        "positions": ratio.nodes.positions,
        "ratio": ratio.nodes.ratio,
        "low": ratio.nodes.low,
        "high": ratio.nodes.high,
        "time_ratio": ratio.time.ratio,
        "verdict": ratio.nodes.verdict,
        "total_ratio": ratio.total_ratio,
        "positions_needed": ratio.nodes.positions_needed,
        "time_low": ratio.time.low,
        "time_high": ratio.time.high,
        "time_verdict": ratio.time.verdict,
    }
    if misses := ratio.misses:
        row |= {"missed_ratio": misses.ratio, "missed_low": misses.low, "missed_high": misses.high}
    if deeper := ratio.deeper:
        row |= {"deeper": deeper.gain, "deeper_low": deeper.low, "deeper_high": deeper.high}
    return row


def _depth_cells(ratio: RatioAtDepth) -> Row:
    """The cells that `by_depth` and `by_suite` both have."""
    row = {"orderer": ratio.orderer, "depth": ratio.depth, **_ratio_cells(ratio)}
    row |= {"nodes": ratio.ours.nodes, "baseline_nodes": ratio.theirs.nodes, "budget_hits": ratio.budget_hits}
    if ratio.ours.solved is not None:
        row |= {"solved": ratio.ours.solved, "baseline_solved": ratio.theirs.solved}
    return row | {"baseline": ratio.theirs.orderer}


def _match_cells(rival: Rival) -> Row:
    """Of its largest games."""
    if not rival.checks.matches:
        return {}
    match = rival.checks.matches[-1]
    return {
        "match_outcome": match.outcome,
        "match_elo": match.elo,
        "match_low": match.low,
        "match_high": match.high,
        "match_games": match.games,
        "match_limit": match.limit,
        "match_looks": match.looks,
    }


def _typed(rows: list[Row]) -> "DataFrame":
    frame = frame_of(rows).astype({"positions_needed": "Int64"})
    return frame.astype({name: float for name in (*FLOATS, *RATES, *MATCH_FLOATS) if name in frame})


def by_depth(findings: ComparisonFindings) -> "DataFrame":
    rows = []
    for ratio in findings.by_depth:
        row = _depth_cells(ratio)
        row |= {"first_move_rate": ratio.ours.first_move_rate, "baseline_first_move_rate": ratio.theirs.first_move_rate}
        if agreement := findings.agreement_at(ratio):
            row |= asdict(agreement)
        if findings.oracle:
            row["gap_closed"] = findings.gap_closed(ratio)
        rows.append(row | _match_cells(findings.rivals[ratio.orderer]))
    return _typed(rows).assign(**columns.to_frame(findings.other_columns))


def by_suite(findings: ComparisonFindings) -> "DataFrame":
    rows = []
    for ratio in findings.by_suite:
        rival = findings.rivals[ratio.orderer]
        rows.append({"suite": ratio.ours.suite} | _depth_cells(ratio) | _match_cells(rival))
    return _typed(rows)


def pooled(findings: ComparisonFindings) -> "DataFrame":
    rows = []
    for rival in findings.rivals.values():
        ratio = rival.pooled
        row = {"orderer": rival.name, **_ratio_cells(ratio), "depths_disagree": ratio.depths_disagree}
        row |= {"first_move_rate": ratio.first_move_rate, "baseline_first_move_rate": ratio.baseline_first_move_rate}
        rows.append(row | {"leads": rival.name in findings.leaders, "baseline": findings.baseline})
    return _typed(rows)


def by_phase(findings: ComparisonFindings) -> "DataFrame":
    rows = []
    for ratio in findings.by_phase:
        nodes = ratio.nodes
        figures = (nodes.positions, nodes.ratio, nodes.low, nodes.high, nodes.verdict)
        rows.append((ratio.orderer, ratio.depth, ratio.phase, *figures))
    frame = frame_of(rows, ["orderer", "depth", "phase", "positions", "ratio", "low", "high", "verdict"])
    return frame.astype({"low": float, "high": float}).assign(baseline=findings.baseline)


def missed_by_rule(findings: ComparisonFindings) -> "DataFrame":
    names = [column.name for column in fields(RuleMisses)]
    return frame_of(map(asdict, findings.missed_by_rule), names)


def waste(counts: CountFindings, oracle: str) -> "DataFrame":
    """Each side's nodes beside the oracle's, by ply, kind of move and side of the horizon."""
    import pandas as pd

    rows = count_frames.nodes_by_ply(counts)
    is_oracle = rows.orderer == oracle
    of_oracle = rows[is_oracle].drop(columns="orderer").rename(columns={"nodes": "oracle_nodes"})
    parts = [rows[:0].assign(oracle_nodes=0)]
    if len(of_oracle):
        for name, of_side in rows[~is_oracle].groupby("orderer", sort=False):
            both = of_side.merge(of_oracle, "outer", on=["depth", "ply", "kind", "past_horizon"])
            parts.append(both.assign(orderer=name))
    frame = pd.concat(parts, ignore_index=True).fillna(0).astype({"nodes": int, "oracle_nodes": int})
    return frame.assign(waste=frame.nodes - frame.oracle_nodes)


def worst(findings: ComparisonFindings, number: int, only: str | None = None) -> "DataFrame":
    """The positions with the highest ratios, each with its worst search. `only` keeps to one rival's searches."""
    counts = findings.counts
    searches = []
    for series in counts.series:
        if series.orderer != findings.baseline and only in (None, series.orderer):
            base_nodes = counts.series_of(findings.baseline, series.depth).nodes
            for place, nodes in enumerate(series.nodes):
                searches.append((max(nodes, 1) / max(base_nodes[place], 1), place, series, base_nodes[place]))
    searches.sort(key=lambda search: search[0], reverse=True)
    rows: dict[int, tuple[object, ...]] = {}
    for ratio, place, series, baseline_nodes in searches:
        if len(rows) == number:
            break
        position = counts.positions[place]
        figures = (series.nodes[place], baseline_nodes, ratio, series.best_moves[place])
        rows.setdefault(place, (position.id, position.fen, series.orderer, series.depth, *figures))
    return frame_of(rows.values(), ["id", "fen", "orderer", "depth", "nodes", "baseline_nodes", "ratio", "best_move"])
