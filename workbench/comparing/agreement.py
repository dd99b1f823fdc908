"""Where sides may reach different scores, how often each agrees with a search one ply deeper."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from workbench.comparing.rows import Searches
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import audit
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count
from workbench.sides.side import Side
from workbench.suites import Suite

TOLERANCE = 25  # centipawns within which two scores agree


def _scores_agree(count: Count, other: Count) -> bool:
    return count.score is not None and other.score is not None and abs(count.score - other.score) <= TOLERANCE


def _shares(counts: Sequence[Count], reference: Sequence[Count]) -> dict[str, float]:
    pairs = list(zip(counts, reference, strict=True))
    return {
        "move_agreement": fmean(count.best_move == other.best_move for count, other in pairs),
        "score_agreement": fmean(_scores_agree(count, other) for count, other in pairs),
    }


def columns(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches) -> dict[str, list[float]]:
    """For a comparison's rows. There are none for exact searches, nor where the audit can tell more."""
    baseline, *others = sides
    depths = [depth for name, depth in searches if name == baseline.name]
    is_exact = all(side.scores_like(baseline) for side in others)
    has_moves = any(count.best_move for counts in searches.values() for count in counts)
    if is_exact or not has_moves or MAX_DEPTH in depths or all(audit.can_audit(side.searcher) for side in sides):
        return {}
    judge = baseline.searcher.reference()
    references = {depth: runner.run(judge, suite.positions, depth + 1) for depth in depths}
    found = defaultdict(list)
    for side in others:
        for depth, reference in references.items():
            for prefix, name in (("", side.name), ("baseline_", baseline.name)):
                for column, share in _shares(searches[name, depth], reference).items():
                    found[prefix + column].append(share)
    return found
