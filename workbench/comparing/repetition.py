"""The command that repeats a count or a comparison. Whatever it reads that is not bundled goes under `inputs/`."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench import suites
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.orderers.orderer import Orderer, load
from workbench.orderers.reading import preset_names
from workbench.runs.layout import INPUTS
from workbench.runs.plugins import Sources
from workbench.searches import search as searches
from workbench.searches.search import Search
from workbench.sides.side import Side
from workbench.specs.spec import plain
from workbench.specs.words import command_line
from workbench.suites import Suite

# The options that are repeated as they were given. The others name the sides and the positions, or change no result.
AS_GIVEN = ("depth", "nodes", "ablate", "oracle", "audit", "minutes")


@dataclass(frozen=True)
class Repetition:
    """How to make a result again."""

    keys: dict[str, Any]  # of its spec
    command: str  # empty if no command can
    remarks: list[str]
    files: dict[str, bytes]  # that the command reads, by their names within `inputs/`


def _definition(orderer: Orderer) -> tuple[str, list[str]]:
    return str(orderer) + orderer.chosen_on.as_toml(), [
        term.weights.digest for term in orderer.terms.values() if term.weights
    ]


def _is_preset(orderer: Orderer) -> bool:
    return orderer.name in preset_names() and _definition(orderer) == _definition(load(orderer.name))


def _content(search: Search) -> object:
    return search.settings, search.parameters


class _Keeper:
    """Each method returns what a command would call an input, and saves the input in `folder` if it is not bundled."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _file(self, name: str, saved: Any) -> str:
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "orderer"
        while (self.folder / f"{stem}.toml").exists():
            stem += "_"
        saved.save(self.folder / f"{stem}.toml")
        return f"{INPUTS}/{stem}.toml"

    def side(self, side: Side) -> str:
        if side.kernel and _is_preset(side.kernel.orderer):
            return side.kernel.orderer.name
        return self._file(side.name, side)

    def search_file(self, search: Search) -> str:
        return self._file(search.name, search)

    def search(self, search: Search) -> dict[str, Any]:
        """Name a bundled search and the settings that differ from it. If its rules differ too, save it as a file."""
        candidates = [Search()]
        if search.rules:  # loading a bundled search imports the rules, which is slow
            candidates = [searches.load(name) for name in searches.search_names()]
        base = next((bundled for bundled in candidates if bundled.parameters == search.parameters), None)
        if base is None:
            return {"extends": self.search_file(search)}
        changed = {key: value for key, value in asdict(search.settings).items() if value != getattr(base.settings, key)}
        return {"extends": base.name} | changed if base.rules else changed

    def positions(self, spec: CountSpec | CompareSpec, suite: Suite) -> dict[str, Any]:
        named = spec.positions if isinstance(spec.positions, list | tuple) else [spec.positions]
        if all(isinstance(name, str) and name in suites.bundled_names() for name in named):
            return {"positions": spec.positions} | ({"limit": spec.limit} if spec.limit else {})
        for number, part in enumerate(suite.parts, 1):
            suites.write_epd(part.positions, self.folder / f"suite-{number}.epd")
        if suite.parts:
            return {"positions": [f"{INPUTS}/suite-{number + 1}.epd" for number in range(len(suite.parts))]}
        if len(suite.positions) == 1 and not suite.positions[0].moves:
            return {"positions": suite.positions[0].fen}
        suites.write_epd(suite.positions, self.folder / "positions.epd")
        return {"positions": f"{INPUTS}/positions.epd"}


def _unnameable(spec: CountSpec | CompareSpec, sides: Sequence[Side]) -> Side | None:
    """Find the first side that no command could name, because it was put together in Python.

    A command can name only orderers and engines, which are also the sides that can play. It gives all its orderers one
    search. The exception is a comparison of orderers alone, whose rivals may share a second search.
    """
    orderers = [side for side in sides if side.kernel]
    rivals_have_own_search = isinstance(spec, CompareSpec) and len(orderers) == len(sides)
    for side in sides:
        if not side.can_play:
            return side
        if side.kernel:
            is_rival = side is not sides[0]
            model = orderers[-1] if is_rival and rivals_have_own_search else orderers[0]
            if _content(side.search) != _content(model.search):
                return side
    return None


def _keys(spec: CountSpec | CompareSpec, sides: Sequence[Side], suite: Suite, keeper: _Keeper) -> dict[str, Any]:
    words = [keeper.side(side) for side in sides]
    keys: dict[str, Any] = {"orderer": words}
    if isinstance(spec, CompareSpec):
        keys = {"baseline": words[0], "others": words[1:]}
        if spec.confirm_keys is not None:
            keys |= {"confirm_with": spec.confirm_keys} if spec.confirm_keys else {"confirm": True}
    keys |= keeper.positions(spec, suite)
    keys |= {name: value for name, value in spec.changes().items() if name in AS_GIVEN}
    used = [side.search for side in sides if side.kernel]
    if not used:
        return keys | {"search": dict(sides[0].original.search_settings)}
    keys["search"] = keeper.search(used[0])
    if _content(used[-1]) != _content(used[0]):
        keys["set"] = {"search": keeper.search_file(used[-1])}
    return keys


def repetition_of(spec: CountSpec | CompareSpec, sides: Sequence[Side], suite: Suite) -> Repetition:
    sources = Sources.of(sides)
    files = dict(sources.files)
    if unnameable := _unnameable(spec, sides):
        remark = f"No command repeats it, since {unnameable.name} is a search that was set up in Python."
        keys = {name: value for name, value in spec.changes().items() if name in AS_GIVEN}
        return Repetition(plain(keys), "", [remark], files)
    with TemporaryDirectory() as folder:
        keys = _keys(spec, sides, suite, _Keeper(Path(folder)))
        files |= {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
    verb = "compare" if isinstance(spec, CompareSpec) else "count"
    command = command_line(verb, type(spec), keys, sources.load)
    remarks = [f"Run this command in the result's folder, which holds {INPUTS}/."] if files else []
    return Repetition(plain(keys), command, remarks + sources.remarks, files)
