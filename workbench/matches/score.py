"""What a match's pairs add up to, seen from its first side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NotRequired, TypedDict

from workbench.matches import elo
from workbench.matches.conditions import Conditions, breach
from workbench.matches.games import LOST_ON_TIME, Arena, Game, Pair
from workbench.matches.tally import Tally
from workbench.measure import paired

VERDICTS = {1: "better", 0: "inconclusive", -1: "worse"}
OUTCOMES = {1: "won", 0: "undecided", -1: "lost"}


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
    time_low: NotRequired[float | None]
    faults_a: NotRequired[int]
    faults_b: NotRequired[int]
    odds: NotRequired[float]
    stopped: NotRequired[bool]
    outcome: NotRequired[str]  # of `OUTCOMES`
    sprt: NotRequired[dict[str, Any]]
    openings: NotRequired[dict[str, Any]]
    looks: NotRequired[int]
    folder: NotRequired[str]


class Terms(NamedTuple):
    """All that a score needs of an arena."""

    names: Sequence[str]
    conditions: Conditions
    engines: Sequence[bool]  # whether each side is a UCI engine


@dataclass(frozen=True)
class Score:
    arena: Arena | Terms
    pairs: Sequence[Pair]
    setting: str = ""  # its openings and its search, in words
    was_cut: bool = False  # the run that played it was interrupted
    lacks_larger: bool = False  # it is a ladder's, and a larger size is still to come

    @cached_property
    def games(self) -> list[Game]:
        return [game for pair in self.pairs for game in pair.games]

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.pairs)

    @property
    def is_over(self) -> bool:
        """Whether its games are played, or its SPRT has decided."""
        sprt = self.arena.conditions.sprt
        return len(self.games) == self.arena.conditions.games or bool(sprt and sprt.decision(self.tally.weighted))

    @property
    def is_stopped(self) -> bool:
        """Before its end. One with no set length ends when its time is up."""
        conditions = self.arena.conditions
        if self.lacks_larger:
            return True
        return not self.is_over if conditions.games or conditions.sprt else self.was_cut

    def _mean(self, field: str, side: int) -> float:
        moves = sum(game.moves[side] for game in self.games)
        return sum(getattr(game, field)[side] for game in self.games) / max(moves, 1)

    def _breach(self, side: int) -> tuple[int, str]:
        if not self.arena.engines[side] or not any(game.moves[side] for game in self.games):
            return 0, ""
        return breach(self.arena.conditions.control_of(side), self._mean("nodes", side), self._mean("seconds", side))

    def _estimate(self) -> tuple[float, float, float]:
        """Elo and its interval, which takes in the error of measured odds."""
        gain, low, high = elo.estimate(self.tally.weighted)
        if not (odds := self.arena.conditions.odds) or odds.low == odds.high or math.isinf(gain):
            return gain, low, high
        doubt = elo.MOST_PER_DOUBLING * math.log2(odds.high / odds.low) / 2
        return gain, gain - math.hypot(gain - low, doubt), gain + math.hypot(high - gain, doubt)

    def _fair(self, winner: int) -> int:
        """A win does not count where a side that did not keep the limit may account for it, or the other's faults."""
        if winner in (self._breach(0)[0], -self._breach(1)[0]):
            return 0
        return 0 if winner > 0 and self._rests_on_faults else winner

    @property
    def _rests_on_faults(self) -> bool:
        sound = [pair for pair in self.pairs if not any(game.fault and game.points for game in pair.games)]
        return len(sound) < len(self.pairs) and not (sound and elo.estimate(Tally(sound).weighted)[1] > 0)

    def _caveat(self, winner: int) -> str:
        breaches = zip(self.arena.names, map(self._breach, (0, 1)), strict=True)
        said = [f"{name} did not keep the limit: it used {took} a move." for name, (way, took) in breaches if way]
        if said and self._fair(winner) != winner:
            said.append("That may account for the score; play on a clock.")
        if self.tally.weight < 1:
            worth = round(len(self.pairs) * self.tally.weight)
            said.append(f"Some openings come from one game, so the {len(self.pairs):,} pairs count as {worth:,}.")
        return " ".join(said)

    @cached_property
    def row(self) -> dict[str, Any]:
        """The columns of `match`."""
        names, conditions, sprt = self.arena.names, self.arena.conditions, self.arena.conditions.sprt
        points, (gain, low, high) = [game.points for game in self.games], self._estimate()
        weighted = self.tally.weighted
        winner = elo.winner(weighted)
        if not (low > 0 or high < 0):  # the error of measured odds may account for it
            winner = 0
        elif sprt and sprt.decision(weighted):  # it has a rule of its own for when to look
            winner = 1 if low > 0 else -1
        row: dict[str, Any] = {"a": names[0], "b": names[1], "limit": conditions.limit, "games": len(points)}
        row |= {"wins": points.count(1), "draws": points.count(0.5), "losses": points.count(0)}
        row |= {"elo": gain, "low": low, "high": high, "verdict": VERDICTS[self._fair(winner)]}
        row |= {"pair_scores": " ".join(map(str, self.tally.counts)), "llr": sprt and sprt.llr(weighted)}
        row["sprt"] = sprt and (sprt.decision(weighted) or "undecided")
        for side, letter in enumerate("ab"):
            columns = {"depth": "depths", "nodes": "nodes", "seconds": "seconds"}
            row |= {f"{column}_{letter}": self._mean(field, side) for column, field in columns.items()}
        for loss, letter in enumerate("ab"):
            row[f"time_losses_{letter}"] = sum(it.ending == LOST_ON_TIME and it.points == loss for it in self.games)
        if sprt:  # which knows nothing of the odds' error
            is_sure = {"H1": low > sprt.elo0, "H0": high < sprt.elo1}.get(row["sprt"]) or not conditions.equal_time
            winner = {"H1": 1, "H0": -1}.get(row["sprt"] if is_sure else "", min(winner, 0))
        row |= {"sprt_model": sprt and sprt.model, "caveat": self._caveat(winner)}
        row |= {"outcome": OUTCOMES[self._fair(winner)], "stopped": self.is_stopped}
        for loss, letter in enumerate("ab"):
            row[f"faults_{letter}"] = sum(bool(it.fault) and it.points == loss for it in self.games)
        return row | (
            dict(zip(("odds", "odds_low", "odds_high"), conditions.odds, strict=True)) if conditions.odds else {}
        )

    def __str__(self) -> str:
        row = self.row
        said = "{games:,} games, +{wins:,} ={draws:,} -{losses:,}, {elo:+.1f} Elo ({low:+.1f} to {high:+.1f})"
        said += ", LLR {llr:.2f}" if row["sprt"] else ""
        return (
            said + (", faults {faults_a:,} and {faults_b:,}" if row["faults_a"] or row["faults_b"] else "")
        ).format_map(row)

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
        seconds = [[game.seconds[side] / max(game.moves[side], 1) for game in self.games] for side in (0, 1)]
        found["time_low"] = paired.ratio_of_totals(seconds[0], seconds[1], range(len(self.games))).low
        return found | ({"sprt": vars(sprt) | {"llr": row["llr"], "bounds": list(sprt.bounds)}} if sprt else {})
