"""The source of the plug-ins that made a result. It is kept as text, and only `--plugin` ever runs it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from workbench.orderers import plugins
from workbench.orderers.term import Term
from workbench.runs.gathering import Gathered, UnwritableError
from workbench.runs.layout import INPUTS
from workbench.sides.side import Side

WARNING = f"--plugin runs Python code, so read the plug-ins first. They are in the run's folder, under {INPUTS}/."


@dataclass
class Sources:
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths within `INPUTS`
    load: list[str] = field(default_factory=list)  # what `--plugin` must name
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, sides: Iterable[Side]) -> Self:
        terms = list(dict.fromkeys(term for side in sides for term in side.plugins))
        sources = cls()
        kept: list[dict[str, bytes]] = []
        unread = []
        for term in terms:
            try:
                files = plugins.files_of(term) or sources._gathered(term)
            except UnwritableError:
                unread.append(term.name)
                continue
            if files not in kept:
                kept.append(files)
        for number, files in enumerate(kept, 1):
            sources.files |= {f"plugins/{number}/{name}": content for name, content in files.items()}
            sources.load.append(f"{INPUTS}/plugins/{number}/{next(iter(files))}")
        if kept:
            sources.remarks.insert(0, WARNING)
        if unread:
            sources.load.append("plugin.py")
            names = ", ".join(sorted(unread))
            sources.remarks.append(
                f"plugin.py stands for your own file that defines {names}. Its source could not be read."
            )
        sources.remarks += _namesakes(terms)
        return sources

    def _gathered(self, term: Term) -> dict[str, bytes]:
        gathered = Gathered(term)
        name = f"{term.name}.py"
        if lacking := ", ".join(dict.fromkeys(gathered.lacking)):
            self.remarks.append(f"{name} is not whole: it also needs {lacking}, which could not be written out.")
        return {name: gathered.text.encode()}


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
