"""`compare`: each side against a baseline, position by position."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench import suites
from workbench.comparing import agreement
from workbench.comparing.comparison import Comparison
from workbench.comparing.confirmation import Confirmation
from workbench.comparing.count import CountInputs, setting_of
from workbench.comparing.rows import Searches, search_all, tabulate
from workbench.comparing.spec import CompareSpec
from workbench.errors import InputError, warn
from workbench.files import digest
from workbench.measure import audit
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs.following import followed
from workbench.runs.job import Job
from workbench.runs.run import defaults_of
from workbench.sides.names import told_apart
from workbench.sides.pairing import check_scores
from workbench.sides.resolving import flat
from workbench.sides.side import Side
from workbench.specs.spec import variadic_command
from workbench.suites import Suite, looks


def _ablations(baseline: Side) -> list[Side]:
    """Without the hash move, the stages, each rule, each term that a rule adds, and each of the search's rules."""
    if not baseline.kernel:
        raise InputError(f"{baseline.name}: only an orderer can be ablated")
    orderer = baseline.kernel.orderer
    search = baseline.search
    rules = {f"{key}.{rule.name}": rule for key, rules in orderer.rule_lists.items() for rule in rules if rule.enabled}
    terms = [f"term.{term}" for rule in rules.values() for term in rule.add]
    variants = {}
    for switch in ("hash_move", "staged"):
        if orderer.switches[switch]:
            variants[switch] = orderer.with_parameters({switch: False}), search
    for part in (*rules, *terms):
        variants[part] = orderer.without(part), search
    for rule, use in search.rules.items():
        if use.values["enabled"]:
            variants[f"search.{rule}"] = orderer, search.without(rule)
    return [
        Side(KernelSearcher(variant.named(f"without {part}"), within), f"without {part}")
        for part, (variant, within) in variants.items()
    ]


def _look(suite: Suite, sides: Sequence[Side], depths: list[int]) -> dict[str, int]:
    """What the provenance says of the looks at a test set. The same comparison again, under any names, is one look."""
    if not looks.is_test_set(suite):
        return {}
    asker = " ".join(["compare", *(side.name for side in sides)])
    key = digest(sorted(side.identity for side in sides), sorted(depths))
    try:
        return {"looks": looks.record_look(suite, asker, key, len(sides) - 1)}
    except InputError as error:
        warn(f"this look at {suite.name} is not counted: {error}")
        return {}


def _with_audit(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches) -> Searches:
    """The audit is a run of its own, since it would spoil the times."""
    audited = {side.name: audit.audited(side.searcher) for side in sides}
    found = runner.run_all([(audited[name], depth) for name, depth in searches], suite.positions)
    return {
        key: [replace(count, profile=twin.profile) for count, twin in zip(counts, twins, strict=True)]
        for (key, counts), twins in zip(searches.items(), found, strict=True)
    }


def _compare(
    runner: Runner, sides: Sequence[Side], suite: Suite, depths: list[int], audits: bool = False
) -> Comparison:
    baseline, *others = sides
    searches = search_all(runner, sides, suite, depths)
    base_counts = [searches[baseline.name, depth] for depth in depths]
    for side in others:
        check_scores(side, [searches[side.name, depth] for depth in depths], baseline, base_counts, suite.positions)
    if audits:
        searches = _with_audit(runner, sides, suite, searches)
    counts = tabulate(runner, sides, suite, searches)
    counts.provenance["exact"] = [side.name for side in others if side.scores_like(baseline)]
    counts.provenance["unplayable"] = [side.name for side in others if not (side.can_play and baseline.can_play)]
    comparison = Comparison(baseline.name, counts)
    comparison.by_depth = comparison.by_depth.assign(**agreement.columns(runner, sides, suite, searches))
    return comparison


def _against_oracle(runner: Runner, sides: Sequence[Side], sample: Suite, depths: list[int]) -> Comparison:
    """The last side is the oracle."""
    limit = _compare(runner, sides, sample, depths)
    frame = limit.by_depth
    possible = frame.depth.map(1 - frame[frame.orderer == sides[-1].name].set_index("depth").ratio)
    frame["gap_closed"] = (1 - frame.ratio) / possible.where(possible > 0)
    return limit


def _run(
    spec: CompareSpec,
    given: CountInputs,
    named: Sequence[Side],
    with_oracle: Sequence[Side],
    confirmation: Confirmation | None,
) -> Comparison:
    """`named` are the sides that the spec names itself. `with_oracle` are all the sides and the oracle, if it runs."""
    suite = given.suite
    with given.opened(spec.folder, "comparison") as (run, runner):
        watch = given.watch()
        comparison = _compare(runner, given.sides, suite, given.depths, spec.audit)
        watch.check()
        comparison.ablation = spec.ablate and len(named) == 1
        comparison.provenance |= _look(suite, given.sides, given.depths)
        given.describe(comparison.counts, named)
        if with_oracle or confirmation:
            comparison._write(run)  # so that an interruption of the slow part costs no finding
        try:
            with followed(run.folder if with_oracle or confirmation else None):
                if with_oracle:
                    sample = Suite(suite.name, suite.positions[: spec.oracle])
                    comparison.limit = _against_oracle(runner, with_oracle, sample, given.depths)
                if confirmation:
                    matches = confirmation.play(run, runner)
                    watch.check()
                    comparison._add_matches(matches)
        except BaseException as error:
            error.add_note(str(comparison))
            raise
        comparison._write(run)
    return comparison


@reading_once()
def prepare(spec: CompareSpec) -> Job[Comparison]:
    baseline, *others = flat([spec.baseline, *flat([spec.others])])
    if not others and (spec.set or spec.drop):
        others = [baseline]
    setting = setting_of(spec, [baseline, *others])
    named = [setting.side(baseline), *(setting.side(source, spec) for source in others)]
    named = told_apart([side.with_defaults(defaults_of(spec.folder).get("search", {})) for side in named])
    sides = told_apart([*named, *_ablations(named[0])]) if spec.ablate else named
    if len(sides) < 2:
        raise InputError(
            "compare needs something to hold against the baseline: another orderer, --set, --drop or --ablate"
        )
    for side in sides if spec.audit else ():
        audit.audited(side.searcher)  # or it is refused
    with_oracle = told_apart([*sides, setting.side("oracle")]) if spec.oracle else []
    confirmation = None if spec.confirm_keys is None else Confirmation.of(spec.confirm_keys, sides)
    suite = suites.load_apart(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    given = CountInputs(spec, sides, suite)
    return given.job("comparison", partial(_run, spec, given, named, with_oracle, confirmation))


@variadic_command(CompareSpec)
def compare(spec: CompareSpec) -> Comparison:
    """Compare orderers, or any `Searcher`s, with a baseline.

    `set` and `drop` change each of the others, or a copy of the baseline if it stands alone. Under `confirm`, UCI
    engines play at equal time, at growing sizes, unless a limit is given. On a test set, it is recorded as a look.
    """
    return prepare(spec).run()
