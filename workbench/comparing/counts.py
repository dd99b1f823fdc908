"""What `count` returns: its rows, their totals and its cutoffs. It prints without pandas, which is slow to import."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.comparing import saving
from workbench.comparing.count_page import count_answer, count_page
from workbench.kernel.constants import MOVE_KINDS, QUIESCENCE_NODE
from workbench.measure import cutoffs, timing
from workbench.measure.estimates import clusters
from workbench.measure.paired import Measured, Paired
from workbench.measure.searcher import Profile
from workbench.reports.page import Answer, Page, plural
from workbench.rows import Row, as_text, frame_of, listed, rows_of
from workbench.specs.shared import Heading
from workbench.suites import Position

if TYPE_CHECKING:
    from pandas import DataFrame

POSITION_COLUMNS = ("id", "fen", "phase", "game")  # the same for every orderer and depth, so stored once
PARTS = ("main_nodes", "quiescence_nodes")  # of `nodes`; an engine does not tell them apart
SHOWN = ["id", "orderer", "depth", "nodes", "score", "best_move", "seconds"]  # in a terminal


def _sum(cells: Sequence[Any]) -> Any:
    return sum(cells) if cells and None not in cells else None


def _parts_types(rows: Sequence[Row]) -> dict[str, str]:
    """The parts of `nodes` are plain integers, or ones that can be missing if some are."""
    is_missing = any(row["quiescence_nodes"] is None for row in rows)
    return dict.fromkeys(PARTS, "Int64" if is_missing else "int64")


@dataclass(eq=False, repr=False)
class Counts(saving.Savable):
    """What `count` returns. `frame` has a row for each position, orderer and depth.

    Its columns are `id, fen, orderer, depth, nodes, main_nodes, quiescence_nodes, score, best_move, path_draws,
    budget_hit, seconds, solved, phase, game, first_move_rate`; with `nodes=` also the depth `reached`, and with several
    files or sets their `suite`. A UCI engine
    does not tell main from quiescence nodes. Where counts came from the cache, `seconds` are estimates from a timed
    sample, as `seconds_estimated` says.
    """

    _rows: list[Row]
    profiles: dict[tuple[str, int], Profile]  # by orderer and depth, summed over the positions
    provenance: dict[str, Any]  # all that is needed to count again
    sample: timing.Sample | None = None  # timed afresh, where counts came from the cache; its rows follow `profiles`
    inputs: dict[str, bytes] = field(default_factory=dict)  # the files that its command reads

    def __post_init__(self) -> None:
        for row in self._rows:
            row.setdefault("seconds_estimated", bool(self.sample))
        if self.sample:
            for rows, timed in zip(self._groups.values(), self.sample.seconds, strict=True):
                rate = sum(timed) / sum(max(rows[place]["nodes"], 1) for place in self.sample.places)
                for row in rows:
                    row["seconds"] = max(row["nodes"], 1) * rate

    def _packed_rows(self) -> dict[str, Any]:
        types = {"score": "Int64", "seconds": "float64", "solved": "boolean", "first_move_rate": "float64"}
        return saving.pack_rows(self._rows, types | _parts_types(self._rows))

    @cached_property
    def frame(self) -> "DataFrame":
        return saving.unpack_frame(self._packed_rows())

    @cached_property
    def _groups(self) -> dict[tuple[str, int], list[Row]]:
        """The rows by orderer and depth, each in the order of the positions."""
        groups = defaultdict(list)
        for row in self._rows:
            groups[row["orderer"], row["depth"]].append(row)
        return dict(groups)

    @cached_property
    def _suites(self) -> dict[str, list[int]]:
        """The places of each suite's positions. A single suite has no name here."""
        places = defaultdict(list)
        for place, row in enumerate(next(iter(self._groups.values()))):
            places[row.get("suite", "")].append(place)
        return dict(places)

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self._groups))

    @property
    def _depths(self) -> list[int]:
        return list(dict.fromkeys(depth for _, depth in self._groups))

    @cached_property
    def _games(self) -> list[Hashable]:
        rows = next(iter(self._groups.values()))
        return clusters([Position(row["fen"], game=row["game"]) for row in rows])

    @property
    def _timed_games(self) -> int | None:
        return len({self._games[place] for place in self.sample.places}) if self.sample else None

    def _measured(self, name: str) -> Measured:
        keys = [(name, depth) for depth in self._depths]
        arrays = {
            column: np.array([[row.get(column) for row in self._groups[key]] for key in keys], float)
            for column in Measured.__annotations__
        }
        if self.sample:
            timed = dict(zip(self._groups, self.sample.seconds, strict=True))
            for at, key in enumerate(keys):
                nodes = arrays["nodes"][at]
                arrays["seconds"][at] = timing.spread(nodes, timed[key], self.sample.places, self._timed_games or 1)
        return Measured(**arrays)

    def _paired(self, name: str, baseline: str, comparisons: int = 1) -> Paired:
        return Paired(self._measured(name), self._measured(baseline), self._games, comparisons, self._timed_games)

    def _totals(self) -> list[Row]:
        totals = []
        for (suite, places), ((name, depth), group) in product(self._suites.items(), self._groups.items()):
            rows = [group[place] for place in places]
            total: Row = {"suite": suite} if suite else {}
            total |= {"orderer": name, "depth": depth, "positions": len(rows)}
            for column in ("nodes", *PARTS, "budget_hit"):
                total[column] = _sum([row[column] for row in rows])
            total["solved"] = _sum([row["solved"] for row in rows if row["solved"] is not None])
            total["seconds"] = _sum([row["seconds"] for row in rows])
            rate = math.nan if suite else cutoffs.first_move_rate(self.profiles.get((name, depth)))
            totals.append(total | {"first_move_rate": None if math.isnan(rate) else rate})
        return totals

    def _packed_totals(self) -> dict[str, Any]:
        totals = self._totals()
        packed = saving.pack_rows(totals, {"solved": "Int64"} | _parts_types(totals))
        for name in ("solved", "seconds", "first_move_rate"):
            if all(total[name] is None for total in totals):
                del packed[name]
        return packed

    @property
    def totals(self) -> "DataFrame":
        """A row for each suite, orderer and depth. A sum with an unknown part is missing."""
        return saving.unpack_frame(self._packed_totals())

    @property
    def cutoffs_by_depth(self) -> "DataFrame":
        """The cutoffs by `depth_left`, and their `waste`: the nodes of the moves that were tried before.

        Those nodes hold the waste further down, so the rows do not add up.
        """
        nodes = {key: sum(row["nodes"] for row in rows) for key, rows in self._groups.items()}
        return frame_of(cutoffs.by_depth(self.profiles, nodes), cutoffs.BY_DEPTH).astype(cutoffs.BY_DEPTH)

    @property
    def cutoffs_by_stage(self) -> "DataFrame":
        """The same by `stage`: the orderer's rule, or the engine's own stage, that gave the move that cut off."""
        return frame_of(cutoffs.by_stage(self.profiles), cutoffs.BY_STAGE).astype(cutoffs.BY_STAGE)

    @property
    def cutoffs_by_index(self) -> "DataFrame":
        """The main search's cutoffs by `move`, the place in the order. The last place takes in all later ones."""
        rows = [
            (*key, *cell) for key, profile in self.profiles.items() for cell in enumerate(profile.cutoffs_by_index, 1)
        ]
        return frame_of(rows, ["orderer", "depth", "move", "cutoffs"])

    @property
    def cutoffs_by_rule(self) -> "DataFrame":
        """The main search's cutoffs by the rule that scored the move."""
        rows = [(*key, *cell) for key, profile in self.profiles.items() for cell in profile.cutoffs_by_rule.items()]
        return frame_of(rows, ["orderer", "depth", "rule", "cutoffs"])

    @property
    def counters(self) -> "DataFrame":
        """What else the search counted, such as `uses_by_rule.futility`: how often that rule took effect."""
        rows = [(*key, *cell) for key, profile in self.profiles.items() for cell in profile.counters.items()]
        return frame_of(rows, ["orderer", "depth", "counter", "count"])

    @property
    def nodes_by_ply(self) -> "DataFrame":
        """The nodes of all iterations, by ply and by the kind of move that led to them."""
        rows = []
        for key, profile in self.profiles.items():
            for ply, by_kind in enumerate(profile.nodes_by_ply):
                for kind, nodes in enumerate(by_kind):
                    if nodes:
                        rows.append((*key, ply, MOVE_KINDS[kind % QUIESCENCE_NODE], kind >= QUIESCENCE_NODE, nodes))
        return frame_of(rows, ["orderer", "depth", "ply", "kind", "past_horizon", "nodes"]).astype(
            {"past_horizon": bool}
        )

    def _pack(self) -> dict[str, Any]:
        columns = saving.pack_frame(self.frame.round({"seconds": 7}))
        positions = len(self._games)
        for name in POSITION_COLUMNS:
            values = columns[name]["values"]
            if values == values[:positions] * (len(values) // positions):
                del values[positions:]
        counts = {
            "provenance": self.provenance,
            "profiles": [
                {"orderer": name, "depth": depth, **asdict(own)} for (name, depth), own in self.profiles.items()
            ],
            "size": len(self.frame),
            "columns": columns,
            "sample": self.sample and asdict(self.sample),
        }
        return {"kind": "count", "counts": counts}

    @classmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self:
        counts = packed["counts"]
        provenance = counts["provenance"]
        Heading(**provenance.get("heading", {}))  # raises if it is not text
        return cls(
            rows_of(saving.unpack_frame(counts["columns"], counts["size"])),
            {(own.pop("orderer"), own.pop("depth")): Profile(**own) for own in counts["profiles"]},
            provenance,
            timing.Sample(**counts["sample"]) if counts.get("sample") else None,
            saving.read_inputs(folder, provenance.get("files", [])),
        )

    @property
    def _notes(self) -> list[str]:
        short = self.provenance.get("short")
        left_out = [f"Left out, since a search ended short of its depth: {listed(short, 10)}."] if short else []
        return left_out + self._time_notes

    @property
    def _time_notes(self) -> list[str]:
        if not self.sample:
            is_untimed = any(row["seconds"] is None for row in self._rows)
            return ["Some counts were saved without a time."] if is_untimed else []
        timed = len(self.sample.places)
        if timed == len(self._games):
            return [f"The times are from a second search of {plural(timed, 'position')}."]
        return [f"Times are estimated from {timed:,} of the {len(self._games):,} positions."]

    def _answer(self) -> Answer:
        return count_answer(self._totals(), self.provenance, self._notes)

    def _page(self) -> Page:
        return count_page(self, self._answer())

    def details(self) -> str:
        return f"{as_text(self.frame[SHOWN], max_rows=100)}\n\n{super().details()}"
