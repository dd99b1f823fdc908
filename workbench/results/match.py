"""What `match` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from workbench.files import write_whole
from workbench.judging.decision import Decision, decide
from workbench.judging.evidence import Evidence, Games
from workbench.matches.conditions import Control
from workbench.matches.elo import Sprt
from workbench.matches.score import Score
from workbench.reports.matches import match_page
from workbench.reports.page import Page
from workbench.results.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(eq=False, repr=False)
class Match(Result):
    """`frame` has one row, seen from the first side; `games` has a row a game."""

    games: "DataFrame"
    pgn: str
    sprt: Sprt | None
    control: Control
    _score: Score

    @classmethod
    def _of(cls, score: Score) -> Self:
        import pandas as pd

        frames, conditions = (pd.DataFrame([score.row]), pd.DataFrame(score.game_rows)), score.arena.conditions
        return cls(*frames, "".join(game.pgn for game in score.games), conditions.sprt, conditions.control, score)

    @property
    def decision(self) -> Decision:
        """Whether to use the first side in place of the second."""
        return decide(Evidence(self._score.row["a"], self._score.row["b"], games=Games.of(self._score.figures)))

    def save_pgn(self, path: str | Path) -> None:
        write_whole(Path(path), self.pgn)

    def _page(self) -> Page:
        return match_page(self._score.row, self._score.figures, self.decision)
