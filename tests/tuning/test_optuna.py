"""Optuna's own samplers, pruners and callbacks, and what Optuna promises of them."""

import importlib.util
import itertools
import shutil

import optuna
import pytest

import workbench
from workbench import InputError

pytestmark = pytest.mark.filterwarnings(
    "ignore::workbench.InputWarning", "ignore:`constraints_func`", "ignore::optuna.exceptions.ExperimentalWarning"
)


def trials(tuning):
    return tuning.frame.drop(columns="seconds")


def test_optuna_s_own_objects_take_part(tune):
    heard = []
    parts = {"sampler": optuna.samplers.TPESampler(seed=1), "pruner": optuna.pruners.WilcoxonPruner()}
    tuning = tune(callbacks=[lambda study, trial: heard.append(trial.number)], **parts)
    assert heard == list(range(20)) and all(trial.intermediate_values for trial in tuning.study.trials)
    assert tuning.study.best_value == tuning.frame.value.min()
    named = tune("named", sampler={"name": "TPESampler", "seed": 1}, pruner="WilcoxonPruner")
    assert trials(named).equals(trials(tuning))


def test_a_function_stands_for_a_conditional_space(tune, bowl):
    def space(trial):
        if trial.suggest_categorical("flag", [False, True]):
            return bowl().with_parameters({"flag": True, "x": trial.suggest_int("x", 0, 10)})
        return bowl()

    assert tune(parameters=space, sampler=None).best.parameters["x"] in (6, 7, 8)


def test_each_point_of_a_front_is_checked_on_validation(tune):
    tuning = tune(objective="nodes,time", trials=12, sampler=None)
    assert len(tuning.study.directions) == 2 and tuning.tables["front"].rows
    assert {(row["positions"], "time_ratio" in row) for row in tuning.summary["finalists"]} == {(30, True)}


def test_a_trial_that_breaks_a_constraint_cannot_win(tune, bowl):
    def space(trial):
        x = trial.suggest_int("x", 0, 10)
        trial.set_constraint("small", x - 4)
        return bowl().with_parameters({"x": x})

    tuning = tune(parameters=space, sampler="BruteForceSampler")
    assert tuning.best.parameters["x"] == 4 == tuning.study.best_params["x"]
    assert (tuning.frame.state == "infeasible").equals(tuning.frame.x > 4)


def test_a_samplers_own_constraints_hold_too(tune):
    sampler = optuna.samplers.TPESampler(seed=0, constraints_func=lambda trial: [trial.params["x"] - 4])
    tuning = tune(parameters={"x": [-10, 10]}, sampler=sampler, prune=False)
    assert 0 < tuning.best.parameters["x"] <= 4 < tuning.frame.x.max()


def test_judge_takes_a_study_with_its_space_and_its_constraints(bowl, sets, tmp_path):
    def space(trial):
        doubled = trial.suggest_int("half", 0, 5) * 2
        trial.set_constraint("small", doubled - 4)
        return bowl().with_parameters({"x": doubled})

    study = optuna.create_study(sampler=optuna.samplers.BruteForceSampler(seed=0))
    study.optimize(lambda trial: abs(space(trial).parameters["x"] - 7))
    keys = {"out": tmp_path / "study", "depth": 2, "report": False, "progress": False, **sets}
    assert workbench.judge(bowl(), study, space, **keys).best.parameters["x"] == 4
    with pytest.raises(InputError, match="space: does not fit"):
        workbench.judge(bowl(), [{"x": 1}], space, **keys)


@pytest.mark.parametrize(
    "sampler", ["BruteForceSampler", {"name": "GridSampler", "search_space": {"x": [1, 2, 3], "flag": [False, True]}}]
)
@pytest.mark.parametrize("is_function", [True, False], ids=["a function", "a table"])
def test_an_exhaustive_sampler_tries_every_point(tune, bowl, sampler, is_function):
    def space(trial):
        return bowl().with_parameters(
            {"x": trial.suggest_int("x", 1, 3), "flag": trial.suggest_categorical("flag", [False, True])}
        )

    tuning = tune(parameters=space if is_function else {"x": [1, 3], "flag": True}, sampler=sampler)
    tried = tuning.frame[["x", "flag"]][1:].to_numpy().tolist()
    assert sorted(map(tuple, tried)) == list(itertools.product([1, 2, 3], [False, True]))


def test_hyperband_repeats_with_its_seed_and_after_a_kill(tune, tmp_path):
    keys = {
        "sampler": "random",
        "trials": 30,
        "pruner": {"name": "HyperbandPruner", "min_resource": 12, "max_resource": 100, "reduction_factor": 2},
    }
    whole = tune(**keys)
    assert set(whole.frame.state) == {"complete", "pruned"}
    (tmp_path / "cut").mkdir()
    shutil.copy(whole.folder / "run.json", tmp_path / "cut")
    journal = (whole.folder / "study.log").read_bytes()
    (tmp_path / "cut/study.log").write_bytes(journal[: len(journal) // 2])
    assert trials(tune("cut", **keys)).equals(trials(whole))


def test_a_pruned_trials_value_is_its_ratio_so_far(tune):
    frame = tune(sampler="random", pruner="WilcoxonPruner").frame
    pruned = frame[frame.state == "pruned"]
    assert len(pruned) and pruned.value.tolist() == pytest.approx(pruned.train_ratio.tolist())


def test_a_wrapped_pruner_is_named_like_any_other(tune):
    pruner = {"name": "PatientPruner", "wrapped_pruner": "MedianPruner", "patience": 1}
    assert "pruned" in set(tune(sampler="random", pruner=pruner).frame.state)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        pytest.param(
            {"sampler": "GPSampler"},
            "needs PyTorch",
            marks=pytest.mark.skipif(bool(importlib.util.find_spec("torch")), reason="torch is there"),
        ),
        ({"sampler": "cma-es", "objective": "nodes,time"}, "takes one objective"),
        ({"sampler": "tpe", "pruner": "MedianPruner", "objective": "nodes,time"}, "cannot prune"),
        ({"pruner": "PatientPruner"}, "wrapped_pruner"),
    ],
)
def test_what_optuna_cannot_do_is_refused_before_any_search(tune, bowl, keys, cause):
    start = bowl()
    with pytest.raises(InputError, match=cause):
        tune(start=start, **keys)
    assert not start.log


def test_a_grid_that_lacks_a_parameter_is_a_clear_error(tune):
    with pytest.raises(InputError, match="sampler: cannot sample these parameters"):
        tune(sampler={"name": "GridSampler", "search_space": {"x": [1, 2]}})
