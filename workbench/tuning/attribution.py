"""Which of a winner's changes carry its gain. The others are put back, in groups, and judged on validation."""

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from workbench.errors import InputError
from workbench.measure.estimates import Floats, clusters, estimate
from workbench.tuning.measuring import Measurer
from workbench.tuning.space import Point, Space
from workbench.tuning.summary import Carriers

MAX_TRIES = 32  # searches of validation
SPARE, SPARE_IF_UNCLEAR = 0.1, 1 / 3  # shares of the gain that may go with the changes that are put back


def _halves(names: list[str]) -> list[list[str]]:
    return [names[: len(names) // 2], names[len(names) // 2 :]]


def carriers(measurer: Measurer, winner: Point) -> Carriers | None:
    """A group that cannot be spared is halved, until one change is left.

    None if validation shows no gain, or a budget in searches leaves no room for this. A patch needs it, whatever the
    budget.
    """
    plan = measurer.plan
    space = plan.space
    if not isinstance(space, Space) or (plan.spec.searches and len(space.changed(winner)) > 1 and not plan.source):
        return None
    positions = plan.validation
    games = clusters(positions)

    def logs_with(kept: Collection[str]) -> Floats:
        return measurer.logs(measurer.against_start(plan.trial_side(space.only(winner, kept)), positions))

    changed = space.changed(winner)
    whole = current = logs_with(changed)
    if estimate(whole, games).verdict != "better":
        return None
    gain = -np.nanmean(whole)
    shares: dict[str, float | None] = dict.fromkeys(changed)
    groups = deque(_halves(changed))
    for _ in range(MAX_TRIES):
        if not groups or len(shares) == 1:
            break
        group = groups.popleft()
        try:
            logs = logs_with(shares.keys() - set(group))
        except InputError:  # these values fit only together with the others
            continue
        loss = estimate(logs - whole, games)
        if math.log(loss.ratio) <= gain * (SPARE if loss.verdict == "worse" else SPARE_IF_UNCLEAR):
            shares = {name: share for name, share in shares.items() if name not in group}
            current = logs
        elif len(group) == 1:
            shares[group[0]] = float(np.nanmean(logs - current) / gain)
        else:
            groups += _halves(group)
    if len(shares) == 1:
        shares = dict.fromkeys(shares, float(-np.nanmean(current) / gain))
    ranked = dict(sorted(shares.items(), key=lambda item: -(item[1] or 0)))
    return {"shares": ranked, "validation": estimate(current, games).figures}
