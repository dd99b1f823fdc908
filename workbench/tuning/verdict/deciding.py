"""From a study's findings to its decision."""

import math
from dataclasses import replace

from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence, NewValue, spelled
from workbench.decisions.wording import amount
from workbench.measure.estimates import Estimate
from workbench.tuning.findings import Findings, FindingsByCounts, FindingsByGames


def _why_no_winner(findings: Findings) -> str:
    if findings.parameters and len(findings.idle) == len(findings.parameters):
        return "The tuned parameters changed nothing in any search, so the orderer or engine may be ignoring them."
    if isinstance(findings, FindingsByCounts) and findings.growth:
        return "No step gained enough to be worth its cost."
    finalists = findings.finalists if isinstance(findings, FindingsByCounts) else []
    best = min(finalists, key=lambda finalist: finalist.train, default=None)
    if best is None or best.train >= 1:
        return "Nothing beat the start."
    on_train = amount(Estimate(0, best.train), findings.objective)
    on_validation = amount(best, findings.objective)
    return f"The best trial was overfitted: it needs {on_train} on train, and {on_validation} on validation."


def _loses_the_gain(check: Estimate, test: Estimate) -> bool:
    """Whether a check shows no gain, and has under half of the test's. A small sample alone would not do that."""
    half_the_gain = math.sqrt(test.ratio)  # on a log scale
    return check.verdict != "better" and check.ratio > half_the_gain


def _new_values(findings: Findings) -> list[NewValue]:
    """List what the winner changes, with the carriers of its gain first. Another orderer altogether has only a name."""
    changes = findings.changes
    if findings.winner_name and any(change.start == "absent" for change in changes):
        return []
    if isinstance(findings, FindingsByCounts) and findings.carriers:
        ranks = {name: rank for rank, name in enumerate(findings.carriers.shares)}
        changes.sort(key=lambda change: ranks.get(change.name, len(ranks)))
    return [NewValue(change.name, spelled(change.start), spelled(change.best)) for change in changes]


def _objection(findings: FindingsByCounts) -> str:
    """Say what speaks against the winner, besides its figure on the test set. Empty if nothing does."""
    test = findings.test
    train = findings.train
    if "better" not in (test.verdict, (findings.headline or test).verdict):
        is_overfitted = test.low is not None and train.ratio < min(test.low, 1)
        on_train = amount(Estimate(train.positions, train.ratio), findings.objective)
        return f"It was overfitted: on train it needed {on_train}." if is_overfitted else ""
    with_random_ties = findings.random_ties
    if with_random_ties and _loses_the_gain(with_random_ties, test):
        cost = amount(with_random_ties, findings.objective)
        return (
            f"But the gain depends on the order of moves with equal scores: with random ties, the winner needs {cost}."
        )
    return ""


def _unproven_depths(findings: FindingsByCounts) -> list[int]:
    """The depths at which the winner was not tuned, if they fail to bear out the gain at the others."""
    untuned = findings.untuned
    if not (untuned and findings.headline and findings.test.verdict == "better"):
        return []
    is_unproven = _loses_the_gain(untuned, findings.test) or findings.headline.verdict != "better"
    return untuned.depths if is_unproven else []


def _with_counts(evidence: Evidence, findings: FindingsByCounts) -> Evidence:
    at_each_depth = [*findings.by_depth, *findings.transfer]
    return replace(
        evidence,
        cost=findings.headline or findings.test,
        unit=findings.objective,
        time=findings.test.time,
        searches=findings.test_searches,
        exact=findings.exact,
        objection=_objection(findings),
        depths=findings.headline.depths if findings.headline else findings.depths,
        dearer_at=[estimate.depth for estimate in at_each_depth if estimate.verdict == "worse"],
        unproven_at=_unproven_depths(findings),
        fading=findings.fading,
        held_out=findings.is_held_out,
        left_out=findings.test_choosers if findings.is_held_out else 0,
    )


def _evidence(findings: Findings) -> Evidence:
    name = f"The winner, {findings.winner_name}," if findings.winner_name else "The winner"
    evidence = Evidence(name, "the start", tuned=True, can_play=findings.can_play)
    if not findings.winner:
        return replace(evidence, objection=_why_no_winner(findings))
    evidence = replace(evidence, changes=_new_values(findings))
    if isinstance(findings, FindingsByGames):
        return replace(evidence, games=[findings.test.evidence] if findings.test else [])
    return _with_counts(evidence, findings)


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
