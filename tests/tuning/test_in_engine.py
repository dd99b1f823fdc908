"""Studies in a selective search. Most count with a made-up search, which compiles nothing."""

import tomllib
import zlib
from itertools import groupby

import pytest

import workbench
from tests.support import planned
from workbench import Count, Tuning
from workbench.measure.kernel_searcher import KernelSearcher

MARGIN, WEIGHT = "search.futility.margin", "rule.quiets.add.see"
TURNS = {
    part: {"from": f"turns-{part}", "limit": size} for part, size in (("train", 200), ("validation", 70), ("test", 90))
}
KEYS = {
    "start": "modern",
    "search": {"extends": "engine", "memory": "game"},
    "sampler": "coordinate",
    "trials": 6,
    **TURNS,
}

pytestmark = pytest.mark.filterwarnings("ignore:the training set")


@pytest.fixture
def searched(monkeypatch):
    """The positions of each call to a search whose nodes rise with the margin and the weight."""
    calls = []

    def search(self, positions, depth, stop):
        calls.append(positions)
        size = 100 + self.parameters.get(MARGIN, 0) + self.parameters[WEIGHT]
        return [Count(size * (50 + zlib.crc32(it.fen.encode()) % 50), seconds=1) for it in positions]

    monkeypatch.setattr(KernelSearcher, "search", search)
    return calls


def plan(source=None, **keys):
    return planned(source, keys if source else KEYS | keys)


def test_a_search_keeps_its_rules_however_it_is_given(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "engine"\nset = { futility.margin = 33 }')
    (tmp_path / "run.toml").write_text('start = "modern"\nsearch = "mine.toml"')
    (tmp_path / "set.toml").write_text('start = "modern"\nsearch = "engine"\nset = { search.futility.margin = 33 }')
    table = {"extends": "engine", "rules": {"futility": {"margin": 33}}}
    plans = [plan(search=it) for it in (tmp_path / "mine.toml", table, workbench.search(table))]
    plans += [plan(search="engine", set={MARGIN: 33}), plan(tmp_path / "set.toml", **TURNS)]
    plans += [plan(tmp_path / "run.toml", search={"table_bits": 12}, **TURNS)]
    assert [it.start.search.parameters for it in plans] == [workbench.search(table).parameters] * 6
    assert plans[-1].start.search.settings.table_bits == 12
    assert not [name for name in plans[0].space.names if name.startswith("search.")]
    replaced = plan("engine-quickstart", search={"extends": "exact"}).start.search
    assert (replaced.rules, replaced.settings.memory) == ({}, "game")


def test_a_changed_search_is_written_and_the_folder_gives_the_study_again(tune, searched, tmp_path):
    found = tune(**KEYS, parameters=MARGIN, set={MARGIN: 70, "search.razoring.base": 7}, objective="nodes", report=True)
    assert found.decision.action == "play a match" and "best-search.toml" in str(found)
    saved = Tuning.read(found.folder).best_search
    assert saved.parameters == found.best_search.parameters
    assert (saved.parameters[MARGIN], saved.parameters["search.razoring.base"]) == (0, 7)
    assert "best-search.toml" in (found.folder / "report.html").read_text()
    again = workbench.tune(found.folder / "experiment.toml", out=tmp_path / "again", report=False)
    assert again.summary["provenance"]["best"]["rules"]["rules"] == tomllib.loads(str(saved))["rules"]

    plain = tune("plain", **KEYS, parameters=WEIGHT)
    assert (plain.verdict, plain.best_search, (plain.folder / "best-search.toml").exists()) == ("better", None, False)


@pytest.mark.usefixtures("no_spot_checks")
def test_limits_and_samples_keep_games_whole(tune, searched):
    found = tune(**KEYS, parameters=MARGIN, objective="nodes", transfer=[40, 20], ties=50)
    assert [found.summary[part]["positions"] for part in TURNS] == [192, 64, 80]
    assert [row["positions"] for row in (*found.summary["transfer"], found.summary["random_ties"])] == [32, 16, 48]
    assert {len(list(run)) for call in searched for _, run in groupby(call, lambda it: it.game)} == {16}
    assert len(plan(search={"memory": "game", "lmr": True}).sets["train"].positions) == 200  # as released


def test_a_real_study_by_the_command_line_agrees_with_count(cli, tmp_path):
    flags = (
        "--search",
        "engine",
        "--search",
        "memory=game",
        "--positions",
        "turns-train",
        "--limit",
        128,
        "--depth",
        3,
    )
    flags += ("--parameters", MARGIN, "--objective", "nodes", "--sampler", "coordinate", "--trials", 3)
    assert cli("tune", "--from", "modern", *flags, "--out", tmp_path / "out")[0] == 0
    found, counted = Tuning.read(tmp_path / "out"), {}
    for name in ("start", "best"):
        files = (found.folder / f"{name}.toml", found.folder / "test.epd")
        counted[name] = workbench.count(*files, 3, search=found.folder / f"{name}-search.toml").frame.nodes.sum()
    assert found.summary["test"]["total_ratio"] == pytest.approx(counted["best"] / counted["start"])
