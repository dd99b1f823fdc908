"""Build sets of positions from games, with a manifest that says how."""

import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.suites.epd import epd_line
from workbench.suites.faults import Log
from workbench.suites.position import Suite
from workbench.suites.reader import Source, load, locate, parts, stream
from workbench.suites.recipe import OPENING_PLIES, Recipe
from workbench.suites.sampler import Entry, Sampler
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
    from tqdm import tqdm

    paths = {name: Path(out) / f"{name}.epd" for name in recipe.sets}
    manifest_path = next(iter(paths.values())).with_suffix(".manifest.json")
    if Path(out).is_file():
        raise InputError(f"{out}: a file, where a folder for the sets is needed")
    if not overwrite and (existing := next(filter(Path.exists, [*paths.values(), manifest_path]), None)):
        raise InputError(f"{existing}: exists already; choose another folder, or --overwrite")
    excluded = [load(part, skip_invalid=skip_invalid) for part in parts(exclude)]
    log = Log(skip_invalid)
    sampler = Sampler(recipe, (position for suite in excluded for position in suite.positions), log)
    with tempfile.TemporaryDirectory() as scratch:
        sources = [_rereadable(part, Path(scratch, str(index))) for index, part in enumerate(parts(source))]

        def entries(log: Log) -> Iterable[Entry]:
            found = (entry for part in sources for entry in stream(part, log))
            return tqdm(found, "reading", unit=" games", leave=False, delay=1, disable=None if progress else True)

        sets = sampler.draw(entries)
        described = [_describe(path) for part in sources if (path := locate(part))]
    log.close(empty=not sampler.read)
    _check_enough(sampler, sum(map(len, sets.values())))
    suites = {paths[name]: Suite(name, tuple(positions)) for name, positions in sets.items()}
    manifest = {
        "format": FORMAT,
        "sources": described,
        "read": sampler.read,
        "admitted": sampler.admitted,
        "recipe": asdict(recipe),
        "excluded": [{"name": Path(suite.name).name, "digest": suite.digest} for suite in excluded],
        "sets": {path.name: _summary(suite) for path, suite in suites.items()},
    }
    files = {path: "".join(map(epd_line, suite.positions)) for path, suite in suites.items()}
    for path, text in {**files, manifest_path: json.dumps(manifest, indent=2) + "\n"}.items():
        write_whole(path, text)
    return Build(suites, manifest, manifest_path)


def _rereadable(source: Any, folder: Path) -> Any:
    """The source, or a copy of it if it is a pipe, since the draw may need another pass."""
    path = locate(source)
    if path is None or (path != STANDARD_INPUT and (path.is_file() or path.is_dir())):
        return source
    folder.mkdir()
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as pipe,
            (folder / "stdin").open("wb") as copy,
        ):
            shutil.copyfileobj(pipe, copy)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    return folder / "stdin"


def _describe(path: Path) -> dict[str, str]:
    if path.is_dir():
        return {"name": path.resolve().name}
    with path.open("rb") as file:
        return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def _summary(suite: Suite) -> dict[str, Any]:
    games = len({position.game or index for index, position in enumerate(suite.positions)})
    return {"positions": len(suite.positions), "games": games, "digest": suite.digest}


def _check_enough(sampler: Sampler, drawn: int) -> None:
    if drawn < (wanted := sum(sampler.recipe.sets.values())):
        raise InputError(
            f"sets: {wanted:,} positions are asked for, but only {drawn:,} can be drawn from the {sampler.admitted:,} "
            f"games or positions that pass the filters, of {sampler.read:,} read; ask for smaller --sets, more "
            f"--per-game, or a lower --min-ply (in whole games it is {OPENING_PLIES} by default)"
        )
