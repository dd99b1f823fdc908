"""`compare --confirm` checks a result in games: each candidate plays an SPRT match against the baseline.

When the baseline and the candidates are all UCI engines, as with a patch to an engine, a gain in fast games may vanish
in slower ones. So, unless you set `nodes`, `movetime` or `tc` yourself, the engines play at equal time (the slower
engine gets fewer nodes) in up to three matches of growing size:

- The first match, at 5,000 nodes per move, is only a quick check. It has at most 400 games, and no SPRT.
- The second match, at 20,000 nodes per move, is the SPRT.
- A third match, at 80,000 nodes per move, is played only if the first two disagree, or if the gain fades from the first
  to the second.
"""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench import documents, suites
from workbench.decisions.ladders import trend
from workbench.matches.book import openings_that_chose
from workbench.matches.findings import MatchFindings
from workbench.matches.held_out import OPENINGS, HeldOutMatch, confirming
from workbench.matches.spec import LIMITS
from workbench.measure.runner import Runner
from workbench.runs.run import Run
from workbench.sides.side import Side

SIZES = (5_000, 20_000, 80_000)  # nodes a move
SCREEN_GAMES = 400
SCREEN_SHARE = 0.2  # of the time, at most


def _needs_larger(played: Sequence[MatchFindings]) -> bool:
    """Whether the first two sizes disagree, or show a gain that fades."""
    ladder = [match.evidence for match in played]
    screen, last = ladder
    if last.outcome == "won":
        return screen.outcome == "lost" or trend(ladder).word == "fades"
    return last.outcome == "lost" and screen.outcome == "won"


def _has_no_smaller_games(rungs: Sequence[HeldOutMatch], run: Run, pair: Sequence[Side]) -> bool:
    """Whether the engines need so long a clock that the screen would be no smaller than the match after it."""
    screen, main = (rung.terms_in(run, pair).clock for rung in rungs[:2])
    return bool(screen and main and screen.base >= main.base)


@dataclass(frozen=True)
class Confirmation:
    sides: Sequence[Side]  # the baseline first
    match: HeldOutMatch
    is_ladder: bool

    @classmethod
    def of(cls, keys: Mapping[str, Any], sides: Sequence[Side]) -> Self:
        terms = confirming(keys)
        if terms.test:
            elo0, elo1, alpha, *rest = documents.listed(terms.sprt)
            shared_alpha = alpha / (len(sides) - 1)  # Bonferroni: the chance of any false win stays at alpha
            terms = replace(terms, sprt=(elo0, elo1, shared_alpha, *rest))
        players = [side.for_play() for side in sides]  # or they are refused
        is_ladder = all(player.is_engine for player in players) and not keys.keys() & LIMITS
        openings = suites.load(OPENINGS)
        match = HeldOutMatch.of(terms, openings, "confirm", openings_that_chose(sides, openings))
        return cls(sides, match, is_ladder)

    def _rungs(self) -> list[HeldOutMatch]:
        terms = self.match.terms
        ladder = [replace(terms, nodes=size, equal_time=not terms.odds) for size in SIZES]
        screen_games = min(terms.games or SCREEN_GAMES, SCREEN_GAMES)
        ladder[0] = replace(ladder[0], games=screen_games, sprt=None)  # stopping early would inflate its Elo
        return [replace(self.match, terms=rung) for rung in ladder]

    def _matches_to_play(self, run: Run, pair: Sequence[Side]) -> list[HeldOutMatch]:
        """If the run has begun a match at a single size, that match goes on.

        On a clock, that match is the same as the ladder's second. Only a begun screen then shows that it is a ladder.
        """
        if not self.is_ladder:
            return [self.match]
        rungs = self._rungs()
        if self.match.begun_in(run, pair) and not rungs[0].begun_in(run, pair):
            return [self.match]
        return [rungs[1]] if _has_no_smaller_games(rungs, run, pair) else rungs

    def _play_side(self, run: Run, side: Side, runner: Runner, deadline: float) -> list[MatchFindings]:
        """Play one side against the baseline."""
        pair = [side, self.sides[0]]
        rungs = self._matches_to_play(run, pair)
        minutes = self.match.terms.minutes
        odds = None  # measured at the first size
        played: list[MatchFindings] = []
        for rung in rungs:
            seconds = max(deadline - time.monotonic(), 0)
            if len(played) == 2 and not (seconds and _needs_larger(played)):
                break
            if len(rungs) > 1 and not played:
                seconds *= SCREEN_SHARE
            terms = replace(rung.terms, minutes=None if minutes is None else seconds / 60)
            score, findings = replace(rung, terms=terms).play(run, pair, runner, side.name, odds=odds)
            played.append(findings)
            odds = score.odds
        return played

    def play(self, run: Run, runner: Runner) -> dict[str, list[MatchFindings]]:
        """Play each side against the baseline, and return its matches from the smallest games up."""
        minutes = self.match.terms.minutes
        end = time.monotonic() + (math.inf if minutes is None else 60 * minutes)
        played = {}
        for done, side in enumerate(self.sides[1:], 1):
            share = (end - time.monotonic()) / (len(self.sides) - done)
            played[side.name] = self._play_side(run, side, runner, time.monotonic() + share)
        return played
