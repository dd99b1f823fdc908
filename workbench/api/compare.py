"""`compare`: each orderer against a baseline, position by position."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from workbench import documents, suites
from workbench.api.arguments import Depths, Positions, SearcherSource, SearcherSources, SearchSource
from workbench.api.resolving import searcher, searchers, sized
from workbench.errors import InputError, warn
from workbench.files import digest
from workbench.judging.confirmation import Confirmation
from workbench.matches.sides import as_side
from workbench.measure.audit import audited
from workbench.measure.kernel_searcher import KernelSearcher, kernel_within
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher, lasting_identity
from workbench.results import repeating, saving
from workbench.results.comparison import Comparison
from workbench.results.following import followed
from workbench.results.tabulating import compare_all, with_gap
from workbench.suites import Suite, looks


def _ablations(baseline: Searcher) -> list[Searcher]:
    """Without the hash move, the stages, each rule, each term that a rule adds, and each of the search's rules."""
    if not isinstance(baseline, KernelSearcher):
        raise InputError(f"{baseline.name}: only an orderer can be ablated")
    orderer = baseline.orderer
    rules = {f"{key}.{rule.name}": rule for key, rules in orderer.rule_lists.items() for rule in rules if rule.enabled}
    added = dict.fromkeys(f"term.{term}" for rule in rules.values() for term in rule.add)
    variants = {
        name: orderer.with_parameters({name: False}) for name in ("hash_move", "staged") if orderer.switches[name]
    }
    variants |= {name: orderer.without(name) for name in (*rules, *added)}
    search = baseline.definition
    pruning = [name for name, use in search.rules.items() if use.values["enabled"]]
    return [
        *(KernelSearcher(variant.named(f"without {name}"), search) for name, variant in variants.items()),
        *(KernelSearcher(orderer.named(f"without search.{name}"), search.without(name)) for name in pruning),
    ]


def _look(suite: Suite, measured: list[Searcher], depths: list[int]) -> dict[str, int]:
    """What the provenance says of the looks at a test set. The same comparison again, under any names, is one look."""
    if not looks.is_test_set(suite):
        return {}
    sides = sorted(digest(lasting_identity(kernel_within(it) or it)) for it in measured)
    name = " ".join(["compare", *(it.name for it in measured)])
    try:
        return {"looks": looks.record_look(suite, name, digest(sides, sorted(depths)), len(sides) - 1)}
    except InputError as error:
        warn(f"this look at {suite.name} is not counted: {error}")
        return {}


@contextmanager
def _keeping(comparison: Comparison, folder: Path | None) -> Iterator[None]:
    """The finished counts are saved before the slow part, and are told if that is cut short."""
    folder = None if folder and (folder / saving.STUDY).exists() else folder
    if folder:
        comparison.save(folder)
    try:
        with followed(folder):
            yield
    except BaseException as error:
        error.add_note(str(comparison))
        raise
    if folder:
        comparison.save(folder)


def compare(
    baseline: SearcherSource,
    *others: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    nodes: int | None = None,
    search: SearchSource | None = None,
    ablate: bool = False,
    oracle: int = 0,
    audit: bool = False,
    confirm: bool | Mapping[str, Any] = False,
    keep_games: str | Path | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Comparison:
    """Compare orderers, or any `Searcher`s, with a baseline.

    `ablate` adds the baseline without each of its parts. `oracle` also runs the oracle, on that many positions.
    `audit` also counts the refutations that pruning hid, to explain a difference.
    `confirm=True` ends with an SPRT of each against the baseline; a table sets its `nodes`, `movetime` or `tc`, its
    `games`, `minutes` and `sprt`. UCI engines play at equal time, at growing sizes, unless it sets a limit.
    The folder `keep_games` keeps the comparison and those games, and resumes.
    On a test set, it is recorded as a look. The other keywords are those of `count`.
    """
    depths, search = sized(depth, nodes, search)
    measured = searchers([baseline, *others], search)
    sample, folder = documents.integer(oracle, "oracle", low=0), Path(keep_games) if keep_games else None
    named, measured = measured, measured + (_ablations(measured[0]) if ablate else [])
    if len(measured) < 2:
        raise InputError(
            "compare needs something to hold against the baseline: another orderer, --set, --drop or --ablate"
        )
    for side in measured if audit else ():
        audited(side)  # or it is refused
    with_oracle = searchers([*measured, searcher("oracle", search)], search) if sample else []
    match = Confirmation.of(confirm, list(map(as_side, measured)), folder) if confirm else None
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    command = ["compare", *(["--ablate"] if ablate else []), *(["--oracle", str(sample)] if sample else [])]
    with Runner(jobs, scheduler, cache, progress) as runner:
        comparison = compare_all(runner, measured, suite, depths, audit)
        counts, comparison.ablation = comparison.counts, ablate and len(named) == 1
        counts.provenance |= _look(suite, measured, depths)
        command += ["--audit"] if audit else []
        command += repeating.confirm_words(confirm)
        counts.inputs = repeating.record(counts.provenance, command, named, positions, suite, limit)
        with _keeping(comparison, folder) if sample or match else nullcontext():
            if sample:
                limit_run = compare_all(runner, with_oracle, Suite(suite.name, suite.positions[:sample]), depths)
                comparison.limit = with_gap(limit_run, with_oracle[-1].name)
            if match:
                base, *sides = map(as_side, measured)
                comparison._add_matches({it.name: match.play([it, base], folder, runner) for it in sides})
    return comparison
