"""A spec as a TOML file. Reading one runs no code, and its paths start at the file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.engines import spelling
from workbench.errors import InputError, concerning, unknown, within
from workbench.files import bundled
from workbench.orderers.reading import preset_names
from workbench.runs.older import experiments as older
from workbench.searches import search as searches
from workbench.specs.kinds import Names
from workbench.specs.spec import Spec
from workbench.suites import bundled_names
from workbench.suites.reader import locate, parts

FORMAT = 2


def experiment_names() -> list[str]:
    return sorted(path.stem for path in bundled("experiments").glob("*.toml"))


def read_experiment(source: str | Path) -> tuple[Path, dict[str, Any]]:
    """Read a bundled experiment or a file, and return its path and its keys."""
    is_bundled = isinstance(source, str) and source in experiment_names()
    path = bundled("experiments") / f"{source}.toml" if is_bundled else Path(source)
    if not documents.exists(path):
        if path.suffix or len(path.parts) > 1:
            raise InputError(f"{path}: no such experiment file")
        hint = f". To tune that orderer, use --from {source}." if source in preset_names() else ""
        raise InputError(unknown("experiment", str(source), experiment_names()) + hint)
    document = documents.read_kind(path, "an experiment")
    if "extends" in document:
        raise InputError(f"{path}: this is an orderer, not an experiment; to tune it, use --from")
    documents.check_format(document, str(source), FORMAT)
    with within(source):
        return path, older.upgraded(document)


def _side(value: Any, place: str, folder: Path) -> Any:
    if isinstance(value, bool | int | float | list) or value == "":
        raise InputError(f"{place}: expected an orderer's name or path, not {value!r}")
    if isinstance(value, str) and value.startswith("src:"):
        return f"src:{folder / value.removeprefix('src:')}"
    if not isinstance(value, str) or value in preset_names() or spelling.is_built(value) or value.startswith("case:"):
        return value
    if value.startswith("uci:"):
        program, comma, options = value.removeprefix("uci:").partition(",")
        is_beside = "/" in program and documents.exists(folder / program)
        return f"uci:{(folder / program).absolute()}{comma}{options}" if is_beside else value
    is_file = "." in value or "/" in value or documents.exists(folder / value)
    return str(folder / value) if is_file else value


def _positions(value: Any, place: str, folder: Path) -> Any:
    if isinstance(value, Mapping):
        return {**value, "from": _positions(value["from"], place, folder)} if "from" in value else value
    try:
        found = [part if part in ("-", *bundled_names()) else locate(part, folder) or part for part in parts(value)]
    except InputError as error:
        raise InputError(f"{place}: {str(error).removeprefix('positions: ')}") from None
    return found[0] if len(found) == 1 else found


def _path_if_any(value: Any, folder: Path) -> Any:
    return folder / value if isinstance(value, str) and documents.exists(folder / value) else value


def _anchored(value: Any, names: Names | None, place: str, folder: Path) -> Any:
    match names:
        case Names.SIDE:
            return _side(value, place, folder)
        case Names.SIDES:
            return [_side(item, place, folder) for item in documents.listed(value)]
        case Names.SEARCH:
            return searches.load(value, place, folder)
        case Names.POSITIONS:
            return _positions(value, place, folder)
        case Names.FOLDER:
            path = documents.text(value, place)
            return folder / os.path.expanduser(path)  # noqa: PTH111 (pathlib's raises on an unknown user)
        case Names.FILES:
            return [_path_if_any(item, folder) for item in documents.listed(value)]
        case Names.FILE if isinstance(value, str) and documents.exists(folder / value):
            return folder / value if (folder / value).is_file() else value
    return value


def anchored(keys: Mapping[str, Any], spec: type[Spec], folder: Path) -> dict[str, Any]:
    """Check a file's keys one by one, and make its paths start at `folder`."""
    options = spec.options()
    found = {}
    for name, value in spec.given(keys).items():
        kind = options[name].kind
        with concerning(name):
            found[name] = _anchored(value, kind.names, name, folder)
            kind.check(found[name], name)
    return found
