"""The report of a study."""

import shlex
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.reports.comparisons import RATIOS, looks_note, with_intervals, worst_diagrams
from workbench.reports.counts import DIAGRAMS, SEEN, chart
from workbench.reports.page import Block, Chart, Facts, Listing, Page, Table, plural, table
from workbench.reports.recipes import (
    description,
    plugin_listings,
    plugin_remark,
    search_listing,
    set_text,
    settings_text,
)
from workbench.tuning import wording

Summary = Mapping[str, Any]
SETS = ("train", "validation", "test")
INTERVAL = {name: RATIOS[name] for name in ("ratio", "interval")}
ESTIMATES = {"name": ("", ""), "positions": ("positions", ",d"), **INTERVAL, "verdict": ("verdict", "")}
FINALISTS = {"name": ("", ""), "train": ("train", ".3f"), **INTERVAL, "ratio": ("validation", ".3f")}
METHOD = ("sampler", "seed", "select", "prune", "pull", "probe", "rate", "lag")
STOPS = {
    "trials": "it had run them all",
    "budget": "its time was spent",
    "patience": "validation no longer improved",
    "converged": "the sampler had converged",
}


def _frame(named: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame([{"name": name, **estimate} for name, estimate in named.items() if estimate])


def _sets(summary: Summary) -> pd.DataFrame:
    deeper = {f"test at depth {estimate['depth']}": estimate for estimate in summary["transfer"]}
    return _frame({name: summary[name] for name in SETS} | deeper)


def _notes(summary: Summary) -> Iterator[str]:
    test, looks, hits = summary["test"], summary["looks"], summary["budget_hits"]
    seen = "train" if summary["provenance"]["select"] == "train" else "train and validation"
    depths = ", ".join(map(str, summary["depths"]))
    yield (
        f"A ratio is the winner's {wording.unit(summary)} over the start's, tuned at depth {depths}. The winner was "
        f"chosen on {seen}, which flatters it there: the verdict comes from test alone."
    )
    if summary["objective"] == "strength":
        yield "Effective nodes are nodes corrected for missed refutations. Plain nodes and time follow."
    time = f", in {test['time_ratio']:.2f} times its time" if test["time_ratio"] else ""
    if summary["winner"]:
        yield f"Summed over test, the winner needs {test['total_ratio']:.3f} times the start's nodes{time}."
    if test["positions_needed"]:
        yield f"About {test['positions_needed']:,} test positions would settle a difference of this size."
    yield looks_note(looks)
    if hits:
        yield f"Counted at the node budget: {', '.join(hits[:10])}{f' and {len(hits) - 10} more' * (len(hits) > 10)}."
    yield from (f"Warning: {warning}" for warning in summary["warnings"])


def _evidence(summary: Summary, trials: pd.DataFrame, test: pd.DataFrame | None) -> list[Chart]:
    unit = wording.unit(summary)
    charts = [
        chart("Over the trials", "Lines follow the best trial so far on train.", "progress", trials, summary),
        chart("The winner on each set", "With 95% intervals.", "estimates", _sets(summary), unit=unit),
    ]
    if summary["winner"] and len(phases := _frame({row["phase"]: row for row in summary["phases"]})) > 1:
        charts.append(chart("By phase", "On test.", "estimates", phases, unit=unit))
    if summary["winner"] and test is not None:
        sides = {"start": test.start_nodes, "winner": test.best_nodes}
        rows = pd.concat(test[["depth"]].assign(orderer=name, nodes=nodes) for name, nodes in sides.items())
        caption = "On test. Below 1, the winner needs fewer nodes."
        charts.append(chart("Position by position", caption, "scatter", rows, "start", "winner"))
    return charts


def _checks(summary: Summary) -> list[Block]:
    luck = _frame({"start against itself": summary["noise_floor"], "winner against start": summary["random_ties"]})
    blocks: list[Block] = []
    if len(luck):
        meaning = "With ties broken at random. The start against itself, under two seeds, shows what luck looks like."
        blocks += [table(with_intervals(luck), ESTIMATES, "luck", meaning)]
    if found := summary["agreement"]:
        meaning = f"Agreement with a search to depth {found['depth']}, on {plural(found['positions'], 'position')}."
        shares = {name: RATIOS[name] for name in ("move_agreement", "score_agreement")}
        sides = _frame({"start": found["start"], "winner": found["best"]})
        blocks += [table(sides, {"name": ("", "")} | shares, "agreement", meaning)]
    return blocks


def capture_tables(about: Summary) -> dict[str, Any]:
    """The capture tables, by their terms' names, in a searcher's description."""
    terms = tomllib.loads(about.get("orderer", "")).get("terms", {})
    return {name: term["table"] for name, term in terms.items() if np.shape(term.get("table")) == (5, 6)}


def _spelled(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value).replace(",", ", ")


def _parameters(summary: Summary, trials: pd.DataFrame) -> list[Block]:
    before, after = (capture_tables(summary["provenance"][side]) for side in ("start", "best"))
    charts, drawn = [], tuple(f"{name}.table." for name in before if before[name] != after.get(name, before[name]))
    for name in (prefix.removesuffix(".table.") for prefix in drawn):
        charts += [
            chart(f"{name} before", "Higher goes first.", "capture_table", before[name], other=after[name]),
            chart(f"{name} after", "With the changes.", "capture_table", after[name], other=before[name], changes=True),
        ]
    if summary["objective"] != "games":
        caption = "A rough guide: how much of the trials' ranking on train each parameter explains alone."
        charts.append(chart("Parameter importance", caption, "importance", trials))
    changed = [row for row in summary["parameters"] if row["start"] != row["best"]]
    rows = [
        (
            row["name"],
            _spelled(row["start"]),
            _spelled(row["best"]),
            f"{row['low']} to {row['high']}" * (row["low"] is not None),
        )
        for row in changed
        if not row["name"].startswith(drawn)
    ]
    kind = "name" if any(isinstance(row["best"], str) for row in changed) else "number"
    tally = f"The winner changes {len(changed)} of {plural(len(summary['parameters']), 'parameter')}."
    header, kinds = ("parameter", "start", "winner", "range"), ("name", kind, kind, "number")
    return [tally, Table(header, rows, kinds, "parameters", "The values that changed.") if rows else "", charts or ""]


def _trials(summary: Summary) -> list[Block]:
    trials, winner = summary["trials"], summary["winner"]
    states = ", ".join(f"{trials[state]:,} {state}" for state in ("complete", "pruned", "failed") if trials[state])
    name = f"trial {winner}" if winner else "the start"
    story = (
        f"{plural(trials['total'], 'trial')} ({states}) took {trials['seconds']:,.0f} s. The study stopped because "
        f"{STOPS.get(trials['stopped'], trials['stopped'])}. The winner is {name}."
    )
    finalists = _frame(
        {f"trial {row['trial']}{' (winner)' * (row['trial'] == winner)}": row for row in summary["finalists"]}
    )
    caption = "The best trials on train, and their ratios on validation."
    return [story, table(with_intervals(finalists), FINALISTS, "finalists", caption) if len(finalists) else ""]


def _worst(test: pd.DataFrame) -> list[Block]:
    rows = test.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("fen").head(DIAGRAMS)
    return [SEEN, worst_diagrams(rows.assign(orderer="winner", nodes=rows.best_nodes, baseline_nodes=rows.start_nodes))]


def _recipe(summary: Summary, experiment: str) -> list[Block]:
    made = summary["provenance"]
    start, names = made["start"], made["start"].get("plugins")
    unkept = {"load": ["plugin.py"], "remarks": [plugin_remark(names)]} if names else {"load": [], "remarks": []}
    plugins = made.get("plugins", unkept)
    loading = "".join(f" --plugin {shlex.quote(path)}" for path in plugins["load"])
    facts = {name: set_text(positions) for name, positions in made["positions"].items()}
    facts["method"] = ", ".join(f"{key} {made[key]}".lower() for key in METHOD if key in made)
    facts["search"] = settings_text(start) if "search" in start else "its own"
    facts["version"] = f"move-ordering-workbench {made['version']}"
    return [
        Listing("", f"workbench tune experiment.toml --out again{loading}"),
        "Run it in the study's folder." if experiment else "It needs the study's experiment.toml, which was not kept.",
        *plugins["remarks"],
        Facts(facts),
        Listing("experiment.toml", experiment) if experiment else "",
        Listing("start.toml", description(start)),
        Listing("best.toml", description(made["best"])),
        search_listing("start-search.toml", start),
        search_listing("best-search.toml", made["best"]) if summary.get("best_search") else "",
        *plugin_listings(made),
    ]


def _confirmation(summary: Summary) -> list[str]:
    return wording.match_lines("The confirming match", summary.get("confirmation"))


def games_page(summary: Summary, steps: pd.DataFrame, experiment: str = "") -> Page:
    """Of a study whose objective is games."""
    story = (
        f"SPSA played {plural(summary['trials']['games'], 'game')} at {summary['limit']}, which took "
        f"{summary['trials']['seconds']:,.0f} s of thought. The verdict comes from the test match alone."
    )
    matches = [*wording.match_lines("The test match", summary["test"]), *_confirmation(summary)]
    caption = "A value that matters settles; one that does not wanders."
    return Page(
        f"Tuning: {summary['name']}",
        f"{summary['sentence']}.",
        wording.headline(summary),
        [summary["description"], story, *matches, *(f"Warning: {warning}" for warning in summary["warnings"])],
        {
            "The evidence": [[chart("Over the games", caption, "progress", steps, summary)]],
            "What changed": _parameters(summary, steps),
            "To repeat it": _recipe(summary, experiment),
        },
    )


def study_page(summary: Summary, trials: pd.DataFrame, test: pd.DataFrame | None = None, experiment: str = "") -> Page:
    """`test` holds the rows of test.csv, and `experiment` the text of experiment.toml."""
    sets = _sets(summary)
    sets["verdict"] = sets.verdict.where(~sets.name.isin(SETS[:2]))
    caption = f"The winner's {wording.unit(summary)} against the start's."
    ratios = table(with_intervals(sets), ESTIMATES, "ratios", caption)
    rows = _frame(wording.reference_rows(summary))
    reference = table(with_intervals(rows), ESTIMATES, "reference", "The reference, on test.") if len(rows) else ""
    return Page(
        f"Tuning: {summary['name']}",
        f"{summary['sentence']}.",
        wording.headline(summary),
        [summary["description"], ratios, reference, *_confirmation(summary), *_notes(summary)],
        {
            "The evidence": [_evidence(summary, trials, test)],
            "What changed": _parameters(summary, trials),
            "Checks": _checks(summary),
            "The trials": _trials(summary),
            "The worst test positions": _worst(test) if summary["winner"] and test is not None else [],
            "To repeat it": _recipe(summary, experiment),
        },
    )
