"""The held-out figure that an export states: a preset's published one, or that of the study which found it."""

import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.errors import warn
from workbench.measure.estimates import Estimate
from workbench.orderers.orderer import Orderer, load
from workbench.runs import layout
from workbench.tuning.findings import FindingsByCounts
from workbench.tuning.verdict.deciding import decide_study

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


def _is_winner(orderer: Orderer, findings: FindingsByCounts) -> bool:
    """Whether it is the study's winner, under any name and description."""
    winner_text = findings.provenance.best.get("orderer", "")
    winner = tomllib.loads(winner_text)
    renamed = replace(orderer, name=winner.get("name", ""), description=winner.get("description", ""))
    return str(renamed) == winner_text


def _of_study(source: object, orderer: Orderer) -> str:
    """The test figure of the study beside the orderer's file, if this is that study's winner."""
    if not isinstance(source, str | Path) or not Path(source).suffix:
        return UNMEASURED
    path = Path(source).with_name(layout.SUMMARY)
    if not path.is_file():
        return UNMEASURED
    from workbench.tuning.folder import read_summary  # late, since it loads Optuna

    with suppress(ValueError):  # it is damaged
        findings, _ = read_summary(path.parent)
        if isinstance(findings, FindingsByCounts) and _is_winner(orderer, findings):
            test = findings.test
            return (
                f"{test} {findings.objective} against {findings.provenance.start_name}, with its 95% interval, on "
                f"{test.positions:,} test positions at depth {', '.join(map(str, findings.depths))}. "
                f"Verdict: {findings.verdict}; {decide_study(findings)}"
            )
    warn(f"{path}: this is not the study that found the orderer, so the export does not quote its result")
    return UNMEASURED


def figure(source: object, orderer: Orderer) -> str:
    """`source` is what the user named the orderer by."""
    return _of_preset(orderer) or _of_study(source, orderer)
