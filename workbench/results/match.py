"""What `match` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from workbench.files import write_whole
from workbench.judging.decision import Decision, decide
from workbench.judging.evidence import Evidence, Games
from workbench.judging.ladders import trend
from workbench.matches import record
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
    """`frame` has a row for each size, seen from the first side; `games` has a row a game.

    The columns are `a, b, limit, games, wins, draws, losses, elo, low, high, verdict, pair_scores, llr, sprt,
    sprt_model, caveat, outcome, stopped`; for each side its `depth, nodes, seconds` a move, `time_losses` and
    `faults`, as in `depth_a`; and under odds `odds, odds_low, odds_high`.
    An end that the games cannot set is infinite.
    """

    games: "DataFrame"
    pgn: str
    sprt: Sprt | None
    control: Control
    _scores: Sequence[Score]

    @classmethod
    def _of(cls, scores: Sequence[Score]) -> Self:
        import pandas as pd

        rows = [row | ({"limit": it.row["limit"]} if len(scores) > 1 else {}) for it in scores for row in it.game_rows]
        pgn, last = "".join(game.pgn for it in scores for game in it.games), scores[-1].arena.conditions
        return cls(pd.DataFrame([it.row for it in scores]), pd.DataFrame(rows), pgn, last.sprt, last.control, scores)

    @staticmethod
    def _folders(folder: Path) -> list[Path]:
        """Of a match, or of a ladder's sizes from the smallest up."""
        sizes = sorted(folder.glob(f"nodes-[0-9]*/{record.RECORD}"), key=lambda it: (len(str(it)), it))
        return [folder] if (folder / record.RECORD).exists() else [it.parent for it in sizes]

    @classmethod
    def _read(cls, folder: Path) -> Self | None:
        """None before its first pair of games has ended."""
        scores = [score for score in map(record.score_in, cls._folders(folder)) if score.pairs]
        sizes = [path for path in folder.glob("nodes-[0-9]*") if path.is_dir()]
        if scores and sizes and len(scores) < max(len(sizes), 2):
            scores[-1] = replace(scores[-1], lacks_larger=True)
        return cls._of(scores) if scores else None

    @property
    def _ladder(self) -> list[Games]:
        return [Games.of(score.figures) for score in self._scores]

    @property
    def trend(self) -> str:
        """Whether a ladder's gain `grows`, `holds` or `fades` with size; else `unknown`."""
        return trend(self._ladder)[0]

    @property
    def decision(self) -> Decision:
        """Whether to use the first side in place of the second."""
        return decide(Evidence(self._scores[0].row["a"], self._scores[0].row["b"], games=self._ladder))

    def save_pgn(self, path: str | Path) -> None:
        write_whole(Path(path), self.pgn)

    def _page(self) -> Page:
        return match_page(self._scores, self.decision)
