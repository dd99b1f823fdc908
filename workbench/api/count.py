"""`count`: a row for each position, orderer and depth."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench import __version__, suites
from workbench.api import cutoffs, repeating, saving
from workbench.api.arguments import Depths, Positions, SearcherSources, SearchSource
from workbench.api.resolving import searchers
from workbench.errors import warn
from workbench.kernel.constants import MOVE_KINDS, QUIESCENCE_NODE
from workbench.measure import paired, timing
from workbench.measure.runner import Runner, check_depths
from workbench.measure.searcher import Count, Profile, Searcher
from workbench.measure.strength import AUDIT
from workbench.reports.counts import count_page, time_notes, unknown_parts
from workbench.reports.cutoffs import cutoff_lines
from workbench.reports.page import Page
from workbench.reports.rows import as_text
from workbench.suites import Position, Suite

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Searches = dict[tuple[str, int], list[Count]]  # by orderer and depth

POSITION_COLUMNS = ("id", "fen", "phase", "game")  # the same for every orderer and depth, so stored once
PARTS = ("main_nodes", "quiescence_nodes")  # of `nodes`; an engine does not tell them apart


@dataclass(eq=False, repr=False)
class Counts(saving.Savable):
    """What `count` returns. `frame` has a row for each position, orderer and depth."""

    profiles: dict[tuple[str, int], Profile]  # by orderer and depth, summed over the positions
    provenance: dict[str, Any]  # all that is needed to count again
    inputs: dict[str, bytes] = field(default_factory=dict)  # the files that its command reads
    sample: timing.Sample | None = None  # timed afresh, where counts came from the cache; its rows follow `profiles`

    def _clusters(self) -> list[Hashable]:
        """Of the positions, in their order."""
        rows = self.frame[(self.frame.orderer == self.frame.orderer[0]) & (self.frame.depth == self.frame.depth[0])]
        return paired.clusters([Position(fen, game=game) for fen, game in zip(rows.fen, rows.game, strict=True)])

    def _timed_games(self) -> int | None:
        """How many games the sample has, if there is one."""
        if not self.sample:
            return None
        games = self._clusters()
        return len({games[at] for at in self.sample.places})

    def _seconds(self) -> "Series":
        """Each row's time, or its stand-in from the sample, which is good only for totals."""
        seconds = self.frame.seconds.copy()
        if self.sample:
            groups, games = self.frame.groupby(["orderer", "depth"], sort=False).nodes, self._timed_games() or 1
            for (_, nodes), timed in zip(groups, self.sample.seconds, strict=True):
                seconds.loc[nodes.index] = timing.spread(nodes, timed, self.sample.places, games)
        return seconds

    @property
    def totals(self) -> "DataFrame":
        """A row for each orderer and depth. A sum with an unknown part is missing; cached times are estimated."""
        groups = self.frame.assign(seconds=self._seconds()).groupby(["orderer", "depth"], sort=False)
        sums = groups[["nodes", *PARTS, "budget_hit"]].sum(skipna=False)
        sums["solved"], sums["seconds"] = groups["solved"].sum(min_count=1), groups["seconds"].sum(skipna=False)
        sums.insert(0, "positions", groups.size())
        sums["first_move_rate"] = [cutoffs.first_move_rate(self.profiles.get(key)) for key in sums.index]
        optional = ("solved", "seconds", "first_move_rate")
        return sums.drop(columns=[name for name in optional if sums[name].isna().all()]).reset_index()

    @property
    def cutoffs_by_depth(self) -> "DataFrame":
        """The cutoffs by `depth_left`, and their `waste`: the nodes of the moves that were tried before.

        Those nodes hold the waste further down, so the rows do not add up.
        """
        return cutoffs.by_depth(self.profiles, self.frame.groupby(["orderer", "depth"]).nodes.sum())

    @property
    def cutoffs_by_stage(self) -> "DataFrame":
        """The same by `stage`: the orderer's rule, or the engine's own stage, that gave the move that cut off."""
        return cutoffs.by_stage(self.profiles)

    @property
    def cutoffs_by_index(self) -> "DataFrame":
        """The main search's cutoffs by `move`, the place in the order. The last place takes in all later ones."""
        rows = [(*key, *cell) for key, own in self.profiles.items() for cell in enumerate(own.cutoffs_by_index, 1)]
        return type(self.frame)(rows, columns=["orderer", "depth", "move", "cutoffs"])

    @property
    def cutoffs_by_rule(self) -> "DataFrame":
        """The main search's cutoffs by the rule that scored the move."""
        rows = [(*key, *cell) for key, own in self.profiles.items() for cell in own.cutoffs_by_rule.items()]
        return type(self.frame)(rows, columns=["orderer", "depth", "rule", "cutoffs"])

    @property
    def counters(self) -> "DataFrame":
        """What else the search counted, such as `uses_by_rule.futility`: how often that rule took effect."""
        rows = [(*key, *cell) for key, own in self.profiles.items() for cell in own.counters.items()]
        return type(self.frame)(rows, columns=["orderer", "depth", "counter", "count"])

    @property
    def nodes_by_ply(self) -> "DataFrame":
        """The nodes of all iterations, by ply and by the kind of move that led to them."""
        rows = [
            (*key, ply, MOVE_KINDS[kind % QUIESCENCE_NODE], kind >= QUIESCENCE_NODE, nodes)
            for key, own in self.profiles.items()
            for ply, kinds in enumerate(own.nodes_by_ply)
            for kind, nodes in enumerate(kinds)
            if nodes
        ]
        frame = type(self.frame)(rows, columns=["orderer", "depth", "ply", "kind", "past_horizon", "nodes"])
        return frame.astype({"past_horizon": bool})

    def _pack(self) -> dict[str, Any]:
        columns = saving.pack_frame(self.frame.round({"seconds": 7}))
        size = max(len(self.frame) // max(len(self.profiles), 1), 1)
        for values in (columns[name]["values"] for name in POSITION_COLUMNS):
            if values == values[:size] * (len(values) // size):
                del values[size:]
        profiles = [{"orderer": name, "depth": depth, **asdict(own)} for (name, depth), own in self.profiles.items()]
        counts = {"provenance": self.provenance, "profiles": profiles, "size": len(self.frame), "columns": columns}
        return {"kind": "count", "counts": counts | {"sample": self.sample and asdict(self.sample)}}

    @classmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self:
        counts = packed["counts"]
        profiles = {(own.pop("orderer"), own.pop("depth")): Profile(**own) for own in counts["profiles"]}
        inputs = saving.read_inputs(folder, counts["provenance"].get("files", []))
        sample = timing.Sample(**counts["sample"]) if counts.get("sample") else None  # format 1 has none
        frame = saving.unpack_frame(counts["columns"], counts["size"])
        loaded = cls(frame, profiles, counts["provenance"], inputs, sample)
        saving.heading(**loaded.provenance.get("heading", {}))  # raises if it is not text
        loaded._seconds()  # raises if the sample does not fit the rows
        return loaded

    def _inputs(self) -> Mapping[str, bytes]:
        return self.inputs

    def _provenance(self) -> dict[str, Any]:
        return self.provenance

    def _page(self) -> Page:
        return count_page(self)

    def __str__(self) -> str:
        rows = self.frame[["id", "orderer", "depth", "nodes", "score", "best_move", "seconds"]]
        totals = [as_text(self.totals), *unknown_parts(self.frame), *time_notes(self)]
        inside = cutoff_lines(self, self.frame.orderer.unique().tolist())
        return "\n".join([as_text(rows, max_rows=20), *inside, "", *totals])


def with_parts_typed(frame: "DataFrame") -> "DataFrame":
    """The parts of `nodes` as plain integers, or as ones that can be missing if some are."""
    return frame.astype(dict.fromkeys(PARTS, "Int64" if frame.quiescence_nodes.isna().any() else "int64"))


def _audit_of(count: Count) -> dict[str, int]:
    counters = count.profile.counters if count.profile else {}
    return {name: counters.get(name, 0) for name in AUDIT} if "audited_cutoffs" in counters else {}


def _frame(positions: Sequence[Position], searches: Searches) -> "DataFrame":
    import pandas as pd

    facts = [(position, position.root_fen, position.phase) for position in positions]
    rows = [
        {
            "id": position.id,
            "fen": fen,
            "orderer": name,
            "depth": depth,
            "nodes": count.nodes,
            "main_nodes": None if count.quiescence_nodes is None else count.nodes - count.quiescence_nodes,
            "quiescence_nodes": count.quiescence_nodes,
            "score": count.score,
            "best_move": count.best_move,
            "path_draws": count.path_draws,
            "budget_hit": count.budget_hit,
            "seconds": count.seconds,
            "solved": position.solved_by(count.best_move, count.score),
            "phase": phase,
            "game": position.game,
            "first_move_rate": cutoffs.first_move_rate(count.profile),
            **_audit_of(count),
        }
        for (name, depth), counts in searches.items()
        for (position, fen, phase), count in zip(facts, counts, strict=True)
    ]
    return with_parts_typed(pd.DataFrame(rows)).astype({"score": "Int64", "seconds": float, "solved": "boolean"})


def tabulate(runner: Runner, suite: Suite, measured: Sequence[Searcher], searches: Searches) -> Counts:
    """The searches as a result. If some came from the cache, a sample is timed."""
    by_name = {searcher.name: searcher for searcher in measured}
    wanted = [(by_name[name], depth) for name, depth in searches]
    sample = timing.time_sample(runner, wanted, suite.positions, list(searches.values()))
    profiles = {
        key: Profile.total(count.profile for count in counts if count.profile) for key, counts in searches.items()
    }
    provenance = {
        "version": __version__,
        "positions": suite.provenance,
        "depths": list(dict.fromkeys(depth for _, depth in searches)),
        "searchers": {searcher.name: searcher.describe() for searcher in measured},
    }
    return Counts(_frame(suite.positions, searches), profiles, provenance, sample=sample)


def search_all(runner: Runner, measured: Sequence[Searcher], suite: Suite, depths: Sequence[int]) -> Searches:
    """Search, and name the positions that hit the node budget."""
    wanted = [(searcher, depth) for searcher in measured for depth in depths]
    found = runner.run_all(wanted, suite.positions)
    searches = {(searcher.name, depth): counts for (searcher, depth), counts in zip(wanted, found, strict=True)}
    for (name, depth), counts in searches.items():
        if ids := [position.id for position, count in zip(suite.positions, counts, strict=True) if count.budget_hit]:
            listed = ", ".join(ids[:10]) + (f" and {len(ids) - 10} more" if len(ids) > 10 else "")
            warn(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed}")
    return searches


def count(
    orderer: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    *,
    search: SearchSource | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Counts:
    """Count the nodes of an orderer, of any `Searcher`, or of each in a list.

    `limit` takes only the first positions, and `skip_invalid` goes on without those that are refused. `search` sets
    up the search. It runs on `jobs` threads (default: all cores), or on the Dask cluster at `scheduler`. Counts from
    the cache have no time of their own, so `totals` estimates it from a sample; `cache=False` searches them all again.
    """
    depths, measured = check_depths(depth), searchers([orderer], search)
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        counts = tabulate(runner, suite, measured, search_all(runner, measured, suite, depths))
    counts.inputs = repeating.record(counts.provenance, ["count"], measured, positions, suite, limit)
    return counts
