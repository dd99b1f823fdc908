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
    """What `match` returns. `frame` has one row, or one for each size if several sizes of `nodes` were played.

    All results are from the point of view of the first player, `a`.

    | columns | meaning |
    |---|---|
    | `a`, `b`, `limit` | the players' names, and the limit of nodes or time in words |
    | `games`, `wins`, `draws`, `losses` | the number of games, and how they ended for `a` |
    | `elo`, `low`, `high` | the Elo and its 95% confidence interval. They can be infinite, as when `a` won every game |
    | `verdict` | whether `a` is `better` or `worse`, or the games are `inconclusive` |
    | `pair_scores` | how many pairs of games gave `a` 0, 0.5, 1, 1.5 and 2 points |
    | `llr` | the SPRT's log-likelihood ratio |
    | `sprt` | the hypothesis that the SPRT accepted, `H0` or `H1`, or else `undecided` |
    | `sprt_model` | the kind of Elo in which the SPRT's bounds are given: `normalized` or `logistic` |
    | `outcome` | `won`, `lost` or `undecided`. With an SPRT, `a` wins only by showing the gain that was asked for |
    | `caveat` | any warning about the result, such as an engine that did not keep to the limit |
    | `stopped` | whether the match was stopped before its end |
    | `depth_a`, `nodes_a`, `seconds_a` | the means for one move of `a`. Those of `b` end in `_b` |
    | `time_losses_a`, `time_losses_b` | how many games each player lost on time |
    | `faults_a`, `faults_b` | how many games each player lost by a crash, a hang or an illegal move |
    | `odds`, `odds_low`, `odds_high` | with `odds` or `equal_time`, `a`'s nodes as a share of `b`'s, and its interval |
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
        """The results as a pandas `DataFrame`, with the columns that are listed above."""
        return frame_of([score.row for score in self._scores])

    @cached_property
    def games(self) -> "DataFrame":
        """A row for each game: its `pair`, `opening`, `white` player, `points` for `a`, `ending` and `plies`."""
        if len(self._scores) == 1:
            return frame_of(self._scores[0].game_rows)
        return frame_of(row | {"limit": score.terms.limit} for score in self._scores for row in score.game_rows)

    @property
    def pgn(self) -> str:
        """The text of all the games, in PGN."""
        return "".join(game.pgn for score in self._scores for game in score.games)

    @property
    def sprt(self) -> Sprt | None:
        """The SPRT's hypotheses and error rates, or None if the match has no SPRT."""
        return self._scores[-1].terms.test

    @property
    def control(self) -> Control:
        """The time control, or the limit of nodes or time for each move. Of several node limits, it is the largest."""
        return control_of(self._scores[-1].terms, None, 0)

    @property
    def trend(self) -> str:
        """Whether the gain `grows`, `holds` or `fades` at higher node limits, or `unknown` if the games cannot tell."""
        return trend([score.evidence for score in self._scores]).word

    @property
    def decision(self) -> Decision:
        """The `Decision` on whether to use `a` in place of `b`."""
        first, second = self._scores[0].names
        return decide(Evidence(first, second, games=[score.evidence for score in self._scores]))

    def save_pgn(self, path: str | Path) -> None:
        """Write all the games to a PGN file."""
        write_whole(Path(path), self.pgn)

    def _page(self) -> Page:
        page = match_page(self._scores, self.decision)
        return page.in_state("stopped") if self._scores[-1].is_stopped else page
