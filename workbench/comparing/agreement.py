"""Where sides may reach different scores, how often each agrees with a search one ply deeper."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from workbench.comparing.findings.comparisons import Agreement
from workbench.comparing.searching import Searches
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import audit
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count
from workbench.sides.side import Side
from workbench.suites import Suite

TOLERANCE = 25  # centipawns within which two scores agree


def _scores_agree(count: Count, other: Count) -> bool:
    return count.score is not None and other.score is not None and abs(count.score - other.score) <= TOLERANCE


def _shares(counts: Sequence[Count], reference: Sequence[Count], places: Sequence[int]) -> tuple[float, float]:
    """The shares of these positions in which the move agrees, and in which the score does."""
    pairs = [(counts[place], reference[place]) for place in places]
    same_moves = [count.best_move == other.best_move for count, other in pairs]
    same_scores = [_scores_agree(count, other) for count, other in pairs]
    return fmean(same_moves), fmean(same_scores)


def measure(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches) -> dict[str, list[Agreement]]:
    """Measure each rival's agreement at each depth. Exact searches need none, nor do those that the audit can check."""
    baseline, *rivals = sides
    depths = [depth for name, depth in searches if name == baseline.name]
    is_exact = all(rival.scores_like(baseline) for rival in rivals)
    has_moves = any(count.best_move for counts in searches.values() for count in counts)
    can_audit = all(audit.can_audit(side.searcher) for side in sides)
    if is_exact or can_audit or not has_moves or MAX_DEPTH in depths:
        return {}
    by_position = zip(*searches.values(), strict=True)
    places = [place for place, counts in enumerate(by_position) if not any(count.is_short for count in counts)]
    judge = baseline.searcher.reference()
    found = defaultdict(list)
    for depth in depths:
        reference = runner.run(judge, suite.positions, depth + 1)
        of_baseline = _shares(searches[baseline.name, depth], reference, places)
        for rival in rivals:
            of_rival = _shares(searches[rival.name, depth], reference, places)
            found[rival.name].append(Agreement(depth, *of_rival, *of_baseline))
    return found
