"""`workbench positions build` draws sets of positions from games. It writes each set as an EPD file, with a manifest
that records how the sets were drawn.

The sets do not overlap. Each game goes to only one set, and no position is drawn twice, not even with the colours
flipped. Games that reach the same position after move 20 count as one game.

Games are picked at random first, and only the picked games are replayed on a board. The same seed and the same games
give the same sets, whatever order the games are in. The manifest (format 1) holds each source's SHA-256, the options,
and each set's size and hash.

A position's game phase comes from the pieces on the board. A minor piece counts 1, a rook 2 and a queen 4. A total of
22 or more is `opening`, 11 to 21 is `middlegame`, and less is `endgame`.
"""

import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.progress import progress_bar
from workbench.suites.drawing import Drawing, Entry
from workbench.suites.epd import epd_line
from workbench.suites.faults import Log
from workbench.suites.position import Position, Suite
from workbench.suites.reader import Part, Source, load, locate, parts, stream
from workbench.suites.recipe import OPENING_PLIES, Recipe
from workbench.suites.streams import STANDARD_INPUT

FORMAT = 1


@dataclass(frozen=True)
class Build:
    suites: dict[Path, Suite]
    manifest: dict[str, Any]
    manifest_path: Path


def build(
    source: Source,
    out: str | Path,
    recipe: Recipe,
    *,
    exclude: Source = (),
    skip_invalid: bool = False,
    overwrite: bool = False,
    progress: bool = False,
) -> Build:
    """Write NAME.epd in `out` for each of the recipe's sets, and a manifest named after the first.

    No game, position or colour-flipped twin is in two sets, or in a set and in `exclude`.
    """
    paths = {name: Path(out) / f"{name}.epd" for name in recipe.sets}
    manifest_path = next(iter(paths.values())).with_suffix(".manifest.json")
    if Path(out).is_file():
        raise InputError(f"{out}: is a file, but a folder for the sets is needed")
    if not overwrite and (existing := next(filter(Path.exists, [*paths.values(), manifest_path]), None)):
        raise InputError(f"{existing}: exists already; choose another folder, or --overwrite")
    excluded = [load(part, skip_invalid=skip_invalid) for part in parts(exclude)]
    log = Log(skip_invalid)
    drawing = Drawing(recipe, (position for suite in excluded for position in suite.positions), log)
    with log.reading():
        sets, described = _draw(drawing, list(parts(source)), progress)
    log.close(empty=not drawing.read)
    _check_enough(drawing, sum(map(len, sets.values())))
    suites = {paths[name]: Suite(name, tuple(positions)) for name, positions in sets.items()}
    manifest = {
        "format": FORMAT,
        "sources": described,
        "read": drawing.read,
        "admitted": drawing.admitted,
        "recipe": asdict(recipe),
        "excluded": [{"name": Path(suite.name).name, "digest": suite.digest} for suite in excluded],
        "sets": {path.name: _summary(suite) for path, suite in suites.items()},
    }
    files = {path: "".join(map(epd_line, suite.positions)) for path, suite in suites.items()}
    for path, text in {**files, manifest_path: json.dumps(manifest, indent=2) + "\n"}.items():
        write_whole(path, text)
    return Build(suites, manifest, manifest_path)


def _draw(
    drawing: Drawing, sources: list[Part], progress: bool
) -> tuple[dict[str, list[Position]], list[dict[str, str]]]:
    """The sets, and what the manifest says of the sources."""
    paths = [locate(source) for source in sources]
    with tempfile.TemporaryDirectory() as scratch:
        copies = [_copy_pipe(path, Path(scratch, str(index))) for index, path in enumerate(paths)]

        def entries(log: Log) -> Iterable[Entry]:
            streams = (stream(source, log, copy) for source, copy in zip(sources, copies, strict=True))
            return progress_bar(None, "games read", progress, iterable=chain.from_iterable(streams))

        with progress_bar(sum(drawing.recipe.sets.values()), "positions drawn", progress) as drawn:
            sets = drawing.sets(entries, drawn.update)
        return sets, [_describe(path, copy or path) for path, copy in zip(paths, copies, strict=True) if path]


def _copy_pipe(path: Path | None, copy: Path) -> Path | None:
    """A pipe can be read only once, and the draw may need another pass."""
    if path is None or path.is_file() or path.is_dir():
        return None
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as pipe,
            copy.open("wb") as to,
        ):
            shutil.copyfileobj(pipe, to)
    except OSError as error:
        raise InputError(f"{path}: cannot be copied to {copy}: {error.strerror}") from None
    return copy


def _describe(path: Path, content: Path) -> dict[str, str]:
    if path.is_dir():
        return {"name": path.resolve().name}
    with content.open("rb") as file:
        return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def _summary(suite: Suite) -> dict[str, int | str]:
    games = len({position.game or index for index, position in enumerate(suite.positions)})
    return {"positions": len(suite.positions), "games": games, "digest": suite.digest}


def _check_enough(drawing: Drawing, drawn: int) -> None:
    if drawn < (wanted := sum(drawing.recipe.sets.values())):
        raise InputError(
            f"sets: {wanted:,} positions are asked for, but only {drawn:,} can be drawn from the {drawing.admitted:,} "
            f"games or positions that pass the filters, of {drawing.read:,} read; ask for smaller --sets, more "
            f"--per-game, or a lower --min-ply (in whole games it is {OPENING_PLIES} by default)"
        )
