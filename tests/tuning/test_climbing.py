"""The default sampler on made-up searches whose best values are known."""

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


@pytest.mark.usefixtures("no_spot_checks")
@pytest.mark.parametrize("keys", [{}, {"sampler": "random", "searches": None, "trials": 30}], ids=["climb", "random"])
def test_the_same_values_are_not_searched_twice_on_a_position(tune, bowl, keys, monkeypatch):
    monkeypatch.setattr("workbench.measure.searcher.Searcher.warm_up", lambda *_: None)
    start = bowl()
    usual = {"sampler": None, "trials": None, "searches": 6000, "transfer": []}
    tune(start=start, parameters={"x": [-2, 3], "flag": True}, **usual | keys)
    assert len(set(start.log)) == len(start.log) > 1000


class Curve:
    """Its nodes are a function of its values, and the same in every position."""

    name = exact_search = "curve"

    def __init__(self, nodes, parameters, seen=None):
        self.nodes = nodes
        self.parameters = parameters
        self.seen = [] if seen is None else seen

    def with_parameters(self, values):
        return Curve(self.nodes, self.parameters | values, self.seen)

    def search(self, positions, depth, stop):
        self.seen.append(self.nodes(**self.parameters))
        return [Count(self.seen[-1], seconds=1) for _ in positions]


def window_at(first, last):
    return lambda k: 1000 if k < first else 950 if k <= last else 1200


@pytest.mark.parametrize(
    ("nodes", "start", "ends", "best"),
    [
        (lambda k: 150 + abs(k - 75), 40, [0, 100], 75),
        (lambda k: 150 + abs(k - 75), 40, [60, 90], 75),
        (lambda k: 150 + abs(k - 45), 40, [60, 90], 40),
        (window_at(1_000_104, 1_000_104), 900_000, [0, 1_800_000], 1_000_104),
        (window_at(2_140_000_003, 2_140_000_003), 7, [0, 2**31 - 1], 2_140_000_003),
        (lambda k: window_at(-17, -17)(-k), 5000, [-9000, 9000], 17),
    ],
    ids=["a slope", "a range without the start", "a range that is worse", "VICE", "near the limit", "downward"],
)
def test_no_plain_gain_is_missed(climb, nodes, start, ends, best, monkeypatch):
    monkeypatch.setattr(Curve, "declarations", {"k": workbench.Parameter(start, -(2**31), 2**31)}, raising=False)
    tuning = climb(start=Curve(nodes, {"k": start}), parameters={"k": ends}, searches=4000)
    assert tuning.best.parameters["k"] == best


@pytest.mark.parametrize("searches", [700, 1000, 1400])
def test_a_window_that_was_found_is_kept_when_the_budget_runs_short(climb, searches):
    tuning = climb(parameters={"killer": [0, 1_800_000]}, searches=searches)
    assert 8103 <= tuning.best.parameters["killer"] <= 8105
    assert tuning.findings.train.positions >= 16  # it won a duel, and was not just rescued at the end


@pytest.mark.parametrize("seed", range(6))
def test_it_never_ends_on_values_that_are_worse_than_some_that_it_measured(climb, seed):
    chance = random.Random(seed)
    waves = [[chance.uniform(-0.3, 0.3) for _ in range(3)] for _ in range(4)]

    def rugged(a, b, c):
        return round(1000 + 50 * sum(math.sin(p * a + q * b + r * c) for p, q, r in waves))

    start = Curve(rugged, dict.fromkeys("abc", 50))
    best = climb(start=start, parameters={"*": [0, 100]}, searches=chance.choice([300, 1000, 4000])).best
    assert rugged(**best.parameters) == min(start.seen)


@pytest.mark.parametrize("sampler", ["tpe", "cma-es", "coordinate"])
def test_any_sampler_keeps_to_a_range_that_leaves_out_the_start(climb, sampler):
    start = Curve(lambda k: 150 + abs(k - 75), {"k": 40})
    tuning = climb(start=start, parameters={"k": [60, 90]}, searches=None, trials=8, sampler=sampler)
    assert tuning.frame.k[0] == 40 and tuning.frame.k[1:].between(60, 90).all()
    assert tuning.verdict == "better"


@pytest.mark.parametrize("keys", [{"trials": 5}, {"patience": 30}, {"select": "train"}, {"objective": "time"}])
def test_only_the_option_sampler_chooses_the_sampler(climb, keys):
    tuning = climb(**{"searches": None if "trials" in keys else 1500} | keys)
    assert tuning.findings.provenance.sampler == "climb"
    assert tuning.findings.trials.searches <= 5 * 600
    assert (tuning.findings.trials.stopped == "patience") == ("patience" in keys)


def test_a_pruner_without_a_sampler_is_refused(climb):
    with pytest.raises(workbench.InputError, match="name a sampler"):
        climb(pruner="MedianPruner")


def test_optuna_s_plots_agree_with_the_report(climb):
    tuning = climb()
    study = tuning.study
    importances = optuna.importance.get_param_importances(study)
    assert max(importances, key=importances.get) == "killer"
    assert study.best_trial.number == tuning.findings.winner
    assert study.best_value == pytest.approx(tuning.findings.train.ratio)
    assert tuning.frame.value.dropna().between(0.8, 1.5).all()
    assert optuna.visualization.plot_param_importances(study).data[0].y[-1] == "killer"
    assert len(optuna.visualization.plot_optimization_history(study).data[0].x) > 20


def test_a_callback_hears_of_each_trial_and_can_stop_the_study(climb):
    heard = []
    stop = optuna.study.MaxTrialsCallback(5, states=None)
    tuning = climb(callbacks=[lambda study, trial: heard.append(trial.number), stop])
    assert heard == tuning.frame.number.tolist()
    assert tuning.findings.trials.stopped == "optuna" and tuning.findings.trials.searches < 6000


def test_after_a_kill_it_goes_on_to_the_same_result_and_searches_only_what_is_missing(climb, tmp_path):
    whole = climb(searches=3000)
    chance = random.Random(0)
    for folder in (tmp_path / "first", tmp_path / "second"):
        folder.mkdir()
        shutil.copy(whole.folder / "run.json", folder)
        for name in ("study.log", "probes.jsonl"):
            journal = (whole.folder / name).read_bytes()
            (folder / name).write_bytes(journal[: chance.randrange(len(journal) // 2, len(journal))])
        start = Stairs()
        assert trials(climb(folder.name, start=start, searches=3000, jobs=2)).equals(trials(whole))
        assert len(start.log) < 2500


def test_a_budget_that_is_raised_far_keeps_the_trials_so_far(climb):
    """The larger budget has larger samples, which must not be taken out of the allowance that has been spent."""
    first = climb(searches=2500)
    longer = climb(searches=12_000)
    assert trials(longer).head(len(first.frame)).equals(trials(first))
    assert 11_000 < longer.findings.trials.searches <= 12_000


@pytest.mark.parametrize(
    "keys", [{"searches": 100}, {"searches": 3000, "sampler": "tpe"}, {"depth": [2, 3], "searches": 2000}]
)
def test_any_budget_is_kept(climb, keys):
    start = Stairs()
    climb(start=start, **keys)
    assert len(start.log) - 200 * len(keys.get("depth", [2])) <= keys["searches"]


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


@pytest.mark.usefixtures("no_spot_checks")
@pytest.mark.parametrize("sampler", ["climb", "tpe"])
def test_a_budget_of_time_holds_the_verdict_too(climb, sampler, monkeypatch):
    """The clock is made up: a search at depth 2 takes a tenth of a second, and each further ply five times as long."""

    class Slow(Stairs):
        def with_parameters(self, values):
            return Slow(self.parameters | values, self.log)

        def search(self, positions, depth, stop):
            clock[0] += 0.1 * 5 ** (depth - 2) * len(positions)
            return super().search(positions, depth, stop)

    clock = [0.0]
    timed = ("tune", "methods.allowance", "methods.probes", "methods.trials", "verdict.deadline", "verdict.judging")
    for module in timed:
        monkeypatch.setattr(f"workbench.tuning.{module}.perf_counter", lambda: clock[0])
    keys = {"parameters": {"x*": [0, 100]}, "transfer": [200, 50], "test": suites.load("test", limit=1000)}
    tuning = climb(start=Slow(), searches=None, budget="3m", sampler=sampler, **keys)
    assert 120 < clock[0] < 180 and tuning.findings.trials.stopped == "budget"
    assert tuning.findings.winner and 50 < tuning.findings.test.positions < 1000 and tuning.findings.transfer
