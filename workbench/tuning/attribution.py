"""Which of a winner's changes carry its gain. The others are put back, in groups, and judged on validation."""

import math
from collections import deque
from collections.abc import Collection

from workbench.errors import InputError
from workbench.judging.studies import Carriers
from workbench.measure import paired
from workbench.tuning.objective import Objective
from workbench.tuning.space import Point

MAX_TRIES = 32  # searches of validation
SPARE, SPARE_IF_UNCLEAR = 0.1, 1 / 3  # shares of the gain that may go with the changes that are put back


def carriers(objective: Objective, winner: Point) -> Carriers | None:
    """A group that cannot be spared is halved, until one change is left. None if validation shows no gain."""
    plan, positions = objective.plan, objective.plan.sets["validation"].positions
    games, changed = paired.clusters(positions), plan.space.changed(winner)

    def logs_of(kept: Collection[str]) -> paired.Floats:
        return objective.against_start(plan.searcher(plan.space.only(winner, kept)), positions, cache=True).logs()

    whole = current = logs_of(changed)
    if paired.estimate(whole, games).verdict != "better":
        return None
    shares, gain = dict[str, float | None](dict.fromkeys(changed)), -whole.mean()
    groups = deque([changed[: len(changed) // 2], changed[len(changed) // 2 :]])
    for _ in range(MAX_TRIES):
        if not groups or len(shares) == 1:
            break
        group = groups.popleft()
        try:
            logs = logs_of(shares.keys() - set(group))
        except InputError:  # these values fit only together with the others
            continue
        loss = paired.estimate(logs - whole, games)
        if math.log(loss.ratio) <= gain * (SPARE if loss.verdict == "worse" else SPARE_IF_UNCLEAR):
            shares, current = {name: share for name, share in shares.items() if name not in group}, logs
        elif len(group) == 1:
            shares[group[0]] = float((logs - current).mean() / gain)
        else:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    if len(shares) == 1:
        shares = dict.fromkeys(shares, float(-current.mean() / gain))
    ranked = dict(sorted(shares.items(), key=lambda item: -(item[1] or 0)))
    return {"shares": ranked, "validation": paired.estimate(current, games).figures}
