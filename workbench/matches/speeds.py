"""How fast the sides are: against each other, for games at equal time; and on another machine, for its clocks.

Equal time first plays 6 to 100 games that do not count, and the slower side then gets its share of the nodes. The
Elo's interval takes in the error of that share, at 200 Elo for a doubling. On a cluster, each worker scales its clocks
so that the second side gets the nodes that it would get here.

Two orderers are charged their thread's processor time, on Linux. With an engine on either side, both are charged the
wall clock. An engine has not kept a limit if its mean move used under half of it, or over 1.2 times it and 2 ms.
"""

import math
import threading
from collections.abc import Iterable
from dataclasses import replace

from workbench.errors import InputError
from workbench.files import digest
from workbench.matches.conditions import Conditions, Odds, breach
from workbench.matches.games import Arena, Game, Pair, Side
from workbench.measure import paired
from workbench.measure.runner import Runner, aside
from workbench.measure.searcher import Stop, lasting_identity
from workbench.suites import Position
from workbench.uci.external import OTHER_TRIAL, TRIAL, UciEngine
from workbench.uci.limits import Limits, Thought

LEAST_GAMES, MOST_GAMES, MOST_SECONDS, ENOUGH = 6, 100, 120, 1.015  # the last is the interval's reach
BENCH = Conditions(Limits(seconds=0.3))

_speeds: dict[str, float] = {}
_measuring = threading.Lock()


def odds(arena: Arena, openings: Iterable[Position], runner: Runner) -> Odds:
    """The first side's nodes a processor second over the second's, in games at equal nodes that do not count."""
    timed, games = Arena(arena.sides, arena.names, arena.conditions, by_processor=True), list[Game]()
    tasks = ((timed.play, opening, 0, runner.stop) for opening in openings)
    for number, pair in enumerate(runner.workers.in_order(tasks, min(runner.workers.size, LEAST_GAMES)), 1):
        games += [game for game in pair.games if all(game.nodes) and not game.fault]
        at_own_pace = [game.seconds[1] * game.nodes[0] / game.nodes[1] for game in games]
        found = (
            paired.ratio_of_totals(at_own_pace, [game.seconds[0] for game in games], range(len(games)))
            if games
            else None
        )
        is_spent = 2 * number >= MOST_GAMES or sum(sum(game.seconds) for game in games) > MOST_SECONDS
        if 2 * number >= LEAST_GAMES and (is_spent or (found and (found.high or math.inf) < ENOUGH * found.ratio)):
            break
    if not (found and found.low and found.high):
        raise InputError("equal_time: the sides' speeds could not be measured in these games; give the odds by hand")
    return Odds(round(found.ratio, 4), round(found.low, 4), round(found.high, 4))


def _thoughts(side: Side, conditions: Conditions) -> list[Thought]:
    arena = Arena([side], [side.name], conditions)
    return [aside(lambda stop, fen=fen: arena.first_move(Position(fen), stop)) for fen in (TRIAL, OTHER_TRIAL)]  # type: ignore[misc]


def speed(side: Side) -> float:
    """Its nodes a second on this machine, measured once in a process."""
    with _measuring:
        if (key := digest(lasting_identity(side))) not in _speeds:
            thoughts = _thoughts(side, BENCH)
            _speeds[key] = sum(it.nodes for it in thoughts) / (sum(it.seconds for it in thoughts) or 1)
    return _speeds[key]


def play_scaled(arena: Arena, opening: Position, number: int, stop: Stop, gauge: Side, wanted: float) -> Pair:
    """On a worker, with time for the nodes that `gauge` would have at the speed `wanted`. So the seconds are told."""
    factor = wanted / here if wanted and (here := speed(gauge)) else 1
    pair = Arena(arena.sides, arena.names, arena.conditions.slowed(factor)).play(opening, number, stop)
    games = [replace(game, seconds=[round(it / factor, 6) for it in game.seconds]) for game in pair.games]
    return replace(pair, games=games)


def check_limit(side: Side, conditions: Conditions) -> None:
    """Refuse an engine that does not keep to the nodes or the time for a move."""
    if isinstance(side, UciEngine) and isinstance(conditions.control, Limits):
        thoughts = _thoughts(side, conditions)
        means = sum(it.nodes for it in thoughts) / 2, sum(it.seconds for it in thoughts) / 2
        way, took = breach(conditions.control, *means)
        if way:
            raise InputError(f"{side.name}: does not keep the limit of {conditions.limit}: it used {took}; give a tc")
