"""From two sides' counts to their `Paired`, with the check that exact searches agree."""

from collections.abc import Sequence
from itertools import chain

from workbench.errors import ScoreMismatch
from workbench.measure.estimates import clusters
from workbench.measure.paired import Measured, Paired
from workbench.measure.searcher import Count
from workbench.sides.side import Side
from workbench.suites import Position

ByDepth = Sequence[Sequence[Count]]  # a row for each depth, with a count for each position


def _scores_differ(count: Count, base: Count) -> bool:
    """Whether they differ where no path draw or spent budget explains it."""
    may_differ = count.path_draws or base.path_draws or count.budget_hit or base.budget_hit
    return count.score != base.score and not may_differ


def check_scores(side: Side, ours: ByDepth, baseline: Side, theirs: ByDepth, positions: Sequence[Position]) -> None:
    """Raise if two sides in the same exact search disagree."""
    if not side.scores_like(baseline):
        return
    for counts, base_counts in zip(ours, theirs, strict=True):
        for count, base, position in zip(counts, base_counts, positions, strict=True):
            if _scores_differ(count, base):
                raise ScoreMismatch(
                    f"{position.id}: {side.name} scores {count.score} but {baseline.name} scores {base.score} in "
                    f"{position.root_fen}. That is a bug in an exact search, and the counts are void."
                )


def are_both_exact(side: Side, baseline: Side) -> bool:
    """Whether each is an exact search. They may still be different ones, which reach different scores."""
    return side.searcher.exact_search is not None and baseline.searcher.exact_search is not None


def reach_the_same_scores(side: Side, ours: ByDepth, baseline: Side, theirs: ByDepth) -> bool:
    """Whether both are the same exact search, or are two exact searches whose scores all agree.

    Two of our own searches that differ in their evaluation or their horizon could agree only by luck.
    """
    if side.scores_like(baseline):
        return True
    if not are_both_exact(side, baseline) or (side.can_play and baseline.can_play):
        return False
    pairs = zip(chain.from_iterable(ours), chain.from_iterable(theirs), strict=True)
    return all(
        (count.score is not None or count.budget_hit) and not _scores_differ(count, base) for count, base in pairs
    )


def pair(side: Side, ours: ByDepth, baseline: Side, theirs: ByDepth, positions: Sequence[Position]) -> Paired:
    check_scores(side, ours, baseline, theirs, positions)
    return Paired(Measured.of(ours), Measured.of(theirs), clusters(positions))
