"""From searches to the rows of a count."""

from collections.abc import Sequence
from itertools import accumulate, cycle
from pathlib import Path
from typing import Any, TypeVar

from workbench import __version__
from workbench.comparing.counts import Counts
from workbench.comparing.yardsticks import yardsticks
from workbench.errors import InputError, warn
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import cutoffs, timing
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Profile
from workbench.rows import Row, listed
from workbench.sides.side import Side
from workbench.suites import Position, Suite

Item = TypeVar("Item")
Searches = dict[tuple[str, int], list[Count]]  # by the side's name and the depth


def _row(position: Position, name: str, depth: int, count: Count) -> Row:
    past_horizon = count.quiescence_nodes
    row = {
        "id": position.id,
        "fen": position.root_fen,
        "orderer": name,
        "depth": depth,
        "nodes": count.nodes,
        "main_nodes": None if past_horizon is None else count.nodes - past_horizon,
        "quiescence_nodes": past_horizon,
        "score": count.score,
        "best_move": count.best_move,
        "path_draws": count.path_draws,
        "budget_hit": count.budget_hit,
        "seconds": count.seconds,
        "solved": position.solved_by(count.best_move, count.score),
        "phase": position.phase,
        "game": position.game,
        "first_move_rate": cutoffs.first_move_rate(count.profile),
    }
    counters = count.profile.counters if count.profile else {}
    if "audited_cutoffs" in counters:
        row |= {"missed": counters.get("missed", 0), "audited_cutoffs": counters["audited_cutoffs"]}
    if depth == MAX_DEPTH:
        row["reached"] = count.reached or None
    return row


def _suite_names(suite: Suite) -> list[str]:
    """Of each position, where there are several suites. Files of one name keep their folders."""
    names = [part.provenance["name"] for part in suite.parts]
    if len(set(names)) < len(names):
        names = [f"{Path(part.name).parent.name}/{name}" for part, name in zip(suite.parts, names, strict=True)]
    return [name for part, name in zip(suite.parts, names, strict=True) for _ in part.positions]


def search_all(runner: Runner, sides: Sequence[Side], suite: Suite, depths: Sequence[int]) -> Searches:
    """Search, and name the positions that hit the node budget."""
    found = runner.run_all([(side.searcher, depth) for side in sides for depth in depths], suite.positions)
    keys = [(side.name, depth) for side in sides for depth in depths]
    searches = dict(zip(keys, found, strict=True))
    for (name, depth), counts in searches.items():
        ids = [position.id for position, count in zip(suite.positions, counts, strict=True) if count.budget_hit]
        if ids and depth < MAX_DEPTH:
            warn(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed(ids, 10)}")
    return searches


def without_short(suite: Suite, searches: Searches) -> tuple[Suite, Searches, list[str]]:
    """Less the positions in which any search ended short; and their names."""
    short = {place for counts in searches.values() for place, count in enumerate(counts) if count.is_short}
    if not short:
        return suite, searches, []
    names = [suite.positions[place].id for place in sorted(short)]
    sides = listed(dict.fromkeys(name for (name, _), counts in searches.items() if any(own.is_short for own in counts)))
    cause = f"{sides}: printed no line for the last depth, with no mate or single move to explain it,"
    if len(short) == len(suite.positions):
        raise InputError(f"{cause} in any position; it must print `info depth D nodes N` for the depth that was asked")
    warn(f"{cause} in {listed(names, 10)}. These have no count, and are left out for all sides")

    def kept(items: Sequence[Item], first: int = 0) -> list[Item]:
        return [item for place, item in enumerate(items, first) if place not in short]

    firsts = accumulate((len(part.positions) for part in suite.parts), initial=0)
    parts = [
        Suite(part.name, tuple(kept(part.positions, first))) for part, first in zip(suite.parts, firsts, strict=False)
    ]
    whole = Suite(suite.name, tuple(kept(suite.positions)), tuple(parts))
    return whole, {key: kept(counts) for key, counts in searches.items()}, names


def tabulate(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches) -> Counts:
    """If some of the counts came from the cache, a sample is timed."""
    asked = suite.provenance
    suite, searches, short = without_short(suite, searches)
    searchers = {side.name: side.searcher for side in sides}
    wanted = [(searchers[name], depth) for name, depth in searches]
    sample = timing.time_sample(runner, wanted, suite.positions, list(searches.values()))
    rows = []
    profiles = {}
    for (name, depth), counts in searches.items():
        rows += [_row(position, name, depth, count) for position, count in zip(suite.positions, counts, strict=True)]
        profiles[name, depth] = Profile.total(count.profile for count in counts if count.profile)
    for row, name in zip(rows, cycle(_suite_names(suite)), strict=False):
        row["suite"] = name
    provenance: dict[str, Any] = {
        "version": __version__,
        "positions": asked,
        "depths": list(dict.fromkeys(depth for _, depth in searches)),
        "searchers": {name: searcher.describe() for name, searcher in searchers.items()},
    }
    extras = {"short": short, "yardsticks": yardsticks(runner, sides, suite, profiles)}
    return Counts(rows, profiles, provenance | {key: value for key, value in extras.items() if value}, sample)
