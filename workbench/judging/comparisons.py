"""A comparison's decisions: one for each orderer, and one for the whole."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.judging.decision import Action, Decision, decide
from workbench.judging.evidence import Evidence, Games, slower
from workbench.measure.paired import Estimate
from workbench.orderers.reading import preset_names

if TYPE_CHECKING:
    from pandas import DataFrame


def listed(items: Iterable[object], most: int = 4) -> str:
    words = list(map(str, items))
    *first, last = words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(first)} and {last}" if first else last


def subjects(names: Sequence[str]) -> list[str]:
    """The sides that a comparison is about: the user's own, or all of them if all are bundled."""
    return [name for name in names if name not in (*preset_names(), "oracle")] or list(names)


def known(row: Mapping[str, Any]) -> Any:
    """A frame's row, with None for what is missing."""
    return {key: None if value != value else value for key, value in row.items()}


def decide_each(
    frame: "DataFrame",
    pooled: "DataFrame",
    exact: Collection[str],
    idle: Mapping[str, Collection[int]],
    matches: Mapping[str, list[Any]],
) -> dict[str, Decision]:
    """From a comparison's rows by depth, and its pooled ones. `exact` names those that share the baseline's scores."""
    decisions = {}
    for row in pooled.to_dict("records"):
        name, own = row["orderer"], frame[frame.orderer == row["orderer"]]
        evidence = Evidence(
            name,
            row["baseline"],
            Estimate.of(known(row)),
            exact=name in exact and "deeper" not in row,
            idle=len(idle.get(name, ())) == len(own),
            deeper=(row["deeper"], row["deeper_low"], row["deeper_high"]) if "deeper" in row else None,
            slower=slower(row["time_ratio"], row["time_verdict"]),
            dearer_at=tuple(own.depth[own.verdict == "worse"]),
            games=[Games.of(match) for match in matches.get(name, ())],
        )
        decisions[name] = decide(evidence)
    return decisions


def decide_all(decisions: Mapping[str, Decision], pooled: "DataFrame", ablation: bool) -> Decision:
    """That of the most promising of its subjects, or of the part that matters most. It is `worse` if any is."""
    rows = pooled.sort_values("ratio", ascending=not ablation, kind="stable")
    for better in rows.filter(["deeper"]):
        rows = rows.sort_values(better, ascending=ablation, kind="stable")
    first = min(
        subjects(list(rows.orderer)),
        key=lambda name: list(Action).index(decisions[name].action) * (-1 if ablation else 1),
    )
    decision, leaders = decisions[first], list(rows.orderer[rows.leads])
    said = [decision.trust]
    if ablation:
        decision = replace(
            decision, measured=f"{first.removeprefix('without ')} matters most: a copy {decision.measured}"
        )
    if first in leaders and len(leaders) > 1:
        said.append(f"By nodes it cannot be told from {listed(name for name in leaders if name != first)}.")
    if (worse := [name for name, other in decisions.items() if other.worse and name != first]) and not ablation:
        said.append(f"Worse than the baseline: {listed(worse)}.")
    return replace(decision, trust=" ".join(said).strip(), worse=decision.worse or bool(worse))
