"""Searching several trials at once changes none of them."""

from itertools import pairwise

import pytest

import workbench


def trials(tuning):
    return tuning.frame.drop(columns="seconds")


@pytest.mark.parametrize("sampler", ["cma-es", "coordinate", "random", "tpe"])
def test_the_trials_are_those_of_one_at_a_time(tune, bowl, sampler):
    logs, keys = ([], []), {"sampler": sampler, "trials": 24, "transfer": [], "ties": 0}
    alone, together = (
        tune(f"{at}", start=bowl(log=log), parallel=at, **keys) for at, log in zip((1, 5), logs, strict=True)
    )
    assert trials(together).equals(trials(alone))
    assert {"pruned", "complete"} == set(alone.frame.state)
    assert (together.summary["curve"], together.summary["test"]["ratio"]) == (
        alone.summary["curve"],
        alone.summary["test"]["ratio"],
    )
    first_five = [list(dict.fromkeys(values for *_, values in log))[1:6] for log in logs]
    turns = [
        sum(a[2] != b[2] for a, b in pairwise(log) if a[2] in five) for log, five in zip(logs, first_five, strict=True)
    ]
    assert turns[1] > turns[0]  # their searches take turns
    assert len(logs[1]) < (2.5 if sampler == "coordinate" else 1.4) * len(logs[0])


def test_a_study_goes_on_with_another_number_at_once(tune):
    tune("broken", trials=5, parallel=3)
    assert trials(tune("broken", parallel=8)).equals(trials(tune("whole")))


def test_a_fault_waits_for_its_own_trial(tune, bowl):
    sixth = tune("sound", sampler="random", trials=8).frame.y[6]

    class Faulty(bowl):
        def search(self, positions, depth, stop):
            if self.parameters["y"] == pytest.approx(sixth):
                raise workbench.InputError("the sixth fails")
            return super().search(positions, depth, stop)

    with pytest.raises(workbench.InputError, match="the sixth fails"):
        tune("faulty", start=Faulty(), sampler="random", parallel=8)
    assert len(tune("faulty", start=Faulty(), sampler="random", trials=1).frame) == 6


def test_timed_trials_are_not_searched_at_once(tune):
    with pytest.raises(workbench.InputError, match="parallel: the objective 'time'"):
        tune(objective="time", parallel=2)
