"""Some engines ignore `go nodes`. If a match at fixed nodes has such an engine, it is played on a clock instead.

A limit of 20,000 nodes a move becomes the clock 2+0.02 (2 seconds a game, plus 0.02 seconds a move). Other node limits
are converted in proportion.

Many engines cannot play on a very short clock, so the clock is tested first. Each engine plays 40 moves on it, each in
a different position. If an engine runs out of time, crashes, hangs or plays an illegal move, the clock is doubled and
tested again, up to three times. If the longest clock fails too, the clock is not the cause, and the first one is used.
A resumed run keeps the clock that it began with.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench import suites
from workbench.engines.engine import TRIAL, UciEngine
from workbench.engines.process import HANG, EngineFault
from workbench.errors import InputError, warn
from workbench.matches.games import LOST_ON_TIME
from workbench.matches.rules import TimeControl
from workbench.matches.seats import Clocks, EngineSeat
from workbench.matches.spec import Terms
from workbench.measure.runner import aside
from workbench.measure.searcher import Stop
from workbench.runs.defaults import Defaults
from workbench.sides.side import Side

TRIAL_NODES = 500  # with which an engine shows that it keeps to `go nodes`
TRIAL_SECONDS = 3
IGNORED = 20_000  # nodes: far more than a late look at that limit explains
USUAL_SPEED = 1e6  # nodes a second, by which a size becomes a clock
TRIAL_MOVES = 40
FACTORS = (1, 2, 4, 8)


def _ignores_nodes(engine: UciEngine) -> bool:
    def trial(stop: Stop) -> int:
        with engine.start(stop) as client:
            client.new_game(stop)
            return client.go(TRIAL, f"nodes {TRIAL_NODES}", stop, min(TRIAL_SECONDS, engine.timeout)).nodes

    try:
        return aside(trial) > IGNORED
    except EngineFault as fault:  # any other fault loses it its games
        return fault.kind == HANG and engine.timeout >= TRIAL_SECONDS


def _clock_for(size: int) -> TimeControl:
    seconds = size / USUAL_SPEED
    return TimeControl(100 * seconds, seconds)


def _mishap(engine: UciEngine, clock: TimeControl, stop: Stop) -> str:
    """Let the engine spend one side's clock, and name what went wrong. Return "" if nothing did."""
    clocks = Clocks(Terms(tc=str(clock)))
    try:
        with engine.start(stop) as client:
            client.new_game(stop)
            for position in suites.load("train", limit=TRIAL_MOVES).positions:
                board = position.board()
                thought = EngineSeat(client, clock, stop, board).think(board, clocks)
                if not clocks.charge(board.turn, thought.seconds):
                    return LOST_ON_TIME
                clocks.left[not board.turn] = clocks.left[board.turn]  # the next position may be of either colour
    except EngineFault as fault:
        return fault.kind
    return ""


def _tried_clock(engines: Sequence[Side], size: int) -> TimeControl:
    """Find the shortest clock on which all the engines play soundly. If there is none, the clock is not the cause."""
    first_failure = ""
    for factor in FACTORS:
        clock = _clock_for(size * factor)
        mishaps = {side.name: aside(partial(_mishap, side.original, clock)) for side in engines}
        failures = [f"{name} ({mishap})" for name, mishap in mishaps.items() if mishap]
        if not failures:
            if first_failure:
                warn(f"{first_failure}, so the games are played at {clock} instead")
            return clock
        first_failure = first_failure or f"{' and '.join(failures)} failed a trial on a clock of {clock}"
    return _clock_for(size)


def playable(sides: Sequence[Side], terms: Terms, defaults: Defaults) -> tuple[Terms, Defaults]:
    """Put the games on a clock if a side would not keep to the nodes. The run must keep the defaults that come back."""
    engines = [side for side in sides if terms.size and side.is_engine]
    ignoring = next((side for side in engines if _ignores_nodes(side.original)), None)
    if not (ignoring and terms.size):
        return terms, defaults
    if terms.odds:
        raise InputError(f"{ignoring.name}: ignores `go nodes`, so `odds` cannot set its share of the nodes")
    clock = defaults.clocks.get(str(terms.size))
    if not clock:
        clock = str(_tried_clock(engines, terms.size) if defaults.tries_clocks else _clock_for(terms.size))
    warn(
        f"{ignoring.name}: ignores `go nodes`, "
        f"so the games are played on a clock of {clock} in place of {terms.size:,} nodes a move"
    )
    with_clock = replace(defaults, clocks=defaults.clocks | {str(terms.size): clock})
    return replace(terms, nodes=None, equal_time=False, tc=clock), with_clock
