"""`positions check` and `positions build`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import suites
from workbench.errors import InputError
from workbench.position_sets.spec import BuildSpec, CheckSpec
from workbench.reports.result import Rows
from workbench.rows import as_text
from workbench.specs.spec import variadic_command
from workbench.suites import PHASES, Position, Suite

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class PositionCheck(Rows):
    """What `check_positions` returns. `frame` has a row a position."""

    summary: "DataFrame"  # a row a file
    overlaps: "DataFrame"  # a row for each two files that share positions or games

    def __str__(self) -> str:
        parts = [as_text(self.frame[["id", "fen", "best_moves"]], max_rows=10), as_text(self.summary)]
        if len(self.overlaps):
            heading = "Shared positions and games (a colour-flipped copy counts as the same position):"
            parts.append(f"{heading}\n{as_text(self.overlaps)}")
        elif len(self.summary) > 1:
            parts.append("No two of these files share a game or a position, even with the colours flipped.")
        return "\n\n".join(parts)


@dataclass(frozen=True, eq=False, repr=False)
class PositionSets(Rows):
    """What `build_positions` returns. `frame` has a row a set, and `manifest` says how they were drawn."""

    manifest: dict[str, Any]
    manifest_path: Path

    def __str__(self) -> str:
        return f"{as_text(self.frame)}\n\nThe manifest is {self.manifest_path}."


@variadic_command(CheckSpec)
def check_positions(spec: CheckSpec) -> PositionCheck:
    """Read and check positions, and return them as the workbench has parsed them.

    The result's `frame` has a row for each position. Its `summary` has a row of counts for each file, and its
    `overlaps` has a row for each pair of files that share positions or games. `limit` applies to each source
    separately.
    """
    import pandas as pd

    files: list[Suite] = []
    faults = []
    for source in spec.sources or [()]:
        try:
            files += _by_file(suites.load(source, limit=spec.limit, skip_invalid=spec.skip_invalid))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    positions = _shared(files, suites.twin_identity)
    games = _shared(files, lambda position: position.game)
    overlaps = [(files[a].name, files[b].name, positions[a, b], games[a, b]) for a, b in sorted(positions | games)]
    return PositionCheck(
        pd.DataFrame([_row(position) for file in files for position in file.positions]),
        pd.DataFrame(map(_summary, files)),
        pd.DataFrame(overlaps, columns=["file", "other", "positions", "games"]),
    )


def _by_file(suite: Suite) -> Iterator[Suite]:
    """The files of a folder, an archive or a list, each as a suite."""
    runs = groupby(suite.positions, lambda position: position.source.rpartition(":")[0])
    files = [Suite(name or suite.name, tuple(positions)) for name, positions in runs]
    one_run_each = len({file.name for file in files}) == len(files)
    return iter(files if len(files) > 1 and one_run_each else [suite])


def _shared(files: Sequence[Suite], key: Callable[[Position], str]) -> Counter[tuple[int, int]]:
    """How many different keys each two files have in common."""
    holders = defaultdict(list)
    for index, file in enumerate(files if len(files) > 1 else ()):
        for value in set(map(key, file.positions)) - {""}:
            holders[value].append(index)
    return Counter(pair for indices in holders.values() for pair in combinations(indices, 2))


def _row(position: Position) -> dict[str, str]:
    return {
        "id": position.id,
        "fen": position.root_fen,
        "best_moves": " ".join(position.best_moves),
        "avoid_moves": " ".join(position.avoid_moves),
        "phase": position.phase,
        "game": position.game,
        "comment": "; ".join(text for tag, text in position.tags.items() if re.fullmatch(r"c\d|comment", tag)),
    }


def _summary(suite: Suite) -> dict[str, str | int]:
    phases = Counter(position.phase for position in suite.positions)
    duplicates = sum(1 for _ in suites.duplicates(suite.positions))
    return {
        "file": suite.name,
        "positions": len(suite.positions),
        "games": len({position.game for position in suite.positions} - {""}),
        "duplicates": duplicates,
        "twins": len(suite.positions) - duplicates - len(set(map(suites.twin_identity, suite.positions))),
        **{phase: phases[phase] for phase in PHASES},
    }


@variadic_command(BuildSpec)
def build_positions(spec: BuildSpec) -> PositionSets:
    """Draw sets of positions from games or from other positions, and write them to the folder `out`.

    The sets are split by game, so no game contributes to two of them. The result's `frame` has a row for each set.
    """
    import pandas as pd

    recipe = suites.Recipe(
        **{name: value for name, value in spec.changes().items() if name in suites.Recipe.__annotations__}
    )
    how = {name: getattr(spec, name) for name in ("exclude", "skip_invalid", "overwrite", "progress")}
    built = suites.build(spec.sources, spec.out, recipe, **how)
    frame = pd.DataFrame({**_summary(suite), "file": str(path)} for path, suite in built.suites.items())
    return PositionSets(frame.drop(columns=["duplicates", "twins"]), built.manifest, built.manifest_path)
