"""The report of a study."""

import shlex
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.matches.page import held_out_text
from workbench.measure.estimates import MOST_POSITIONS, Estimate
from workbench.reports.page import (
    Answer,
    Block,
    Chart,
    Facts,
    Listing,
    Page,
    Table,
    chart,
    plural,
    table,
    with_intervals,
)
from workbench.reports.positions import DIAGRAMS, SEEN, worst_diagrams
from workbench.reports.recipes import (
    depths_text,
    description,
    looks_note,
    plugin_remark,
    search_listing,
    search_name,
    set_text,
    settings_text,
)
from workbench.rows import listed, rows_of
from workbench.tuning.summary import WORTH, StudySummary, decide_study

SETS = ("train", "validation", "test")
INTERVAL = {"ratio": ("ratio", ".3f"), "interval": ("95% interval", "s")}
ESTIMATES = {"name": ("", ""), "positions": ("positions", ",d"), **INTERVAL, "verdict": ("verdict", "")}
FINALISTS = {"name": ("", ""), "train": ("train", ".3f"), **INTERVAL, "ratio": ("validation", ".3f")}
FINALISTS |= {"train_time": ("time on train", ".2f"), "time_ratio": ("time on validation", ".2f")}
VALUES = {"name": ("", ""), "start": ("start", "s"), "best": ("end", "s"), "moved": ("by more than chance", "")}
MOST_VALUES = 8  # in an answer
METHOD = ("sampler", "seed", "select", "prune", "pruner", "probe", "rate", "lag")  # what a summary keeps of it
STOPS = {
    "trials": "it had run them all",
    "searches": "its searches were spent",
    "budget": "its time was spent",
    "patience": "validation no longer improved; more patience would go on",
    "optuna": "its sampler or a callback ended it",
    "converged": "the sampler had converged",
}


def _changes_in(unit: str) -> dict[str, tuple[str, str]]:
    return {"name": ("", ""), "positions": ("positions", ",d"), "change": (f"{unit} (95% interval)", "s")}


def _frame(named: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame([{"name": name, **estimate} for name, estimate in named.items() if estimate])


def _sets(summary: StudySummary) -> pd.DataFrame:
    deeper = {
        f"test at depth {estimate['depth']}": estimate
        for estimate in (*summary.get("by_depth", ()), *summary["transfer"])
    }
    return _frame({name: summary.get(name) for name in SETS} | deeper)


def _notes(summary: StudySummary) -> Iterator[str]:
    test = summary["test"]
    seen = "train" if summary["provenance"]["select"] == "train" else "train and validation"
    depths = ", ".join(map(str, summary["depths"]))
    yield (
        f"A ratio is the winner's {summary['objective']} over the start's, tuned at depth {depths}. The winner was "
        f"chosen on {seen}, which flatters it there: the verdict comes from test alone."
    )
    time = f", in {test['time_ratio']:.2f} times its time" if test["time_ratio"] else ""
    if summary["winner"]:
        yield f"Summed over test, the winner needs {test['total_ratio']:.3f} times the start's nodes{time}."
    if 0 < (test["positions_needed"] or 0) <= MOST_POSITIONS:
        yield f"About {test['positions_needed']:,} test positions would settle a difference of this size."


def _evidence(summary: StudySummary, trials: pd.DataFrame, test: pd.DataFrame | None) -> list[Chart]:
    charts = [
        chart("Over the trials", "Lines follow the best trial so far on train.", "progress", trials, summary),
    ]
    if summary["winner"] and len(phases := _frame({row["phase"]: row for row in summary["phases"]})) > 1:
        charts.append(chart("By phase", "On test.", "estimates", phases, unit=summary["objective"]))
    if summary["winner"] and test is not None:
        sides = {"start": test.start_nodes, "winner": test.best_nodes}
        rows = pd.concat(test[["depth"]].assign(orderer=name, nodes=nodes) for name, nodes in sides.items())
        caption = "On test. Below 1, the winner needs fewer nodes."
        charts.append(chart("Position by position", caption, "scatter", rows, "start", "winner"))
    return charts


def _checks(summary: StudySummary) -> list[Block]:
    luck = _frame({"start against itself": summary["noise_floor"], "winner against start": summary["random_ties"]})
    blocks: list[Block] = []
    if len(luck):
        meaning = "With ties broken at random. The start against itself, under two seeds, shows what luck looks like."
        blocks += [table(with_intervals(luck), ESTIMATES, "luck", meaning)]
    return blocks


def capture_tables(about: Mapping[str, Any]) -> dict[str, Any]:
    """The capture tables, by their terms' names, in a searcher's description."""
    terms = tomllib.loads(about.get("orderer", "")).get("terms", {})
    return {name: term["table"] for name, term in terms.items() if np.shape(term.get("table")) == (5, 6)}


def _spelled(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value).replace(",", ", ")


def _parameters(summary: StudySummary, trials: pd.DataFrame) -> list[Block]:
    before, after = (capture_tables(summary["provenance"][side]) for side in ("start", "best"))
    charts = []
    drawn = tuple(f"{name}.table." for name in before if before[name] != after.get(name, before[name]))
    for name in (prefix.removesuffix(".table.") for prefix in drawn):
        charts += [
            chart(f"{name} before", "Higher goes first.", "capture_table", before[name], other=after[name]),
            chart(f"{name} after", "With the changes.", "capture_table", after[name], other=before[name], changes=True),
        ]
    if "depths" in summary and summary["provenance"].get("sampler") != "climb":
        caption = "A rough guide: how much of the trials' ranking on train each parameter explains alone."
        charts.append(chart("Parameter importance", caption, "importance", trials))
    changed = [row for row in summary["parameters"] if row["start"] != row["best"]]
    rows = [
        (
            row["name"],
            _spelled(row["start"]),
            _spelled(row["best"]),
            "" if row["low"] is None else f"{row['low']} to {row['high']}",
        )
        for row in changed
        if not row["name"].startswith(drawn)
    ]
    kind = "name" if any(isinstance(row["best"], str) for row in changed) else "number"
    tally = f"The winner changes {len(changed)} of {plural(len(summary['parameters']), 'parameter')}."
    header = ("parameter", "start", "winner", "range")
    kinds = ("name", kind, kind, "number")
    return [tally, Table(header, rows, kinds, "parameters", "The values that changed.") if rows else "", charts or ""]


def _trials(summary: StudySummary, trials: pd.DataFrame) -> list[Block]:
    tally = summary["trials"]
    winner = summary["winner"]
    states = ", ".join(f"{tally[state]:,} {state}" for state in ("complete", "pruned", "failed") if tally[state])
    name = f"trial {winner}" if winner else "the start"
    story = (
        f"{plural(tally['total'], 'trial')} ({states}) took {tally['seconds']:,.0f} s. The study stopped because "
        f"{STOPS.get(tally['stopped'], tally['stopped'])}. The winner is {name}."
    )
    finalists = _frame(
        {f"trial {row['trial']}{' (winner)' if row['trial'] == winner else ''}": row for row in summary["finalists"]}
    )
    if finalists.empty:
        return [story]
    if "time_ratio" not in finalists:
        caption = "The best trials on train, and their ratios on validation."
        return [story, table(with_intervals(finalists), FINALISTS, "finalists", caption)]
    caption = (
        "The front: the trials that no other beats on train in both nodes and time. Each is checked on validation."
    )
    figure = chart("The front", "Each point moves from train to validation.", "front", trials, finalists)
    return [story, table(with_intervals(finalists), FINALISTS, "front", caption), [figure]]


def _worst(test: pd.DataFrame) -> list[Block]:
    rows = test.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("fen").head(DIAGRAMS)
    return [SEEN, worst_diagrams(rows.assign(orderer="winner", nodes=rows.best_nodes, baseline_nodes=rows.start_nodes))]


def _recipe(summary: StudySummary, experiment: str) -> list[Block]:
    made = summary["provenance"]
    start, names = made["start"], made["start"].get("plugins")
    unkept = {"load": ["plugin.py"], "remarks": [plugin_remark(names)]} if names else {"load": [], "remarks": []}
    plugins = made.get("plugins", unkept)
    loading = "".join(f" --plugin {shlex.quote(path)}" for path in plugins["load"])
    facts = {name: set_text(positions) for name, positions in made["positions"].items()}
    facts["method"] = ", ".join(f"{key} {made[key]}".lower() for key in METHOD if key in made)
    facts["search"] = settings_text(start) if "search" in start else "its own"
    facts["version"] = f"move-ordering-workbench {made['version']}"
    command: list[Block] = [
        Listing("", f"workbench tune experiment.toml --out again{loading}"),
        "Run it in the study's folder." if experiment else "It needs the study's experiment.toml, which was not kept.",
    ]
    return [
        *(["No command repeats it, since its candidates came from Python."] if "space" in made else command),
        *plugins["remarks"],
        Facts(facts),
        Listing("experiment.toml", experiment) if experiment else "",
        Listing("start.toml", description(start)),
        Listing("best.toml", description(made["best"])),
        search_listing("start-search.toml", start),
        search_listing("best-search.toml", made["best"]) if summary.get("best_search") else "",
    ]


def _change(row: Mapping[str, Any], share: float | None = None) -> str:
    return f"{row['name']} {_spelled(row['start'])} to {_spelled(row['best'])}" + (f" ({share:.0%})" if share else "")


def _carriers(summary: StudySummary) -> str:
    if not (carriers := summary.get("carriers")):
        return ""
    changed = {row["name"]: row for row in summary["parameters"] if row["start"] != row["best"]}
    named = listed(_change(changed[name], share) for name, share in carriers["shares"].items())
    if sum(filter(None, carriers["shares"].values())) > 1.05 and len(carriers["shares"]) > 1:
        named += ", which overlap"
    if len(carriers["shares"]) == len(changed):
        return f"The gain comes from {named}."
    return (
        f"The gain comes from {len(carriers['shares'])} of the {len(changed)} changes: {named}. "
        f"trimmed.toml has the others put back, and gives {Estimate.of(carriers['validation'])} on validation."
    )


def _idle(summary: StudySummary) -> str:
    idle = summary.get("idle", [])
    if not 0 < len(idle) < len(summary["parameters"]):
        return ""
    return f"No count changed in the trials that moved {listed(idle, 12)}."


def _answer(summary: StudySummary, what: str, *shown: Block) -> Answer:
    made = summary["provenance"]
    last = summary.get("confirmation")
    values = plural(len(summary["parameters"]), "value")
    setup = f"{summary['name']}: {values} tuned by {what}, in {search_name(made['start'])}."
    return Answer(setup, [*shown, last["caveat"] if last else ""], decide_study(summary))


def _by_games(summary: StudySummary, steps: pd.DataFrame) -> tuple[Answer, list[Block], dict[str, list[Block]]]:
    what = f"SPSA over {plural(summary['trials']['games'], 'game')} at {summary['limit']}"
    test = summary["test"]
    changed = sorted(
        (it for it in summary["parameters"] if it["start"] != it["best"]),
        key=lambda it: it["name"] not in summary.get("moved", ()),
    )
    rows = [
        {"name": it["name"], "start": _spelled(it["start"]), "best": _spelled(it["best"])}
        | ({"moved": "yes" if it["name"] in summary["moved"] else "no"} if "moved" in summary else {})
        for it in changed[:MOST_VALUES]
    ]
    notes = [f"{len(changed) - MOST_VALUES} more values changed."] if len(changed) > MOST_VALUES else []
    if needed := summary.get("games_needed"):
        notes.append(f"It takes about {needed:,} games to show a value whose two shifts differ by {WORTH} Elo.")
    answer = _answer(
        summary,
        what,
        table(rows, VALUES) if rows else "",
        *notes,
        held_out_text("The test match", test),
        test and test["caveat"],
    )
    return answer, [], {"What changed": _parameters(summary, steps)}


def _by_counts(
    summary: StudySummary, trials: pd.DataFrame, test: pd.DataFrame | None
) -> tuple[Answer, list[Block], dict[str, list[Block]]]:
    sets = _sets(summary)
    winner = summary["winner"]
    beside = summary.get("reference") or {}
    sets["verdict"] = sets.verdict.where(~sets.name.isin(SETS[:2]))
    beside = beside and {
        f"{beside['name']} against the start": beside["against_start"],
        f"the winner against {beside['name']}": winner and beside["winner_against"],
    }
    rows = [*(rows_of(sets) if winner else []), *rows_of(_frame(beside))]
    rows = [row | {"change": str(Estimate.of(row))} for row in rows]
    shown = table(rows, _changes_in(summary["objective"])) if rows else ""
    time = summary["test"]["time_ratio"] if winner else None
    timing = f"On test, it takes {time:.2f} times the start's time." if time else ""
    searches = summary["trials"].get("searches")
    size = f"{searches:,} searches" if searches else plural(summary["trials"]["total"], "trial")
    what = f"{size} at {depths_text(summary['depths'])}"
    answer = _answer(summary, what, _carriers(summary), _idle(summary), shown, timing, looks_note(summary["looks"]))
    ratios = table(
        with_intervals(sets), ESTIMATES, "ratios", f"The winner's {summary['objective']} against the start's."
    )
    reference = (
        table(with_intervals(_frame(beside)), ESTIMATES, "reference", "The reference, on test.") if beside else ""
    )
    sections: dict[str, list[Block]] = {
        "The evidence": [_evidence(summary, trials, test)],
        "What changed": _parameters(summary, trials),
        "Checks": _checks(summary),
        "The trials": _trials(summary, trials),
        "The worst test positions": _worst(test) if winner and test is not None else [],
    }
    return answer, [ratios, reference, *_notes(summary)], sections


def study_page(summary: StudySummary, trials: pd.DataFrame, test: pd.DataFrame | None, experiment: str) -> Page:
    """`test` holds the rows of test.csv, and `experiment` the text of experiment.toml."""
    answer, full, sections = _by_counts(summary, trials, test) if "depths" in summary else _by_games(summary, trials)
    full.append(held_out_text("The confirming match", summary["confirmation"]))
    full = [summary["description"], *full, *(f"Warning: {warning}" for warning in summary["warnings"])]
    if "depths" not in summary:
        figure = chart(
            "Over the games", "A value that matters settles; one that does not wanders.", "progress", trials, summary
        )
    elif summary["winner"]:
        figure = chart(
            "The winner on each set",
            "With 95% intervals. Only test is unbiased.",
            "estimates",
            _sets(summary),
            unit=summary["objective"],
        )
    else:
        figure = _evidence(summary, trials, test)[0]
    sections["To repeat it"] = _recipe(summary, experiment)
    return Page(f"Does tuning improve {summary['provenance']['start_name']}?", answer, full, sections, figure=figure)
