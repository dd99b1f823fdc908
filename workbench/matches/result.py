"""What `match` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence
from workbench.decisions.ladders import trend
from workbench.files import write_whole
from workbench.matches.limits import Control, control_of
from workbench.matches.page import match_page
from workbench.matches.record import MatchNotes, score_in
from workbench.matches.score import Score
from workbench.measure.elo import Sprt
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.rows import frame_of
from workbench.runs.run import Run

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Match(Result):
    """`frame` has a row for each size, seen from the first side.

    The columns are `a, b, limit, games, wins, draws, losses, elo, low, high, verdict, pair_scores, llr, sprt,
    sprt_model, caveat, outcome, stopped`; for each side its `depth, nodes, seconds` a move, `time_losses` and
    `faults`, as in `depth_a`; and under odds `odds, odds_low, odds_high`. An end that the games cannot set is infinite.
    """

    _scores: Sequence[Score]

    @classmethod
    def _read(cls, run: Run, folder: Path) -> Self | None:
        """Read a match from its folder. Return None before its first pair of games has ended."""
        sizes = run.recall(MatchNotes).sizes
        folders = [folder / f"nodes-{size}" for size in sizes] if sizes else [folder]
        scores = list(filter(None, map(score_in, folders)))
        if scores and sizes and len(scores) < max(len(sizes), 2):
            scores[-1] = replace(scores[-1], is_cut_short=True)
        return cls(scores) if scores else None

    @cached_property
    def frame(self) -> "DataFrame":
        return frame_of([score.row for score in self._scores])

    @cached_property
    def games(self) -> "DataFrame":
        """A row a game."""
        if len(self._scores) == 1:
            return frame_of(self._scores[0].game_rows)
        return frame_of(row | {"limit": score.terms.limit} for score in self._scores for row in score.game_rows)

    @property
    def pgn(self) -> str:
        return "".join(game.pgn for score in self._scores for game in score.games)

    @property
    def sprt(self) -> Sprt | None:
        return self._scores[-1].terms.test

    @property
    def control(self) -> Control:
        return control_of(self._scores[-1].terms, None, 0)

    @property
    def trend(self) -> str:
        """Whether a ladder's gain `grows`, `holds` or `fades` with size; else `unknown`."""
        return trend([score.evidence for score in self._scores]).word

    @property
    def decision(self) -> Decision:
        """Whether to use the first side in place of the second."""
        first, second = self._scores[0].names
        return decide(Evidence(first, second, games=[score.evidence for score in self._scores]))

    def save_pgn(self, path: str | Path) -> None:
        write_whole(Path(path), self.pgn)

    def _page(self) -> Page:
        page = match_page(self._scores, self.decision)
        return page.in_state("stopped") if self._scores[-1].is_stopped else page
