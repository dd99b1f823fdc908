"""The held-out figure that an export states: a preset's published one, or that of the study which found it."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

from workbench.errors import warn
from workbench.measure.estimates import Estimate
from workbench.orderers.orderer import Orderer, load

UNMEASURED = "no figure was measured for this export."
PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text())


def _ordering(orderer: Orderer) -> object:
    """All that the exact search's counts depend on."""
    plain = replace(orderer.without_history_sum(), name="", description="")
    return str(plain), [instance.weights.digest for instance in plain.terms.values() if instance.weights]


def _of_preset(orderer: Orderer) -> str | None:
    if orderer.name not in PUBLISHED or _ordering(orderer) != _ordering(load(orderer.name)):
        return None
    figures = [
        f"{Estimate(row['positions'], row['ratio'], row['low'], row['high'])} on {row['positions']:,} test positions "
        f"at depth {row['depth']}"
        for row in PUBLISHED[orderer.name]["rows"]
    ]
    return f"nodes against classical, with the 95% interval: {'; '.join(figures)}."


def _of_study(source: object, orderer: Orderer) -> str:
    """The test figure of the study beside the orderer's file, if this is that study's winner."""
    if not isinstance(source, str | Path) or not Path(source).suffix:
        return UNMEASURED
    if not (path := Path(source).with_name("summary.json")).is_file():
        return UNMEASURED
    try:
        summary = json.loads(path.read_bytes())
        test = summary["test"]
        origin = summary["provenance"]
        winner = tomllib.loads(origin["best"]["orderer"])
        if (
            str(replace(orderer, name=winner["name"], description=winner.get("description", "")))
            == origin["best"]["orderer"]
        ):
            change = Estimate(test["positions"], test["ratio"], test["low"], test["high"])
            return (
                f"{change} {summary['objective']} against {origin['start_name']}, with its 95% interval, on "
                f"{test['positions']:,} test positions at depth {', '.join(map(str, summary['depths']))}. "
                f"Verdict: {summary['verdict']}; {summary['sentence']}."
            )
    except (OSError, ValueError, KeyError, TypeError):
        pass
    warn(f"{path}: is not the study that found this orderer, so its figure is left out")
    return UNMEASURED


def figure(source: object, orderer: Orderer) -> str:
    """`source` is what the user named the orderer by."""
    return _of_preset(orderer) or _of_study(source, orderer)
