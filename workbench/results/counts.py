"""What `count` returns: its rows, their totals and its cutoffs. It prints without pandas."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.judging.pooling import Pool
from workbench.kernel.constants import MOVE_KINDS, QUIESCENCE_NODE
from workbench.measure import cutoffs, paired, timing
from workbench.measure.searcher import Profile
from workbench.reports.counts import count_answer, count_page, time_notes, unknown_parts
from workbench.reports.page import Answer, Page
from workbench.results import saving
from workbench.rows import Row, as_text, cells_of
from workbench.suites import Position

if TYPE_CHECKING:
    from pandas import DataFrame

POSITION_COLUMNS = ("id", "fen", "phase", "game")  # the same for every orderer and depth, so stored once
PARTS = ("main_nodes", "quiescence_nodes")  # of `nodes`; an engine does not tell them apart
SHOWN = ("id", "orderer", "depth", "nodes", "score", "best_move", "seconds")  # in a terminal


@dataclass(eq=False, repr=False)
class Counts(saving.Savable):
    """What `count` returns. `frame` has a row for each position, orderer and depth.

    Its columns are `id, fen, orderer, depth, nodes, main_nodes, quiescence_nodes, score, best_move, path_draws,
    budget_hit, seconds, solved, phase, game, first_move_rate`; with `nodes=` also the depth `reached`. A UCI engine
    does not tell main from quiescence nodes, and where counts came from the cache, `seconds` are estimates
    from a timed sample, as `seconds_estimated` says.
    """

    profiles: dict[tuple[str, int], Profile]  # by orderer and depth, summed over the positions
    provenance: dict[str, Any]  # all that is needed to count again
    inputs: dict[str, bytes] = field(default_factory=dict)  # the files that its command reads
    sample: timing.Sample | None = None  # timed afresh, where counts came from the cache; its rows follow `profiles`
    _rows: "DataFrame | list[Row]" = field(init=False)

    @property  # type: ignore[misc]
    def frame(self) -> "DataFrame":
        """It may be given as plain rows, which stay so until it is read: pandas is slow to import."""
        if isinstance(self._rows, list):
            import pandas as pd

            kinds = {"score": "Int64", "seconds": float, "solved": "boolean"}
            self._rows = with_parts_typed(pd.DataFrame(self._rows)).astype(kinds)
        return self._rows

    @frame.setter
    def frame(self, rows: "DataFrame | list[Row]") -> None:
        self._rows = rows

    def _column(self, name: str) -> list[Any]:
        return [row[name] for row in self._rows] if isinstance(self._rows, list) else cells_of(self.frame[name])

    def _groups(self) -> dict[tuple[str, int], list[int]]:
        """The places of the rows, by orderer and depth."""
        groups = defaultdict(list)
        for at, key in enumerate(zip(self._column("orderer"), self._column("depth"), strict=True)):
            groups[key].append(at)
        return groups

    def _clusters(self) -> list[Hashable]:
        """Of the positions, in their order."""
        fens, games, places = self._column("fen"), self._column("game"), next(iter(self._groups().values()))
        return paired.clusters([Position(fens[at], game=games[at]) for at in places])

    def _timed_games(self) -> int | None:
        """How many games the sample has, if there is one."""
        if not self.sample:
            return None
        games = self._clusters()
        return len({games[at] for at in self.sample.places})

    def _seconds(self) -> paired.Floats:
        """Each row's time, or its stand-in from the sample, which is good only for totals."""
        seconds = np.array(self._column("seconds"), float)
        if self.sample:
            nodes, games = np.array(self._column("nodes")), self._timed_games() or 1
            for places, timed in zip(self._groups().values(), self.sample.seconds, strict=True):
                seconds[places] = timing.spread(nodes[places], timed, self.sample.places, games)
        return seconds

    def _fill_seconds(self) -> None:
        """Give each row its nodes at the sample's time a node, so that the column sums to the totals."""
        seconds = self._column("seconds")
        nodes = [max(count, 1) for count in self._column("nodes")]
        if self.sample:
            for places, timed in zip(self._groups().values(), self.sample.seconds, strict=True):
                rate = sum(timed) / sum(nodes[places[at]] for at in self.sample.places)
                for place in places:
                    seconds[place] = nodes[place] * rate
        if isinstance(self._rows, list):
            for row, own in zip(self._rows, seconds, strict=True):
                row |= {"seconds": own, "seconds_estimated": bool(self.sample)}
        else:
            self._rows = self._rows.assign(seconds=np.array(seconds, float), seconds_estimated=bool(self.sample))

    def _totals(self) -> list[Row]:
        columns = {name: self._column(name) for name in ("nodes", *PARTS, "budget_hit")}
        solved, seconds, rows = self._column("solved"), self._seconds(), []
        for key, places in self._groups().items():
            row: Row = {"orderer": key[0], "depth": key[1], "positions": len(places)}
            row |= {name: _sum([cells[at] for at in places]) for name, cells in columns.items()}
            row["solved"] = _sum([solved[at] for at in places if solved[at] is not None])
            row["seconds"] = _known(seconds[places].sum())
            rows.append(row | {"first_move_rate": _known(cutoffs.first_move_rate(self.profiles.get(key)))})
        return rows

    def _pool(self, baseline: str) -> Pool:
        rows = self.frame.assign(seconds=self._seconds())
        return Pool(rows, baseline, self.profiles, self._clusters(), self._timed_games())

    @property
    def totals(self) -> "DataFrame":
        """A row for each orderer and depth. A sum with an unknown part is missing; cached times are estimated."""
        totals = with_parts_typed(type(self.frame)(self._totals()))
        totals = totals.drop(columns=[it for it in ("solved", "seconds", "first_move_rate") if totals[it].isna().all()])
        return totals.astype({"solved": "Int64"}) if "solved" in totals else totals

    @property
    def cutoffs_by_depth(self) -> "DataFrame":
        """The cutoffs by `depth_left`, and their `waste`: the nodes of the moves that were tried before.

        Those nodes hold the waste further down, so the rows do not add up.
        """
        rows = cutoffs.by_depth(self.profiles, self.frame.groupby(["orderer", "depth"]).nodes.sum().to_dict())
        return type(self.frame)(rows, columns=list(cutoffs.BY_DEPTH)).astype(cutoffs.BY_DEPTH)

    @property
    def cutoffs_by_stage(self) -> "DataFrame":
        """The same by `stage`: the orderer's rule, or the engine's own stage, that gave the move that cut off."""
        rows = cutoffs.by_stage(self.profiles)
        return type(self.frame)(rows, columns=list(cutoffs.BY_STAGE)).astype(cutoffs.BY_STAGE)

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
        if "seconds_estimated" not in frame:
            loaded._fill_seconds()
        return loaded

    def _inputs(self) -> Mapping[str, bytes]:
        return self.inputs

    def _provenance(self) -> dict[str, Any]:
        return self.provenance

    def _answer(self) -> Answer:
        notes = unknown_parts(self._column("orderer"), self._column("quiescence_nodes"))
        return count_answer(self._totals(), self.provenance, notes + time_notes(self.sample, self._column("seconds")))

    def _page(self) -> Page:
        return count_page(self, self._answer())

    def details(self) -> str:
        return f"{as_text(self.frame[list(SHOWN)], max_rows=100)}\n\n{super().details()}"


def _sum(cells: Sequence[Any]) -> int | None:
    return sum(cells) if cells and None not in cells else None


def _known(figure: float) -> float | None:
    return None if math.isnan(figure) else float(figure)


def with_parts_typed(frame: "DataFrame") -> "DataFrame":
    """The parts of `nodes` as plain integers, or as ones that can be missing if some are."""
    return frame.astype(dict.fromkeys(PARTS, "Int64" if frame.quiescence_nodes.isna().any() else "int64"))
