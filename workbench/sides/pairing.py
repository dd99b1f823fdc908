"""From two sides' counts to their `Paired`, with the check that exact searches agree."""

from collections.abc import Sequence

from workbench.errors import ScoreMismatch
from workbench.measure.estimates import clusters
from workbench.measure.paired import Measured, Paired
from workbench.measure.searcher import Count
from workbench.sides.side import Side
from workbench.suites import Position

ByDepth = Sequence[Sequence[Count]]  # a row for each depth, with a count for each position


def check_scores(side: Side, ours: ByDepth, baseline: Side, theirs: ByDepth, positions: Sequence[Position]) -> None:
    """Raise if two exact searches disagree where no path draw or spent budget explains it."""
    if not side.scores_like(baseline):
        return
    for counts, base_counts in zip(ours, theirs, strict=True):
        for count, base, position in zip(counts, base_counts, positions, strict=True):
            may_differ = count.path_draws or base.path_draws or count.budget_hit or base.budget_hit
            if count.score != base.score and not may_differ:
                raise ScoreMismatch(
                    f"{position.id}: {side.name} scores {count.score} but {baseline.name} scores {base.score} in "
                    f"{position.root_fen}. That is a bug in an exact search, and the counts are void."
                )


def pair(side: Side, ours: ByDepth, baseline: Side, theirs: ByDepth, positions: Sequence[Position]) -> Paired:
    check_scores(side, ours, baseline, theirs, positions)
    return Paired(Measured.of(ours), Measured.of(theirs), clusters(positions))
