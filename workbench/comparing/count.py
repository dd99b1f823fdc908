"""`count`: a row for each position, orderer and depth. `compare` begins in the same way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from workbench import suites
from workbench.comparing import inputs
from workbench.comparing.counts import Counts
from workbench.comparing.rows import search_all, tabulate
from workbench.comparing.saving import parts_of
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs.identity import Parts
from workbench.runs.job import Found, Job
from workbench.runs.run import Run
from workbench.runs.watch import Watch
from workbench.searches import search as searches
from workbench.sides.names import told_apart
from workbench.sides.resolving import Setting, flat
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.suites import Suite


def setting_of(spec: CountSpec | CompareSpec, sources: Sequence[Any]) -> Setting:
    search = searches.load(spec.search)
    return Setting.of(search.extended({"max_nodes": spec.nodes}) if spec.nodes else search, sources, spec)


@dataclass(frozen=True)
class CountInputs:
    """The inputs of a count or a comparison, read and checked."""

    spec: CountSpec | CompareSpec
    sides: Sequence[Side]
    suite: Suite

    @property
    def depths(self) -> list[int]:
        return self.spec.depths_for(self.spec.depth)

    @cached_property
    def _provenance(self) -> dict[str, Any]:
        return {
            "searchers": {side.name: side.searcher.describe() for side in self.sides},
            "identities": [side.identity for side in self.sides],
            "suite": self.suite.identity,
        }

    @cached_property
    def parts(self) -> Parts:
        asked = {"positions": self.suite.provenance, "depths": self.depths, "spec": self.spec.changes()}
        return parts_of(asked | self._provenance, self.sides)

    def job(self, kind: str, run: Callable[[], Found]) -> Job[Found]:
        return Job(kind, self.parts, self.sides, [self.suite], max(self.depths), run)

    @contextmanager
    def opened(self, folder: str | Path | None, kind: str) -> Iterator[tuple[Run, Runner]]:
        """The folder is checked before any search."""
        spec = self.spec
        with (
            Runner(spec.jobs, spec.scheduler, spec.cache, spec.progress) as runner,
            Run.opened(folder, kind, spec.changes(), self.parts) as run,
        ):
            yield run, runner

    def watch(self) -> Watch:
        """Over the sides that may read what was not frozen. A cluster runs its own copy of a side in Python."""
        is_here = not self.spec.scheduler
        watched = [side for side in self.sides if side.is_engine or (is_here and not side.is_seen_whole)]
        return Watch.over(watched, self.suite.positions, max(self.depths))

    def describe(self, counts: Counts, named: Sequence[Side]) -> None:
        """Add all that would make these counts again. `named` are the sides that the spec names itself."""
        provenance, files = inputs.keep(self.spec, named, self.suite)
        counts.provenance |= provenance | self._provenance
        counts.inputs |= files
        counts._head(self.spec)


def _count(spec: CountSpec, given: CountInputs) -> Counts:
    with given.opened(spec.out, "count") as (run, runner):
        watch = given.watch()
        searched = search_all(runner, given.sides, given.suite, given.depths)
        watch.check()
        counts = tabulate(runner, given.sides, given.suite, searched)
        given.describe(counts, given.sides)
        counts._write(run)
    return counts


@reading_once()
def prepare(spec: CountSpec) -> Job[Counts]:
    sources = flat([spec.orderer])
    setting = setting_of(spec, sources)
    sides = told_apart([setting.side(source, spec) for source in sources])
    suite = suites.load_apart(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    given = CountInputs(spec, sides, suite)
    return given.job("count", partial(_count, spec, given))


@command(CountSpec)
def count(spec: CountSpec) -> Counts:
    """Count the nodes of an orderer, of any `Searcher`, or of each in a list.

    Counts from the cache have no time of their own, so that is estimated from a sample.
    """
    return prepare(spec).run()
