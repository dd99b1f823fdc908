"""The report of a study by counts."""

from collections.abc import Mapping

import pandas as pd

from workbench.decisions.evidence import spelled
from workbench.decisions.wording import depths_text, times_as_long
from workbench.measure.estimates import MOST_POSITIONS, Estimate
from workbench.reports.page import Answer, Block, Chart, Page, chart, estimate_row, plural, table
from workbench.reports.positions import DIAGRAMS, SEEN, worst_diagrams
from workbench.reports.recipes import looks_note
from workbench.rows import Row, listed
from workbench.runs import storing
from workbench.tuning.findings import Carriers, Change, FindingsByCounts, StopReason
from workbench.tuning.pages import common, growth

ESTIMATES = {
    "name": ("", ""),
    "positions": ("positions", ",d"),
    "ratio": ("ratio", ".3f"),
    "interval": ("95% interval", "s"),
    "verdict": ("verdict", ""),
}
FINALISTS = {
    "name": ("", ""),
    "train": ("train", ".3f"),
    "ratio": ("validation", ".3f"),
    "interval": ("95% interval", "s"),
    "train_time": ("time on train", ".2f"),
    "time_ratio": ("time on validation", ".2f"),
}
STOPS: dict[StopReason, str] = {
    "trials": "it had run all its trials",
    "searches": "its budget of searches was spent",
    "budget": "its budget of time was spent",
    "patience": "the trials no longer gained; a higher --patience would let it continue",
    "optuna": "its sampler or a callback ended it",
    "converged": "it found nothing more to gain",
}
OVERLAP = 1.05  # shares of a gain that sum to more than this must overlap


def _rows(estimates: Mapping[str, Estimate | None]) -> list[Row]:
    return [{"name": name, **estimate_row(estimate)} for name, estimate in estimates.items() if estimate]


def _set_rows(findings: FindingsByCounts) -> list[Row]:
    """The winner on each set at the depths of the tuning, then on the test set at each depth, and at all together."""
    estimates = {"train": findings.train, "validation": findings.validation, "test": findings.test}
    for estimate in findings.by_depth:
        estimates[f"test at depth {estimate.depth}"] = estimate
    for estimate in findings.transfer:
        estimates[f"test at depth {estimate.depth}, not tuned"] = estimate
    if findings.headline and findings.transfer:
        estimates[f"test at {depths_text(findings.headline.depths)}"] = findings.headline
    return _rows(estimates)


def _reference_rows(findings: FindingsByCounts) -> list[Row]:
    reference = findings.reference
    if reference is None:
        return []
    estimates = {f"{reference.name} against the start": reference.against_start}
    if findings.winner:
        estimates[f"the winner against {reference.name}"] = reference.winner_against
    return _rows(estimates)


# The answer


def carriers_sentence(carriers: Carriers, changes: list[Change]) -> str:
    """Say which of the winner's `changes` its gain comes from."""
    by_name = {change.name: change for change in changes}
    words = []
    for name, share in carriers.shares.items():
        change = by_name[name]
        word = f"{name} from {spelled(change.start)} to {spelled(change.best)}"
        words.append(f"{word} ({share:.0%} of the gain)" if share else word)
    named = listed(words)
    if len(words) > 1 and sum(share or 0 for share in carriers.shares.values()) > OVERLAP:
        named += ", whose shares overlap"
    if len(words) == len(changes):
        return f"The gain comes from changing {named}."
    return (
        f"The gain comes from {len(words)} of the {len(changes)} changes: {named}. "
        f"trimmed.toml undoes the other changes, and gives {carriers.validation} on validation."
    )


def _answer(findings: FindingsByCounts) -> Answer:
    blocks: list[Block] = []
    changes = findings.changes
    if findings.growth and findings.growth.path:
        blocks += [growth.path_table(findings.growth), growth.path_sentence(findings.growth)]
    if findings.carriers and len(changes) > 1:  # the decision names a single change
        blocks.append(carriers_sentence(findings.carriers, changes))
    if 0 < len(findings.idle) < len(findings.parameters):
        blocks.append(f"Changing {listed(findings.idle, 12)} had no effect on any node count.")
    rows = _set_rows(findings) if findings.winner else []
    rows += _reference_rows(findings)
    if rows:
        change = (f"{findings.objective} (95% interval)", "s")
        blocks.append(table(rows, {"name": ("", ""), "positions": ("positions", ",d"), "change": change}))
    if findings.winner and findings.test.time:
        blocks.append(f"On test, the winner takes {times_as_long(findings.test.time)}.")
    blocks.append(looks_note(findings.looks))
    tally = findings.trials
    size = f"{tally.searches:,} searches" if tally.searches else plural(tally.total, "trial")
    sampler = findings.provenance.sampler
    if sampler not in (None, "climb") and not findings.winner_name:
        size += f" of {sampler.get('name') if isinstance(sampler, dict) else sampler}"
    return common.answer_of(findings, f"{size} at {depths_text(findings.depths)}", blocks)


# The sections


def _ratios_in_full(findings: FindingsByCounts) -> list[Block]:
    rows = _set_rows(findings)
    for row in rows[:2]:
        row["verdict"] = None  # train and validation chose the winner, so they cannot judge it
    blocks: list[Block] = [
        table(rows, ESTIMATES, "ratios", f"The winner's {findings.objective} as a ratio to the start's.")
    ]
    if findings.reference:
        blocks.append(
            table(_reference_rows(findings), ESTIMATES, "reference", "The reference, compared on the test set.")
        )
    seen = "training set" if findings.provenance.select == "train" else "training and validation sets"
    blocks.append(
        f"A ratio is the winner's {findings.objective} divided by the start's, so a ratio below 1 is a gain. "
        f"The study tuned at {depths_text(findings.depths)}. The winner was chosen on the {seen}, "
        "so it looks better there than it is. The verdict comes from the test set alone."
    )
    test = findings.test
    if findings.winner:
        time = f", and takes {times_as_long(test.time)}" if test.time else ""
        blocks.append(
            f"Summed over the test set, the winner needs {test.total_ratio:.3f} times the start's nodes{time}."
        )
    if test.positions_needed and test.positions_needed <= MOST_POSITIONS:
        blocks.append(f"About {test.positions_needed:,} test positions would settle a difference of this size.")
    return blocks


def _progress_chart(findings: FindingsByCounts, trials: pd.DataFrame) -> Chart:
    caption = "The lines follow the trial that was the best so far on the training set."
    return chart("Over the trials", caption, "progress", trials, storing.as_document(findings))


def _test_charts(findings: FindingsByCounts, test: pd.DataFrame | None) -> list[Chart]:
    charts = []
    if findings.winner and len(findings.phases) > 1:
        rows = _rows({estimate.phase: estimate for estimate in findings.phases})
        charts.append(
            chart(
                "By phase",
                "The winner compared with the start on the test set, in each phase of the game.",
                "estimates",
                rows,
                unit=findings.objective,
            )
        )
    if findings.winner and test is not None:
        of_start = test[["depth"]].assign(orderer="start", nodes=test.start_nodes)
        of_winner = test[["depth"]].assign(orderer="winner", nodes=test.best_nodes)
        caption = (
            "The searches of the test set. Where the ratio is below 1, the winner needs fewer nodes than the start."
        )
        searches = pd.concat([of_start, of_winner])
        charts.append(chart("Position by position", caption, "scatter", searches, "start", "winner"))
    return charts


def _importance_charts(findings: FindingsByCounts, trials: pd.DataFrame) -> list[Chart]:
    if findings.provenance.sampler == "climb":  # most of its trials move one value, and the answer names the carriers
        return []
    caption = "A rough guide to how much of the trials' ranking on the training set each parameter explains by itself."
    return [chart("Parameter importance", caption, "importance", trials)]


def _luck_blocks(findings: FindingsByCounts) -> list[Block]:
    rows = _rows({"start against itself": findings.noise_floor, "winner against start": findings.random_ties})
    caption = (
        "Test positions, searched with moves of equal score in a random order. The start against itself, with two "
        "different seeds, shows how large a difference luck alone makes."
    )
    return [table(rows, ESTIMATES, "luck", caption)] if rows else []


def _trials_sentence(findings: FindingsByCounts) -> str:
    tally = findings.trials
    states = {"complete": tally.complete, "pruned": tally.pruned, "failed": tally.failed}
    by_state = ", ".join(f"{number:,} {state}" for state, number in states.items() if number)
    winner = f"trial {findings.winner}" if findings.winner else "the start"
    return (
        f"{plural(tally.total, 'trial')} ({by_state}) took {tally.seconds:,.0f} s. The study stopped because "
        f"{STOPS[tally.stopped]}. The winner is {winner}."
    )


def _finalist_blocks(findings: FindingsByCounts, trials: pd.DataFrame) -> list[Block]:
    rows = []
    for finalist in findings.finalists:
        mark = " (winner)" if finalist.trial == findings.winner else ""
        row = estimate_row(finalist) | {"name": f"trial {finalist.trial}{mark}", "train": finalist.train}
        rows.append(row | {"train_time": finalist.train_time, "time_ratio": finalist.time_ratio})
    if not rows:
        return []
    if findings.finalists[0].time_ratio is None:
        return [
            table(
                rows,
                FINALISTS,
                "finalists",
                "The best trials on the training set, and their ratios on the validation set.",
            )
        ]
    caption = (
        "The Pareto front: the trials that no other trial beats in both nodes and time on the training set. "
        "Each is measured again on the validation set."
    )
    figure = chart(
        "The front",
        "A line joins each trial's result on the training set to its result on the validation set.",
        "front",
        trials,
        rows,
    )
    return [table(rows, FINALISTS, "front", caption), [figure]]


def _worst_positions(test: pd.DataFrame) -> list[Block]:
    rows = test.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("fen").head(DIAGRAMS)
    rows = rows.assign(orderer="winner", nodes=rows.best_nodes, baseline_nodes=rows.start_nodes)
    return [SEEN, worst_diagrams(rows)]


def page(findings: FindingsByCounts, trials: pd.DataFrame, test: pd.DataFrame | None, experiment: str) -> Page:
    """`trials` and `test` have the rows of trials.csv and test.csv, and `experiment` is the text of experiment.toml."""
    figure = _progress_chart(findings, trials)
    worst = _worst_positions(test) if findings.winner and test is not None else []
    sections: dict[str, list[Block]]
    if findings.growth:
        sections = {
            "The path": growth.path_blocks(findings.growth),
            "The evidence": [[*growth.path_charts(findings.growth), *_test_charts(findings, test)]],
            "Checks": _luck_blocks(findings),
            "The other steps": [_trials_sentence(findings), *growth.passed_over_blocks(findings.growth)],
        }
    else:
        sections = {
            "The evidence": [[figure, *_test_charts(findings, test)]],
            "What changed": common.change_blocks(findings, _importance_charts(findings, trials)),
            "Checks": _luck_blocks(findings),
            "The trials": [_trials_sentence(findings), *_finalist_blocks(findings, trials)],
        }
    sections["The worst test positions"] = worst
    if findings.winner:
        caption = "With 95% confidence intervals. Only the figures from the test set are unbiased."
        figure = chart("The winner on each set", caption, "estimates", _set_rows(findings), unit=findings.objective)
    made = Page(common.title_of(findings), _answer(findings), _ratios_in_full(findings), sections, figure=figure)
    return common.completed(findings, made, experiment)
