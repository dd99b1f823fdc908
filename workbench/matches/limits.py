"""What a side may spend on a move, and whether an engine has kept to that."""

from dataclasses import replace
from typing import NamedTuple

from workbench.matches.move_time import Limits
from workbench.matches.rules import TimeControl
from workbench.matches.spec import Terms

Control = Limits | TimeControl  # for each move, or for the game

LEAST, MOST = 0.5, 1.2  # of a move's limit, that an engine may use on average
PIPE_SECONDS = 0.002  # that an engine's answer may take to arrive


class Odds(NamedTuple):
    """The first side's nodes as a share of the second's, and the interval of that where it was measured."""

    share: float
    low: float
    high: float


class Breach(NamedTuple):
    way: int  # 1 if an engine's mean move took more than the limit, -1 if it took far less, or else 0
    took: str = ""


def given_odds(terms: Terms) -> Odds | None:
    return Odds(terms.odds, terms.odds, terms.odds) if terms.odds else None


def control_of(terms: Terms, odds: Odds | None, side: int) -> Control:
    """Under odds, the favoured side has the whole limit."""
    if terms.clock:
        return terms.clock
    if not terms.size:
        return Limits(seconds=(terms.movetime or 0) / 1000)
    share = 1.0
    if odds:
        share = min(1 / odds.share if side else odds.share, 1)
    return Limits(nodes=max(round(terms.size * share), 1))


def slowed(terms: Terms, factor: float) -> Terms:
    """For a machine that needs so many times as long."""
    if clock := terms.clock:
        return replace(terms, tc=str(TimeControl(clock.base * factor, clock.increment * factor, clock.moves)))
    return replace(terms, movetime=max((terms.movetime or 0) * factor, 0.1))


def breach(control: Control, nodes: float, seconds: float) -> Breach:
    """From the nodes and the seconds of an engine's mean move."""
    if isinstance(control, TimeControl):
        return Breach(0)
    if control.nodes:
        is_over = nodes > MOST * control.nodes
        is_under = nodes < LEAST * control.nodes
        return Breach(is_over - is_under, f"{nodes:,.0f} nodes")
    is_over = seconds > MOST * control.seconds + PIPE_SECONDS
    is_under = seconds < LEAST * control.seconds
    return Breach(is_over - is_under, f"{1000 * seconds:,.1f} ms")
