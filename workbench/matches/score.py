"""What a match's pairs add up to, seen from its first side."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.decisions.by_games import MOST_PER_DOUBLING
from workbench.decisions.evidence import Games, Outcome
from workbench.matches.games import LOST_ON_TIME, Game, Pair
from workbench.matches.limits import Breach, Odds, breach, control_of
from workbench.matches.spec import Terms
from workbench.matches.tally import Tally
from workbench.measure import elo
from workbench.measure.estimates import Verdict, ratio_of_totals

VERDICTS: dict[int, Verdict] = {1: "better", 0: "inconclusive", -1: "worse"}
OUTCOMES: dict[int, Outcome] = {1: "won", 0: "undecided", -1: "lost"}
LEAST_IDLE = 4  # pairs that show two sides to play alike
SLOWER = 1.05  # a time a move that games at equal nodes should not pass over


@dataclass(frozen=True)
class Score:
    terms: Terms
    names: Sequence[str]
    engines: Sequence[bool]  # whether each side is a UCI engine
    odds: Odds | None
    pairs: Sequence[Pair]
    setting: str = ""  # its openings and its search, in words
    is_cut_short: bool = False  # its run was interrupted, or a larger size was still to come

    @cached_property
    def games(self) -> list[Game]:
        return [game for pair in self.pairs for game in pair.games]

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.pairs)

    @cached_property
    def accepted(self) -> str | None:
        """H0 or H1, once an SPRT has decided."""
        return self.terms.test.decision(self.tally.weighted) if self.terms.test else None

    @property
    def is_over(self) -> bool:
        """Whether its games are played, or its SPRT has decided."""
        return len(self.games) == self.terms.games or bool(self.accepted)

    @property
    def is_stopped(self) -> bool:
        """Before its end. A match with no set length ends when its time is up."""
        has_length = bool(self.terms.games or self.terms.sprt)
        return self.is_cut_short or (has_length and not self.is_over)

    def results(self, points: float) -> int:
        """Count the games in which the first side scored 1, 0.5 or 0."""
        return sum(game.points == points for game in self.games)

    @property
    def llr(self) -> float | None:
        """The log-likelihood ratio of its SPRT, if it has one."""
        return self.terms.test.llr(self.tally.weighted) if self.terms.test else None

    @property
    def verdict(self) -> Verdict:
        return VERDICTS[self._fair(self._stronger)]

    @property
    def pair_scores(self) -> str:
        """The numbers of the pairs that scored 0, 0.5, 1, 1.5 and 2."""
        return " ".join(map(str, self.tally.counts))

    def mean(self, figure: str, side: int) -> float:
        """Of a side's `depths`, `nodes` or `seconds`, for a move."""
        moves = sum(game.moves[side] for game in self.games)
        return sum(getattr(game, figure)[side] for game in self.games) / max(moves, 1)

    def _losses(self, side: int) -> list[Game]:
        return [game for game in self.games if game.points == side]

    def faults(self, side: int) -> int:
        return sum(bool(game.fault) for game in self._losses(side))

    def time_losses(self, side: int) -> int:
        return sum(game.ending == LOST_ON_TIME for game in self._losses(side))

    def losses_sentence(self, how: str, count_of: Callable[[int], int]) -> str:
        """Say how many games each side lost in one way. It is empty if neither side lost any so."""
        if not (count_of(0) or count_of(1)):
            return ""
        first, second = self.names
        return f"Losses {how}: {count_of(0):,} by {first}, {count_of(1):,} by {second}."

    def _breach(self, side: int) -> Breach:
        if not self.engines[side] or not any(game.moves[side] for game in self.games):
            return Breach(0)
        return breach(control_of(self.terms, self.odds, side), self.mean("nodes", side), self.mean("seconds", side))

    @cached_property
    def estimate(self) -> tuple[float, float, float]:
        """Elo and its interval, which takes in the error of measured odds."""
        gain, low, high = elo.estimate(self.tally.weighted)
        if not self.odds or math.isinf(gain):
            return gain, low, high
        doubt = MOST_PER_DOUBLING * math.log2(self.odds.high / self.odds.low) / 2
        return gain, gain - math.hypot(gain - low, doubt), gain + math.hypot(high - gain, doubt)

    @cached_property
    def _stronger(self) -> int:
        """1 or -1 for the side that the games show to be stronger, or 0."""
        _, low, high = self.estimate
        by_interval = (low > 0) - (high < 0)
        if self.accepted:  # an SPRT has a rule of its own for when to look
            return by_interval
        return by_interval if elo.winner(self.tally.weighted) else 0

    @cached_property
    def _winner(self) -> int:
        """Like `_stronger`, but under an SPRT the first side must show the gain that was asked for."""
        test = self.terms.test
        if not test:
            return self._stronger
        _, low, high = self.estimate
        elo0, elo1 = test.logistic_bounds(self.tally.weighted)
        has_exact_odds = not self.terms.equal_time  # the SPRT knows nothing of their error
        if self.accepted == "H1" and (has_exact_odds or low > elo0):
            return 1
        if self.accepted == "H0" and (has_exact_odds or high < elo1):
            return -1
        return min(self._stronger, 0)

    @cached_property
    def _rests_on_faults(self) -> bool:
        """Whether no gain is left without the pairs in which the second side had a fault."""
        sound = [pair for pair in self.pairs if not any(game.fault and game.points for game in pair.games)]
        return len(sound) < len(self.pairs) and not (sound and elo.estimate(Tally(sound).weighted)[1] > 0)

    def _fair(self, winner: int) -> int:
        """A win does not count where a side that did not keep the limit may account for it, or the other's faults."""
        if winner in (self._breach(0).way, -self._breach(1).way):
            return 0
        return 0 if winner > 0 and self._rests_on_faults else winner

    @property
    def caveat(self) -> str:
        sentences = []
        for side, name in enumerate(self.names):
            if self._breach(side).way:
                sentences.append(f"{name} did not keep the limit: it used {self._breach(side).took} a move.")
        if sentences and self._fair(self._winner) != self._winner:
            sentences.append("That may account for the score; play on a clock.")
        if on_time := self.losses_sentence("on time", self.time_losses):
            sentences.append(on_time)
        if self.tally.weight < 1:
            worth = round(len(self.pairs) * self.tally.weight)
            sentences.append(f"Some openings come from one game, so the {len(self.pairs):,} pairs count as {worth:,}.")
        return " ".join(sentences)

    @property
    def _slowness(self) -> float | None:
        """The first side's time a move over the second's, where that is clearly more at equal nodes."""
        if self.terms.is_timed or self.odds:
            return None
        ours, theirs = ([game.seconds[side] / max(game.moves[side], 1) for game in self.games] for side in (0, 1))
        found = ratio_of_totals(ours, theirs, range(len(self.games)))
        return found.ratio if (found.low or 0) > SLOWER else None

    @cached_property
    def evidence(self) -> Games:
        return Games(
            OUTCOMES[self._fair(self._winner)],
            *self.estimate,
            games=len(self.games),
            limit=self.terms.limit,
            nodes=self.terms.size,
            slowness=self._slowness,
            faults=self.faults(0),
            baseline_faults=self.faults(1),
            fault_kinds=sorted({game.ending for game in self.games if game.fault}),
            stopped=self.is_stopped,
            idle=len(self.pairs) >= LEAST_IDLE and all(pair.is_mirrored for pair in self.pairs),
        )

    @cached_property
    def row(self) -> dict[str, Any]:
        """Its row in the frame of a `Match`."""
        test = self.terms.test
        row: dict[str, Any] = {
            "a": self.names[0],
            "b": self.names[1],
            "limit": self.terms.limit,
            "games": len(self.games),
            "wins": self.results(1),
            "draws": self.results(0.5),
            "losses": self.results(0),
            **dict(zip(("elo", "low", "high"), self.estimate, strict=True)),
            "verdict": self.verdict,
            "pair_scores": self.pair_scores,
            "llr": self.llr,
            "sprt": test and (self.accepted or "undecided"),
        }
        for side, letter in enumerate("ab"):
            row[f"depth_{letter}"] = self.mean("depths", side)
            row[f"nodes_{letter}"] = self.mean("nodes", side)
            row[f"seconds_{letter}"] = self.mean("seconds", side)
        row |= {"time_losses_a": self.time_losses(0), "time_losses_b": self.time_losses(1)}
        row |= {"sprt_model": test and test.model, "caveat": self.caveat}
        row |= {"outcome": self.evidence.outcome, "stopped": self.is_stopped}
        row |= {"faults_a": self.faults(0), "faults_b": self.faults(1)}
        if self.odds:
            row |= {"odds": self.odds.share, "odds_low": self.odds.low, "odds_high": self.odds.high}
        return row

    def __str__(self) -> str:
        gain, low, high = self.estimate
        parts = [f"{len(self.games):,} games", f"+{self.results(1):,} ={self.results(0.5):,} -{self.results(0):,}"]
        if self.evidence.is_spoiled:
            parts.append("too many forfeits for an Elo")
        elif math.isinf(gain):
            parts.append("too one-sided for an Elo")
        else:
            parts.append(f"{gain:+.1f} Elo ({low:+.1f} to {high:+.1f})")
        if self.terms.sprt:
            parts.append(f"LLR {self.llr:.2f}")
        if self.faults(0) or self.faults(1):
            parts.append(f"faults: {self.faults(0):,} by {self.names[0]} and {self.faults(1):,} by {self.names[1]}")
        return ", ".join(parts)

    @property
    def game_rows(self) -> list[dict[str, Any]]:
        rows = []
        for number, pair in enumerate(self.pairs, 1):
            for white, game in zip(self.names, pair.games, strict=True):
                opening = {"pair": number, "opening": pair.opening, "white": white}
                rows.append(opening | {"points": game.points, "ending": game.ending, "plies": sum(game.moves)})
        return rows
