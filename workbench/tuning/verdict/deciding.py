"""From a study's findings to its decision."""

import math
from dataclasses import replace

from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence, slower
from workbench.tuning.findings import Findings, FindingsByCounts, FindingsByGames


def _why_no_winner(findings: Findings) -> str:
    if findings.parameters and len(findings.idle) == len(findings.parameters):
        return "These values changed nothing in any search, so the searcher may ignore them."
    finalists = findings.finalists if isinstance(findings, FindingsByCounts) else []
    best = min(finalists, key=lambda finalist: finalist.train, default=None)
    if best is None or best.train >= 1:
        return "Nothing beat the start."
    return f"The best trial was overfitted: {best.train - 1:+.1%} on train, {best} on validation."


def _objection(findings: FindingsByCounts) -> str:
    """Say what speaks against the winner, besides its figure on the test set. Empty if nothing does."""
    test = findings.test
    train = findings.train
    if test.verdict != "better":
        is_overfitted = test.low is not None and train.ratio < min(test.low, 1)
        return f"It was overfitted: train showed {train.ratio - 1:+.1%}." if is_overfitted else ""
    with_random_ties = findings.random_ties
    if with_random_ties and with_random_ties.verdict != "better":
        half_the_gain = math.sqrt(test.ratio)  # on a log scale
        if with_random_ties.ratio > half_the_gain:
            return f"But the gain rests on the order of equal moves: with random ties it is {with_random_ties}."
    return ""


def _evidence(findings: Findings) -> Evidence:
    evidence = Evidence("The winner", "the start", tuned=True, can_play=findings.can_play)
    if not findings.winner:
        return replace(evidence, objection=_why_no_winner(findings))
    if isinstance(findings, FindingsByGames):
        return replace(evidence, games=[findings.test.evidence] if findings.test else [])
    at_depths = [*findings.by_depth, *findings.transfer]
    return replace(
        evidence,
        cost=findings.test,
        unit=findings.objective,
        exact=findings.exact,
        slower=slower(findings.test.time_ratio, findings.test.time_verdict),
        dearer_at=tuple(estimate.depth for estimate in at_depths if estimate.verdict == "worse"),
        objection=_objection(findings),
    )


def decide_study(findings: Findings) -> Decision:
    """Decide what to do with the winner.

    A confirming match has the last word. But if it ended undecided and with no fault, the test match of a study by
    games keeps its say.
    """
    evidence = _evidence(findings)
    if match := findings.confirmation:
        says_something = match.outcome != "undecided" or match.faults_a > 0
        if says_something or not evidence.games:
            evidence = replace(evidence, games=[match.evidence])
    return decide(evidence, as_tuned=True)
