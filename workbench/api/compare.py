"""`compare`: each orderer against a baseline, position by position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench import documents, suites
from workbench.api import confirming, repeating
from workbench.api.arguments import Depths, Positions, SearcherSource, SearcherSources, SearchSource
from workbench.api.comparison import Comparison
from workbench.api.count import Searches, search_all, tabulate
from workbench.api.pooling import Pool
from workbench.api.resolving import searcher, searchers
from workbench.errors import InputError, warn
from workbench.files import digest
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import audit, paired
from workbench.measure.kernel_searcher import KernelSearcher, kernel_within
from workbench.measure.runner import Runner, check_depths
from workbench.measure.searcher import Count, Searcher, lasting_identity
from workbench.suites import Position, Suite, looks


def _row(positions: Sequence[Position], counts: list[Count], base: list[Count], comparisons: int) -> dict[str, Any]:
    found = paired.compare_counts(counts, base, positions, comparisons)
    nodes, base_nodes = sum(count.nodes for count in counts), sum(count.nodes for count in base)
    return {
        "positions": found.positions,
        "ratio": found.ratio,
        "low": found.low,
        "high": found.high,
        "time_ratio": None,  # holds the column's place until the times are known
        "verdict": found.verdict,
        "total_ratio": nodes / max(base_nodes, 1),
        "nodes": nodes,
        "baseline_nodes": base_nodes,
        "positions_needed": found.positions_needed,
        "budget_hits": sum(count.budget_hit or other.budget_hit for count, other in zip(counts, base, strict=True)),
    }


def _quality(positions: Sequence[Position], counts: list[Count], reference: list[Count] | None) -> dict[str, float]:
    figures = paired.agreement(counts, reference) if reference else {}
    if any(position.has_target for position in positions):
        figures["solved"] = sum(
            bool(position.solved_by(count.best_move, count.score))
            for position, count in zip(positions, counts, strict=True)
        )
    return figures


def _with_audit(
    runner: Runner, measured: list[Searcher], searches: Searches, positions: Sequence[Position]
) -> Searches:
    """The audit is a run of its own, since it would spoil the times."""
    audited = {searcher.name: audit.audited(searcher) for searcher in measured}
    found = runner.run_all([(audited[name], depth) for name, depth in searches], positions)
    return {
        key: [replace(count, profile=twin.profile) for count, twin in zip(counts, twins, strict=True)]
        for (key, counts), twins in zip(searches.items(), found, strict=True)
    }


def _compare(runner: Runner, measured: list[Searcher], suite: Suite, depths: list[int]) -> Comparison:
    import pandas as pd

    baseline, *others = measured
    positions, searches = suite.positions, search_all(runner, measured, suite, depths)
    references = {}
    if all(map(audit.can_audit, measured)):
        searches = _with_audit(runner, measured, searches, positions)
    elif not all(paired.must_agree(other, baseline) for other in others) and _has_moves(searches):
        judge = baseline.reference()
        references = {depth: runner.run(judge, positions, min(depth + 1, MAX_DEPTH)) for depth in depths}
    rows = []
    for other in others:
        for depth in depths:
            counts, base, reference = searches[other.name, depth], searches[baseline.name, depth], references.get(depth)
            paired.check_scores(other, counts, baseline, base, positions)
            row = {"orderer": other.name, "depth": depth, **_row(positions, counts, base, len(others))}
            own = {f"baseline_{name}": value for name, value in _quality(positions, base, reference).items()}
            rows.append(row | {"baseline": baseline.name} | _quality(positions, counts, reference) | own)
    kinds = {"low": float, "high": float, "positions_needed": "Int64"}
    frame, table = pd.DataFrame(rows).astype(kinds), tabulate(runner, suite, measured, searches)
    pool = Pool(table, baseline.name)
    return Comparison(frame.assign(**pool.times(frame), **pool.rates(frame)), baseline.name, table)


def _has_moves(searches: Searches) -> bool:
    return any(count.best_move for counts in searches.values() for count in counts)


def _with_gap(limit: Comparison, oracle: str) -> Comparison:
    frame = limit.frame
    possible = frame.depth.map(1 - frame[frame.orderer == oracle].set_index("depth").ratio)
    frame["gap_closed"] = (1 - frame.ratio) / possible.where(possible > 0)
    return limit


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


def compare(
    baseline: SearcherSource,
    *others: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    search: SearchSource | None = None,
    ablate: bool = False,
    oracle: int = 0,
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
    `confirm=True` ends with an SPRT of each against the baseline; a table sets its `nodes`, `movetime` or `tc`, its
    `games` and its `sprt`. The folder `keep_games` keeps those games, and resumes.
    On a test set, it is recorded as a look. The other keywords are those of `count`.
    """
    depths, measured = check_depths(depth), searchers([baseline, *others], search)
    sample = documents.integer(oracle, "oracle", low=0)
    named, measured = measured, measured + (_ablations(measured[0]) if ablate else [])
    if len(measured) < 2:
        raise InputError(
            "compare needs something to hold against the baseline: another orderer, --set, --drop or --ablate"
        )
    with_oracle = searchers([*measured, searcher("oracle", search)], search) if sample else []
    contest = confirming.Contest.of(measured, confirm) if confirm else None
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        comparison = _compare(runner, measured, suite, depths)
        if sample:
            limit_run = _compare(runner, with_oracle, Suite(suite.name, suite.positions[:sample]), depths)
            comparison.limit = _with_gap(limit_run, with_oracle[-1].name)
        if contest:
            played = contest.play(Path(keep_games) if keep_games else None, runner)
            comparison.frame = comparison.frame.join(played, on="orderer")
    command = ["compare", *(["--ablate"] if ablate else []), *(["--oracle", str(sample)] if sample else [])]
    command += confirming.words(confirm)
    counts, comparison.ablation = comparison.counts, ablate and len(named) == 1
    counts.provenance |= _look(suite, measured, depths)
    counts.inputs = repeating.record(counts.provenance, command, named, positions, suite, limit)
    return comparison
