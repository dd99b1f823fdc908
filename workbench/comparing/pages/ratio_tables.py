"""The tables that have a comparison's ratios in full."""

from collections.abc import Sequence

from workbench.comparing.findings.comparisons import ComparisonFindings
from workbench.comparing.findings.ratios import Ratio, RatioAtDepth
from workbench.comparing.pages.trees import FIRST_MOVE
from workbench.reports.page import Table, estimate_row, interval, plural, table
from workbench.rows import Row

RATIOS = {
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "verdict": ("verdict", ""),
    "ratio": ("ratio", ".3f"),
    "interval": ("95% interval", "s"),
    "total_ratio": ("ratio of totals", ".3f"),
    "time_ratio": ("time", ".2f"),
    "time_interval": ("its interval", "s"),
    "time_word": ("speed", ""),
    **FIRST_MOVE,
    "gap_closed": ("gap closed", "z.0%"),
    "past_horizon": ("waste past the horizon", ".0%"),
    "move_agreement": ("same move", ".1%"),
    "score_agreement": ("same score", ".1%"),
    "solved": ("solved", ",.0f"),
}
BESIDE_THE_ORACLE = {key: column for key, column in RATIOS.items() if key not in ("first_move_rate", "solved")}
AUDITED = {
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "missed_ratio": ("missed refutations", ".2f"),
    "missed_interval": ("95% interval", "s"),
}
SPEEDS = {"better": "faster", "worse": "slower"}


def _row(ratio: Ratio) -> Row:
    row = estimate_row(ratio.nodes) | {"orderer": ratio.orderer, "total_ratio": ratio.total_ratio}
    time = ratio.time
    row |= {"time_ratio": time.ratio, "time_interval": interval(time.low, time.high)}
    row["time_word"] = SPEEDS.get(time.verdict)
    if misses := ratio.misses:
        row |= {"missed_ratio": misses.ratio, "missed_interval": interval(misses.low, misses.high)}
    return row


def _depth_row(findings: ComparisonFindings, ratio: RatioAtDepth) -> Row:
    row = _row(ratio) | {"first_move_rate": ratio.ours.first_move_rate, "solved": ratio.ours.solved}
    row |= {"gap_closed": findings.gap_closed(ratio), "past_horizon": findings.waste_past_horizon(ratio)}
    if len(findings.counts.depths) > 1:  # a single depth is named in the caption
        row["depth"] = ratio.depth
    if agreement := findings.agreement_at(ratio):
        row |= {"move_agreement": agreement.move_agreement, "score_agreement": agreement.score_agreement}
    return row


def _caption(findings: ComparisonFindings, what: str, is_pooled: bool = False) -> str:
    depths = findings.counts.depths
    caption = f"{what} against {findings.baseline}, on {plural(len(findings.counts.positions), 'position')}"
    if is_pooled:
        return f"{caption}, pooled over the depths."
    return f"{caption} at depth {depths[0]}." if len(depths) == 1 else f"{caption}."


def _with_baseline_rates(caption: str, rates: Sequence[str]) -> str:
    """The baseline has no row, so its first-move rates go into the caption."""
    return f"{caption} The baseline's first-move cutoff rate is {', '.join(rates)}." if rates else caption


def _by_depth_in_order(findings: ComparisonFindings) -> list[RatioAtDepth]:
    """In an ablation, the deepest search comes first, and within it the part that matters most."""
    if not findings.is_ablation:
        return findings.by_depth
    return sorted(findings.by_depth, key=lambda ratio: (ratio.depth, ratio.nodes.ratio), reverse=True)


def by_depth_table(findings: ComparisonFindings, name: str) -> Table:
    ratios = _by_depth_in_order(findings)
    totals = [ratio.theirs for ratio in ratios]
    rates = {total.depth: total.first_move_rate for total in totals if total.first_move_rate is not None}
    words = [f"{rate:.1%}" for rate in rates.values()]
    if len(findings.counts.depths) > 1:
        words = [f"{rate:.1%} at depth {depth}" for depth, rate in sorted(rates.items())]
    caption = _with_baseline_rates(_caption(findings, "Nodes and time"), words)
    return table([_depth_row(findings, ratio) for ratio in ratios], RATIOS, name, caption)


def _pooled_table(findings: ComparisonFindings) -> Table:
    ratios = [rival.pooled for rival in findings.rivals.values()]
    rows = [_row(ratio) | {"first_move_rate": ratio.first_move_rate} for ratio in ratios]
    rate = ratios[0].baseline_first_move_rate
    words = [] if rate is None else [f"{rate:.1%}"]
    caption = _with_baseline_rates(_caption(findings, "Nodes and time", is_pooled=True), words)
    return table(rows, RATIOS, "pooled", caption)


def _audit_table(findings: ComparisonFindings) -> Table:
    is_pooled = len(findings.counts.depths) > 1
    rivals = findings.ranked if findings.is_ablation and not is_pooled else findings.rivals.values()
    rows = [_row(rival.pooled) for rival in rivals]
    return table(rows, AUDITED, "audit", _caption(findings, "Missed refutations", is_pooled))


def ratio_tables(findings: ComparisonFindings) -> list[Table]:
    tables = [by_depth_table(findings, "ratios")]
    if len(findings.counts.depths) > 1:
        tables.append(_pooled_table(findings))
    if any(ratio.misses for ratio in findings.by_depth):
        tables.append(_audit_table(findings))
    return tables


def oracle_table(findings: ComparisonFindings) -> Table:
    rows = [_depth_row(findings, ratio) for ratio in findings.by_depth]
    return table(rows, BESIDE_THE_ORACLE, "limit", _caption(findings, "Nodes and time"))
