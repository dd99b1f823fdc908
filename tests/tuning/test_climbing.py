"""The default sampler on made-up searches whose best values are known, and Optuna's own objects."""

import json
import math
import random
import shutil

import optuna
import pytest

import workbench
from workbench import Count, suites

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")
QUICK = {"depth": 2, "transfer": [], "ties": 0, "jobs": 1, "progress": False, "report": False}
NAMES = [f"x{number}" for number in range(10)]


class Stairs:
    """Each `x` gains a little up to 80. `killer` gains 6% from 8,103 to 8,105 alone, and loses from there on."""

    name = "stairs"
    exact_search = "stairs"

    def __init__(self, parameters=None, log=None):
        self.parameters = parameters or dict.fromkeys(NAMES, 50) | {"killer": 7000}
        self.log = [] if log is None else log

    def with_parameters(self, values):
        return Stairs(self.parameters | values, self.log)

    def search(self, positions, depth, stop):
        self.log += positions
        killer = self.parameters["killer"]
        stair = 0 if killer < 8103 else 1 if killer <= 8105 else 2
        cost = [0, -0.06, 0.3][stair] + sum(((self.parameters[name] - 80) / 500) ** 2 for name in NAMES)
        steps = [stair, *(self.parameters[name] // 10 for name in NAMES)]
        lucks = [random.Random(f"{position.fen} {steps}").gauss(0, 0.02) for position in positions]
        return [Count(round(1e6 * math.exp(cost + luck)), seconds=1) for luck in lucks]


@pytest.fixture(scope="module")
def sets():
    return {
        name: suites.load(name, limit=size) for name, size in {"train": 600, "validation": 100, "test": 100}.items()
    }


@pytest.fixture
def climb(tmp_path, sets):
    def run(out="study", start=None, **keys):
        ranges = {"x*": [0, 100], "killer": [0, 14_000]}
        usual = {"start": start or Stairs(), "parameters": ranges, "searches": 12_000, "out": tmp_path / out}
        return workbench.tune(**usual | sets | QUICK | keys)

    return run


def trials(tuning):
    return tuning.frame.drop(columns="seconds")


@pytest.mark.usefixtures("no_spot_checks")
def test_it_finds_the_window_and_the_small_gains_within_its_budget(climb, sets, monkeypatch):
    monkeypatch.setattr("workbench.measure.searcher.Searcher.warm_up", lambda *_: None)
    start = Stairs()
    tuning = climb(start=start)
    assert 8103 <= tuning.best.parameters["killer"] <= 8105
    assert tuning.summary["test"]["ratio"] < math.exp(-0.06 - 0.028) and tuning.verdict == "better"
    on_test = [position for position in start.log if position in set(sets["test"].positions)]
    assert len(on_test) == 200 and start.log[-200:] == on_test
    assert 11_000 < len(start.log) - 200 == tuning.summary["trials"]["searches"] <= 12_000


def test_after_a_kill_it_goes_on_to_the_same_result_and_more_searches_extend_it(climb, tmp_path):
    whole = climb(searches=3000)
    journal = (whole.folder / "study.log").read_bytes()
    for cut in random.Random(0).sample(range(len(journal)), 2):
        (tmp_path / str(cut)).mkdir()
        shutil.copy(whole.folder / "run.json", tmp_path / str(cut))
        (tmp_path / str(cut) / "study.log").write_bytes(journal[:cut])
        assert trials(climb(str(cut), searches=3000, jobs=2)).equals(trials(whole))
    longer = climb(searches=6000)
    assert trials(longer).head(len(whole.frame)).equals(trials(whole))
    assert 5000 < longer.summary["trials"]["searches"] <= 6000


@pytest.mark.parametrize("remembers_its_groups", [True, False], ids=["new", "begun by 0.3.0"])
def test_a_budget_that_is_raised_far_leaves_the_first_round_as_it_was(climb, positions, remembers_its_groups):
    """The larger budget has larger samples, which must not be taken out of the round that has been run."""
    sets = {"train": positions[:150], "validation": positions[150:390], "test": positions[390:]}
    first = climb(searches=2500, **sets)
    earlier = first.study.trials
    if not remembers_its_groups:
        header = json.loads((first.folder / "run.json").read_text())
        del header["facts"]["groups"]
        (first.folder / "run.json").write_text(json.dumps(header))
    longer = climb(searches=8000, **sets)
    first_groups = [trial.user_attrs["first_game"] for trial in longer.study.trials if "logs" in trial.user_attrs]
    assert first_groups == sorted(first_groups)  # no probe went back to groups that the first round had used
    probed = [trial.user_attrs for trial in earlier if "logs" in trial.user_attrs][-1]
    next_probe = longer.study.trials[len(earlier)].user_attrs
    assert (next_probe["first_game"], len(next_probe["logs"])) == (probed["first_game"] + len(probed["logs"]), 8)


@pytest.mark.parametrize(
    "keys", [{"searches": 100}, {"searches": 3000, "sampler": "tpe"}, {"depth": [2, 3], "searches": 2000}]
)
def test_any_budget_is_kept(climb, keys):
    start = Stairs()
    climb(start=start, **keys)
    assert len(start.log) - 200 * len(keys.get("depth", [2])) <= keys["searches"]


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

    assert tune(parameters=space).best.parameters["x"] in (6, 7, 8)


def test_each_point_of_a_front_is_checked_on_validation(tune):
    tuning = tune(objective="nodes,time", trials=12)
    assert len(tuning.study.directions) == 2 and tuning.tables["front"].rows
    assert {(row["positions"], "time_ratio" in row) for row in tuning.summary["finalists"]} == {(100, True)}


def test_candidates_from_anywhere_are_judged(sets, tmp_path):
    study = optuna.create_study()
    for killer in (7000, 8104, 9000):
        study.enqueue_trial({"killer": killer})
    study.optimize(lambda trial: trial.suggest_int("killer", 0, 14_000) * -1, 3)  # it ranks them wrongly
    for name, candidates in {
        "study": study,
        "list": [{"killer": 9000}, Stairs().with_parameters({"killer": 8104})],
    }.items():
        tuning = workbench.judge(Stairs(), candidates, out=tmp_path / name, **sets, **QUICK)
        assert (tuning.best.parameters["killer"], tuning.verdict) == (8104, "better")


def test_seeds_in_a_grid_show_their_spread(tmp_path):
    (tmp_path / "luck.toml").write_text(
        """start = "killers"
        set = { rule.captures.base = -100 }
        parameters = { "rule.captures.base" = [-100, 9000000] }
        positions = { from = "train", limit = 200 }
        depth = 2
        searches = 2500
        transfer = [30]
        ties = 0
        grid = { seed = [0, 1] }"""
    )
    tables = workbench.run(tmp_path / "luck.toml", out=tmp_path / "out").tables
    assert tables["seeds"].rows[0][:2] == ("2", "2") and tables["changes"].rows[0][:2] == ("rule.captures.base", "2")


def test_a_time_becomes_a_number_of_searches(climb):
    assert climb(searches=None, budget="2s").summary["trials"]["stopped"] == "budget"
