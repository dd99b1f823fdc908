"""A match measures the players' speeds for two reasons: to give a slower player fewer nodes, and to give the games on a
slower machine more time.

**Equal time.** With `--equal-time`, the two players first play 6 to 100 games that do not count, to measure their nodes
a second. The slower player's node limit is then reduced in proportion to its speed. The measured ratio of the speeds is
uncertain, so the confidence interval of the Elo is widened. To convert that uncertainty into Elo, a doubling of the
nodes is assumed to be worth 200 Elo.

**On a cluster.** In games that are limited by time, each worker measures the second player's speed before each pair of
games, while its other games are running. It then scales both clocks, so that the second player can search as many nodes
as it would on the machine that started the match.

**Which clock.** In a match between two orderers on Linux, each is charged the processor time of its thread. If either
player is a UCI engine, both are charged wall-clock time.

**Keeping to the limit.** An engine may not keep to the nodes or the time that each move is allowed. The match reports
this if the engine's average move used under half of the limit, or over 1.2 times the limit. A time limit allows a
further 2 ms for the answer to arrive. If using too much or too little could explain why a player won the match, the win
does not count.
"""

import math
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import fmean

from workbench.engines.engine import OTHER_TRIAL, TRIAL, UciEngine
from workbench.errors import InputError
from workbench.matches.games import Arena, Game, Pair, Player
from workbench.matches.limits import Odds, breach, control_of, slowed
from workbench.matches.move_time import Thought
from workbench.matches.spec import Terms
from workbench.measure.estimates import Estimate, ratio_of_totals
from workbench.measure.runner import Runner, aside
from workbench.measure.searcher import Stop
from workbench.progress import Status
from workbench.suites import Position

LEAST_GAMES = 6
MOST_GAMES = 100
MOST_SECONDS = 120
ENOUGH = 1.015  # how far the interval of the odds may reach
BENCH = Terms(movetime=300)

GLANCE = Terms(movetime=100)  # on a worker, before each pair


def _speed_ratio(games: Sequence[Game]) -> Estimate:
    if not games:
        return Estimate(0, math.nan)
    at_the_others_pace = [game.seconds[1] * game.nodes[0] / game.nodes[1] for game in games]
    return ratio_of_totals(at_the_others_pace, [game.seconds[0] for game in games], range(len(games)))


def odds(arena: Arena, openings: Iterable[Position], runner: Runner, seconds: float = MOST_SECONDS) -> Odds:
    """The first side's nodes a processor second over the second's, in games at equal nodes that do not count."""
    timed = Arena(arena.players, arena.names, arena.terms, by_processor=True)
    tasks = ((timed.play, opening, 0, runner.stop) for opening in openings)
    games: list[Game] = []
    began = time.monotonic()
    with (
        Status(lambda: f"measuring the speeds: {len(games)} games", runner.progress, delay=2) as status,
        closing(runner.workers.in_order(tasks, min(runner.workers.size, LEAST_GAMES))) as pairs,
    ):
        for number, pair in enumerate(pairs, 1):
            games += [game for game in pair.games if all(game.nodes) and not game.fault]
            found = _speed_ratio(games)
            spent = max(2 * number / MOST_GAMES, (time.monotonic() - began) / max(min(seconds, MOST_SECONDS), 1e-9))
            status.update(min(spent, 1))
            is_sure = 2 * number >= LEAST_GAMES and (found.high or math.inf) < ENOUGH * found.ratio
            if is_sure or 2 * number >= MOST_GAMES or (spent >= 1 and found.high):
                break
    if not (found.low and found.high):
        raise InputError("equal_time: the sides' speeds could not be measured in these games; use `odds` instead")
    return Odds(round(found.ratio, 4), round(found.low, 4), round(found.high, 4))


def _thoughts(player: Player, terms: Terms) -> list[Thought]:
    arena = Arena([player], [player.name], terms)
    return [aside(partial(arena.first_move, Position(fen))) for fen in (TRIAL, OTHER_TRIAL)]


def speed(player: Player, terms: Terms = BENCH) -> float:
    """Its nodes a second on this machine, as busy as that is now."""
    thoughts = _thoughts(player, terms)
    return sum(thought.nodes for thought in thoughts) / (sum(thought.seconds for thought in thoughts) or 1)


def play_scaled(arena: Arena, opening: Position, number: int, stop: Stop, gauge: Player, wanted: float) -> Pair:
    """On a worker, with time for the nodes that `gauge` would have at the speed `wanted`. So the seconds are told."""
    here = speed(gauge, GLANCE)
    factor = wanted / here if wanted and here else 1
    pair = Arena(arena.players, arena.names, slowed(arena.terms, factor)).play(opening, number, stop)
    games = [replace(game, seconds=[round(seconds / factor, 6) for seconds in game.seconds]) for game in pair.games]
    return replace(pair, games=games)


def check_limit(player: Player, terms: Terms) -> None:
    """Refuse an engine that does not keep to the nodes or the time for a move."""
    if not isinstance(player, UciEngine) or terms.clock:
        return
    thoughts = _thoughts(player, terms)
    nodes = fmean(thought.nodes for thought in thoughts)
    seconds = fmean(thought.seconds for thought in thoughts)
    found = breach(control_of(terms, None, 0), nodes, seconds)
    if found.way:
        raise InputError(
            f"{player.name}: does not keep the limit of {terms.limit}: it used {found.took} a move; "
            "use tc to play on a clock instead"
        )
