import random

import optuna
import pytest
from optuna.trial import create_trial

import workbench
from workbench import InputError
from workbench.tuning.axes import Choice, Range
from workbench.tuning.samplers import CoordinateDescent, Random, Tpe
from workbench.tuning.space import Space


def space(wanted, orderer="classical"):
    return Space.of(workbench.searcher(orderer), wanted, "mine.toml: parameters")


def test_names_wildcards_and_exclusions():
    found = space({"mvv_lva": {"table": {"spread": 5}}, "*.king": False, "mvv_lva.table.queen.pawn": [0, 99]})
    assert len(found.names) == 25
    assert found.axes["mvv_lva.table.pawn.pawn"] == Range(7, 2, 12, 1)
    assert found.axes["mvv_lva.table.queen.pawn"] == Range(39, 0, 99, 1)


def test_a_grid_runs_through_the_start():
    assert space({"mvv_lva.queening": {"low": 0, "high": 100, "step": 7}}).axes["mvv_lva.queening"] == Range(
        40, 5, 96, 7
    )


def test_every_point_of_a_whole_orderer_is_an_orderer():
    orderer, everything = workbench.orderer("classical"), space({"*": True})
    assert everything.values(everything.start) == orderer.parameters
    orders = set()
    for seed in range(10):
        values = everything.values(Random(everything, seed).propose())
        assert orderer.with_parameters(values).parameters == values
        orders.add(values["order"])
    assert len(orders) > 5


@pytest.mark.parametrize(
    "axis",
    [
        Range(3, 1, 9, 2),
        Range(0.3, 0.1, 0.7, 0.1),
        Range(8, 1, 64, 1, True),
        Range(5, 5, 5, 1),
        Choice("b", tuple("abc")),
    ],
)
def test_the_unit_interval_covers_an_axis_and_leaves_it_never(axis):
    generator = random.Random(0)
    values = {axis.from_unit(generator.uniform(-0.2, 1.2)) for _ in range(3000)}
    for value in values:
        create_trial(params={"x": value}, distributions={"x": axis.distribution}, value=0)  # Optuna checks it
        assert axis.from_unit(axis.to_unit(value)) == value
    assert len(values) == (3 if isinstance(axis, Choice) else round((axis.high - axis.low) / axis.step) + 1)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"mvv_lva.quening": True}, "did you mean 'mvv_lva.queening'"),
        ({"mvv_lva.queening": [50, 60]}, "leaves out mvv_lva.queening's starting value, 40"),
        ({"mvv_lva.queening": [0, 10**12]}, "high: 1000000000000 is out of range"),
        ({"mvv_lva.queening": [0.5, 60]}, "whole number"),
        ({"mvv_lva.queening": [1, 2, 3]}, r"expected \[low, high\]"),
        ({"mvv_lva.queening": [40, 40]}, "nothing to tune"),
        ({"mvv_lva.queening": {"low": 0, "hihg": 50}}, "did you mean 'high'"),
        ({"mvv_lva.queening": {"low": 0, "log": True}}, "log scale"),
        ({"hash_move": [0, 1]}, "takes no high"),
        ({"order": [0, 1]}, "is a list"),
        ({"history.update": {"choices": ["capped", "bonded"]}}, "did you mean 'bounded'"),
        ({"rule.quiets.add.see": True}, "added with `set`"),
    ],
)
def test_refusals(wanted, message):
    with pytest.raises(InputError, match=f"mine.toml: parameters.*{message}"):
        space(wanted)


def test_coordinate_descent_is_an_optuna_sampler_and_takes_vipermates_steps():
    line = Space(("x",), {"x": Range(900, 0, 3000, 1)}, {})
    study = optuna.create_study(sampler=CoordinateDescent(line, [300, 100, 50]))
    study.optimize(lambda trial: abs(trial.suggest_int("x", 0, 3000) - 1340), n_trials=100)
    tried = [trial.params["x"] for trial in study.trials]
    assert tried == [900, 1200, 600, 1500, 1300, 1100, 1400, 1350, 1250, 1350]


def test_tpe_looks_at_a_bounded_number_of_trials_with_the_best_among_them(monkeypatch):
    monkeypatch.setattr(Tpe, "KEPT", 10)
    sampler = Tpe(Space(("x",), {"x": Range(0, 0, 999, 1)}, {}))
    sampler.after([create_trial(params={"x": x}, distributions=sampler.distributions, value=x) for x in range(200)])
    assert (len(sampler.window.trials) < 40, sampler.window.best_value) == (True, 0)
