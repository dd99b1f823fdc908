"""A training keeps what it has done, and overwrites nobody's work."""

import shutil
import tracemalloc

import numpy as np
import pytest

import workbench
from tests.support import FORMATS
from workbench import InputError
from workbench.learning import store
from workbench.learning.sampling import Samples
from workbench.learning.trainer import Trainer

SMALL = {"limit": 24, "validation_limit": 8, "depth": 3, "epochs": 2, "density": 2000, "jobs": 1}
SMALL |= {"terms": ["history", "piece_square"]}


def test_a_folder_is_checked_before_any_work(tmp_path, monkeypatch):
    first = workbench.train("classical", out=tmp_path / "trained", **SMALL)
    study = shutil.copytree(FORMATS / "study-2", tmp_path / "study")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/best.toml").write_text("mine")
    monkeypatch.delattr(Trainer, "sample")
    causes = {"trained": "another training; these differ: seed", "study": "holds a study"}
    for name, cause in (
        causes | {"mine": "would be overwritten", "mine/best.toml/below": "a file is in its path"}
    ).items():
        with pytest.raises(InputError, match=cause):
            workbench.train("classical", out=tmp_path / name, seed=1, **SMALL)
    with pytest.raises(InputError, match="holds a study"):
        first.save(study)
    assert (tmp_path / "mine/best.toml").read_text() == "mine" and not (study / "best.toml").exists()
    assert str(workbench.train("classical", out=tmp_path / "trained", **SMALL).best) == str(first.best)


def test_each_training_gets_a_folder_of_its_own(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = (
        "train",
        "classical",
        "--terms",
        "history,piece_square",
        "--limit",
        24,
        "--validation-limit",
        8,
        "--depth",
        3,
    )
    said = [cli(*words, "--density", 2000, "--epochs", epochs)[1] for epochs in (1, 2, 1)]
    assert ["In runs/train-2:" in it for it in said] == [False, True, False]
    assert sorted(str(path.parent) for path in tmp_path.glob("runs/*/best.toml")) == [
        f"{tmp_path}/runs/train{it}" for it in ("", "-2")
    ]


@pytest.mark.parametrize("model", ["linear", "network"])
def test_an_interrupted_training_keeps_its_round_and_goes_on_to_the_same_weights(tmp_path, monkeypatch, model):
    whole, sample, rounds = (
        workbench.train("classical", model=model, out=tmp_path / "whole", **SMALL),
        Trainer.sample,
        [],
    )

    def interrupted_once(self, orderer, target, suite, number):
        rounds.append(number)
        if rounds == [0, 0, 1]:
            raise KeyboardInterrupt
        return sample(self, orderer, target, suite, number)

    monkeypatch.setattr(Trainer, "sample", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        workbench.train("classical", model=model, out=tmp_path / "cut", **SMALL)
    assert workbench.orderer(tmp_path / "cut/round-1.toml").rules
    resumed = workbench.train("classical", model=model, out=tmp_path / "cut", **SMALL)
    assert (rounds, resumed.epochs) == ([0, 0, 1, 1, 1], whole.epochs)
    assert resumed.frame.ratio.equals(whole.frame.ratio) and not (tmp_path / "cut/samples").exists()


def test_batches_hold_every_node_once_and_the_samples_are_never_all_in_memory(tmp_path, monkeypatch):
    def part(number):
        nodes = np.repeat(np.arange(20) + 20 * number, 25).astype(np.int32)
        return Samples(np.tile(nodes[:, None], 30), np.arange(500) % 25 == 0, nodes > 0, nodes, nodes % 9)

    monkeypatch.setattr(store, "HEAD", 999)
    tracemalloc.start()
    store.write(tmp_path / "samples", map(part, range(200)))
    with (tmp_path / "scratch").open("w+b") as scratch:
        batches = store.SampleFiles([tmp_path / "samples"], 30).batches(50, np.random.default_rng(0), scratch)
        seen = [node for at in range(len(batches)) for node in batches[at].cost[batches[at].first].tolist()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert seen != sorted(seen) == list(range(4000))
    assert peak < (tmp_path / "samples").stat().st_size / 8


def test_the_sample_training_goes_on(tmp_path):
    stored = shutil.copytree(FORMATS / "training-1", tmp_path / "stored")
    resumed = workbench.train("classical", out=stored, **SMALL)
    assert (stored / "rounds.jsonl").read_bytes().startswith((FORMATS / "training-1/rounds.jsonl").read_bytes())
    whole = workbench.train("classical", out=tmp_path / "whole", **SMALL)
    assert resumed.frame.ratio.tolist() == pytest.approx(whole.frame.ratio.tolist(), rel=0.02)
