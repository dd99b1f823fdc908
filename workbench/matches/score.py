"""What a match's pairs add up to, seen from its first side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NotRequired, TypedDict

from workbench.matches import elo
from workbench.matches.conditions import TimeControl
from workbench.matches.games import LOST_ON_TIME, Arena, Game, Pair
from workbench.uci.external import UciEngine

VERDICTS = {1: "better", 0: "inconclusive", -1: "worse"}
OUTCOMES = {1: "won", 0: "undecided", -1: "lost"}
LEAST, MOST = 0.5, 1.2  # of a move's limit, that an engine may use on average
PIPE_SECONDS = 0.002  # that an engine's answer may take to arrive


class MatchFigures(TypedDict):
    """A match as a summary holds it. An infinite Elo is None."""

    limit: str
    games: int
    wins: int
    draws: int
    losses: int
    pair_scores: str
    verdict: str
    caveat: str
    elo: float | None
    low: float | None
    high: float | None
    time_ratio: float | None  # a move
    outcome: NotRequired[str]  # of `OUTCOMES`
    sprt: NotRequired[dict[str, Any]]
    openings: NotRequired[dict[str, Any]]
    looks: NotRequired[int]
    folder: NotRequired[str]


@dataclass(frozen=True)
class Score:
    arena: Arena
    pairs: Sequence[Pair]

    @cached_property
    def games(self) -> list[Game]:
        return [game for pair in self.pairs for game in pair.games]

    @cached_property
    def tally(self) -> list[int]:
        return [sum(pair.half_points == halves for pair in self.pairs) for halves in range(5)]

    def _mean(self, field: str, side: int) -> float:
        moves = sum(game.moves[side] for game in self.games)
        return sum(getattr(game, field)[side] for game in self.games) / max(moves, 1)

    def _breach(self, side: int) -> tuple[int, str]:
        """1 if an engine's mean move took more than the limit, -1 if it took far less, or 0; and what it took."""
        control, nodes, seconds = self.arena.conditions.control, self._mean("nodes", side), self._mean("seconds", side)
        if not isinstance(self.arena.sides[side], UciEngine) or isinstance(control, TimeControl):
            return 0, ""
        if control.nodes:
            return (nodes > MOST * control.nodes) - (nodes < LEAST * control.nodes), f"{nodes:,.0f} nodes"
        over = seconds > MOST * control.seconds + PIPE_SECONDS
        return over - (seconds < LEAST * control.seconds), f"{1000 * seconds:,.1f} ms"

    def _fair(self, winner: int) -> int:
        """A win does not count where a side that did not keep the limit may account for it."""
        return 0 if winner in (self._breach(0)[0], -self._breach(1)[0]) else winner

    def _caveat(self, winner: int) -> str:
        breaches = zip(self.arena.names, map(self._breach, (0, 1)), strict=True)
        said = [f"{name} did not keep the limit: it used {took} a move." for name, (way, took) in breaches if way]
        if self._fair(winner) != winner:
            said.append("That may account for the score; play on a clock.")
        return " ".join(said)

    @cached_property
    def row(self) -> dict[str, Any]:
        """The columns of `match`."""
        names, conditions, sprt = self.arena.names, self.arena.conditions, self.arena.conditions.sprt
        points, (gain, low, high) = [game.points for game in self.games], elo.estimate(self.tally)
        winner = (low > 0) - (high < 0)
        row: dict[str, Any] = {"a": names[0], "b": names[1], "limit": conditions.limit, "games": len(points)}
        row |= {"wins": points.count(1), "draws": points.count(0.5), "losses": points.count(0)}
        row |= {"elo": gain, "low": low, "high": high, "verdict": VERDICTS[self._fair(winner)]}
        row |= {"pair_scores": " ".join(map(str, self.tally)), "llr": sprt and sprt.llr(self.tally)}
        row["sprt"] = sprt and (sprt.decision(self.tally) or "undecided")
        for side, letter in enumerate("ab"):
            columns = {"depth": "depths", "nodes": "nodes", "seconds": "seconds"}
            row |= {f"{column}_{letter}": self._mean(field, side) for column, field in columns.items()}
        for loss, letter in enumerate("ab"):
            row[f"time_losses_{letter}"] = sum(it.ending == LOST_ON_TIME and it.points == loss for it in self.games)
        if sprt:
            winner = {"H1": 1, "H0": -1}.get(row["sprt"], min(winner, 0))
        row |= {"sprt_model": sprt and sprt.model, "caveat": self._caveat(winner)}
        return row | {"outcome": OUTCOMES[self._fair(winner)]}

    @property
    def game_rows(self) -> list[dict[str, Any]]:
        return [
            {"pair": number, "opening": pair.opening, "white": white}
            | {"points": game.points, "ending": game.ending, "plies": sum(game.moves)}
            for number, pair in enumerate(self.pairs, 1)
            for white, game in zip(self.arena.names, pair.games, strict=True)
        ]

    @property
    def figures(self) -> MatchFigures:
        row, sprt = self.row, self.arena.conditions.sprt
        found: Any = {key: row[key] for key in MatchFigures.__annotations__ if key in row and key != "sprt"}
        found |= {key: None for key in ("elo", "low", "high") if math.isinf(row[key])}
        found["time_ratio"] = row["seconds_a"] / row["seconds_b"] if row["seconds_b"] else None
        return found | ({"sprt": vars(sprt) | {"llr": row["llr"], "bounds": list(sprt.bounds)}} if sprt else {})
