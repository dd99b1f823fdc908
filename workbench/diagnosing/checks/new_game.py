from collections.abc import Sequence

from workbench.diagnosing.check import Check, Tally, Verdict
from workbench.diagnosing.tracers import Tracer
from workbench.engines.traces.lines import OF_A_TRACE
from workbench.files import digest
from workbench.suites import Position

POSITIONS = 8
DEPTHS = (4, 2)  # the second is for an engine whose search explodes
MOST_LINES = 200_000  # of one search


def _fingerprints(tracer: Tracer, positions: Sequence[Position], depth: int) -> list[str] | None:
    """Search the positions in one process, each as a new game. Return None if a search is too large."""
    fingerprints = []
    with tracer.started() as search:
        for position in positions:
            lines: list[object] = []
            for text in search(position, depth, MOST_LINES):
                lines += OF_A_TRACE.findall(text)
                if len(lines) >= MOST_LINES:
                    return None
            fingerprints.append(digest(lines))
    return fingerprints


class NewGame(Check):
    """A case is a position that one engine process searches twice, each time after `ucinewgame`.

    The case agrees if the two traces are identical.
    """

    name = "new-game"
    rank = 100
    expects = "after `ucinewgame`, a position gets the same search as before"
    causes = (
        "`ucinewgame` does not clear the history, the killers or the table. "
        "One game then shapes the next, so tests do not repeat."
    )

    def trial(self, tracer: Tracer, positions: Sequence[Position]) -> Tally:
        """An engine whose searches differ even in two new processes shows nothing."""
        tally = Tally(waste=None)
        sample = list(positions[-POSITIONS:])
        for depth in DEPTHS:
            twice = _fingerprints(tracer, sample * 2, depth)
            if twice is None:
                continue
            first, second = twice[: len(sample)], twice[len(sample) :]
            if first == second or first == _fingerprints(tracer, sample, depth):
                for before, after in zip(first, second, strict=True):
                    tally.by_size[0].add(before == after)
            break
        return tally

    def verdict(self, tally: Tally) -> Verdict:
        """A single difference shows a memory, so few cases are enough."""
        whole = tally.whole
        if not whole.cases:
            return "unseen"
        return "holds" if whole.agreeing == whole.cases else "partly" if whole.agreeing else "absent"
