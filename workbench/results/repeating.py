"""The command that makes a result again, and the files that it reads."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench import documents, suites
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Searcher
from workbench.orderers import reading
from workbench.orderers.orderer import Orderer, load
from workbench.results.sources import INPUTS, Sources
from workbench.searches import search as searches
from workbench.searches.search import Search
from workbench.suites import Suite
from workbench.uci.external import UciEngine


def _is_preset(orderer: Orderer) -> bool:
    def whole(orderer: Orderer) -> tuple[str, list[str]]:
        return str(orderer), [term.weights.digest for term in orderer.terms.values() if term.weights]

    return orderer.name in reading.preset_names() and whole(orderer) == whole(load(orderer.name))


def _saved(source: Orderer | Search | UciEngine, folder: Path) -> Path:
    stem = re.sub(r"[^a-z0-9]+", "-", source.name.lower())[:40].strip("-") or "orderer"
    while (path := folder / f"{stem}.toml").exists():
        stem += "_"
    source.save(path)
    return path


def _searcher_word(searcher: Searcher, name: str, folder: Path, about: dict[str, Any]) -> str:
    if isinstance(searcher, UciEngine):
        return searcher.spelling() or f"{INPUTS}/{_saved(searcher, folder).name}"
    if not isinstance(searcher, KernelSearcher):
        return name
    if _is_preset(searcher.orderer):
        return searcher.orderer.name
    path = _saved(searcher.orderer, folder)
    about |= {"file": f"{INPUTS}/{path.name}", "orderer": path.read_text(encoding="utf-8")}
    return about["file"]


def _position_words(source: Any, suite: Suite, limit: int | None, folder: Path) -> list[str]:
    if isinstance(source, str) and source in suites.bundled_names():
        return ["--positions", source, *(["--limit", str(limit)] if limit else [])]
    if len(suite.positions) == 1 and not suite.positions[0].moves:
        return ["--positions", suite.positions[0].fen]
    suites.write_epd(suite.positions, folder / "positions.epd")
    return ["--positions", f"{INPUTS}/positions.epd"]


def _content(search: Search) -> object:
    return search.settings, search.parameters


def _search_words(search: Search, folder: Path) -> list[str]:
    """A bundled search and the settings that differ from it; or, where the rules do, a file."""
    candidates = map(searches.load, searches.search_names()) if search.rules else [Search()]  # loading imports rules
    bundled = [it for it in candidates if it.parameters == search.parameters]
    if not bundled:
        return ["--search", f"{INPUTS}/{_saved(search, folder).name}"]
    base = bundled[0]
    changed = {key: value for key, value in asdict(search.settings).items() if value != getattr(base.settings, key)}
    spelled = [f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in changed.items()]
    return [word for item in [base.name] * bool(base.rules) + spelled for word in ("--search", item)]


def _stranger(verb: str, named: Mapping[str, Searcher], used: Sequence[Search]) -> str | None:
    """The first searcher that a command could not name. A comparison's others may share a second search."""
    others_differ = verb == "compare" and all(type(searcher) is KernelSearcher for searcher in named.values())
    for at, (name, searcher) in enumerate(named.items()):
        expected = used[-1] if others_differ and at else used[0]
        fits = isinstance(searcher, KernelSearcher) and _content(searcher.definition) == _content(expected)
        if not fits and not isinstance(searcher, UciEngine):
            return name
    return None


def confirm_words(confirm: bool | Mapping[str, Any]) -> list[str]:
    if isinstance(confirm, bool):
        return ["--confirm"] if confirm else []
    spelled = {key: ",".join(map(str, documents.listed(value))) for key, value in confirm.items()}
    return [word for key, value in spelled.items() for word in ("--confirm-with", f"{key}={value}")]


def record(
    provenance: dict[str, Any],
    command: Sequence[str],
    named: Sequence[Searcher],
    source: Any,
    suite: Suite,
    limit: int | None,
) -> dict[str, bytes]:
    """Add `command`, a verb and its own flags, in full to `provenance`. Returns the files that it reads."""
    verb, *flags = command
    inner = {searcher.name: getattr(searcher, "inner", searcher) for searcher in named}
    ours = {name: searcher for name, searcher in inner.items() if not isinstance(searcher, UciEngine)}
    used = [searcher.definition for searcher in ours.values() if isinstance(searcher, KernelSearcher)] or [Search()]
    sources = Sources.of(named)
    provenance |= sources.provenance
    if stranger := _stranger(verb, inner, used):
        remark = f"No command repeats it, since {stranger} is a search that was set up in Python."
        provenance |= {"remarks": [remark], "files": list(sources.files)}
        return sources.files
    with TemporaryDirectory() as temporary:
        folder, about = Path(temporary), provenance["searchers"]
        words = {name: _searcher_word(searcher, name, folder, about[name]) for name, searcher in inner.items()}
        flags[:0] = [
            *_position_words(source, suite, limit, folder),
            "--depth",
            ",".join(map(str, provenance["depths"])),
        ]
        searching = _search_words(used[0], folder)
        if _content(used[-1]) != _content(used[0]):
            searching += ["--set", f"search={INPUTS}/{_saved(used[-1], folder).name}"]
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())} | sources.files
    remarks = [f"Run it in the result's folder, which holds {INPUTS}/."] if files else []
    flags += [word for path in sources.load for word in ("--plugin", path)]
    lines = []
    for run in [list(inner)] if verb == "compare" else [[name] for name in inner]:
        settings = next((it.search_settings for it in inner.values() if isinstance(it, UciEngine)), {})
        own = searching if ours.keys() & run else [f"--search={key}={it}" for key, it in settings.items()]
        lines.append(shlex.join(["workbench", verb, *(words[name] for name in run), *flags, *own]))
    provenance |= {"command": "\n".join(lines), "remarks": remarks + sources.remarks, "files": list(files)}
    return files
