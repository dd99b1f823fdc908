"""`count`: a row for each position, orderer and depth. `compare` begins in the same way."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workbench import suites
from workbench.comparing import inputs
from workbench.comparing.counts import Counts
from workbench.comparing.rows import search_all, tabulate
from workbench.comparing.saving import parts_of
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.measure.runner import Runner
from workbench.runs.run import Run
from workbench.searches import search as searches
from workbench.sides.names import told_apart
from workbench.sides.resolving import Setting, flat
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.suites import Suite


def setting_of(spec: CountSpec | CompareSpec, sources: Sequence[Any]) -> Setting:
    search = searches.load(spec.search)
    return Setting.of(search.extended({"max_nodes": spec.nodes}) if spec.nodes else search, sources, spec)


def sides_provenance(sides: Sequence[Side]) -> dict[str, Any]:
    return {
        "searchers": {side.name: side.searcher.describe() for side in sides},
        "identities": [side.identity for side in sides],
    }


@contextmanager
def opened(
    spec: CountSpec | CompareSpec, folder: str | Path | None, kind: str, sides: Sequence[Side], suite: Suite
) -> Iterator[tuple[Run, Runner]]:
    """The folder is checked before any search."""
    asked = {"positions": suite.provenance, "depths": spec.depths_for(spec.depth), "spec": spec.changes()}
    parts = parts_of(asked | sides_provenance(sides)) if folder else {}
    with (
        Runner(spec.jobs, spec.scheduler, spec.cache, spec.progress) as runner,
        Run.opened(folder, kind, spec.changes(), parts) as run,
    ):
        yield run, runner


def describe(
    counts: Counts, spec: CountSpec | CompareSpec, named: Sequence[Side], sides: Sequence[Side], suite: Suite
) -> None:
    """Add all that would make these counts again. `named` are the sides that the spec names itself."""
    provenance, files = inputs.keep(spec, named, suite)
    counts.provenance |= provenance | sides_provenance(sides)
    counts.inputs |= files
    counts._head(spec)


@command(CountSpec)
def count(spec: CountSpec) -> Counts:
    """Count the nodes of an orderer, of any `Searcher`, or of each in a list.

    Counts from the cache have no time of their own, so that is estimated from a sample.
    """
    sources = flat([spec.orderer])
    setting = setting_of(spec, sources)
    sides = told_apart([setting.side(source, spec) for source in sources])
    suite = suites.load_apart(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    with opened(spec, spec.out, "count", sides, suite) as (run, runner):
        counts = tabulate(runner, sides, suite, search_all(runner, sides, suite, spec.depths_for(spec.depth)))
        describe(counts, spec, sides, sides, suite)
        counts._write(run)
    return counts
