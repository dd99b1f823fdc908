"""Which values changed no count."""

from collections import defaultdict
from collections.abc import Sequence

from optuna.trial import FrozenTrial

from workbench.tuning.space import Space


def _differs(trial: FrozenTrial, base: FrozenTrial) -> bool:
    if "logs" in trial.user_attrs:
        return repr(trial.user_attrs["logs"]) != repr(base.user_attrs["logs"])
    ours, theirs = (own.user_attrs["train"] for own in (trial, base))
    return any(ours[key] not in (theirs[key], None) for key in ("ratio", "low", "high"))


def idle_values(space: Space, trials: Sequence[FrozenTrial]) -> list[str]:
    """Those that trials have moved, and that no trial shows to act.

    A trial is held against the first on the same positions. A difference is laid at the door of all its changes,
    unless other trials have moved them one at a time.
    """
    firsts: dict[object, FrozenTrial] = {}
    alone = defaultdict[str, list[bool]](list)
    together = defaultdict[str, list[bool]](list)
    for trial in trials:
        if trial.user_attrs.keys() & {"logs", "train"}:
            base = firsts.setdefault(trial.user_attrs.get("first_game"), trial)
            ours, theirs = (space.values(own.params) for own in (trial, base))
            moved = [name for name in space.names if ours[name] != theirs[name]]
            for name in moved:
                (alone if len(moved) == 1 else together)[name].append(_differs(trial, base))
    idle = [name for name in space.names if (acts := alone[name] or together[name]) and not any(acts)]
    is_contradicted = len(idle) == len(space.names) and any(map(any, together.values()))
    return [] if is_contradicted else idle
