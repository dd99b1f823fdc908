"""`count`: a row for each position, orderer and depth."""

from functools import partial

from workbench.comparing.inputs import CountInputs, setting_of, suite_of
from workbench.comparing.results import Counts
from workbench.comparing.saving import Extras
from workbench.comparing.searching import findings_of, search_all
from workbench.comparing.spec import CountSpec
from workbench.errors import concerning
from workbench.once import reading_once
from workbench.runs.job import Job
from workbench.sides.names import told_apart
from workbench.sides.resolving import flat
from workbench.specs.spec import command


def _count(given: CountInputs, with_command: bool) -> Counts:
    with given.opened("count") as (run, runner):
        watch = given.watch()
        searches = search_all(runner, given.sides, given.suite, given.depths)
        watch.check()
        setup, extras = given.how_to_repeat(given.sides) if with_command else (given.setup, Extras())
        counts = Counts(findings_of(runner, given.sides, given.suite, searches, setup), extras)
        counts._write(run)
    return counts


@reading_once()
def prepare(spec: CountSpec, with_command: bool = True) -> Job[Counts]:
    """Read and check the inputs. `with_command` says whether the result is to hold the command that repeats it."""
    sources = flat([spec.orderer])
    setting = setting_of(spec, sources)
    with concerning("orderer"):
        sides = told_apart([setting.side(source, spec) for source in sources])
    given = CountInputs(spec, sides, suite_of(spec))
    return given.job("count", partial(_count, given, with_command))


def prepare_cell(spec: CountSpec) -> Job[Counts]:
    """Prepare a cell of an experiment, which keeps only the count's rows."""
    return prepare(spec, with_command=False)


@command(CountSpec)
def count(spec: CountSpec) -> Counts:
    """Count the nodes that an orderer needs to search each position, and return a `Counts`.

    `orderer` may also be an engine, any `Searcher`, or a list of these. The cache stores node counts but no times, so
    if counts come from the cache, their times are estimated from a sample that is searched again.
    """
    return prepare(spec).run()
