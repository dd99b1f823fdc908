"""A study in plain words: the verdict in one sentence, and the figures behind it."""

import math
from collections.abc import Mapping
from typing import Any

from workbench.measure.paired import Estimate

SLOWER, SURELY_SLOWER = 1.05, 1.01  # time ratios worth a caveat: any, and one that its interval bears out
KEEP = "keep the original"
OUTCOMES = {"won": "it won", "lost": "it failed", "undecided": "nothing was settled by"}
AGREEMENT_LOSS = 0.05
STOPS = {
    "trials": "",
    "budget": "; the time is spent",
    "patience": "; validation stopped improving (raise --patience to go on)",
    "converged": "; no step helps any more",
}


def percent(figures: Mapping[str, Any]) -> str:
    """Such as "+0.4% (-0.2 to +1.0)"."""
    return str(Estimate(0, figures["ratio"], figures["low"], figures["high"]))


def unit(summary: Mapping[str, Any]) -> str:
    return "effective nodes" if summary["objective"] == "strength" else summary["objective"]


def elo(match: Mapping[str, Any]) -> str:
    """Such as "+31 Elo (+12 to +50)"."""
    unbounded = {"elo": math.copysign(math.inf, match["wins"] - match["losses"]), "low": -math.inf, "high": math.inf}
    return "{:+.0f} Elo ({:+.0f} to {:+.0f})".format(
        *(end if match[key] is None else match[key] for key, end in unbounded.items())
    )


def _slowness(summary: Mapping[str, Any]) -> list[str]:
    """At the tuning depth, or else for a move in the games."""
    for timed in filter(None, (summary["test"], summary.get("confirmation"))):
        if (timed["time_ratio"] or 0) > (SURELY_SLOWER if timed.get("time_verdict") == "worse" else SLOWER):
            return [f"it takes {timed['time_ratio']:.2f} times as long{' a move' * ('elo' in timed)}"]
    return []


def _caveats(summary: Mapping[str, Any]) -> list[str]:
    """The counts' doubts, which games overrule."""
    ties, agreement = summary["random_ties"], summary["agreement"]
    found = ["the gain is not confirmed under random ties"] if ties and ties["verdict"] != "better" else []
    found += [f"it is worse at depth {row['depth']}" for row in summary["transfer"] if row["verdict"] == "worse"]
    if agreement and any(agreement["best"][key] < share - AGREEMENT_LOSS for key, share in agreement["start"].items()):
        found.append("it agrees less often with a deeper search")
    return found


def _use(summary: Mapping[str, Any], caveats: list[str]) -> str:
    files = "best.toml with best-search.toml" if summary.get("best_search") else "best.toml"
    return f"but {' and '.join(caveats)}" if caveats else f"use {files}"


def _advice_of_counts(summary: Mapping[str, Any]) -> str:
    """Only in an exact search is a saving a gain: any other can save by seeing less."""
    train, test = summary["train"]["ratio"], summary["test"]
    if test["verdict"] == "better":
        caveats = _slowness(summary) + _caveats(summary)
        if summary.get("exact", summary["agreement"] is None):  # the first release did not record it
            return f"the gain holds on unseen positions, {_use(summary, caveats)}"
        if summary["objective"] == "strength":
            advice = "looks stronger; confirm with --confirm"
        else:
            savings = {"less time": summary["objective"] == "time", "fewer nodes": test["nodes_ratio"] < 1}
            advice = f"{' and '.join(words for words, holds in savings.items() if holds)}; play a match"
        if summary.get("confirmation"):  # played, and undecided
            advice = advice.partition(";")[0]
        return f"{advice} ({' and '.join(caveats)})" if caveats else advice
    if test["low"] is None:
        return f"the test set is too small for a verdict, {KEEP}"
    if train < min(test["low"], 1):
        return f"overfitted, {KEEP}"
    return f"{'worse than the start' if test['verdict'] == 'worse' else 'no gain shown'}, {KEEP}"


def _advice_of_games(summary: Mapping[str, Any]) -> str:
    verdict = summary["test"]["verdict"]
    if verdict == "better":
        return f"it wins on unseen openings, {_use(summary, _slowness(summary))}"
    return f"{'worse than the start' if verdict == 'worse' else 'no gain shown'}, {KEEP}"


def _advice(summary: Mapping[str, Any]) -> str:
    """A confirming match that was decided has the last word."""
    usual = _advice_of_games(summary) if summary["objective"] == "games" else _advice_of_counts(summary)
    if not (match := summary.get("confirmation")):
        return usual
    said, slowness = f"{OUTCOMES[match['outcome']]} its confirming match, {elo(match)}", _slowness(summary)
    if match["outcome"] == "won":
        return f"{said}, {_use(summary, slowness)}"
    return f"{said}, {KEEP}" if match["outcome"] == "lost" else f"{usual}; {said}"


def _for_the_start(summary: Mapping[str, Any]) -> str:
    if summary["objective"] == "games":
        return "the values ended where they began: no gain"
    first = next(iter(summary["finalists"]), None)
    if first is None or first["train"] >= 1:
        return "no trial beat the start: no gain"
    return f"train {first['train'] - 1:+.1%}, validation {percent(first)}: overfitted"


def sentence(summary: Mapping[str, Any]) -> str:
    if not summary["winner"]:
        return f"{_for_the_start(summary)}, {KEEP}"
    test, advice = summary["test"], _advice(summary)
    if summary["objective"] == "games":
        figures = f"test {elo(test)} in {test['games']:,} games"
    else:
        figures = f"train {summary['train']['ratio'] - 1:+.1%}, test {percent(test)}"
        figures += " in effective nodes" * (summary["objective"] == "strength")
    unsaid = summary.get("best_search") and KEEP not in advice and "best-search.toml" not in advice
    return f"{figures}: {advice}" + ". The winner's search is best-search.toml" * bool(unsaid)


def headline(summary: Mapping[str, Any]) -> str:
    """The word before the sentence: the verdict, unless the confirming match went against it."""
    match, verdict = summary.get("confirmation"), summary["verdict"]
    overruling, word = ("lost", "unconfirmed") if verdict == "better" else ("won", "confirmed")
    return word if match and match["outcome"] == overruling else verdict


def match_lines(title: str, match: Mapping[str, Any] | None) -> list[str]:
    if not match:
        return []
    lines = [
        f"{title}, at {match['limit']} on {match['openings']['name']}: {elo(match)} in {match['games']:,} games, with "
        f"{match['wins']:,} won, {match['draws']:,} drawn and {match['losses']:,} lost. {match['caveat']}".rstrip()
    ]
    if test := match.get("sprt"):
        lines.append(
            f"The SPRT of {test['elo0']:+g} against {test['elo1']:+g} {test['model']} Elo is {match['outcome']}: "
            f"LLR {test['llr']:.2f}, bounds {test['bounds'][0]:.2f} and {test['bounds'][1]:.2f}."
            + " A match that stops so tends to exaggerate its Elo."
            * (match["outcome"] != "undecided")
        )
    return [*lines, f"Its games are in {match['folder']}. Looks at these openings so far: {match['looks']}."]


def _rows(summary: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
    rows = [(part, summary[part]) for part in ("train", "validation", "test")] if summary["winner"] else []
    if summary["winner"]:
        rows += [(f"  {row['phase']}", row) for row in summary["phases"]]
        rows += [(f"  at depth {row['depth']}", row) for row in summary["transfer"]]
        rows += [("  under random ties", summary["random_ties"])]
    return [(label, row) for label, row in [*rows, ("noise floor", summary["noise_floor"])] if row]


def reference_rows(summary: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """The estimates on test that involve the reference, by their labels."""
    if not (found := summary.get("reference")):
        return {}
    rows = {f"{found['name']} against the start": found["against_start"]}
    return rows | ({f"the winner against {found['name']}": found["winner_against"]} if summary["winner"] else {})


def _lines_of_counts(summary: Mapping[str, Any]) -> list[str]:
    trials, test, agreement = summary["trials"], summary["test"], summary["agreement"]
    measure = f"{unit(summary)} against the start at depth {', '.join(map(str, summary['depths']))}"
    winner = f"Trial {summary['winner']} wins. Its {measure}, with 95% intervals:"
    lines = [
        f"{summary['name']}: {trials['total']:,} trials, {trials['pruned']:,} pruned{STOPS[trials['stopped']]}.",
        winner if summary["winner"] else "Nothing beat the start on validation, so best.toml is the start.",
        *([f"  {'':<20}positions  change"] if _rows(summary) else []),
        *(f"  {label:<20}{row['positions']:>9,}  {percent(row)}" for label, row in _rows(summary)),
    ]
    if summary["winner"] and test["time_ratio"]:
        lines.append(
            f"On test it needs {test['total_ratio']:.3f} of all nodes, and {test['time_ratio']:.2f} of the time."
        )
    lines += [f"On test, {label}: {percent(row)}." for label, row in reference_rows(summary).items()]
    if test["positions_needed"]:
        lines.append(f"About {test['positions_needed']:,} test positions would settle a difference of this size.")
    if agreement:
        moves, scores = (f"{agreement['best'][key]:.0%} (start: {was:.0%})" for key, was in agreement["start"].items())
        lines.append(f"It agrees with a depth-{agreement['depth']} search on {moves} of moves and {scores} of scores.")
    return [*lines, f"Looks at this test set so far: {summary['looks']}."]


def _lines_of_games(summary: Mapping[str, Any]) -> list[str]:
    width = max(len(row["name"]) for row in summary["parameters"])
    return [
        f"{summary['name']}: SPSA over {summary['trials']['games']:,} games at {summary['limit']}.",
        *(f"  {row['name']:<{width}}  {row['start']:.10g} to {row['best']:.10g}" for row in summary["parameters"]),
        *match_lines("The test match", summary["test"]),
    ]


def as_lines(summary: Mapping[str, Any]) -> list[str]:
    lines = _lines_of_games(summary) if summary["objective"] == "games" else _lines_of_counts(summary)
    return [*lines, *match_lines("The confirming match", summary.get("confirmation"))]
