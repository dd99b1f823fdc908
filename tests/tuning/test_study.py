import json
import math
import random
import shutil
import tomllib
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest

import workbench
from tests.support import faulty, flat
from workbench import Count, InputError, InputWarning, Position, ScoreMismatch, Tuning, suites
from workbench.measure.estimates import Estimate
from workbench.tuning.findings import Carriers, Change, Finalist
from workbench.tuning.pages.by_counts import carriers_sentence
from workbench.tuning.verdict.deciding import decide_study

FORMATS = Path(__file__).parents[1] / "formats"


def test_a_planted_gain_in_the_kernel_is_found_and_compare_confirms_it(tune, sets):
    spoilt = workbench.orderer("mvv-lva", set={"rule.captures.add.mvv_lva": -1})
    found = tune(start=spoilt, parameters={"rule.captures.add.mvv_lva": [-2, 2]}, sampler="random", trials=6, ties=30)
    assert found.verdict == "better"
    assert found.best.parameters["rule.captures.add.mvv_lva"] > 0
    again = workbench.compare(spoilt, found.folder / "best.toml", positions=sets["test"], depth=2).frame.iloc[0]
    assert [found.summary["test"][key] for key in ("ratio", "low", "high")] == pytest.approx(
        [again.ratio, again.low, again.high]
    )
    assert [row["depth"] for row in found.summary["transfer"]] == [3, 4]
    assert found.summary["random_ties"]["verdict"] == "better"
    assert found.summary["noise_floor"]["ratio"] != 1
    assert sum(row["positions"] for row in found.summary["phases"]) == 60
    counts = pd.read_csv(found.folder / "test.csv")
    assert np.exp(np.log(counts.best_nodes / counts.start_nodes).mean()) == pytest.approx(again.ratio)


@pytest.mark.parametrize(
    ("sampler", "trials", "within"), [("cma-es", 200, 3), ("tpe", 70, 2), ("coordinate", 70, 2), ("random", 70, 5)]
)
def test_each_sampler_finds_the_bottom_of_a_bowl(tune, sampler, trials, within):
    """The start is 7.6 away. The bounds are wide enough for any usual seed, since a processor may draw other points."""
    found = tune(sampler=sampler, trials=trials)
    assert math.dist([found.best.parameters[name] for name in "xy"], (7, -3)) < within
    assert list(found.frame.columns[:5]) == ["number", "value", "x", "y", "flag"]
    assert found.frame.iloc[0, :5].tolist() == [0, 1, 0, 0, False]
    assert tomllib.loads((found.folder / "best.toml").read_text())["parameters"] == found.best.parameters


@pytest.mark.usefixtures("no_spot_checks")
def test_test_is_searched_last_and_only_by_the_start_and_the_winner(tune, bowl, sets, monkeypatch):
    monkeypatch.setattr("workbench.measure.searcher.Searcher.warm_up", lambda *_: None)
    start = bowl()
    found = tune(start=start)
    held_out = {position.fen for position in sets["test"]}
    first = next(at for at, (fen, *_) in enumerate(start.log) if fen in held_out)
    assert {fen for fen, *_ in start.log[first:]} == held_out
    assert {values for *_, values in start.log[first:]} == {(0, 0, False), tuple(found.best.parameters.values())}
    assert len(set(start.log[first:])) == len(start.log[first:])


def test_a_gain_on_train_alone_leaves_the_start_as_the_result(tune, bowl, sets):
    known = {position.fen for position in sets["train"]}

    class Memoriser(bowl):
        def cost(self, position, depth):
            moved = abs(self.parameters["x"]) / 100
            return -moved if position.fen in known else moved

    found = tune(start=Memoriser(), parameters={"x": [-10, 10]}, trials=500, patience=20)
    assert (found.summary["winner"], found.verdict, found.best.parameters["x"]) == (0, "inconclusive", 0)
    assert (found.summary["trials"]["stopped"], len(found.frame)) == ("patience", 21)
    assert found.summary["sentence"].startswith("The best trial was overfitted")
    with pytest.warns(InputWarning, match="picked on train"):
        naive = tune("naive", start=Memoriser(), parameters={"x": [-10, 10]}, select="train", sampler="coordinate")
    assert naive.decision.measured.startswith("The winner needs 10.5% more nodes (10.5% to 10.5% more)")
    assert naive.summary["sentence"].endswith(
        "It was overfitted: on train it needed 9.5% fewer nodes. Decision: keep the original."
    )


def test_pruning_saves_searches_and_never_takes_the_best(tune):
    pruned, whole = (tune(str(prune), sampler="random", prune=prune).frame for prune in (True, False))
    assert set(pruned.positions[pruned.state == "pruned"]) <= {25, 50}
    assert pruned.positions.sum() < whole.positions.sum() * 0.6
    assert pruned.value.idxmin() == whole.value.idxmin()
    assert pruned.value[pruned.state == "complete"].equals(whole.value[pruned.state == "complete"])


def test_the_objective_can_be_time_or_several_depths(tune, bowl):
    class Split(bowl):
        """At depth 2 the nodes are least at x = 2, and at depth 3 at x = 6. The time is least at x = -4."""

        def search(self, positions, depth, stop):
            x = self.parameters["x"]
            nodes = round(1e6 * math.exp((x - (4 * depth - 6)) ** 2 / 100))
            return [Count(nodes, seconds=1 + (x + 4) ** 2) for _ in positions]

    keys = {"start": Split(), "parameters": {"x": [-10, 10]}, "sampler": "coordinate", "trials": 50}
    assert tune("depths", depth=[2, 3], **keys).best.parameters["x"] == 4
    timed = tune("time", objective="time", **keys)
    assert timed.best.parameters["x"] == -4
    assert timed.summary["test"]["ratio"] == pytest.approx(1 / 17)
    assert "times as long" in tune("nodes", **keys).summary["sentence"]


def test_overlapping_sets_are_refused_by_name(tune, sets):
    twin = Position(sets["train"][3].board().mirror().fen(), id="twin", source="mine.epd:9")
    with pytest.raises(InputError, match=r"train and test share positions.*train.epd:4 and mine.epd:9"):
        tune(test=[*sets["test"], twin])
    with pytest.raises(InputError, match=f"train and validation share games: {sets['train'][0].game}"):
        tune(validation=[replace(sets["validation"][0], game=sets["train"][0].game)])


def test_a_small_training_set_is_warned_of_before_any_search(tune, bowl, sets):
    start = bowl()
    with warnings.catch_warnings(action="error"), pytest.raises(InputWarning, match="too small"):
        tune(start=start, train=sets["train"][:10])
    assert not start.log


def test_looks_are_counted_across_folders_and_extensions_but_not_repeats(tune, sets, positions):
    first = tune(trials=5)
    again = tune(trials=5)
    assert (first.summary["looks"], str(again)) == (1, str(first))
    assert tune(trials=8).summary["looks"] == 2
    assert tune("elsewhere", trials=5, test=sets["test"][::-1]).summary["looks"] == 3
    assert tune("another set", trials=5, test=positions[200:209]).summary["looks"] == 1


def test_budget_hits_are_named_and_counted(tune, sets):
    with pytest.warns(InputWarning, match="hit the node budget"):
        found = tune(
            start="classical", parameters="hash_move", search={"max_nodes": 500}, trials=2, transfer=[], ties=0
        )
    with pytest.warns(InputWarning):
        counts = workbench.count("classical", sets["train"], 2, search={"max_nodes": 500}).frame
    assert set() < set(counts.id[counts.budget_hit]) <= set(found.summary["budget_hits"])
    assert (found.frame.positions[0], found.frame.budget_hits[0]) == (100, counts.budget_hit.sum())


def test_a_trial_that_changes_an_exact_score_stops_the_study(tune, bowl):
    class Broken(bowl):
        exact_search = "exact"

        def search(self, positions, depth, stop):
            return [Count(100, score=self.parameters["x"]) for _ in positions]

    with pytest.raises(ScoreMismatch):
        tune(start=Broken())


def test_a_search_that_gains_by_seeing_less_is_not_advised(tune, bowl):
    class Blind(bowl):
        def search(self, positions, depth, stop):
            x = self.parameters["x"]
            return [Count(100 - 5 * x, score=0, best_move="a2a3" if x else "e2e4") for _ in positions]

    tuning = tune(start=Blind())
    assert (tuning.verdict, tuning.decision.action) == ("better", "play a match")


@pytest.mark.parametrize("sampler", ["cma-es", "tpe", "coordinate"])
def test_values_that_do_not_fit_together_fail_their_trial_only(tune, bowl, sampler):
    class Fussy(bowl):
        def with_parameters(self, values):
            if values["y"] > 0:
                raise InputError("y is too high")
            return super().with_parameters(values)

    with pytest.warns(InputWarning, match="y is too high"):
        found = tune(start=Fussy(), sampler=sampler)
    assert (found.frame.state == "failed").equals(found.frame.y > 0)
    assert found.verdict == "better"


def test_a_time_budget_ends_the_trials(tune, monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("workbench.tuning.methods.trials.perf_counter", lambda: next(ticks))  # a second a trial
    short = tune(trials=None, sampler="tpe", budget="30s").summary["trials"]
    assert short["stopped"] == "budget"
    assert 15 <= short["total"] < 30
    assert 30 <= tune(trials=None, sampler="tpe", budget="1m").summary["trials"]["total"] < 60


def test_optuna_reads_the_study(tune):
    found = tune()
    backend = optuna.storages.journal.JournalFileBackend(str(found.folder / "study.log"))
    study = optuna.load_study(study_name=None, storage=optuna.storages.JournalStorage(backend))
    assert (len(study.trials), study.best_trial.number) == (20, found.frame.value.idxmin())


@pytest.mark.filterwarnings("ignore:the training set")
def test_no_file_is_needed_and_the_saved_one_gives_the_same_study(cli, tmp_path, positions, monkeypatch):
    monkeypatch.chdir(tmp_path)
    suites.write_epd(positions[:40], "my.epd")
    Path("mine.toml").write_text('extends = "vipermate"')
    status, out, err = cli(
        "tune", "--from", "mine.toml", "--positions", "my.epd", "--depth", 1, "--trials", 4, "--sampler", "tpe"
    )
    assert (status, "too small" in err, "left" in err) == (0, True, True)
    summary = json.loads(Path("runs/mine/summary.json").read_text())
    assert summary["sentence"] in flat(out)
    assert [summary[part]["positions"] for part in ("train", "validation", "test")] == [20, 10, 10]
    assert Path("runs/mine/report.html").exists()
    assert not [path for path in Path("runs/mine").iterdir() if str(tmp_path) in path.read_text()]

    Path("my.epd").unlink()
    Path("mine.toml").unlink()
    saved = workbench.tune("runs/mine/experiment.toml", trials=6, out="runs/mine", report=False)
    fresh = workbench.tune("runs/mine/experiment.toml", trials=6, out="fresh", report=False)
    assert saved.frame.drop(columns="seconds").equals(fresh.frame.drop(columns="seconds"))


def test_a_stored_study_still_opens():
    found = Tuning.read(FORMATS / "study-1")
    assert found.summary["trials"]["total"] == len(found.frame)
    assert str(found).endswith("Nothing beat the start.\nDecision: keep the original.")


def test_a_stored_look_still_counts(tune, tmp_path):
    shutil.copytree(FORMATS / "looks-1", tmp_path / "workbench-data")
    found = tune(test="startpos")
    assert found.summary["looks"] == 2
    assert found.summary["sentence"].endswith("gives no interval. Decision: keep the original.")


class Haystack:
    """A made-up exact search with twenty idle values. Only those in `useful` matter, and are best at 8."""

    name, exact_search = "haystack", "made up"

    def __init__(self, useful, parameters=None):
        self.useful, self.parameters = (
            useful,
            parameters or dict.fromkeys([f"p{at}" for at in range(20 + len(useful))], 0),
        )

    def with_parameters(self, values):
        return Haystack(self.useful, self.parameters | values)

    def search(self, positions, depth, stop):
        cost = sum(0.02 * abs(self.parameters[name] - 8) for name in self.useful)
        luck = [random.Random(f"{it.fen} {self.parameters}").gauss(0, 0.02) for it in positions]
        return [Count(round(10_000 * math.exp(cost + own)), seconds=1) for own in luck]


@pytest.mark.filterwarnings("ignore:the training set")
@pytest.mark.parametrize("useful", [["p13"], ["p2", "p20"]])
def test_the_changes_that_carry_the_gain_are_named_and_the_others_put_back(tune, useful):
    found = tune(start=Haystack(useful), parameters={"*": [-10, 10]}, sampler="random", trials=40)
    assert sum(row["start"] != row["best"] for row in found.summary["parameters"]) > 15
    assert sorted(found.summary["carriers"]["shares"]) == useful
    trimmed = tomllib.loads((found.folder / "trimmed.toml").read_text())["parameters"]
    assert {name: value for name, value in trimmed.items() if value} == {it: found.best.parameters[it] for it in useful}
    assert f"The gain comes from {len(useful)} of the" in str(found) and str(found).endswith("Decision: use it.")


@pytest.mark.parametrize(("shares", "overlap"), [({"a": 0.9, "b": 0.8}, True), ({"a": 0.6, "b": 0.4}, False)])
def test_shares_that_add_up_to_more_than_the_gain_are_said_to_overlap(shares, overlap):
    changes = [Change(name, 0, 1, None, None) for name in shares]
    assert carriers_sentence(Carriers(shares, Estimate(1, 0.9)), changes).endswith("whose shares overlap.") == overlap


def test_the_size_warning_tells_games_from_positions(tune):
    with pytest.warns(InputWarning, match="has 96 positions, but from only 6 games.* 64 different games"):
        tune(train={"from": "turns-train", "limit": 96}, trials=1)


def test_a_study_that_is_opened_has_the_winner_that_its_run_had(tmp_path):
    keys = {"positions": "validation", "limit": 40, "depth": 2, "trials": 3, "transfer": [], "ties": 0, "report": False}
    ran = workbench.tune(start="killers", out=tmp_path / "orderer", **keys)
    opened = workbench.load_result(tmp_path / "orderer")
    assert isinstance(opened.best, workbench.Orderer) and str(opened.best) == str(ran.best)
    assert opened.findings == ran.findings and opened.best_file == tmp_path / "orderer/best.toml"

    ran = workbench.tune(start=faulty("sound"), parameters="Margin", out=tmp_path / "engine", **keys)
    assert workbench.load_result(tmp_path / "engine").best.parameters == ran.best.parameters


def test_the_trial_that_is_called_overfitted_is_the_best_on_train():
    """The sampler `climb` lists its finalists in the order of its stages."""
    finalists = [Finalist(9, 1.02, 1.01, 1.03, trial=4, train=1.01), Finalist(9, 1.05, 1.0, 1.1, trial=8, train=0.9)]
    findings = replace(Tuning.read(FORMATS / "756c28a/study").findings, winner=0, finalists=finalists)
    assert decide_study(findings).trust.startswith(
        "The best trial was overfitted: it needs 10.0% fewer nodes on train, and 5.0% more"
    )
