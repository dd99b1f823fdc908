import random
from types import SimpleNamespace

import optuna
import pytest
from optuna.trial import create_trial

import workbench
from workbench import InputError
from workbench.parameters import Parameter
from workbench.tuning.methods.coordinate import CoordinateSampler
from workbench.tuning.spaces.axes import Choice, Range
from workbench.tuning.spaces.space import Space


def space(wanted, orderer="classical"):
    return Space.of(workbench.searcher(orderer), wanted, "mine.toml: parameters")


def walk(sampler, line, height, most):
    study = optuna.create_study(sampler=sampler)
    while len(study.trials) < most and getattr(sampler, "coming", True):
        trial = study.ask(line.distributions)
        finished = study.tell(trial, height(trial.params))
        if isinstance(sampler, CoordinateSampler):
            sampler.observe(finished)
    return study.trials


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
        values = everything.values(walk(optuna.samplers.RandomSampler(seed), everything, len, 1)[0].params)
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
        ({"mvv_lva.queening": [60, 50]}, "is empty"),
        ({"mvv_lva.queening": {"low": 41, "high": 44, "step": 5}}, "whole number of steps"),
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


def test_coordinate_descent_takes_vipermates_steps():
    line = Space(("x",), {"x": Range(900, 0, 3000, 1)}, {})
    sampler = CoordinateSampler(line, [300, 100, 50])
    tried = [trial.params["x"] for trial in walk(sampler, line, lambda point: abs(point["x"] - 1340), 100)]
    assert tried == [900, 1200, 600, 1500, 1300, 1100, 1400, 1350, 1250]


@pytest.mark.parametrize(
    ("declared", "given", "ends"),
    [
        (Parameter(16, 0, 64), True, (0, 64)),
        (Parameter(0.5, -1, 3), True, (-1, 3)),
        (Parameter(0, -5000, 5000), True, (-5000, 5000)),
        (Parameter(9000, 0, 50_000), True, (0, 50_000)),
        (Parameter(2, -1.5, 7.5), True, (-1, 7)),
        (Parameter(16, 0, 64), {"low": 8}, (8, 64)),
        (Parameter(16, 0, 64), {"spread": 4}, (12, 20)),
        (Parameter(16), True, (0, 32)),
        (Parameter(16, low=4), True, (4, 32)),
        (Parameter(32, 0, 10_000), True, (0, 64)),
        (Parameter(10**8), True, (0, 2 * 10**8)),
    ],
)
def test_a_declared_range_is_tuned_over_unless_it_is_only_a_limit(declared, given, ends):
    searcher = SimpleNamespace(parameters={"x": declared.default}, declarations={"x": declared})
    axis = Space.of(searcher, {"x": given}, "mine.toml").axes["x"]
    assert (axis.low, axis.high) == ends


@pytest.mark.parametrize("sampler", [optuna.samplers.RandomSampler, optuna.samplers.TPESampler])
@pytest.mark.parametrize(
    ("start", "step", "grid"),
    [
        (0.3, 0.1, [n / 10 for n in range(11)]),
        (0.7, 0.35, [0, 0.35, 0.7]),
        (1 / 3, 1 / 3, [0, 1 / 3, 2 / 3, 1]),
        (2 / 3, 0.5, [1 / 6, 2 / 3]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_decimal_step_keeps_to_its_grid_and_reaches_both_ends(sampler, start, step, grid):
    searcher = SimpleNamespace(parameters={"x": start}, declarations={"x": Parameter(start, 0, 1)})
    line = Space.of(searcher, {"x": {"low": 0, "high": 1, "step": step}}, "mine.toml")
    ends = [line.axes["x"].from_unit(unit) for unit in (0, 1)]
    assert ends == pytest.approx([grid[0], grid[-1]]) and 0 <= ends[0] < ends[1] <= 1
    for end in ends:
        create_trial(params={"x": end}, distributions={"x": line.axes["x"].distribution}, value=0)  # Optuna checks it
    for trial in walk(sampler(seed=1), line, lambda point: -point["x"], 14):
        assert line.values(trial.params)["x"] in map(pytest.approx, grid)


def test_a_cells_default_range_lets_it_pass_every_other_cell():
    found = space({"mvv_lva.table": True})
    cells = [axis.start for axis in found.axes.values()]
    assert all(axis.low < min(cells) and axis.high > max(cells) for axis in found.axes.values())
