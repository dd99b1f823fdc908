"""`compare`: each side against a baseline, position by position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.comparing import agreement
from workbench.comparing.confirmation import Confirmation
from workbench.comparing.findings.comparisons import Checks, ComparisonFindings
from workbench.comparing.findings.setup import Setup
from workbench.comparing.inputs import CountInputs, setting_of, suite_of
from workbench.comparing.results import Comparison
from workbench.comparing.searching import Searches, counted_positions, findings_of, search_all
from workbench.comparing.spec import CompareSpec
from workbench.decisions.evidence import NewValue, spelled
from workbench.errors import InputError, concerning, warn
from workbench.files import digest
from workbench.matches.findings import MatchFindings
from workbench.measure import audit
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs.following import followed
from workbench.runs.job import Job
from workbench.runs.older.winners import knowing_its_positions
from workbench.runs.run import defaults_of
from workbench.sides.names import told_apart
from workbench.sides.pairing import are_both_exact, check_scores, reach_the_same_scores
from workbench.sides.resolving import flat
from workbench.sides.side import Side
from workbench.specs.spec import variadic_command
from workbench.suites import Suite, looks, marks


def _ablations(baseline: Side) -> list[Side]:
    """Make a copy of the baseline without each of its parts: a switch, a rule, a term or a rule of its search."""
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


def _new_values(rival: Side, baseline: Side) -> list[NewValue]:
    """List the values in which a variant of the baseline differs from it, unless the variant's name has them."""
    before = baseline.searcher.parameters
    after = rival.searcher.parameters
    if before.keys() != after.keys():
        return []
    names = [name for name in after if after[name] != before[name] and f"{name}=" not in rival.name]
    return [NewValue(name, spelled(before[name]), spelled(after[name])) for name in names]


def _record_look(suite: Suite, sides: Sequence[Side], depths: list[int]) -> int:
    """Count this use of a test set, and return how many it has had. The same comparison again is not counted."""
    test = looks.part_under_test(suite)
    if test is None:
        return 0
    asker = " ".join(["compare", *(side.name for side in sides)])
    key = digest(sorted(side.identity for side in sides), sorted(depths))
    try:
        return looks.record_look(test, asker, key, len(sides) - 1)
    except InputError as error:
        warn(f"this use of the test set {suite.name} could not be recorded: {error}")
        return 0


def _with_audit(runner: Runner, sides: Sequence[Side], suite: Suite, searches: Searches) -> Searches:
    """Give each count the profile of an audited search. That is a second search, since an audit spoils the times."""
    audited = {side.name: audit.audited(side.searcher) for side in sides}
    found = runner.run_all([(audited[name], depth) for name, depth in searches], suite.positions)
    return {
        key: [replace(count, profile=twin.profile) for count, twin in zip(counts, twins, strict=True)]
        for (key, counts), twins in zip(searches.items(), found, strict=True)
    }


def _compare(
    runner: Runner, sides: Sequence[Side], suite: Suite, setup: Setup, audits: bool = False
) -> ComparisonFindings:
    """Search all the sides. The first is the baseline."""
    baseline, *rivals = sides
    searches = search_all(runner, sides, suite, setup.depths)
    by_side = {side.name: [searches[side.name, depth] for depth in setup.depths] for side in sides}
    for rival in rivals:
        check_scores(rival, by_side[rival.name], baseline, by_side[baseline.name], suite.positions)
    if audits:
        searches = _with_audit(runner, sides, suite, searches)
    counts = findings_of(runner, sides, suite, searches, setup)
    agreements = agreement.measure(runner, sides, suite, searches)
    counted = counted_positions(suite, searches)
    checks = {}
    for rival in rivals:
        checks[rival.name] = Checks(
            is_exact=reach_the_same_scores(rival, by_side[rival.name], baseline, by_side[baseline.name]),
            can_play=rival.can_play and baseline.can_play,
            agreement=agreements.get(rival.name, []),
            is_declared_exact=are_both_exact(rival, baseline),
            changes=_new_values(rival, baseline),
            chose_it=marks.choosers(rival.chosen_on, counted),
        )
    return ComparisonFindings(baseline.name, counts, checks, chose_baseline=marks.choosers(baseline.chosen_on, counted))


def _beside_the_oracle(
    runner: Runner, sides_and_oracle: Sequence[Side], given: CountInputs, size: int
) -> ComparisonFindings:
    """Compare the sides again on the first positions, beside the oracle, which is the last side."""
    sample = Suite(given.suite.name, given.suite.positions[:size])
    findings = _compare(runner, sides_and_oracle, sample, Setup.of(sides_and_oracle, sample, given.depths))
    return replace(findings, oracle=sides_and_oracle[-1].name)


def _with_matches(findings: ComparisonFindings, matches: Mapping[str, list[MatchFindings]]) -> ComparisonFindings:
    checks = {name: replace(checks, matches=matches[name]) for name, checks in findings.checks.items()}
    return replace(findings, checks=checks)


def _run(
    spec: CompareSpec,
    given: CountInputs,
    named: Sequence[Side],
    sides_and_oracle: Sequence[Side],
    confirmation: Confirmation | None,
) -> Comparison:
    """Count, and then run the oracle and play the matches, if those are asked for.

    `named` are the sides that the spec names itself. `sides_and_oracle` has all the sides and the oracle, or is empty.
    """
    with given.opened("comparison") as (run, runner):
        watch = given.watch()
        setup, extras = given.how_to_repeat(named)
        findings = _compare(runner, given.sides, given.suite, setup, spec.audit)
        watch.check()
        looks_so_far = _record_look(given.suite, given.sides, given.depths)
        findings = replace(findings, is_ablation=spec.ablate and len(named) == 1, looks=looks_so_far)
        has_slow_part = bool(sides_and_oracle or confirmation)
        if has_slow_part:
            Comparison(findings, extras)._write(run)  # so that an interruption costs no finding
        try:
            with followed(run.folder if has_slow_part else None):
                if sides_and_oracle:
                    findings = replace(
                        findings, with_oracle=_beside_the_oracle(runner, sides_and_oracle, given, spec.oracle)
                    )
                if confirmation:
                    matches = confirmation.play(run, runner)
                    watch.check()
                    findings = _with_matches(findings, matches)
        except BaseException as error:
            error.add_note(str(Comparison(findings, extras)))
            raise
        comparison = Comparison(findings, extras)
        comparison._write(run)
    return comparison


@reading_once()
def prepare(spec: CompareSpec) -> Job[Comparison]:
    baseline, *others = flat([spec.baseline, *flat([spec.others])])
    if not others and (spec.set or spec.drop):
        others = [baseline]
    setting = setting_of(spec, [baseline, *others])
    with concerning("baseline"):
        named = [setting.side(baseline)]
    with concerning("others"):
        named += [setting.side(source, spec) for source in others]
    defaults = defaults_of(spec.out)
    named = told_apart([knowing_its_positions(side).with_defaults(defaults.search) for side in named])
    if spec.depth is None and not spec.nodes:
        spec = replace(spec, depth=defaults.depths)
    sides = told_apart([*named, *_ablations(named[0])]) if spec.ablate else named
    if len(sides) < 2:
        raise InputError(
            "compare needs a candidate as well as the baseline: name another orderer, or use --set, --drop or --ablate"
        )
    if spec.audit:
        for side in sides:
            audit.audited(side.searcher)  # this refuses a side that cannot be audited
    sides_and_oracle = told_apart([*sides, setting.side("oracle")]) if spec.oracle else []
    confirmation = None if spec.confirm_keys is None else Confirmation.of(spec.confirm_keys, sides)
    given = CountInputs(spec, sides, suite_of(spec))
    return given.job("comparison", partial(_run, spec, given, named, sides_and_oracle, confirmation))


@variadic_command(CompareSpec)
def compare(spec: CompareSpec) -> Comparison:
    """Compare candidates with a baseline on the same positions, and return a `Comparison`.

    The baseline and the candidates (`others`) may be orderers, engines or any `Searcher`. `set` and `drop` change each
    candidate. If only the baseline is given, they change a copy of it, which becomes the candidate.

    `confirm` adds a match of each candidate against the baseline. If the baseline and the candidates are all UCI
    engines, each candidate plays up to three matches at equal time, each with more nodes per move than the last. To
    play a single match instead, give `nodes`, `movetime` or `tc` in `confirm`.

    A comparison on a test set is recorded as a *look*: one use of that set. Each look makes the set's verdicts less
    reliable.
    """
    return prepare(spec).run()
