"""A comparison's decisions: one for each side, and one for the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.decisions.decision import Action, Decision, decide
from workbench.decisions.evidence import Evidence, slower
from workbench.matches.held_out import evidence_of
from workbench.measure.estimates import Estimate
from workbench.orderers.reading import preset_names
from workbench.rows import listed, rows_of

if TYPE_CHECKING:
    from pandas import DataFrame


def subjects(names: Sequence[str]) -> list[str]:
    """The sides that a comparison is about: the user's own, or all of them if all are bundled."""
    return [name for name in names if name not in (*preset_names(), "oracle")] or list(names)


def decide_each(
    frame: "DataFrame", pooled: "DataFrame", provenance: Mapping[str, Any], idle: Mapping[str, Sequence[int]]
) -> dict[str, Decision]:
    """From a comparison's rows by depth, and its pooled ones. `idle` has the depths at which a side changed nothing."""
    decisions = {}
    for row in rows_of(pooled):
        name = row["orderer"]
        by_depth = frame[frame.orderer == name]
        is_by_nodes = "deeper" in row
        evidence = Evidence(
            name,
            row["baseline"],
            Estimate.of(row),
            exact=name in provenance["exact"] and not is_by_nodes,
            can_play=name not in provenance.get("unplayable", ()),
            idle=len(idle.get(name, ())) == len(by_depth),
            deeper=tuple(pooled.set_index("orderer").loc[name, ["deeper", "deeper_low", "deeper_high"]])
            if is_by_nodes
            else None,
            slower=slower(row["time_ratio"], row["time_verdict"]),
            dearer_at=tuple(by_depth.depth[by_depth.verdict == "worse"]),
            games=[evidence_of(match) for match in provenance.get("matches", {}).get(name, ())],
        )
        decisions[name] = decide(evidence)
    return decisions


def decide_all(decisions: Mapping[str, Decision], pooled: "DataFrame", ablation: bool) -> Decision:
    """That of the most promising of its subjects, or of the part that matters most. It is `worse` if any is."""
    ranked = pooled.sort_values("ratio", ascending=not ablation, kind="stable")
    if "deeper" in ranked:
        ranked = ranked.sort_values("deeper", ascending=ablation, kind="stable")
    pick = max if ablation else min
    first = pick(subjects(list(ranked.orderer)), key=lambda name: list(Action).index(decisions[name].action))
    decision = decisions[first]
    if ablation:
        decision = replace(
            decision, measured=f"{first.removeprefix('without ')} matters most: a copy {decision.measured}"
        )

    sentences = [decision.trust]
    leaders = list(ranked.orderer[ranked.leads])
    if first in leaders and len(leaders) > 1:
        sentences.append(f"By nodes it cannot be told from {listed(name for name in leaders if name != first)}.")
    worse = [name for name, other in decisions.items() if other.worse and name != first]
    if worse and not ablation:
        sentences.append(f"Worse than the baseline: {listed(worse)}.")
    return replace(decision, trust=" ".join(sentences).strip(), worse=decision.worse or bool(worse))
