"""The sentences that go with a count's or a comparison's tables."""

from workbench.comparing.findings.comparisons import ComparisonFindings
from workbench.comparing.findings.counts import CountFindings
from workbench.comparing.findings.ratios import RatioAtDepth
from workbench.comparing.pages.recipe import size_text
from workbench.engines.habits import restart_note
from workbench.measure.depths import has_odd_and_even
from workbench.measure.estimates import MOST_POSITIONS
from workbench.reports.page import plural
from workbench.reports.recipes import looks_note
from workbench.rows import listed

MANY_MORE = 1.2  # times the nodes


def _time_note(counts: CountFindings) -> str:
    if not counts.sample:
        is_untimed = any(None in series.seconds for series in counts.series)
        return "Some counts were saved without a time." if is_untimed else ""
    timed = len(counts.sample.places)
    if timed == len(counts.positions):
        return f"The times are from a separate run on the same {plural(timed, 'position')}."
    return f"Times are estimated from {timed:,} of the {len(counts.positions):,} positions."


def count_notes(counts: CountFindings) -> list[str]:
    notes = [f"{restart_note(name)}." for name in counts.restarted]
    if counts.short:
        notes.append(f"Positions left out, since a search ended short of its depth: {listed(counts.short, 10)}.")
    if time_note := _time_note(counts):
        notes.append(time_note)
    return notes


def budget_notes(counts: CountFindings) -> list[str]:
    if counts.is_by_nodes:  # every search is meant to end so
        return []
    notes = []
    for series in counts.series:
        ids = [position.id for position, is_hit in zip(counts.positions, series.budget_hits, strict=True) if is_hit]
        if ids:
            where = f"at depth {series.depth}, so its count stops there, in {listed(ids, 10)}"
            notes.append(f"{series.orderer} hit the node budget {where}.")
    return notes


def caveats(findings: ComparisonFindings) -> list[str]:
    """Say what a reader must know before trusting the table."""
    notes = [looks_note(findings.looks)] if findings.looks else []
    for rival in findings.rivals.values():
        if rival.idle_depths:
            size = size_text(findings.counts.setup, rival.idle_depths)
            notes.append(f"{rival.name} and {findings.baseline} have identical counts in every position at {size}.")
    chosen = {findings.baseline: findings.chose_baseline} | {
        name: checks.chose_it for name, checks in findings.checks.items()
    }
    for name, places in chosen.items():
        if places:
            share = f"{len(places):,} of these {len(findings.counts.positions):,} positions"
            notes.append(f"{share} had a part in choosing {name}, so the table may be biased in its favour.")
    for ratio in findings.by_depth:
        if ratio.budget_hits and not findings.counts.is_by_nodes:
            hits = "1 position" if ratio.budget_hits == 1 else f"{ratio.budget_hits} positions"
            notes.append(f"{ratio.orderer} at depth {ratio.depth}: the node budget cut the count short in {hits}.")
    return notes + count_notes(findings.counts)


def _baseline_figures(findings: ComparisonFindings, ratio: RatioAtDepth) -> list[str]:
    """The baseline has no row in a table, so its own figures go into a sentence."""
    figures = []
    if agreement := findings.agreement_at(ratio):
        figures.append(f"move_agreement {agreement.baseline_move_agreement:.4g}")
        figures.append(f"score_agreement {agreement.baseline_score_agreement:.4g}")
    if ratio.theirs.solved is not None:
        figures.append(f"solved {ratio.theirs.solved:.4g}")
    return figures


def all_notes(findings: ComparisonFindings) -> list[str]:
    """Say all that the tables do not, the caveats last."""
    notes = []
    for ratio in findings.by_depth:
        needed = ratio.nodes.positions_needed
        if needed and needed <= MOST_POSITIONS:
            where = f"{ratio.orderer} at depth {ratio.depth}"
            notes.append(f"{where}: the difference is not clear, and about {needed:,} positions would settle it.")
    first_rival = next(iter(findings.rivals.values()))
    for ratio in first_rival.by_depth:
        if figures := _baseline_figures(findings, ratio):
            notes.append(f"{findings.baseline} itself at depth {ratio.depth}: {', '.join(figures)}.")
    if first_rival.checks.agreement:
        notes.append("Scores may differ here, so moves and scores are compared with a reference search one ply deeper.")
    return notes + caveats(findings)


def diagnosis_note(findings: ComparisonFindings) -> str:
    """Point to `diagnose` if a rival needs many more nodes. In an ablation, the cause is known."""
    if findings.is_ablation or findings.counts.is_by_nodes:
        return ""
    for rival in reversed(findings.ranked):
        nodes = rival.pooled.nodes
        if rival.checks.can_play and nodes.verdict == "worse" and nodes.ratio >= MANY_MORE:
            cause = f"{rival.name} needs so many more nodes that its order may have a fault."
            return f"{cause} Give it and the baseline to `workbench diagnose` to see how their orders differ."
    return ""


def depth_note(findings: ComparisonFindings) -> str:
    """Say if the depths disagree, or if they could not show a disagreement between odd and even."""
    disagreeing = [rival.name for rival in findings.rivals.values() if rival.pooled.depths_disagree]
    if disagreeing:
        candidates = "the candidate" if len(disagreeing) == 1 else "the candidates"
        return f"The depths disagree about {candidates} {listed(disagreeing)}: a gain at one depth, a loss at another."
    depths = findings.counts.depths
    if has_odd_and_even(depths) or findings.counts.is_by_nodes:
        return ""
    if len(depths) == 1:
        return "This is one depth only, and odd and even depths can disagree."
    parity = "odd" if depths[0] % 2 else "even"
    return f"These depths are all {parity}, and odd and even depths can disagree."
