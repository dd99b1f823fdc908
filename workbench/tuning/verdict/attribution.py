"""Which of a winner's changes carry its gain. The others are put back, in groups, and judged on validation."""

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from workbench.errors import InputError
from workbench.measure.estimates import Floats, clusters, estimate
from workbench.tuning.findings import Carriers
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.planning.plan import MOST_ATTRIBUTIONS
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.verdict.deadline import Deadline

# The share of the gain that may be lost by putting changes back. A loss that may be noise is allowed to be larger.
SPARE = 0.1
SPARE_IF_UNCLEAR = 1 / 3


def _halves(names: list[str]) -> list[list[str]]:
    return [names[: len(names) // 2], names[len(names) // 2 :]]


def carriers(measurer: Measurer, winner: Point, finalists: Collection[Point], deadline: Deadline) -> Carriers | None:
    """Find the changes that the winner cannot spare.

    Half of the changes are put back to their starting values. If little of the gain is lost, they stay put back.
    Otherwise that half is halved again, until a single change is left, which then carries the share that was lost.

    That takes searches, which would exceed a budget that was given in `searches`. Under such a budget, the winner is
    only compared with a finalist that has a part of its changes. But a study of an engine's source code does all the
    work whatever its budget, since a patch should have no needless change.

    Return None if the validation set shows no gain, or if nothing could be found out.
    """
    plan = measurer.plan
    space = plan.space
    if not isinstance(space, Space):
        return None
    changed = space.changed(winner)
    groups = deque(_halves(changed))
    tries = MOST_ATTRIBUTIONS
    if plan.spec.searches and len(changed) > 1 and not plan.patched_engine:
        parts = [space.changed(point) for point in finalists if point != winner]
        parts = [part for part in parts if space.only(winner, part) in finalists]
        if not parts:
            return None
        groups = deque([[name for name in changed if name not in min(parts, key=len)]])
        tries = 1
    games = clusters(plan.validation)

    def logs_with(kept: Collection[str]) -> Floats:
        return measurer.logs(measurer.on_validation(space.only(winner, kept)))

    logs_of_all = logs_with(changed)
    if estimate(logs_of_all, games).verdict != "better":
        return None
    gain = -np.nanmean(logs_of_all)
    shares: dict[str, float | None] = dict.fromkeys(changed)  # of the changes that are still kept
    logs_of_kept = logs_of_all
    for _ in range(tries):
        if not groups or len(shares) == 1 or not deadline.left:
            break
        group = groups.popleft()
        try:
            logs = logs_with(shares.keys() - set(group))
        except InputError:  # these values fit only together with the others
            continue
        loss = estimate(logs - logs_of_all, games)
        spare = SPARE if loss.verdict == "worse" else SPARE_IF_UNCLEAR
        if math.log(loss.ratio) <= gain * spare:
            shares = {name: share for name, share in shares.items() if name not in group}
            logs_of_kept = logs
        elif len(group) == 1:
            shares[group[0]] = float(np.nanmean(logs - logs_of_kept) / gain)
        else:
            groups += _halves(group)
    if tries == 1 and len(shares) == len(changed):
        return None
    if len(shares) == 1:
        shares = dict.fromkeys(shares, float(-np.nanmean(logs_of_kept) / gain))
    largest_first = sorted(shares, key=lambda name: -(shares[name] or 0))
    return Carriers({name: shares[name] for name in largest_first}, estimate(logs_of_kept, games))
