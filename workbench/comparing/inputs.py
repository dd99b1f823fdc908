"""What `count` and `compare` have in common: their sides and their positions, read and checked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench import suites
from workbench.comparing.findings.setup import Setup
from workbench.comparing.repetition import repetition_of
from workbench.comparing.saving import Caption, Extras, parts_of
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.errors import concerning
from workbench.measure.runner import Runner
from workbench.runs.identity import Parts
from workbench.runs.job import Found, Job
from workbench.runs.layout import Kind
from workbench.runs.run import Run
from workbench.runs.watch import Watch
from workbench.searches import search as searches
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.suites import Suite


def setting_of(spec: CountSpec | CompareSpec, sources: Sequence[Any]) -> Setting:
    """Make what the sides share: their search, and how their engines are built."""
    search = searches.load(spec.search)
    if spec.nodes:
        search = search.extended({"max_nodes": spec.nodes})
    return Setting.of(search, sources, spec)


def suite_of(spec: CountSpec | CompareSpec) -> Suite:
    with concerning("positions"):
        return suites.load_apart(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)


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
    def setup(self) -> Setup:
        """It has no command yet. `how_to_repeat` gives a setup that has one."""
        return replace(Setup.of(self.sides, self.suite, self.depths), spec=self.spec.changes())

    @cached_property
    def parts(self) -> Parts:
        return parts_of(self.setup, self.sides)

    def how_to_repeat(self, named: Sequence[Side]) -> tuple[Setup, Extras]:
        """Work out how to make the result again. `named` are the sides that the spec names itself."""
        again = repetition_of(self.spec, named, self.suite)
        files = list(again.files)
        setup = replace(self.setup, spec=again.keys, command=again.command, remarks=again.remarks, files=files)
        return setup, Extras(Caption.of(self.spec), again.files)

    def job(self, kind: Kind, run: Callable[[], Found]) -> Job[Found]:
        return Job(kind, self.parts, self.sides, [self.suite], max(self.depths), run)

    @contextmanager
    def opened(self, kind: Kind) -> Iterator[tuple[Run, Runner]]:
        """Take the folder, which may be refused, and start the workers."""
        spec = self.spec
        with (
            Runner(spec.jobs, spec.scheduler, spec.cache, spec.progress) as runner,
            Run.opened(spec.out, kind, spec.changes(), self.parts) as run,
        ):
            yield run, runner

    def watch(self) -> Watch:
        """Watch the sides that may read a file or a global of which we have no copy.

        A cluster runs its own copy of a side in Python.
        """
        is_here = not self.spec.scheduler
        watched = [side for side in self.sides if side.is_engine or (is_here and not side.is_seen_whole)]
        return Watch.over(watched, self.suite.positions, max(self.depths))
