"""A study in plain words: the verdict in one sentence, and the figures behind it."""

from collections.abc import Mapping
from typing import Any

from workbench.measure.paired import Estimate

SLOWER = 1.05  # a time ratio worth a caveat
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


def _caveats(summary: Mapping[str, Any]) -> list[str]:
    test, ties, agreement = summary["test"], summary["random_ties"], summary["agreement"]
    found = []
    if test["time_verdict"] == "worse" and (test["time_ratio"] or 0) > SLOWER:
        found.append(f"it takes {test['time_ratio']:.2f} times as long")
    if ties and ties["verdict"] != "better":
        found.append("the gain is not confirmed under random ties")
    found += [f"it is worse at depth {row['depth']}" for row in summary["transfer"] if row["verdict"] == "worse"]
    if agreement and any(agreement["best"][key] < share - AGREEMENT_LOSS for key, share in agreement["start"].items()):
        found.append("it agrees less often with a deeper search")
    return found


def sentence(summary: Mapping[str, Any]) -> str:
    train, test = summary["train"]["ratio"], summary["test"]
    if not summary["winner"]:
        first = next(iter(summary["finalists"]), None)
        if first is None or first["train"] >= 1:
            return "no trial beat the start: no gain, keep the original"
        return f"train {first['train'] - 1:+.1%}, validation {percent(first)}: overfitted, keep the original"
    if test["verdict"] == "better":
        caveats = " and ".join(_caveats(summary))
        advice = f"the gain holds on unseen positions, {f'but {caveats}' if caveats else 'use best.toml'}"
    elif test["low"] is None:
        advice = "the test set is too small for a verdict, keep the original"
    elif train < min(test["low"], 1):
        advice = "overfitted, keep the original"
    else:
        advice = f"{'worse than the start' if test['verdict'] == 'worse' else 'no gain shown'}, keep the original"
    return f"train {train - 1:+.1%}, test {percent(test)}: {advice}"


def _rows(summary: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
    rows = [(part, summary[part]) for part in ("train", "validation", "test")] if summary["winner"] else []
    if summary["winner"]:
        rows += [(f"  {row['phase']}", row) for row in summary["phases"]]
        rows += [(f"  at depth {row['depth']}", row) for row in summary["transfer"]]
        rows += [("  under random ties", summary["random_ties"])]
    return [(label, row) for label, row in [*rows, ("noise floor", summary["noise_floor"])] if row]


def as_lines(summary: Mapping[str, Any]) -> list[str]:
    trials, test, agreement = summary["trials"], summary["test"], summary["agreement"]
    measure = f"{summary['objective']} against the start at depth {', '.join(map(str, summary['depths']))}"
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
    if test["positions_needed"]:
        lines.append(f"About {test['positions_needed']:,} test positions would settle a difference of this size.")
    if agreement:
        moves, scores = (f"{agreement['best'][key]:.0%} (start: {was:.0%})" for key, was in agreement["start"].items())
        lines.append(f"It agrees with a depth-{agreement['depth']} search on {moves} of moves and {scores} of scores.")
    return [*lines, f"Looks at this test set so far: {summary['looks']}."]
