"""A comparison's decisions: one for each rival, and one for the whole."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.comparing.findings.comparisons import ComparisonFindings, Rival
from workbench.decisions.decision import Action, Decision, decide
from workbench.decisions.evidence import Evidence, slower
from workbench.orderers.reading import preset_names
from workbench.rows import listed


def subjects(names: Sequence[str]) -> list[str]:
    """Pick the rivals that a comparison is about: the user's own, or all of them if all are bundled."""
    bundled = (*preset_names(), "oracle")
    return [name for name in names if name not in bundled] or list(names)


def _evidence(rival: Rival, baseline: str) -> Evidence:
    pooled = rival.pooled
    return Evidence(
        rival.name,
        baseline,
        cost=pooled.nodes,
        exact=rival.checks.is_exact and pooled.deeper is None,
        can_play=rival.checks.can_play,
        idle=len(rival.idle_depths) == len(rival.by_depth),
        deeper=pooled.deeper,
        slower=slower(pooled.time.ratio, pooled.time.verdict),
        dearer_at=tuple(ratio.depth for ratio in rival.by_depth if ratio.nodes.verdict == "worse"),
        games=[match.evidence for match in rival.checks.matches],
    )


def decide_each(findings: ComparisonFindings) -> dict[str, Decision]:
    return {name: decide(_evidence(rival, findings.baseline)) for name, rival in findings.rivals.items()}


def _most_telling_first(findings: ComparisonFindings) -> list[str]:
    """Rank the rivals' names by their nodes. In a comparison by nodes, rank them by the plies that they gain."""
    if not findings.counts.is_by_nodes:
        return [rival.name for rival in findings.ranked]
    gains = {rival.name: rival.pooled.deeper.gain for rival in findings.ranked if rival.pooled.deeper}
    return sorted(gains, key=gains.__getitem__, reverse=not findings.is_ablation)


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
    if findings.is_ablation:
        part = chosen.removeprefix("without ")
        decision = replace(decision, measured=f"{part} matters most: a copy {decision.measured}")

    sentences = [decision.trust]
    alike = [name for name in ranked if name in findings.leaders and name != chosen]
    if chosen in findings.leaders and alike:
        sentences.append(f"By nodes it cannot be told from {listed(alike)}.")
    worse = [name for name, other in decisions.items() if other.worse and name != chosen]
    if worse and not findings.is_ablation:
        sentences.append(f"Worse than the baseline: {listed(worse)}.")
    return replace(decision, trust=" ".join(sentences).strip(), worse=decision.worse or bool(worse))
