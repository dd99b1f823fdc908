"""Searching every side at every depth, and making a count's findings of those searches."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from workbench.comparing.findings.counts import CountedPosition, CountFindings, Number, Series, first_move_rate
from workbench.comparing.findings.setup import Setup
from workbench.errors import InputError, warn
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import timing
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Profile
from workbench.rows import listed
from workbench.sides.side import Side
from workbench.suites import Position, Suite

Item = TypeVar("Item")
Searches = dict[tuple[str, int], list[Count]]  # by the side's name and the depth


def search_all(runner: Runner, sides: Sequence[Side], suite: Suite, depths: Sequence[int]) -> Searches:
    """Search all the positions, and warn of those that hit the node budget."""
    found = runner.run_all([(side.searcher, depth) for side in sides for depth in depths], suite.positions)
    keys = [(side.name, depth) for side in sides for depth in depths]
    searches = dict(zip(keys, found, strict=True))
    for (name, depth), counts in searches.items():
        ids = [position.id for position, count in zip(suite.positions, counts, strict=True) if count.budget_hit]
        if ids and depth < MAX_DEPTH:
            warn(f"{name} hit the node budget at depth {depth}, so its count stops there, in {listed(ids, 10)}")
    return searches


def _short_places(suite: Suite, searches: Searches) -> list[int]:
    """Find the positions in which any search ended short of its depth, and warn of them."""
    places = set[int]()
    names = []
    for (name, _), counts in searches.items():
        if short := [place for place, count in enumerate(counts) if count.is_short]:
            places.update(short)
            names.append(name)
    if not places:
        return []
    sides = listed(dict.fromkeys(names))
    cause = f"{sides}: reported no result for the requested depth"
    if len(places) == len(suite.positions):
        raise InputError(f"{cause} in any position; it must print `info depth D nodes N` for the depth that was asked")
    share = f"{len(places):,} of {len(suite.positions):,} positions"
    warn(f"{cause} in {share}, though no mate or forced move explains it. Those positions are left out for every side")
    return sorted(places)


def _without(items: Sequence[Item], places: Sequence[int]) -> list[Item]:
    left_out = set(places)
    return [item for place, item in enumerate(items) if place not in left_out]


def counted_positions(suite: Suite, searches: Searches) -> list[Position]:
    """The positions that the findings keep, since no search of them ended short."""
    by_position = zip(suite.positions, *searches.values(), strict=True)
    return [position for position, *counts in by_position if not any(count.is_short for count in counts)]


def _suite_names(suite: Suite) -> list[str]:
    """The name of each position's suite, if there are several. Files of one name keep their folders."""
    if not suite.parts:
        return [""] * len(suite.positions)
    names = [part.label.name for part in suite.parts]
    if len(set(names)) < len(names):
        names = [f"{Path(part.name).parent.name}/{name}" for part, name in zip(suite.parts, names, strict=True)]
    return [name for part, name in zip(suite.parts, names, strict=True) for _ in part.positions]


def _counted_positions(suite: Suite) -> list[CountedPosition]:
    return [
        CountedPosition(position.id, position.root_fen, position.phase, position.game, suite_name)
        for position, suite_name in zip(suite.positions, _suite_names(suite), strict=True)
    ]


def _audit_counter(count: Count, name: str) -> int | None:
    """None if the search was not audited."""
    counters = count.profile.counters if count.profile else {}
    return counters.get(name, 0) if "audited_cutoffs" in counters else None


def _counters(counts: Sequence[Count]) -> dict[str, list[Number]]:
    """Collect the counters of a user's own search. A counter that a position does not mention was 0 there."""
    by_position = [count.counters or {} for count in counts]
    names = dict.fromkeys(name for counters in by_position for name in counters)
    return {name: np.array([counters.get(name, 0) for counters in by_position]).tolist() for name in names}


def _series(name: str, depth: int, positions: Sequence[Position], counts: Sequence[Count]) -> Series:
    pairs = zip(positions, counts, strict=True)
    return Series(
        orderer=name,
        depth=depth,
        nodes=[count.nodes for count in counts],
        quiescence_nodes=[count.quiescence_nodes for count in counts],
        scores=[count.score for count in counts],
        best_moves=[str(count.best_move or "") for count in counts],
        path_draws=[int(count.path_draws) for count in counts],
        budget_hits=[bool(count.budget_hit) for count in counts],
        seconds=[count.seconds and round(count.seconds, 9) for count in counts],
        solved=[position.solved_by(count.best_move, count.score) for position, count in pairs],
        first_move_rates=[first_move_rate(count.profile) for count in counts],
        reached=[count.reached if depth == MAX_DEPTH and count.reached else None for count in counts],
        missed=[_audit_counter(count, "missed") for count in counts],
        audited_cutoffs=[_audit_counter(count, "audited_cutoffs") for count in counts],
        profile=Profile.total(count.profile for count in counts if count.profile),
        counters=_counters(counts),
    )


def findings_of(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches, setup: Setup) -> CountFindings:
    """Leave out the positions in which a search ended short. If some counts came from the cache, time a sample."""
    short = _short_places(suite, searches)
    positions = counted_positions(suite, searches)
    searches = {key: _without(counts, short) for key, counts in searches.items()}
    series = [_series(name, depth, positions, counts) for (name, depth), counts in searches.items()]
    searchers = {side.name: side.searcher for side in sides}
    to_time = [(searchers[name], depth) for name, depth in searches]
    sample = timing.time_sample(runner, to_time, positions, list(searches.values()))
    return CountFindings(
        positions=_without(_counted_positions(suite), short),
        series=series,
        setup=setup,
        sample=sample,
        are_times_estimated=sample is not None,
        short=[suite.positions[place].id for place in short],
        restarted=[side.name for side in sides if side.is_restarted_unasked],
    )
