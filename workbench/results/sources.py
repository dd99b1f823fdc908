"""The source of the plug-ins that made a result. It is kept as text, and only `--plugin` ever runs it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path
from typing import Any, Self

from workbench.files import write_whole
from workbench.measure.kernel_searcher import kernel_within
from workbench.measure.searcher import Searcher
from workbench.orderers import plugins
from workbench.orderers.term import Term
from workbench.reports.recipes import plugin_remark
from workbench.results.gathering import Gathered, UnwritableError

INPUTS = "inputs"  # the folder, in a saved result, of the files that its command reads


@dataclass
class Sources:
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths within `INPUTS`
    load: list[str] = field(default_factory=list)  # what `--plugin` must name
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, searchers: Iterable[Searcher]) -> Self:
        terms = list(dict.fromkeys(term for it in map(kernel_within, searchers) if it for term in it.plugged))
        sources, kept, unread = cls(), list[dict[str, bytes]](), []
        for term in terms:
            try:
                files = plugins.files_of(term) or sources._gathered(term)
            except UnwritableError:
                unread.append(term.name)
            else:
                kept += [files] * (files not in kept)
        for number, files in enumerate(kept, 1):
            sources.files |= {f"plugins/{number}/{name}": content for name, content in files.items()}
            sources.load.append(f"{INPUTS}/plugins/{number}/{next(iter(files))}")
        if kept:
            sources.remarks.insert(0, "--plugin runs Python code, so read the plug-ins first. They are listed below.")
        if unread:
            sources.load.append("plugin.py")
            sources.remarks.append(f"{plugin_remark(unread)} Its source could not be read.")
        sources.remarks += _namesakes(terms)
        return sources

    def _gathered(self, term: Term) -> dict[str, bytes]:
        gathered, name = Gathered(term), f"{term.name}.py"
        if lacking := ", ".join(dict.fromkeys(gathered.lacking)):
            self.remarks.append(f"{name} is not whole: it also needs {lacking}, which could not be written out.")
        return {name: gathered.text.encode()}

    @property
    def provenance(self) -> dict[str, Any]:
        """What a result's provenance gains, and its report shows."""
        texts = {f"{INPUTS}/{name}": decode_source(content) for name, content in self.files.items()}
        return {"plugins": {"sources": texts, "load": self.load, "remarks": self.remarks}} if self.load else {}


def _namesakes(terms: list[Term]) -> list[str]:
    """A command knows a plug-in by its name alone."""
    versions: dict[tuple[type, str], set[str]] = {}
    for term in terms:
        versions.setdefault((type(term), term.name), set()).add(plugins.lasting_fingerprint(term))
    return [
        f"{len(found)} plug-ins are named {name}, and the command would use one for all: rename them first."
        for (_, name), found in versions.items()
        if len(found) > 1
    ]


def add_to_study(start: Searcher, folder: Path) -> None:
    """Keep the sources in a finished study's folder, and in its summary."""
    from workbench.tuning.folder import read_summary, save_summary

    sources, summary = Sources.of([start]), read_summary(folder)
    if sources.load and "plugins" not in summary["provenance"]:
        for name, content in sources.files.items():
            write_whole(folder / INPUTS / name, content)
        summary["provenance"] |= sources.provenance
        save_summary(summary, folder)
