"""From a check's tally to its result."""

import functools
import tomllib
from pathlib import Path

from workbench.diagnosing.check import Check, Share, Tally
from workbench.diagnosing.findings import CheckResult, Decline, Example

LEAST_DECLINE = 0.15  # in the share
LEAST_CASES = 100  # at each end, to show a decline


@functools.cache
def _savings() -> dict[str, float]:
    return tomllib.loads(Path(__file__).with_name("savings.toml").read_text(encoding="utf-8"))


def _gathered(tally: Tally, sizes: list[int]) -> tuple[Share, int]:
    """Add up these sizes' cases until there are enough. Return them, and the last size that was added."""
    total = Share()
    for size in sizes:
        total += tally.by_size[size]
        if total.cases >= LEAST_CASES:
            break
    return total, size


def _decline(check: Check, tally: Tally) -> Decline | None:
    """Hold the cases in the largest searches against those in the smallest."""
    sizes = sorted(tally.by_size)
    if len(sizes) < 2:
        return None
    early, early_until = _gathered(tally, sizes)
    late, late_from = _gathered(tally, sizes[::-1])
    if early_until >= late_from or early.value is None or late.value is None:
        return None
    has_declined = early.value - late.value >= LEAST_DECLINE and late.value < check.holds_from
    return Decline(early.value, late.value, late_from) if has_declined else None


def result_of(check: Check, tally: Tally, example: Example | None, nodes: int) -> CheckResult:
    whole = tally.whole
    verdict = check.verdict(tally)
    decline = _decline(check, tally)
    if decline and verdict == "holds":
        verdict = "partly"
    is_finding = verdict not in ("holds", "unseen")
    return CheckResult(
        check=check.name,
        verdict=verdict,
        share=whole.agreeing / whole.cases if whole.cases else None,
        cases=whole.cases,
        waste=None if tally.waste is None else tally.waste / nodes,
        is_fault=is_finding and check.is_fault(verdict, tally),
        expects=check.expects,
        causes=check.causes,
        remark=check.remark(tally) if is_finding else "",
        groups={name: share.value for name, share in tally.groups.items() if share.value is not None},
        decline=decline,
        saving=_savings().get(check.name) if verdict in ("absent", "reversed") else None,
        example=example if is_finding else None,
    )
