"""Finding the parameters that changed no count, whatever values the trials gave them."""

from collections import defaultdict
from collections.abc import Sequence

from optuna.trial import FrozenTrial

from workbench.tuning.methods.trial_notes import TrialNotes, notes_of
from workbench.tuning.spaces.space import Space


def _has_other_counts(notes: TrialNotes, base: TrialNotes) -> bool:
    assert notes.train and base.train
    if notes.train.ratio != base.train.ratio:
        return True
    has_interval = notes.train.low is not None  # a trial that was pruned early may have none
    return has_interval and (notes.train.low, notes.train.high) != (base.train.low, base.train.high)


def idle_values(space: Space, trials: Sequence[FrozenTrial]) -> list[str]:
    """Name the parameters that trials have moved, and that no trial shows to have an effect.

    Each trial is compared with the start. If it moved several parameters and its counts differ, all of them count as
    having an effect. But trials that moved a parameter alone overrule that.
    """
    base = trials[0]
    if notes_of(base).train is None:
        return []
    effects_alone = defaultdict[str, list[bool]](list)
    effects_together = defaultdict[str, list[bool]](list)
    for trial in trials:
        notes = notes_of(trial)
        if notes.train is None:
            continue
        values = space.values(trial.params)
        base_values = space.values(base.params)
        moved = [name for name in space.names if values[name] != base_values[name]]
        effects = effects_alone if len(moved) == 1 else effects_together
        has_effect = _has_other_counts(notes, notes_of(base))
        for name in moved:
            effects[name].append(has_effect)
    idle = []
    for name in space.names:
        seen = effects_alone[name] or effects_together[name]
        if seen and not any(seen):
            idle.append(name)
    act_only_together = len(idle) == len(space.names) and any(map(any, effects_together.values()))
    return [] if act_only_together else idle
