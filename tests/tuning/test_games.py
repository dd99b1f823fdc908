"""Studies by games, and confirming matches. Most games here are drawn by lot, from a known Elo."""

import random
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

import workbench
from tests.support import FORMATS, flat, planned
from workbench import Count, InputError, Tuning
from workbench.matches.games import Arena, Game, Pair, opening_of
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.tuning.methods.spsa import Step, Walk

MARGIN, DEPTH = "search.futility.margin", "search.futility.depth"
SPOILT = {"start": "hash", "search": "engine", "set": {MARGIN: 10, DEPTH: 7}, "parameters": [MARGIN, DEPTH]}
SETS = {"train": {"from": "openings-train", "limit": 100}, "test": {"from": "openings-test", "limit": 200}}
SMALL = SPOILT | SETS | {"objective": "games", "games": 40, "test_games": 20, "report": False, "progress": False}


@pytest.fixture
def played(monkeypatch):
    """The sides' names and the opening of each pair. A margin of 200 is best, and one of 10 loses 200 Elo."""
    pairs = []

    def play(self, opening, number, stop):
        margins = [side.parameters[MARGIN] for side in self.players]
        ours, theirs = (-200 * ((margin - 200) / 190) ** 2 for margin in margins)
        lot, score = random.Random(f"{opening.fen} {number}"), 1 / (1 + 10 ** ((theirs - ours) / 400))
        points = [((lot.random() < score) + (lot.random() < score)) / 2 for _ in range(2)]
        pairs.append((tuple(self.names), opening.fen))
        seconds = [2.0 if margin > 100 else 1.0 for margin in margins]
        games = [Game(it, "lot", [1, 1], [1, 1], [1, 1], seconds, "") for it in points]
        return Pair(opening_of(opening), games, opening.game)

    monkeypatch.setattr(Arena, "play", play)
    return pairs


def test_spsa_brings_a_spoilt_constant_back_and_wins_both_matches(tmp_path, played):
    keys = SMALL | {"games": 600, "test_games": 100, "report": True}
    found = workbench.tune(out=tmp_path / "out", confirm=True, **keys)
    assert abs(found.best_search.parameters[MARGIN] - 200) < 80
    assert (found.verdict, found.summary["test"]["games"], len(found.frame)) == ("better", 100, 301)
    assert (found.summary["confirmation"]["outcome"], found.summary["confirmation"]["looks"]) == ("won", 2)
    assert flat(found).endswith("2.00 times as long per move, so play the match at equal time. Decision: play a match.")
    tuned, judged = ([fen for names, fen in played if names[0] == name] for name in ("plus", "winner"))
    assert len(set(judged)) == len(judged) and not set(judged) & set(tuned)
    assert "The confirming match" in (found.folder / "report.html").read_text()


def test_any_jobs_and_any_cut_of_the_journal_give_the_same_study(tmp_path, played):
    whole = workbench.tune(out=tmp_path / "whole", jobs=1, **SMALL)
    journal = (whole.folder / "spsa.jsonl").read_bytes()
    for cut in (0, journal.index(b"\n") + 1, len(journal) // 2, len(journal) - 3):
        (tmp_path / str(cut)).mkdir()
        (tmp_path / str(cut) / "run.json").write_bytes((whole.folder / "run.json").read_bytes())
        (tmp_path / str(cut) / "spsa.jsonl").write_bytes(journal[:cut])
        resumed = workbench.tune(whole.folder / "experiment.toml", out=tmp_path / str(cut), jobs=3, report=False)
        assert resumed.frame.equals(whole.frame)
        assert resumed.summary["sentence"] == whole.summary["sentence"]
    played.clear()
    assert str(workbench.tune(out=whole.folder, **SMALL)) == str(whole) and not played
    longer = workbench.tune(out=whole.folder, **SMALL | {"test_games": 24})
    assert (longer.summary["test"]["games"], len(played)) == (24, 2)


def test_another_study_or_a_damaged_journal_is_refused(tmp_path, played):
    run = partial(workbench.tune, out=tmp_path / "out")
    journal = run(**SMALL).folder / "spsa.jsonl"
    for key, value in {"games": 42, "nodes": 99, "seed": 1, "rate": 2}.items():
        with pytest.raises(InputError, match=f"these differ: {key}"):
            run(**SMALL | {key: value})
    with pytest.raises(InputError, match="holds another study"):
        run(**SPOILT)
    journal.write_text(journal.read_text().replace('"lead": ', '"lead": 7', 1))
    with pytest.raises(InputError, match=r"spsa\.jsonl:2: damaged"):
        run(**SMALL)


def test_steps_with_values_that_do_not_fit_together_are_not_played(tmp_path, played, monkeypatch):
    change = KernelSearcher.with_parameters

    def fussy(self, values):
        if values.get(DEPTH, 7) < 7:
            raise InputError("too shallow")
        return change(self, values)

    monkeypatch.setattr(KernelSearcher, "with_parameters", fussy)
    with pytest.warns(workbench.InputWarning, match="20 steps had values that were refused.*too shallow"):
        found = workbench.tune(out=tmp_path / "out", confirm=True, **SMALL | {"report": True})
    assert (played, found.verdict, found.best_search) == ([], "inconclusive", None)
    assert flat(found).endswith("Nothing beat the start. Decision: keep the original.")


@pytest.mark.filterwarnings("ignore:the training set")
@pytest.mark.parametrize(
    ("slope", "games", "ending"),
    [
        (1, 400, "The winner lost its match: -.* Decision: keep the original."),
        (-1, 400, "The winner won its match: .* Decision: use it."),
        (-1, 4, "The winner scored .* is not yet conclusive. Decision: play more games."),
    ],
)
def test_a_confirming_match_has_the_last_word(tune, played, monkeypatch, slope, games, ending):
    def search(self, positions, depth, stop):
        return [Count(1000 + slope * self.parameters[MARGIN], seconds=1) for _ in positions]

    monkeypatch.setattr(KernelSearcher, "search", search)
    start = 100 if slope > 0 else 0
    keys = SPOILT | {
        "set": {MARGIN: start},
        "parameters": {MARGIN: [0, 100]},
        "objective": "nodes",
        "sampler": "coordinate",
    }
    assert tune(**keys, ties=0).decision.action == "play a match"
    found = tune(**keys, ties=0, confirm={"games": games, "sprt": [0, 30]}, openings=SETS["test"])
    assert (found.verdict, found.summary["looks"]) == ("better", 1)
    assert re.fullmatch(ending, found.summary["sentence"]) and flat(found).endswith(found.summary["sentence"])
    played.clear()
    again = workbench.tune(found.folder / "experiment.toml", out=found.folder, report=False)
    assert (str(again), str(tune(**keys, ties=0)), played) == (str(found), str(found), [])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"games": 41}, "games: 41 is odd"),
        ({"trials": 5}, "trials: the objective 'games' has no use"),
        ({"objective": "nodes"}, "games: only the objective 'games'"),
        ({"nodes": 5, "tc": "1+0"}, "nodes or tc, not both"),
        ({"parameters": "search.futility"}, "leave search.futility.enabled out"),
        ({"test_games": 402}, "has openings for 400 games, not 402"),
        ({"confirm": {"games": 382}}, "has openings left for 380 games, not 382"),
        ({"confirm": {"gmes": 2}}, "confirm: unknown key 'gmes'"),
        ({"confirm": {"tc": "soon"}}, "confirm: tc"),
        ({"confirm": True, "openings": SETS["train"]}, "train and openings share positions"),
    ],
)
def test_refusals_come_before_anything_is_written(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        workbench.tune(out=tmp_path / "out", **SMALL | keys)
    assert not (tmp_path / "out").exists()


def test_a_searcher_that_cannot_play_is_refused_before_its_study(tune, bowl):
    with pytest.raises(InputError, match="bowl: only an orderer or a UCI engine can play"):
        tune(start=(start := bowl()), confirm=True, openings=SETS["test"])
    assert not start.log


def test_the_flag_turns_a_counting_experiment_into_one_by_games():
    loaded = planned("engine-quickstart", {"objective": "games"}).spec
    assert (loaded.train, loaded.validation, loaded.search.name) == (None, None, "engine")


@pytest.mark.filterwarnings("ignore:the training set")
@pytest.mark.parametrize("kind", ["orderer", "engine"])
def test_real_games_by_the_command_line(cli, tmp_path, kind):
    mock = f"uci:'{sys.executable}' '{Path(__file__).parents[1] / 'engines/mock_engine.py'}' obedient '{tmp_path}'"
    start, name = (mock, "Width") if kind == "engine" else ("mvv-lva", "rule.captures.add.mvv_lva=[-9,9]")
    flags = ("--from", start, "--parameters", name, "--positions", "openings-train", "--limit", 12, "--nodes", 200)
    flags += ("--objective", "games", "--games", 4, "--test-games", 2, "--confirm-with", "games=2")
    status, out, err = cli("tune", *flags, "--out", tmp_path / "out")
    assert (status, "SPSA over 4 games at 200 nodes" in flat(out)) == (0, True), err
    assert Tuning.read(tmp_path / "out").frame.state.tolist() == ["complete"] * 3


@pytest.mark.filterwarnings("ignore:the training set")
def test_a_stored_study_by_games_opens_and_goes_on(tmp_path):
    stored = shutil.copytree(FORMATS / "study-2", tmp_path / "stored")
    found, journal = Tuning.read(stored), (stored / "spsa.jsonl").read_text()
    assert "keep the original" in found.summary["sentence"] and "Decision: " in str(found)
    assert workbench.report(found, tmp_path / "report.html").exists()
    (stored / "spsa.jsonl").write_text("".join(journal.splitlines(keepends=True)[:-2]))
    (stored / "summary.json").unlink()
    resumed = workbench.tune(stored / "experiment.toml", out=stored, report=False)
    assert resumed.frame.drop(columns="seconds").equals(found.frame.drop(columns="seconds"))
    assert resumed.summary["test"]["pair_scores"] == found.summary["test"]["pair_scores"]


LINES = f"# from OpenBench\r\n{MARGIN}, int, 10.0, 0, 300, 40, 0.02\r\n{DEPTH},int,7,1,8,1,0.002\r\n"
BY_LINES = {key: value for key, value in SMALL.items() if key not in ("set", "parameters", "objective")}


def test_openbenchs_lines_set_the_steps_and_come_back_with_what_moved(tmp_path, played):
    (tmp_path / "spsa.csv").write_text(LINES, encoding="utf-8-sig")
    found = workbench.tune(out=tmp_path / "out", parameters=str(tmp_path / "spsa.csv"), **BY_LINES | {"games": 2000})
    margin, depth = (found.frame[it].iloc[-1] for it in (MARGIN, DEPTH))
    assert (tmp_path / "out/spsa.txt").read_text().splitlines() == [
        f"{DEPTH}, int, {depth}, 1, 8, 1, 0.002",
        f"{MARGIN}, int, {margin}, 0, 300, 40, 0.02",
    ]
    assert (found.frame[MARGIN][0], found.summary["moved"]) == (10, [MARGIN]) and margin > 100
    assert found.summary["games_needed"] > 2000


def test_a_step_moves_a_value_as_openbench_does(tmp_path):
    keys = BY_LINES | {"objective": "games", "parameters": {MARGIN: {"low": 0, "high": 300, "c_end": 40, "r_end": 0.5}}}
    walk = Walk(planned(None, {key: it for key, it in keys.items() if key not in ("report", "progress")}))
    start, steps = walk.path[0][0], 20
    walk.take(Step([1], 2, 0))
    c, a = 40 * steps**0.101, 0.5 * 40**2 * (1.1 * steps) ** 0.602 / (0.1 * steps + 1) ** 0.602
    assert walk.axes[MARGIN].span * (walk.path[1][0] - start) == pytest.approx(2 * a / c)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a, int, 1, 0, 2, 1", ":1: expected name, int or float"),
        ("a, int, 3, 0, 2, 1, 0.002", ":1: the value must lie from min to max"),
        ("a, int, 1, 0, 2, 1, 1\na, int, 1, 0, 2, 1, 1", ":2: a is given twice"),
    ],
)
def test_a_bad_line_of_openbench_is_named(tmp_path, line, message):
    (tmp_path / "spsa.txt").write_text(line)
    with pytest.raises(InputError, match=message):
        workbench.tune(out=tmp_path / "out", parameters=str(tmp_path / "spsa.txt"), **BY_LINES)


@pytest.mark.filterwarnings("ignore:the training set")
def test_a_stored_study_with_steps_of_its_own_goes_on(tmp_path):
    stored = shutil.copytree(FORMATS / "study-3", tmp_path / "stored")
    found, journal = Tuning.read(stored), (stored / "spsa.jsonl").read_text()
    (stored / "spsa.jsonl").write_text("".join(journal.splitlines(keepends=True)[:-2]))
    (stored / "summary.json").unlink()
    resumed = workbench.tune(stored / "experiment.toml", out=stored, report=False)
    assert resumed.frame.drop(columns="seconds").equals(found.frame.drop(columns="seconds"))
