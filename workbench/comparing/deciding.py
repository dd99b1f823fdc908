"""A comparison's decisions: one for each rival, and one for the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.comparing.findings.comparisons import ComparisonFindings, Rival
from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence, is_clearly_quicker
from workbench.decisions.rulings import Action
from workbench.decisions.wording import times_as_long
from workbench.measure.depths import LogsByDepth
from workbench.measure.estimates import Estimate
from workbench.orderers.reading import preset_names
from workbench.rows import listed


def subjects(names: Sequence[str]) -> list[str]:
    """Pick the rivals that a comparison is about: the user's own, or all of them if all are bundled."""
    bundled = (*preset_names(), "oracle")
    return [name for name in names if name not in bundled] or list(names)


def _by_counts(findings: ComparisonFindings, rival: Rival) -> Evidence:
    """Read the evidence from the positions that chose neither side."""
    paired = findings.judged(rival.name)
    depths = findings.counts.depths
    by_depth = LogsByDepth(dict(zip(depths, paired.logs_by_depth, strict=True)), paired.games, paired.comparisons)
    left_out = len(findings.counts.positions) - paired.size
    return Evidence(
        rival.name,
        findings.baseline,
        cost=paired.nodes,
        time=paired.time,
        searches=paired.searches,
        exact=rival.checks.is_exact,
        depths=by_depth.depths,
        dearer_at=[depth for depth in by_depth.depths if by_depth.at([depth]).verdict == "worse"],
        fading=by_depth.fading,
        held_out=bool(left_out) or not rival.checks.chose_it,
        baseline_held_out=bool(left_out) or not findings.chose_baseline,
        left_out=left_out,
    )


def _by_plies(findings: ComparisonFindings, rival: Rival) -> Evidence:
    """With a number of nodes in place of a depth, every search is meant to be cut off, and at another depth."""
    return Evidence(rival.name, findings.baseline, deeper=findings.judged(rival.name).deeper)


def _evidence(findings: ComparisonFindings, rival: Rival) -> Evidence:
    evidence = _by_plies(findings, rival) if findings.counts.is_by_nodes else _by_counts(findings, rival)
    return replace(
        evidence,
        changes=() if findings.is_ablation else rival.checks.changes,
        idle=len(rival.idle_depths) == len(rival.by_depth),
        declared_exact=rival.checks.is_declared_exact,
        games=[match.evidence for match in rival.checks.matches],
        can_play=rival.checks.can_play,
    )


def decide_each(findings: ComparisonFindings) -> dict[str, Decision]:
    return {name: decide(_evidence(findings, rival)) for name, rival in findings.rivals.items()}


def _most_telling_first(findings: ComparisonFindings) -> list[str]:
    """Rank the rivals' names by their nodes. In a comparison by nodes, rank them by the plies that they gain."""
    if not findings.counts.is_by_nodes:
        ratios = {name: findings.judged(name).nodes.ratio for name in findings.rivals}
        return sorted(ratios, key=ratios.__getitem__, reverse=findings.is_ablation)
    gains = {rival.name: rival.pooled.deeper.gain for rival in findings.ranked if rival.pooled.deeper}
    return sorted(gains, key=gains.__getitem__, reverse=not findings.is_ablation)


def _quickest_beside(findings: ComparisonFindings, side: str, names: Sequence[str]) -> tuple[str, Estimate] | None:
    """Of the names that are clearly quicker than this side, return the quickest, with its time over this side's."""
    times = {name: findings.counts.paired(name, side, len(names) - 1).time for name in names if name != side}
    quicker = [(name, time) for name, time in times.items() if is_clearly_quicker(time)]
    return min(quicker, key=lambda pair: pair[1].ratio, default=None)


def _quicker_clause(quicker: str, slower: str, time: Estimate) -> str:
    return f"{quicker} is quicker than {slower}: it takes {times_as_long(time)}"


def _quicker_sentences(findings: ComparisonFindings, chosen: str, is_used: bool) -> Iterator[str]:
    """Say if the side with the fewest nodes, or the rival that is to be used, is clearly not the quickest."""
    cut_off = {series.orderer for series in findings.counts.series if any(series.budget_hits)}
    names = [name for name in findings.counts.names if name not in cut_off]
    if len(names) < 2:
        return
    ratios = {name: rival.pooled.nodes.ratio for name, rival in findings.rivals.items()} | {findings.baseline: 1}
    fewest = min(names, key=ratios.__getitem__)
    if found := _quickest_beside(findings, fewest, names):
        name, time = found
        if {fewest, name} != {chosen, findings.baseline}:  # the chosen rival's own sentence says that
            yield f"{fewest} needs the fewest nodes, but {_quicker_clause(name, fewest, time)}."
    if is_used and chosen != fewest and (found := _quickest_beside(findings, chosen, names)):
        name, time = found
        yield f"{_quicker_clause(name, chosen, time)}."


def decide_all(findings: ComparisonFindings) -> Decision:
    """Decide on the most promising rival, or in an ablation on the part that matters most.

    The field `worse` is for an exit status. It is set if any rival is worse, even if the advice is to use another.
    """
    decisions = decide_each(findings)
    ranked = _most_telling_first(findings)
    best_first = list(Action)
    pick = max if findings.is_ablation else min
    chosen = pick(subjects(ranked), key=lambda name: best_first.index(decisions[name].action))
    decision = decisions[chosen]
    if findings.is_ablation and decision.measured:
        part = chosen.removeprefix("without ")
        decision = replace(decision, measured=f"{part} matters most: a copy {decision.measured}")

    sentences = [decision.trust]
    alike = [name for name in ranked if name in findings.leaders and name != chosen]
    if chosen in findings.leaders and alike:
        sentences.append(f"By nodes it cannot be told from {listed(alike)}.")
    if not findings.is_ablation:
        sentences += _quicker_sentences(findings, chosen, decision.action == Action.USE)
    worse = [name for name, other in decisions.items() if other.worse and name != chosen]
    if worse and not findings.is_ablation:
        sentences.append(f"Worse than the baseline: {listed(worse)}.")
    return replace(decision, trust=" ".join(filter(None, sentences)), worse=decision.worse or bool(worse))
